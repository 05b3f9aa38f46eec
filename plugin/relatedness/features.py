"""Turns the sources' distances into the ranker's features, and into what `--explain` shows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.numeric.arrays import Floats
from ontorank.learning.model import Model
from ontorank.relatedness.text.sources import SourceMeasures
from ontorank.relatedness.text.textual_kl import LOWEST_SIMILARITY

WORDNET = "wordnet"
CORPUS_FEATURES = ("corpus_ngd", "corpus_kl")
FEATURES = ("wordnet_ngd", "wordnet_kl", *CORPUS_FEATURES, "embeddings")


class Reliance(NamedTuple):
    """How far some features can be relied on."""

    features: Sequence[str]
    share: Floats  # in [0, 1], for each pair


def text_features(measured: Mapping[str, SourceMeasures]) -> dict[str, Floats]:
    """Return features that rise with relatedness. Sources but WordNet are averaged by trust."""
    features = _features("wordnet", [measured[WORDNET]])
    if others := [measures for name, measures in measured.items() if name != WORDNET]:
        features |= _features("corpus", others)
    return features


def reliances(measured: Mapping[str, SourceMeasures]) -> list[Reliance]:
    """Return how far each pair's features are backed by whole words and many hits."""
    found = [Reliance(("wordnet_kl",), measured[WORDNET].coverage)]
    if doubts := [1 - measures.trust for name, measures in measured.items() if name != WORDNET]:
        found.append(Reliance(CORPUS_FEATURES, 1 - np.prod(doubts, axis=0)))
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
    nearness = [1 - measures.counts.distance for measures in measured]
    return {f"{name}_ngd": mean(nearness), f"{name}_kl": mean(rooted)}


def shown_parts(name: str, measures: SourceMeasures, with_kl: bool) -> dict[str, NDArray[Any]]:
    """Return one source's counts and distances as named columns."""
    counts = measures.counts
    parts = {
        "hits_subject": counts.first,
        "hits_object": counts.second,
        "hits_both": counts.both,
        "documents": np.full(len(counts.both), measures.documents),
        "ngd": counts.distance,
    }
    if with_kl:
        parts |= {"kl": measures.kl, "kl_normalised": np.maximum(measures.similarity, 0)}
    return {f"{name}_{part}": column for part, column in parts.items()}
