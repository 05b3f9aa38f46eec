"""How the aligner's shipped model is trained on judged tasks: a kernel map, an SVM, calibration."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from ontorank.alignment.training.examples import (
    REFERENCE_BIAS,
    JudgedTask,
    ranking_examples,
    selected_rows,
)
from ontorank.learning.calibration import Logistic
from ontorank.learning.feature_map import FeatureMap, dropped_out
from ontorank.learning.model import Model
from ontorank.learning.training import train

_C = 1000
_DROPOUT = 0.08
_OF_PARAPHRASES = ("room_for_paraphrase", "distinctive_words")


def trained_aligner(tasks: Sequence[JudgedTask], dropped: Collection[str] = ()) -> Model:
    """Train a model on the tasks, without the `dropped` features."""
    names = [name for name in tasks[0].features if name not in (*dropped, *_OF_PARAPHRASES)]
    examples = replace(ranking_examples(tasks, names), calibration_rows=None)
    is_pair = examples.is_candidate
    pairs = examples.take(is_pair)
    feature_map = FeatureMap.fit(
        pairs.features, pairs.labels, pairs.weights, pairs.nonnegative_mask, _DROPOUT
    )
    # On clean rows, the SVM would come to rest on single features again.
    means = np.average(pairs.features, axis=0, weights=pairs.weights).astype(np.float32)
    noise = np.random.default_rng(0)
    examples.features[is_pair] = means + dropped_out(pairs.features - means, _DROPOUT, noise)
    model = train(replace(examples, feature_map=feature_map), _C)
    at = names.index(REFERENCE_BIAS)  # It is 0 in use, so the model needs no weights for it.
    model = replace(
        model,
        feature_names=tuple(name for name in names if name != REFERENCE_BIAS),
        weights=np.delete(model.weights, at),
        scales=np.delete(model.scales, at),
        feature_map=replace(feature_map, weights=np.delete(feature_map.weights, at, axis=0)),
    )
    return _calibrated(model, tasks)


def with_features(
    model: Model, names: Sequence[str], weights: Sequence[float], scales: Sequence[float]
) -> Model:
    """Add features that count alone, outside the kernel map."""
    width, feature_map = len(model.feature_names), model.feature_map
    return replace(
        model,
        feature_names=(*model.feature_names, *names),
        weights=np.insert(model.weights, width, weights),
        scales=np.insert(model.scales, width, scales),
        feature_map=replace(
            feature_map, weights=np.pad(feature_map.weights, ((0, len(names)), (0, 0)))
        ),
    )


def _calibrated(model: Model, tasks: Sequence[JudgedTask]) -> Model:
    """Calibrate on the selected pairs, and let the real tasks say what a paraphrase is worth.

    Made-up tasks are full of twins on purpose, so they teach that the one near name is no likelier
    than one of many. They get weights of their own for these features, and so does a reference's
    bias. Both are then discarded.
    """
    parts = []
    for task in tasks:
        features, is_real = task.candidates.plain_features, not task.is_made_up
        scores = model.score(model.select(features))
        rows = selected_rows(task, model, scores)
        added = np.column_stack([features[name][rows] for name in _OF_PARAPHRASES])
        kinds = is_real, not is_real, task.bias * is_real
        design = np.column_stack([scores[rows], *(added * kind for kind in kinds)])
        parts.append((design, task.is_right[rows], np.full(len(rows), task.row_weight)))
    design, is_right, weights = map(np.concatenate, zip(*parts, strict=True))
    line = LogisticRegression(solver="newton-cholesky")
    slope, *others = line.fit(design, is_right, weights / weights.mean()).coef_[0]
    of_real = np.divide(others[: len(_OF_PARAPHRASES)], slope).clip(min=0)
    model = with_features(model, _OF_PARAPHRASES, of_real, np.ones(len(of_real)))
    return replace(model, calibration=Logistic(float(slope), float(line.intercept_[0])))
