"""The context words of a concept, in a corpus and in WordNet."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.corpus.index import CorpusIndex
from ontorank.adapters.evidence.corpus.segments import Phrases
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.wordnet.database import NOUN
from ontorank.adapters.evidence.wordnet.glosses import Glosses, glosses
from ontorank.adapters.numeric.arrays import Floats, Ints, pair_keys, place_in_run, split_keys
from ontorank.adapters.numeric.sparse import (
    column_counts,
    entry_rows,
    from_entries,
    heaviest,
    row_sums,
    scaled_rows,
    shares,
    weigh_columns,
    with_data,
)
from ontorank.adapters.text.idf import idf


class ContextSource(Protocol):
    """A source that can tell which words occur around a concept."""

    background: Floats  # the distribution of context words in the whole source
    strength: float  # the share of a concept's own counts in its model; the rest is background

    def counts(self, concepts: Sequence[Concept], hits: Ints) -> csr_array:
        """Return a matrix of concepts by the counts of their context words."""

    def whole_shares(self, hits: Ints) -> Floats:
        """Return the weight of a phrase's own contexts, against those of its words, by its hits."""


class CorpusContexts:
    """The words within `REACH` words of a concept, but for the very commonest and the rarest."""

    REACH = 15
    MOST_OCCURRENCES = 1000  # of a commoner concept, an even sample is as good
    strength = 0.01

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
    strength = 0.1

    def __init__(self, source: Glosses) -> None:
        self._source, lexicon = source, source.lexicon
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
        lemmas = self._source.lemmas(concepts)
        senses, mentions = shares(lemmas @ self._senses), shares(lemmas @ self._source.mentions)
        near = heaviest(
            senses + senses @ self._links + self.MENTION_WEIGHT * mentions, self.SYNSETS
        )
        near.sort_indices()
        near = heaviest(near + self.SECOND_STEP * (near @ self._links), 2 * self.SYNSETS)
        near.sort_indices()
        return near @ self._texts

    def whole_shares(self, hits: Ints) -> Floats:
        return np.where(hits > 0, 0.75, 0)


@cache
def gloss_contexts() -> GlossContexts:
    return GlossContexts(glosses())
