"""All pairs of unequal labels within groups, at the cost of a sort: they are never listed.

With u = label − score, a pair's residual is u[higher] − u[lower]. Halving the labels' ranks
again and again splits the pairs into cells, in each of which every upper row outranks every
lower row. With a cell's lower rows sorted by u, an upper row's partners in any range of
residuals are one run, and sums over runs come from cumulative sums.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats, Ints, expand_ranges
from ontorank.learning.solver.pairs import (
    Edges,
    ListedPairs,
    Loss,
    Tangent,
    checked_weights,
    evenly,
)


class _CellRows(NamedTuple):
    """The upper or lower rows of all cells, sorted by cell. A row appears once for each cell."""

    rows: Ints
    cells: Ints


class _Runs(NamedTuple):
    """The pairs (uppers[i], lowers[starts[i]:stops[i]]), each of weight weights[i]."""

    uppers: Ints
    lowers: Ints
    starts: Ints
    stops: Ints
    weights: Floats

    @property
    def size(self) -> int:
        return int((self.stops - self.starts).sum())

    @property
    def upper_degrees(self) -> Floats:
        return self.weights * (self.stops - self.starts)

    def per_lower(self, upper_values: Floats | float) -> Floats:
        """Return, for each lower row, the weighted sum of its partners' values."""
        size, values = len(self.lowers) + 1, self.weights * upper_values
        steps = np.bincount(self.starts, values, size) - np.bincount(self.stops, values, size)
        return np.cumsum(steps[:-1], dtype=np.float64)

    def flows(self, upper_values: Floats, lower_values: Floats) -> Floats:
        """Return, for each upper row, the weighted sum of its value minus each partner's."""
        sums = np.zeros(len(lower_values) + 1)
        np.cumsum(lower_values, out=sums[1:])
        partners = sums[self.stops] - sums[self.starts]
        return self.weights * (upper_values * (self.stops - self.starts) - partners)

    def inflows(self, upper_values: Floats, lower_values: Floats) -> Floats:
        """Return the same differences as `flows`, summed for each lower row."""
        return self.per_lower(upper_values) - lower_values * self.per_lower(1.0)

    def by_row(self, gains: Floats, losses: Floats, row_count: int) -> Floats:
        gained = np.bincount(self.uppers, gains, row_count)
        return np.subtract(gained, np.bincount(self.lowers, losses, row_count), dtype=np.float64)

    def times(self, scores: Floats) -> Floats:
        ends = scores[self.uppers], scores[self.lowers]
        return self.by_row(self.flows(*ends), self.inflows(*ends), len(scores))

    def edges(self, most: int) -> Edges:
        lengths = self.stops - self.starts
        if (count := int(lengths.sum())) <= most:
            which, places = expand_ranges(self.starts, lengths)
        else:
            chosen, ends = evenly(count, most), np.cumsum(lengths, dtype=np.intp)
            which = np.searchsorted(ends, chosen, side="right")
            places = self.stops[which] - ends[which] + chosen
        weights = self.weights[which] * max(count / most, 1)
        return Edges(self.uppers[which], self.lowers[places], weights)


@dataclass(frozen=True, eq=False)
class RankedGroups:
    """A `Sample` in which a pair's margin is the difference of its labels."""

    labels: Floats
    upper: _CellRows
    lower: _CellRows
    runs: _Runs  # every pair, weighted by its cost
    loss: Loss
    count: int
    typical_margin: float

    def tangent(self, scores: Floats, width: float) -> Tangent:
        epsilon, gaps = self.loss.epsilon, self.labels - scores
        gaps -= gaps.mean()  # centred, the cumulative sums lose fewer digits
        straight, violated = self._runs_above(gaps, epsilon + width, epsilon)
        bent = violated._replace(starts=straight.stops, weights=violated.weights / width)
        ends = gaps[bent.uppers] - epsilon, gaps[bent.lowers]
        full, partial, inflows = straight.upper_degrees, bent.flows(*ends), bent.inflows(*ends)
        negative_gradient = bent.by_row(
            full + partial, straight.per_lower(1.0) + inflows, len(scores)
        )
        loss = straight.flows(*ends).sum() + width * partial.sum()
        bend_area = (partial @ ends[0] - inflows @ ends[1]) / 2
        return Tangent(
            float(loss),
            float(loss - width * (partial.sum() + full.sum() / 2) + bend_area),
            float(self.labels @ negative_gradient - epsilon * (full + partial).sum()),
            negative_gradient,
            bent,
        )

    def recentred(self, scores: Floats, width: float) -> RankedGroups:
        return self  # multipliers would take memory for every pair

    def listed(self, most: int) -> ListedPairs:
        runs = self.runs
        if self.loss.two_sided:  # each pair is there reversed too, in later cells
            is_reversed = np.cumsum(runs.stops - runs.starts) > self.count
            runs = runs._replace(stops=np.where(is_reversed, runs.starts, runs.stops))
        higher, lower, costs = runs.edges(most)
        return ListedPairs(
            higher, lower, self.labels[higher] - self.labels[lower], costs, self.loss
        )

    def _runs_above(self, values: Floats, *bounds: float) -> list[_Runs]:
        """Return, for each bound, the pairs in which values[higher] − values[lower] exceeds it."""
        size, order = len(values), np.argsort(values)
        ranks = np.empty(size, dtype=np.intp)
        ranks[order] = np.arange(size)
        # One key sorts by cell, then by value.
        bases, lower_bases = self.upper.cells * size, self.lower.cells * size
        upper_ranks = np.sort(bases + ranks[self.upper.rows]) - bases
        lower_keys = np.sort(lower_bases + ranks[self.lower.rows])
        runs = self.runs._replace(uppers=order[upper_ranks], lowers=order[lower_keys - lower_bases])
        rising = values[order]
        limits = (np.searchsorted(rising, rising - bound)[upper_ranks] for bound in bounds)
        return [runs._replace(stops=np.searchsorted(lower_keys, bases + at)) for at in limits]


def ranked_groups(
    labels: ArrayLike,
    groups: ArrayLike | None,
    C: float,
    loss: Loss,
    weights: ArrayLike | None = None,
) -> RankedGroups:
    """Return all pairs of unequal labels within groups as a `Sample`.

    `weights` has one number per row. It is the same throughout a group, and weighs its pairs.
    """
    labels = np.asarray(labels, dtype=np.float64)
    group_of = group_numbers(groups, len(labels))
    weights = _checked_weights(weights, group_of)
    upper, lower = _cells(np.where(weights > 0, labels, 0), group_of)
    runs = _all_runs(upper, lower, weights)
    count, total = runs.size, runs.upper_degrees.sum()
    margin = runs.flows(labels[upper.rows], labels[lower.rows]).sum() / total
    if loss.two_sided:  # (|r| − ε)₊ is the one-sided loss of the pair plus that of its reverse
        shift = upper.cells[-1] + 1
        upper, lower = (
            _joined([a, _CellRows(b.rows, b.cells + shift)])
            for a, b in ((upper, lower), (lower, upper))
        )
        runs = _all_runs(upper, lower, weights)
    runs = runs._replace(weights=runs.weights * (C / total))
    return RankedGroups(labels - labels.mean(), upper, lower, runs, loss, count, float(margin))


def pair_accuracy(
    scores: Floats, labels: ArrayLike, groups: ArrayLike | None, weights: ArrayLike | None = None
) -> float:
    """Return the share of pairs that the scores order as the labels do. A tie counts as half."""
    sample = ranked_groups(labels, groups, 1.0, Loss(), weights)
    right, wrong = (sample._runs_above(s, 0.0)[0].upper_degrees.sum() for s in (scores, -scores))
    return float(np.clip((1 + right - wrong) / 2, 0, 1))


def has_pairs(labels: ArrayLike, groups: Ints) -> bool:
    """Return whether any group, numbered from 0, has two different labels."""
    some_label = np.zeros(groups.max(initial=0) + 1)
    some_label[groups] = labels
    return bool((some_label[groups] != labels).any())


def group_numbers(groups: ArrayLike | None, row_count: int) -> Ints:
    """Return each row's group as a number from 0. Without groups, all rows share one."""
    if groups is None:
        return np.zeros(row_count, dtype=np.intp)
    names = np.asarray(groups)
    if names.shape not in ((row_count,), (row_count, 1)):
        raise InputError("groups", f"there are {names.size} for {row_count} rows")
    try:
        if not (names != names).any():
            return np.unique(names.ravel(), return_inverse=True)[1]
    except TypeError:
        pass
    raise InputError("groups", "contain NaN or None, or mix text with numbers")


def _checked_weights(weights: ArrayLike | None, groups: Ints) -> Floats:
    weights = checked_weights(1.0 if weights is None else weights, len(groups), "rows")
    if has_pairs(weights, groups):
        raise InputError("weights", "must be the same for all rows of a group")
    return weights


def _cells(labels: Floats, groups: Ints) -> tuple[_CellRows, _CellRows]:
    """Split the pairs into cells, one set for each bit of the labels' ranks within a group."""
    order = np.lexsort((labels, groups))
    new_group = np.diff(groups[order], prepend=-1) != 0
    levels = np.cumsum(np.diff(labels[order], prepend=np.nan) != 0)
    levels -= np.maximum.accumulate(np.where(new_group, levels, 0))
    if not levels.any():
        raise InputError(
            "labels", "equal throughout each group (one class), so there are no pairs to rank"
        )
    uppers: list[_CellRows] = []
    lowers: list[_CellRows] = []
    first_cell = 0
    for bit in range(int(levels.max()).bit_length()):
        cells = np.cumsum(new_group | (np.diff(levels >> (bit + 1), prepend=-1) != 0)) - 1
        is_upper = (levels >> bit) & 1 == 1
        has_upper = np.zeros(cells[-1] + 1, dtype=bool)
        has_upper[cells[is_upper]] = True
        for side, is_member in ((uppers, is_upper), (lowers, ~is_upper & has_upper[cells])):
            places = np.flatnonzero(is_member)
            side.append(_CellRows(order[places], cells[places] + first_cell))
        first_cell += cells[-1] + 1
    return _joined(uppers), _joined(lowers)


def _joined(parts: list[_CellRows]) -> _CellRows:
    return _CellRows(*map(np.concatenate, zip(*parts, strict=True)))


def _all_runs(upper: _CellRows, lower: _CellRows, weights: Floats) -> _Runs:
    sizes = np.bincount(lower.cells, minlength=upper.cells[-1] + 1)
    stops = np.cumsum(sizes)[upper.cells]
    starts = stops - sizes[upper.cells]
    return _Runs(upper.rows, lower.rows, starts, stops, weights[upper.rows])
