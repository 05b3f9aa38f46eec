"""GAF, GPAD, gene2go and HPOA, whose columns are fixed. No Python object is made per row."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.files import decode
from ontorank.adapters.tables.byte_cells import MAX_CELL_BYTES, CellNumbers
from ontorank.adapters.tables.columns import Coded

MAX_LINE_BYTES = 16 << 20

_TAB, _RETURN, _NEWLINE = b"\t\r\n"
_BYTES_PER_BLOCK = 1 << 20

_CELL, _TERM = rb"[^\t\r\n]*+\t", rb"\w++:\w++\t"
# GPAD's evidence is a class of the Evidence and Conclusion Ontology (CC0). These are the classes
# for GO's own codes in ECO's gaf-eco-mapping.txt, and further automatic ones, which are all IEA.
_ECO_NUMBERS = (
    "EXP 269, IDA 314, IPI 353 21, IMP 315, IGI 316, IEP 270, HTP 6056, HDA 7005, HMP 7001, "
    "HGI 7003, HEP 7007, IBA 318, IBD 319, IKR 320, IRD 321, ISS 250, ISO 266, ISA 247 31, "
    "ISM 255, IGC 317 354, RCA 245, TAS 304, NAS 303, IC 305, ND 307, "
    "IEA 203 249 256 259 265 322 323 363 364 366 501 7322 7669 7826 7827 7828 7829"
)
EVIDENCE_OF_ECO = {
    f"ECO:{number:0>7}": code
    for code, *numbers in map(str.split, _ECO_NUMBERS.split(","))
    for number in numbers
}


class GoFormat(NamedTuple):
    name: str
    row: bytes  # a pattern for the start of a row
    width: int  # the columns that a row must have; editors trim the tabs of optional last ones
    fields: tuple[tuple[int, int], ...]  # first and last column of gene, qualifier, term, evidence
    synonyms: int | None = None  # the column of the gene's other names


_FORMATS = (
    GoFormat(
        "GAF",
        4 * _CELL + _TERM + _CELL + rb"[a-z]{2,4}\t" + _CELL + rb"[a-z]?\t",
        15,
        ((0, 2), (3, 3), (4, 4), (6, 6)),
        10,
    ),
    GoFormat(
        "GPAD 2",
        _CELL + rb"(?:not)?\t" + 2 * _TERM + _CELL + rb"eco:\d++\t",
        10,
        ((0, 0), (1, 1), (3, 3), (5, 5)),
    ),
    GoFormat(
        "GPAD 1",
        3 * _CELL + _TERM + _CELL + rb"eco:\d++\t" + 2 * _CELL + rb"\d",
        10,
        ((0, 1), (2, 2), (3, 3), (5, 5)),
    ),
    GoFormat(
        "gene2go",
        rb"\d++\t\d++\t" + _TERM + 4 * _CELL + rb"(?:process|function|component)\b",
        8,
        ((1, 1), (4, 4), (2, 2), (3, 3)),
    ),
    # HPO's file of diseases is known by its header. Its fifth field is the frequency.
    GoFormat(
        "HPOA",
        rb"#?database_?id\tdisease_?name\tqualifier\thpo_id\treference\tevidence\tonset\t"
        rb"frequency\tsex\tmodifier\taspect\tbiocuration$",
        8,
        ((0, 1), (2, 2), (3, 3), (5, 5), (7, 7)),
    ),
)
SNIFFED_BYTES = 1 << 17


def go_format(top: bytes) -> GoFormat | None:
    """Recognise a format by a row near the top, since its header is often cut off."""
    lines = top[:SNIFFED_BYTES].translate(None, b' "').replace(b"\r", b"\n").lower()
    return next((f for f in _FORMATS if re.search(b"^" + f.row, lines, re.MULTILINE)), None)


def read_fields(
    chunks: Iterable[bytes], form: GoFormat, source: object
) -> tuple[list[Coded], list[str]]:
    """Read a column for each of the format's fields, and each gene's synonyms from its first row.

    Cells keep their spaces and quotes.
    """
    synonyms: list[bytes] = []
    numbers = [CellNumbers() for _ in form.fields]
    indexes: list[list[Ints]] = [[np.zeros(0, dtype=np.int32)] for _ in form.fields]
    lines_before, started = 0, False
    for block in _whole_lines(chunks, source):
        data = np.frombuffer(block + bytes(1), dtype=np.uint8)
        stops, firsts = _rows(data, len(block), form, started, lines_before, source)
        lines_before += int(np.count_nonzero(data[stops[1:]] == _NEWLINE))
        if not len(firsts):
            continue
        started = True
        for (first, last), known, index in zip(form.fields, numbers, indexes, strict=True):
            starts, ends = stops[firsts + first] + 1, stops[firsts + last + 1]
            if (ends - starts).max() > MAX_CELL_BYTES:
                raise InputError(
                    source, f"an identifier passes the limit of {MAX_CELL_BYTES} bytes"
                )
            index.append(known.of(block, starts, ends))
        if form.synonyms:
            genes, rows = np.unique(indexes[0][-1], return_index=True)
            before = firsts[rows[genes >= len(synonyms)]] + form.synonyms
            bounds = zip(stops[before].tolist(), stops[before + 1].tolist(), strict=True)
            synonyms += [block[start + 1 : end] for start, end in bounds]
    fields = [
        Coded(decode(b"\n".join(known.number_of), source).split("\n"), np.concatenate(index))
        for known, index in zip(numbers, indexes, strict=True)
    ]
    # No result depends on a synonym's stray bytes, so they are no reason to refuse the file.
    return fields, [names.decode(errors="replace") for names in synonyms]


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
    data: NDArray[np.uint8],
    size: int,
    form: GoFormat,
    started: bool,
    lines_before: int,
    source: object,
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
    is_row = ~np.isin(data[starts + (data[starts] == ord('"'))], list(b"!#")) & (lengths > widths)
    is_whole = is_row & (widths >= form.width)
    is_title = (widths == 1) & (is_whole.cumsum() == 0) & (not started)
    for line in np.flatnonzero(is_row & ~is_whole & ~is_title).tolist():
        text = data[starts[line] : starts[line] + lengths[line]].tobytes().strip()
        if text and not text.startswith((b"!", b"#")):
            number = lines_before + np.count_nonzero(data[: starts[line]] == _NEWLINE) + 1
            cause = f"line {number} has {widths[line]} of {form.name}'s {form.width} columns"
            raise InputError(source, cause)
    return stops, firsts[is_whole]
