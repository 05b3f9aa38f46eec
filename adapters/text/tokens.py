"""Splits text into words, however it was written: spaced, camelCase, snake_case or accented."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer

from ontorank.adapters.numeric.arrays import Bools, Ints, expand_ranges, numbered, numbering
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

LETTERS = r"""
    [A-Z]{2,}s(?![a-z])       # RNAs
    | [A-Z]+(?![a-z])         # the RNA of RNAPolymerase
    | [A-Z]?(?:[^\W\dA-Z_]+|[\u0483-\u1dff])+  # a word in any script, with its vowel signs
"""
"""A verbose regular expression for one word, which may be part of a camelCase run."""

_WORD = re.compile(LETTERS + r"| \d+(?:\.\d+)* | [+#<>≤≥]", re.VERBOSE)
_ACCENTS = re.compile("(?<=[A-Za-zΑ-ω])[\u0300-\u036f]+")
_ENDINGS = re.compile(r"(?<=\w)['’]s(?![^\W_])|(?<=\d)(?:st|nd|rd|th)(?![^\W_])")
_END_OF_TEXT = "\0"
_FEW = 1000
_BATCH = 2000  # texts whose chunks fit the processor's cache
_BATCHES_PER_BLOCK = 16


def split_words(text: str) -> list[str]:
    """Return the words in lower case, without accents or the endings of "Bowman's" and "3rd"."""
    if text.isascii() and text.isalpha() and text[1:].islower():
        return [text.lower()]
    return [word.casefold() for word in _WORD.findall(plain_chunk(text))]


def plain_chunk(text: str) -> str:
    """Drop accents and the endings of "Bowman's" and "3rd", and keep the case."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _ENDINGS.sub("", text)


def stems(words: Sequence[str], language: str = "english") -> list[str]:
    """Return each word's stem by the English Snowball stemmer."""
    # A stemmer must not be shared between threads.
    return Stemmer(language, 0).stemWords(words)


@dataclass(frozen=True)
class Tokens:
    """Many texts as numbers into one vocabulary. Text i is `ids[starts[i] : starts[i + 1]]`."""

    vocabulary: list[str]
    ids: Ints
    starts: Ints

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def text_numbers(self) -> Ints:
        """The number of the text that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def rewritten(self, replacements: Sequence[Sequence[str]]) -> "Tokens":
        """Replace word i of the vocabulary, in all texts, by the words `replacements[i]`."""
        vocabulary, replacement_ids = numbered(chain.from_iterable(replacements))
        lengths = np.fromiter(map(len, replacements), np.intp, len(replacements))
        each = Tokens(vocabulary, replacement_ids, np.append(0, np.cumsum(lengths))).take(self.ids)
        return Tokens(vocabulary, each.ids, each.starts[self.starts])

    def matrix(self, *, counts: bool = False) -> csr_array:
        """Return texts by words, with 1 where the word occurs, or else with its `counts`."""
        ones = np.ones(len(self.ids), dtype=np.float32)
        shape = (len(self), len(self.vocabulary))
        matrix = csr_array((ones, self.ids.copy(), self.starts.astype(np.int32)), shape=shape)
        matrix.sum_duplicates()
        if not counts:
            matrix.data[:] = 1
        return matrix

    def take(self, texts: Ints) -> "Tokens":
        """Return the listed texts, which may repeat."""
        if len(texts) < _FEW:  # SciPy's checks would take ten times as long as the work.
            lengths = self.starts[texts + 1] - self.starts[texts]
            ids = self.ids[expand_ranges(self.starts[texts], lengths)[1]]
            return Tokens(self.vocabulary, ids, np.concatenate([[0], lengths.cumsum()]))
        # SciPy copies rows in one pass, and keeps the order and the repeats of their entries.
        parts = np.empty(len(self.ids), bool), self.ids, self.starts.astype(np.int32)
        taken = csr_array(parts, shape=(len(self), len(self.vocabulary) + 1))[texts]
        return Tokens(self.vocabulary, taken.indices, taken.indptr)

    def sums(self, values: Ints | Bools) -> Ints:
        """Add up a value for each token within each text. The sums wrap around, as hashes may."""
        totals = np.concatenate([[0], values.cumsum()])[self.starts]
        return totals[1:] - totals[:-1]


def tokenize(texts: Sequence[str]) -> Tokens:
    """Return the `split_words` of every text."""
    return tokenize_by(texts, _spaced, split_words)


def tokenize_by(
    texts: Sequence[str], spaced: Callable[[str], str], split: Callable[[str], list[str]]
) -> Tokens:
    """Tokenize many texts at the cost of splitting each distinct chunk once.

    `spaced` prepares a batch of texts, joined into one string, for cutting at white space, and
    `split` turns one of the resulting chunks into tokens.
    """
    blocks = [
        [_joined(texts[at : at + _BATCH]) for at in range(rows.start, rows.stop, _BATCH)]
        for rows in row_blocks(len(texts), _BATCH * _BATCHES_PER_BLOCK)
    ]
    numbers, parts = numbering([_END_OF_TEXT]), [np.zeros(0, np.int32)]
    options = {"threads": False, "local": len(blocks) < 2}
    for own, places in map_blocks(_chunks, blocks, spaced, what="splitting texts", **options):
        parts.append(np.fromiter(map(numbers.__getitem__, own), np.int32, len(own))[places])
    chunks, ids = list(numbers), np.concatenate(parts)
    # The end mark is chunk 0. It holds no token, so the rewriting drops it.
    starts = np.append(0, np.flatnonzero(ids == 0) + 1)
    return Tokens(chunks, ids, starts).rewritten([[], *map(split, chunks[1:])])


def _chunks(batches: Iterable[str], spaced: Callable[[str], str]) -> tuple[list[str], Ints]:
    return numbered(chain.from_iterable(spaced(batch).split() for batch in batches))


def _joined(texts: Sequence[str]) -> str:
    if _END_OF_TEXT in "".join(texts):
        texts = [text.replace(_END_OF_TEXT, " ") for text in texts]
    return f" {_END_OF_TEXT} ".join([*texts, ""])


def _spaced(text: str) -> str:
    for mark in "_-,:/()":  # This leaves fewer distinct chunks.
        text = text.replace(mark, " ")
    return text
