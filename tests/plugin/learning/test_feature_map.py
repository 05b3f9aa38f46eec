import json

import numpy as np
import pytest

from ontorank.adapters.errors import InputError
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.model import Model, load_model

ROWS = np.random.default_rng(0).uniform(-1, 1, (600, 3))
# The first feature helps at either extreme, which no linear model can follow. The second harms,
# although the fit is told that it may only help.
IS_RIGHT = np.abs(ROWS[:, 0]) + 0.2 * (ROWS[:, 2] - ROWS[:, 1]) > 0.5


@pytest.fixture(scope="module")
def feature_map():
    return FeatureMap.fit(ROWS, IS_RIGHT, np.ones(len(ROWS)), np.array([False, True, True]))


@pytest.fixture
def model(feature_map):
    weights = np.random.default_rng(1).random(3 + len(feature_map.biases))
    return Model("align", ("a", "b", "c"), weights, feature_map=feature_map)


def test_units_follow_their_formula(feature_map):
    def unit(row, number):
        total = row @ feature_map.weights[:, number] + feature_map.biases[number]
        return max(0, total) if feature_map.signs[number] > 0 else min(0, total)

    units = range(len(feature_map.biases))
    expected = [[*row, *(unit(row, n) - unit(0 * row, n) for n in units)] for row in ROWS[:20]]
    assert np.allclose(feature_map(ROWS[:20]), expected)


def test_the_map_makes_a_bent_boundary_linear(feature_map):
    def accuracy(columns):
        columns = np.column_stack([columns, np.ones(len(ROWS))])
        fitted = columns @ np.linalg.lstsq(columns, 1.0 * IS_RIGHT)[0]
        return np.mean((fitted > 0.5) == IS_RIGHT)

    assert accuracy(ROWS) < 0.7 < 0.85 < accuracy(feature_map(ROWS))


@pytest.mark.parametrize("feature", [1, 2])
def test_more_of_a_monotone_feature_lowers_no_unit(feature_map, feature):
    more = ROWS + np.outer(np.random.default_rng(2).exponential(size=len(ROWS)), np.eye(3)[feature])
    assert (feature_map(more) >= feature_map(ROWS) - 1e-12).all()


def test_contributions_add_up_to_the_score(model):
    rows = ROWS * (np.random.default_rng(3).random(ROWS.shape) < 0.6)
    contributions = model.contributions(rows)
    assert np.allclose(contributions.sum(axis=1), model.score(rows))
    assert not contributions[rows == 0].any()


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path / "model.json")
    read = load_model(tmp_path / "model.json", "align")
    assert np.allclose(read.score(ROWS), model.score(ROWS), atol=1e-5)


@pytest.mark.parametrize("part", ["weights", "biases", "signs", "outputs"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda _: None,
        lambda values: values[1:],
        lambda values: np.multiply(values, np.nan).tolist(),
    ],
    ids=["null", "short", "nan"],
)
def test_a_damaged_map_is_refused(model, tmp_path, part, damage):
    model.save(path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    document["feature_map"][part] = damage(document["feature_map"][part])
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="damaged"):
        load_model(path, "align")
