import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.runtime.blocks import core_count, map_blocks, row_blocks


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
