"""Draws the training curves of digits.py as an SVG."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

WIDTH, HEIGHT = 760, 320
PANEL_WIDTH, PANEL_TOP, PANEL_BOTTOM = 300, 36, 240

# The curves lie close together, so each has its own colour, width and dashes.
STROKES = [
    'stroke="#BBBBBB" stroke-width="5"',
    'stroke="#0072B2" stroke-width="1.5"',
    'stroke="#D55E00" stroke-width="2" stroke-dasharray="7 3"',
    'stroke="#009E73" stroke-width="2" stroke-dasharray="2 3"',
]


@dataclass
class Curve:
    name: str
    losses: list[float]  # On the training images, for each epoch.
    accuracies: list[float]  # On those held out, in percent.


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def line(points: list[tuple[float, float]], stroke: str) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{corners}" fill="none" {stroke}/>'


def enclosing_ticks(candidates: list[float], series: list[list[float]]) -> list[float]:
    """The candidates from the last one below every value to the first one above them all."""
    low, high = min(map(min, series)), max(map(max, series))
    first = max((tick for tick in candidates if tick < low), default=candidates[0])
    last = min((tick for tick in candidates if tick > high), default=candidates[-1])
    return [tick for tick in candidates if first <= tick <= last]


def panel(
    left: int,
    title: str,
    series: list[list[float]],
    candidate_ticks: list[float],
    scale: Callable[[float], float],
) -> Iterator[str]:
    ticks = enclosing_ticks(candidate_ticks, series)
    epochs = len(series[0])

    def x_of(epoch: int) -> float:
        return left + PANEL_WIDTH * (epoch + 0.5) / epochs

    def y_of(value: float) -> float:
        low, high = scale(ticks[0]), scale(ticks[-1])
        height = (scale(max(value, ticks[0])) - low) / (high - low)
        return PANEL_BOTTOM - height * (PANEL_BOTTOM - PANEL_TOP)

    yield text(left + PANEL_WIDTH / 2, PANEL_TOP - 14, title)
    yield text(left + PANEL_WIDTH / 2, PANEL_BOTTOM + 36, "Epoch")
    for tick in ticks[:: math.ceil(len(ticks) / 12)]:
        yield line([(left, y_of(tick)), (left + PANEL_WIDTH, y_of(tick))], 'stroke="#E4E4E4"')
        yield text(left - 6, y_of(tick) + 4, f"{tick:g}", "end")
    for epoch in range(0, epochs, math.ceil(epochs / 10)):
        yield text(x_of(epoch), PANEL_BOTTOM + 18, str(epoch + 1))
    for values, stroke in zip(series, STROKES, strict=False):
        points = [(x_of(epoch), y_of(value)) for epoch, value in enumerate(values)]
        if epochs == 1:  # A lone point would not show.
            points = [(x + offset, y) for x, y in points for offset in (-15, 15)]
        yield line(points, stroke)


def plot(curves: list[Curve]) -> str:
    decades = [digit * 10.0**power for power in range(-4, 2) for digit in (1, 2, 5)]
    percents = [float(percent) for percent in range(101)]
    accuracies = [curve.accuracies for curve in curves]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"'
        f' height="{HEIGHT}" font-family="sans-serif" font-size="13" fill="#222222">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        *panel(55, "Training loss", [curve.losses for curve in curves], decades, math.log),
        *panel(435, "Held-out accuracy, %", accuracies, percents, float),
    ]
    left = 110
    for curve, stroke in zip(curves, STROKES, strict=False):
        parts.append(line([(left, HEIGHT - 20), (left + 30, HEIGHT - 20)], stroke))
        parts.append(text(left + 36, HEIGHT - 16, curve.name, "start"))
        left += 66 + 7 * len(curve.name)
    return "\n".join([*parts, "</svg>\n"])
