"""A user's corpus, streamed as paragraphs: text, JSON Lines, CSV or ontologies."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import orjson

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.runtime.files import PathLike, decode, open_bytes, read_chunks, read_text
from ontorank.adapters.tables.cells import is_frame, separator_of
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.tables.table import TableSource, source_name, table_text

MAX_RECORD_BYTES = 64 << 20
"""The longest line of JSON, or cell of a table. A line of plain text may have any length."""

_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst", "")
_ONTOLOGY_SUFFIXES = (
    *(".obo", ".owl", ".owx", ".ofn", ".omn", ".urdf"),
    *(".rdf", ".rdfs", ".ttl", ".n3", ".nt", ".nq", ".trig", ".jsonld"),
)
# How an ontology begins that is saved under a suffix which text has too.
_ONTOLOGY_OPENING = re.compile(
    rb"""(?:\xef\xbb\xbf)? (?: \s++ | [#!][^\n]*+ | <[?!][^>]*+> | \]> )*+
    (?: format-version: | \[Term\]\s+id: | (?i:@?prefix)[\s(:]+[\w-]*:\s*=?\s*<
      | <(?:rdf:RDF|Ontology)\b | \{\s*"graphs"\s*:\s*\[ )""",
    re.VERBOSE,
)
_OPENING_BYTES = 1 << 13
_TITLE_ROWS = 10
_NARROWEST_MARGIN, _WIDEST_MARGIN = 50, 120
_OPEN_JSON = re.compile(r".*[\[{,:][ \t]*\n")  # a first line that is no whole value
_CR = re.compile("\r\n?")
_LINE_BREAK = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")


def read_corpus(sources: Sequence[TableSource], field: str | None = None) -> Iterator[str]:
    """Yield pieces of text in which each line is a paragraph.

    A record's text is its `field`. By default that is the one named "text", or else all its fields.
    """
    for frame in filter(is_frame, sources):
        table = frame.to_csv(index=False, quoting=csv.QUOTE_ALL)
        yield from map(_unwrapped, _table_texts(table, [table], source_name(frame), field))
    for file in corpus_files([source for source in sources if not is_frame(source)]):
        if is_ontology(file):
            from ontorank.adapters.evidence.ontologies import entity_paragraphs
            from ontorank.adapters.readers.load import load

            yield from entity_paragraphs(load(file))
            continue
        suffix = _suffix(file)
        decoded = _decoded(file, whole_lines=suffix in _JSON_SUFFIXES + _TABLE_SUFFIXES)
        chunks: Iterator[str] = (_CR.sub("\n", t) if "\r" in t else t for t in decoded)
        head = next(chunks, "")
        chunks = chain([head], chunks)
        if suffix in _TABLE_SUFFIXES:
            yield from map(_unwrapped, _table_texts(head, chunks, file, field))
        elif suffix in _JSON_SUFFIXES or re.match(r'\s*\{\s*"', head):
            parse = _json_whole if _OPEN_JSON.match(head.lstrip()) else _json_lines
            yield from _json_texts(parse(chunks, file), file, field)
        elif _is_wrapped(head):
            yield from (_LINE_BREAK.sub(" ", chunk) for chunk in chunks)
        else:
            yield from chunks


def corpus_files(paths: Sequence[PathLike]) -> list[Path]:
    """Return the given files, and those under the given folders that can be read as a corpus."""
    return [file for path in paths for file in _files(Path(path))]


def is_ontology(path: Path) -> bool:
    """Return whether a file's suffix or its first statement shows it to be an ontology."""
    if _suffix(path) in _ONTOLOGY_SUFFIXES:
        return True
    if not path.is_file():  # reading would use up a pipe
        return False
    with open_bytes(path) as stream:
        return bool(_ONTOLOGY_OPENING.match(stream.read(_OPENING_BYTES)))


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
    readable = _JSON_SUFFIXES + _TABLE_SUFFIXES + _TEXT_SUFFIXES + _ONTOLOGY_SUFFIXES
    kept = [f for f in files if _suffix(f) in readable or (_suffix(f) == ".xml" and is_ontology(f))]
    if others := sorted(set(files) - set(kept)):
        warn(
            f"{path}: left out {len(others):,} file(s) not named as text, JSON Lines, CSV or an "
            f"ontology, such as {others[0].name}"
        )
    if not kept:
        raise InputError(path, "the corpus holds no text")
    return kept


def _decoded(path: Path, whole_lines: bool) -> Iterator[str]:
    """Yield the file's text in pieces that end where a line does, or else between words."""
    chunks = read_chunks(path, streamed=True)
    held = next(chunks, b"")
    if _suffix(path) == ".xlsx":
        yield table_text(b"".join([held, *chunks]), path).removeprefix("sep=\t\n")
        return
    if held.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield read_text(path)  # its bytes cannot be cut at line ends
        return
    for more in chunks:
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
    """Return whether the text is wrapped at a margin, so that only blank lines end paragraphs.

    It is if two thirds of its line breaks come in mid-sentence, where the next word would not fit.
    """
    if not 0 <= text.find("\n") <= _WIDEST_MARGIN or "." not in text[:20_000]:
        return False
    lines = [line.rstrip() for line in text[:20_000].split("\n")]
    breaks = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after]
    margin = max(map(len, lines))
    forced = sum(len(a) + len(b) >= 0.9 * margin and a[-1] not in ".?!" for a, b in breaks)
    return _NARROWEST_MARGIN <= margin <= _WIDEST_MARGIN and 3 * forced > 2 * len(breaks)


def _unwrapped(text: str) -> str:
    return _LINE_BREAK.sub(" ", text) if _is_wrapped(text) else text


def _json_lines(chunks: Iterable[str], path: Path) -> Iterator[Any]:
    lines = (line for chunk in chunks for line in chunk.removesuffix("\n").split("\n"))
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            yield _parsed(line, path, number)


def _json_whole(chunks: Iterable[str], path: Path) -> Iterator[Any]:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > MAX_RECORD_BYTES:
            limit = f"the limit of {MAX_RECORD_BYTES >> 20} MB"
            raise InputError(path, f"one JSON value over {limit}; save it as JSON Lines")
    yield _parsed(text, path, 1)


def _parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        # Python itself writes NaN and halves of emoji, which the standard forbids.
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        line = first_line + error.lineno - 1
        raise InputError(path, f"line {line:,} is not JSON: {error.msg}") from None


def _json_texts(values: Iterable[Any], path: Path, field: str | None) -> Iterator[str]:
    """Yield the text of each object, at any depth, since exports wrap their records in others."""
    wanted, found = heading(field or "text"), False
    for value in values:
        waiting = [value]
        while waiting:
            record = waiting.pop()
            if isinstance(record, list):
                waiting.extend(reversed(record))
                continue
            fields = record if isinstance(record, dict) else {"text": record}
            alike = (key for key in fields if heading(key) == wanted)
            key = wanted if wanted in fields else next(alike, None)
            if key is not None:
                found = True
                yield from map(_unwrapped, _strings(fields[key]))
                continue
            waiting.extend(filter(_holds_records, reversed(fields.values())))
            if field is None:
                own = [part for part in fields.values() if not _holds_records(part)]
                yield " ".join(map(_unwrapped, _strings(own)))
    if field and not found:
        raise InputError(path, f"no record has the field {field!r}")


def _holds_records(value: Any) -> bool:
    return any(isinstance(item, dict) for item in (value if isinstance(value, list) else [value]))


def _strings(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))


def _table_texts(
    head: str, chunks: Iterable[str], path: PathLike, field: str | None
) -> Iterator[str]:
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
