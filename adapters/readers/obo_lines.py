"""The lines of an OBO file, found with NumPy and read a tag at a time."""

import re
from typing import Any

import numpy as np

from ontorank.adapters.arrays import Bools, Ints, Strings, strings
from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.documents import Document

WORD = r"((?:[^\s\\]++|\\.)*+)"
TEXT = r"((?:[^\\\n!{]++|\\.|(?<![ \t])[!{]|\{(?![\w:.-]+=)|!(?![ \t\n]))*+)"
QUOTED = r'"?((?:[^"\\\n]++|\\.)*+)"?'

_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_HEADER = -1
_SCAN_BYTES = 1 << 20


class Lines:
    def __init__(self, document: Document) -> None:
        self._source = document.source
        self._data = data = document.data
        codes = np.frombuffer(data, np.uint8)
        breaks = [
            np.flatnonzero(codes[start : start + _SCAN_BYTES] == ord("\n")) + start
            for start in range(0, len(data), _SCAN_BYTES)
        ]
        self._ends = np.concatenate([*breaks, [len(data)]])
        self._starts = np.concatenate([[0], self._ends[:-1] + 1])
        self._codes = codes
        self._first = codes.take(self._starts, mode="clip")
        is_opening = self._first == ord("[")
        self._stanza = np.cumsum(is_opening, dtype=np.int32) - 1
        self._openings = np.flatnonzero(is_opening)
        (types,) = self._read(self._openings, 1, r"(\w*+)")
        self.stanza_types = strings([name.lower() for name in types])

    def ids(self) -> Strings:
        stanzas, found = self.values("id", WORD)
        ids = np.full(len(self._openings), "", dtype=object)
        ids[stanzas] = strings(found)
        if not ids.all():
            line = self._openings[np.argmin(ids.astype(bool))] + 1
            raise InputError(self._source, f"line {line}: a stanza without an id")
        return ids

    def header(self, tag: str, pattern: str) -> list[list[str]]:
        rows = self._find(tag)
        return self._read(rows[self._stanza[rows] == _HEADER], len(tag) + 1, pattern)

    def values(self, tag: str, pattern: str, within: Bools | None = None) -> list[Any]:
        """The stanzas of the lines with a tag, then a list for each group of the pattern."""
        rows = self._find(tag)
        rows = rows[self._stanza[rows] != _HEADER]
        if within is not None:
            rows = rows[within[self._stanza[rows]]]
        return [self._stanza[rows], *self._read(rows, len(tag) + 1, pattern)]

    def _find(self, tag: str) -> Ints:
        rows = np.flatnonzero(self._first == ord(tag[0]))
        for offset, code in enumerate(f"{tag[1:]}:".encode(), 1):
            rows = rows[self._codes.take(self._starts[rows] + offset, mode="clip") == code]
        return rows

    def _read(self, rows: Ints, skip: int, pattern: str) -> list[list[str]]:
        data = self._data
        spans = zip((self._starts[rows] + skip).tolist(), self._ends[rows].tolist(), strict=True)
        text = b"\n".join([*(data[start:end] for start, end in spans), b""]).decode()
        line = re.compile(rf"[ \t]*+(?:{pattern})?.*+\n")
        found = line.findall(text)
        columns = (
            [found] if line.groups == 1 else [[r[g] for r in found] for g in range(line.groups)]
        )
        if "\\" in text:
            return [[_unescape(v) if "\\" in v else v for v in column] for column in columns]
        return columns


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value)
