"""The default solver: Newton's method on a rounded loss, stopped by the true duality gap."""

from collections.abc import Callable
from typing import NamedTuple

from ontorank.adapters.arrays import Floats
from ontorank.learning.pairs import Sample
from ontorank.learning.spaces import Space

TOLERANCE = 1e-4
MAX_STEPS = 1000
_NARROWING = 0.25
_STAGE_SLACK = 0.3
_LINE_STEPS = 30


class Solution(NamedTuple):
    point: Floats
    objective: float
    gap: float  # the objective lies at most this share of itself above the optimum
    steps: int


def newton(
    space: Space, sample: Sample, tol: float = TOLERANCE, max_steps: int = MAX_STEPS
) -> Solution:
    origin = point = space.origin()
    scores = space.scores(point)
    width = 2 * sample.typical_margin
    for steps in range(max_steps + 1):
        tangent = sample.tangent(scores, width)
        response = space.response(tangent.pull)
        objective = space.inner(point - origin, point - origin, scores) / 2 + tangent.loss
        # The gap has two parts: Newton's steps close one, and a narrower bend the other.
        slack = space.slack(point, scores, response, tangent.pull)
        bias = tangent.loss - tangent.height + float(tangent.pull @ scores)
        gap = (slack + bias) / objective if objective > 0 else 0.0
        if gap <= tol or steps == max_steps:
            break
        if slack <= _STAGE_SLACK * bias:
            sample = sample.recentred(scores, width)
            width *= _NARROWING
            continue
        step = space.newton_step(point, response, tangent.curvature)
        change = space.scores(step)
        rise, bend = space.inner(point - origin, step, change), space.inner(step, step, change)
        pull = sample.pull_along(scores, change, width)
        length = _line_search(
            lambda t: rise + t * bend - pull(t),  # noqa: B023
            rise - float(tangent.pull @ change),
        )
        point, scores = point + length * step, scores + length * change
    return Solution(point, objective, gap, steps)


def _line_search(slope: Callable[[float], float], first_slope: float) -> float:
    """A length up to 1 at which a convex function's slope has nearly vanished."""
    low, low_slope, high, high_slope = 0.0, first_slope, 1.0, slope(1.0)
    length, found = high, high_slope
    if first_slope >= 0 or high_slope <= 0:
        return length
    for _ in range(_LINE_STEPS):
        if abs(found) <= -0.1 * first_slope:
            break
        length = low + (high - low) * max(low_slope / (low_slope - high_slope), 0.05)
        found = slope(length)
        if found < 0:
            low, low_slope, high_slope = length, found, high_slope / 2
        else:
            high, high_slope = length, found
    return length
