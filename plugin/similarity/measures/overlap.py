"""Measures that sum up all that two things share: Jaccard's, simGIC, Wang's and the cosine."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.hierarchy import Hierarchy, sum_within_runs
from ontorank.adapters.numeric.arrays import Floats, Ints, pair_keys, place_in_run
from ontorank.adapters.numeric.measure import Measure, exact_for_self, ratio
from ontorank.adapters.numeric.retrieval import nearest
from ontorank.adapters.numeric.sparse import entry_rows, paired_dots, row_sums, unit_rows, values_at
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.similarity.measures.common import compact, meeting_table, meetings, renumber

_WHOLE_GO_CELLS = 2.5e9
"""Up to this many pairs, which covers all of GO against itself, every one is scored."""

_SMALL_TILE = (4096, 128)  # for measures that pass over a tile often, so that it stays in the cache
_NEGLIGIBLE = 1e-12  # smaller shares are left out of Wang's sums, which keeps deep chains cheap
_RETRIEVED_SHARE = 0.01  # smaller shares play no part in retrieving candidates
_NEAR_ANCESTORS = 20  # candidates are retrieved by this many of the lowest ancestors on each chain
_CANDIDATES_PER_ANSWER = 4
_BUDGET = 10_000  # the number of items that retrieval may visit for one query


def _retrieve(vectors: csr_array, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
    """Retrieve several times `count` candidates by the cosine of the vectors."""
    return nearest(
        vectors[queries], vectors[items], _CANDIDATES_PER_ANSWER * count, budget=_BUDGET
    )[:2]


class Overlap(Measure):
    """The weight of the ancestors in common, over the weight of those of either side."""

    def __init__(self, hierarchy: Hierarchy, lowest: csr_array, weights: Floats) -> None:
        self._hierarchy, self.lowest = hierarchy, lowest
        self._running = hierarchy.sum_down_chains(weights)
        self._totals: Floats = np.bincount(
            entry_rows(lowest), self._running[lowest.data - 1], lowest.shape[0]
        ).astype(float)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        pair, node = meetings(self.lowest, first, second)
        shared = np.bincount(pair, self._running[node], len(first)).astype(float)
        scores = self._share(shared, self._totals[first], self._totals[second])
        return exact_for_self(scores, first == second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        scores = np.empty((len(rows), len(columns)), dtype=self.precision)
        lowest = self.lowest[rows]
        for part in row_blocks(len(columns), Measure.tile[1]):
            across = self.lowest[columns[part]]
            picks, table = meeting_table(self._hierarchy, lowest, across, self._running, 0)
            totals = self._totals[rows][:, None], self._totals[columns[part]]
            scores[:, part] = self._share(picks @ table, *totals)
        return exact_for_self(scores, rows[:, None] == columns)

    def _share(self, shared: Floats, first: Floats, second: Floats) -> Floats:
        return ratio(shared, first + second - shared)


class Cover(Overlap):
    """The weight of the ancestors in common, over the weight of the side that has less."""

    def _share(self, shared: Floats, first: Floats, second: Floats) -> Floats:
        return ratio(shared, np.minimum(first, second))


class Jaccard(Overlap):
    tile, most_cells = _SMALL_TILE, _WHOLE_GO_CELLS

    def __init__(self, hierarchy: Hierarchy) -> None:
        super().__init__(hierarchy, hierarchy.lowest[hierarchy.node_of], np.ones(len(hierarchy)))

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        near = self._hierarchy.ancestors(self.lowest, _NEAR_ANCESTORS)
        return _retrieve(unit_rows(near), queries, items, count)


class Wang(Measure):
    """Each ancestor counts for the largest product of edge weights on a path to it."""

    tile, most_cells = _SMALL_TILE, _WHOLE_GO_CELLS

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy, self._lowest = hierarchy, hierarchy.lowest
        size = len(hierarchy)
        self.shares = shares = hierarchy.inherit(
            np.arange(size), np.ones(size), hierarchy.parents.data, _NEGLIGIBLE
        )
        self._totals = row_sums(shares)
        runs = pair_keys(entry_rows(shares), hierarchy.chain_of[shares.indices])
        running = sum_within_runs(shares.data, place_in_run(runs))
        self._running = csr_array((running, shares.indices, shares.indptr), shape=shares.shape)
        self._keys = pair_keys(entry_rows(shares), shares.indices)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        first, second = self._hierarchy.node_of[first], self._hierarchy.node_of[second]
        pair, node = meetings(self._lowest, first, second)
        shares = self._down_to(first[pair], node) + self._down_to(second[pair], node)
        shared = np.bincount(pair, shares, len(first)).astype(float)
        return self._scores(shared, first, second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        hierarchy = self._hierarchy
        rows, columns = hierarchy.node_of[rows], hierarchy.node_of[columns]
        across = self._lowest[columns]
        chains, chain = renumber(across.indices, across.shape[1])
        # The rows' shares, at the nodes that lie above each column.
        reached = np.zeros((len(chains), len(columns)), dtype=np.int32)
        reached[chain, entry_rows(across)] = across.data
        nodes: Ints = np.flatnonzero(np.isin(hierarchy.chain_of, chains))
        shares, used = compact(self.shares[rows][:, nodes])
        nodes = nodes[used]
        is_above = reached[np.searchsorted(chains, hierarchy.chain_of[nodes])] > nodes[:, None]
        shared = shares @ is_above.astype(np.float64)
        # The columns' shares, summed down each chain as far as each row reaches.
        shares, nodes = compact(self.shares[columns])
        running = np.zeros((len(nodes) + 1, len(columns)))
        shares.T.toarray().cumsum(axis=0, out=running[1:])
        lowest = self._lowest[rows][:, chains]
        before = np.searchsorted(nodes, hierarchy.chain_start[chains])
        tops = running[before]
        running[1:] -= tops[np.searchsorted(chains, hierarchy.chain_of[nodes])]
        last = np.searchsorted(nodes, lowest.data)
        on_chain = (last > before[lowest.indices]).astype(np.float64)
        shared += csr_array((on_chain, last, lowest.indptr), (len(rows), len(running))) @ running
        return self._scores(shared, rows[:, None], columns)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        vectors = self.shares.multiply(self.shares > _RETRIEVED_SHARE).sqrt()
        node_of = self._hierarchy.node_of
        return _retrieve(unit_rows(csr_array(vectors)), node_of[queries], node_of[items], count)

    def _down_to(self, terms: Ints, nodes: Ints) -> Floats:
        """Sum each term's shares on a chain, from its top down to the given node."""
        sums = values_at(self._running, terms, nodes)
        # The node's own share may be negligible, and a shortcut still lead further up.
        far = np.flatnonzero(sums == 0)
        at = np.searchsorted(self._keys, pair_keys(terms[far], nodes[far])) - 1
        top = self._hierarchy.chain_start[self._hierarchy.chain_of[nodes[far]]]
        found = (at >= 0) & (self._keys[at] >= pair_keys(terms[far], top))
        sums[far] = self._running.data[at] * found
        return sums

    def _scores(self, shared: Floats, first: Ints, second: Ints) -> Floats:
        totals = self._totals[first] + self._totals[second]
        return exact_for_self(shared / totals, first == second)


class Cosine(Measure):
    precision = np.float32
    most_cells = _WHOLE_GO_CELLS

    def __init__(self, vectors: csr_array) -> None:
        self.vectors, self.columns = compact(vectors)
        self.vectors.sum_duplicates()

    def pairs(self, first: Ints, second: Ints) -> Floats:
        dots = paired_dots(self.vectors, first, self.vectors, second)
        return exact_for_self(dots, first == second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        dots = np.empty((len(rows), len(columns)), dtype=np.float32)
        down = self.vectors[rows]
        for part in row_blocks(len(columns), Measure.tile[1]):
            across, used = compact(self.vectors[columns[part]])
            dots[:, part] = down[:, used] @ across.T.toarray(order="C")
        return exact_for_self(dots, rows[:, None] == columns)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        return _retrieve(self.vectors, queries, items, count)
