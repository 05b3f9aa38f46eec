"""Google distance between concepts, which fall back on their words where a source lacks them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    numbered,
    pair_keys,
    split_keys,
)
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import (
    entry_rows,
    from_entries,
    row_entries,
    row_sums,
    shares,
    weigh_columns,
)
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.folding import plain_words
from ontorank.adapters.text.idf import idf
from ontorank.relatedness.distances import google_distance

MAX_WORDS = 24
"""A longer name is cut to this many words."""

_FUNCTION_WORD = re.compile(
    "an|and|are|as|at|be|by|for|from|had|has|have|in|into|is|it|its|not|of|on|or|s|than|that|the|"
    "this|to|via|was|were|which|with"
)
PAIRS_PER_BLOCK = 100_000


@dataclass(frozen=True)
class NameWords:
    """The content words of every name of some concepts."""

    concepts: Sequence[Concept]
    words: list[str]  # sorted, so that sums run in the same order whatever else is compared
    names: csr_array  # names by words
    owners: Ints  # each name's concept

    @classmethod
    def of(cls, concepts: Sequence[Concept]) -> Self:
        split = [_content_words(name) for names in concepts for name in names]
        used = list(chain.from_iterable(split))
        words, columns = numbered(used, known=sorted(set(used)))
        rows = np.repeat(np.arange(len(split)), [len(name) for name in split])
        owners = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        return cls(concepts, words, from_entries(rows, columns, (len(split), len(words))), owners)


def _content_words(name: str) -> list[str]:
    words = plain_words(name)
    if words == [name]:  # nothing to fall back on
        return []
    return [word for word in words if not _FUNCTION_WORD.fullmatch(word)][:MAX_WORDS]


def _has_meaning(word: str) -> bool:
    """Return False for a number or a letter, which tells names apart but says nothing alone."""
    return not word.isdigit() and (len(word) > 1 or not word.isascii())


def _best_names(names: csr_array, owners: Ints, known: Bools, count: int) -> csr_array:
    """Return, for each concept, the words of its name with the largest share of known words."""
    known_share = (names @ known.astype(np.float32)) / np.maximum(row_sums(names), 1)
    best = best_per_row(owners, known_share, 1)
    best = best[known_share[best] > 0]
    chosen = from_entries(owners[best], best, (count, len(owners))) @ names
    chosen.sort_indices()
    return chosen


class HitCounts:
    """The hits of some concepts in one source, which knows each whole, by its words or not at all.

    `units` are the concepts and then the words. `words` holds, for each concept, the IDF shares of
    the words of its best-known name. The words of a concept that has hits are looked up only with
    `every_word`.
    """

    def __init__(self, source: HitSource, name_words: NameWords, every_word: bool) -> None:
        self.source, self.documents = source, source.document_count()
        count = len(name_words.concepts)
        self.units = [*name_words.concepts, *((word,) for word in name_words.words)]
        self.hits = np.zeros(len(self.units), np.int64)
        self.hits[:count] = source.hits(name_words.concepts)
        self.is_whole: Bools = self.hits[:count] > 0
        wanted = np.flatnonzero(every_word | ~self.is_whole[name_words.owners])
        names, owners = name_words.names[wanted], name_words.owners[wanted]
        asked = count + distinct(names.indices)
        self.hits[asked] = source.hits([self.units[unit] for unit in asked])

        word_hits = self.hits[count:]
        known = (word_hits > 0) & np.array(list(map(_has_meaning, name_words.words)), dtype=bool)
        weights = idf(word_hits, self.documents)
        weighted = shares(weigh_columns(_best_names(names, owners, known, count), weights))
        shape = (count, len(self.units))
        self.words = csr_array((weighted.data, weighted.indices + count, weighted.indptr), shape)
        self.is_known: Bools = self.is_whole | (np.diff(self.words.indptr) > 0)

    def mixture(self, whole_shares: Floats) -> csr_array:
        """Return concepts by units: the given share on the concept, and the rest on its words."""
        count = len(self.is_whole)
        rows = entry_rows(self.words)
        mixed = from_entries(
            np.concatenate([np.arange(count), rows]),
            np.concatenate([np.arange(count), self.words.indices]),
            self.words.shape,
            np.concatenate([whole_shares, self.words.data * (1 - whole_shares[rows])]),
        )
        mixed.eliminate_zeros()
        return mixed

    def of_pairs(self, first: Ints, second: Ints) -> tuple[Ints, Floats]:
        """Return each pair's joint hits as wholes, and its NGD.

        Where words stand in, each takes its distance to the nearest on the other side, and the two
        sides' weighted means are averaged.
        """
        both, distance = np.zeros(len(first), np.int64), np.full(len(first), np.nan)
        are_whole = self.is_whole[first] & self.is_whole[second]
        both[are_whole], distance[are_whole] = self._between(first[are_whole], second[are_whole])
        sides = self.mixture(self.is_whole.astype(np.float32))
        others = np.flatnonzero(self.is_known[first] & self.is_known[second] & ~are_whole)
        for block in row_blocks(len(others), PAIRS_PER_BLOCK):
            left, right = sides[first[others[block]]], sides[second[others[block]]]
            distance[others[block]] = mean_nearest(left, right, lambda *u: self._between(*u)[1])
        return both, distance

    def unshared_words(self, first: Ints, second: Ints) -> tuple[csr_array, csr_array]:
        """Return the rows of `words` for each side of the pairs, without the words of both."""
        left, right = self.words[first], self.words[second]
        return left - left.multiply(right > 0), right - right.multiply(left > 0)

    def _between(self, ones: Ints, others: Ints) -> tuple[Ints, Floats]:
        """Return the joint hits and NGD of units. An unknown word is near nothing but itself."""
        keys = pair_keys(np.minimum(ones, others), np.maximum(ones, others))
        keys, numbers = np.unique(keys, return_inverse=True)
        ones, others = split_keys(keys)
        joint = np.minimum(self.hits[ones], self.hits[others])
        asked = np.flatnonzero((joint > 0) & (ones != others))
        used, places = np.unique(np.stack([ones[asked], others[asked]]), return_inverse=True)
        if len(asked):
            answers = self.source.joint_hits([self.units[unit] for unit in used], *places)
            joint[asked] = np.minimum(joint[asked], answers)
        distances = google_distance(self.hits[ones], self.hits[others], joint, self.documents)
        return joint[numbers], np.where(np.isnan(distances), ones != others, distances)[numbers]


def mean_nearest(
    left: csr_array, right: csr_array, distance: Callable[[Ints, Ints], Floats]
) -> Floats:
    """Return the best-match distance between the rows of two matrices of weighted units.

    Each unit takes its `distance` to the nearest on the other side, and the two sides' weighted
    means are averaged. No row may be empty.
    """
    pair_of = entry_rows(left)
    lefts, rights = row_entries(right, pair_of)
    distances = distance(left.indices[lefts], right.indices[rights])
    means = np.zeros(left.shape[0])
    for side, entries in (left, lefts), (right, rights):
        least, rows = np.ones(side.nnz), entry_rows(side)
        np.minimum.at(least, entries, distances)
        means += np.bincount(rows, least * side.data) / np.bincount(rows, side.data) / 2
    return means
