"""The training pairs (the paper's sample E′) and their loss, as a function of one score per row.

A is the pair-by-row incidence matrix, and α holds one dual variable per pair.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.blocks import row_blocks

_PAIRS_PER_BLOCK = 1 << 15  # a block's arrays stay in the processor's cache


class Loss(NamedTuple):
    """The loss (r − ε)₊, or (|r| − ε)₊ if two-sided, for r = margin − (f[higher] − f[lower])."""

    epsilon: float = 0.0
    two_sided: bool = False


class Edges(NamedTuple):
    """Weighted pairs of rows, which act as the graph Laplacian Aᵀ diag(weights) A."""

    higher: Ints
    lower: Ints
    weights: Floats

    @property
    def size(self) -> int:
        return len(self.weights)

    def times(self, scores: Floats) -> Floats:
        flow = self.weights * (scores.take(self.higher) - scores.take(self.lower))
        return sum_by_row(self.higher, self.lower, flow, len(scores))

    def edges(self, most: int) -> Edges:
        if self.size <= most:
            return self
        chosen = evenly(self.size, most)
        weights = self.weights[chosen]
        weights *= self.weights.sum() / weights.sum()
        return Edges(self.higher[chosen], self.lower[chosen], weights)


class Curvature(Protocol):
    """The smoothed loss's Hessian in the scores, to which only pairs near the hinge add."""

    @property
    def size(self) -> int:
        """The number of those pairs."""

    def times(self, scores: Floats) -> Floats: ...

    def edges(self, most: int) -> Edges:
        """Return the pairs as a list, or a reweighted sample if there are more than `most`."""


class Tangent(NamedTuple):
    """The loss at some scores, and its lower bound `intercept − negative_gradient·f`."""

    loss: float
    smoothed_loss: float
    intercept: float  # mᵀα − ε‖α‖₁
    negative_gradient: Floats  # Aᵀα: minus the smoothed loss's gradient
    curvature: Curvature


class Sample(Protocol):
    """Training pairs with their loss, whose hinge can be smoothed over a `width` of residuals."""

    @property
    def count(self) -> int: ...

    @property
    def typical_margin(self) -> float: ...

    def tangent(self, scores: Floats, width: float) -> Tangent: ...

    def recentred(self, scores: Floats, width: float) -> Sample:
        """Return the same pairs, shifted so that the next stage corrects this one's bias."""

    def listed(self, most: int) -> ListedPairs:
        """Return the pairs as a list, or a sample of equal total cost if there are over `most`."""


@dataclass(frozen=True, eq=False)
class ListedPairs:
    """A `Sample` of explicit pairs. A pair's cost c is C times its share of all the weight."""

    higher: Ints
    lower: Ints
    margins: Floats
    costs: Floats
    loss: Loss
    centres: Floats | None = None  # α/c of the stage before: an augmented Lagrangian's multipliers

    @property
    def count(self) -> int:
        return len(self.higher)

    @property
    def typical_margin(self) -> float:
        some = self.listed(_PAIRS_PER_BLOCK)
        return float(np.abs(some.margins).mean() or np.abs(self.margins).max())

    def residuals(self, scores: Floats, block: slice = slice(None)) -> Floats:
        residuals = scores.take(self.lower[block])
        residuals -= scores.take(self.higher[block])
        residuals += self.margins[block]
        return residuals

    def tangent(self, scores: Floats, width: float) -> Tangent:
        epsilon, two_sided = self.loss
        loss = intercept = rounding = 0.0
        negative_gradient, bent = np.zeros(len(scores)), []
        for block in row_blocks(self.count, _PAIRS_PER_BLOCK):
            costs, residuals = self.costs[block], self.residuals(scores, block)
            shares = self._shares(residuals, width, block)
            sizes = np.abs(shares) if two_sided else shares
            excess = (np.abs(residuals) if two_sided else residuals) - epsilon
            loss += _dot(costs, excess.clip(0, np.inf, out=excess))
            moves = shares if self.centres is None else shares - self.centres[block]
            rounding += _dot(costs, moves * moves) * width / 2
            alphas = costs * shares
            intercept += _dot(self.margins[block], alphas)
            if epsilon:
                intercept -= epsilon * _dot(costs, sizes)
            np.add.at(negative_gradient, self.higher[block], alphas)
            np.subtract.at(negative_gradient, self.lower[block], alphas)
            bent.append(np.flatnonzero((sizes > 0) & (sizes < 1)) + block.start)
        rows = np.concatenate(bent)
        curvature = Edges(self.higher[rows], self.lower[rows], self.costs[rows] / width)
        return Tangent(
            loss,
            intercept - _dot(negative_gradient, scores) - rounding,
            intercept,
            negative_gradient,
            curvature,
        )

    def recentred(self, scores: Floats, width: float) -> ListedPairs:
        centres = np.empty(self.count)
        for block in row_blocks(self.count, _PAIRS_PER_BLOCK):
            centres[block] = self._shares(self.residuals(scores, block), width, block)
        return replace(self, centres=centres)

    def listed(self, most: int) -> ListedPairs:
        if self.count <= most:
            return self
        rows = evenly(self.count, most)
        costs = self.costs[rows] * (self.count / most)
        return ListedPairs(
            self.higher[rows], self.lower[rows], self.margins[rows], costs, self.loss
        )

    def _shares(self, residuals: Floats, width: float, block: slice) -> Floats:
        """Return α/c for each pair, which is the slope of its smoothed loss."""
        levels = residuals * (1 / width)
        if self.centres is not None:
            levels += self.centres[block]
        if free := self.loss.epsilon / width:
            levels -= levels.clip(-free, free) if self.loss.two_sided else free
        return levels.clip(-1 if self.loss.two_sided else 0, 1, out=levels)


def listed_pairs(
    pairs: ArrayLike,
    margins: ArrayLike,
    weights: ArrayLike | None,
    row_count: int,
    C: float,
    loss: Loss,
) -> ListedPairs:
    """Check a user's pairs, margins and weights, and return them as a `Sample`."""
    ends = checked_pairs(pairs, row_count)
    margins = _one_each(margins, "margins", len(ends), "pairs")
    if weights is None:
        costs = np.broadcast_to(C / len(ends), len(ends))
    else:
        weights = checked_weights(weights, len(ends), "pairs")
        kept = weights > 0
        ends, margins, costs = ends[kept], margins[kept], weights[kept] * (C / weights.sum())
    if not margins.any():
        raise InputError("pairs", "every margin is 0 (equal labels), so there is nothing to rank")
    return ListedPairs(ends[:, 0], ends[:, 1], margins, costs, loss)


def checked_pairs(pairs: ArrayLike, row_count: int) -> Ints:
    """Return rows of (higher, lower), or raise InputError if they are not row numbers."""
    ends = np.asarray(pairs)
    if not ends.size:
        raise InputError("pairs", "there are none to learn from")
    if ends.ndim != 2 or ends.shape[1] != 2 or ends.dtype.kind not in "iu":
        raise InputError("pairs", "must be rows of two whole numbers: (higher row, lower row)")
    if ends.min() < 0 or ends.max() >= row_count:
        stray = ends[((ends < 0) | (ends >= row_count)).any(axis=1)][0].tolist()
        raise InputError("pairs", f"{stray} is out of range: the rows are 0 to {row_count - 1}")
    if np.array_equal(ends[:, 0], ends[:, 1]):
        raise InputError("pairs", "each ranks a row against itself")
    return ends.astype(np.intp, copy=False)


def checked_weights(weights: ArrayLike, count: int, owners: str) -> Floats:
    weights = _one_each(weights, "weights", count, owners)
    if weights.min() < 0 or not weights.any():
        raise InputError("weights", "must not be negative, nor all zero")
    return weights


def _one_each(values: ArrayLike, what: str, count: int, owners: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in ((), (count,)):
        raise InputError(what, f"there are {array.size} for {count} {owners}")
    if not np.isfinite(array).all():
        raise InputError(what, "contain NaN or infinity")
    return np.broadcast_to(array, count)


def _dot(one: Floats, other: Floats) -> float:
    return float(np.einsum("i,i", one, other))  # `@` is slow on a broadcast constant


def sum_by_row(higher: Ints, lower: Ints, values: Floats, row_count: int) -> Floats:
    """Return Aᵀ·values: each pair's value is added to its higher row and taken from its lower."""
    gains = np.bincount(higher, values, row_count)
    return np.subtract(gains, np.bincount(lower, values, row_count), dtype=np.float64)


def evenly(count: int, chosen: int) -> Ints:
    """Return one number from each of `chosen` equal parts of range(count), jittered to avoid
    aliasing.
    """
    jitter = np.random.default_rng(0).random(chosen)
    return ((np.arange(chosen) + jitter) * (count / chosen)).astype(np.intp)
