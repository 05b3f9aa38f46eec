"""Sets compared through the best match that each member of one has in the other.

The names here are those of the usual case, in which the sets are genes and the members their terms.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats, Ints, expand_ranges, group_max
from ontorank.adapters.numeric.measure import Measure, ratio
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.similarity.measures.common import RowMaxima, compact

GENE_TILE = (1536, 1536)

_TERM_PAIRS_AT_ONCE = 1 << 17
_CELLS_AT_ONCE = 1 << 19  # a block of this many term pairs stays in the processor's cache


class BestMatch(Measure):
    """The mean of the two genes' average best matches."""

    precision = np.float32
    tile = GENE_TILE
    pairs_per_block = 4096
    cells_per_pair = 100

    def __init__(self, terms: Measure, parts: Sequence[csr_array]) -> None:
        """Take the genes' terms as matrices of genes by entities, between which terms score 0."""
        self.terms, self.parts = copy(terms), parts
        self.terms.precision = np.float32
        self._sizes = np.array([np.diff(part.indptr) for part in parts], np.float32).sum(axis=0)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        scores = np.zeros(len(first))
        for part in self.parts:
            matches = self._best(part, first, second)
            for side, (pair, best) in zip((first, second), matches, strict=True):
                scores += ratio(np.bincount(pair, best, len(first)), 2 * self._sizes[side])
        return scores

    def block(self, rows: Ints, columns: Ints) -> Floats:
        scores = self._mean_best(rows, columns)
        scores += (scores if np.array_equal(rows, columns) else self._mean_best(columns, rows)).T
        scores /= 2
        return scores

    def _mean_best(self, rows: Ints, columns: Ints) -> Floats:
        sums = np.zeros((len(rows), len(columns)), dtype=np.float32)
        for part in self.parts:
            picks, best = self._best_table(part, rows, columns)
            sums += picks @ best
        sums /= np.maximum(self._sizes[rows], 1)[:, None]
        return sums

    def _best_table(self, part: csr_array, rows: Ints, columns: Ints) -> tuple[csr_array, Floats]:
        """Return a matrix of the row genes by their terms, and each term's best in each column."""
        (picks, terms), (across, others) = compact(part[rows]), compact(part[columns])
        maxima = RowMaxima(across)
        best = np.zeros((len(terms), len(columns)), dtype=np.float32)
        if len(others):
            for some in row_blocks(len(terms), max(_CELLS_AT_ONCE // len(others), 128)):
                scores = np.nan_to_num(self.terms.block(others, terms[some]), copy=False)
                best[some] = maxima.of(scores, 0).T
        return picks, best

    def _best(self, part: csr_array, first: Ints, second: Ints) -> list[tuple[Ints, Floats]]:
        """Return for both sides the pair that each term is from, and its best match's score."""
        one, other = part[first], part[second]
        pair_of = [np.repeat(np.arange(len(first)), np.diff(s.indptr)) for s in (one, other)]
        starts, lengths = other.indptr[pair_of[0]], np.diff(other.indptr)[pair_of[0]]
        forth, back = np.zeros(one.nnz), np.zeros(other.nnz)
        step = max(_TERM_PAIRS_AT_ONCE * one.nnz // max(int(lengths.sum()), 1), 1)
        for some in row_blocks(one.nnz, step):
            left, right = expand_ranges(starts[some], lengths[some])
            scores = self.terms.pairs(one.indices[some][left], other.indices[right])
            scores = np.nan_to_num(scores.astype(np.float64))
            forth[some] = group_max(left, scores, len(starts[some]))
            np.maximum.at(back, right, scores)
        return list(zip(pair_of, (forth, back), strict=True))


class Maximum(BestMatch):
    """The best score between any term of one gene and any of the other."""

    def pairs(self, first: Ints, second: Ints) -> Floats:
        best = [group_max(*self._best(part, first, second)[0], len(first)) for part in self.parts]
        return np.max(best, axis=0)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        scores = np.zeros((len(rows), len(columns)), dtype=np.float32)
        for part in self.parts:
            picks, best = self._best_table(part, rows, columns)
            np.maximum(scores, RowMaxima(picks).of(best, 0), out=scores)
        return scores
