"""The three solvers, which minimise one objective and stop by its duality gap.

The default is Newton's method, and the other two are the paper's.
"""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.learning.solver.pairs import Edges, ListedPairs, Sample, Tangent, sum_by_row
from ontorank.learning.solver.spaces import Space

TOLERANCE = 1e-4
MAX_STEPS = 1000

# These tune the speed alone, since the duality gap decides when a fit is done.
_FIRST_WIDTH, _LEAST_WIDTH = 2.0, 1e-9  # of the smoothing, in typical margins
_NARROWING = 0.25  # the most that one stage shrinks the width by
_BIAS_GOAL = 0.35  # the share of the smoothing's bias that a stage should leave
_STAGE_SLACK = 0.6  # a stage ends when Newton's part of the gap is this share of the bias
_CROWDED_PAIRS_PER_UNKNOWN = 20  # with more pairs near the hinge, narrowing is always safe
_LISTED_PAIRS_PER_ROW = 8  # with fewer pairs, a list is faster than a sort
_LINE_STEPS, _LINE_SLOPE = 40, 0.2  # a line search ends at this share of its first slope
# A large problem with few unknowns is first solved roughly, on a sample of its pairs.
_TRIAL_PAIRS_PER_UNKNOWN, _TRIAL_UNKNOWNS = 400, range(25, 300)
_TRIAL_TOLERANCE, _TRIAL_STEPS = 2e-3, 30
_TRIAL_PAIRS_PER_ROW = 4  # with many rows, a second trial of this size saves a pass over all pairs
_TRIAL_GROWTH = 4  # each trial, and the whole problem, is at least this much larger than the last
_SMOOTH_PAIRS_PER_UNKNOWN = 2000  # this many pairs near the hinge act as one smooth loss

MAX_LISTED_PAIRS = 20_000_000
_POWER_STEPS = 20
_SHARP_WIDTH = 1e-6  # in typical margins: so narrow that the gradient is a subgradient


class Solution(NamedTuple):
    point: Floats
    objective: float
    gap: float  # the objective lies at most this share of itself above the optimum
    steps: int


def newton(space: Space, sample: Sample, tol: float, max_steps: int, eta: float | None) -> Solution:
    """Minimise by Newton's method, whose line search needs no step size `eta`.

    It works in stages. Each smooths the hinge over a width of residuals, which makes the objective
    piecewise quadratic. Listed pairs also carry multipliers from stage to stage (an augmented
    Lagrangian), so their width need not shrink to where Newton's system is ill-conditioned.
    """
    if sample.count <= _LISTED_PAIRS_PER_ROW * space.row_count:
        sample = sample.listed(sample.count)  # no larger than the sort's own arrays
    point, width = space.origin(), _FIRST_WIDTH * sample.typical_margin
    trial_size = _TRIAL_PAIRS_PER_UNKNOWN * max(len(point), _TRIAL_UNKNOWNS.start)
    if sample.count > _TRIAL_GROWTH * trial_size and len(point) < _TRIAL_UNKNOWNS.stop:
        # Samples of the pairs go most of the way.
        larger = _TRIAL_PAIRS_PER_ROW * space.row_count
        has_room = _TRIAL_GROWTH * trial_size < larger < sample.count / _TRIAL_GROWTH
        for size in (trial_size, larger) if has_room else (trial_size,):
            some = sample.listed(size)
            trial, width = _stages(space, some, point, width, _TRIAL_TOLERANCE, _TRIAL_STEPS)
            point = trial.point
        width *= _early_narrowing(space, some, trial, width, sample.count, tol)
    return _stages(space, sample, point, width, tol, max_steps)[0]


def _early_narrowing(
    space: Space, some: ListedPairs, trial: Solution, width: float, pair_count: int, tol: float
) -> float:
    """Return a factor for the width, by which a problem of very many pairs needs only one stage.

    The smoothing's bias falls with the square of the width, and should be a quarter of `tol`.
    """
    scores = space.scores(trial.point)
    tangent = some.tangent(scores, width)
    near_hinge = tangent.curvature.size * pair_count / some.count
    if not (bias := _bias(tangent, scores)) > 0 or not near_hinge:
        return 1.0
    wanted = (tol / 4 * trial.objective / bias) ** 0.5
    return min(1.0, max(wanted, _SMOOTH_PAIRS_PER_UNKNOWN * len(trial.point) / near_hinge))


def _bias(tangent: Tangent, scores: Floats) -> float:
    """Return the part of the duality gap that is due to the smoothing."""
    return tangent.loss - tangent.intercept + float(tangent.negative_gradient @ scores)


def _stages(
    space: Space, sample: Sample, point: Floats, width: float, tol: float, max_steps: int
) -> tuple[Solution, float]:
    """Run the stages from a point and a width. Return the solution and the last width."""
    scores = space.scores(point)
    tangent = sample.tangent(scores, width)
    least_width, earlier_bias = _LEAST_WIDTH * sample.typical_margin, 0.0
    best = Solution(point, np.inf, np.inf, 0)
    for steps in range(max_steps + 1):
        response = space.response(tangent.negative_gradient)
        objective = space.inner(point, point, scores) / 2 + tangent.loss
        # The gap has two parts: Newton's steps close one, and the next stage the other.
        slack = space.slack(point, scores, response)
        bias = _bias(tangent, scores)
        gap = (slack + bias) / objective if objective else 0.0
        if gap <= tol or not np.isfinite(gap):
            return Solution(point, objective, gap, steps), width
        if objective <= best.objective:
            best = Solution(point, objective, gap, steps)
        if steps == max_steps:
            break
        # On separable data the bias dwarfs the optimum, and is too lax a yardstick.
        if bias > 0 and slack <= _STAGE_SLACK * min(bias, (objective - bias) / 10):
            earlier, sample = sample, sample.recentred(scores, width)
            is_crowded = tangent.curvature.size > _CROWDED_PAIRS_PER_UNKNOWN * len(point)
            if sample is earlier or is_crowded:
                width *= _NARROWING
            else:  # narrow only as far as the multipliers fail to cut the bias
                wanted = _BIAS_GOAL * earlier_bias / bias if earlier_bias else 0.5
                width *= min(max(wanted, _NARROWING), 1)
            width, earlier_bias = max(width, least_width), bias
            tangent = sample.tangent(scores, width)
            continue
        step, change = space.newton_step(point, response, tangent.curvature)
        rise, bend = space.inner(point, step, change), space.inner(step, step, change)
        if bend <= 0:  # rounding leaves nowhere to go
            break
        length, tangent = _line_search(sample, width, scores, change, rise, bend, tangent)
        point, scores = point + length * step, scores + length * change
    return best._replace(steps=steps), width


def _line_search(
    sample: Sample,
    width: float,
    scores: Floats,
    change: Floats,
    rise: float,
    bend: float,
    start: Tangent,
) -> tuple[float, Tangent]:
    """Return a step length up to 1 at which the slope has nearly vanished, and the tangent there.

    The regulariser's slope at length t is rise + t·bend.
    """
    first_slope = rise - start.negative_gradient @ change
    low, high, guess = 0.0, 1.0, 1.0
    for _ in range(_LINE_STEPS):
        length, tangent = guess, sample.tangent(scores + guess * change, width)
        slope = rise + length * bend - tangent.negative_gradient @ change
        low, high = (length, high) if slope < 0 else (low, length)
        saving = start.smoothed_loss - tangent.smoothed_loss - length * (rise + length * bend / 2)
        is_lower = slope < 0 or saving >= -1e-12 * start.loss
        if low == 1 or first_slope >= 0 or (is_lower and abs(slope / first_slope) <= _LINE_SLOPE):
            break
        guess = length - float(slope / (bend + change @ tangent.curvature.times(change)))
        if not low < guess < high:
            guess = (low + high) / 2 if low else high / 4
    return length, tangent


def algorithm_a(
    space: Space, sample: Sample, tol: float, max_steps: int, eta: float | None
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
    space: Space, sample: Sample, tol: float, max_steps: int, eta: float | None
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
