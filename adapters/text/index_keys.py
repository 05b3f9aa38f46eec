"""Hashes each word of running text to a key, without making a Python object per word.

Saved indexes hold these keys. The folding and the plural rules here are therefore fixed, and a
change to them needs a new version of the index format.
"""

import codecs
import re
import unicodedata
from functools import lru_cache

import numpy as np

from ontorank.adapters.numeric.arrays import Ints

KEY_BITS = 40
"""The top bits of a key identify the word. The rest are 0, for the caller to fill."""

_HASHED_BYTES = 64
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
# Scripts without spaces are indexed by the character, so that a word is found as a phrase.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_LOWER_CASE = bytes(
    byte if byte > 127 or byte == 10 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32
    for byte in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing


def plain_letters(text: str) -> str:
    """Remove case and accents, and put spaces for punctuation. Indic vowel signs stay."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)


@lru_cache(maxsize=1 << 16)
def _folded(characters: str) -> bytes:
    return _UNSPACED.sub(r" \g<0> ", plain_letters(characters)).encode()


def _fold(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _folded(error.object[error.start : error.end]), error.end


# As an encoding's error handler, Python code runs only where the text is not ASCII.
codecs.register_error("ontorank.fold", _fold)


def word_keys(text: str) -> tuple[Ints, Ints]:
    """Return each word's key, and how many words each line has.

    Case, accents, punctuation and regular English plurals make no difference.
    """
    padded = (
        b"   " + text.encode("ascii", "ontorank.fold").translate(_LOWER_CASE) + b"\n" + bytes(8)
    )
    letters = np.frombuffer(padded, np.uint8).copy()
    in_word = letters > 32
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[::2].copy(), edges[1::2].copy()
    line_ends = np.searchsorted(starts, np.flatnonzero(letters == 10))
    _drop_plurals(letters, starts, ends)
    return _hashes(letters, starts, ends - starts), np.diff(line_ends, prepend=0)


def _drop_plurals(letters: Ints, starts: Ints, ends: Ints) -> None:
    """Give singular and plural one spelling, in place: "boxes" is "box", and "movies" "movy"."""

    def is_one_of(choices: bytes, words: Ints, back: int) -> Ints:
        table = np.zeros(256, dtype=bool)
        table[list(choices)] = True
        return table[letters[ends[words] - back]]

    last = letters[ends - 1]
    words = np.flatnonzero(((last == ord("s")) | (last == ord("e"))) & (ends - starts > 3))
    ends[words] -= is_one_of(b"s", words, 1) & ~is_one_of(b"sui", words, 2)
    words = words[is_one_of(b"e", words, 1) & (ends[words] - starts[words] > 3)]
    after_i = is_one_of(b"i", words, 2)
    after_sibilant = (
        is_one_of(b"x", words, 2)
        | (is_one_of(b"h", words, 2) & is_one_of(b"cs", words, 3))
        | (is_one_of(b"s", words, 2) & is_one_of(b"s", words, 3))
    )
    letters[ends[words[after_i]] - 2] = ord("y")
    ends[words] -= after_i | after_sibilant


def _hashes(letters: Ints, starts: Ints, lengths: Ints) -> Ints:
    """Hash each word's first 64 bytes, eight at a time, and keep the top KEY_BITS."""
    eights = np.ndarray(len(letters) - 7, "<u8", letters.data, strides=(1,))
    keys = (eights[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]) * _ODD
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, _HASHED_BYTES, 8):
        left = lengths[longer] - done
        more = eights[starts[longer] + done] & _FIRST_BYTES[np.minimum(left, 8)]
        keys[longer] = (keys[longer] ^ keys[longer] >> 29 ^ more) * _ODD
        longer = longer[left > 8]
    keys ^= keys >> 32
    keys *= _ODD
    keys &= ~np.uint64((1 << 64 - KEY_BITS) - 1)
    return keys
