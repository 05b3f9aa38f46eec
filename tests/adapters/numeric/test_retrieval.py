import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from ontorank.adapters.numeric.retrieval import best_per_row, nearest, nearest_dense


@given(st.integers(0, 99), st.integers(1, 40), st.integers(1, 40), st.integers(1, 5))
def test_within_the_budget_it_equals_the_full_product(seed, query_count, item_count, count):
    random = np.random.default_rng(seed)
    queries, items = (
        random_array((rows, 20), density=0.2, format="csr", random_state=random)
        for rows in (query_count, item_count)
    )
    rows, columns, dots = nearest(queries, items, count)
    full = (queries @ items.T).toarray()
    assert np.allclose(dots, full[rows, columns], atol=1e-5)
    for row, scores in enumerate(full):
        assert np.allclose(dots[rows == row], np.sort(scores[scores > 0])[::-1][:count], atol=1e-5)


@given(st.integers(0, 99), st.integers(0, 300), st.sampled_from([0, 1, 7, 9000]), st.integers(1, 9))
@settings(max_examples=12)
def test_dense_vectors_give_the_first_of_a_stable_sort(seed, query_count, item_count, count):
    random = np.random.default_rng(seed)
    queries, items = (
        random.integers(-2, 3, (rows, 4)).astype(np.float32) for rows in (query_count, item_count)
    )
    rows, columns, dots = nearest_dense(queries, items, count)
    full = queries @ items.T
    assert columns.tolist() == np.argsort(-full, kind="stable")[:, :count].ravel().tolist()
    assert dots.tolist() == full[rows, columns].tolist()


def test_a_rare_feature_finds_its_item_among_many_that_share_a_frequent_one():
    items = np.hstack([np.ones((500, 1)), np.eye(500)])
    _, columns, dots = nearest(csr_array(items), csr_array(items), 1, budget=10)
    assert columns.tolist() == list(range(500))
    assert set(dots.tolist()) == {2}


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(-9, 9, width=32))), st.integers(1, 3))
def test_best_per_row_equals_a_plain_sort(entries, count):
    rows = np.array([row for row, _ in entries], dtype=int)
    scores = np.array([score for _, score in entries])
    order = sorted(range(len(entries)), key=lambda place: -scores[place])
    expected = [p for row in range(5) for p in [p for p in order if rows[p] == row][:count]]
    assert best_per_row(rows, scores, count).tolist() == expected
