"""Where f lives: a weight per feature, or a coefficient per row of a Gram matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ontorank.adapters.arrays import Bools, Floats
from ontorank.learning.kernels import Matrix, dense
from ontorank.learning.pairs import Curvature

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

_MAX_MATRIX_SIDE = 2500
_EDGES_PER_FEATURE, _FEW_EDGES = 30, 5000
_JITTER = 1e-13  # keeps the matrix regular when features repeat each other
_ACTIVE_SET_ROUNDS, _SHORTENINGS = 30, 25
_CG_STEPS, _FEW_STEPS, _CG_REDUCTION = 200, 8, 0.3
# In a matrix-by-vector product: a cell's cost against one of a matrix product, and Python's share.
_PRODUCT_COST, _CALL_COST = 10, 100_000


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
        """How far ½‖point − origin‖² − pull·scores lies above its least value."""

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """The step, and the change in the scores."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """f = features · w, with the regulariser ½‖w − prior‖² and w[nonnegative] ≥ 0."""

    features: Matrix
    prior: Floats
    nonnegative: Bools

    @property
    def row_count(self) -> int:
        return int(self.features.shape[0])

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

    def slack(self, point: Floats, scores: Floats, response: Floats) -> float:
        best = self.feasible(response)
        return float((point - best) @ ((point + best) / 2 - response))

    def newton_step(
        self, point: Floats, response: Floats, curvature: Curvature
    ) -> tuple[Floats, Floats]:
        """Weights that the step would take below zero are held there, and the rest solved anew."""
        hessian, floor = (
            _Hessian(self.features, curvature),
            np.where(self.nonnegative, -point, -np.inf),
        )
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


class _Hessian:
    """I + XᵀLX. It is formed from a sample of the pairs when that costs less than iterating."""

    def __init__(self, features: Matrix, curvature: Curvature) -> None:
        self.features, self.curvature, self.width = features, curvature, features.shape[1]
        self.sampled = min(curvature.size, max(_EDGES_PER_FEATURE * self.width, _FEW_EDGES))
        forming = (self.sampled + self.width) * self.width**2
        self.patience = _patience(forming, 2 * features.size + curvature.size, self.width)

    @cached_property
    def matrix(self) -> Floats:
        higher, lower, weights = self.curvature.edges(max(self.sampled, 1))
        differences = (self.features[higher] - self.features[lower]) * np.sqrt(weights)[:, None]
        matrix = dense(differences.T @ differences)
        matrix.flat[:: self.width + 1] += 1 + _JITTER * matrix.diagonal()
        return matrix

    def times(self, vector: Floats) -> Floats:
        if not self.patience and self.sampled == self.curvature.size:
            return self.matrix @ vector
        return vector + self.curvature.times(self.features @ vector) @ self.features

    def solve(self, right: Floats, free: Bools) -> Floats:
        """The solution in the free features, and 0 in the others."""

        def times(_: Floats, vector: Floats) -> Floats:
            return self.times(vector) * free

        def by_matrix(vector: Floats) -> Floats:
            solution = np.zeros(self.width)
            solution[free] = np.linalg.solve(self.matrix[free][:, free], vector[free])
            return solution

        if self.patience:
            _, step, done = conjugate_gradients(times, right * free, np.asarray, self.patience)
            if done or self.width > _MAX_MATRIX_SIDE:
                return step
        if self.sampled == self.curvature.size:
            return by_matrix(right)
        return conjugate_gradients(times, right * free, by_matrix, _CG_STEPS)[1]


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
        """Solve (I + LK)·step = response − point."""
        right, size = response - point, len(point)
        side = min(size, curvature.size * 2) if isinstance(self.gram, np.ndarray) else np.inf
        forming = 3 * side**3 + 30 * _PRODUCT_COST * curvature.size
        if patience := _patience(forming, size**2, side):
            step, change, done = conjugate_gradients(
                lambda vector, scores: vector + curvature.times(scores),
                right,
                self.scores,
                patience,
            )
            if done or side > _MAX_MATRIX_SIDE:
                return step, change
        higher, lower, weights = curvature.edges(max(curvature.size, 1))
        # Rows outside the bend have no equation to solve.
        bent = np.bincount(np.concatenate([higher, lower]), minlength=size) > 0
        rows, places = np.flatnonzero(bent), np.cumsum(bent) - 1
        count = len(rows)
        joins = np.zeros((count, count))
        np.add.at(joins.ravel(), places[higher] * count + places[lower], weights)
        joins += joins.T
        system = (np.diag(joins.sum(axis=1)) - joins) @ self.gram[rows][:, rows] + np.eye(count)
        step = np.where(bent, 0, right)
        step[rows] = np.linalg.solve(system, (right - curvature.times(self.scores(step)))[rows])
        return step, self.scores(step)


def _patience(forming: float, product: float, side: float) -> int:
    """How many iterations to try before solving outright: as many as would cost the same."""
    if side > _MAX_MATRIX_SIDE:
        return _CG_STEPS
    steps = int(forming / (_PRODUCT_COST * (product + _CALL_COST)))
    return steps if steps >= _FEW_STEPS else 0


def conjugate_gradients(
    times: Callable[[Floats, Floats], Floats],
    right: Floats,
    metric: Callable[[Floats], Floats],
    most_steps: int,
) -> tuple[Floats, Floats, bool]:
    """Roughly solve times(x, metric(x)) = right in the inner product aᵀ·metric(b).

    Returns x, metric(x), and whether it got there. The metric is a kernel or a preconditioner.
    SciPy's solver knows only the plain inner product, in which I + LK is not symmetric.
    """
    solution, solution_image, residual = np.zeros(len(right)), np.zeros(len(right)), right
    direction, image = right, metric(right)
    size = residual @ image
    goal = max(_CG_REDUCTION**2 * size, 0)
    for _ in range(most_steps):
        if size <= goal:
            break
        product = times(direction, image)
        length = size / (product @ image)
        solution += length * direction
        solution_image += length * image
        residual = residual - length * product
        residual_image = metric(residual)
        size, earlier = residual @ residual_image, size
        direction = residual + size / earlier * direction
        image = residual_image + size / earlier * image
    return solution, solution_image, bool(size <= goal)
