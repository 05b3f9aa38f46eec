import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from ontorank.adapters.runtime import blas
from ontorank.adapters.runtime.blas import blas_threads_for
from tests.needs import need


def threads():
    """Other packages bring BLAS libraries too, some of them with only one thread."""
    return {max((library["num_threads"] for library in blas._libraries().info()), default=0)}


@pytest.fixture(autouse=True)
def _two_threads():
    with threadpool_limits(2):
        need(threads() == {2}, "a BLAS library with threads")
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
