"""Kernels on vectors, and the functions that are expanded in them by equation (5)."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

Matrix: TypeAlias = Any
"""A NumPy array or a SciPy CSR array."""

VECTOR_KERNELS = ("linear", "gaussian", "polynomial")
_BLOCK_CELLS = 1 << 21


@dataclass(frozen=True)
class Kernel:
    """One of the kernels x·y, exp(−gamma ‖x − y‖²) and (gamma x·y + coef0)^degree.

    scikit-learn has these too, but applying a model must not wait for its import.
    """

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    def __call__(self, rows: Matrix, columns: Matrix) -> Floats:
        if self.name == "gaussian":
            rows, columns = near_origin(rows, columns), near_origin(columns, columns)
        gram = dense(rows @ columns.T).astype(np.float64, copy=False)
        if self.name == "gaussian":
            gram *= 2 * self.gamma
            gram -= self.gamma * squared_norms(rows)[:, None]
            gram -= self.gamma * squared_norms(columns)
            np.exp(gram, out=gram)
        elif self.name == "polynomial":
            gram *= self.gamma
            gram += self.coef0
            gram **= self.degree
        return gram


@dataclass(frozen=True, eq=False)
class Expansion:
    """The function f(x) = Σ coefficients[i] · kernel(support[i], x).

    With a column of coefficients for each of several functions, it gives a column of values each.
    """

    kernel: Kernel
    support: Matrix
    coefficients: Floats

    def __call__(self, rows: Matrix) -> Floats:
        blocks = row_blocks(rows.shape[0], _BLOCK_CELLS // (len(self.coefficients) + 1) + 1)
        none = np.zeros((0, *self.coefficients.shape[1:]))
        return np.concatenate([none, *map_blocks(_expand, blocks, rows, self, what="scoring")])


def _expand(block: slice, rows: Matrix, expansion: Expansion) -> Floats:
    return expansion.kernel(rows[block], expansion.support) @ expansion.coefficients


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def near_origin(rows: Matrix, anchors: Matrix) -> Matrix:
    """Subtract the first anchor from dense rows, so that a large offset costs no precision."""
    both_dense = isinstance(rows, np.ndarray) and isinstance(anchors, np.ndarray)
    return rows - anchors[0] if both_dense and len(anchors) else rows


def squared_norms(rows: Matrix) -> Floats:
    if isinstance(rows, np.ndarray):
        return np.einsum("ij,ij->i", rows, rows)
    return np.asarray(rows.multiply(rows).sum(axis=1)).ravel()


class KernelChoice(NamedTuple):
    """The kernel that a user asks for, whose `gamma` may be left to the training rows."""

    name: str = "linear"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0

    def fitted_to(self, rows: Matrix) -> Kernel:
        """Return the kernel, with 1 over the rows' mean squared norm as the default `gamma`.

        For the Gaussian kernel, the norms are taken about the rows' centre.
        """
        gamma, is_gaussian = self.gamma, self.name == "gaussian"
        if gamma is None:
            rows = near_origin(rows, rows) if is_gaussian else rows
            centre = np.asarray(rows.sum(axis=0)).ravel() / rows.shape[0]
            mean_square = float(squared_norms(rows).mean())
            spread = mean_square - float(centre @ centre) * is_gaussian
            gamma = 1 / spread if spread > 1e-12 * mean_square else 1.0
        return Kernel(self.name, gamma, self.degree, self.coef0)


LINEAR = KernelChoice()
