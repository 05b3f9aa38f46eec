"""Measures that depend only on two terms and their best common ancestor."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    distinct,
    expand_ranges,
    group_max,
    pair_keys,
    place_in_run,
)
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.similarity.measures.common import NOTHING, RowMaxima, best_common, meeting_table

Formula: TypeAlias = Callable[[Floats, Floats, Floats], Floats]
"""Computes a score from the values of the ancestor (negative if none) and of the two terms."""

_CANDIDATES_PER_BLOCK = 1 << 16
UNCONNECTED = 1 << 24  # the distance of terms without a common ancestor; longer than any path


def resnik(shared: Floats, first: Floats, second: Floats) -> Floats:
    return np.maximum(shared, 0)


def shared_part(shared: Floats, first: Floats, second: Floats) -> Floats:
    """Lin's formula on information content, and Wu and Palmer's on depth."""
    mean = np.maximum(first / 2, 1e-30) + second / 2
    return np.divide(np.maximum(shared, 0), mean, out=mean)


def jiang_conrath(shared: Floats, first: Floats, second: Floats) -> Floats:
    return (shared >= 0) / (1 + (first + second - 2 * shared))


class BestAncestor(Measure):
    """Applies a formula to values, such as depths, that never fall from a parent to its child."""

    most_cells = 0  # its candidates are exact

    def __init__(self, hierarchy: Hierarchy, values: Floats, formula: Formula) -> None:
        self.hierarchy, self.values, self.formula = hierarchy, values, formula

    @cached_property
    def order(self) -> Ints:
        """The nodes from the worst ancestor to the best: by value, and then by depth."""
        return np.lexsort((self.hierarchy.depth, self.values))

    def pairs(self, first: Ints, second: Ints) -> Floats:
        first, second = self.hierarchy.node_of[first], self.hierarchy.node_of[second]
        shared = best_common(self.hierarchy.lowest, first, second, self.values)
        return self._scores(shared, first, second, self.values)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        rows, columns = self.hierarchy.node_of[rows], self.hierarchy.node_of[columns]
        values = self.values.astype(self.precision, copy=False)
        sides = self.hierarchy.lowest[rows], self.hierarchy.lowest[columns]
        picks, table = meeting_table(self.hierarchy, *sides, values, NOTHING)
        return self._scores(RowMaxima(picks).of(table, NOTHING), rows[:, None], columns, values)

    def ancestor(self, first: Ints, second: Ints) -> Ints:
        """Return each pair's best common ancestor, the deepest among equals, or else `NOTHING`."""
        nodes = self.hierarchy.node_of[first], self.hierarchy.node_of[second]
        ranks = best_common(self.hierarchy.lowest, *nodes, np.argsort(self.order))
        return np.append(self.order, [NOTHING])[ranks]

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        """Below any one ancestor the most general items score best, so a few of each suffice."""
        nodes = self.hierarchy.node_of[items]
        depths, values = self.hierarchy.depth[nodes], self.values[nodes]
        # Where all below an ancestor score alike, as under Resnik's measure, depth alone decides.
        near, far = (self.formula(self.values, self.values, self.values + gap) for gap in (1, 2))
        by_depth = _first_below(self.hierarchy, nodes, np.argsort(depths, kind="stable"), count)
        by_value = _first_below(self.hierarchy, nodes, np.lexsort((depths, values)), count)
        starts = np.where(near == far, by_depth[0][:-1], by_value[0][:-1] + len(by_depth[1]))
        lists = starts, np.diff(by_depth[0]), np.concatenate([by_depth[1], by_value[1]])
        # An ancestor outranks all that lies further up its chain, if it is an item.
        vacant = np.bincount(nodes, minlength=len(self.hierarchy)) == 0
        reach = count + int(np.bincount(self.hierarchy.chain_of, vacant).max(initial=0))
        blocks = row_blocks(len(queries), max(_CANDIDATES_PER_BLOCK // count, 1))
        shared = self, self.hierarchy.node_of[queries], values, lists, count, reach
        places, found = zip(*map_blocks(_candidates, blocks, *shared, what="ranking"), strict=True)
        return np.concatenate(places), np.concatenate(found)

    def _scores(self, shared: Floats, first: Ints, second: Ints, values: Floats) -> Floats:
        scores = self.formula(shared, values[first], values[second])
        if self.formula is shared_part and not values[second].all():
            scores[first == second] = 1  # a root has no information, but is still itself
        return scores


class LevelsApart(Measure):
    """Counts the levels from one term up to the best common ancestor, and down to the other."""

    def __init__(self, measure: BestAncestor) -> None:
        self._hierarchy = hierarchy = measure.hierarchy
        self._rank = BestAncestor(hierarchy, np.argsort(measure.order) + 1.0, resnik)
        self._depth_by_rank = np.append([NOTHING], hierarchy.depth[measure.order])

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self._levels(self._rank.pairs(first, second), first, second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._levels(self._rank.block(rows, columns), rows[:, None], columns)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        by_depth = BestAncestor(self._hierarchy, self._hierarchy.depth + 0.0, shared_part)
        return by_depth.candidates(queries, items, count)

    def _levels(self, ranks: Floats, first: Ints, second: Ints) -> Floats:
        depth, node_of = self._hierarchy.depth, self._hierarchy.node_of
        shared = self._depth_by_rank[ranks.astype(np.intp)]
        apart = depth[node_of[first]] + depth[node_of[second]] - 2.0 * shared
        return np.where(shared > 0, apart, UNCONNECTED)


def _first_below(hierarchy: Hierarchy, nodes: Ints, order: Ints, count: int) -> tuple[Ints, Ints]:
    """List for each node the first `count` items in `order` that lie at or below it.

    Returns where each node's list starts, and the lists end to end. Items are passed up from child
    to parent until they meet a full list, which is soon, since parents come first in `order`.
    """
    kept: Ints = np.zeros(0, dtype=np.int64)
    rising: Ints = pair_keys(nodes[order], np.arange(len(order)))
    while len(rising):
        merged = distinct(np.concatenate([kept, rising]))
        merged = merged[place_in_run(merged >> 32) < count]
        new = merged[np.append(kept, [-1])[np.searchsorted(kept, merged)] != merged]
        above = hierarchy.parents[new >> 32]
        kept = merged
        rising = pair_keys(above.indices, new.repeat(np.diff(above.indptr)) & 0xFFFFFFFF)
    return np.searchsorted(kept >> 32, np.arange(len(hierarchy) + 1)), order[kept & 0xFFFFFFFF]


def _candidates(
    block: slice,
    measure: BestAncestor,
    nodes: Ints,
    item_values: Floats,
    lists: tuple[Ints, Ints, Ints],
    count: int,
    reach: int,
) -> tuple[Ints, Ints]:
    """Keep the items on the ancestors' lists that could be among a query's best `count`."""
    starts, lengths, listed = lists
    above = measure.hierarchy.ancestors(measure.hierarchy.lowest[nodes[block]], reach).tocoo()
    filled = lengths[above.col] > 0
    query, ancestor = above.row[filled], above.col[filled]
    own, shared = measure.values[nodes[block]][query], measure.values[ancestor]
    # The last of any full list is a score that the query's top N reach.
    last = item_values[listed[starts[ancestor] + lengths[ancestor] - 1]]
    worst = measure.formula(shared, own, last) * (lengths[ancestor] == count)
    floor = group_max(query, worst, above.shape[0])[query] - 1e-9
    useful = np.flatnonzero(measure.formula(shared, own, shared) >= floor)
    which, at = expand_ranges(starts[ancestor[useful]], lengths[ancestor[useful]])
    which, item = useful[which], listed[at]
    passed = measure.formula(shared[which], own[which], item_values[item]) >= floor[which]
    return query[which[passed]] + block.start, item[passed]
