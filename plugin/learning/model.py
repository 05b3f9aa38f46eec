"""A trained ranker over named pair features, applied with NumPy alone."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike
from ontorank.learning.calibration import Calibration, Logistic, Monotone
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.imputation import Imputer
from ontorank.learning.model_file import check_job, numbers, read_model, write_model
from ontorank.learning.solver.kernels import VECTOR_KERNELS, Expansion, Kernel

_METHOD = "default"


@dataclass(frozen=True, eq=False)
class Model:
    """A trained ranker for one job.

    A linear model has `weights`, which apply to the features as given. A kernel model has an
    `expansion`, which applies to the features divided by `scales`. With a `feature_map`, the
    weights and scales are those of the features followed by those of the map's units.
    """

    job: str
    feature_names: tuple[str, ...]
    weights: Floats | None
    calibration: Calibration = field(default_factory=Logistic)
    trained_on: str = ""
    scales: Floats | None = None  # each feature's standard deviation in training
    expansion: Expansion | None = None
    imputer: Imputer | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # options that the job needs again
    training: Mapping[str, Any] = field(default_factory=dict)  # C, ε and the like, as a record
    held_out: Mapping[str, float] = field(default_factory=dict)  # cross-validated quality
    feature_map: FeatureMap | None = None

    def select(self, columns: Mapping[str, Floats]) -> Floats:
        """Return the model's features as a matrix in its order, with NaN for an absent column."""
        absent = np.full(len(next(iter(columns.values()))), np.nan)
        return np.column_stack([columns.get(name, absent) for name in self.feature_names])

    def score(self, features: Floats) -> Floats:
        """Return each row's ranking score. Higher is better, and a row of zeros scores 0."""
        if self.imputer:
            features = self.imputer.fill(features)
        if self.expansion and self.scales is not None:
            origin = np.zeros((1, len(self.feature_names)))
            return self.expansion(features / self.scales) - self.expansion(origin)
        return self.terms(features) @ np.asarray(self.weights)

    def terms(self, features: Floats) -> Floats:
        """Return what the `weights` apply to."""
        return self.feature_map(features) if self.feature_map else features

    def contributions(self, features: Floats) -> Floats:
        """Return rows by features, with what each feature adds to the row's score."""
        width = len(self.feature_names)
        if self.weights is None:  # Under a kernel, it is what each adds to those before it.
            return np.diff(
                [self.score(features * few) for few in np.tri(width)], axis=0, prepend=0
            ).T
        alone, of_units = features * self.weights[:width], self.weights[width:]
        return (
            alone + self.feature_map.contributions(features, of_units)
            if self.feature_map
            else alone
        )

    def predict(self, features: Floats) -> Floats:
        """Return each row's probability, or its rating if the training labels were ratings."""
        return self.calibration(self.score(features))

    def save(self, path: PathLike) -> None:
        """Write the model as versioned JSON."""
        kind = "logistic" if isinstance(self.calibration, Logistic) else "monotone"
        content = {
            "trained_on": self.trained_on,
            "features": self.feature_names,
            "weights": None
            if self.weights is None
            else dict(zip(self.feature_names, self.weights, strict=False)),
            "scales": self.scales,
            "calibration": {"kind": kind, **asdict(self.calibration)},
            "settings": self.settings,
            "training": self.training,
            "held_out": self.held_out,
            "imputer": self.imputer and asdict(self.imputer),
            "expansion": self.expansion and asdict(self.expansion),
        }
        if self.feature_map and self.weights is not None:
            outputs = self.weights[len(self.feature_names) :]
            content["feature_map"] = {**asdict(self.feature_map), "outputs": outputs}
        write_model(path, self.job, _METHOD, {k: v for k, v in content.items() if v is not None})


def load_model(
    source: PathLike | Model, job: str, known_features: Collection[str] | None = None
) -> Model:
    """Return a model for `job`, or raise InputError if it needs a feature that the job lacks."""
    if isinstance(source, Model):
        check_job("model", source.job, job)
        model = source
    else:
        with read_model(source, job, _METHOD) as document:
            model = _model_of(document)
    if known_features is not None and (unknown := set(model.feature_names) - set(known_features)):
        raise InputError(
            "model" if model is source else source,
            f"needs features that `{job}` does not have here: {', '.join(sorted(unknown))}",
        )
    return model


def read_kernel(part: Mapping[str, Any]) -> Kernel:
    """Return the kernel that a part of a model file describes."""
    if part["name"] not in VECTOR_KERNELS:
        raise KeyError(part["name"])
    gamma, coef0 = numbers([part["gamma"], part["coef0"]], 2).tolist()
    return Kernel(part["name"], gamma, int(part["degree"]), coef0)


def _model_of(document: Mapping[str, Any]) -> Model:
    names = tuple(map(str, document["features"]))
    width = len(names)
    weights = scales = expansion = imputer = feature_map = None
    if part := document.get("expansion"):
        coefficients = numbers(part["coefficients"], -1)
        support = numbers(part["support"], len(coefficients), width)
        expansion = Expansion(read_kernel(part["kernel"]), support, coefficients)
    else:
        weights = numbers([document["weights"][name] for name in names], width)
        if part := document.get("feature_map"):
            biases, signs, outputs = numbers(
                [part[k] for k in ("biases", "signs", "outputs")], 3, -1
            )
            feature_map = FeatureMap(numbers(part["weights"], width, len(biases)), biases, signs)
            weights = np.concatenate([weights, outputs])
    if expansion or "scales" in document:
        scales = numbers(document["scales"], width if weights is None else len(weights))
        if scales.min() <= 0:
            raise ValueError("a scale is not positive")
    if part := document.get("imputer"):
        imputer = Imputer(numbers(part["means"], width), numbers(part["covariance"], width, width))
    return Model(
        document["job"],
        names,
        weights,
        _calibration_of(document["calibration"]),
        str(document["trained_on"]),
        scales,
        expansion,
        imputer,
        dict(document.get("settings", {})),
        dict(document.get("training", {})),
        dict(document.get("held_out", {})),
        feature_map,
    )


def _calibration_of(part: Mapping[str, Any]) -> Calibration:
    if part["kind"] == "logistic":
        return Logistic(*numbers([part["slope"], part["intercept"]], 2).tolist())
    if part["kind"] != "monotone":
        raise KeyError(part["kind"])
    scores, ratings = numbers([part["scores"], part["ratings"]], 2, -1).tolist()
    if not scores or sorted(scores) != scores:
        raise ValueError("the calibration's scores do not rise")
    bounds = numbers([part["lowest"], part["highest"]], 2).tolist()
    return Monotone(tuple(scores), tuple(ratings), *bounds)
