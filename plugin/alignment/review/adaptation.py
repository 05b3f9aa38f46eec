"""Adapting the ranker's weights to a few judged pairs.

People judge the hard pairs and the mistakes, so their answers are one-sided: retrained on "all
these are wrong", a ranker would reject everything. Here every pair that nobody judged votes for
the confidence that it has, and the weights take Newton steps on the calibrated likelihood.
"""

from dataclasses import replace

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.adapters.runtime.blas import blas_threads_for
from ontorank.learning.calibration import Logistic
from ontorank.learning.model import Model

_UNJUDGED_WEIGHT = 100  # together they weigh no more than 400 judged toss-ups
_FREEDOM = 0.08  # how far a weight is expected to move, per spread of its feature
_LEAST_DOUBT = 0.005
_STEPS, _LONGEST_STEP = 8, 2  # The length is in log odds.


def adapted(model: Model, features: Floats, is_judged: Bools, is_right: Bools) -> Model:
    """Return the model with its weights moved. A kernel model has none, and stays as it is."""
    start, scales, calibration = model.weights, model.scales, model.calibration
    if start is None or scales is None or not isinstance(calibration, Logistic):
        return model
    before = model.predict(features)
    # A pair that is all but certain has no vote worth counting.
    rows = np.flatnonzero(is_judged | (before * (1 - before) > _LEAST_DOUBT))
    before, features = before[rows], model.terms(features[rows]).astype(np.float64)
    is_judged, is_right = is_judged[rows], is_right[rows]
    labels = np.where(is_judged, is_right, before)
    votes = np.where(
        is_judged, 1, _UNJUDGED_WEIGHT / max(float(before @ (1 - before)), _UNJUDGED_WEIGHT)
    )
    stiffness, design = np.square(scales / _FREEDOM), features * calibration.slope
    weights = start
    with blas_threads_for(features.size):
        for _ in range(_STEPS):
            now = calibration(features @ weights)
            curvature = (design.T * (votes * now * (1 - now))) @ design + np.diag(stiffness)
            negative_gradient = (votes * (labels - now)) @ design - stiffness * (weights - start)
            step = np.linalg.solve(curvature, negative_gradient)
            # Newton's step overshoots where the ranker was sure and wrong, so it is kept short.
            weights = weights + step / max(np.abs(design @ step).max(initial=0) / _LONGEST_STEP, 1)
    return replace(model, weights=np.maximum(weights, np.minimum(start, 0)))
