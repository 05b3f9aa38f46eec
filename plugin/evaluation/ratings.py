"""How well scores agree with people's ratings of the same pairs."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.numeric.correlation import pearson, spearman

_USUAL_SCALE_TOPS = (1, 4, 5, 7, 10, 50, 100)


def score_ratings(scores: Floats, ratings: Floats, scale: float | None = None) -> dict[str, float]:
    """Measure agreement on the pairs that have a score. `scale` is the highest possible rating."""
    if scale is None:
        highest = float(ratings.max(initial=0))
        scale = next((top for top in _USUAL_SCALE_TOPS if highest <= top), highest)
    known = np.isfinite(scores)
    scores, ratings = scores[known], ratings[known]
    counts = {"pairs": len(known), "scored": len(scores), "coverage": known.mean().item()}
    correlations = {"pearson": pearson(scores, ratings), "spearman": spearman(scores, ratings)}
    return counts | correlations | {"compat": compat(scores, ratings / scale), "scale": scale}


def compat(scores: Floats, ratings: Floats) -> float:
    """Return mean(1 − |score − rating| / rating), both on [0, 1], without the ratings of 0."""
    rated = ratings > 0
    if not rated.any() or scores.min() < 0 or scores.max() > 1 + 1e-6:
        return np.nan
    return float(np.mean(1 - np.abs(scores[rated] - ratings[rated]) / ratings[rated]))
