"""All pairs of unequal labels within groups, at the cost of a sort: they are never listed.

With u = label − score, a pair's residual is u[higher] − u[lower]. Halving the labels' ranks
again and again splits the pairs into cells, in each of which every upper row outranks every
lower row. With a cell's lower rows sorted by u, an upper row's partners in any range of
residuals are one run, and sums over runs come from cumulative sums.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.arrays import Floats, Ints, expand_ranges
from ontorank.adapters.errors import InputError
from ontorank.learning.pairs import Edges, Loss, Pairs, Tangent, evenly

MAX_LISTED_PAIRS = 20_000_000


class _Side(NamedTuple):
    """Rows, once for each cell that they are in, sorted by cell."""

    rows: Ints
    cells: Ints


class _Runs(NamedTuple):
    """The pairs (uppers[i], lowers[starts[i]:stops[i]]), each with the same weight."""

    uppers: Ints
    lowers: Ints
    starts: Ints
    stops: Ints
    weight: float

    def per_lower(self, values: Floats | None = None) -> Floats:
        """For each lower row, the sum of its upper partners' values, or their number."""
        size = len(self.lowers) + 1
        steps = np.bincount(self.starts, values, size) - np.bincount(self.stops, values, size)
        return np.cumsum(steps[:-1], dtype=np.float64)

    def per_upper(self, values: Floats) -> Floats:
        sums = np.concatenate([[0], np.cumsum(values)])
        return sums[self.stops] - sums[self.starts]

    def spread(self, upper_values: Floats, lower_values: Floats, row_count: int) -> Floats:
        """Aᵀα for α = weight · (the upper row's value − the lower row's)."""
        gains = upper_values * (self.stops - self.starts) - self.per_upper(lower_values)
        losses = self.per_lower(upper_values) - lower_values * self.per_lower()
        return self.weight * (
            np.bincount(self.uppers, gains, row_count) - np.bincount(self.lowers, losses, row_count)
        )

    def times(self, scores: Floats) -> Floats:
        return self.spread(scores[self.uppers], scores[self.lowers], len(scores))

    def edges(self, most: int) -> Edges:
        lengths = self.stops - self.starts
        count = int(lengths.sum())
        if count <= most:
            which, places = expand_ranges(self.starts, lengths)
        else:
            chosen, ends = evenly(count, most), np.cumsum(lengths)
            which = np.searchsorted(ends, chosen, side="right")
            places = self.stops[which] - (ends[which] - chosen)
        weights = np.full(len(which), self.weight * max(count / most, 1))
        return Edges(self.uppers[which], self.lowers[places], weights)


@dataclass(frozen=True, eq=False)
class RankedGroups:
    """A `Sample` in which every pair costs the same and its margin is its labels' difference."""

    labels: Floats
    upper: _Side
    lower: _Side
    loss: Loss
    count: int
    cost: float
    typical_margin: float

    def tangent(self, scores: Floats, width: float) -> Tangent:
        epsilon, size = self.loss.epsilon, len(scores)
        gaps = self.labels - scores
        gaps -= gaps.mean()  # small sums lose fewer digits
        order = np.argsort(gaps)
        ranks = np.empty(size, dtype=np.intp)
        ranks[order] = np.arange(size)
        gaps = gaps[order]
        # Rows go by rank from here on. One key sorts by cell, then by gap.
        upper_keys, lower_keys = (
            np.sort(side.cells * size + ranks[side.rows]) for side in (self.upper, self.lower)
        )
        bases = self.upper.cells * size
        uppers, lowers = upper_keys - bases, lower_keys - self.lower.cells * size
        high, low = gaps[uppers], gaps[lowers]

        def run_end(residual: float) -> Ints:
            """Where each upper row's partners with a residual above this one end."""
            return np.searchsorted(
                lower_keys, bases + np.searchsorted(gaps, gaps - residual)[uppers]
            )

        starts = np.searchsorted(lower_keys, bases)
        corner, full = run_end(epsilon), run_end(epsilon + width)
        violated = _Runs(uppers, lowers, starts, corner, self.cost)
        loss = (high - epsilon) @ (corner - starts) - violated.per_upper(low).sum()
        straight = _Runs(uppers, lowers, starts, full, self.cost)
        bent = _Runs(uppers, lowers, full, corner, self.cost / width)
        pull = straight.spread(np.ones(len(high)), np.zeros(len(low)), size)
        pull += bent.spread(high - epsilon, low, size)
        bent_sum = (high - epsilon) @ (corner - full) - bent.per_upper(low).sum()
        alpha_sum = self.cost * ((full - starts).sum() + bent_sum / width)
        pull = pull[ranks]
        return Tangent(
            float(self.cost * loss),
            float(self.labels @ pull - epsilon * alpha_sum),
            pull,
            bent._replace(uppers=order[uppers], lowers=order[lowers]),
        )

    def pull_along(self, scores: Floats, step: Floats, width: float) -> Callable[[float], float]:
        return lambda t: float(step @ self.tangent(scores + t * step, width).pull)

    def recentred(self, scores: Floats, width: float) -> RankedGroups:
        return self  # that would take a number per pair

    def listed(self) -> Pairs:
        if self.count > MAX_LISTED_PAIRS:
            raise InputError(
                "labels",
                f"they make {self.count:,} pairs, and this solver must list them "
                f"(at most {MAX_LISTED_PAIRS:,}); use the default solver",
            )
        higher, lower, costs = _all_runs(self.upper, self.lower, self.cost).edges(2 * self.count)
        margins = self.labels[higher] - self.labels[lower]
        once = margins > 0
        return Pairs(higher[once], lower[once], margins[once], costs[once], self.loss)


def ranked_groups(
    labels: ArrayLike, groups: ArrayLike | None, C: float, loss: Loss
) -> RankedGroups:
    labels = np.asarray(labels, dtype=np.float64)
    group_of = np.zeros(len(labels), dtype=np.intp)
    if groups is not None:
        if np.shape(groups) != labels.shape:
            raise InputError("groups", f"there are {np.size(groups)} for {len(labels)} rows")
        group_of = np.unique(np.asarray(groups), return_inverse=True)[1]
    upper, lower = _cells(labels, group_of)
    runs = _all_runs(upper, lower, 1.0)
    lengths = runs.stops - runs.starts
    count = int(lengths.sum())
    margin_sum = labels[upper.rows] @ lengths - runs.per_upper(labels[lower.rows]).sum()
    if loss.two_sided:  # (|r| − ε)₊ is the one-sided loss of the pair plus that of its reverse
        shift = upper.cells[-1] + 1
        upper, lower = (
            _Side(np.concatenate([a.rows, b.rows]), np.concatenate([a.cells, b.cells + shift]))
            for a, b in ((upper, lower), (lower, upper))
        )
    return RankedGroups(labels, upper, lower, loss, count, C / count, float(margin_sum / count))


def _cells(labels: Floats, groups: Ints) -> tuple[_Side, _Side]:
    order = np.lexsort((labels, groups))
    new_group = np.diff(groups[order], prepend=-1) != 0
    levels = np.cumsum(np.diff(labels[order], prepend=np.nan) != 0)
    levels -= np.maximum.accumulate(np.where(new_group, levels, 0))
    if not levels.any():
        raise InputError(
            "labels", "equal throughout each group (one class), so there are no pairs to rank"
        )
    uppers, lowers, first_cell = [], [], 0
    for bit in range(int(levels.max()).bit_length()):
        cells = np.cumsum(new_group | (np.diff(levels >> (bit + 1), prepend=-1) != 0)) - 1
        is_upper = (levels >> bit) & 1 == 1
        is_lower = ~is_upper & (np.bincount(cells, is_upper) > 0)[cells]
        uppers.append((order[is_upper], cells[is_upper] + first_cell))
        lowers.append((order[is_lower], cells[is_lower] + first_cell))
        first_cell += cells[-1] + 1
    return _Side(*np.concatenate(uppers, axis=1)), _Side(*np.concatenate(lowers, axis=1))


def _all_runs(upper: _Side, lower: _Side, weight: float) -> _Runs:
    starts = np.searchsorted(lower.cells, upper.cells)
    stops = np.searchsorted(lower.cells, upper.cells, side="right")
    return _Runs(upper.rows, lower.rows, starts, stops, weight)
