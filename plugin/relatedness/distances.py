"""The paper's two distances, and our normalisation of the second, as functions of arrays."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints


def google_distance(first: Ints, second: Ints, both: Ints, documents: int) -> Floats:
    """Return the Normalized Google Distance in [0, 1], from the hits of two terms and of both.

    Terms that never meet are at distance 1. The distance of a term without hits is NaN.
    """
    fewer, more = np.minimum(first, second), np.maximum(first, second)
    # A live service gives each count at another moment, so they may disagree.
    both = np.minimum(both, fewer)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.log(more / both) / np.log(np.maximum(documents, more) / fewer)
    distance = np.where(both == more, 0.0, np.minimum(distance, 1.0))
    return np.where(fewer > 0, distance, np.nan)


def symmetric_kl(p: Floats, q: Floats) -> Floats:
    """Return formula (4), in base 10, between positive distributions along the last axis."""
    return np.sum((p - q) * (np.log10(p) - np.log10(q)), axis=-1)


def normalised_kl(
    between: Floats, first_to_whole: Floats, second_to_whole: Floats, lowest: float = 0.0
) -> Floats:
    """Return the similarity 1 − J(p, q) / (J(p, b) + J(q, b)), where b is a fixed, broad model.

    Raw KL mostly measures how sparse the two models are, and so do their distances from b. The
    result is clipped to [`lowest`, 1].
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        similarity = 1 - between / (first_to_whole + second_to_whole)
    return np.where(between == 0, 1.0, np.clip(similarity, lowest, 1.0))
