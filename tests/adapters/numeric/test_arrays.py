from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.numeric.arrays import (
    distinct_pairs,
    join,
    pairs_within,
    ranked,
    ranked_pairs,
    stable_order,
)

KEYS = st.lists(st.integers(0, 5), max_size=15)


@given(KEYS, KEYS, st.integers(1, 12))
def test_join_equals_two_loops(left, right, most):
    expected = [
        (i, j)
        for i, j in product(range(len(left)), range(len(right)))
        if left[i] == right[j] and left.count(left[i]) * right.count(left[i]) <= most
    ]
    assert (
        sorted(zip(*join(np.array(left, int), np.array(right, int), most), strict=True)) == expected
    )


@given(KEYS, st.integers(1, 5))
def test_pairs_within_equals_two_loops(keys, longest):
    expected = [
        [i, j]
        for i, j in combinations(range(len(keys)), 2)
        if keys[i] == keys[j] and keys.count(keys[i]) <= longest
    ]
    assert (
        sorted(map(sorted, zip(*pairs_within(np.array(keys, int), longest), strict=True)))
        == expected
    )


@given(st.lists(st.tuples(st.integers(0, 2**31 - 1), st.integers(0, 2**31 - 1))))
def test_distinct_pairs_equals_a_set(pairs):
    columns = np.array(pairs * 2, dtype=np.int32).reshape(-1, 2).T
    assert list(zip(*distinct_pairs(*columns), strict=True)) == sorted(set(pairs))


@given(st.lists(st.integers(-2, 5) | st.integers(0, 2**63 - 1)))
def test_packed_sorting_agrees_with_numpy(listed):
    for keys in (np.array(listed, np.int64), np.array(listed, np.int64) % 7):
        assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
        values, ranks = np.unique(keys, return_inverse=True)
        assert [part.tolist() for part in ranked(keys)] == [values.tolist(), ranks.tolist()]


@given(st.lists(st.tuples(*[st.integers(0, 3) | st.integers(0, 2**31 - 1)] * 2)))
def test_ranked_pairs_are_distinct_and_in_order(pairs):
    *columns, ranks = ranked_pairs(*np.array(pairs, np.int32).reshape(-1, 2).T)
    listed = list(zip(*(column.tolist() for column in columns), strict=True))
    assert listed == sorted(set(pairs))
    assert [listed[rank] for rank in ranks] == pairs
