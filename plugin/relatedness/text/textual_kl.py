"""The context words of concepts, in a corpus and in WordNet, and formula (4) between them.

A model is p = λc + (1 − λ)b, with c the concept's sparse context and b the background. With the
lift v = log(p / (1 − λ)b), which is as sparse as c,

    J(p, p′) = λ (c·v + c′·v′ − c·v′ − c′·v)        J(p, b) = λ (c·v − b·v)
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from ontorank.adapters.evidence.corpus.index import CorpusIndex
from ontorank.adapters.evidence.corpus.segments import Phrases
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.wordnet.database import NOUN, Glosses
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    pair_keys,
    place_in_run,
    split_keys,
)
from ontorank.adapters.numeric.sparse import (
    column_counts,
    entry_rows,
    from_entries,
    heaviest,
    row_sums,
    scaled_rows,
    shares,
    unit_rows,
    weigh_columns,
    with_data,
)
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.adapters.text.idf import idf
from ontorank.relatedness.distances import normalised_kl
from ontorank.relatedness.text.backoff import HitCounts


class ContextSource(Protocol):
    """A source that can tell which words occur around a concept."""

    background: Floats  # the distribution of context words in the whole source
    strength: float  # the share of a concept's own counts in its model; the rest is background
    mixes_words: bool  # whether a phrase that has hits takes contexts from its words too

    def counts(self, concepts: Sequence[Concept], hits: Ints) -> csr_array:
        """Return a matrix of concepts by the counts of their context words."""

    def whole_shares(self, hits: Ints) -> Floats:
        """Return the weight of a phrase's own contexts, against those of its words, by its hits."""


class CorpusContexts:
    """The words within `REACH` words of a concept, but for the very commonest and the rarest."""

    REACH = 15
    MOST_OCCURRENCES = 1000  # of a commoner concept, an even sample is as good
    strength, mixes_words = 0.01, True

    def __init__(self, index: CorpusIndex) -> None:
        self.index = index
        # Function words lead every list, but a small vocabulary has few of them.
        skipped = min(200, len(index.common_keys) // 50)
        self._keys, counts = index.common_keys[skipped:], index.common_counts[skipped:]
        self.background: Floats = (counts / max(counts.sum(), 1)).astype(np.float32)

    def counts(self, concepts: Sequence[Concept], hits: Ints) -> csr_array:
        phrases, strides = Phrases(concepts), np.maximum(hits // self.MOST_OCCURRENCES, 1)
        cells: list[Ints] = []
        with self.index.checked():
            for segment, column_of in zip(self.index.segments, self._columns, strict=True):
                found, places = segment.find(phrases)
                sample = (place_in_run(found) + len(cells)) % strides[phrases.concepts[found]] == 0
                found, places = found[sample], places[sample]
                near, words = segment.words_around(places, phrases.lengths[found], self.REACH)
                columns = column_of[words]
                cells.append(pair_keys(phrases.concepts[found][near], columns)[columns >= 0])
        distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
        shape = (len(concepts), len(self._keys))
        return from_entries(*split_keys(distinct), shape, counts.astype(np.float32))

    def whole_shares(self, hits: Ints) -> Floats:
        return hits / (hits + 4)

    @cached_property
    def _columns(self) -> list[Ints]:
        """For each segment, the column of each of its words, or -1."""
        order = np.argsort(self._keys)
        columns: list[Ints] = []
        for segment in self.index.segments:
            column_of = np.full(len(segment.keys) + 1, -1, np.int32)
            column_of[segment.numbers_of(self._keys[order])] = order
            columns.append(column_of)
        return columns


class GlossContexts:
    """The stems in the synonym sets near a concept: its senses, their links, and its mentions."""

    # These constants were chosen on the rated pairs of MEN.
    SKIPPED_STEMS, STEMS = 50, 20_000
    HYPERNYM_WEIGHT, MENTION_WEIGHT, NOUN_WEIGHT, SECOND_STEP = 0.3, 3, 3, 0.4
    SYNSETS = 500  # the most that are kept after the first step
    strength, mixes_words = 0.1, True

    def __init__(self) -> None:
        self.source = source = Glosses()
        lexicon = source.lexicon
        synsets = source.document_count()
        parents, others = lexicon.hypernyms.matrix(synsets), lexicon.neighbours.matrix(synsets)
        self._links = (
            self.HYPERNYM_WEIGHT * shares(parents)
            + shares(csr_array(parents.T))
            + shares(csr_array(others + others.T))
        )
        parts = lexicon.parts_of_speech[source.senses.indices]
        order = place_in_run(entry_rows(source.senses) * 4 + parts)
        likelihood = np.sqrt((lexicon.sense_counts + 1) / (order + 1))
        self._senses = with_data(
            source.senses, likelihood * np.where(parts == NOUN, self.NOUN_WEIGHT, 1)
        )

        texts = csr_array(source.glosses + source.senses.T)
        uses = np.bincount(lexicon.stems, column_counts(texts), len(lexicon.stems))
        stems = np.argsort(-uses, kind="stable")[self.SKIPPED_STEMS : self.STEMS]
        columns = from_entries(stems, np.arange(len(stems)), (len(uses), len(stems)))
        weights = np.sqrt(idf(uses[stems], synsets, smooth=False))
        texts = texts @ weigh_columns(columns, weights)[lexicon.stems]
        self._texts = scaled_rows(texts, np.maximum(row_sums(texts), 1) ** -0.5)
        totals = np.bincount(self._texts.indices, self._texts.data, len(stems))
        self.background: Floats = (totals / totals.sum()).astype(np.float32)

    def counts(self, concepts: Sequence[Concept], hits: Ints) -> csr_array:
        lemmas = self.source.lemmas(concepts)
        senses, mentions = shares(lemmas @ self._senses), shares(lemmas @ self.source.mentions)
        near = heaviest(
            senses + senses @ self._links + self.MENTION_WEIGHT * mentions, self.SYNSETS
        )
        near.sort_indices()
        near = heaviest(near + self.SECOND_STEP * (near @ self._links), 2 * self.SYNSETS)
        near.sort_indices()
        return near @ self._texts

    def whole_shares(self, hits: Ints) -> Floats:
        return np.where(hits > 0, 0.75, 0)


gloss_contexts = cache(GlossContexts)


CONTEXT_WORDS = 400
"""A model keeps the context words that set it furthest from the background."""
LOWEST_SIMILARITY = -0.02
"""Contexts that share less than chance would have it fall a little below 0."""

_UNITS_PER_BLOCK = 256
_CONCEPTS_PER_BLOCK = 512
_PAIRS_PER_BLOCK = 4096


class ContextModels:
    """A unigram model of the contexts of each unit of `counts`: each concept, then each word.

    A phrase's own contexts are mixed with those of its words.
    """

    def __init__(self, source: ContextSource, counts: HitCounts) -> None:
        self._source = source
        has_words = np.diff(counts.words.indptr) > 0
        of_wholes = source.whole_shares(counts.hits[: len(has_words)])
        self._concept_count = len(has_words)
        concepts = counts.mixture(np.where(has_words, of_wholes, counts.is_whole))
        words = eye_array(len(counts.units), dtype=np.float32, format="csr")[len(has_words) :]
        mixture = vstack([concepts, words], format="csr")
        used = np.flatnonzero((column_counts(mixture) > 0) & (counts.hits > 0))
        blocks = [
            ([counts.units[unit] for unit in used[rows]], counts.hits[used[rows]])
            for rows in row_blocks(len(used), _UNITS_PER_BLOCK)
        ]
        units = self._stacked(_contexts, blocks, source)
        weights = mixture[:, used]
        mixtures = [weights[rows] for rows in row_blocks(weights.shape[0], _CONCEPTS_PER_BLOCK)]
        # Context + i · lift: the imaginary part of one product of two rows is then c·v′ + c′·v.
        self._models = self._stacked(_models, mixtures, units, source)
        lifts = with_data(self._models, self._models.data.imag)
        self._own = row_sums(self._kl_terms())
        self._to_whole = self._own - lifts @ source.background
        self.is_known: Bools = np.diff(self._models.indptr) > 0

    def _stacked(
        self, function: Callable[..., csr_array], blocks: Sequence[object], *shared: object
    ) -> csr_array:
        # Local, since the source may be a file mapped into this process.
        parts = map_blocks(function, blocks, *shared, what="modelling contexts", local=True)
        none = csr_array(np.zeros((0, len(self._source.background)), np.float32))
        return vstack([none, *parts], format="csr")

    def profiles(self, size: int) -> csr_array:
        """Return a unit vector of each concept's `size` most distinctive context words."""
        return unit_rows(heaviest(self._kl_terms()[: self._concept_count], size).sqrt())

    def _kl_terms(self) -> csr_array:
        """Return what each context word adds to a concept's distance from the background."""
        return with_data(self._models, self._models.data.real * self._models.data.imag)

    def compare(self, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """Return each pair's symmetric and normalised KL, or NaN where a side has no context."""
        keys = pair_keys(np.minimum(first, second), np.maximum(first, second))
        keys, numbers = np.unique(keys, return_inverse=True)
        blocks = [split_keys(keys[rows]) for rows in row_blocks(len(keys), _PAIRS_PER_BLOCK)]
        crossed = map_blocks(_crossed, blocks, self._models, what="comparing contexts", local=True)
        shared = np.concatenate([np.zeros(0), *crossed])[numbers]
        between = self._own[first] + self._own[second] - shared
        between = np.where(first == second, 0, np.maximum(between, 0))
        between[~(self.is_known[first] & self.is_known[second])] = np.nan
        to_whole = self._to_whole[first], self._to_whole[second]
        similarity = normalised_kl(between, *to_whole, lowest=LOWEST_SIMILARITY)
        return between * self._source.strength / np.log(10), similarity


def context_lifts(source: ContextSource, concepts: Sequence[Concept]) -> csr_array:
    """Return each concept's lifts v, scaled so that its own context c has c·v = 1."""
    contexts = _trimmed(source.counts(concepts, np.ones(len(concepts), np.int64)), source)
    lifts = with_data(contexts, _lifts(contexts, source))
    return scaled_rows(lifts, 1 / np.maximum(row_sums(lifts.multiply(contexts)), 1e-30))


def _lifts(contexts: csr_array, source: ContextSource) -> Floats:
    """Return the lift v of each stored entry, as this module's docstring defines it."""
    odds = source.strength / (1 - source.strength)
    return np.log1p(odds * contexts.data / source.background[contexts.indices])


def _trimmed(counts: csr_array, source: ContextSource) -> csr_array:
    """Return each row as a distribution over its CONTEXT_WORDS most distinctive words."""
    contexts = shares(counts)
    contexts = heaviest(contexts, CONTEXT_WORDS, contexts.data * _lifts(contexts, source))
    contexts.sort_indices()
    return shares(contexts)


def _contexts(block: tuple[list[Concept], Ints], source: ContextSource) -> csr_array:
    return _trimmed(source.counts(*block), source)


def _models(weights: csr_array, units: csr_array, source: ContextSource) -> csr_array:
    contexts = _trimmed(weights @ units, source)
    data = contexts.data + np.complex64(1j) * _lifts(contexts, source)
    return csr_array((data, contexts.indices, contexts.indptr), shape=contexts.shape)


def _crossed(pairs: tuple[Ints, Ints], models: csr_array) -> Floats:
    return row_sums(models[pairs[0]].multiply(models[pairs[1]])).imag
