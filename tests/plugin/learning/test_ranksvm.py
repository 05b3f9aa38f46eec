import numpy as np
import pytest
import sklearn
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ontorank
from ontorank import OntorankWarning, RankSVM

ROWS = np.random.default_rng(0).normal(size=(120, 3))
LABELS = ROWS @ [1.0, -1.0, 0.0]


@parametrize_with_checks(
    [
        RankSVM(),
        RankSVM(kernel="gaussian", epsilon=0.01, two_sided=True, C=10),
        RankSVM(kernel="precomputed", C=10),
        RankSVM(kernel="polynomial", solver="algorithm-a", max_iter=20),
        RankSVM(nonnegative=True, solver="gradient", max_iter=20),
    ]
)
@pytest.mark.filterwarnings("ignore:the ranker did not converge", "ignore:every row gets")
def test_estimator_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    check(estimator)


def test_groups_reach_the_fit_and_the_score_in_a_grid_search():
    """Within a group the label falls with the feature. Across groups it rises."""
    groups = np.arange(120) // 10
    rows, labels = ROWS[:, :1] + 10 * groups[:, None], 10 * groups - ROWS[:, 0]
    pipeline = make_pipeline(StandardScaler(), RankSVM())
    search = GridSearchCV(pipeline, {"ranksvm__C": [1, 100]}, cv=GroupKFold(3), error_score="raise")
    with sklearn.config_context(enable_metadata_routing=True):
        search.fit(rows, labels, groups=groups)

    assert search.best_score_ == pytest.approx(1)
    assert search.best_estimator_[-1].coef_[0] < 0 < RankSVM().fit(rows, labels).coef_[0]
    assert pipeline.fit(rows, labels, ranksvm__groups=groups)[-1].coef_[0] < 0


def test_pairs_alone_are_enough():
    order = np.argsort(-LABELS)
    pairs = np.column_stack([order[:60], order[60:]])
    ranker = RankSVM().fit(ROWS, pairs=pairs.tolist())
    assert ranker.score(ROWS, pairs=pairs) == 1
    assert ranker.score(ROWS, pairs=pairs[:, ::-1]) == 0
    assert ranker.score(ROWS, LABELS, pairs=pairs[:, ::-1]) == 1


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
@pytest.mark.parametrize("container", [np.asarray, csr_array])
def test_nystroem_takes_over_and_says_so(kernel, container):
    rows, labels = container(ROWS), ROWS[:, 0] * ROWS[:, 1]
    exact = RankSVM(kernel=kernel, C=10).fit(rows, labels)
    with pytest.warns(OntorankWarning, match="Nyström map on 100 of them"):
        near = RankSVM(kernel=kernel, C=10, max_gram_rows=110, n_components=100).fit(rows, labels)

    assert (exact.approximated_, near.approximated_) == (False, True)
    assert near.objective_ == pytest.approx(exact.objective_, rel=0.02)
    assert np.corrcoef(near.predict(ROWS), exact.predict(ROWS))[0, 1] > 0.99


def test_heat_spreads_over_an_ontology():
    robot = ontorank.load("humanoid-a")
    joint, sensor, knee, camera = (
        [robot.labels.tolist().index(name)] for name in ("joint", "sensor", "knee joint", "camera")
    )
    ranker = RankSVM(kernel="heat", graph=robot).fit([joint, sensor], [1, 0])
    assert ranker.predict([knee]) > ranker.predict([camera])


@pytest.mark.parametrize("solver", ["newton", "gradient", "algorithm-a"])
def test_stopping_short_is_said(solver):
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        ranker = RankSVM(solver=solver, max_iter=1).fit(ROWS, ROWS[:, 0] ** 3)
    assert ranker.duality_gap_ > ranker.tol


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_contradictions_are_outvoted_or_said(kernel):
    ranker = RankSVM(kernel=kernel)
    assert ranker.fit(ROWS, pairs=[[0, 1], [0, 1], [1, 0]]).score(ROWS, pairs=[[0, 1]]) == 1
    with pytest.warns(OntorankWarning, match="contradict"):
        ranker.fit(ROWS, pairs=[[0, 1], [1, 2], [2, 0]])


@pytest.mark.parametrize(
    ("options", "arguments", "cause"),
    [
        ({}, {"X": ROWS * np.nan}, "NaN"),
        ({}, {"y": LABELS * np.nan}, "NaN"),
        ({}, {"X": ROWS * 1e200}, "overflowed"),
        ({}, {"y": None}, "requires y"),
        ({}, {"y": np.ones(120)}, "equal throughout"),
        ({}, {"groups": np.arange(120)}, "equal throughout"),
        ({}, {"groups": [1, 2]}, "2 for 120 rows"),
        ({}, {"groups": LABELS * np.nan}, "NaN"),
        ({}, {"y": np.ones(120), "pairs": [[0, 1]]}, "equal labels"),
        ({}, {"pairs": []}, "there are none"),
        ({}, {"pairs": [[0, 120]]}, r"\[0, 120\] is out of range"),
        ({}, {"pairs": [[-1, 2]]}, "out of range"),
        ({}, {"pairs": [[0.5, 2]]}, "whole numbers"),
        ({}, {"pairs": [[2, 2]]}, "against itself"),
        ({}, {"pairs": [[0, 1]], "groups": np.ones(120)}, "not both"),
        ({}, {"pairs": [[0, 1]], "pair_weight": [-1]}, "negative"),
        ({}, {"pair_weight": np.arange(120)}, "same for all rows of a group"),
        ({"C": 0}, {}, "'C' parameter"),
        ({"nonnegative": [True]}, {}, "3 features"),
        ({"nonnegative": True, "kernel": "gaussian"}, {}, "only the linear"),
        ({"kernel": "heat"}, {}, "needs an ontology"),
        ({"kernel": "heat", "graph": np.eye(5)}, {}, "one column of vertices"),
        ({"kernel": "precomputed"}, {}, "square"),
        ({"kernel": "precomputed"}, {"X": abs(LABELS[:, None] - LABELS)}, "semidefinite"),
    ],
)
def test_bad_input_is_named(options, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        RankSVM(**options).fit(**{"X": ROWS, "y": LABELS} | arguments)


@pytest.mark.filterwarnings("ignore:.*Nyström")
@pytest.mark.parametrize("max_gram_rows", [1000, 100])
def test_the_gaussian_kernel_is_blind_to_an_offset_such_as_a_timestamp(max_gram_rows):
    ranker = RankSVM(kernel="gaussian", max_gram_rows=max_gram_rows, n_components=30, tol=1e-6)
    plain, moved = (ranker.fit(X, LABELS).predict(X) for X in (ROWS, ROWS + 1.7e9))
    assert moved - moved.mean() == pytest.approx(plain - plain.mean(), abs=0.01)


def test_groups_may_be_a_column_but_may_not_be_missing():
    groups = np.arange(120) // 10
    flat, column = (RankSVM().fit(ROWS, LABELS, groups=g).coef_ for g in (groups, groups[:, None]))
    assert column.tolist() == flat.tolist()
    with pytest.raises(ValueError, match="NaN or None"):
        RankSVM().fit(ROWS, LABELS, groups=["a"] * 119 + [None])
