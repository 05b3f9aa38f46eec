"""Every solver, kernel and form of training data against a general QP solver."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from ontorank import RankSVM
from ontorank.learning.solver.pairs import Loss, listed_pairs
from ontorank.learning.solver.ranked_groups import pair_accuracy, ranked_groups
from tests.needs import need_module

cvxopt = need_module("cvxopt")
seeds = st.integers(0, 10**6)


def qp_optimum(rows, pairs, margins, costs, epsilon=0.0, two_sided=False, nonnegative=()):
    """The primal, with a slack variable per pair, by an interior-point method."""
    differences = rows[pairs[:, 0]] - rows[pairs[:, 1]]
    count, width = differences.shape
    slack, everything = np.eye(count), np.eye(width + count)
    blocks = [
        (np.hstack([-sign * differences, -slack]), epsilon - sign * margins * np.ones(count))
        for sign in ((1, -1) if two_sided else (1,))
    ]
    bounded = [*nonnegative, *range(width, width + count)]
    blocks.append((-everything[bounded], np.zeros(len(bounded))))
    parts = (
        np.diag(np.r_[np.ones(width), np.zeros(count)]),
        np.r_[np.zeros(width), costs * np.ones(count)],
        np.vstack([left for left, _ in blocks]),
        np.concatenate([right for _, right in blocks]),
    )
    found = cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options={"show_progress": False})
    return found["primal objective"], np.ravel(found["x"])[:width]


def all_pairs(labels, groups):
    return np.argwhere((labels[:, None] > labels) & (groups[:, None] == groups))


def root(gram):
    values, vectors = np.linalg.eigh(gram)
    return vectors * np.sqrt(values.clip(0))


def problem(seed, count=14, width=4):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, width))
    labels = (rows[:, 0] - rows[:, -1] / 2 + random.normal(size=count) / 2).round(1)
    pairs = all_pairs(labels, np.arange(count) % 2)
    return rows, labels, pairs, labels[pairs[:, 0]] - labels[pairs[:, 1]]


@pytest.mark.parametrize("solver", ["newton", "gradient", "algorithm-a"])
@pytest.mark.parametrize("kernel", ["linear", "gaussian", "polynomial", "heat", "precomputed"])
@pytest.mark.parametrize("loss", [Loss(), Loss(0.2), Loss(0.2, True)], ids=["3", "6", "6-two"])
def test_each_solver_reaches_the_optimum(solver, kernel, loss):
    rows, labels, pairs, margins = problem(1)
    ring = np.roll(np.eye(len(rows)), 1, axis=0)
    gram = {
        "linear": rows @ rows.T,
        "polynomial": polynomial_kernel(rows, gamma=0.2, degree=2),
        "heat": expm(-1.5 * (np.eye(len(rows)) - (ring + ring.T) / 2)),
    }.get(kernel, rbf_kernel(rows, gamma=0.2))
    X = {"heat": np.arange(len(rows))[:, None], "precomputed": gram}.get(kernel, rows)
    optimum, weights = qp_optimum(root(gram), pairs, margins, 5 / len(pairs), *loss)

    options = {"gamma": 0.2, "degree": 2, "graph": ring, "t": 1.5, **loss._asdict()}
    ranker = RankSVM(C=5, kernel=kernel, solver=solver, max_iter=20_000, **options)
    scores = ranker.fit(X, labels, pairs=pairs).predict(X)

    assert optimum * (1 - 1e-6) <= ranker.objective_ <= optimum * (1 + 1.01e-4)
    assert ranker.objective_ * (1 - ranker.duality_gap_) <= optimum * (1 + 1e-6)
    assert scores == pytest.approx(root(gram) @ weights, abs=0.05)


@given(
    seed=seeds,
    width=st.sampled_from([1, 4, 30]),
    C=st.sampled_from([0.1, 10.0, 1e4]),
    loss=st.sampled_from([Loss(), Loss(0.1), Loss(0, True), Loss(0.1, True)]),
    sparse=st.booleans(),
    bounded=st.booleans(),
)
def test_weighted_bounded_and_sparse_fits_are_optimal(seed, width, C, loss, sparse, bounded):
    rows, labels, pairs, margins = problem(seed, width=width)
    random = np.random.default_rng(seed)
    weights, mask = random.random(len(pairs)), bounded & (random.random(width) < 0.7)
    costs = C * weights / weights.sum()
    optimum, _ = qp_optimum(rows, pairs, margins, costs, *loss, np.flatnonzero(mask))

    ranker = RankSVM(C=C, nonnegative=mask, **loss._asdict())
    coef = ranker.fit(
        csr_array(rows) if sparse else rows, labels, pairs=pairs, pair_weight=weights
    ).coef_

    residuals = margins - (rows[pairs[:, 0]] - rows[pairs[:, 1]]) @ coef
    excess = (np.abs(residuals) if loss.two_sided else residuals) - loss.epsilon
    assert coef @ coef / 2 + costs @ excess.clip(0) == pytest.approx(optimum, rel=1.1e-4, abs=1e-6)
    assert (coef[mask] >= 0).all()


@pytest.mark.parametrize("solver", ["gradient", "algorithm-a"])
def test_the_papers_solvers_take_groups_and_bounds(solver):
    rows, labels, pairs, margins = problem(2)
    optimum, _ = qp_optimum(rows, pairs, margins, 5 / len(pairs), 0.1, True, range(4))
    ranker = RankSVM(C=5, epsilon=0.1, two_sided=True, nonnegative=True, solver=solver)
    ranker.set_params(max_iter=20_000).fit(rows, labels, groups=np.arange(14) % 2)
    assert ranker.objective_ == pytest.approx(optimum, rel=1.1e-4)


@pytest.mark.filterwarnings("ignore:the ranker did not converge")
def test_algorithm_a_follows_the_papers_steps():
    rows, labels, pairs, margins = problem(3)
    differences, c = rows[pairs[:, 0]] - rows[pairs[:, 1]], 5 / len(pairs)
    gram, met = differences @ differences.T, [np.full(len(pairs), c / 1000)]
    for t in range(1, 8):
        met.append(np.clip(met[-1] - 0.05 / t**0.5 * (gram @ met[-1] - margins), 0, c))
    best = min(met, key=lambda alphas: alphas @ gram @ alphas / 2 - margins @ alphas)

    ranker = RankSVM(C=5, solver="algorithm-a", max_iter=7, eta=0.05, tol=0)
    assert ranker.fit(rows, labels, pairs=pairs).coef_ == pytest.approx(best @ differences)


@given(
    seed=seeds,
    levels=st.sampled_from([2, 3, 50]),
    loss=st.sampled_from([Loss(), Loss(0.3), Loss(0, True), Loss(0.3, True)]),
    width=st.sampled_from([0.01, 0.7]),
)
def test_unlisted_pairs_act_as_listed_ones(seed, levels, loss, width):
    random = np.random.default_rng(seed)
    labels, groups = random.integers(levels, size=40) / 2, random.integers(3, size=40)
    scores, step = random.normal(size=(2, 40))
    weights = np.array([1.0, 0.0, 2.5])[groups]
    pairs = all_pairs(labels, groups)
    margins = labels[pairs[:, 0]] - labels[pairs[:, 1]]
    unlisted = ranked_groups(labels, groups, 7.0, loss, weights)
    wanted = listed_pairs(pairs, margins, weights[pairs[:, 0]], 40, 7.0, loss).tangent(
        scores, width
    )

    for sample in (unlisted, unlisted.listed(unlisted.count)):
        found = sample.tangent(scores, width)
        assert np.hstack(found[:4]) == pytest.approx(np.hstack(wanted[:4]), abs=1e-9)
        assert found.curvature.times(step) == pytest.approx(wanted.curvature.times(step), abs=1e-9)
    order = np.sign(scores.round()[pairs[:, 0]] - scores.round()[pairs[:, 1]])
    assert pair_accuracy(scores.round(), labels, groups) == pytest.approx((1 + order.mean()) / 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("two_sided", [False, True])
def test_many_pairs_give_one_optimum_listed_or_not(two_sided):
    rows, labels, _, _ = problem(4, count=400)
    ranker = RankSVM(epsilon=0.1, two_sided=two_sided)
    listed = ranker.fit(rows, labels, pairs=all_pairs(labels, np.zeros(400))).objective_
    assert ranker.fit(rows, labels).objective_ == pytest.approx(listed, rel=1e-4)


@pytest.mark.filterwarnings("error")
def test_very_many_pairs_take_few_passes_over_them_all():
    random = np.random.default_rng(0)
    rows = random.normal(size=(12_000, 10))
    labels = rows @ random.normal(size=10) + random.normal(size=12_000)
    ranker = RankSVM().fit(rows, labels)
    assert ranker.n_iter_ <= 4
    closer = RankSVM(tol=1e-7).fit(rows, labels)
    assert ranker.objective_ == pytest.approx(closer.objective_, rel=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("width", "options"),
    [(400, {"nonnegative": True, "C": 1}), (400, {"C": 100}), (5, {"kernel": "gaussian"}), (5, {})],
)
def test_fits_that_nearly_interpolate_converge(width, options):
    random = np.random.default_rng(0)
    rows = random.normal(size=(60, width)) * 10 ** random.uniform(-2, 3, width) + 100
    labels = rows @ (1 / rows.std(axis=0))
    ranker = RankSVM(**{"C": 1e6} | options).fit(rows, labels > np.median(labels))
    assert ranker.score(rows, labels > np.median(labels)) == 1


def test_large_sparse_and_heat_problems_never_form_their_gram_matrix():
    count = 1500
    path = csr_array(
        (np.ones(count - 1), (np.arange(count - 1), np.arange(1, count))), (count,) * 2
    )
    vertices, labels = np.arange(count)[:, None], np.sin(np.arange(count) / 50)
    pairs = np.random.default_rng(0).integers(count, size=(3000, 2))
    heat = RankSVM(kernel="heat", graph=path, two_sided=True).fit(vertices, labels, pairs=pairs)
    padded = csr_array((path.data, path.indices, path.indptr), (count, 10**5))
    narrow, wide = (RankSVM().fit(rows, labels, pairs=pairs) for rows in (path, padded))

    assert heat.score(vertices, labels) > 0.9
    assert wide.objective_ == pytest.approx(narrow.objective_, rel=1e-4)
