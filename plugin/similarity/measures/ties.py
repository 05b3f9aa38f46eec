"""The order of terms that a measure of the hierarchy cannot tell apart."""

from copy import copy

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.similarity.measures.ancestor import UNCONNECTED, BestAncestor, LevelsApart

MOST_CELLS = 25_000_000
"""Vertex vectors break ties in up to this many pairs, each of which then has to be scored."""

_COSINE_STEPS = 10_000  # finer differences between single-precision cosines are rounding errors


def top_with_ties_broken(
    top: TopN, cosine: Measure, queries: Ints, items: Ints, family_of: Ints
) -> Scored:
    """Rank as `top` does, but order what still ties after its distance by falling cosine."""
    measure, levels = copy(top.measure), top.distance
    assert isinstance(levels, LevelsApart)
    measure.most_cells = np.inf  # candidates are cut off in the middle of a tie
    if isinstance(measure, BestAncestor):
        measure.unrelated = -np.inf  # terms that share only a root score 0, yet are neighbours
    exact = TopN(measure, top.count, _LevelsThenCosine(levels, cosine))
    place, item, scores = exact.top_in_families(queries, items, family_of)
    related = score_pairs(levels, queries[place], item) < UNCONNECTED
    return place[related], item[related], scores[related]


class _LevelsThenCosine(Measure):
    """A distance in whole numbers, in which the cosine only decides between equal levels."""

    def __init__(self, levels: Measure, cosine: Measure) -> None:
        self._levels, self._cosine = levels, cosine

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return _joined(self._levels.pairs(first, second), self._cosine.pairs(first, second))

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return _joined(self._levels.block(rows, columns), self._cosine.block(rows, columns))


def _joined(levels: Floats, cosines: Floats) -> Floats:
    return levels * (_COSINE_STEPS + 1) + np.rint((1 - cosines) * _COSINE_STEPS)
