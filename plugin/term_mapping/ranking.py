"""From a ranker's scores to the probability that each candidate is a text's term."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints, group_max
from ontorank.learning.calibration import Logistic
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model, load_model

JOB = "map"
MODEL = Path(__file__).with_name("model.json")

_FREEDOM = 0.03  # how far a weight is expected to move, per spread of its feature


@cache
def shipped_model() -> Model:
    return load_model(MODEL, JOB)


def probabilities(model: Model, text: Ints, scores: Floats) -> Floats:
    """Share a probability of 1 among each text's candidates and "no term", which scores 0.

    Two terms that fit equally well therefore get a half each, at most.
    """
    assert isinstance(model.calibration, Logistic)
    log_odds = model.calibration.slope * scores.astype(np.float64) + model.calibration.intercept
    largest = group_max(text, log_odds, int(text.max(initial=-1)) + 1)[text]
    odds = np.exp(log_odds - largest)
    return odds / (np.bincount(text, odds)[text] + np.exp(-largest))


def calibrated(model: Model, examples: Examples) -> Model:
    """Return the model with the slope and intercept under which `probabilities` fit best."""
    from scipy.optimize import minimize

    real = examples.take(examples.is_candidate)
    _, first, text = np.unique(np.asarray(real.groups), return_index=True, return_inverse=True)
    scores, has_term = model.score(real.features), np.bincount(text, real.labels) > 0

    def with_line(line: Floats) -> Model:
        return replace(model, calibration=Logistic(*line.tolist()))

    def loss(line: Floats) -> float:
        chances = probabilities(with_line(line), text, scores)
        right, none = np.bincount(text, chances * real.labels), 1 - np.bincount(text, chances)
        truth = np.where(has_term, right, none).clip(min=1e-9)
        return -float(np.average(np.log(truth), weights=real.row_weights[first]))

    return with_line(minimize(loss, [1.0, 0.0], method="Nelder-Mead", tol=1e-3).x)


def adapted(model: Model, text: Ints, features: Floats, wanted: Floats) -> Model:
    """Return the model with its weights moved towards giving each candidate a `wanted` probability.

    This maximises the likelihood under `probabilities`, with the model's own weights as the centre
    of a Gaussian prior. A weight that is not negative stays so.
    """
    from scipy.optimize import Bounds, minimize

    assert isinstance(model.calibration, Logistic)
    if not len(text) or model.weights is None or model.scales is None:
        return model
    terms, slope = model.terms(features), model.calibration.slope
    before, steps = terms @ model.weights, _FREEDOM / model.scales
    design, without_term = terms * steps, 1 - np.bincount(text, wanted)

    def loss(moves: Floats) -> tuple[float, Floats]:
        chances = probabilities(model, text, before + design @ moves)
        likelihood = wanted @ np.log(chances.clip(min=1e-300))
        likelihood += without_term @ np.log((1 - np.bincount(text, chances)).clip(min=1e-15))
        return moves @ moves / 2 - likelihood, slope * (chances - wanted) @ design + moves

    least = (np.minimum(model.weights, 0) - model.weights) / steps
    least[model.weights < 0] = -np.inf
    found = minimize(loss, np.zeros(len(steps)), jac=True, method="L-BFGS-B", bounds=Bounds(least))
    return replace(model, weights=model.weights + steps * found.x)
