"""Comparisons under a `Measure`, which can also score all pairs at once."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.lookup import UNKNOWN, some
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, score_matrix, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, check_size
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.matrix import Matrix
from ontorank.adapters.tables.pairs import PairTable
from ontorank.comparison.base import Comparison, ScoredPairs, extended, once_each
from ontorank.comparison.names import NamePairs, Names, paired_names

_DECIMALS = 10  # scores that agree to this many decimals tie
_GOLDEN_RATIO_BITS = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing


@dataclass(frozen=True)
class MeasuredComparison(Comparison):
    """Compares terms, genes, or sets of either."""

    measure: Measure
    neighbours: Callable[[Ints, int], Scored]
    space: object  # the TermSpace, from which a report draws the paths between terms

    def answer(
        self,
        names: Names | None,
        pairs: NamePairs | PairTable | None = None,
        top: int | None = None,
        against: Names | None = None,
    ) -> Links:
        """Score the listed pairs, or all pairs among several names, or rank each one's top N."""
        if pairs is not None:
            return self.listed(paired_names(pairs, self.finder))
        if against is not None:
            return self._across(names, against, top)
        if names is None:
            return self.top(self.everyone, self.things, top, ())
        numbers, things = self.find(names)
        # A repeated name counts once, unless it is all that was named: that asks about the pair.
        if len(numbers) != 2 or top:
            numbers = once_each(numbers)
        if not top and len(numbers) > 1:
            return self.among(numbers, things)
        asked = things.ids[numbers].tolist()
        links = self.top(numbers, things, top, asked)
        if (alone := np.setdiff1d(numbers, links.subject_index)).size:
            example = self.finder.describe(int(alone[0]))
            more = f" and {len(alone) - 1:,} more" * (len(alone) > 1)
            warn(f"no neighbours for {example}{more}: no other {self.finder.noun} is at all alike")
        return links

    def among(self, numbers: Ints, things: Terms) -> Links:
        """Score each pair among the numbers once."""
        check_size(len(numbers) ** 2 // 2)
        first, second = np.triu_indices(len(numbers), 1)
        every = ScoredPairs(numbers[first], numbers[second], self.scores(numbers)[first, second])
        return self.links(things, every, ["pairs", *things.ids[numbers]])

    def matrix(self, names: Names | None, against: Names | None = None) -> Matrix:
        """Score the names with each other, or with those of a second list, in the order given."""
        rows, columns, things = self._sides(names, against)
        return self.labelled(things, rows, columns)

    def labelled(self, things: Terms, rows: Ints, columns: Ints | None) -> Matrix:
        """Fill a matrix, and name its rows and columns."""
        across = rows if columns is None else columns
        ids, labels = things.ids[rows].tolist(), things.labels[rows].tolist()
        others = things.ids[across].tolist(), things.labels[across].tolist()
        scores = self.scores(rows, columns)
        return Matrix(ids, labels, scores, *others, things.prefixes, (self, things, rows))

    def score(self, first: Ints, second: Ints) -> ScoredPairs:
        return ScoredPairs(first, second, score_pairs(self.measure, first, second))

    def nearest(self, queries: Ints, count: int) -> ScoredPairs:
        return ScoredPairs(*self.neighbours(queries, count))

    def identify(self, things: Terms, first: Ints, second: Ints) -> tuple[str, ...]:
        """Hash the pairs in a way that depends neither on their order nor on their numbers."""
        is_used = np.zeros(len(things.ids), dtype=bool)
        is_used[first] = is_used[second] = True
        used = np.flatnonzero(is_used)
        codes = np.zeros(len(things.ids), dtype=np.uint64)
        codes[used] = [zlib.crc32(name.encode(errors="replace")) for name in things.ids[used]]
        mixed = (codes[first] << np.uint64(32) | codes[second]) * _GOLDEN_RATIO_BITS
        return (f"pairs-{int((mixed ^ mixed >> np.uint64(29)).sum()):016x}",)

    def links(self, things: Terms, pairs: ScoredPairs, asked: Sequence[str]) -> Links:
        empty = np.flatnonzero(np.isnan(pairs.scores))
        later = np.maximum(pairs.first[empty], pairs.second[empty])
        if count := np.count_nonzero(later < len(self.things.ids)):
            warn(f"no score for {count:,} pairs, of which {self.provenance.method} knows nothing")
        return super().links(things, pairs, asked)

    @working("scoring")
    def scores(self, rows: Ints, columns: Ints | None = None) -> Floats:
        """Fill a matrix, with NaN for the numbers of unknown names."""
        sides = [side for side in (rows, columns) if side is not None]
        known = (np.where(side < len(self.things.ids), side, UNKNOWN) for side in sides)
        return score_matrix(self.measure, *known)

    def _sides(self, names: Names | None, against: Names | None) -> tuple[Ints, Ints | None, Terms]:
        """Look up the rows and, if there is a second list, the columns."""
        rows, things = (self.everyone, self.things) if names is None else self.find(names)
        if against is None:
            return rows, None, things
        columns, others = self.find(against)
        known = len(self.things.ids)
        columns[columns >= known] += len(things.ids) - known
        return (
            rows,
            columns,
            extended(things, others.ids[known:].tolist(), others.labels[known:].tolist()),
        )

    def _across(self, names: Names | None, against: Names, top: int | None) -> Links:
        """Score each name with each of the second list, and keep all or each name's best."""
        rows, columns, things = self._sides(names, against)
        assert columns is not None
        rows, columns = once_each(rows), once_each(columns)
        check_size(len(rows) * len(columns))
        scores = self.scores(rows, columns)
        kept = np.ones(scores.shape, dtype=bool)
        order = np.broadcast_to(np.arange(len(columns)), scores.shape)
        if top:
            order = np.argsort(-scores.round(_DECIMALS), axis=1, kind="stable")[:, :top]
            kept = np.take_along_axis(scores, order, axis=1) > 0
        row, column = np.nonzero(kept)[0], order[kept]
        if top and (alone := rows[~kept.any(axis=1) & (rows < len(self.things.ids))]).size:
            warn(f"nothing in the second list is like {some(map(self.finder.describe, alone))}")
        pairs = ScoredPairs(rows[row], columns[column], scores[row, column])
        return self.links(things, pairs, self.identify(things, pairs.first, pairs.second))
