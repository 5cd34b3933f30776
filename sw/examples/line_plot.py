"""The parts of a line plot in SVG, one element at a time."""

import math
from collections.abc import Callable, Iterable, Iterator

WIDTH, HEIGHT = 760, 320
PANEL_WIDTH, PANEL_TOP, PANEL_BOTTOM = 300, 36, 240
LEFT_PANEL, RIGHT_PANEL = 55, 435

# Curves may lie close together, so each has its own colour, width and dashes.
STROKES = [
    'stroke="#BBBBBB" stroke-width="5"',
    'stroke="#0072B2" stroke-width="1.5"',
    'stroke="#D55E00" stroke-width="2" stroke-dasharray="7 3"',
    'stroke="#009E73" stroke-width="2" stroke-dasharray="2 3"',
]

Points = list[tuple[float, float]]


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def line(points: Points, stroke: str) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{corners}" fill="none" {stroke}/>'


def enclosing_ticks(candidates: list[float], values: list[float]) -> list[float]:
    """The candidates from the last one below every value to the first one above them all."""
    first = max((tick for tick in candidates if tick < min(values)), default=candidates[0])
    last = min((tick for tick in candidates if tick > max(values)), default=candidates[-1])
    return [tick for tick in candidates if first <= tick <= last]


def panel(
    left: int,
    title: str,
    series: list[Points],
    *,
    x_title: str,
    x_range: tuple[float, float],
    x_ticks: Iterable[float],
    y_candidates: list[float],
    y_scale: Callable[[float], float] = float,
) -> Iterator[str]:
    ticks = enclosing_ticks(y_candidates, [y for points in series for _, y in points])

    def x_of(value: float) -> float:
        return left + PANEL_WIDTH * (value - x_range[0]) / (x_range[1] - x_range[0])

    def y_of(value: float) -> float:
        low, high = y_scale(ticks[0]), y_scale(ticks[-1])
        height = (y_scale(max(value, ticks[0])) - low) / (high - low)
        return PANEL_BOTTOM - height * (PANEL_BOTTOM - PANEL_TOP)

    yield text(left + PANEL_WIDTH / 2, PANEL_TOP - 14, title)
    yield text(left + PANEL_WIDTH / 2, PANEL_BOTTOM + 36, x_title)
    for tick in ticks[:: math.ceil(len(ticks) / 12)]:
        yield line([(left, y_of(tick)), (left + PANEL_WIDTH, y_of(tick))], 'stroke="#E4E4E4"')
        yield text(left - 6, y_of(tick) + 4, f"{tick:g}", "end")
    for tick in x_ticks:
        yield text(x_of(tick), PANEL_BOTTOM + 18, f"{tick:g}")
    for values, stroke in zip(series, STROKES, strict=False):
        points = [(x_of(x), y_of(y)) for x, y in values]
        if len(points) == 1:  # A lone point would not show.
            points = [(x + offset, y) for x, y in points for offset in (-15, 15)]
        yield line(points, stroke)


def figure(panels: Iterable[str], names: list[str]) -> Iterator[str]:
    """The lines of the whole file: the panels, over a legend of their series."""
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"'
        f' height="{HEIGHT}" font-family="sans-serif" font-size="13" fill="#222222">'
    )
    yield f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>'
    yield from panels
    left = 110
    for name, stroke in zip(names, STROKES, strict=False):
        yield line([(left, HEIGHT - 20), (left + 30, HEIGHT - 20)], stroke)
        yield text(left + 36, HEIGHT - 16, name, "start")
        left += 66 + 7 * len(name)
    yield "</svg>\n"
