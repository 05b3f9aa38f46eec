from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.numeric.arrays import distinct_pairs, join, pairs_within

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
