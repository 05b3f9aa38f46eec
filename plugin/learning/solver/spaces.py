"""Where f lives: a weight per feature, or a coefficient per row of a Gram matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.learning.solver.kernels import Matrix
from ontorank.learning.solver.newton_systems import Hessian, solve_with_gram
from ontorank.learning.solver.pairs import Curvature

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

_ACTIVE_SET_ROUNDS, _SHORTENINGS = 30, 25


class Space(Protocol):
    """A point goes with its scores, so that no product is computed twice."""

    @property
    def row_count(self) -> int: ...

    def origin(self) -> Floats: ...

    def scores(self, point: Floats) -> Floats: ...

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float: ...

    def response(self, pull: Floats) -> Floats:
        """The point that a pull on the scores moves the origin to: equation (5)."""

    def feasible(self, point: Floats) -> Floats: ...

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        """How far ½‖point‖² − pull·scores lies above its least value."""

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """The step, and the change in the scores."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """f = features · w, with the regulariser ½‖w‖² and w[nonnegative] ≥ 0."""

    features: Matrix
    nonnegative: Bools

    @property
    def row_count(self) -> int:
        return int(self.features.shape[0])

    def origin(self) -> Floats:
        return np.zeros(len(self.nonnegative))

    def scores(self, point: Floats) -> Floats:
        return self.features @ point

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other)

    def response(self, pull: Floats) -> Floats:
        return pull @ self.features

    def feasible(self, point: Floats) -> Floats:
        return np.where(self.nonnegative & (point < 0), 0, point)

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        best = self.feasible(response)
        return float((point - best) @ ((point + best) / 2 - response))

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """Weights that the step would take below zero are held there, and the rest solved anew."""
        hessian = Hessian(self.features, curvature)
        floor = np.where(self.nonnegative, -point, -np.inf)
        step, descent = np.zeros(len(point)), response - point
        held = (floor >= 0) & (descent <= 0)
        for _ in range(_ACTIVE_SET_ROUNDS):
            move = hessian.solve(descent, ~held)
            if (step + move >= floor).all():
                step += move
                break
            for _ in range(_SHORTENINGS):
                tried = np.maximum(step + move, floor)
                pushback = hessian.times(tried - step)
                if (tried - step) @ (descent - pushback / 2) > 0:
                    step, descent = tried, descent - pushback
                    break
                move /= 4
            held |= tried <= floor
        return step, self.scores(step)


@dataclass(frozen=True, eq=False)
class KernelSpace:
    """f = K·β, with the regulariser ½ βᵀKβ. K may be known only by its product with a vector."""

    gram: Floats | LinearOperator

    @property
    def row_count(self) -> int:
        return int(self.gram.shape[0])

    def origin(self) -> Floats:
        return np.zeros(self.row_count)

    def scores(self, point: Floats) -> Floats:
        return self.gram @ point

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other_scores)

    def response(self, pull: Floats) -> Floats:
        return pull

    def feasible(self, point: Floats) -> Floats:
        return point

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        return float((point - response) @ (scores - self.scores(response))) / 2

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        return solve_with_gram(self.gram, curvature, response - point)
