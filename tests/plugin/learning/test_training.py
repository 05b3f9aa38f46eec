import json
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from ontorank import OntorankError, OntorankWarning
from ontorank.learning.calibration import Logistic, Monotone
from ontorank.learning.examples import Examples
from ontorank.learning.model import load_model
from ontorank.learning.solver.kernels import KernelChoice
from ontorank.learning.training import train
from ontorank.learning.validation import split

NAMES = ("a", "b", "c")


def rated(seed=0, count=200, rating=lambda x: 4 * x[:, 0] + x[:, 1]):
    features = np.random.default_rng(seed).random((count, 3))
    return Examples("relate", NAMES, features, rating(features), trained_on="a formula")


def candidates(seed=0, groups=150):
    """Three candidates and "no match". The best is right if its first feature tops its second."""
    features = np.random.default_rng(seed).random((groups, 4, 3))
    features[:, 3] = 0
    labels = np.eye(4)[(features @ [1, -2, 0]).argmax(axis=1)].ravel()
    rows = features.reshape(-1, 3)
    return Examples("align", NAMES, rows, labels, np.arange(len(rows)) // 4, no_match=True)


@pytest.mark.parametrize("kernel", ["linear", "gaussian", "polynomial"])
def test_a_model_rates_new_rows_and_survives_its_file(kernel, tmp_path):
    model, fresh = train(replace(rated(), impute=True), kernel=KernelChoice(kernel)), rated(1)
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json", "relate", NAMES)

    assert np.abs(model.predict(fresh.features) - fresh.labels).mean() < 0.1
    fresh.features[::2, 2] = np.nan
    assert loaded.predict(fresh.features) == pytest.approx(model.predict(fresh.features), abs=1e-4)
    assert loaded.score(np.zeros((1, 3))) == pytest.approx(0)
    assert loaded.trained_on == "a formula"


def test_no_match_is_ranked_with_the_candidates():
    model, fresh = train(candidates(), folds=3), candidates(1)
    chosen = model.score(fresh.features).reshape(-1, 4).argmax(axis=1)
    assert (chosen == fresh.labels.reshape(-1, 4).argmax(axis=1)).mean() > 0.95
    assert model.held_out["mrr"] > model.held_out["hits@1"] > 0.95


def test_units_of_features_and_labels_do_not_matter():
    examples = rated()
    other = replace(
        examples, features=examples.features * [1e4, 1e-4, 1], labels=examples.labels * 50
    )
    wanted = train(examples).predict(examples.features)
    assert train(other).predict(other.features) / 50 == pytest.approx(wanted, abs=1e-3)


def test_bounds_and_group_weights_are_honoured():
    examples = candidates()
    assert train(replace(examples, nonnegative=NAMES)).weights[1] == 0
    turned = examples.groups >= 50
    split_minds = replace(examples, features=examples.features * np.where(turned, -1, 1)[:, None])
    assert train(split_minds).weights[1] > 0
    assert train(replace(split_minds, weights=np.where(turned, 1.0, 20.0))).weights[1] < 0


def test_a_missing_feature_is_estimated_from_its_twin():
    examples = rated()
    examples.features[:, 2] = examples.features[:, 0]
    examples.features[:10, 0] = np.nan
    model = train(examples)
    whole, gapped, empty = model.predict(
        np.array([[0.9, 0.5, 0.9], [np.nan, 0.5, 0.9], [np.nan] * 3])
    )
    assert gapped == pytest.approx(whole, abs=0.1)
    assert np.isnan(empty)


def test_cross_validation_chooses_what_generalises():
    bowl = rated(rating=lambda x: (x[:, 0] - 0.5) ** 2)
    curved = train(bowl, [0.01, 1000], [0.0, 0.9], kernel=KernelChoice("gaussian"))
    assert (curved.training["C"], curved.training["epsilon"]) == (1000, 0)
    assert curved.held_out["spearman"] > 0.9 > 0.6 > train(bowl, folds=5).held_out["pair_accuracy"]


def test_noise_is_not_reported_as_learned():
    noise = rated(rating=lambda x: np.random.default_rng(5).random(len(x)))
    model = train(noise, 1e4, kernel=KernelChoice("gaussian", gamma=10))
    assert np.corrcoef(model.score(noise.features), noise.labels)[0, 1] > 0.7
    assert model.held_out["pair_accuracy"] == pytest.approx(0.5, abs=0.07)
    assert model.predict(rated(1).features).std() < 0.1


def test_folds_keep_groups_whole_and_cover_every_row_once():
    examples = candidates()
    tests = np.array(split(examples.labels, examples.groups, 5))
    assert (tests.sum(axis=0) == 1).all()
    assert np.isin(tests.reshape(5, -1, 4).sum(axis=2), (0, 4)).all()


def test_too_few_examples_to_test_are_said():
    with pytest.warns(OntorankWarning, match="too few"):
        assert train(rated(count=3), [1, 10, 100]).held_out == {}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": np.ones(200)}, "equal throughout"),
        ({"labels": np.full(200, np.nan)}, "not a number"),
        ({"features": np.full((200, 3), np.nan)}, "none to learn from"),
        ({"features": np.ones((200, 3))}, "same score"),
        (
            {"features": np.tile(np.eye(4)[:, :3], (50, 1)), "labels": np.arange(200) // 100},
            "contradict",
        ),
    ],
)
def test_hopeless_examples_are_refused(change, cause):
    with pytest.raises(OntorankError, match=cause):
        train(replace(rated(), **change))


def test_probabilities_agree_with_logistic_regression():
    random = np.random.default_rng(0)
    scores, weights = random.normal(size=5000), random.random(5000)
    labels = random.random(5000) < 1 / (1 + np.exp(1 - 2 * scores))
    peer = LogisticRegression(C=1e6).fit(scores[:, None], labels, weights)
    ours = Logistic.fit(scores, labels.astype(float), weights)
    assert ours(scores) == pytest.approx(peer.predict_proba(scores[:, None])[:, 1], abs=0.003)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 4)), min_size=1, max_size=60))
def test_ratings_never_fall_nor_leave_their_scale(rows):
    scores, labels = np.array(rows, dtype=float).T
    ratings = Monotone.fit(scores, labels, np.ones(len(rows)))(np.linspace(-50, 50, 300))
    assert (np.diff(ratings) >= -1e-12).all()
    assert labels.min() - 1e-9 <= ratings.min() <= ratings.max() <= labels.max() + 1e-9


VERSION_1 = {
    "format": "ontorank-model",
    "version": 1,
    "job": "relate",
    "method": "default",
    "trained_on": "nothing",
    "features": ["a", "b"],
    "weights": {"b": -1.0, "a": 2.0},
    "calibration": {"kind": "logistic", "slope": 1.0, "intercept": -1.0},
}


def test_version_1_opens_with_numpy_alone(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps(VERSION_1))
    program = (
        "import sys, numpy; from ontorank.learning.model import load_model; "
        "print(*load_model('model.json', 'relate').predict(numpy.ones((1, 2))), "
        "*{'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).split() == [
        b"0.5"
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"version": 3}, "newer ontorank"),
        ({"job": "align"}, "a model for `align`, which `relate` cannot use"),
        ({"method": "paper"}, "add `--method paper`"),
        ({"features": ["a", "z"], "weights": {"a": 1, "z": 1}}, "does not have here: z"),
        ({"weights": {"a": 1.0}}, "damaged: 'b' is missing"),
        ({"weights": {"a": 1.0, "b": float("nan")}}, "damaged: a number is not finite"),
        ({"calibration": 3}, "damaged"),
        ({"version": "1"}, "damaged"),
        ({"format": "other"}, "not an ontorank model"),
        (pickle.dumps(VERSION_1), "not JSON"),
        (json.dumps(VERSION_1)[:50].encode(), "cut short"),
    ],
)
def test_unusable_model_files_are_refused_in_words(content, cause, tmp_path):
    data = content if isinstance(content, bytes) else json.dumps(VERSION_1 | content).encode()
    (tmp_path / "model.json").write_bytes(data)
    with pytest.raises(OntorankError, match=cause):
        load_model(tmp_path / "model.json", "relate", NAMES)
