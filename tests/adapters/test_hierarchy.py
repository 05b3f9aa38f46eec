import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from ontorank.adapters.errors import InputError
from ontorank.adapters.hierarchy import Hierarchy, ancestor_closure

SIZE = 14
graphs = st.sets(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=25)


def parent_matrix(edges, size):
    child, parent = np.array(list(edges), dtype=int).reshape(-1, 2).T
    return csr_array((np.ones(len(child)), (child, parent)), shape=(size, size))


@given(graphs)
def test_ancestors_are_what_a_search_reaches(edges):
    parents = parent_matrix(edges, SIZE)
    reached = np.isfinite(shortest_path(parents.toarray()))
    closure = ancestor_closure(parents)
    assert closure.has_sorted_indices
    assert np.array_equal(closure.toarray(), reached)
    hierarchy = Hierarchy(parents)
    below, above = np.indices((SIZE, SIZE)).reshape(2, -1)
    assert np.array_equal(hierarchy.is_below(below, above), reached.ravel())
    counts = hierarchy.count_below(hierarchy.lowest[hierarchy.node_of])
    assert np.array_equal(counts[hierarchy.node_of], reached.sum(axis=0))


def test_no_entities():
    assert ancestor_closure(parent_matrix([], 0)).shape == (0, 0)


def test_a_deep_hierarchy_stays_small_and_its_plain_closure_is_refused():
    size = 15_000
    parents = parent_matrix([(node + 1, node) for node in range(size - 1)], size)
    hierarchy = Hierarchy(parents)
    assert hierarchy.lowest.nnz == size
    ends = np.array([size - 1, 0])
    assert hierarchy.is_below(ends, ends[::-1]).tolist() == [True, False]
    with pytest.raises(InputError, match="limit of 100,000,000"):
        ancestor_closure(parents)
