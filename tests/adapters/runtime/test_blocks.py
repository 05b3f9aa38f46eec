import threading
import time

import numpy  # noqa: F401 (loads BLAS)
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.runtime import blas
from ontorank.adapters.runtime.blocks import (
    cached_unshared,
    core_count,
    even_blocks,
    map_blocks,
    row_blocks,
    together,
)


@given(st.integers(0, 50), st.integers(1, 20))
def test_blocks_cover_each_row_once_and_come_back_in_order(count, size):
    def take(block, rows):
        time.sleep(block.start % 3 / 1e4)
        return rows[block]

    rows = list(range(count))
    parts = map_blocks(take, row_blocks(count, size), rows, what="")
    assert [row for part in parts for row in part] == rows


def test_a_stream_is_read_only_a_little_ahead():
    blocks = iter(range(10_000))
    assert next(map_blocks(str, blocks, what="")) == "0"
    assert next(blocks) == core_count() + 1


def test_an_error_ends_the_work():
    blocks = iter(range(10_000))
    with pytest.raises(ZeroDivisionError):
        list(map_blocks(lambda block: 1 / block, blocks, what=""))
    assert next(blocks) == core_count() + 1


@pytest.mark.parametrize("local", [False, True])
def test_blocks_within_a_block_start_no_more_threads(local):
    def outer(_):
        inner = map_blocks(lambda _: threading.get_ident(), range(3), what="", local=local)
        return set(inner) == {threading.get_ident()}

    assert all(map_blocks(outer, range(3), what=""))


@given(st.integers(0, 500), st.integers(1, 60))
def test_even_blocks_cover_each_row_once_within_the_limit(count, most):
    parts = [range(count)[block] for block in even_blocks(count, most)]
    assert [row for part in parts for row in part] == list(range(count))
    assert all(0 < len(part) <= most for part in parts)


def test_functions_called_together_give_both_results_or_either_error():
    assert together(lambda: 1, lambda: 2) == (1, 2)
    for functions in ((int, lambda: 1 / 0), (lambda: 1 / 0, int)):
        with pytest.raises(ZeroDivisionError):
            together(*functions)


def test_two_threads_compute_an_unshared_property_at_once():
    meeting = threading.Barrier(2, timeout=10)

    class Block:
        place = cached_unshared(lambda _: meeting.wait())

    blocks = Block(), Block()
    other = threading.Thread(target=lambda: blocks[0].place)
    other.start()
    blocks[1].place  # noqa: B018
    other.join()
    assert {block.place for block in blocks} == {0, 1}


def test_blocks_on_threads_start_no_threads_of_blas():
    def blas_threads(_):
        return {found["num_threads"] for found in blas._libraries().info()}

    with blas._libraries().limit(limits=2):
        assert list(map_blocks(blas_threads, range(2), what="")) == [{1}, {1}]
        assert list(map_blocks(blas_threads, range(1), what="")) == [{1}]
        assert 2 in blas_threads(0)  # Another test may have loaded a library without threads.
