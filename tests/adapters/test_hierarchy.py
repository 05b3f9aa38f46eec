import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from ontorank.adapters.errors import InputError
from ontorank.adapters.hierarchy import Hierarchy

SIZE = 14
graphs = st.sets(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=25)


def hierarchy_of(edges, size):
    edges = np.array(list(edges), dtype=int).reshape(-1, 2)
    return Hierarchy(edges, np.ones(len(edges)), size)


@given(graphs)
def test_ancestors_are_what_a_search_reaches(edges):
    parents = np.array([[(a, b) in edges for b in range(SIZE)] for a in range(SIZE)], dtype=float)
    reached = np.isfinite(shortest_path(parents))
    hierarchy = hierarchy_of(edges, SIZE)
    lowest = hierarchy.lowest[hierarchy.node_of]
    assert np.array_equal(hierarchy.ancestors(lowest).toarray()[:, hierarchy.node_of], reached)
    assert np.array_equal(hierarchy.count_below(lowest)[hierarchy.node_of], reached.sum(axis=0))


def test_no_entities():
    assert hierarchy_of([], 0).lowest.shape == (0, 0)


def test_the_heaviest_of_repeated_edges_stands():
    hierarchy = Hierarchy(np.array([[1, 0], [1, 0], [1, 0]]), np.array([0.6, 0.8, 0.1]), 2)
    assert hierarchy.parents.data.tolist() == [0.8]


def test_a_deep_hierarchy_stays_small_and_its_plain_closure_is_refused():
    size = 15_000
    hierarchy = hierarchy_of([(node + 1, node) for node in range(size - 1)], size)
    assert hierarchy.lowest.nnz == size
    with pytest.raises(InputError, match="limit of 100,000,000"):
        hierarchy.ancestors(hierarchy.lowest)
