"""The spaces in which the solvers look for f, and Newton's linear system in each.

A system is solved by conjugate gradients or directly, whichever costs less. L is the smoothed
loss's Hessian in the scores, which is a graph Laplacian on the rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.learning.solver.kernels import Matrix, dense
from ontorank.learning.solver.pairs import Curvature, Edges

_ACTIVE_SET_ROUNDS = 30  # times that a Newton step is solved again with more weights held at zero
_SHORTENINGS = 25  # times that a projected step is quartered until it lowers the objective

_MAX_MATRIX_SIDE = 2500  # a larger system is never formed
_EDGES_PER_FEATURE, _FEW_EDGES = 30, 5000  # how many pairs a sampled Hessian is formed from
_JITTER = 1e-13  # keeps the matrix regular when features repeat each other
_CG_STEPS, _FEW_STEPS = 200, 8  # the most iterations, and the fewest that are worth trying
_CG_REDUCTION = 0.3  # iterations stop at this share of the first residual
# A rough model of costs decides between iterating and factorising.
_PRODUCT_COST = 10  # a multiplication in matrix × vector costs this many in matrix × matrix
_CALL_COST = 100_000  # Python's overhead per iteration, in matrix × vector multiplications
_EDGE_COST = 300  # listing one pair, in matrix × matrix multiplications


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


class Hessian:
    """The matrix I + XᵀLX, formed from a sample of the pairs if that is cheaper than iterating."""

    def __init__(self, features: Matrix, curvature: Curvature) -> None:
        self.features, self.curvature, self.width = features, curvature, features.shape[1]
        self.sampled = min(curvature.size, max(_EDGES_PER_FEATURE * self.width, _FEW_EDGES))
        forming = (self.sampled + self.width) * self.width**2
        self.cg_budget = _cg_budget(forming, 2 * features.size + curvature.size, self.width)

    @cached_property
    def matrix(self) -> Floats:
        higher, lower, weights = self.curvature.edges(max(self.sampled, 1))
        differences = (self.features[higher] - self.features[lower]) * np.sqrt(weights)[:, None]
        matrix = dense(differences.T @ differences)
        matrix.flat[:: self.width + 1] += 1 + _JITTER * matrix.diagonal()
        return matrix

    def times(self, vector: Floats) -> Floats:
        if not self.cg_budget and self.sampled == self.curvature.size:
            return self.matrix @ vector
        return vector + self.curvature.times(self.features @ vector) @ self.features

    def solve(self, right: Floats, free: Bools) -> Floats:
        """Solve the system in the free features, and return 0 in the others."""

        def times(_: Floats, vector: Floats) -> Floats:
            return self.times(vector) * free

        def by_matrix(vector: Floats) -> Floats:
            solution = np.zeros(self.width)
            solution[free] = np.linalg.solve(self.matrix[free][:, free], vector[free])
            return solution

        if self.cg_budget:
            _, step, done = conjugate_gradients(times, right * free, np.asarray, self.cg_budget)
            if done or self.width > _MAX_MATRIX_SIDE:
                return step
        if self.sampled == self.curvature.size:
            return by_matrix(right)
        return conjugate_gradients(times, right * free, by_matrix, _CG_STEPS)[1]


def solve_with_gram(gram: Any, curvature: Curvature, right: Floats) -> tuple[Floats, Floats]:
    """Solve (I + LK)·step = right, for a matrix or operator K. Return step and K·step."""
    side = min(len(right), 2 * curvature.size) if isinstance(gram, np.ndarray) else np.inf
    if cg_budget := _cg_budget(3 * side**3 + _EDGE_COST * curvature.size, len(right) ** 2, side):
        step, change, done = conjugate_gradients(
            lambda vector, scores: vector + curvature.times(scores), right, gram.dot, cg_budget
        )
        if done or side > _MAX_MATRIX_SIDE:
            return step, change
    rows, laplacian = _joined_rows(curvature.edges(max(curvature.size, 1)))
    step = right.copy()  # rows outside the bend have no equation to solve
    step[rows] = 0
    system = laplacian @ gram[np.ix_(rows, rows)] + np.eye(len(rows))
    step[rows] = np.linalg.solve(system, (right - curvature.times(gram @ step))[rows])
    return step, gram @ step


def _joined_rows(edges: Edges) -> tuple[Ints, Floats]:
    """Return the rows that have an edge, and L restricted to them."""
    is_joined = np.bincount(np.concatenate([edges.higher, edges.lower])) > 0
    rows, places = np.flatnonzero(is_joined), np.cumsum(is_joined) - 1
    joins = np.zeros((len(rows), len(rows)))
    np.add.at(joins.ravel(), places[edges.higher] * len(rows) + places[edges.lower], edges.weights)
    joins += joins.T
    return rows, np.diag(joins.sum(axis=1)) - joins


def _cg_budget(forming: float, product: float, side: float) -> int:
    """Return how many iterations cost as much as a direct solution, or 0 if that is only a few."""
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
    goal = max(_CG_REDUCTION**2 * float(size), 0)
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
