"""Each query's top N under any measure, without holding the scores of all pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct_pairs, place_in_run
from ontorank.adapters.numeric.measure import Measure, score_pairs
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

MAX_LINKS = 200_000_000
TIE = 1e-10
"""Scores are compared in steps of this size, so that rounding errors decide no order."""

Scored: TypeAlias = tuple[Ints, Ints, Floats]
"""For each neighbour: the position of its query, the neighbour itself, and their score."""

_SLACK = 8  # a rough threshold is replaced by an exact one if this many times N scores pass it


def check_size(links: int) -> None:
    """Refuse a result that would not fit in memory."""
    if links > MAX_LINKS:
        raise OntorankError(f"{links:,} pairs pass the limit of {MAX_LINKS:,}; ask for fewer")


@dataclass(frozen=True)
class TopN:
    """Orders items by falling score, then by rising `distance` if there is one, then by number."""

    measure: Measure
    count: int
    distance: Measure | None = None

    def top(self, queries: Ints, items: Ints) -> Scored:
        """Find each query's best `count` among the sorted `items`, other than itself."""
        if not len(queries) or not len(items):
            return _joined([])
        check_size(len(queries) * min(self.count, len(items)))
        measure, distance = self.measure, self.distance
        wanted = min(self.count, len(items)) + 1  # the query itself may be among them
        if len(queries) * len(items) <= measure.most_cells:
            blocks = row_blocks(len(queries), measure.tile[1])
            return _joined(
                map_blocks(_search, blocks, self, queries, items, wanted, what="ranking")
            )
        # Approximate retrieval skips very common features, so the nearest by distance are added.
        sources = [measure, distance] if distance and measure.most_cells else [measure]
        offered = (source.candidates(queries, items, wanted) for source in sources)
        place, at = distinct_pairs(*map(np.concatenate, zip(*offered, strict=True)))
        scores = score_pairs(measure, queries[place], items[at])
        return self.best((place, items[at], scores), queries)

    def top_in_families(self, queries: Ints, items: Ints, family_of: Ints | Bools) -> Scored:
        """Like `top`, but each query's neighbours come from its own family."""
        found = []
        for family in np.unique(family_of[queries]):
            asked = np.flatnonzero(family_of[queries] == family)
            place, item, scores = self.top(queries[asked], items[family_of[items] == family])
            found.append((asked[place], item, scores))
        place, item, scores = _joined(found)
        order = np.argsort(place, kind="stable")
        return place[order], item[order], scores[order]

    def best(self, found: Scored, queries: Ints) -> Scored:
        """Keep each query's best `count` of the pairs, which list its items in rising order."""
        place, item, scores = found
        kept = np.flatnonzero(~np.isnan(scores) & (queries[place] != item))
        place, item, scores = place[kept], item[kept], scores[kept]
        apart = [score_pairs(self.distance, queries[place], item)] if self.distance else []
        order = np.lexsort((*apart, _falling(scores), place))
        order = order[place_in_run(place[order]) < self.count]
        return place[order], item[order], scores[order]


def _search(block: slice, ranking: TopN, queries: Ints, items: Ints, wanted: int) -> Scored:
    """Score a block of queries with all items, a tile at a time, and keep the best."""
    measure, distance, asked = ranking.measure, ranking.distance, queries[block]
    floor = np.full(len(asked), measure.unrelated + 2 * TIE)
    found = []
    for rows in row_blocks(len(items), measure.tile[0]):
        scores = measure.block(items[rows], asked)
        if len(scores) >= wanted:
            floor = np.fmax(floor, _rough_threshold(scores, wanted))
        passed = scores >= (floor - TIE).astype(scores.dtype)
        if np.count_nonzero(passed) > _SLACK * wanted * len(asked):
            steps = distance.block(items[rows], asked) if distance else np.zeros((1, 1))
            passed &= _first_of_columns(scores, steps, wanted)
        row, column = np.divmod(np.flatnonzero(passed), len(asked))
        found.append((column + block.start, items[rows][row], scores[row, column]))
    return ranking.best(_joined(found), queries)


def _rough_threshold(scores: Floats, count: int) -> Floats:
    """For each column, find in one pass a score that at least `count` rows reach."""
    groups = min(_SLACK * count, len(scores))
    even = scores[: len(scores) // groups * groups].reshape(-1, groups, scores.shape[1])
    return -np.sort(-np.fmax.reduce(even, axis=0), axis=0)[count - 1]


def _first_of_columns(scores: Floats, steps: Floats, count: int) -> Bools:
    """Mark exactly the best `count` rows of each column, however many of them tie."""
    keys = _falling(scores).T.copy()
    last = np.partition(keys, count - 1)[:, [count - 1]]
    order = steps.T.astype(np.int64) * len(scores) + np.arange(len(scores))
    order = np.where(keys < last, -1, np.where(keys == last, order, np.iinfo(np.int64).max))
    return (order <= np.partition(order, count - 1)[:, [count - 1]]).T


def _falling(scores: Floats) -> Floats:
    """Return sort keys that put the highest score first, and make near-equal scores equal."""
    return np.rint(scores.astype(np.float64) / -TIE)


def _joined(parts: Iterable[Scored]) -> Scored:
    none = np.zeros(0, dtype=np.int32)
    first, second, scores = zip((none, none, np.zeros(0, dtype=np.float32)), *parts, strict=True)
    return np.concatenate(first), np.concatenate(second), np.concatenate(scores)
