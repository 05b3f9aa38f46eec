"""The checksums by which a later run knows that nobody has edited a result.

RDF and XML files end with one, an SSSOM file of `-o` has one in its metadata, and each proposal of
`--update` has its own. Git and editors on Windows change line ends, so those make no difference.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from zlib import crc32

ROW_CHECKSUM = "checksum="
"""How a proposal's cell under `other` begins."""

_CHECKED_CELLS = ("subject_id", "predicate_id", "object_id", "subject_label", "object_label")
_SET_LINE = b"#other: checksum=%08x\n"
_SET_CHECKSUM = re.compile(r"^#other: checksum=[0-9a-f]{8}\r?\n", re.MULTILINE)


def with_footer(chunks: Iterable[bytes], footer: str) -> Iterator[bytes]:
    """Yield the chunks, and then `footer` with their checksum in place of its `%08x`."""
    checksum = 0
    for chunk in chunks:
        checksum = crc32(chunk, checksum)
        yield chunk
    yield (footer % checksum).encode()


def footer_fits(data: bytes, footer: str) -> bool | None:
    """Tell whether a file is as `with_footer` wrote it, or return None if it has no such footer."""
    data = data.replace(b"\r\n", b"\n")
    if (start := data.rfind(footer.partition("%")[0].encode())) < 0:
        return None
    return data[start:].rstrip() == (footer % crc32(memoryview(data)[:start])).encode().rstrip()


def with_set_checksum(table: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the last line of an SSSOM file's metadata, and then the table that it vouches for."""
    rows = b"".join(table)
    yield _SET_LINE % crc32(rows)
    yield rows


def set_checksum_fits(data: bytes) -> bool | None:
    """Tell whether an SSSOM file's rows are as written, or return None if it has no checksum."""
    head, header, rows = data.replace(b"\r\n", b"\n").partition(b"\nsubject_id\t")
    if _SET_LINE.partition(b"%")[0] not in head:
        return None
    return _SET_LINE % crc32(header[1:] + rows) in head + b"\n"


def without_set_checksum(metadata: str) -> str:
    return _SET_CHECKSUM.sub("", metadata)


def row_checksum(cells: Mapping[str, str]) -> str:
    """Return the cell under `other` that a proposal has as long as nobody edits it."""
    texts = [cells.get(name, "").strip() for name in _CHECKED_CELLS]
    # A spreadsheet saves 0.90 as 0.9, or as 0,9.
    texts.append(cells.get("confidence", "").replace(",", ".").strip("0 "))
    return f"{ROW_CHECKSUM}{crc32(repr(texts).encode()):08x}"
