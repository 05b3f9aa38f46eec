"""From a job's examples to a model."""

from dataclasses import replace

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.learning.calibration import Logistic, Monotone
from ontorank.learning.examples import Examples
from ontorank.learning.imputation import Imputer
from ontorank.learning.linear import DEFAULT_C, fit_sample
from ontorank.learning.model import Model
from ontorank.learning.pairs import Loss
from ontorank.learning.ranked_groups import ranked_groups


def train(
    examples: Examples, C: float = DEFAULT_C, epsilon: float = 0.0, two_sided: bool = False
) -> Model:
    examples = examples.take(~np.isnan(examples.features).all(axis=1))
    features, imputer = examples.features.astype(np.float64), None
    if examples.impute or np.isnan(features).any():
        imputer = Imputer.fit(features)
        features = imputer.fill(features)
    scales = np.where(features.std(axis=0) > 1e-9, features.std(axis=0), 1.0)
    labels = examples.labels.astype(np.float64)
    unit = labels / (np.ptp(labels) or 1.0)
    sample = ranked_groups(unit, examples.groups, C, Loss(epsilon, two_sided))
    bounded = [name in examples.nonnegative for name in examples.feature_names]
    weights = fit_sample(features / scales, sample, bounded) / scales
    real = examples.is_candidate
    kind = Logistic if examples.is_binary else Monotone
    calibration = kind.fit((features @ weights)[real], labels[real])
    names = tuple(examples.feature_names)
    return Model(
        examples.job, names, weights, calibration, examples.trained_on, scales,
        imputer=imputer, settings=examples.settings,
    )  # fmt: skip


def refit(model: Model, examples: Examples, strength: float = 1.0) -> Model:
    """The model moved towards a few more examples. More of them, or of `strength`, move it more."""
    if model.weights is None:
        raise OntorankError("only a linear model can learn from further examples")
    scales = np.ones(len(model.weights)) if model.scales is None else model.scales
    features = model.imputer.fill(examples.features) if model.imputer else examples.features
    sample = ranked_groups(examples.labels, examples.groups, 1.0, Loss())
    sample = replace(sample, cost=0.01 * strength)
    bounded = [name in examples.nonnegative for name in examples.feature_names]
    weights = fit_sample(features / scales, sample, bounded, model.weights * scales) / scales
    return replace(model, weights=weights, held_out={})
