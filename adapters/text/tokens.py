"""Splits text into words, however it was written: spaced, camelCase, snake_case or accented."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer

from ontorank.adapters.numeric.arrays import Ints, expand_ranges, numbered

_WORD = re.compile(
    r"""
    [A-Z]{2,}s(?![a-z])       # RNAs
    | [A-Z]+(?![a-z])         # the RNA of RNAPolymerase
    | [A-Z]?(?:[^\W\dA-Z_]+|[\u0483-\u1dff])+  # a word in any script, with its vowel signs
    | \d+(?:\.\d+)* | [+#<>≤≥]
    """,
    re.VERBOSE,
)
_ACCENTS = re.compile("(?<=[A-Za-zΑ-ω])[\u0300-\u036f]+")
_ENDINGS = re.compile(r"(?<=\w)['’]s(?![^\W_])|(?<=\d)(?:st|nd|rd|th)(?![^\W_])")
_END_OF_TEXT = "\0"
_BATCH = 2000  # texts whose chunks fit the processor's cache


def split_words(text: str) -> list[str]:
    """Return the words in lower case, without accents or the endings of "Bowman's" and "3rd"."""
    if text.isascii():
        if text.isalpha() and text[1:].islower():
            return [text.lower()]
    else:
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text)
    return [word.casefold() for word in _WORD.findall(_ENDINGS.sub("", text))]


def stems(words: Sequence[str]) -> list[str]:
    """Return each word's stem by the English Snowball stemmer."""
    # A stemmer must not be shared between threads.
    return Stemmer("english", 0).stemWords(words)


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
        token_lengths = lengths[self.ids]
        _, places = expand_ranges((np.cumsum(lengths) - lengths)[self.ids], token_lengths)
        starts = np.concatenate([[0], np.cumsum(token_lengths)])[self.starts]
        return Tokens(vocabulary, replacement_ids[places], starts)

    def matrix(self) -> csr_array:
        """Return a matrix of texts by words that holds 1 where the word occurs."""
        ones = np.ones(len(self.ids), dtype=np.float32)
        shape = (len(self), len(self.vocabulary))
        matrix = csr_array((ones, self.ids.copy(), self.starts.astype(np.int32)), shape=shape)
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix


def tokenize(texts: Sequence[str]) -> Tokens:
    """Apply `split_words` to every text, at the cost of splitting each distinct chunk once."""
    batches = (_chunks(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH))
    chunks, ids = numbered(chain([_END_OF_TEXT], chain.from_iterable(batches)))
    # The end mark is chunk 0. It holds no word, so the rewriting drops it.
    return Tokens(chunks, ids, np.flatnonzero(ids == 0)).rewritten(list(map(split_words, chunks)))


def _chunks(texts: Sequence[str]) -> list[str]:
    """Cut the texts at spaces and common punctuation, with an end mark after each text."""
    if _END_OF_TEXT in "".join(texts):
        texts = [text.replace(_END_OF_TEXT, " ") for text in texts]
    ended = f" {_END_OF_TEXT} ".join([*texts, ""])
    for mark in "_-,:/()":  # fewer distinct chunks
        ended = ended.replace(mark, " ")
    return ended.split()
