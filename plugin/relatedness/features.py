"""From what the sources found to the ranker's features, and to the parts that a user can see."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.arrays import Floats
from ontorank.relatedness.sources import Finding
from ontorank.relatedness.textual_kl import LOWEST_LIKENESS

WORDNET = "wordnet"
CORPUS_FEATURES = ("corpus_ngd", "corpus_kl")
FEATURES = ("wordnet_ngd", "wordnet_kl", *CORPUS_FEATURES, "embeddings")


def text_features(findings: Mapping[str, Finding]) -> dict[str, Floats]:
    """Higher is more related. The sources other than WordNet are averaged by their trust."""
    features = _features("wordnet", [findings[WORDNET]])
    if others := [finding for name, finding in findings.items() if name != WORDNET]:
        features |= _features("corpus", others)
    return features


def _features(name: str, findings: Sequence[Finding]) -> dict[str, Floats]:
    trusts = np.array([finding.trust for finding in findings])

    def mean(rows: list[Floats]) -> Floats:
        weights = np.where(np.isnan(rows), 0, trusts)
        with np.errstate(invalid="ignore"):
            return np.nansum(weights * rows, axis=0) / weights.sum(axis=0)

    # Ratings rise steeply with the first shared contexts, and slowly after that.
    rooted = [np.sqrt(finding.likeness - LOWEST_LIKENESS) for finding in findings]
    nearness = [1 - finding.counts.distance for finding in findings]
    return {f"{name}_ngd": mean(nearness), f"{name}_kl": mean(rooted)}


def shown_parts(name: str, finding: Finding, with_kl: bool) -> dict[str, NDArray[Any]]:
    counts = finding.counts
    parts = {
        "hits_subject": counts.first,
        "hits_object": counts.second,
        "hits_both": counts.both,
        "documents": np.full(len(counts.both), finding.documents),
        "ngd": counts.distance,
    }
    if with_kl:
        parts |= {"kl": finding.kl, "kl_normalised": np.maximum(finding.likeness, 0)}
    return {f"{name}_{part}": column for part, column in parts.items()}
