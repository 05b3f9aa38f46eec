"""The paper's two solvers, with the default solver's objective and stopping test."""

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.learning.solver.newton import Solution
from ontorank.learning.solver.pairs import Edges, ListedPairs, Sample, sum_by_row
from ontorank.learning.solver.spaces import Space

MAX_LISTED_PAIRS = 20_000_000
_POWER_STEPS = 20
_SHARP_WIDTH = 1e-6  # in typical margins: so narrow that the gradient is a subgradient


def algorithm_a(
    space: Space, sample: Sample, tol: float, max_steps: int, eta: float | None = None
) -> Solution:
    """Run projected gradient descent on the dual (4), for `max_steps` or until the gap closes.

    The paper's algorithm has no ε. With one, α is also shrunk, and if two-sided it may be negative.
    """
    if sample.count > MAX_LISTED_PAIRS:
        raise InputError(
            "Algorithm A",
            f"keeps a number per pair, and {sample.count:,} pairs are past its limit of "
            f"{MAX_LISTED_PAIRS:,}; use the default solver",
        )
    pairs, origin = sample.listed(sample.count), space.origin()
    epsilon, two_sided = pairs.loss
    if eta is None:  # steps are stable below 2/λ, which η/√t is from t = T/16 on
        eta = max_steps**0.5 / 2 / _largest_eigenvalue(space, pairs, np.ones(pairs.count))
    # The paper starts each α at a thousandth of its bound.
    alphas, best, lowest_q = pairs.costs / 1000, Solution(origin, np.inf, np.inf, 0), np.inf
    for t in range(1, max_steps + 2):
        negative_gradient = sum_by_row(pairs.higher, pairs.lower, alphas, space.row_count)
        point = space.feasible(space.response(negative_gradient))
        scores = space.scores(point)
        residuals = pairs.residuals(scores)
        norm = space.inner(point, point, scores) / 2
        q = epsilon * np.abs(alphas).sum() - norm - alphas @ residuals
        if not q >= lowest_q:
            excess = (np.abs(residuals) if two_sided else residuals) - epsilon
            objective = norm + float((pairs.costs * np.maximum(excess, 0)).sum())
            best, lowest_q = Solution(point, objective, _gap(objective, -q), t - 1), q
            if not best.gap > tol:
                return best
        rate = eta / t**0.5
        alphas = alphas + rate * residuals  # ∇Q = −r
        alphas -= alphas.clip(-rate * epsilon, rate * epsilon)
        alphas = alphas.clip(-pairs.costs if two_sided else 0, pairs.costs)
    return best._replace(steps=max_steps)


def gradient_descent(
    space: Space, sample: Sample, tol: float, max_steps: int, eta: float | None = None
) -> Solution:
    """Run gradient descent on model (6) in f's own space, and return the best point met."""
    point = space.origin()
    margin = sample.typical_margin
    if eta is None:
        some = sample.listed(MAX_LISTED_PAIRS // 100)
        eta = 4 / (1 + _largest_eigenvalue(space, some, some.costs / margin))
    best, bound = Solution(point, np.inf, np.inf, 0), 0.0
    mean_descent, mean_intercept = np.zeros(space.row_count), 0.0
    for t in range(1, max_steps + 2):
        scores = space.scores(point)
        tangent = sample.tangent(scores, _SHARP_WIDTH * margin)
        objective = space.inner(point, point, scores) / 2 + tangent.loss
        if not objective >= best.objective:
            best = Solution(point, objective, np.inf, t)
        # A mean of subgradients is a feasible α, so it bounds the optimum from below.
        share = 4 / (t + 3)  # weighs step t by t³, so that the early steps soon stop counting
        mean_descent += share * (tangent.negative_gradient - mean_descent)
        mean_intercept += share * (tangent.intercept - mean_intercept)
        dual = space.feasible(space.response(mean_descent))
        dual_scores = space.scores(dual)
        norm = space.inner(dual, dual, dual_scores) / 2
        bound = max(bound, norm + mean_intercept - float(mean_descent @ dual_scores))
        best = best._replace(gap=_gap(best.objective, bound), steps=t - 1)
        if not best.gap > tol:
            break
        rate = min(eta / t**0.5, 2 / (t + 1))  # the second suits a strongly convex objective
        point = space.feasible(point + rate * (space.response(tangent.negative_gradient) - point))
    return best


def _gap(objective: float, bound: float) -> float:
    return float(1 - bound / objective) if objective else 0.0


def _largest_eigenvalue(space: Space, pairs: ListedPairs, weights: Floats) -> float:
    """Estimate the largest eigenvalue of diag(weights)·AKAᵀ by the power method."""
    laplacian = Edges(pairs.higher, pairs.lower, weights)
    scores: Floats = np.random.default_rng(0).normal(size=space.row_count)
    growth = 1.0
    for _ in range(_POWER_STEPS):
        scores = space.scores(space.response(laplacian.times(scores / growth)))
        growth = float(np.linalg.norm(scores)) or 1.0
    return growth
