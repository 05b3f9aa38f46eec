"""Row-wise arithmetic on sparse vectors."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    expand_ranges,
    pair_keys,
    run_starts,
    split_keys,
)
from ontorank.adapters.runtime.blocks import row_blocks

_PAIRS_PER_BLOCK = 50_000
_LONGEST_SCAN = 200  # entries of a row


def from_entries(
    rows: Ints, columns: Ints, shape: tuple[int, int], values: Floats | None = None
) -> csr_array:
    """Return a matrix of the given entries, which are 1 by default. Repeated entries add up."""
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def from_largest(rows: Ints, columns: Ints, shape: tuple[int, int], values: Floats) -> csr_array:
    """Return a matrix of the given entries. Of repeated entries, the largest is kept."""
    keys = pair_keys(rows, columns)
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    largest = np.maximum.reduceat(values[order], starts)
    return from_entries(*split_keys(keys[order[starts]]), shape, largest)


def with_data(matrix: csr_array, data: Floats) -> csr_array:
    """Return a matrix with the same stored entries and other values."""
    parts = (data.astype(np.float32, copy=False), matrix.indices.copy(), matrix.indptr.copy())
    return csr_array(parts, shape=matrix.shape)


def present(matrix: csr_array) -> csr_array:
    """Put 1 in place of each stored entry. Rows come out sorted, so threads can share them."""
    matrix.sum_duplicates()
    return with_data(matrix, np.ones(matrix.nnz, dtype=np.float32))


def entry_rows(matrix: csr_array) -> Ints:
    """Return the row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def row_entries(matrix: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """For each stored entry of the listed rows, return its place in the list and in the matrix."""
    starts = matrix.indptr[rows]
    return expand_ranges(starts, matrix.indptr[rows + 1] - starts)


def leading_entries(matrix: csr_array, most: int) -> csr_array:
    """Cut each row to its first `most` entries."""
    lengths = np.minimum(np.diff(matrix.indptr), most)
    if lengths.sum() == matrix.nnz:
        return matrix
    rows, kept = expand_ranges(matrix.indptr[:-1], lengths)
    return from_entries(rows, matrix.indices[kept], matrix.shape, matrix.data[kept])


def kept_entries(matrix: csr_array, is_kept: Bools) -> csr_array:
    """Return a matrix with only some of the stored entries."""
    kept = np.flatnonzero(is_kept)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def row_sums(matrix: csr_array) -> Floats:
    """Return the sum of each row, in the matrix's own type."""
    return matrix @ np.ones(matrix.shape[1], dtype=matrix.dtype)


def scaled_rows(matrix: csr_array, factors: Floats) -> csr_array:
    """Multiply each row by its factor."""
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def shares(matrix: csr_array) -> csr_array:
    """Scale each row that has entries so that it sums to 1."""
    return scaled_rows(matrix, 1 / np.maximum(row_sums(matrix), 1e-30))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scale each row that has entries to a Euclidean length of 1."""
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, np.square(matrix.data), matrix.shape[0]))
    return with_data(matrix, matrix.data / np.maximum(lengths, 1e-30)[rows])


def weigh_columns(matrix: csr_array, weights: Floats) -> csr_array:
    """Multiply each column by its weight."""
    return with_data(matrix, matrix.data * weights[matrix.indices])


def column_counts(matrix: csr_array) -> Ints:
    """Return how many rows have an entry in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def values_at(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    """Return the value at each (row, column) pair."""
    if not len(rows):  # SciPy would answer with a sparse array
        return np.zeros(0, dtype=matrix.dtype)
    matrix.sum_duplicates()
    # SciPy bisects rows only if it is asked for a tenth as many values as the matrix has entries.
    if 10 * len(rows) <= matrix.nnz:
        first, ends = matrix.indptr[rows], matrix.indptr[rows + 1]
        if (ends - first).mean() > _LONGEST_SCAN:
            return _by_bisection(matrix, first, ends, columns)
    return matrix[rows, columns]


def _by_bisection(matrix: csr_array, first: Ints, ends: Ints, columns: Ints) -> Floats:
    """Seek each column among the stored entries from `first` up to `ends`."""
    places = first.astype(np.intp)
    for power in reversed(range(int((ends - first).max()).bit_length())):
        last = places + ((1 << power) - 1)
        is_before = (last < ends) & (matrix.indices.take(last, mode="clip") < columns)
        places += is_before * (1 << power)
    is_found = (places < ends) & (matrix.indices.take(places, mode="clip") == columns)
    return np.where(is_found, matrix.data.take(places, mode="clip"), matrix.dtype.type(0))


def paired_dots(left: csr_array, left_rows: Ints, right: csr_array, right_rows: Ints) -> Floats:
    """Return the dot product of each listed row of `left` with the listed row of `right`."""
    left.sum_duplicates()  # sorted rows multiply by merging, with no scratch as wide as the matrix
    right.sum_duplicates()
    dots = np.zeros(len(left_rows), dtype=np.float32)
    for block in row_blocks(len(dots), _PAIRS_PER_BLOCK):
        dots[block] = row_sums(left[left_rows[block]].multiply(right[right_rows[block]]))
    return dots


def heaviest(matrix: csr_array, count: int, weights: Floats | None = None) -> csr_array:
    """Keep each row's `count` entries of greatest weight.

    The `weights`, one for each stored entry, must be positive. By default they are the values.
    """
    lengths = np.diff(matrix.indptr)
    if lengths.max(initial=0) <= count:
        return matrix
    # Positive floats order as their bits do, and the column settles ties.
    values = matrix.data if weights is None else weights.astype(np.float32, copy=False)
    keys = values.view(np.int32).astype(np.int64) << 32 | matrix.indices
    least = np.zeros(len(lengths), np.int64)
    bounds = matrix.indptr.tolist()
    for row in np.flatnonzero(lengths > count).tolist():
        least[row] = np.partition(keys[bounds[row] : bounds[row + 1]], -count)[-count]
    return kept_entries(matrix, keys >= np.repeat(least, lengths))
