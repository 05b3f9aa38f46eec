"""Each query's top N: by score, then the nearer in the hierarchy, then by identifier."""

from collections.abc import Iterable

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct_pairs, place_in_run
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.similarity.measures.base import Measure, score_pairs

MAX_LINKS = 200_000_000
TIE = 1e-10
"""Scores are compared in steps of this size, so that the order of a sum decides nothing."""

Scored = tuple[Ints, Ints, Floats]

_ROOM = 8  # how many times N may pass a rough threshold, before it is worth an exact one


def check_size(links: int) -> None:
    if links > MAX_LINKS:
        raise OntorankError(f"{links:,} pairs pass the limit of {MAX_LINKS:,}; ask for fewer")


def top_neighbours(
    measure: Measure, queries: Ints, items: Ints, count: int, distance: Measure | None = None
) -> Scored:
    """Places in `queries`, their best other items in order, and the scores. `items` is sorted."""
    if not len(queries) or not len(items):
        return _joined([])
    count = min(count, len(items))
    check_size(len(queries) * count)
    if len(queries) * len(items) > measure.most_cells:
        # Retrieval passes over what very many terms share, so the nearest relatives are added.
        sources = [measure, distance] if distance and measure.most_cells else [measure]
        offered = (source.candidates(queries, items, count + 1) for source in sources)
        place, at = distinct_pairs(*map(np.concatenate, zip(*offered, strict=True)))
        found = place, items[at], score_pairs(measure, queries[place], items[at])
        return _best(found, queries, count, distance)
    blocks = row_blocks(len(queries), measure.tile[1])
    shared = measure, queries, items, count, distance
    return _joined(map_blocks(_search, blocks, *shared, what="ranking"))


def _search(
    block: slice, measure: Measure, queries: Ints, items: Ints, count: int, distance: Measure | None
) -> Scored:
    asked = queries[block]
    floor = np.full(len(asked), 2 * TIE)  # what shares nothing is no neighbour
    found = []
    for rows in row_blocks(len(items), measure.tile[0]):
        scores = measure.block(items[rows], asked)
        floor = np.fmax(floor, _rough_threshold(scores, count + 1))
        passed = scores >= (floor - TIE).astype(scores.dtype)
        if np.count_nonzero(passed) > _ROOM * (count + 1) * len(asked):
            steps = distance.block(items[rows], asked) if distance else np.zeros((1, 1))
            passed &= _first_of_columns(scores, steps, count + 1)
        row, column = np.divmod(np.flatnonzero(passed), len(asked))
        found.append((column + block.start, items[rows][row], scores[row, column]))
    return _best(_joined(found), queries, count, distance)


def _rough_threshold(scores: Floats, count: int) -> Floats:
    """A score that `count` rows of each column reach, found in one pass."""
    groups = min(_ROOM * count, len(scores))
    if groups < count:
        return np.zeros(scores.shape[1])
    even = scores[: len(scores) // groups * groups].reshape(-1, groups, scores.shape[1])
    return -np.sort(-np.fmax.reduce(even, axis=0), axis=0)[count - 1]


def _first_of_columns(scores: Floats, steps: Floats, count: int) -> Bools:
    """Exactly the best `count` rows of each column, however many tie."""
    keys = _falling(scores).T.copy()
    last = np.partition(keys, count - 1)[:, [count - 1]]
    order = steps.T.astype(np.int64) * len(scores) + np.arange(len(scores))
    order = np.where(keys < last, -1, np.where(keys == last, order, np.iinfo(np.int64).max))
    return (order <= np.partition(order, count - 1)[:, [count - 1]]).T


def _best(found: Scored, queries: Ints, count: int, distance: Measure | None) -> Scored:
    """The pairs come with each query's items in order."""
    place, item, scores = found
    steps = score_pairs(distance, queries[place], item) if distance else np.zeros(len(item))
    kept = np.flatnonzero(~np.isnan(scores) & (queries[place] != item))
    order = kept[np.lexsort((steps[kept], _falling(scores[kept]), place[kept]))]
    order = order[place_in_run(place[order]) < count]
    return place[order], item[order], scores[order]


def _falling(scores: Floats) -> Floats:
    return np.rint(scores.astype(np.float64) / -TIE)


def _joined(parts: Iterable[Scored]) -> Scored:
    none = np.zeros(0, dtype=np.int32)
    first, second, scores = zip((none, none, np.zeros(0, dtype=np.float32)), *parts, strict=True)
    return np.concatenate(first), np.concatenate(second), np.concatenate(scores)
