"""What one source of text says about pairs of concepts."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontorank.adapters.arrays import Floats, Ints
from ontorank.adapters.evidence.hits import HitSource
from ontorank.relatedness.backoff import Counts, Reading, Wording
from ontorank.relatedness.contexts import ContextSource
from ontorank.relatedness.textual_kl import ContextModels

HALF_TRUSTED_HITS = 10
"""A concept with this many hits is half-way to being fully known to a source."""


class TextSource(NamedTuple):
    name: str
    hits: HitSource
    contexts: ContextSource | None  # a live service gives counts alone


class Finding(NamedTuple):
    """NaN where the source cannot say."""

    counts: Counts
    documents: int
    kl: Floats
    likeness: Floats
    trust: Floats  # in [0, 1], by the hits of the less known side


class Witness:
    """One source, ready to answer about the concepts of a wording."""

    def __init__(self, source: TextSource, wording: Wording) -> None:
        self.source = source
        self.reading = Reading(source.hits, wording, every_word=source.contexts is not None)

    @cached_property
    def models(self) -> ContextModels | None:
        contexts = self.source.contexts
        return None if contexts is None else ContextModels(contexts, self.reading)

    def finding(self, first: Ints, second: Ints, with_kl: bool = True) -> Finding:
        reading = self.reading
        kl = likeness = np.full(len(first), np.nan)
        if with_kl and self.models:
            kl, likeness = self.models.compare(first, second)
        unit_trust = reading.hits / (reading.hits + HALF_TRUSTED_HITS)
        whole = unit_trust[: len(reading.is_whole)]
        trust = whole + (1 - whole) * (reading.words @ unit_trust)
        least = np.minimum(trust[first], trust[second])
        return Finding(reading.counts(first, second), reading.documents, kl, likeness, least)
