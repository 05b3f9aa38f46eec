"""Solves Newton's linear systems by conjugate gradients or directly, whichever costs less.

L is the smoothed loss's Hessian in the scores, which is a graph Laplacian on the rows.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.learning.solver.kernels import Matrix, dense
from ontorank.learning.solver.pairs import Curvature, Edges

_MAX_MATRIX_SIDE = 2500  # a larger system is never formed
_EDGES_PER_FEATURE, _FEW_EDGES = 30, 5000  # how many pairs a sampled Hessian is formed from
_JITTER = 1e-13  # keeps the matrix regular when features repeat each other
_CG_STEPS, _FEW_STEPS = 200, 8  # the most iterations, and the fewest that are worth trying
_CG_REDUCTION = 0.3  # iterations stop at this share of the first residual
# A rough model of costs decides between iterating and factorising.
_PRODUCT_COST = 10  # a multiplication in matrix × vector costs this many in matrix × matrix
_CALL_COST = 100_000  # Python's overhead per iteration, in matrix × vector multiplications
_EDGE_COST = 300  # listing one pair, in matrix × matrix multiplications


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
