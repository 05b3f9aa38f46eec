"""Each source's distances between concepts, and the ranker's features that are made of them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError
from ontorank.adapters.evidence.hits import HitSource
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.relatedness.text.backoff import HitCounts, NameWords
from ontorank.relatedness.text.textual_kl import LOWEST_SIMILARITY, ContextModels, ContextSource

HALF_TRUSTED_HITS = 10
"""A concept with this many hits is half-way to being fully known to a source."""


class TextSource(NamedTuple):
    """A named source of hit counts and, if it has running text, of contexts."""

    name: str
    hits: HitSource
    contexts: ContextSource | None  # a live service gives counts alone


class SourceMeasures(NamedTuple):
    """One source's distances for some pairs. They are NaN where the source cannot say."""

    parts: dict[str, NDArray[Any]]  # the counts and distances that `--explain` shows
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
        both, distance = counts.of_pairs(first, second)
        parts: dict[str, NDArray[Any]] = {
            "hits_subject": counts.hits[first],
            "hits_object": counts.hits[second],
            "hits_both": both,
            "documents": np.full(len(both), counts.documents),
            "ngd": distance,
        }
        similarity = np.full(len(first), np.nan)
        if with_kl and self.models:
            parts["kl"], similarity = self.models.compare(first, second)
            parts["kl_normalised"] = np.maximum(similarity, 0)

        def least(of_units: Floats) -> Floats:
            whole = of_units[: len(counts.is_whole)]
            of_concepts = whole + (1 - whole) * (counts.words @ of_units)
            return np.minimum(of_concepts[first], of_concepts[second])

        trust = least(counts.hits / (counts.hits + HALF_TRUSTED_HITS))
        return SourceMeasures(parts, similarity, least(np.sign(counts.hits)), trust)


JOB = "relate"
WORDNET = "wordnet"
CORPUS_FEATURES = ("corpus_ngd", "corpus_kl")
FEATURES = ("wordnet_ngd", "wordnet_kl", *CORPUS_FEATURES, "embeddings")


Reliance: TypeAlias = tuple[Sequence[str], Floats]
"""Some features, and how far each pair can rely on them, from 0 to 1."""


def text_features(measured: Mapping[str, SourceMeasures]) -> dict[str, Floats]:
    """Return features that rise with relatedness. Sources but WordNet are averaged by trust."""
    features = _features("wordnet", [measured[WORDNET]])
    if others := [measures for name, measures in measured.items() if name != WORDNET]:
        features |= _features("corpus", others)
    return features


def reliances(measured: Mapping[str, SourceMeasures]) -> list[Reliance]:
    """Return how far each pair's features are backed by whole words and many hits."""
    found: list[Reliance] = [(("wordnet_kl",), measured[WORDNET].coverage)]
    if doubts := [1 - measures.trust for name, measures in measured.items() if name != WORDNET]:
        found.append((CORPUS_FEATURES, 1 - np.prod(doubts, axis=0)))
    return found


def hedged_scores(
    model: Model, features: Mapping[str, Floats], doubtful: Sequence[Reliance]
) -> Floats:
    """Return the ranker's scores, each moved towards what it is without the unreliable features."""
    if not doubtful:
        return model.score(model.select(features))
    (names, share), *rest = doubtful
    scores = hedged_scores(model, features, rest)
    missing = dict.fromkeys(names, np.full(len(scores), np.nan))
    without = hedged_scores(model, {**features, **missing}, rest)
    return np.where(np.isnan(without), scores, share * scores + (1 - share) * without)


def _features(name: str, measured: Sequence[SourceMeasures]) -> dict[str, Floats]:
    trusts = np.array([measures.trust for measures in measured])

    def mean(rows: list[Floats]) -> Floats:
        weights = np.where(np.isnan(rows), 0, trusts)
        with np.errstate(invalid="ignore"):
            return np.nansum(weights * rows, axis=0) / weights.sum(axis=0)

    # Ratings rise steeply with the first shared contexts, and slowly after that.
    rooted = [np.sqrt(measures.similarity - LOWEST_SIMILARITY) for measures in measured]
    nearness = [1 - measures.parts["ngd"] for measures in measured]
    return {f"{name}_ngd": mean(nearness), f"{name}_kl": mean(rooted)}


def rated_examples(features: Mapping[str, Floats], ratings: Floats, source: str) -> Examples:
    """Return the pairs that have both a rating and evidence, with the ratings scaled to [0, 1]."""
    names = [name for name, column in features.items() if not np.isnan(column).all()]
    usable = np.isfinite(ratings) & np.isfinite(list(features.values())).any(axis=0)
    ratings = ratings[usable]
    if len(np.unique(ratings)) < 2:
        raise InputError(source, "needs pairs that some source knows, and not all rated alike")
    ratings = ratings - min(ratings.min(), 0)
    table = np.column_stack([features[name] for name in names])[usable]
    labels = ratings / ratings.max()
    return Examples(JOB, names, table, labels, trained_on=source, nonnegative=names, impute=True)
