"""The XML parts of an .xlsx archive, checked against the limits and cut into bounded windows.

calamine holds all the cells that it is given, and would unpack more than an archive declares. So it
gets uncompressed copies of the workbook, each of which has only some of a large sheet's rows.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import BinaryIO
from xml.etree import ElementTree

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.tables.cells import MAX_COLUMNS

MAX_WORKBOOK_BYTES = 1 << 30
"""The most that a workbook may hold once unpacked, and the most text that its cells may hold."""
MAX_CELLS = 30_000_000
"""The most cells, empty ones included, from a sheet's first cell to its last row and column."""
WINDOW_BYTES = 4 << 20

_MAX_EXPANSION = 100  # real workbooks unpack to between 5 and 30 times their size
_ALWAYS_ALLOWED_BYTES = 32 << 20
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7}+)(\d{1,9}+)["'][^<>/]{0,200}+>""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b")
_WHOLE_VALUE = re.compile(rb"v>(\d{1,9}+)<")
_ROWS_START = re.compile(rb"<(?:\w+:)?sheetData\s*>")
_ROWS_END = re.compile(rb"</(?:\w+:)?sheetData\s*>")
_ROW_START = re.compile(rb"<(?:\w+:)?row\b")
_UNNUMBERED_ROW = re.compile(rb"\A\s*<(?:\w+:)?row\b(?![^>]*\sr=)")
_WHOLE_ROWS = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)


class WorkbookParts:
    """An open archive. `parts` has each XML file, and of a large sheet only one window."""

    def __init__(self, stream: BinaryIO, source: object) -> None:
        self._source, size = source, stream.seek(0, io.SEEK_END)
        self._archive = zipfile.ZipFile(stream)
        self._members = self._xml_members(size)
        self.parts = {n: self._read(n) for n in self._members if "sharedstrings" in n.lower()}
        shared = b"".join(self.parts.values())
        # Each window has all the shared strings again, which must not take most of the time.
        self._window_bytes = max(WINDOW_BYTES, len(shared) // 2)
        starts = (match.start() for match in _SHARED_STRING.finditer(shared))
        lengths = np.diff(np.fromiter(chain(starts, [len(shared)]), np.int64)).astype(np.int64)
        self._frames: dict[str, tuple[bytes, bytes]] = {}
        for name in self._members.keys() - self.parts.keys():
            self.parts[name] = self._checked(name, lengths)

    def part_of(self, sheet: str) -> str:
        """Return the name of the part that holds a sheet."""
        book, links = self.tree("workbook.xml"), self.tree("workbook.xml.rels")
        own = next(s for s in book.iterfind(".//{*}sheet") if s.get("name") == sheet)
        link = next(value for key, value in own.items() if key.rpartition("}")[2] == "id")
        target = next(other.attrib["Target"] for other in links if other.get("Id") == link)
        return self._ending_in(posixpath.normpath(target).lstrip("./"))

    def tree(self, ending: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.parts[self._ending_in(ending)])

    def windows(self, name: str) -> Iterator[bytes]:
        """Yield sheets that share out a sheet's rows, each of which keeps its number."""
        if name not in self._frames:
            yield self.parts[name]
            return
        rows = 0
        for piece in self._pieces(name):
            piece = _between_rows(piece)
            piece = _UNNUMBERED_ROW.sub(rb'\g<0> r="%d"' % (rows + 1), piece)
            rows += len(_ROW_START.findall(piece))
            yield piece.join(self._frames[name])

    def archive(self, changed: Mapping[str, bytes]) -> io.BytesIO:
        """Return an uncompressed workbook of the `parts`, of which some are `changed`."""
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as plain:
            for name, part in {**self.parts, **changed}.items():
                plain.writestr(name, part)
        copy.seek(0)
        return copy

    def _ending_in(self, ending: str) -> str:
        found = [name for name in self.parts if name.lower().endswith(ending.lower())]
        return min(found, key=len, default=ending)

    def _xml_members(self, size: int) -> dict[str, zipfile.ZipInfo]:
        limit = min(max(size * _MAX_EXPANSION, _ALWAYS_ALLOWED_BYTES), MAX_WORKBOOK_BYTES)
        listed, source = self._archive.infolist(), self._source
        members = [m for m in listed if m.filename.lower().endswith((".xml", ".rels"))]
        if not any(member.filename.lower().endswith("workbook.xml") for member in members):
            raise InputError(source, "an archive, but no .xlsx workbook: save it as .xlsx or CSV")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise zipfile.BadZipFile("it is compressed in a way that Excel does not use")
        if sum(member.file_size for member in members) > limit:
            raise InputError(source, f"unpacks to more than the limit of {limit >> 20} MB")
        return {member.filename: member for member in members}

    def _read(self, name: str) -> bytes:
        return self._archive.open(self._members[name]).read(self._members[name].file_size)

    def _pieces(self, name: str) -> Iterator[bytes]:
        """Cut a part after some of its rows. One that has no rows stays whole."""
        waiting: list[bytes] = []
        with self._archive.open(self._members[name]) as stream:
            while len(chunk := stream.read(self._window_bytes)) == self._window_bytes:
                if b"row>" in chunk and (rows := _WHOLE_ROWS.match(chunk)):
                    yield b"".join([*waiting, rows[0]])
                    waiting, chunk = [], chunk[rows.end() :]
                waiting.append(chunk)
        yield b"".join([*waiting, chunk])

    def _checked(self, name: str, shared_lengths: Ints) -> bytes:
        """Refuse a sheet that would fill the memory, by far-off cells or by repeated text.

        Return the part or, if it is large, the first window that has a value.
        """
        # A reference takes at least four bytes, so most sheets cannot repeat that much text.
        most_text = int(shared_lengths.max(initial=0)) * self._members[name].file_size // 4
        letters, height, text, first, sample = set[bytes](), 0, 0, b"", b""
        for piece in self._pieces(name):
            cells = _FILLED_CELL.findall(piece)
            letters.update(letter for letter, _ in cells)
            height = max(height, max((int(row) for _, row in cells), default=0))
            if most_text > MAX_WORKBOOK_BYTES:
                numbers = np.array(_WHOLE_VALUE.findall(piece), "S9").astype(np.int64)
                text += int(shared_lengths[numbers[numbers < len(shared_lengths)]].sum())
            self._check_size(height, max(map(column_number, letters), default=0), text)
            first, sample = first or piece, sample or piece * (b"v>" in piece or b"is>" in piece)
        start, end = _ROWS_START.search(first), _ROWS_END.search(piece)
        if first is piece or not (start and end):
            return self._read(name) if first is not piece else piece
        self._frames[name] = first[: start.end()], piece[end.start() :]
        return _between_rows(sample).join(self._frames[name])

    def _check_size(self, height: int, width: int, text: int) -> None:
        if width > MAX_COLUMNS or width * height > MAX_CELLS:
            cause = f"passes the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
            problem = f"a sheet of {height:,} rows and {width:,} columns {cause}"
            raise InputError(self._source, problem)
        if text > MAX_WORKBOOK_BYTES:
            problem = f"its text passes the limit of {MAX_WORKBOOK_BYTES >> 20} MB"
            raise InputError(self._source, problem)


def _between_rows(piece: bytes) -> bytes:
    """Drop whatever a piece of a sheet has before and after the rows."""
    if b"sheetData" not in piece:
        return piece
    return _ROWS_END.split(_ROWS_START.split(piece, 1)[-1], 1)[0]


def column_number(letters: bytes) -> int:
    """Return 1 for A, and 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**n for n, letter in enumerate(letters.upper()[::-1]))
