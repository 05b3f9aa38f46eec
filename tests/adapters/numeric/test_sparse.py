import numpy as np
import pytest
from scipy.sparse import csr_array

from ontorank.adapters.numeric.sparse import kept_entries, values_at


@pytest.mark.parametrize("count", [1, 300, 5000])  # few values of long rows are found by bisection
def test_values_at_equals_dense_indexing(count):
    random = np.random.default_rng(0)
    shares = np.array([[1], [0], [0.5], [0.001], [0.9], [0]])
    dense = random.normal(size=(6, 2048)) * (random.random((6, 2048)) < shares)
    rows, columns = random.integers(6, size=count), random.integers(2048, size=count)
    columns[::7], columns[1::7] = 0, 2047
    assert values_at(csr_array(dense), rows, columns).tolist() == dense[rows, columns].tolist()


def test_kept_entries_equals_a_dense_mask():
    dense = np.random.default_rng(0).integers(-2, 2, size=(30, 4))
    matrix = csr_array(dense)
    assert (kept_entries(matrix, matrix.data > 0).toarray() == dense.clip(min=0)).all()
