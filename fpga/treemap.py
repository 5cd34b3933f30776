"""Draws the blocks as nested rectangles in SVG, each with an area in proportion to its size."""

import colorsys
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from fpga.rows import Row

WIDTH, HEIGHT, TITLE_HEIGHT = 1100, 720, 30
LINE_HEIGHT, LETTER_WIDTH, MARGIN = 14, 6.6, 2
HUES = [0.58, 0.08, 0.33, 0.78, 0.14, 0.48, 0.96, 0.68, 0.22]
# A block that holds this share of the whole, in blocks of its own, is a grey frame around them.
FRAME_SHARE = 0.6


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    def split(self, share: float, *, across: bool) -> tuple["Box", "Box"]:
        x, y, width, height = self.x, self.y, self.width, self.height
        if across:
            cut = width * share
            return Box(x, y, cut, height), Box(x + cut, y, width - cut, height)
        cut = height * share
        return Box(x, y, width, cut), Box(x, y + cut, width, height - cut)


def lay_out(sizes: list[int], box: Box) -> list[Box]:
    """Parts the sizes into two runs of about equal sum, and the box along its longer side."""
    if len(sizes) == 1:
        return [box]
    total = sum(sizes)
    middle = min(range(1, len(sizes)), key=lambda at: abs(2 * sum(sizes[:at]) - total))
    first, second = box.split(sum(sizes[:middle]) / total, across=box.width > box.height)
    return lay_out(sizes[:middle], first) + lay_out(sizes[middle:], second)


def colour(hue: float | None, depth: int) -> str:
    lightness = 0.93 if hue is None else min(0.72 + 0.08 * depth, 0.92)
    channels = colorsys.hls_to_rgb(hue or 0, lightness, 0 if hue is None else 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def label(box: Box, choices: list[list[str]]) -> Iterator[str]:
    """Writes the first choice of lines that fits."""
    for lines in choices:
        wide = max(map(len, lines)) * LETTER_WIDTH + 2 * MARGIN
        if wide <= box.width and len(lines) * LINE_HEIGHT <= box.height:
            for index, line in enumerate(lines, start=1):
                x, y = box.x + MARGIN + 1, box.y + index * LINE_HEIGHT - MARGIN
                yield f'<text x="{x:.0f}" y="{y:.0f}">{escape(line)}</text>'
            return


class Picture:
    def __init__(self, top: Row, amount: str) -> None:
        self.amount = amount
        self.whole = top.amount(amount)
        self.hues = itertools.cycle(HUES)

    def block(self, row: Row, box: Box, hue: float | None, depth: int) -> Iterator[str]:
        size = row.amount(self.amount)
        if hue is None and not (row.children and size >= FRAME_SHARE * self.whole):
            hue, depth = next(self.hues), 0
        count = f" ({row.instances})" if row.instances > 1 else ""
        name, short = row.module + count, row.module.partition("_")[2] + count
        yield (
            f'<rect x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}"'
            f' height="{box.height:.1f}" fill="{colour(hue, depth)}" stroke="#555"'
            f' stroke-width="0.5"><title>{escape(name)}: {size:,}</title></rect>'
        )
        names = [name, short] if "_" in row.module and depth else [name]
        if row.children and min(box.width, box.height) > 3 * LINE_HEIGHT:
            yield from label(box, [[f"{text} {size:,}"] for text in names] + [names[-1:]])
            top = LINE_HEIGHT + MARGIN
            width, height = box.width - 2 * MARGIN, box.height - top - MARGIN
            yield from self.inside(row, Box(box.x + MARGIN, box.y + top, width, height), hue, depth)
        else:
            yield from label(box, [[text, f"{size:,}"] for text in names] + [names[-1:]])

    def inside(self, row: Row, box: Box, hue: float | None, depth: int) -> Iterator[str]:
        """The block's own logic is the space that its children leave."""
        children = [child for child in row.children if child.amount(self.amount)]
        children.sort(key=lambda child: child.amount(self.amount), reverse=True)
        sizes = [child.amount(self.amount) for child in children]
        own = row.amount(self.amount) - sum(sizes)
        if children:
            boxes = lay_out([*sizes, own] if own > 0 else sizes, box)
            for child, place in zip(children, boxes, strict=False):
                yield from self.block(child, place, hue, depth + 1)


def draw(top: Row, amount: str, title: str) -> str:
    box = Box(1, TITLE_HEIGHT, WIDTH - 2, HEIGHT - TITLE_HEIGHT - 1)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
            f' width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<text x="2" y="20" font-size="16">{escape(title)}</text>',
            *Picture(top, amount).block(top, box, None, 0),
            "</svg>\n",
        ]
    )
