"""A treemap of groups of terms, as SVG."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import Floats

LETTER_WIDTH = 0.56
"""The average width of a letter, as a share of the size of a sans-serif font."""

LINE_HEIGHT = 1.15
_FONT_SIZES = (20, 17, 15, 13, 12, 11, 10, 9, 8)
_FULLEST, _SMALL_FONT = 0.25, 11  # a larger font may cover only this share of its box
_FEWEST_LETTERS, _PADDING = 5, 3


class DrawnGroup(NamedTuple):
    """A group of terms as the figures show it. Its representative comes first."""

    labels: list[str]
    tips: list[str]
    sizes: Floats
    colour: str


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def attributes(self) -> str:
        return " ".join(f'{name}="{value:.1f}"' for name, value in self._asdict().items())


def treemap(groups: Sequence[DrawnGroup], width: float, height: float) -> str:
    """Draw each group as a box under its representative's name, with a box in it for each term."""
    groups = sorted(groups, key=lambda group: -group.sizes.sum())
    totals = np.array([group.sizes.sum() for group in groups])
    parts = []
    for group, box in zip(groups, _squarified(totals, _Box(0, 0, width, height)), strict=True):
        parts.append(
            f'<g fill="{group.colour}" stroke="#fff" stroke-opacity=".55" stroke-width=".7">'
        )
        for tip, inner in zip(group.tips, _squarified(group.sizes, box), strict=True):
            parts.append(f"<rect {inner.attributes()}><title>{escape(tip)}</title></rect>")
        parts.append(f'</g><rect {box.attributes()} fill="none" stroke="#fff" stroke-width="3"/>')
        parts.append(_label(group.labels[0], box))
    return "".join(parts)


def _squarified(sizes: Floats, box: _Box) -> Iterator[_Box]:
    """Divide a box by falling sizes into boxes that are nearly square (Bruls et al., 2000)."""
    x, y, width, height = box
    areas = sizes * (width * height / sizes.sum())
    while len(areas):
        # A row lies along the shorter side, and grows while that makes its worst box squarer.
        side, sums = min(width, height), areas.cumsum()
        squares = (sums / side) ** 2
        worst = np.maximum(areas[0] / squares, squares / areas)
        count = int(np.argmax(np.append(worst[1:] > worst[:-1], True))) + 1
        thickness = sums[count - 1] / side
        lengths = areas[:count] / thickness
        for start, length in zip(lengths.cumsum() - lengths, lengths, strict=True):
            if width >= height:
                yield _Box(x, y + start, thickness, length)
            else:
                yield _Box(x + start, y, length, thickness)
        if width >= height:
            x, width = x + thickness, width - thickness
        else:
            y, height = y + thickness, height - thickness
        areas = areas[count:]


def text_lines(lines: list[str], middle: tuple[float, float], size: int, anchor: str) -> str:
    """Set lines of text around a point. They let the pointer through to the tips below them."""
    x, y = middle
    top = y - (len(lines) - 1) * LINE_HEIGHT * size / 2 + size / 3
    texts = "".join(
        f'<text x="{x:.1f}" y="{top + number * LINE_HEIGHT * size:.1f}">{escape(line)}</text>'
        for number, line in enumerate(lines)
    )
    return f'<g font-size="{size}" text-anchor="{anchor}" pointer-events="none">{texts}</g>'


def _label(text: str, box: _Box) -> str:
    """Set the text in the box, in the largest font that leaves it room, or else cut it short."""
    for size in _FONT_SIZES:
        letters = max(int((box.width - 2 * _PADDING) / (LETTER_WIDTH * size)), 1)
        room = int((box.height - _PADDING) / (LINE_HEIGHT * size))
        lines = textwrap.wrap(text, letters, break_long_words=False)
        fits = len(lines) <= room and max(map(len, lines), default=0) <= letters
        share = len(text) * size * size * LETTER_WIDTH / (box.width * box.height)
        if fits and (share <= _FULLEST or size <= _SMALL_FONT):
            break
    if letters < _FEWEST_LETTERS:
        return ""
    if 0 < room < len(lines):
        lines[room - 1] += "…"
    lines = [line if len(line) <= letters else line[: letters - 1] + "…" for line in lines[:room]]
    return text_lines(lines, (box.x + box.width / 2, box.y + box.height / 2), size, "middle")
