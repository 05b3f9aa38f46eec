"""GO annotation files, GAF 2.1 and 2.2, read in blocks with no Python object per row."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Ints, numbering
from ontorank.adapters.runtime.files import decode
from ontorank.adapters.tables.columns import Coded

_REQUIRED_COLUMNS = 15
"""The last two of the 17 are optional, and editors trim their tabs."""
MAX_LINE_BYTES = 16 << 20
MAX_NAME_BYTES = 1000

# The first and last column of: database, accession and symbol; qualifier; term; evidence.
FIELDS = ((0, 2), (3, 3), (4, 4), (6, 6))

_TAB, _RETURN, _NEWLINE = b"\t\r\n"
_BYTES_PER_BLOCK = 1 << 20


def read_gaf(chunks: Iterable[bytes], source: object) -> list[Coded]:
    """Read a column for each entry of `FIELDS`. Cells keep their spaces and quotation marks."""
    places: list[dict[bytes, int]] = [numbering() for _ in FIELDS]
    indexes: list[list[Ints]] = [[np.zeros(0, dtype=np.int32)] for _ in FIELDS]
    lines_before, started = 0, False
    for block in _whole_lines(chunks, source):
        data = np.frombuffer(block + bytes(MAX_NAME_BYTES), dtype=np.uint8)
        stops, firsts = _rows(data, len(block), started, lines_before, source)
        lines_before += block.count(b"\n")
        if not len(firsts):
            continue
        started = True
        for (first, last), place_of, index in zip(FIELDS, places, indexes, strict=True):
            cells = _cells(data, stops[firsts + first] + 1, stops[firsts + last + 1], source)
            runs = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
            found = np.fromiter(map(place_of.__getitem__, cells[runs].tolist()), np.int32)
            index.append(found.repeat(np.diff(runs, append=len(cells))))
    return [
        Coded(decode(b"\n".join(place_of), source).split("\n"), np.concatenate(index))
        for place_of, index in zip(places, indexes, strict=True)
    ]


def _whole_lines(chunks: Iterable[bytes], source: object) -> Iterator[bytes]:
    """Yield blocks that fit the processor's cache, and that end where a line does."""
    rest = b""
    for chunk in chunks:
        for start in range(0, len(chunk), _BYTES_PER_BLOCK):
            rest += chunk[start : start + _BYTES_PER_BLOCK]
            end = rest.rfind(b"\n") + 1 or rest.rfind(b"\r") + 1
            if len(rest) - end > MAX_LINE_BYTES:
                raise InputError(source, f"a line passes the limit of {MAX_LINE_BYTES >> 20} MB")
            yield rest[:end]
            rest = rest[end:]
    yield rest + b"\n"


def _rows(
    data: NDArray[np.uint8], size: int, started: bool, lines_before: int, source: object
) -> tuple[Ints, Ints]:
    """Find the tabs and line ends, and which of them comes before each row of data."""
    stops = np.flatnonzero(data[:size] <= _RETURN)
    marks = data[stops]
    is_end = (marks == _NEWLINE) | (marks == _RETURN)
    if not (is_stop := is_end | (marks == _TAB)).all():
        stops, is_end = stops[is_stop], is_end[is_stop]
    stops = np.concatenate([[-1], stops])
    ends = np.concatenate([[0], np.flatnonzero(is_end) + 1])
    firsts, widths = ends[:-1], np.diff(ends)
    starts, lengths = stops[firsts] + 1, np.diff(stops[ends])
    # A spreadsheet may quote a comment, and pads an empty row with tabs.
    is_row = (data[starts + (data[starts] == ord('"'))] != ord("!")) & (lengths > widths)
    is_whole = is_row & (widths >= _REQUIRED_COLUMNS)
    is_title = (widths == 1) & (is_whole.cumsum() == 0) & (not started)
    for line in np.flatnonzero(is_row & ~is_whole & ~is_title).tolist():
        text = data[starts[line] : starts[line] + lengths[line]].tobytes().strip()
        if text and not text.startswith(b"!"):
            number = lines_before + np.count_nonzero(data[: starts[line]] == _NEWLINE) + 1
            cause = f"line {number} has {widths[line]} of a GAF's 15 to 17 tab-separated columns"
            raise InputError(source, cause)
    return stops, firsts[is_whole]


def _cells(data: NDArray[np.uint8], starts: Ints, ends: Ints, source: object) -> NDArray[np.bytes_]:
    lengths = (ends - starts)[:, None]
    width = int(lengths.max(initial=1))
    if width > MAX_NAME_BYTES:
        raise InputError(source, f"an identifier passes the limit of {MAX_NAME_BYTES} bytes")
    cells = sliding_window_view(data, width)[starts]
    cells *= np.arange(width, dtype=np.int16) < lengths.astype(np.int16)
    return cells.view(f"S{width}")[:, 0]
