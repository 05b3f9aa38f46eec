"""The lines of an OBO file, found with NumPy and read a tag at a time."""

import re
from itertools import compress
from typing import Any

import numpy as np

from ontorank.adapters.arrays import Bools, Ints, Strings, strings
from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.documents import Document

WORD = r"((?![!{])[^ \t\n\\]*+(?:\\.[^ \t\n\\]*+)*+)"
QUOTED = r'"?([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"?'
# Up to a comment or to qualifiers. People leave the "!" and "{" of their own text unescaped.
TEXT = r"([^\\\n!{]*+(?:(?:\\.|(?<![ \t])[!{]|\{(?![\w:./#-]++=)|!(?![ \t\n]))[^\\\n!{]*+)*+)"

_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_HEADER = -1
_SCAN_BYTES = 1 << 18
_KEY_BYTES = 8
_WHOLE_LINE = re.compile(
    r'\s*+(?:!.*|\[\w+\]\s*|(?:def|synonym):\s*+"(?:[^"\\]|\\.)*+"(?:[^[]*+|.*\].*)'
    r"|(?!def:|synonym:)[\w-]++:\s*+.+)?"
)


class Lines:
    def __init__(self, document: Document) -> None:
        self._source = document.source
        data = document.data
        self.lacks_last_break = not data.endswith(b"\n")
        if not _WHOLE_LINE.fullmatch(data[data.rfind(b"\n") + 1 :].decode()):
            raise InputError(self._source, "the OBO is cut short within its last line")
        self._find_lines(data)
        if np.isin(self._keys.view(np.uint8)[::_KEY_BYTES], list(b" \t")).any():
            self._find_lines(re.sub(rb"(?m)^[ \t]+", b"", data))

        is_opening = self._keys.view(np.uint8)[::_KEY_BYTES] == ord("[")
        self._stanza = np.cumsum(is_opening, dtype=np.int32) - 1
        self._openings = np.flatnonzero(is_opening)
        (types,) = self._read(self._openings, "[", r"(\w*+)")
        in_lower_case = {name: name.lower() for name in set(types)}
        self.stanza_types = strings([in_lower_case[name] for name in types])
        self._is_known = np.isin(self.stanza_types, ["term", "typedef", "instance"])

    def ids(self) -> Strings:
        stanzas, found = self.values("id", WORD)
        ids = np.full(len(self._openings), "", dtype=object)
        ids[stanzas] = strings(found)
        is_faulty = self._is_known & (np.bincount(stanzas, minlength=len(ids)) != 1)
        if is_faulty.any():
            line = self._openings[np.argmax(is_faulty)] + 1
            raise InputError(self._source, f"not valid OBO: the stanza at line {line} needs one id")
        return ids

    def header(self, tag: str, pattern: str) -> list[list[str]]:
        end = self._openings[0] if len(self._openings) else len(self._keys)
        return self._read(self._find(tag, end), f"{tag}:", pattern)

    def values(self, tag: str, pattern: str, within: Bools | None = None) -> list[Any]:
        """The stanzas of the lines that give the tag a value, then each group of the pattern."""
        rows = self._find(tag, len(self._keys))
        rows = rows[self._stanza[rows] != _HEADER]
        rows = rows[(self._is_known if within is None else within)[self._stanza[rows]]]
        stanzas, columns = self._stanza[rows], self._read(rows, f"{tag}:", pattern)
        if all(columns[0]):
            return [stanzas, *columns]
        has_value = strings(columns[0]).astype(bool)
        return [stanzas[has_value], *(list(compress(column, has_value)) for column in columns)]

    def _find_lines(self, data: bytes) -> None:
        """Where each line starts and ends, and its first bytes as a number."""
        self._data = data if data.endswith(b"\n") else data + b"\n"
        self._codes = codes = np.frombuffer(self._data, np.uint8)
        ends = [
            np.flatnonzero(codes[start : start + _SCAN_BYTES] == ord("\n")) + (start + 1)
            for start in range(0, len(codes), _SCAN_BYTES)
        ]
        self._bounds = np.concatenate([[0], *ends])
        starts = self._bounds[:-1]
        whole = np.searchsorted(starts, len(codes) - _KEY_BYTES, side="right")
        windows = np.ndarray(max(len(codes) - _KEY_BYTES + 1, 0), "<u8", codes, strides=(1,))
        last = [int.from_bytes(self._data[start:], "little") for start in starts[whole:]]
        self._keys = np.concatenate([windows[starts[:whole]], np.array(last, "<u8")])

    def _find(self, tag: str, end: int) -> Ints:
        start = f"{tag}:".encode()
        key = start[:_KEY_BYTES]
        keys = self._keys[:end] & np.uint64(256 ** len(key) - 1)
        rows = np.flatnonzero(keys == int.from_bytes(key, "little"))
        for offset, code in enumerate(start[_KEY_BYTES:], _KEY_BYTES):
            rows = rows[self._codes.take(self._bounds[rows] + offset, mode="clip") == code]
        return rows

    def _read(self, rows: Ints, start: str, pattern: str) -> list[list[str]]:
        if not len(rows):
            return [[] for _ in range(re.compile(pattern).groups)]
        # Lines with one tag mostly follow each other, and each run of them is one slice.
        firsts = self._bounds[rows[np.diff(rows, prepend=-2) != 1]].tolist()
        lasts = self._bounds[rows[np.diff(rows, append=-1) != 1] + 1].tolist()
        data = self._data
        text = b"".join([data[a:b] for a, b in zip(firsts, lasts, strict=True)]).decode()
        line = re.compile(rf"{re.escape(start)}[ \t]*+(?:{pattern})?.*+\n")
        found = line.findall(text)
        columns = (
            [found] if line.groups == 1 else [[r[g] for r in found] for g in range(line.groups)]
        )
        if "\\" in text:
            return [[_unescape(v) if "\\" in v else v for v in column] for column in columns]
        return columns


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value)
