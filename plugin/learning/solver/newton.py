"""The default solver: Newton's method on a smoothed loss, stopped by the true duality gap.

It works in stages. Each smooths the hinge over a width of residuals, which makes the objective
piecewise quadratic. Listed pairs also carry multipliers from stage to stage (an augmented
Lagrangian), so their width need not shrink to where Newton's system is ill-conditioned.
"""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import Floats
from ontorank.learning.solver.pairs import Sample, Tangent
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


class Solution(NamedTuple):
    point: Floats
    objective: float
    gap: float  # the objective lies at most this share of itself above the optimum
    steps: int


def newton(
    space: Space, sample: Sample, tol: float = TOLERANCE, max_steps: int = MAX_STEPS
) -> Solution:
    """Minimise the objective until the duality gap is under `tol`, or for `max_steps` steps."""
    if sample.count <= _LISTED_PAIRS_PER_ROW * space.row_count:
        sample = sample.listed(sample.count)  # no larger than the sort's own arrays
    point, width = space.origin(), _FIRST_WIDTH * sample.typical_margin
    trial_size = _TRIAL_PAIRS_PER_UNKNOWN * max(len(point), _TRIAL_UNKNOWNS.start)
    if sample.count > 4 * trial_size and len(point) < _TRIAL_UNKNOWNS.stop:
        # A sample of the pairs goes most of the way.
        some = sample.listed(trial_size)
        trial, width = _stages(space, some, point, width, _TRIAL_TOLERANCE, _TRIAL_STEPS)
        point = trial.point
    return _stages(space, sample, point, width, tol, max_steps)[0]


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
        bias = tangent.loss - tangent.intercept + float(tangent.negative_gradient @ scores)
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
