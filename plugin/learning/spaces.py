"""Where f lives: a weight per feature, or a coefficient per row of a Gram matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ontorank.adapters.arrays import Bools, Floats
from ontorank.learning.kernels import Matrix, dense
from ontorank.learning.pairs import Curvature

_MAX_DIRECT_FEATURES = 300
_EDGES_PER_FEATURE = 100
_ACTIVE_SET_ROUNDS = 8
_CG_STEPS = 200
_CG_REDUCTION = 0.1


class Space(Protocol):
    """A point goes with its scores, so that no product is computed twice."""

    def origin(self) -> Floats: ...

    def scores(self, point: Floats) -> Floats: ...

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float: ...

    def response(self, pull: Floats) -> Floats:
        """The point that a pull on the scores moves the origin to: equation (5)."""

    def slack(self, point: Floats, scores: Floats, response: Floats, pull: Floats) -> float:
        """How far ½‖point − origin‖² − pull·scores lies above its least value."""

    def newton_step(self, point: Floats, response: Floats, curvature: Curvature) -> Floats: ...


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """f = features · w, with the regulariser ½‖w − prior‖² and w[nonnegative] ≥ 0."""

    features: Matrix
    prior: Floats
    nonnegative: Bools

    def origin(self) -> Floats:
        return self.prior

    def scores(self, point: Floats) -> Floats:
        return self.features @ point

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other)

    def response(self, pull: Floats) -> Floats:
        return self.prior + pull @ self.features

    def feasible(self, point: Floats) -> Floats:
        return np.where(self.nonnegative & (point < 0), 0, point)

    def slack(self, point: Floats, scores: Floats, response: Floats, pull: Floats) -> float:
        best = self.feasible(response)
        return float((point - best) @ ((point + best) / 2 - response))

    def newton_step(self, point: Floats, response: Floats, curvature: Curvature) -> Floats:
        descent = response - point
        times, solve = self._hessian(curvature)
        held = self.nonnegative & (point <= 0) & (descent <= 0)
        step = first = solve(descent, ~held)
        # Guess which weights end at zero, solve for the others, and mend the guess.
        for _ in range(_ACTIVE_SET_ROUNDS * bool(self.nonnegative.any())):
            guess = self.nonnegative & np.where(held, times(step) >= descent, point + step < 0)
            if (guess == held).all():
                break
            held = guess
            step = np.where(held, -point, 0)
            step += solve(descent - times(step), ~held)
        for attempt in (step, first):
            if descent @ (step := self.feasible(point + attempt) - point) > 0:
                return step
        return self.feasible(response) - point

    def _hessian(
        self, curvature: Curvature
    ) -> tuple[Callable[[Floats], Floats], Callable[[Floats, Bools], Floats]]:
        """Its product with a vector, and its inverse on a subset of the features."""
        features, width = self.features, len(self.prior)
        if width > _MAX_DIRECT_FEATURES:

            def times(vector: Floats) -> Floats:
                return vector + curvature.times(features @ vector) @ features

            return times, lambda right, free: conjugate_gradients(
                lambda vector, _: times(vector) * free, right * free, lambda vector: vector
            )

        edges = curvature.edges(_EDGES_PER_FEATURE * max(width, 50))
        differences = dense(features[edges.higher] - features[edges.lower])
        differences *= np.sqrt(edges.weights)[:, None]
        hessian = differences.T @ differences
        hessian[np.diag_indices(width)] += 1 + 1e-13 * hessian.diagonal()

        def solve(right: Floats, free: Bools) -> Floats:
            step = np.zeros(width)
            step[free] = np.linalg.solve(hessian[free][:, free], right[free])
            return step

        return hessian.dot, solve


@dataclass(frozen=True, eq=False)
class KernelSpace:
    """f = K·β, with the regulariser ½ βᵀKβ. K is known only by its product with a vector."""

    scores: Callable[[Floats], Floats]
    row_count: int

    def origin(self) -> Floats:
        return np.zeros(self.row_count)

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other_scores)

    def response(self, pull: Floats) -> Floats:
        return pull

    def slack(self, point: Floats, scores: Floats, response: Floats, pull: Floats) -> float:
        return float((point - pull) @ (scores - self.scores(pull))) / 2

    def newton_step(self, point: Floats, response: Floats, curvature: Curvature) -> Floats:
        return conjugate_gradients(
            lambda vector, scores: vector + curvature.times(scores), response - point, self.scores
        )


def conjugate_gradients(
    times: Callable[[Floats, Floats], Floats], right: Floats, metric: Callable[[Floats], Floats]
) -> Floats:
    """Roughly solve times(x, metric(x)) = right, in the inner product aᵀ·metric(b).

    SciPy's knows only the plain inner product, in which a kernel's system is not symmetric.
    """
    solution, residual = np.zeros(len(right)), right
    direction, image = right, metric(right)
    size = residual @ image
    goal = _CG_REDUCTION**2 * size
    for _ in range(_CG_STEPS):
        if size <= max(goal, 0):
            break
        product = times(direction, image)
        length = size / (product @ image)
        solution += length * direction
        residual = residual - length * product
        residual_image = metric(residual)
        size, earlier = residual @ residual_image, size
        direction = residual + size / earlier * direction
        image = residual_image + size / earlier * image
    return solution
