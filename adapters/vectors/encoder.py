"""The built-in name encoder: vectors in which paraphrases and misspellings lie close together.

A word's vector is the sum of rows of one table: a row for each of its character n-grams, chosen
by a hash, and a row of its own if training saw the word. A name's vector is the sum of its
words' vectors, so a word's length is its weight, and the order of words is lost. An unknown word
that is one typing error from a common word takes most of its vector from that word.

`python -m benchmarks.rebuild_encoder` trains the table. `encoder-notice.txt` credits its sources.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, stable_order, unit_vectors
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.adapters.text.tokens import tokenize

TABLE = Path(__file__).with_name("encoder.npz")
FORMAT_VERSION = 1
"""Covers the arrays' layout and the hashing below: a table fits only the hash that trained it."""

DIMENSIONS = 128
NGRAM_ROWS = 1 << 15  # the table's first rows; the known words' own rows follow
LEVELS = 16  # a stored number has four bits
SHORTEST_MISSPELT = 5  # letters; one change turns a shorter word into too many others

_LONGEST_MISSPELT = 24  # longer ones are systematic names or sequences
_CORRECTION_SHARE = 0.7  # of a misspelt word's vector, so that it stays apart from its correction
_SHORTEST_NGRAM, _LONGEST_NGRAM = 3, 5
_HASH_FACTOR = np.uint32(0x9E3779B1)  # Knuth's multiplicative hash, whose high bits mix best
_WORDS_PER_BLOCK = 16384  # bounds the memory of the rows that are unpacked at once
# For each byte, its low and its high four bits as numbers centred on zero.
_UNPACKED = (np.stack(np.divmod(np.arange(256), LEVELS)[::-1], 1) - (LEVELS - 1) / 2).astype("f4")


@dataclass(frozen=True)
class SpellingIndex:
    """Common words, found by what is left of them when at most one letter is deleted.

    Two words that differ by one missing, added, changed or swapped letter share such a remainder.
    """

    words: list[str]  # the most frequent first
    keys: Ints  # the sorted `word_keys` of the remainders
    numbers: Ints  # for each key, the most frequent word that has it

    @classmethod
    def of(cls, words: list[str]) -> SpellingIndex:
        """Index up to 65,536 words, which are given with the most frequent first."""
        numbers, keys = _remainder_keys(words)
        keys, first = np.unique(keys, return_index=True)
        return cls(words, keys, numbers[first].astype(np.uint16))

    def corrections(self, words: Sequence[str]) -> tuple[Ints, list[str]]:
        """Return the places of the words that are near a common word, and those common words."""
        places, keys = _remainder_keys(words)
        found = _find(keys, self.keys)
        best = np.full(len(words), len(self.words))
        np.minimum.at(best, places[found >= 0], self.numbers[found[found >= 0]])
        corrected = np.flatnonzero(best < len(self.words))
        return corrected, [self.words[number] for number in best[corrected].tolist()]


@dataclass(frozen=True)
class EncoderTable:
    """The trained rows, with two numbers packed in each byte."""

    word_keys: Ints  # the sorted `word_keys` of the words that have a row of their own
    packed: Ints
    steps: Floats  # for each row, the distance between two of its levels
    spellings: SpellingIndex

    @classmethod
    def read(cls, path: Path) -> EncoderTable:
        """Open a stored table, and raise InputError if it is of another format version."""
        with np.load(path) as arrays:
            if arrays["version"] != FORMAT_VERSION:
                raise InputError(path, f"not a name encoder of format version {FORMAT_VERSION}")
            common_words = arrays["common_words"].tobytes().decode().split()
            return cls(
                arrays["word_keys"],
                arrays["packed"],
                arrays["steps"].astype(np.float32),
                SpellingIndex(common_words, arrays["spelling_keys"], arrays["spelling_numbers"]),
            )

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """Return each word's vector, with misspelt words moved towards their corrections."""
        vectors = self._row_sums(words)
        unknown = np.flatnonzero(_find(word_keys(words), self.word_keys) < 0)
        places, corrections = self.spellings.corrections([words[n] for n in unknown.tolist()])
        misspelt = unknown[places]
        vectors[misspelt] += _CORRECTION_SHARE * (self._row_sums(corrections) - vectors[misspelt])
        return vectors

    def _row_sums(self, words: Sequence[str]) -> Floats:
        """Return the sum of each word's rows, unpacking only the rows that the words use."""
        vectors = np.empty((len(words), DIMENSIONS), np.float32)
        for block in row_blocks(len(words), _WORDS_PER_BLOCK):
            used, weights = used_columns(row_weights(words[block], self.word_keys))
            weights.data *= self.steps[used][weights.indices]
            levels = _UNPACKED.take(self.packed[used], axis=0)
            vectors[block] = weights @ levels.reshape(len(used), DIMENSIONS)
        return vectors

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return each text's unit vector, or zeros for a text without words."""
        tokens = tokenize(texts)
        return unit_vectors(tokens.matrix(counts=True) @ self.word_vectors(tokens.vocabulary))


@cache
def shipped_table() -> EncoderTable:
    """Return the table that comes with the package, which is read once."""
    return EncoderTable.read(TABLE)


def word_vectors(words: Sequence[str]) -> Floats:
    """Return a float32 row for each word, whose length is the word's weight in a name.

    The words are in lower case, as `split_words` gives them. Each is computed as often as it is
    listed, so pass a vocabulary rather than running text.
    """
    blocks = [words[rows] for rows in row_blocks(len(words), _WORDS_PER_BLOCK)]
    if len(blocks) < 2:
        return shipped_table().word_vectors(words)
    return np.concatenate(list(map_blocks(word_vectors, blocks, what="encoding words")))


def are_known(words: Sequence[str]) -> Bools:
    """Tell which words the encoder met often enough in training to give them a row."""
    return _find(word_keys(words), shipped_table().word_keys) >= 0


def encode(texts: Sequence[str]) -> Floats:
    """Return a float32 row of unit length for each text, or zeros for a text without words.

    >>> query, paraphrase, sibling = encode(["renal artery", "artery of kidney", "iliac artery"])
    >>> bool(query @ paraphrase > query @ sibling)
    True
    """
    return shipped_table().encode(texts)


def word_keys(words: Sequence[str]) -> Ints:
    """Return the 32-bit hash by which each word's own row is found."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def row_weights(words: Sequence[str], known_keys: Ints) -> csr_array:
    """Return the word-by-row matrix whose product with the table is the words' vectors.

    A word's own row has weight 1. Each of its k n-grams has 1/√k, so that long words do not
    outweigh short ones.
    """
    marked = "".join([f"<{word}>" for word in words]) + " " * _LONGEST_NGRAM
    letters = np.frombuffer(marked.encode("utf-32-le"), "<u4")
    lengths = np.fromiter(map(len, words), np.intp, len(words)) + len("<>")
    starts, size = np.cumsum(lengths) - lengths, int(lengths.sum())
    letters_left = np.repeat(starts + lengths, lengths) - np.arange(size)

    # A line for each letter: the rows of the n-grams that start there, and a last place that
    # holds the word's own row at its first letter. -1 is no row.
    rows = np.full((size, _LONGEST_NGRAM - _SHORTEST_NGRAM + 2), -1, np.int32)
    hashes = np.zeros(size, np.uint32)
    for n in range(1, _LONGEST_NGRAM + 1):
        hashes = (hashes + letters[n - 1 : n - 1 + size]) * _HASH_FACTOR
        if n >= _SHORTEST_NGRAM:
            row = (hashes // np.uint32(2**32 // NGRAM_ROWS)).astype(np.int32)
            rows[:, n - _SHORTEST_NGRAM] = np.where(letters_left >= n, row, -1)
    places = _find(word_keys(words), known_keys)
    known = places >= 0
    rows[starts[known], -1] = NGRAM_ROWS + places[known]

    sizes = np.arange(_SHORTEST_NGRAM, _LONGEST_NGRAM + 1)
    ngrams = (lengths[:, None] - sizes + 1).clip(min=0).sum(axis=1)
    columns = rows[rows >= 0]
    weights = np.repeat(ngrams.clip(min=1).astype(np.float32) ** -0.5, ngrams + known)
    weights[columns >= NGRAM_ROWS] = 1
    ends = np.append(0, np.cumsum(ngrams + known)).astype(np.int32)
    return csr_array((weights, columns, ends), (len(words), NGRAM_ROWS + len(known_keys)))


def used_columns(matrix: csr_array) -> tuple[Ints, csr_array]:
    """Return the columns that have entries, and the matrix cut down to those columns."""
    is_used = np.zeros(matrix.shape[1], bool)
    is_used[matrix.indices] = True
    used = np.flatnonzero(is_used)
    place = np.empty(matrix.shape[1], np.int32)
    place[used] = np.arange(len(used))
    parts = (matrix.data, place[matrix.indices], matrix.indptr)
    return used, csr_array(parts, (matrix.shape[0], len(used)))


def _find(keys: Ints, sorted_keys: Ints) -> Ints:
    """Return each key's place among the sorted ones, or -1."""
    order, places = stable_order(keys), np.empty(len(keys), np.intp)  # in order, it stays in cache
    places[order] = np.searchsorted(sorted_keys, keys[order]).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def _remainder_keys(words: Sequence[str]) -> tuple[Ints, Ints]:
    """Return places of words, and hashes of those words whole or without one letter.

    The first letter always stays: people rarely mistype it, and "afferent" is not "efferent".
    """
    counts = [
        len(word) if SHORTEST_MISSPELT <= len(word) <= _LONGEST_MISSPELT and word.isalpha() else 0
        for word in words
    ]
    remainders = [
        word[:at] + word[at + 1 :]
        for word, count in zip(words, counts, strict=True)
        for at in range(1, count + 1)
    ]
    return np.repeat(np.arange(len(words)), np.array(counts, np.intp)), word_keys(remainders)
