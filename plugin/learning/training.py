"""Trains a calibrated model on a job's examples, choosing C and ε by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.learning.calibration import Calibration, Logistic, Monotone
from ontorank.learning.examples import Examples
from ontorank.learning.imputation import Imputer
from ontorank.learning.model import Model
from ontorank.learning.solver.kernels import LINEAR, VECTOR_KERNELS, KernelChoice
from ontorank.learning.solver.pairs import Loss
from ontorank.learning.solver.ranked_groups import pair_accuracy, ranked_groups
from ontorank.learning.solver.solving import (
    DEFAULT_C,
    NOTHING_LEARNED,
    Basis,
    kernel_basis,
    linear_basis,
    shortfall,
    solve,
)
from ontorank.learning.validation import (
    FOLDS,
    Setting,
    choose_setting,
    quality,
    settings_grid,
    split,
)


def train(
    examples: Examples,
    C: float | Sequence[float] = DEFAULT_C,
    epsilon: float | Sequence[float] = 0.0,
    two_sided: bool = False,
    *,
    kernel: KernelChoice = LINEAR,
    folds: int | None = None,
) -> Model:
    """Train a ranking SVM on the examples, and calibrate its scores.

    Labels are scaled to a range of 1, and `epsilon` is on that scale. Cross-validation runs when
    `folds` is given, when there are several values of C or ε to choose from, or with a kernel,
    whose scores on its own training rows are too confident to calibrate on.
    """
    if kernel.name not in VECTOR_KERNELS:
        raise InputError("kernel", f"pair features take only {', '.join(VECTOR_KERNELS)}")
    usable = ~np.isnan(examples.features).all(axis=1) & (examples.row_weights > 0)
    examples = examples if usable.all() else examples.take(usable)
    grid, calibration_rows = settings_grid(C, epsilon), examples.calibration_rows
    examples = replace(examples, calibration_rows=None)  # A cluster's workers do not need it.
    ranked_groups(examples.labels, examples.groups, 1.0, Loss())  # fail before the long work
    if folds is None:
        folds = FOLDS if len(grid) > 1 or kernel.name != "linear" else 0
    tests = split(examples.labels, examples.groups, folds)
    setting, held_out, outputs = choose_setting(
        _try_fold, tests if folds else None, grid, examples, two_sided, kernel
    )

    learner = _Learner(examples, two_sided, kernel)
    model, problem = learner.fit(setting)
    for message in filter(None, (learner.basis.caveat, problem)):
        warn(message)
    if not np.ptp(model.score(examples.features)):
        raise InputError("examples", NOTHING_LEARNED)
    if tests:
        tested = examples.take(np.concatenate([np.flatnonzero(test) for test in tests]))
        scores, predictions = np.concatenate(outputs, axis=1)
        held_out |= quality(tested, predictions)
        if kernel.name != "linear":
            model = replace(model, calibration=_calibration(tested, scores))
    if calibration_rows and kernel.name == "linear":
        scores, is_right, weights = calibration_rows(model)
        if is_right.any() and not is_right.all():
            model = replace(model, calibration=Logistic.fit(scores, 1.0 * is_right, weights))
    record = {"rows": len(examples.labels), "kernel": kernel.name, "two_sided": two_sided}
    return replace(model, training=record | setting._asdict(), held_out=held_out)


class _Learner:
    """Imputes and scales the features once, so that many values of C and ε can be tried."""

    def __init__(self, examples: Examples, two_sided: bool, kernel: KernelChoice) -> None:
        self.examples, self.two_sided = examples, two_sided
        features: Floats = np.asarray(examples.features, dtype=np.float64)
        imputer = None
        if examples.impute or np.isnan(features).any():
            imputer = Imputer.fit(features)
            features = imputer.fill(features)
        feature_map, nonnegative = examples.feature_map, examples.nonnegative_mask
        if feature_map and kernel.name == "linear":
            features = feature_map(features)
            nonnegative = np.append(nonnegative, np.ones(len(feature_map.biases), dtype=bool))
        spreads = features.std(axis=0)
        # A column that is constant but for rounding errors is left unscaled.
        scales = np.where(spreads > 1e-9 * np.abs(features).max(axis=0), spreads, 1.0)
        rows = features / scales
        self.basis: Basis[Any]
        if kernel.name == "linear":
            self.basis = linear_basis(rows, nonnegative)
        else:
            self.basis = kernel_basis(rows, kernel.fitted_to(rows))
        self.blank = Model(
            examples.job,
            tuple(examples.feature_names),
            None,
            trained_on=examples.trained_on,
            scales=scales,
            imputer=imputer,
            settings=examples.settings,
            feature_map=feature_map if kernel.name == "linear" else None,
        )

    def fit(self, setting: Setting) -> tuple[Model, str]:
        """Return the model, and a warning that is empty if the solver converged."""
        examples, loss = self.examples, Loss(setting.epsilon, self.two_sided)
        labels = examples.labels / np.ptp(examples.labels.astype(np.float64))
        sample = ranked_groups(labels, examples.groups, setting.C, loss, examples.weights)
        solution = solve(self.basis.space, sample)
        function = self.basis.function(solution.point)
        if isinstance(function, np.ndarray):
            model = replace(self.blank, weights=function / self.blank.scales)
        else:
            model = replace(self.blank, expansion=function)
        # The solver's scores lack only a constant, so one row is enough to score again.
        scores = self.basis.space.scores(solution.point)
        scores = scores + (model.score(examples.features[:1]) - scores[0])
        return replace(model, calibration=_calibration(examples, scores)), shortfall(solution)


def _try_fold(
    test: Bools, grid: Sequence[Setting], examples: Examples, two_sided: bool, kernel: KernelChoice
) -> list[tuple[float, Floats]]:
    """Return, for each setting, the test rows' pair accuracy and their scores and predictions."""
    learner = _Learner(examples.take(~test), two_sided, kernel)
    tested, trials = examples.take(test), []
    for setting in grid:
        model = learner.fit(setting)[0]
        scores = model.score(tested.features)
        accuracy = pair_accuracy(scores, tested.labels, tested.groups, tested.weights)
        trials.append((accuracy, np.stack([scores, model.calibration(scores)])))
    return trials


def _calibration(examples: Examples, scores: Floats) -> Calibration:
    real = examples.is_candidate
    if not real.any():
        raise InputError("examples", NOTHING_LEARNED)
    kind = Logistic if examples.is_binary else Monotone
    labels = examples.labels[real].astype(np.float64)
    return kind.fit(scores[real], labels, examples.row_weights[real])
