"""The Google and KL distances between terms, with each gene as a document."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.numeric.arrays import Floats, Ints, group_max
from ontorank.adapters.numeric.measure import Measure, ratio
from ontorank.adapters.numeric.sparse import entry_rows, paired_dots
from ontorank.relatedness.distances import google_distance, normalised_kl, symmetric_kl
from ontorank.similarity.measures.ancestor import BestAncestor

_CONTEXT_TERMS = 128  # a term's context is a distribution over this many most used terms
_OWN_SHARE = 0.02  # the rest of a context is the background, so that a rare term's is not noise


class GoogleKlParts(NamedTuple):
    """What one pair's score is made of. The lists have an entry for each of the two terms."""

    genes: int
    hits: list[int]
    both: int
    google: float
    kl: float
    lenders: list[int]  # the nodes whose genes stand for the terms'
    scales: list[float]


class GoogleKl(Measure):
    """The mean of 1 − NGD and the normalised KL likeness.

    A term's hits are the genes annotated to it or below it. Its context is how often those genes
    have each of the most used terms. A term without genes borrows those of its most informative
    ancestor that has some, and its scores are scaled by its Lin score with that ancestor.
    """

    precision = np.float32

    def __init__(self, lin: BestAncestor, annotated: csr_array, closed: csr_array) -> None:
        """Take the `matrix` and the `ancestors` of `Annotations` as `annotated` and `closed`."""
        hierarchy = lin.hierarchy
        self._node_of = hierarchy.node_of
        documents = hierarchy.ancestors(closed)
        self._document_count = int(np.count_nonzero(np.diff(documents.indptr)))
        self._genes = csr_array(documents.T)
        self._hits = np.diff(self._genes.indptr)
        self._lender = _lenders(hierarchy, lin.order, self._hits)[self._node_of]
        lent, own = lin.values[self._lender], lin.values[self._node_of]
        scale = np.where(lent == own, 1, ratio(2 * lent, lent + own))
        self._scale = (scale * (self._hits[self._lender] > 0)).astype(np.float32)

        uses = np.bincount(self._node_of[annotated.indices], minlength=len(hierarchy))
        common = np.argsort(-uses, kind="stable")[: min(_CONTEXT_TERMS, np.count_nonzero(uses))]
        counts = (self._genes @ documents[:, common]).toarray().astype(np.float64)
        whole = self._hits[common] / self._hits[common].sum()
        sizes = counts.sum(axis=1, keepdims=True)
        contexts = whole + _OWN_SHARE * (ratio(counts, sizes) - whole) * (sizes > 0)
        self._to_whole = symmetric_kl(contexts, whole).astype(np.float32)
        # J(p, q) = J(p, b) + J(q, b) − (p − b)·lg(q/b) − (q − b)·lg(p/b): one matrix product.
        excess, logs = contexts - whole, np.log10(contexts / whole)
        self._left = np.hstack([excess, logs], dtype=np.float32)
        self._right = np.hstack([logs, excess], dtype=np.float32)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        one, other = self._lender[first], self._lender[second]
        both = paired_dots(self._genes, one, self._genes, other)
        cross = np.einsum("ij,ij->i", self._left[one], self._right[other])
        likeness = self._kl(cross, one, other) + self._google(both, one, other)
        return self._scores(likeness, first, second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        one, other = self._lender[rows], self._lender[columns]
        likeness = self._kl(self._left[one] @ self._right[other].T, one[:, None], other)
        both = (self._genes[one] @ self._genes[other].T).tocoo()
        likeness[both.row, both.col] += self._google(both.data, one[both.row], other[both.col])
        return self._scores(likeness, rows[:, None], columns)

    def parts(self, first: int, second: int) -> GoogleKlParts:
        lenders = self._lender[[first, second]]
        one, other = lenders[:1], lenders[1:]
        both = paired_dots(self._genes, one, self._genes, other)
        cross = np.vecdot(self._left[one], self._right[other])
        return GoogleKlParts(
            self._document_count,
            self._hits[lenders].tolist(),
            int(both[0]),
            float(self._google(both, one, other)[0]),
            float(self._kl(cross, one, other)[0]),
            lenders.tolist(),
            self._scale[[first, second]].tolist(),
        )

    def _google(self, both: Floats, one: Ints, other: Ints) -> Floats:
        hits = self._hits[one], self._hits[other], both.astype(np.int64)
        return np.nan_to_num(1 - google_distance(*hits, self._document_count))

    def _kl(self, cross: Floats, one: Ints, other: Ints) -> Floats:
        first, second = self._to_whole[one], self._to_whole[other]
        # Two terms without a context of their own are not thereby alike.
        return normalised_kl(first + second - cross, first, second) * (cross != 0)

    def _scores(self, likeness: Floats, first: Ints, second: Ints) -> Floats:
        scores = (likeness * (self._scale[first] / 2) * self._scale[second]).astype(np.float32)
        scores[self._node_of[first] == self._node_of[second]] = 1
        return scores


def _lenders(hierarchy: Hierarchy, order: Ints, hits: Ints) -> Ints:
    """Return each node's most informative ancestor with hits, which is itself if it has any."""
    rank = np.argsort(order)
    lowest = hierarchy.lowest
    with_hits = np.bincount(hierarchy.chain_of, hits > 0).astype(np.intp)[lowest.indices]
    node = np.minimum(lowest.data, hierarchy.chain_start[lowest.indices] + with_hits) - 1
    best = group_max(entry_rows(lowest), (rank[node] + 1.0) * (with_hits > 0), len(hierarchy))
    return np.where(best > 0, order[best.astype(np.intp) - 1], np.arange(len(hierarchy)))
