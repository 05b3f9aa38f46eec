"""A matrix of scores as SVG, ordered by clustering, with the tree beside it."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np
from scipy.cluster.hierarchy import leaves_list

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.similarity.clustering import tree_of

_TREE_WIDTH, _LONGEST_LABEL = 90, 48
_SHADES = 32
_MOST_WITH_NUMBERS, _MOST_WITH_TIPS = 18, 60


def heat_map(scores: Floats, labels: Sequence[str]) -> str:
    scores = np.nan_to_num(scores)
    size, highest = len(scores), max(float(scores.max()), 1.0)
    tree = tree_of(scores, ordered=True)
    order = leaves_list(tree)
    scores, labels = scores[np.ix_(order, order)], [labels[at] for at in order.tolist()]
    cell = 38 if size <= _MOST_WITH_NUMBERS else int(np.clip(820 / size, 8, 24))
    font, side = min(cell - 1, 12), size * cell
    margin = 16 + 0.6 * font * min(max(map(len, labels)), _LONGEST_LABEL)
    parts = [
        f'<path class="line" d="{"".join(_branches(tree, order, cell))}"/>',
        f'<rect class="ground" width="{side}" height="{side}"/>',
        f'<g class="heat" shape-rendering="crispEdges" transform="scale({cell})">',
        *_cells(scores / highest),
        "</g>",
    ]
    for at, label in enumerate(labels):
        middle, text = (at + 0.5) * cell, shortened(label, _LONGEST_LABEL)
        parts.append(f'<text x="{side + 6}" y="{middle}">{text}</text>')
        parts.append(f'<text transform="translate({middle} {side + 8}) rotate(60)">{text}</text>')
    for row, column in np.ndindex(scores.shape) if size <= _MOST_WITH_TIPS else ():
        x, y, score = column * cell, row * cell, scores[row, column]
        if size <= _MOST_WITH_NUMBERS:
            shade = ' class="light"' if score > 0.62 * highest else ""
            place = f'x="{x + cell / 2}" y="{y + cell / 2}" text-anchor="middle"'
            parts.append(f"<text {place}{shade}>{score:.2f}</text>")
        tip = escape(f"{labels[row][:200]}\n{labels[column][:200]}\n{score:.3f}")
        box = f'x="{x}" y="{y}" width="{cell}" height="{cell}"'
        parts.append(f'<rect {box} fill-opacity="0"><title>{tip}</title></rect>')
    width, height = round(_TREE_WIDTH + side + margin), round(side + 0.9 * margin)
    return (
        f'<p class="faint">0<span class="ramp"></span>{highest:.3g}</p>'
        f'<svg role="img" aria-label="Clustered heat map" width="{width}" font-size="{font}" '
        f'viewBox="{-_TREE_WIDTH} 0 {width} {height}">{"".join(parts)}</svg>'
    )


def shortened(text: str, length: int) -> str:
    """Return the content of an SVG text, cut to `length` with the whole as its tooltip."""
    if len(text) <= length:
        return escape(text)
    return f"<title>{escape(text)}</title>{escape(text[: length - 1])}…"


def _cells(strengths: Floats) -> Iterator[str]:
    """Yield one path per shade, which keeps a large map small."""
    shades = np.rint(strengths * _SHADES).astype(int)
    for shade in np.unique(shades[shades > 0]).tolist():
        squares = "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(shades == shade).tolist())
        yield f'<path fill-opacity="{shade / _SHADES:.2f}" d="{squares}"/>'


def _branches(tree: Floats, order: Ints, cell: int) -> Iterator[str]:
    ends = [(-4.0, (place + 0.5) * cell) for place in np.argsort(order).tolist()]
    scale = (_TREE_WIDTH - 6) / (tree[-1, 2] or 1)
    for first, second, height, _ in tree.tolist():
        (x1, y1), (x2, y2), x = ends[int(first)], ends[int(second)], -4 - height * scale
        ends.append((x, (y1 + y2) / 2))
        yield f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}"
