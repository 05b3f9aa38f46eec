"""The ranker's weights, moved by a few judged pairs.

People judge the hard pairs and the mistakes, so their answers are one-sided: retrained on "all
these are wrong", a ranker would reject everything. Here every pair that nobody judged votes for
the confidence that it has, and the weights take Newton steps on the calibrated likelihood.
"""

from dataclasses import replace

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.learning.calibration import Logistic
from ontorank.learning.model import Model

_UNJUDGED_WEIGHT = 100  # together they weigh no more than 400 judged toss-ups
_FREEDOM = 0.08  # how far a weight is expected to move, per spread of its feature
_STEPS = 8


def adapted(model: Model, features: Floats, is_judged: Bools, is_right: Bools) -> Model:
    """A kernel model has no weights to move, and stays as it is."""
    start, scales, calibration = model.weights, model.scales, model.calibration
    if start is None or scales is None or not isinstance(calibration, Logistic):
        return model
    before = model.predict(features)
    labels = np.where(is_judged, is_right, before)
    votes = np.where(
        is_judged, 1, _UNJUDGED_WEIGHT / max(float(before @ (1 - before)), _UNJUDGED_WEIGHT)
    )
    stiffness, design = np.square(scales / _FREEDOM), features * calibration.slope
    weights = start
    for _ in range(_STEPS):
        now = calibration(features @ weights)
        curvature = (design.T * (votes * now * (1 - now))) @ design + np.diag(stiffness)
        pull = (votes * (labels - now)) @ design - stiffness * (weights - start)
        weights = weights + np.linalg.solve(curvature, pull)
    return replace(model, weights=np.maximum(weights, np.minimum(start, 0)))
