"""The spaces in which the solvers look for f: weights of features, or coefficients of a kernel."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.learning.solver.kernels import Matrix
from ontorank.learning.solver.newton_systems import Hessian, solve_with_gram
from ontorank.learning.solver.pairs import Curvature

_ACTIVE_SET_ROUNDS = 30  # times that a Newton step is solved again with more weights held at zero
_SHORTENINGS = 25  # times that a projected step is quartered until it lowers the objective


@dataclass(frozen=True, eq=False)
class Space(ABC):
    """A space of functions, in which the rows' scores are `matrix @ point`.

    Methods take a point together with its scores, so that no product is computed twice.
    """

    matrix: Matrix

    @property
    def row_count(self) -> int:
        return int(self.matrix.shape[0])

    def origin(self) -> Floats:
        return np.zeros(self.matrix.shape[1])

    def scores(self, point: Floats) -> Floats:
        return self.matrix @ point

    def feasible(self, point: Floats) -> Floats:
        """Return the nearest point that meets the space's constraints."""
        return point

    @abstractmethod
    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        """Return the inner product of two points, whose norm is the regulariser."""

    @abstractmethod
    def response(self, negative_gradient: Floats) -> Floats:
        """Return the point at which the regulariser balances the loss's gradient: equation (5)."""

    @abstractmethod
    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        """Return how far ½‖point‖² − negative_gradient·scores lies above its least value."""

    @abstractmethod
    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """Return Newton's step, and the change that it makes in the scores."""


@dataclass(frozen=True, eq=False)
class FeatureSpace(Space):
    """The matrix holds features, and a point is weights w with w[nonnegative] ≥ 0."""

    nonnegative: Bools

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other)

    def response(self, negative_gradient: Floats) -> Floats:
        return negative_gradient @ self.matrix

    def feasible(self, point: Floats) -> Floats:
        return np.where(self.nonnegative & (point < 0), 0, point)

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        best = self.feasible(response)
        return float((point - best) @ ((point + best) / 2 - response))

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """Weights that the step would take below zero are held there, and the rest solved anew."""
        hessian = Hessian(self.matrix, curvature)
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


class KernelSpace(Space):
    """The matrix is a Gram matrix K or its linear operator, and the regulariser is ½ βᵀKβ."""

    def inner(self, one: Floats, other: Floats, other_scores: Floats) -> float:
        return float(one @ other_scores)

    def response(self, negative_gradient: Floats) -> Floats:
        return negative_gradient

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        return float((point - response) @ (scores - self.scores(response))) / 2

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        return solve_with_gram(self.matrix, curvature, response - point)
