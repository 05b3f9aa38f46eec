"""A corpus's index: built as a stream, saved with a version, and opened without being read.

The file is a mark, a version, the segments' arrays, the commonest words, and a table of each
array's length, item size and checksum.
"""

from __future__ import annotations

import mmap
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.evidence.corpus.segments import MAX_CHARACTERS, MAX_LINES, Phrases, Segment
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.blocks import map_blocks
from ontorank.adapters.runtime.files import PathLike, atomic_write

if TYPE_CHECKING:
    from ontorank.adapters.tables.table import TableSource

MARK = b"ontorank index\n\0"
VERSION = 1
COMMON_WORDS = 50_000

_TYPES = ("<u8", "<u4", "<u4", "<u4", "<u4")  # of a segment's arrays
_CHECKED_ITEMS = 1024
# To bound memory, the word counts are summed after so many segments, and cut to so many words.
_COUNTED_WORDS = 500_000
_SEGMENTS_PER_COUNT = 16


class CorpusIndex:
    """An indexed corpus as a `HitSource`, in which a document is a paragraph."""

    def __init__(self, data: bytes | mmap.mmap, source: object) -> None:
        self.source = source
        with self.checked():
            version = np.frombuffer(data, "<u8", 1, len(MARK)).item()
            if version > VERSION:
                cause = f"an index of version {version}, from a newer ontorank; upgrade to read it"
                raise InputError(source, cause)
            *parts, self.common_keys, self.common_counts = _arrays_in(data)
            step = len(_TYPES)
            self.segments = [Segment(*parts[at : at + step]) for at in range(0, len(parts), step)]

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Report damage as an InputError. It shows in a search, which first reads most arrays."""
        try:
            yield
        except InputError:
            raise
        except (ValueError, IndexError, TypeError, OverflowError):
            cause = "the index is damaged or cut short; make it again with `ontorank index`"
            raise InputError(self.source, cause) from None

    def document_count(self) -> int:
        return sum(segment.document_count for segment in self.segments)

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        each = np.arange(len(concepts))
        return self.joint_hits(concepts, each, each)

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        phrases = Phrases(concepts)
        hits = np.zeros(len(first), np.int64)
        if len(phrases.keys) and len(first):
            with self.checked():
                for segment in self.segments:
                    hits += segment.joint_hits(phrases, first, second)
        return hits


def open_corpus(paths: Sequence[TableSource], field: str | None = None) -> CorpusIndex:
    """Open a saved index, or index the files and data frames in a temporary file."""
    if saved := [p for p in paths if isinstance(p, str | os.PathLike) and is_index(p)]:
        if len(paths) > 1:
            raise InputError(saved[0], "an index cannot be joined to another corpus")
        if field:
            raise InputError(saved[0], "an index has no fields; choose one when you make it")
        with Path(saved[0]).open("rb") as file:
            return _mapped(file, saved[0])
    try:
        with tempfile.TemporaryFile() as scratch:
            _write_corpus(paths, field, scratch)
            scratch.flush()
            return _mapped(scratch, paths[0])
    except OSError as error:
        raise OutputError(
            f"cannot index the corpus in {tempfile.gettempdir()}: {error.strerror or error}; "
            "save an index elsewhere with `ontorank index`"
        ) from None


def save_index(paths: Sequence[PathLike], target: PathLike, field: str | None = None) -> None:
    """Index the files, and write the index to `target` atomically."""
    if saved := [path for path in paths if is_index(path)]:
        raise InputError(saved[0], "is an index already")
    with atomic_write(target) as stream:
        _write_corpus(paths, field, stream)


def is_index(path: PathLike) -> bool:
    """Return whether the path is a regular file that begins as an index does."""
    if not Path(path).is_file():  # reading would use up a pipe
        return False
    try:
        with Path(path).open("rb") as file:
            return file.read(len(MARK)) == MARK
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from None


def _mapped(file: BinaryIO, source: object) -> CorpusIndex:
    return CorpusIndex(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), source)


def _write_corpus(paths: Sequence[TableSource], field: str | None, stream: BinaryIO) -> None:
    from ontorank.adapters.evidence.corpus.paragraphs import read_corpus
    from ontorank.adapters.tables.table import source_name

    if not _write(read_corpus(paths, field), stream):
        more = f" and {len(paths) - 1:,} more" if paths[1:] else ""
        raise InputError(f"{source_name(paths[0])}{more}", "the corpus holds no text")


def _write(texts: Iterable[str], stream: BinaryIO) -> bool:
    """Write the index of the texts, and return whether they held any word."""
    table: list[tuple[int, int, int]] = []

    def write(array: Ints, kind: str) -> None:
        array = np.ascontiguousarray(array, kind)
        stream.write(array.data)
        stream.write(bytes(-array.nbytes % 8))
        table.append((len(array), array.itemsize, _checksum(array)))

    stream.write(MARK + VERSION.to_bytes(8, "little"))
    counted: list[tuple[Ints, Ints]] = [(np.zeros(0, np.uint64), np.zeros(0, np.int64))]
    for segment in map_blocks(Segment.of_text, _blocks(texts), what="indexing"):
        if len(segment.words):
            for array, kind in zip(segment, _TYPES, strict=True):
                write(array, kind)
            counted.append((segment.keys, np.diff(segment.starts)))
        if len(counted) > _SEGMENTS_PER_COUNT:
            counted = [_commonest(counted, _COUNTED_WORDS)]
    keys, counts = _commonest(counted, COMMON_WORDS)
    write(keys, "<u8")
    write(counts, "<u8")
    stream.write(np.array(table, "<u8").tobytes() + len(table).to_bytes(8, "little") + MARK)
    return len(keys) > 0


def _arrays_in(data: bytes | mmap.mmap) -> list[Ints]:
    """Return views of the index's arrays, or raise ValueError if its table does not fit them."""
    end = len(data) - len(MARK) - 8
    count = np.frombuffer(data, "<u8", 1, end).item()
    table = np.frombuffer(data, "<u8", 3 * count, end - 24 * count).reshape(-1, 3)
    arrays, offset = [], len(MARK) + 8
    for length, width, checksum in table.tolist():
        arrays.append(np.frombuffer(data, f"<u{width}", length, offset))
        offset += -(-length * width // 8) * 8
        if checksum != _checksum(arrays[-1]):
            raise ValueError
    if offset != end - table.nbytes or data[-len(MARK) :] != MARK:
        raise ValueError
    return arrays


def _checksum(array: Ints) -> int:
    """Return the CRC-32 of the array's ends. More would make opening read the whole file."""
    return zlib.crc32(array[:_CHECKED_ITEMS].tobytes() + array[-_CHECKED_ITEMS:].tobytes())


def _blocks(texts: Iterable[str]) -> Iterator[str]:
    """Join or cut the texts into blocks that one segment can hold."""
    block: list[str] = []
    characters = lines = 0
    for text in texts:
        for piece, piece_lines in _pieces(text):
            characters += len(piece) + 1
            lines += piece_lines
            if block and (characters > MAX_CHARACTERS or lines > MAX_LINES):
                yield "\n".join(block)
                block, characters, lines = [], len(piece), piece_lines
            block.append(piece)
    yield "\n".join(block)


def _pieces(text: str) -> Iterator[tuple[str, int]]:
    """Halve a text until each piece fits a segment, and yield the pieces with their line counts."""
    lines = text.count("\n") + 1
    if len(text) <= MAX_CHARACTERS and lines <= MAX_LINES:
        yield text, lines
        return
    middle = len(text) // 2
    cut = text.find("\n", middle, -1) + 1 or text.rfind("\n", 0, middle) + 1
    cut = cut or text.find(" ", middle, -1) + 1 or middle
    yield from _pieces(text[:cut].removesuffix("\n"))
    yield from _pieces(text[cut:])


def _commonest(counted: list[tuple[Ints, Ints]], most: int) -> tuple[Ints, Ints]:
    """Return the `most` commonest words' keys with their summed counts, commonest first."""
    keys, counts = map(np.concatenate, zip(*counted, strict=True))
    keys, numbers = np.unique(keys, return_inverse=True)
    sums = np.bincount(numbers, counts).astype(np.int64)
    order = np.argsort(-sums, kind="stable")[:most]
    return keys[order], sums[order]
