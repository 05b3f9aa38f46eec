"""The sample E′ and its loss, as the solvers see them: through one score per row.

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
    """With r = margin − (f[higher] − f[lower]): (r − ε)₊, or (|r| − ε)₊ when two-sided."""

    epsilon: float = 0.0
    two_sided: bool = False


class Edges(NamedTuple):
    """Weighted pairs of rows: the Laplacian Aᵀ diag(weights) A."""

    higher: Ints
    lower: Ints
    weights: Floats

    @property
    def size(self) -> int:
        return len(self.weights)

    def times(self, scores: Floats) -> Floats:
        flow = self.weights * (scores.take(self.higher) - scores.take(self.lower))
        return spread(self.higher, self.lower, flow, len(scores))

    def edges(self, most: int) -> Edges:
        if self.size <= most:
            return self
        chosen = evenly(self.size, most)
        weights = self.weights[chosen]
        weights *= self.weights.sum() / weights.sum()
        return Edges(self.higher[chosen], self.lower[chosen], weights)


class Curvature(Protocol):
    """The rounded loss's Hessian in the scores. Only pairs in the rounded bend have any."""

    @property
    def size(self) -> int:
        """The number of those pairs."""

    def times(self, scores: Floats) -> Floats: ...

    def edges(self, most: int) -> Edges:
        """The pairs listed, or a reweighted sample if there are more than `most`."""


class Tangent(NamedTuple):
    """The loss at some scores, and the bound `height − pull·f` that lies below it for every f."""

    loss: float
    rounded_loss: float
    height: float  # mᵀα − ε‖α‖₁
    pull: Floats  # Aᵀα: minus the rounded loss's gradient
    curvature: Curvature


class Sample(Protocol):
    """Pairs with their loss, whose corner can be rounded over a given `width` of residuals."""

    @property
    def count(self) -> int: ...

    @property
    def typical_margin(self) -> float: ...

    def tangent(self, scores: Floats, width: float) -> Tangent: ...

    def recentred(self, scores: Floats, width: float) -> Sample:
        """The same pairs, rounded so that the next stage corrects this one's bias."""

    def listed(self, most: int) -> ListedPairs:
        """The pairs one by one, or a sample of the same total cost if there are over `most`."""


@dataclass(frozen=True, eq=False)
class ListedPairs:
    """Listed pairs of rows. Each costs c: C times its share of the pairs' weight."""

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
        loss = height = rounding = 0.0
        pull, bent = np.zeros(len(scores)), []
        for block in row_blocks(self.count, _PAIRS_PER_BLOCK):
            costs, residuals = self.costs[block], self.residuals(scores, block)
            shares = self._shares(residuals, width, block)
            sizes = np.abs(shares) if two_sided else shares
            excess = (np.abs(residuals) if two_sided else residuals) - epsilon
            loss += _dot(costs, excess.clip(0, np.inf, out=excess))
            moves = shares if self.centres is None else shares - self.centres[block]
            rounding += _dot(costs, moves * moves) * width / 2
            alphas = costs * shares
            height += _dot(self.margins[block], alphas)
            if epsilon:
                height -= epsilon * _dot(costs, sizes)
            np.add.at(pull, self.higher[block], alphas)
            np.subtract.at(pull, self.lower[block], alphas)
            bent.append(np.flatnonzero((sizes > 0) & (sizes < 1)) + block.start)
        rows = np.concatenate(bent)
        curvature = Edges(self.higher[rows], self.lower[rows], self.costs[rows] / width)
        return Tangent(loss, height - _dot(pull, scores) - rounding, height, pull, curvature)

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
        """α/c: the rounded loss's slope."""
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
    """Check a user's pairs, and price them."""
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


def spread(higher: Ints, lower: Ints, values: Floats, row_count: int) -> Floats:
    """Aᵀ·values"""
    gains = np.bincount(higher, values, row_count)
    return np.subtract(gains, np.bincount(lower, values, row_count), dtype=np.float64)


def evenly(count: int, chosen: int) -> Ints:
    """One of each equal stretch of range(count), at random so that no period is matched."""
    jitter = np.random.default_rng(0).random(chosen)
    return ((np.arange(chosen) + jitter) * (count / chosen)).astype(np.intp)
