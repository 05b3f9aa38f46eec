"""The sample E′ and its loss, as the solvers see them: through one score per row.

A is the pair-by-row incidence matrix, and α holds one dual variable per pair.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.arrays import Floats, Ints
from ontorank.adapters.errors import InputError


class Loss(NamedTuple):
    """With r = margin − (f[higher] − f[lower]): (r − ε)₊, or (|r| − ε)₊ when two-sided."""

    epsilon: float = 0.0
    two_sided: bool = False


class Edges(NamedTuple):
    """Weighted pairs of rows: the Laplacian Aᵀ diag(weights) A."""

    higher: Ints
    lower: Ints
    weights: Floats

    def times(self, scores: Floats) -> Floats:
        flow = self.weights * (scores.take(self.higher) - scores.take(self.lower))
        return spread(self.higher, self.lower, flow, len(scores))

    def edges(self, most: int) -> Edges:
        if len(self.weights) <= most:
            return self
        chosen = evenly(len(self.weights), most)
        weights = self.weights[chosen]
        weights *= self.weights.sum() / weights.sum()
        return Edges(self.higher[chosen], self.lower[chosen], weights)


class Curvature(Protocol):
    """The smoothed loss's Hessian in the scores. Only pairs in the rounded bend have any."""

    def times(self, scores: Floats) -> Floats: ...

    def edges(self, most: int) -> Edges:
        """The pairs listed, or a reweighted sample if there are more than `most`."""


class Tangent(NamedTuple):
    """The loss at some scores, and the bound `height − pull·f` that lies below it for every f."""

    loss: float  # the true one, not smoothed
    height: float  # mᵀα − ε‖α‖₁
    pull: Floats  # Aᵀα: minus the smoothed loss's gradient
    curvature: Curvature


class Sample(Protocol):
    """Pairs with their loss, whose corner can be rounded over a given `width` of residuals."""

    @property
    def typical_margin(self) -> float: ...

    def tangent(self, scores: Floats, width: float) -> Tangent: ...

    def pull_along(self, scores: Floats, step: Floats, width: float) -> Callable[[float], float]:
        """t ↦ step · (the pull at scores + t·step), for a line search."""

    def recentred(self, scores: Floats, width: float) -> Sample:
        """The same pairs, rounded so that the next stage corrects this one's bias."""

    def listed(self) -> Pairs: ...


@dataclass(frozen=True, eq=False)
class Pairs:
    """Listed pairs of rows. Each costs c: C times its share of the pairs' weight."""

    higher: Ints
    lower: Ints
    margins: Floats
    costs: Floats
    loss: Loss
    centres: Floats | float = 0.0  # α/c of the stage before: the augmented Lagrangian's multipliers

    @property
    def typical_margin(self) -> float:
        return float(self.costs @ np.abs(self.margins) / self.costs.sum()) or 1.0

    def differences(self, scores: Floats) -> Floats:
        return scores.take(self.higher) - scores.take(self.lower)

    def tangent(self, scores: Floats, width: float) -> Tangent:
        epsilon = self.loss.epsilon
        residuals = self.margins - self.differences(scores)
        shares = self._shares(residuals / width + self.centres, width)
        alphas, sizes = self.costs * shares, np.abs(shares)
        excess = (np.abs(residuals) if self.loss.two_sided else residuals) - epsilon
        bent = np.flatnonzero((sizes > 0) & (sizes < 1))
        return Tangent(
            float(self.costs @ np.maximum(excess, 0, out=excess)),
            float(self.margins @ alphas - epsilon * (self.costs @ sizes)),
            spread(self.higher, self.lower, alphas, len(scores)),
            Edges(self.higher[bent], self.lower[bent], self.costs[bent] / width),
        )

    def pull_along(self, scores: Floats, step: Floats, width: float) -> Callable[[float], float]:
        start = (self.margins - self.differences(scores)) / width + self.centres
        change = self.differences(step / width)
        levers = self.costs * change
        return lambda t: width * float(levers @ self._shares(start - t * change, width))

    def recentred(self, scores: Floats, width: float) -> Pairs:
        residuals = self.margins - self.differences(scores)
        return replace(self, centres=self._shares(residuals / width + self.centres, width))

    def listed(self) -> Pairs:
        return self

    def _shares(self, levels: Floats, width: float) -> Floats:
        """α/c from residuals in widths, which it overwrites."""
        slack = self.loss.epsilon / width
        if slack:
            levels -= levels.clip(-slack, slack) if self.loss.two_sided else slack
        return levels.clip(-1 if self.loss.two_sided else 0, 1, out=levels)


def listed_pairs(
    pairs: ArrayLike,
    margins: ArrayLike,
    weights: ArrayLike | None,
    row_count: int,
    C: float,
    loss: Loss,
) -> Pairs:
    """Check a user's pairs, and price them."""
    ends = checked_pairs(pairs, row_count)
    margins = _per_pair(margins, len(ends), "margins")
    weights = _per_pair(1.0 if weights is None else weights, len(ends), "pair weights")
    if weights.min() < 0 or not weights.any():
        raise InputError("pair weights", "must not be negative, nor all zero")
    if not margins.any():
        raise InputError("pairs", "every margin is 0 (equal labels), so there is nothing to rank")
    higher, lower = np.ascontiguousarray(ends.T, dtype=np.intp)
    return Pairs(higher, lower, margins, weights * (C / weights.sum()), loss)


def checked_pairs(pairs: ArrayLike, row_count: int) -> Ints:
    ends = np.asarray(pairs)
    if not ends.size:
        raise InputError("pairs", "there are none to learn from")
    if ends.ndim != 2 or ends.shape[1] != 2 or ends.dtype.kind not in "iu":
        raise InputError("pairs", "must be rows of two whole numbers: (higher row, lower row)")
    if ends.min() < 0 or ends.max() >= row_count:
        stray = ends[((ends < 0) | (ends >= row_count)).any(axis=1)][0].tolist()
        raise InputError("pairs", f"{stray} is out of range: the rows are 0 to {row_count - 1}")
    if (ends[:, 0] == ends[:, 1]).all():
        raise InputError("pairs", "each ranks a row against itself")
    return ends


def _per_pair(values: ArrayLike, count: int, what: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in ((), (count,)):
        raise InputError(what, f"there are {array.size} for {count} pairs")
    if not np.isfinite(array).all():
        raise InputError(what, "contain NaN or infinity")
    return array if array.ndim else np.full(count, array)


def spread(higher: Ints, lower: Ints, values: Floats, row_count: int) -> Floats:
    """Aᵀ·values"""
    gains = np.bincount(higher, values, row_count)
    return np.subtract(gains, np.bincount(lower, values, row_count), dtype=np.float64)


def evenly(count: int, chosen: int) -> Ints:
    """One of each equal stretch of range(count), at random so that no period is matched."""
    jitter = np.random.default_rng(0).random(chosen)
    return ((np.arange(chosen) + jitter) * (count / chosen)).astype(np.intp)
