"""Text laid out a column at a time: each term is encoded once, however many rows it is in."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Ints, Strings
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.progress import progress

Cells: TypeAlias = Callable[[slice], list[bytes]]
"""A column, as a function that gives the bytes of each row in a block of rows."""

_ROWS_PER_BLOCK = 4096


class Coded(NamedTuple):
    """A column of text, stored as its values and each row's place among them."""

    values: list[str]
    codes: Ints


def lay_out(count: int, *parts: bytes | Cells) -> Iterator[bytes]:
    """Yield `count` rows, a block at a time. Each row is the parts, joined in their order."""
    template = [part if isinstance(part, bytes) else b"" for part in parts]
    for block in progress(row_blocks(count, _ROWS_PER_BLOCK), "writing"):
        pieces = template * (block.stop - block.start)
        made: dict[Cells, list[bytes]] = {}
        for place, part in enumerate(parts):
            if not isinstance(part, bytes):
                if part not in made:
                    made[part] = part(block)
                pieces[place :: len(parts)] = made[part]
        yield b"".join(pieces)


def used(index: Ints, size: int) -> Ints:
    """Return the distinct numbers in an index, in order."""
    return np.flatnonzero(np.bincount(index, minlength=size))


def texts(values: Strings | Sequence[Any], index: Ints, spell: Callable[[Any], str] = str) -> Cells:
    """Make the column `spell(values[index])`."""
    numbers = used(index, len(values))
    encoded = np.empty(len(values), dtype=object)
    encoded[numbers] = [spell(values[n]).encode(errors="replace") for n in numbers.tolist()]
    return lambda block: encoded[index[block]].tolist()


def numbers(values: NDArray[Any]) -> Cells:
    """Make a column of the shortest digits that read back exactly. NaN and infinity are empty."""

    def cells(block: slice) -> list[bytes]:
        array = orjson.dumps(np.ascontiguousarray(values[block]), option=orjson.OPT_SERIALIZE_NUMPY)
        return array[1:-1].replace(b"null", b"").split(b",")

    return cells
