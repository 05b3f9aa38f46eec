"""Cross-validation over C and ε, and the measures of held-out quality."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, place_in_run
from ontorank.adapters.numeric.correlation import pearson, spearman
from ontorank.adapters.runtime.blocks import map_blocks
from ontorank.learning.examples import Examples
from ontorank.learning.solver.ranked_groups import group_numbers, has_pairs

FOLDS = 5


class Setting(NamedTuple):
    C: float
    epsilon: float

    def __str__(self) -> str:
        return f"C = {self.C:g}, ε = {self.epsilon:g}"


def settings_grid(C: ArrayLike, epsilon: ArrayLike) -> list[Setting]:
    """Return every combination of C and ε, the most regularised first."""
    costs, epsilons = (np.unique(np.asarray(v, dtype=np.float64)).tolist() for v in (C, epsilon))
    if not costs or not all(0 < cost < np.inf for cost in costs):
        raise InputError("C", "must be a positive number")
    if not epsilons or not all(0 <= value < np.inf for value in epsilons):
        raise InputError("epsilon", "must be 0 or a positive number")
    return [Setting(*pair) for pair in product(costs, epsilons)]


def split(labels: ArrayLike, groups: Ints | None, folds: int) -> list[Bools]:
    """Return each fold's test rows: whole groups or, with one group, rows stratified by label.

    A fold that leaves no pair to train or test on is dropped. A single fold is not used.
    """
    labels = np.asarray(labels)
    group_of = group_numbers(groups, len(labels))
    random = np.random.default_rng(0)
    for count in range(min(folds, len(labels)), 1, -1):
        if group_of.any():
            fold_of = random.permutation(group_of.max() + 1)[group_of] % count
        else:
            fold_of = np.argsort(np.lexsort((random.random(len(labels)), labels))) % count
        tests = [
            test
            for test in (fold_of == fold for fold in range(count))
            if all(has_pairs(labels[rows], group_of[rows]) for rows in (test, ~test))
        ]
        if len(tests) > 1:
            return tests
    return []


def choose_setting(
    try_fold: Callable[..., Sequence[tuple[float, Any]]],
    tests: Sequence[Bools] | None,
    grid: Sequence[Setting],
    *shared: Any,
) -> tuple[Setting, dict[str, float], list[Any]]:
    """Return the best setting, the held-out pair accuracy, and each fold's output.

    `try_fold(test, grid, *shared)` gives an accuracy and an output for each setting. A fold is
    reported under the setting that did best on the other folds, so that it does not pick its own.
    """
    if not tests:
        middle = grid[len(grid) // 2]
        if tests is not None:
            warn(f"too few examples to hold any out, so {middle} is used untested")
        return middle, {}, []
    trials = list(map_blocks(try_fold, tests, grid, *shared, what="cross-validating"))
    table = np.array([[accuracy for accuracy, _ in fold] for fold in trials])
    choices = (table.sum(axis=0) - table).round(12).argmax(axis=1)
    accuracies = table[np.arange(len(tests)), choices]
    summary = {
        "folds": len(tests),
        "pair_accuracy": float(accuracies.mean()),
        "pair_accuracy_sd": float(accuracies.std(ddof=1)),
    }
    outputs = [fold[choice][1] for fold, choice in zip(trials, choices, strict=True)]
    return grid[table.sum(axis=0).round(12).argmax()], summary, outputs


def quality(examples: Examples, predictions: Floats) -> dict[str, float]:
    """Return the measures of quality that suit the kind of labels: yes or no, or ratings."""
    labels, real = examples.labels.astype(np.float64), examples.is_candidate
    errors = (predictions - labels)[real]
    figures: dict[str, Any]
    if examples.is_binary:
        figures = {"brier_score": np.mean(errors**2)}
    else:
        figures = {
            "spearman": spearman(predictions, labels),
            "pearson": pearson(predictions, labels),
            "mean_absolute_error": np.mean(np.abs(errors)),
        }
    if examples.is_binary and examples.groups is not None:
        order = np.lexsort((labels, -predictions, examples.groups))  # ties count against us
        groups, hits = examples.groups[order], labels[order] > 0
        ranks = place_in_run(groups)[hits][place_in_run(groups[hits]) == 0] + 1
        figures |= {"hits@1": np.mean(ranks == 1), "mrr": np.mean(1 / ranks)}
    return {name: float(value) for name, value in figures.items() if np.isfinite(value)}
