"""Each query vector's nearest item vectors by dot product, for sparse and for dense vectors."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from ontorank.adapters.numeric.arrays import Floats, Ints, place_in_run, stable_order
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import Scored, TopN, check_size
from ontorank.adapters.numeric.sparse import entry_rows, heaviest, kept_entries, row_sums, values_at
from ontorank.adapters.runtime.blocks import (
    blocks_run_by,
    even_blocks,
    in_turn,
    map_blocks,
    row_blocks,
)

BUDGET = 3000
"""The number of items that one sparse query may visit. Within it, the answer is exact."""

_QUERIES_PER_BLOCK = 4096
_FEWEST_ITEMS_FOR_CLUSTER = 1000  # With fewer, a dense query costs more to send than to answer.
_NONE = np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32)


def nearest(
    queries: csr_array, items: csr_array, count: int, *, budget: int = BUDGET, spare: int = 3
) -> Scored:
    """Return query rows, item rows and dot products: up to `count` per query, best first.

    Frequent features make the full product quadratic. Each query therefore probes with its rarest
    features only, until it has visited `budget` items. The probe's best `count * spare` items are
    then scored with all features.
    """
    return SparseIndex(items, budget).nearest(queries, count, spare)


class SparseIndex:
    """Items that are prepared once for any number of searches by `nearest`."""

    def __init__(self, items: csr_array, budget: int = BUDGET) -> None:
        self.items, self._budget = items.astype(np.float32), budget
        self.items.sum_duplicates()
        # For each feature, these are the items in which it weighs most.
        self._postings = heaviest(csr_array(self.items.T), budget)

    def nearest(self, queries: csr_array, count: int, spare: int = 3) -> Scored:
        queries = queries.astype(np.float32, copy=False)
        slices = even_blocks(queries.shape[0], _QUERIES_PER_BLOCK)
        blocks = [queries[rows] for rows in slices]
        if not blocks or not self.items.nnz:
            return _NONE
        shared = self.items, self._postings, count, self._budget, spare
        return _joined(map_blocks(_search, blocks, *shared, what="retrieving"), slices)


def nearest_dense(queries: Floats, items: Floats, count: int) -> Scored:
    """Like `nearest`, for dense float32 rows. It is exact, and holds one tile of scores a core."""
    check_size(len(queries) * min(count, len(items)))
    rows, columns = _DenseDots.tile
    slices = row_blocks(len(queries), columns * max(rows // max(len(items), columns), 1))
    blocks, local = [queries[at] for at in slices], len(items) < _FEWEST_ITEMS_FOR_CLUSTER
    found = map_blocks(_search_dense, blocks, items, count, what="ranking", local=local)
    return _joined(found, slices)


def best_per_row(rows: Ints, scores: Floats, count: int) -> Ints:
    """Return the positions of each row's `count` highest scores, by row and best first.

    Equal scores keep their order.
    """
    # The score's bits are arranged as an integer that falls as the score rises.
    bits = scores.astype(np.float32).view(np.int32).astype(np.int64)
    falling = -np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    order = stable_order(falling + (1 << 31))
    order = order[stable_order(rows[order])]
    return order[place_in_run(rows[order]) < count]


class _DenseDots(Measure):
    """The dot products of items with queries, which are numbered after the items."""

    unrelated = -np.inf

    def __init__(self, queries: Floats, items: Floats) -> None:
        self._queries, self._items = queries, items

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._items[rows[0] : rows[-1] + 1] @ self._queries[columns - len(self._items)].T


def _joined(found: Iterable[Scored], slices: list[slice]) -> Scored:
    """Join the answers for the slices of queries, each of which numbers its own from 0."""
    parts = ((rows + at.start, *rest) for (rows, *rest), at in zip(found, slices, strict=True))
    rows, columns, dots = map(np.concatenate, zip(_NONE, *parts, strict=True))
    return rows, columns, dots


def _search_dense(queries: Floats, items: Floats, count: int) -> Scored:
    numbers = np.arange(len(items) + len(queries))
    with blocks_run_by(in_turn):
        return TopN(_DenseDots(queries, items), count).top(*np.split(numbers, [len(items)])[::-1])


def _search(
    queries: csr_array, items: csr_array, postings: csr_array, count: int, budget: int, spare: int
) -> Scored:
    from sparse_dot_topn import sp_matmul_topn

    probes = _rarest(queries, np.diff(postings.indptr), budget)
    found = csr_array(sp_matmul_topn(csr_matrix(probes), csr_matrix(postings), count * spare))
    found.sort_indices()
    rows, columns = entry_rows(found), found.indices
    # A query may have twenty times an item's entries, so the item's are looked up in the query.
    products = items[columns]
    products.data *= values_at(queries, rows[entry_rows(products)], products.indices)
    dots = row_sums(products)
    best = best_per_row(rows, dots, count)
    return rows[best], columns[best], dots[best]


def _rarest(queries: csr_array, frequencies: Ints, budget: int) -> csr_array:
    """Keep as many of each query's rarest features as fit the budget."""
    rows, costs = entry_rows(queries), frequencies[queries.indices]
    order = stable_order(rows.astype(np.int64) * (budget + 1) + costs)
    spent = np.concatenate([[0], np.cumsum(costs[order])])
    is_kept = np.empty(len(order), dtype=bool)
    is_kept[order] = spent[1:] <= (spent[queries.indptr] + budget)[rows]
    probes = kept_entries(queries, is_kept)
    probes.sort_indices()  # The order of the sums decides between items that tie.
    return probes
