"""Chooses a space for the rows and a solver, and turns the solution into a function."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.blas import blas_threads_for
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.learning.solver.algorithms import (
    MAX_STEPS,
    TOLERANCE,
    Solution,
    algorithm_a,
    gradient_descent,
    newton,
)
from ontorank.learning.solver.kernels import Expansion, Kernel, Matrix, dense, near_origin
from ontorank.learning.solver.pairs import Sample
from ontorank.learning.solver.spaces import FeatureSpace, KernelSpace, Space

DEFAULT_C = 1000.0
SOLVERS = {"newton": newton, "gradient": gradient_descent, "algorithm-a": algorithm_a}
MAX_GRAM_ROWS = 8000
"""The Gram matrix of this many rows takes 512 MB."""
LANDMARKS = 500
NOTHING_LEARNED = (
    "every row gets the same score: the examples contradict each other, "
    "no feature tells them apart, ε is above every margin, or the margins dwarf C"
)

_MAX_MAPPED_CELLS = 1 << 27  # 1 GB
_FEW_LANDMARKS = 100
_MAPPED_ROWS_PER_BLOCK = 10_000

Function = TypeVar("Function", covariant=True)


class Basis(NamedTuple, Generic[Function]):
    """A space to solve in, for any C and ε, and the way to turn its points into functions."""

    space: Space
    function: Callable[[Floats], Function]
    caveat: str = ""  # a warning for the user, if the space is approximate


def solve(
    space: Space,
    sample: Sample,
    solver: str = "newton",
    tol: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
    eta: float | None = None,
) -> Solution:
    """Run the named solver, and raise InputError if its numbers overflow."""
    # Sparse products and linear operators never reach BLAS.
    cells = space.matrix.size if isinstance(space.matrix, np.ndarray) else 0
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError), blas_threads_for(cells):
        solution = SOLVERS[solver](space, sample, tol, max_steps, eta)
        if np.isfinite([solution.objective, solution.gap]).all():
            return solution
    raise InputError("the fit", "its numbers overflowed; scale the features, or lower C")


def shortfall(solution: Solution, tol: float = TOLERANCE) -> str:
    """Return a warning if the solver did not converge, and otherwise an empty string."""
    if solution.gap <= tol:
        return ""
    return (
        f"the ranker did not converge: after {solution.steps} steps its duality gap is "
        f"{solution.gap:.2g}, above {tol:g}; scale the features, lower C or allow more steps"
    )


def linear_basis(rows: Matrix, nonnegative: ArrayLike) -> Basis[Floats]:
    """Return the basis of the linear kernel, whose function is a weight per feature."""
    count, width = rows.shape
    if np.shape(nonnegative) not in ((), (width,)) or np.asarray(nonnegative).dtype != bool:
        raise InputError("nonnegative", f"must be True, False, or a mask of {width} features")
    if width <= count or np.any(nonnegative):
        return Basis(FeatureSpace(rows, np.full(width, nonnegative)), np.asarray)
    # Wide data has fewer unknowns as a coefficient per row.
    columns = rows.T
    if count**2 <= 4 * rows.size:
        return Basis(KernelSpace(dense(rows @ columns)), columns.dot)
    from scipy.sparse.linalg import LinearOperator

    gram = LinearOperator((count, count), lambda v: rows @ (columns @ v), dtype=np.float64)
    return Basis(KernelSpace(gram), columns.dot)


def kernel_basis(
    rows: Matrix, kernel: Kernel, max_gram_rows: int = MAX_GRAM_ROWS, landmarks: int = LANDMARKS
) -> Basis[Expansion]:
    """Return a kernel's basis: its Gram matrix, or past `max_gram_rows` a Nyström map."""
    count = rows.shape[0]

    def expansion(point: Floats) -> Expansion:
        support = np.flatnonzero(point.reshape(count, -1).any(axis=1))
        return Expansion(kernel, rows[support], point[support])

    if count <= max_gram_rows:
        return Basis(KernelSpace(kernel(rows, rows)), expansion)
    from sklearn.kernel_approximation import Nystroem

    landmarks = min(landmarks, count, max(_MAX_MAPPED_CELLS // count, _FEW_LANDMARKS))
    moved = near_origin(rows, rows) if kernel.name == "gaussian" else rows
    nystroem = Nystroem(
        "rbf" if kernel.name == "gaussian" else kernel.name,
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=kernel.coef0,
        n_components=landmarks,
        random_state=0,
    ).fit(moved)
    mapped = np.empty((count, landmarks))
    for block in row_blocks(count, _MAPPED_ROWS_PER_BLOCK):
        mapped[block] = nystroem.transform(moved[block])
    support = rows[nystroem.component_indices_]
    return Basis(
        FeatureSpace(mapped, np.zeros(landmarks, dtype=bool)),
        lambda point: Expansion(kernel, support, nystroem.normalization_.T @ point),
        f"{count:,} rows are more than the {max_gram_rows:,} that get a full Gram matrix, "
        f"so the kernel is approximated by a Nyström map on {landmarks} of them",
    )
