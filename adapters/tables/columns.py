"""Text laid out a column at a time: each term is encoded once, however many rows it is in."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Ints, Strings, distinct
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

_ROWS_PER_BLOCK = 32_768
_COMMA = ord(",")


class Pieces(NamedTuple):
    """Runs of bytes within one text. Piece i is `text[starts[i] :][: lengths[i]]`."""

    text: bytes
    starts: Ints
    lengths: Ints


Cells: TypeAlias = Callable[[slice], Pieces]
"""A column, as a function that gives the bytes of each row in a block of rows."""


class Coded(NamedTuple):
    """A column of text, stored as its values and each row's place among them."""

    values: list[str]
    codes: Ints


def lay_out(count: int, *parts: bytes | Cells) -> Iterator[bytes]:
    """Yield `count` rows, a block at a time. Each row is the parts, joined in their order."""
    blocks = row_blocks(count, _ROWS_PER_BLOCK)
    return map_blocks(_rows, blocks, parts, what="writing", local=True)


def _rows(block: slice, parts: Sequence[bytes | Cells]) -> bytes:
    made = {part: part(block) for part in set(parts) if not isinstance(part, bytes)}
    sizes = [len(part) if isinstance(part, bytes) else made[part].lengths for part in parts]
    lengths = np.zeros(block.stop - block.start, np.intp)
    for size in sizes:
        lengths += size
    places, rows = lengths.cumsum() - lengths, np.empty(lengths.sum(), np.uint8)
    for part, size in zip(parts, sizes, strict=True):
        if not isinstance(part, bytes):
            _copy(made[part], rows, places)
        elif part:
            _windows(rows, len(part))[places] = _windows(part, len(part))
        places += size
    return rows.tobytes()


def _copy(pieces: Pieces, target: NDArray[np.uint8], places: Ints) -> None:
    """Copy each piece to its place.

    NumPy moves items of one size at a time. So a piece is copied as its first and its last `width`
    bytes, which covers all lengths from that width to twice as much.
    """
    text, starts, lengths = pieces
    width, longest = max(int(lengths.min()), 1), int(lengths.max())
    while width <= longest:
        rows = np.flatnonzero((lengths >= width) & (lengths <= 2 * width))
        source, into = _windows(text, width), _windows(target, width)
        there, here = starts[rows], places[rows]
        into[here] = source[there]
        if width < longest:
            more = lengths[rows] - width
            into[here + more] = source[there + more]
        width = 2 * width + 1


def _windows(text: bytes | NDArray[np.uint8], width: int) -> NDArray[np.void]:
    """View a text as its overlapping runs of `width` bytes."""
    return np.ndarray(len(text) - width + 1, f"V{width}", text, strides=(1,))


def used(index: Ints, size: int = 0) -> Ints:
    """Return the distinct numbers in an index, in order."""
    is_used = np.zeros(size or int(index.max(initial=0)) + 1, dtype=bool)
    is_used[index] = True
    return np.flatnonzero(is_used)


def texts(values: Strings | Sequence[Any], index: Ints, spell: Callable[[Any], str] = str) -> Cells:
    """Make the column `spell(values[index])`."""
    return columns_of(values, [index], spell)[0]


def columns_of(
    values: Strings | Sequence[Any], indexes: Sequence[Ints], spell: Callable[[Any], str]
) -> list[Cells]:
    """Do as `texts` does for several columns of the same values."""
    numbers = distinct(np.concatenate([used(index, len(values)) for index in indexes]))
    encoded = [spell(values[number]).encode(errors="replace") for number in numbers.tolist()]
    ends = np.zeros(len(values) + 1, np.intp)
    ends[numbers + 1] = list(map(len, encoded))
    text, ends = b"".join(encoded), ends.cumsum()

    def cells(index: Ints, block: slice) -> Pieces:
        starts = ends.take(index[block])
        return Pieces(text, starts, ends[1:].take(index[block]) - starts)

    return [partial(cells, index) for index in indexes]


def numbers(values: NDArray[Any], before: bytes = b"", after: bytes = b"") -> Cells:
    """Make a column of `listed_numbers`. Each that is not empty stands between the two texts."""

    def cells(block: slice) -> Pieces:
        text = b"," + listed_numbers(values[block]) + b","
        commas = np.flatnonzero(np.frombuffer(text, np.uint8) == _COMMA)
        digits, added = np.diff(commas) - 1, len(before) + len(after)
        starts = commas[:-1] + 1 + len(after) + added * np.arange(len(digits))
        text = text.replace(b",", after + b"," + before) if added else text
        return Pieces(text, starts, (digits + added) * (digits > 0))

    return cells


def listed_numbers(values: NDArray[Any]) -> bytes:
    """Join the shortest digits that read back exactly by commas. NaN and infinity are empty."""
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    return text if np.isfinite(values).all() else text.replace(b"null", b"")
