"""A matrix of scores as a clustered heat map, whose names keep their size in any number."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np
from scipy.cluster.hierarchy import leaves_list

from ontorank.adapters.numeric.arrays import Floats, Ints, run_starts
from ontorank.reports.page import embedded
from ontorank.similarity.clustering import tree_of

_MOST_WITH_NUMBERS = 18  # Up to this many rows, the cells are large enough to hold their scores.
_MOST_WITHOUT_OVERVIEW = 30
_MOST_ORDERED = 300  # Putting similar leaves side by side takes cubic time.
_SHORT_LABEL = 20  # characters; longer labels get two lines, and their columns are numbered


def heat_map(scores: Floats, labels: Sequence[str], clusters: Ints) -> str:
    """Return a map that scrolls under its names, after an overview of the whole if it is large."""
    size, highest = len(scores), max(float(np.nan_to_num(scores).max()), 1.0)
    tree = tree_of(scores, ordered=size <= _MOST_ORDERED)
    order = leaves_list(tree)
    names = [escape(labels[at]) for at in order.tolist()]
    is_wordy = max(map(len, labels)) > _SHORT_LABEL
    numbers = [f'<span class="faint">{at}</span> ' * is_wordy for at in range(1, size + 1)]
    rows = "".join(
        f'<div title="{n}"><p>{at}<bdi>{n}</bdi></p></div>'
        for at, n in zip(numbers, names, strict=True)
    )
    columns = "".join(
        f'<div title="{n}">{at or n}</div>' for at, n in zip(numbers, names, strict=True)
    )
    lower = np.nan_to_num(1000 * scores[np.ix_(order, order)][np.tril_indices(size)], nan=-1000)
    data = {
        "thousandths": np.rint(lower).astype(np.int32),
        "highest": highest,
        "clusters": clusters[order].tolist(),
        "hasNumbers": size <= _MOST_WITH_NUMBERS,
    }
    cells = '<canvas role="img" aria-label="Clustered heat map"></canvas>'
    cells += "".join(_outlines(clusters[order]))
    overview = f'<div id="overview" class="cells">{cells}<i id="window"></i></div>'
    hint = "Click the overview to move the map below. " * (size > _MOST_WITHOUT_OVERVIEW)
    style = "wordy" if is_wordy else "roomy" if size <= _MOST_WITH_NUMBERS else ""
    return (
        f'<p class="faint">0<span class="ramp"></span>{highest:.3g}<br>{hint}'
        "Point at a cell for its score. Frames mark the clusters.</p>"
        f"{overview * (size > _MOST_WITHOUT_OVERVIEW)}"
        f'<div id="map" class="{style}" style="--size: {size}" tabindex="0"><div id="corner"></div>'
        f'<div id="columns">{columns}</div><div id="left">'
        f'<svg viewBox="0 0 1 {size}" preserveAspectRatio="none" aria-hidden="true">'
        f'<path d="{"".join(_branches(tree, order))}"/></svg><div id="rows">{rows}</div></div>'
        f'<div id="cells" class="cells">{cells}</div></div>'
        f'<div id="tip" role="tooltip" hidden></div>{embedded(data)}'
        "<noscript>The heat map needs JavaScript.</noscript>"
    )


def _outlines(clusters: Ints) -> Iterator[str]:
    """Yield a frame around each run of rows of one cluster."""
    bounds = np.append(run_starts(clusters), len(clusters))
    for start, end in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
        if 1 < end - start < len(clusters):
            corner, side = start / len(clusters), (end - start) / len(clusters)
            yield f'<b style="--from: {corner:.3%}; --side: {side:.3%}"></b>'


def _branches(tree: Floats, order: Ints) -> Iterator[str]:
    """Yield the tree's paths, from the root at x = 0 to the leaves at x = 1, a unit of y a row."""
    ends = [(1.0, place + 0.5) for place in np.argsort(order).tolist()]
    for first, second, height, _ in tree.tolist():
        (x1, y1), (x2, y2), x = ends[int(first)], ends[int(second)], 1 - height / (tree[-1, 2] or 1)
        ends.append((x, (y1 + y2) / 2))
        yield f"M{x1:.3f} {y1:.2f}H{x:.3f}V{y2:.2f}H{x2:.3f}"
