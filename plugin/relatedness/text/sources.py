"""What one source of text says about pairs of concepts."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontorank.adapters.evidence.hits import HitSource
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.relatedness.text.backoff import HitCounts, NameWords, PairCounts
from ontorank.relatedness.text.contexts import ContextSource
from ontorank.relatedness.text.textual_kl import ContextModels

HALF_TRUSTED_HITS = 10
"""A concept with this many hits is half-way to being fully known to a source."""


class TextSource(NamedTuple):
    """A named source of hit counts and, if it has running text, of contexts."""

    name: str
    hits: HitSource
    contexts: ContextSource | None  # a live service gives counts alone


class SourceMeasures(NamedTuple):
    """One source's distances for some pairs. They are NaN where the source cannot say."""

    counts: PairCounts
    documents: int
    kl: Floats
    similarity: Floats
    # Both in [0, 1], and of the less known side:
    coverage: Floats  # how much of its name the source has
    trust: Floats  # the same, and how often


class SourceEvidence:
    """What one source knows of some concepts, ready for any pairs of them."""

    def __init__(self, source: TextSource, name_words: NameWords) -> None:
        self.source = source
        self.counts = HitCounts(source.hits, name_words, every_word=source.contexts is not None)

    @cached_property
    def models(self) -> ContextModels | None:
        contexts = self.source.contexts
        return None if contexts is None else ContextModels(contexts, self.counts)

    def measure(self, first: Ints, second: Ints, with_kl: bool = True) -> SourceMeasures:
        counts = self.counts
        kl = similarity = np.full(len(first), np.nan)
        if with_kl and self.models:
            kl, similarity = self.models.compare(first, second)

        def least(of_units: Floats) -> Floats:
            whole = of_units[: len(counts.is_whole)]
            of_concepts = whole + (1 - whole) * (counts.words @ of_units)
            return np.minimum(of_concepts[first], of_concepts[second])

        coverage = least(np.sign(counts.hits))
        trust = least(counts.hits / (counts.hits + HALF_TRUSTED_HITS))
        hits = counts.of_pairs(first, second)
        return SourceMeasures(hits, counts.documents, kl, similarity, coverage, trust)
