import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from ontorank.adapters.runtime import blas
from ontorank.adapters.runtime.blas import blas_threads_for


def threads():
    return {library["num_threads"] for library in blas._libraries().info()}


@pytest.fixture(autouse=True)
def _two_threads():
    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("NumPy's BLAS has no threads to limit")
        yield


def test_only_small_problems_are_limited():
    with blas_threads_for(10**9):
        assert threads() == {2}
    with pytest.raises(np.linalg.LinAlgError), blas_threads_for(4):
        assert threads() == {1}
        np.linalg.inv(np.zeros((2, 2)))
    assert threads() == {2}


def test_the_limit_lasts_until_the_last_of_overlapping_users_ends():
    first, second = blas_threads_for(1), blas_threads_for(1)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert threads() == {1}
    second.__exit__(None, None, None)
    assert threads() == {2}
