"""Pairs of names that are worth comparing, found without looking at all pairs."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.families import FAMILIES
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    distinct_pairs,
    join,
    numbered,
    place_in_run,
)
from ontorank.adapters.numeric.retrieval import nearest
from ontorank.adapters.numeric.sparse import entry_rows, from_largest, unit_rows, weigh_columns
from ontorank.adapters.ontology import Scope
from ontorank.adapters.vectors import vertex
from ontorank.alignment.names.lexicon import Lexicon

_MOST_PAIRS_PER_NAME = 400
_LINKED_WORD_SHARE = 0.8
_LEAST_COSINE = 0.35
# A third of retrieval's usual effort moves F1 by under 0.001 on Anatomy, FMA-NCI and GO.
_nearest = partial(nearest, budget=1000, spare=2)
_LONGEST_WORDNET_PHRASE = 3


class NamePairs(NamedTuple):
    """A name of the source and one of the target, and how far others vouch for their owners."""

    first: Ints
    second: Ints
    vouched: Floats

    @classmethod
    def of(cls, first: Ints, second: Ints, vouched: float = 0.0) -> Self:
        return cls(first, second, np.full(len(first), vouched))

    @classmethod
    def of_entities(cls, lexicon: Lexicon, pairs: Ints, vouched: float = 0.0) -> Self:
        first, second = lexicon.first_name[pairs.T]
        named = (first >= 0) & (second >= 0)
        return cls.of(first[named], second[named], vouched)

    @classmethod
    def merged(cls, parts: Iterable["NamePairs"], size: int) -> Self:
        first, second, vouched = (np.concatenate(column) for column in zip(*parts, strict=True))
        matrix = from_largest(first, second, (size, size), vouched)
        return cls(entry_rows(matrix), matrix.indices, matrix.data)

    def take(self, rows: Bools | slice) -> "NamePairs":
        return NamePairs(self.first[rows], self.second[rows], self.vouched[rows])


def equal_names(lexicon: Lexicon) -> NamePairs:
    """Names with the same words. One that very many entities share is left to retrieval."""
    names = np.flatnonzero(lexicon.is_matchable)
    left, right = _join_sides(lexicon, names, lexicon.keys[names])
    pairs = NamePairs.of(names[left], names[right])
    return pairs.take(lexicon.are_comparable(pairs.first, pairs.second))


def anchors(lexicon: Lexicon, equal: NamePairs) -> tuple[Ints, Bools]:
    """Entity pairs whose equal names leave no doubt, and which entities equal labels settle."""
    sources, targets = lexicon.owner[equal.first], lexicon.owner[equal.second]
    labels = np.maximum(lexicon.scope[equal.first], lexicon.scope[equal.second]) == Scope.LABEL
    by_label = unambiguous(sources[labels], targets[labels])
    is_settled = np.zeros(lexicon.task.size, dtype=bool)
    is_settled[by_label] = True
    free = ~is_settled[sources] & ~is_settled[targets]
    return np.concatenate([by_label, unambiguous(sources[free], targets[free])]), is_settled


def unambiguous(sources: Ints, targets: Ints) -> Ints:
    """Rows of the pairs whose two entities are in no other pair."""
    pairs = np.column_stack(distinct_pairs(sources, targets))
    return pairs[(np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)]


def near_names(
    lexicon: Lexicon, word_links: csr_array, is_open: Bools, count: int
) -> Iterator[NamePairs]:
    """For each name of an open entity, the nearest names of the other side."""
    vectors = unit_rows(weigh_columns(lexicon.bags, lexicon.weights))
    itself = eye_array(len(lexicon.words), dtype=np.float32, format="csr")
    widening = itself + _LINKED_WORD_SHARE * word_links
    for asking, offered in both_ways(lexicon, is_open):
        rows, columns, cosines = _nearest(vectors[asking] @ widening, vectors[offered], count)
        near = cosines > _LEAST_COSINE
        yield in_order(asking[rows[near]], offered[columns[near]])


def both_ways(lexicon: Lexicon, is_open: Bools) -> Iterator[tuple[Ints, Ints]]:
    """The names of one side's open entities, and the other side's names of the same family."""
    for family in range(len(FAMILIES)):
        alike = lexicon.is_matchable & (lexicon.family == family)
        for side in (~lexicon.in_target, lexicon.in_target):
            asking = np.flatnonzero(alike & side & is_open[lexicon.owner])
            offered = np.flatnonzero(alike & ~side)
            if len(asking) and len(offered):
                yield asking, offered


def in_order(one: Ints, other: Ints) -> NamePairs:
    """The source's names have the lower numbers."""
    return NamePairs.of(np.minimum(one, other), np.maximum(one, other))


def near_vertices(lexicon: Lexicon, is_open: Bools, count: int) -> Iterator[NamePairs]:
    """Open entities whose vertex vectors are near: they may share a definition but no name."""
    task = lexicon.task
    sources = np.flatnonzero(is_open & ~task.in_target)
    targets = np.flatnonzero(is_open & task.in_target)
    counts = [
        vertex.text_counts(task.source, sources, 1 << 17),
        vertex.text_counts(task.target, targets - task.first_target, 1 << 17),
    ]
    weights = vertex.column_idf(counts)
    queries, items = (unit_rows(weigh_columns(side, weights)) for side in counts)
    for family in np.intersect1d(task.family[sources], task.family[targets]):
        asking, offered = task.family[sources] == family, task.family[targets] == family
        rows, columns, _ = _nearest(queries[asking], items[offered], count)
        yield NamePairs.of_entities(
            lexicon, np.column_stack([sources[asking][rows], targets[offered][columns]])
        )


def wordnet_synonyms(lexicon: Lexicon) -> csr_array:
    """Name by name: 1 for whole names that share their commonest sense, less for rarer senses."""
    is_short = lexicon.is_matchable & (lexicon.lengths <= _LONGEST_WORDNET_PHRASE)
    names = np.flatnonzero(is_short & (lexicon.bags @ (lexicon.wordnet_entries < 0) == 0))
    texts, text_of = numbered(lexicon.text[names].tolist())
    which, senses = wordnet().senses.of(wordnet().find(texts)[text_of])
    names, rank = names[which], place_in_run(which)
    left, right = _join_sides(lexicon, names, senses.astype(np.int64) * len(FAMILIES))
    closeness = 1 / (1 + (rank[left] + rank[right]) / 4)
    return from_largest(names[left], names[right], (len(lexicon),) * 2, closeness)


def _join_sides(lexicon: Lexicon, names: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Places in `names` of a source's and a target's name with one key and one family."""
    keys = keys + lexicon.family[names]
    sources = np.flatnonzero(~lexicon.in_target[names])
    targets = np.flatnonzero(lexicon.in_target[names])
    left, right = join(keys[sources], keys[targets], _MOST_PAIRS_PER_NAME)
    return sources[left], targets[right]
