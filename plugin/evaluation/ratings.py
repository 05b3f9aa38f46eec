"""How well scores agree with people's ratings of the same pairs."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.links import Links
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.numeric.correlation import pearson, spearman

_USUAL_SCALE_TOPS = (1, 4, 5, 7, 10, 50, 100)


class RatingScores(NamedTuple):
    pairs: int
    scored: int
    coverage: float
    pearson: float
    spearman: float
    compat: float
    scale: float  # the rating that Compat took for 1


def score_ratings(scores: Floats, ratings: Floats, scale: float | None = None) -> RatingScores:
    """Measure agreement on the pairs that have a score. `scale` is the highest possible rating."""
    if scale is None:
        highest = float(ratings.max(initial=0))
        scale = next((top for top in _USUAL_SCALE_TOPS if highest <= top), highest)
    known = np.isfinite(scores)
    scores, ratings = scores[known], ratings[known]
    return RatingScores(
        len(known),
        len(scores),
        len(scores) / max(len(known), 1),
        pearson(scores, ratings),
        spearman(scores, ratings),
        compat(scores, ratings / scale),
        scale,
    )


def scores_for(result: Links, reference: Links) -> Floats:
    """Return the result's score for each pair of the reference, in either order, or NaN."""
    scored = result.take(np.isfinite(result.scores))
    pairs, scores = scored.pairs(), scored.scores.tolist()
    score_of = dict(zip((pair[::-1] for pair in pairs), scores, strict=True))
    score_of.update(zip(pairs, scores, strict=True))
    return np.array([score_of.get(pair, np.nan) for pair in reference.pairs()], dtype=float)


def compat(scores: Floats, ratings: Floats) -> float:
    """Return mean(1 − |score − rating| / rating), both on [0, 1], without the ratings of 0."""
    rated = ratings > 0
    if not rated.any() or scores.min() < 0 or scores.max() > 1 + 1e-6:
        return np.nan
    return float(np.mean(1 - np.abs(scores[rated] - ratings[rated]) / ratings[rated]))
