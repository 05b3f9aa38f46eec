"""Groups of terms as circles that lie as far apart as their representatives differ, as SVG."""

import textwrap
from collections.abc import Sequence
from html import escape

import numpy as np

from ontorank.adapters.numeric.arrays import Floats
from ontorank.reports.treemap import LETTER_WIDTH, LINE_HEIGHT, DrawnGroup, text_lines

_FONT, _LINE_LETTERS = 12, 28
_SMALLEST_RADIUS, _LARGEST_RADIUS = 5, 26
_MARGIN = 60
_ROUNDS = 200  # of SMACOF; a few dozen points have settled long before


def scatter_plot(groups: Sequence[DrawnGroup], scores: Floats, width: float, height: float) -> str:
    """Draw a circle for each group, with an area for its number of terms, and label what fits."""
    points = _embedded(1 - np.nan_to_num(scores))
    room = np.array([width - 4 * _MARGIN, height - 2 * _MARGIN])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    zoom = room / np.maximum(np.ptp(points, axis=0), 0.5)
    points = (points - middle) * zoom + [width / 2, height / 2]
    counts = np.array([len(group.labels) for group in groups])
    radii = np.maximum(_LARGEST_RADIUS * np.sqrt(counts / max(counts.max(), 10)), _SMALLEST_RADIUS)
    frame = f'x=".5" y=".5" width="{width - 1}" height="{height - 1}"'
    parts = [f'<rect {frame} fill="none" stroke="#c8ced6"/>']
    for at in np.argsort(-radii, kind="stable").tolist():
        (x, y), tip = points[at], f"{groups[at].tips[0]}\n{counts[at]:,} terms"
        place = f'cx="{x:.1f}" cy="{y:.1f}" r="{radii[at]:.1f}"'
        paint = f'fill="{groups[at].colour}" stroke="#5b6675" stroke-width=".7"'
        parts.append(f"<circle {place} {paint}><title>{escape(tip)}</title></circle>")
    taken = np.hstack([points - radii[:, None], points + radii[:, None]])
    for group, point, radius in zip(groups, points, radii, strict=True):
        lines = textwrap.wrap(group.labels[0], _LINE_LETTERS, max_lines=3, placeholder="…") or [""]
        half = np.array([max(map(len, lines)) * LETTER_WIDTH, len(lines) * LINE_HEIGHT]) * _FONT / 2
        for side in (1, 0), (-1, 0), (0, -1), (0, 1):
            centre = point + (half + radius + 3) * side
            low, high = centre - half, centre + half
            is_inside = (low > 0).all() and (high < [width, height]).all()
            if is_inside and not ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any():
                taken = np.vstack([taken, [*low, *high]])
                x, anchor = centre[0] - side[0] * half[0], ("middle", "start", "end")[side[0]]
                parts.append(text_lines(lines, (x, centre[1]), _FONT, anchor))
                break
    return "".join(parts)


def _embedded(distances: Floats) -> Floats:
    """Place points in the plane by multidimensional scaling, with the SMACOF algorithm."""
    size = len(distances)
    np.fill_diagonal(distances, 0)
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    # Classical scaling gives the start. It piles unrelated terms up, so a spiral moves them apart.
    turns = np.arange(size)[:, None] + [0, np.pi / 2]
    start = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :2]
    points = start + np.sin(turns) / 100
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        ratios = distances / np.maximum(apart, 1e-9)
        points = (np.diag(ratios.sum(axis=1)) - ratios) @ points / size
    return points
