"""The linear ranking SVM, in NumPy alone."""

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.arrays import Floats
from ontorank.adapters.errors import InputError, warn
from ontorank.learning.newton import TOLERANCE, newton
from ontorank.learning.pairs import Loss, Sample, listed_pairs
from ontorank.learning.spaces import FeatureSpace

DEFAULT_C = 1000.0


def fit_linear(
    features: Floats,
    pairs: ArrayLike,
    margins: ArrayLike = 1.0,
    weights: ArrayLike | None = None,
    *,
    C: float = DEFAULT_C,
    epsilon: float = 0.0,
    two_sided: bool = False,
    nonnegative: ArrayLike = False,
    prior: ArrayLike = 0.0,
) -> Floats:
    """The w that minimises ½‖w − prior‖² + C · the weighted mean loss of (higher, lower) rows."""
    sample = listed_pairs(pairs, margins, weights, len(features), C, Loss(epsilon, two_sided))
    return fit_sample(features, sample, nonnegative, prior)


def fit_sample(
    features: Floats, sample: Sample, nonnegative: ArrayLike = False, prior: ArrayLike | None = 0.0
) -> Floats:
    if not np.isfinite(features).all():
        raise InputError("features", "contain NaN or infinity")
    width = features.shape[1]
    start = np.zeros(width) + (0.0 if prior is None else prior)
    bounded = np.broadcast_to(nonnegative, width) & (start >= 0)
    solution = newton(FeatureSpace(np.asarray(features, dtype=np.float64), start, bounded), sample)
    if solution.gap > TOLERANCE:
        warn(f"the ranker did not converge: its duality gap is {solution.gap:.2g}")
    return solution.point
