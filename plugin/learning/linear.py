"""The linear ranking SVM, in NumPy alone."""

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.arrays import Floats
from ontorank.adapters.errors import InputError, warn
from ontorank.learning.pairs import Loss, listed_pairs
from ontorank.learning.solving import linear_basis, shortfall, solve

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
    if not np.isfinite(features).all():
        raise InputError("features", "contain NaN or infinity")
    sample = listed_pairs(pairs, margins, weights, len(features), C, Loss(epsilon, two_sided))
    basis = linear_basis(np.asarray(features, dtype=np.float64), nonnegative, prior)
    solution = solve(basis.space, sample)
    if problem := shortfall(solution):
        warn(problem)
    return basis.function(solution.point)
