"""Sparse rows as distributions. What becomes of a row never depends on the other rows."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.numeric.sparse import row_sums, with_data


def scaled_rows(matrix: csr_array, factors: Floats) -> csr_array:
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def shares(matrix: csr_array) -> csr_array:
    """Each row that has entries sums to 1."""
    return scaled_rows(matrix, 1 / np.maximum(row_sums(matrix), 1e-30))
