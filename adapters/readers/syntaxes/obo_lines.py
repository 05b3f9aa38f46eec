"""The lines of an OBO file are found with NumPy, and read one tag at a time."""

import re
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, distinct, expand_ranges, strings
from ontorank.adapters.readers.interpret.triples import is_among
from ontorank.adapters.readers.syntaxes.documents import Document

WORD = r"([^ \t\xa0\n\\!{]*+(?:\\.[^ \t\xa0\n\\!{]*+)*+)"
# A quotation mark that another soon follows is one that its writer left unescaped.
QUOTED = r'"([^"\\\n]*+(?:(?:\\.|"(?=[^"\n[!{]*+"))[^"\\\n]*+)*+)"'
# Text ends at a comment or qualifiers. People leave their own "!" and "{" unescaped.
TEXT = (
    r"([^\\\n!{]*+(?:(?:\\.|(?<![ \t\xa0])[!{]|\{(?![\w:./#-]++=)|!(?![ \t\xa0\n]))[^\\\n!{]*+)*+)"
)

_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_HEADER = -1
_SCAN_BYTES = 1 << 18
_KEY_BYTES = 8
_LOWER_CASE_BITS = np.uint64(0x2020202020202000)  # of a key's bytes after the first
_BLOCK_BYTES = 32
_USED = np.tri(_BLOCK_BYTES + 1, _BLOCK_BYTES, -1, dtype=bool)  # row n: the first n of a block
_KEY_OF_A_LINE = re.compile(rb"[!#\n]|\[[A-Za-z]|[a-z][\w-]*+(?::|(\Z))")
_REST_OF_A_TAG = re.compile(rb"[\w-]*+(?::|\Z)")
_UNTIDY_START = rb"(?m)^(?:[ \t]|\xef\xbb\xbf)*+(?:([\w-]++)[ \t]*+(:))?"
_WHOLE_LINE = re.compile(
    r'\s*+(?:!.*|\[\w+\]\s*|(?:def|synonym):\s*+"(?:[^"\\]|\\.)*+"(?:[^[]*+|.*\].*)'
    r"|(?!def:|synonym:)[\w-]++:\s*+.+)?"
)


class OboLines:
    """An index of the lines. A line's key is its first eight bytes, read as one integer."""

    def __init__(self, document: Document) -> None:
        self.source = document.source
        data = document.data
        self.lacks_last_break = not data.endswith(b"\n")
        if not _WHOLE_LINE.fullmatch(data[data.rfind(b"\n") + 1 :].decode()):
            raise InputError(self.source, "the OBO is cut short within its last line")
        self._find_lines(data)
        if self._untagged().any():  # it may be indented, or have tags in capitals
            self._find_lines(re.sub(_UNTIDY_START, lambda s: b"".join(s.groups(b"")).lower(), data))
            if (is_faulty := self._untagged()).any():
                raise self._fault(np.argmax(is_faulty), "begins with no tag")

        is_opening = _begin_with(self._keys, b"[")
        self._stanza = np.cumsum(is_opening, dtype=np.int32) - 1
        self._openings = np.flatnonzero(is_opening)
        in_lower_case = self._keys[self._openings] | _LOWER_CASE_BITS
        self.is_term, self.is_typedef, self.is_instance = (
            _begin_with(in_lower_case, start) for start in (b"[term", b"[typedef", b"[instanc")
        )
        self._is_known = self.is_term | self.is_typedef | self.is_instance

    def ids(self) -> Strings:
        stanzas, found = self.values("id", WORD + r"(?![ \t\xa0]++[^\s!{])")
        ids = np.full(len(self._openings), "", dtype=object)
        ids[stanzas] = strings(found)
        is_faulty = self._is_known & (np.bincount(stanzas, minlength=len(ids)) != 1)
        if is_faulty.any():
            line = self._openings[np.argmax(is_faulty)] + 1
            raise InputError(self.source, f"not valid OBO: the stanza at line {line} needs one id")
        return ids

    def header(self, tag: str, pattern: str) -> list[list[str]]:
        end = self._openings[0] if len(self._openings) else len(self._keys)
        return self._read(self._find(tag, end), f"{tag}:", pattern)

    def values(self, tag: str, pattern: str, within: Bools | None = None) -> list[Any]:
        """Return the stanza of each line with the tag, then a list for each group of the pattern.

        `within` selects the stanzas to look in. Lines with an empty value are skipped.
        """
        rows = self._find(tag, len(self._keys))
        rows = rows[self._stanza[rows] != _HEADER]
        rows = rows[(self._is_known if within is None else within)[self._stanza[rows]]]
        stanzas, columns = self._stanza[rows], self._read(rows, f"{tag}:", pattern)
        if all(columns[0]):
            return [stanzas, *columns]
        has_value = strings(columns[0]).astype(bool)
        return [stanzas[has_value], *(list(compress(column, has_value)) for column in columns)]

    def _find_lines(self, data: bytes) -> None:
        """Find where each line starts and ends, and compute its key."""
        self._data = data if data.endswith(b"\n") else data + b"\n"
        self._codes = codes = np.frombuffer(self._data, np.uint8)
        ends = [
            np.flatnonzero(codes[start : start + _SCAN_BYTES] == ord("\n")) + (start + 1)
            for start in range(0, len(codes), _SCAN_BYTES)
        ]
        self._bounds = np.concatenate([[0], *ends])
        self._keys = self._keys_at(self._bounds[:-1])

    def _keys_at(self, starts: Ints) -> Ints:
        whole = np.searchsorted(starts, len(self._codes) - _KEY_BYTES, side="right")
        last = [int.from_bytes(self._data[start:], "little") for start in starts[whole:]]
        return np.concatenate([self._windows("<u8")[starts[:whole]], np.array(last, "<u8")])

    def _untagged(self) -> Bools:
        """Tell which lines are not a tag, heading or comment, testing each distinct start once."""
        starts = {key: _KEY_OF_A_LINE.match(key.tobytes()) for key in distinct(self._keys)}
        is_faulty = is_among(self._keys, [key for key, start in starts.items() if not start])
        unended = [key for key, start in starts.items() if start and start[1] is not None]
        rows = np.flatnonzero(is_among(self._keys, unended))
        rests = self._keys_at(self._bounds[rows] + _KEY_BYTES)
        faulty = [key for key in distinct(rests) if not _REST_OF_A_TAG.match(key.tobytes())]
        is_faulty[rows] = is_among(rests, faulty)
        return is_faulty

    def _fault(self, row: Any, cause: str) -> InputError:
        return InputError(self.source, f"not valid OBO: line {row + 1} {cause}")

    def _find(self, tag: str, end: int) -> Ints:
        start = f"{tag}:".encode()
        rows = np.flatnonzero(_begin_with(self._keys[:end], start[:_KEY_BYTES]))
        for offset, code in enumerate(start[_KEY_BYTES:], _KEY_BYTES):
            rows = rows[self._codes.take(self._bounds[rows] + offset, mode="clip") == code]
        return rows

    def _read(self, rows: Ints, start: str, pattern: str) -> list[list[str]]:
        if not len(rows):
            return [[] for _ in range(re.compile(pattern).groups)]
        text = self._text_of(rows)
        line = re.compile(rf"(?m)^{re.escape(start)}[ \t\xa0]*+(?:{pattern}|(?![^!{{\n])).*+\n")
        found = line.findall(text)
        if len(found) < len(rows):
            place = [bool(line.match(each + "\n")) for each in text.split("\n")].index(False)
            advice = "one word" if start == "id:" else 'text within two straight quotes (")'
            raise self._fault(rows[place], f"needs {advice} after `{start}`")
        groups = range(line.groups)
        columns = [found] if line.groups == 1 else [[row[g] for row in found] for g in groups]
        if "\\" in text:
            return [[unescape(v) if "\\" in v else v for v in column] for column in columns]
        return columns

    def _text_of(self, rows: Ints) -> str:
        """Join the lines. They are copied in blocks, since a slice for each line costs more."""
        starts, ends = self._bounds[rows], self._bounds[rows + 1]
        inside = np.searchsorted(ends, len(self._data) - _BLOCK_BYTES)
        counts = -((starts - ends)[:inside] // _BLOCK_BYTES)
        line, place = expand_ranges(np.zeros_like(counts), counts)
        offsets = starts[line] + place * _BLOCK_BYTES
        blocks = self._windows(f"V{_BLOCK_BYTES}")[offsets].view(np.uint8)
        is_used = _USED.take(ends[line] - offsets, axis=0, mode="clip")
        last = (self._data[a:b] for a, b in zip(starts[inside:], ends[inside:], strict=True))
        return str(blocks[is_used.ravel()].data, "utf-8") + b"".join(last).decode()

    def _windows(self, dtype: str) -> NDArray[Any]:
        """Return a view of the data with one value of the type starting at every byte."""
        count = max(len(self._data) - np.dtype(dtype).itemsize + 1, 0)
        return np.ndarray(count, dtype, self._data, strides=(1,))


def _begin_with(keys: Ints, start: bytes) -> Bools:
    return keys & np.uint64(256 ** len(start) - 1) == int.from_bytes(start, "little")


def unescape(value: str) -> str:
    """Replace each of OBO's escapes by the character that it stands for."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value)
