"""The ancestors that two terms, or two sets of terms, have in common.

Each side is given as rows like those of `Hierarchy.lowest`. On a chain that both reach, the higher
of their two lowest nodes is where they meet: it and all above it are common ancestors.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.numeric.arrays import Floats, Ints, distinct

NOTHING = -1
"""The value of the best common ancestor where there is none."""


def meetings(lowest: csr_array, first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Return the pair and the node of every place where a listed pair of rows meets."""
    if len(first) == 1:  # as SPARQL asks; SciPy's checks would take ten times as long as the work
        one, other = (slice(*lowest.indptr[row : row + 2]) for row in (first[0], second[0]))
        reached = dict(zip(lowest.indices[one].tolist(), lowest.data[one].tolist(), strict=True))
        across = zip(lowest.indices[other].tolist(), lowest.data[other].tolist(), strict=True)
        nodes = [min(node, reached[chain]) - 1 for chain, node in across if chain in reached]
        return np.zeros(len(nodes), dtype=np.intp), np.array(nodes, dtype=np.intp)
    met = lowest[first].minimum(lowest[second])
    return np.repeat(np.arange(len(first)), np.diff(met.indptr)), met.data - 1


def best_common(lowest: csr_array, first: Ints, second: Ints, values: NDArray[Any]) -> NDArray[Any]:
    """Return for each listed pair of rows the largest value of a common ancestor."""
    pair, node = meetings(lowest, first, second)
    best = np.full(len(first), NOTHING, dtype=values.dtype)
    np.maximum.at(best, pair, values[node])
    return best


def meeting_table(
    hierarchy: Hierarchy, rows: csr_array, columns: csr_array, values: Floats, nothing: float
) -> tuple[csr_array, Floats]:
    """Find the values of the nodes at which each of `rows` meets each of `columns`.

    Values must not fall down a chain. Returns a 0/1 matrix that picks rows of a table, and the
    table. Each picked row holds the value on one chain, for every column.
    """
    chains = distinct(columns.indices)
    reached = np.full((len(chains), columns.shape[0]), nothing, dtype=values.dtype)
    column = np.repeat(np.arange(columns.shape[0]), np.diff(columns.indptr))
    reached[np.searchsorted(chains, columns.indices), column] = values[columns.data - 1]
    rows = rows[:, chains]
    nodes, picked = renumber(rows.data - 1, len(hierarchy))
    table = reached[np.searchsorted(chains, hierarchy.chain_of[nodes])]
    np.minimum(table, values[nodes][:, None], out=table)
    ones = np.ones(len(picked), dtype=values.dtype)
    return csr_array((ones, picked, rows.indptr), shape=(rows.shape[0], len(nodes))), table


def renumber(numbers: Ints, size: int) -> tuple[Ints, Ints]:
    """Return the distinct numbers, which are below `size`, and each number's place among them."""
    used = np.zeros(size, dtype=bool)
    used[numbers] = True
    found = np.flatnonzero(used)
    place = np.empty(size, dtype=np.int32)
    place[found] = np.arange(len(found))
    return found, place[numbers]


def compact(matrix: csr_array) -> tuple[csr_array, Ints]:
    """Return the matrix without its empty columns, and the columns that are left."""
    used, columns = renumber(matrix.indices, matrix.shape[1])
    return csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used))), used


class RowMaxima:
    """Computes `picks @ table` with the maximum in place of the sum.

    Rows are taken longest first, so that step k is one operation on all that have a k-th entry.
    """

    def __init__(self, picks: csr_array) -> None:
        lengths = np.diff(picks.indptr)
        order = np.argsort(-lengths, kind="stable")
        longer = np.searchsorted(-lengths[order], -np.arange(lengths.max(initial=1)))
        starts = picks.indptr[order]
        self._steps = [picks.indices[starts[:count] + k] for k, count in enumerate(longer.tolist())]
        self._place = np.argsort(order)

    def of(self, table: Floats, nothing: float) -> Floats:
        first, *later = self._steps
        best = np.empty((len(self._place), table.shape[1]), dtype=table.dtype)
        best[len(first) :] = nothing
        table.take(first, axis=0, out=best[: len(first)], mode="clip")
        for step in later:
            np.maximum(best[: len(step)], table.take(step, axis=0), out=best[: len(step)])
        return best.take(self._place, axis=0)
