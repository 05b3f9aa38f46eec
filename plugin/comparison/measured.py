"""Comparisons under a `Measure`, which can also score all pairs at once."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, score_matrix, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, check_size
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.base import Comparison, ScoredPairs
from ontorank.comparison.names import NamePairs, Names, paired_names

_GOLDEN_RATIO_BITS = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing


@dataclass(frozen=True)
class MeasuredComparison(Comparison):
    """Compares terms or genes."""

    measure: Measure
    neighbours: Callable[[Ints, int], Scored]
    space: object  # the TermSpace, from which a report draws the paths between terms

    def answer(self, names: Names | None, pairs: NamePairs | None, top: int | None) -> Links:
        """Score the listed pairs, or all pairs among several names, or rank each one's top N."""
        if pairs is not None:
            return self.listed(paired_names(pairs, self.finder.knows))
        if names is None:
            return self.top(self.everyone, self.things, top, ())
        numbers, things = self.find(names)
        # A repeated name counts once, unless it is all that was named: that asks about the pair.
        if len(numbers) != 2:
            numbers = numbers[np.sort(np.unique(numbers, return_index=True)[1])]
        asked = things.ids[numbers].tolist()
        if not top and len(numbers) > 1:
            check_size(len(numbers) ** 2 // 2)
            first, second = np.triu_indices(len(numbers), 1)
            scores = self._scores(numbers)[first, second]
            every = ScoredPairs(numbers[first], numbers[second], scores)
            return self.links(things, every, ["pairs", *asked])
        links = self.top(numbers, things, top, asked)
        if (alone := np.setdiff1d(numbers, links.subject_index)).size:
            example = self.finder.describe(int(alone[0]))
            more = f" and {len(alone) - 1:,} more" * (len(alone) > 1)
            warn(f"no neighbours for {example}{more}: no other {self.finder.noun} is at all alike")
        return links

    def matrix(self, names: Names | None) -> Matrix:
        """Score each of the names with each other one, in the order given."""
        numbers, things = (self.everyone, self.things) if names is None else self.find(names)
        labels = things.labels[numbers].tolist()
        return Matrix(things.ids[numbers].tolist(), labels, self._scores(numbers))

    def score(self, first: Ints, second: Ints) -> ScoredPairs:
        return ScoredPairs(first, second, score_pairs(self.measure, first, second))

    def nearest(self, queries: Ints, count: int) -> ScoredPairs:
        return ScoredPairs(*self.neighbours(queries, count))

    def identify(self, things: Terms, first: Ints, second: Ints) -> tuple[str, ...]:
        """Hash the pairs in a way that depends neither on their order nor on their numbers."""
        used = np.flatnonzero(np.bincount(np.concatenate([first, second])))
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
    def _scores(self, numbers: Ints) -> Floats:
        return score_matrix(
            self.measure, np.where(numbers < len(self.things.ids), numbers, UNKNOWN)
        )
