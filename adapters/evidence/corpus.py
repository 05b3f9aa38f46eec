"""A user's corpus, streamed as paragraphs: text, JSON Lines or CSV, in files or folders."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import orjson

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.files import MAX_EXPANSION, PathLike, decode, open_bytes, read_text
from ontorank.adapters.readers.tables import heading, separator_of

MAX_RECORD_BYTES = 64 << 20
"""The longest line of JSON, or cell of a table. A line of plain text may have any length."""

_CHUNK_BYTES = 2 << 20
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv")
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst", "")
_TITLE_ROWS = 10
_LINE_BREAK = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")


def read_corpus(paths: Sequence[PathLike], field: str | None = None) -> Iterator[str]:
    """Pieces of text in which each line is a paragraph.

    A record's text is its `field`; by default the one named "text", or else all its fields.
    """
    for path in paths:
        for file in _files(Path(path)):
            suffix = _suffix(file)
            chunks = _chunks(file, whole_lines=suffix in _JSON_SUFFIXES + _TABLE_SUFFIXES)
            head = next(chunks, "")
            chunks = chain([head], chunks)
            if suffix in _TABLE_SUFFIXES:
                yield from _table_texts(head, chunks, file, field)
            elif suffix in _JSON_SUFFIXES or re.match(r'\s*\{\s*"', head):
                yield from _json_texts(chunks, file, field)
            elif _is_wrapped(head):
                yield from (_LINE_BREAK.sub(" ", chunk) for chunk in chunks)
            else:
                yield from chunks


def _suffix(path: Path) -> str:
    bare = path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path
    return bare.suffix.lower()


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    readable = _JSON_SUFFIXES + _TABLE_SUFFIXES + _TEXT_SUFFIXES
    if others := [file for file in files if _suffix(file) not in readable]:
        warn(
            f"{path}: left out {len(others):,} file(s) not named as text, JSON Lines or CSV, "
            f"such as {others[0].name}"
        )
    return [file for file in files if _suffix(file) in readable]


def _chunks(path: Path, whole_lines: bool) -> Iterator[str]:
    """The file's text in pieces that end where a line does, with "\\n" for every line end."""
    for text in _decoded(path, whole_lines):
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(path: Path, whole_lines: bool) -> Iterator[str]:
    with open_bytes(path) as stream:
        held = stream.read(_CHUNK_BYTES)
        if held.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield read_text(path)  # its bytes cannot be cut at line ends
            return
        stored, size = path.stat().st_size, len(held)
        while more := stream.read(_CHUNK_BYTES):
            size += len(more)
            if stored and size > max(stored * MAX_EXPANSION, MAX_RECORD_BYTES):
                raise InputError(path, f"expands past the limit of {MAX_EXPANSION} times its size")
            end = held.rfind(b"\n") + 1 or held.rfind(b"\r") + 1
            if not end and not whole_lines:
                end = held.rfind(b" ") + 1
            if end:
                yield decode(held[:end], path)
            elif len(held) > MAX_RECORD_BYTES:
                raise InputError(path, f"a line is over the limit of {MAX_RECORD_BYTES >> 20} MB")
            held = held[end:] + more
        yield decode(held, path)


def _is_wrapped(text: str) -> bool:
    """Whether lines break in mid-sentence at a margin, so that only blank lines end paragraphs."""
    lines = [line.rstrip() for line in text[:20_000].split("\n")]
    broken = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after]
    margin = max(map(len, lines))
    full = sum(len(line) + len(word) >= 0.9 * margin and line[-1] != "." for line, word in broken)
    return 50 <= margin <= 120 and 3 * full > 2 * len(broken)


def _json_texts(chunks: Iterable[str], path: Path, field: str | None) -> Iterator[str]:
    wanted, found, number = heading(field or "text"), False, 0
    for chunk in chunks:
        for line in chunk.removesuffix("\n").split("\n"):
            number += 1
            if not line or line.isspace():
                continue
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                cause = f"line {number:,} is not JSON ({error.msg}); each line must be one record"
                raise InputError(path, cause) from None
            for record in value if isinstance(value, list) else [value]:
                fields = record if isinstance(record, dict) else {"text": record}
                key = wanted if wanted in fields else _key_like(wanted, fields)
                if key is not None:
                    found = True
                    yield "\n".join(_strings(fields[key]))
                elif field is None:
                    yield " ".join(_strings(fields))
    if field and not found:
        raise InputError(path, f"no record has the field {field!r}")


def _key_like(wanted: str, fields: Iterable[str]) -> str | None:
    return next((key for key in fields if heading(key) == wanted), None)


def _strings(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))


def _table_texts(head: str, chunks: Iterable[str], path: Path, field: str | None) -> Iterator[str]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    wanted = heading(field or "text")
    lines = chain.from_iterable(map(io.StringIO, chunks))
    try:
        separator = separator_of(head)
        rows = filter(any, csv.reader(lines, delimiter=separator))
        top = list(islice(rows, _TITLE_ROWS))
        for number, row in enumerate(top):
            if wanted in (header := [heading(cell) for cell in row]):
                column = header.index(wanted)
                end = None if len(header) == 1 else column + 1  # one column has no separator
                yield from (" ".join(row[column:end]) for row in chain(top[number + 1 :], rows))
                return
        if field:
            raise InputError(path, f"no column is headed {field!r}")
        yield from map(" ".join, chain(top, rows))
    except csv.Error as error:
        raise InputError(path, f"not a table: {error}") from None
