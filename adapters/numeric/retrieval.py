"""Each query's nearest items among sparse vectors, at a bounded cost per query.

Frequent features make the plain product quadratic. A query therefore probes with its rarest
features only, up to a budget of items visited, and what the probe finds is scored in full.
"""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from ontorank.adapters.numeric.arrays import Floats, Ints, pair_keys, place_in_run
from ontorank.adapters.numeric.sparse import entry_rows, from_entries, heaviest, paired_dots
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

BUDGET = 3000
"""Items that one query may visit. With fewer than this in reach, the answer is exact."""

_QUERIES_PER_BLOCK = 8192


def nearest(
    queries: csr_array, items: csr_array, count: int, *, budget: int = BUDGET, spare: int = 3
) -> tuple[Ints, Ints, Floats]:
    """Query rows, item rows and dot products: up to `count` per query, best first.

    The probe's best `count * spare` items are scored in full.
    """
    queries, items = queries.astype(np.float32, copy=False), items.astype(np.float32)
    items.sum_duplicates()
    postings = heaviest(csr_array(items.T), budget)  # the items in which each feature weighs most
    blocks = [queries[rows] for rows in row_blocks(queries.shape[0], _QUERIES_PER_BLOCK)]
    if not blocks or not items.nnz:
        return np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32)
    found = list(
        map_blocks(_search, blocks, items, postings, count, budget, spare, what="retrieving")
    )
    rows = [block[0] + number * _QUERIES_PER_BLOCK for number, block in enumerate(found)]
    _, columns, dots = zip(*found, strict=True)
    return np.concatenate(rows), np.concatenate(columns), np.concatenate(dots)


def best_per_row(rows: Ints, scores: Floats, count: int) -> Ints:
    """Places of each row's `count` highest scores: by row, best first, ties in given order."""
    # One sort of integers: the row, then the score's bits arranged to fall as the score rises.
    bits = scores.astype(np.float32).view(np.int32).astype(np.int64)
    falling = -np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    order = np.argsort((rows.astype(np.int64) << 32) + falling, kind="stable")
    return order[place_in_run(rows[order]) < count]


def _search(
    queries: csr_array, items: csr_array, postings: csr_array, count: int, budget: int, spare: int
) -> tuple[Ints, Ints, Floats]:
    probes = _rarest(queries, np.diff(postings.indptr), budget)
    found = csr_array(sp_matmul_topn(csr_matrix(probes), csr_matrix(postings), count * spare))
    found.sort_indices()
    rows, columns = entry_rows(found), found.indices
    dots = paired_dots(queries, rows, items, columns)
    best = best_per_row(rows, dots, count)
    return rows[best], columns[best], dots[best]


def _rarest(queries: csr_array, frequencies: Ints, budget: int) -> csr_array:
    """Each query's rarest features, as many as fit the budget."""
    rows, costs = entry_rows(queries), frequencies[queries.indices]
    order = np.argsort(pair_keys(rows, costs), kind="stable")
    spent = np.concatenate([[0], np.cumsum(costs[order])])
    kept = order[spent[1:] - spent[queries.indptr[rows]] <= budget]
    return from_entries(rows[kept], queries.indices[kept], queries.shape, queries.data[kept])
