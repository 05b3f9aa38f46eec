"""Sparse rows as distributions. What becomes of a row never depends on the other rows."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.arrays import Floats
from ontorank.adapters.vectors.sparse import row_sums, with_data


def scaled_rows(matrix: csr_array, factors: Floats) -> csr_array:
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def shares(matrix: csr_array) -> csr_array:
    """Each row that has entries sums to 1."""
    return scaled_rows(matrix, 1 / np.maximum(row_sums(matrix), 1e-30))


def heaviest(matrix: csr_array, count: int, weights: Floats | None = None) -> csr_array:
    """Each row's `count` entries with the greatest positive weights, by default their values."""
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
    kept = np.flatnonzero(keys >= np.repeat(least, lengths))
    starts = np.concatenate([[0], np.cumsum(np.minimum(lengths, count))]).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)
