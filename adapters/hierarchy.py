"""The ancestors of every node in a graph of parents, however deep, wide or cyclic it is.

Entities on a cycle, such as equivalent classes, become one node. The graph is decomposed into
chains, each a path from parent to child, and the nodes are numbered chain by chain from the top.
A node's ancestors on a chain are always the chain's first few nodes, so the lowest of them stands
for all. This compressed closure has 100,000 entries for a hierarchy 100,000 deep, where the plain
transitive closure has five billion.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    expand_ranges,
    pair_keys,
    run_starts,
    split_keys,
)
from ontorank.adapters.runtime.blocks import row_blocks

MAX_ENTRIES = 100_000_000
"""The most (term, ancestor) entries that are held at once. GO needs 300,000."""

_SETS_PER_BLOCK = 1024  # so that the sort's arrays stay in the processor's cache


class Hierarchy:
    """A hierarchy of `size` entities, from (child, parent) rows and their positive weights.

    An edge that is given twice keeps its larger weight. `node_of` gives each entity's node, and all
    else is indexed by node. `lowest` is the compressed closure: a node-by-chain matrix that holds
    one more than the node's lowest ancestor on each chain. A node is its own ancestor.
    """

    def __init__(self, edges: Ints, weights: Floats, size: int) -> None:
        group_of: Ints = np.arange(size)
        parents = _parent_matrix(edges, weights, group_of)
        order, deepest_parent, depth = _top_down(parents)
        if len(order) < len(group_of):
            from scipy.sparse.csgraph import connected_components

            group_of = connected_components(parents, connection="strong")[1]
            parents = _parent_matrix(edges, weights, group_of)
            order, deepest_parent, depth = _top_down(parents)
        head = _chain_heads(order, deepest_parent)
        group_at = np.lexsort((depth, head))
        node_of_group = np.argsort(group_at).astype(np.int32)

        self.node_of: Ints = node_of_group[group_of]
        self.parents = _parent_matrix(edges, weights, self.node_of)
        self.depth: Ints = depth[group_at]  # along the longest path; a root has 1
        self.chain_start: Ints = run_starts(head[group_at])
        self.chain_length: Ints = np.diff(self.chain_start, append=len(self))
        self.chain_of: Ints = np.repeat(np.arange(len(self.chain_start)), self.chain_length)
        ones = np.ones(self.parents.nnz, dtype=np.int32)
        self.lowest = self.inherit(self.chain_of, np.arange(1, len(self) + 1, dtype=np.int32), ones)

    def __len__(self) -> int:
        return len(self.depth)

    def ancestors(self, lowest: csr_array, per_chain: int | None = None) -> csr_array:
        """Expand compressed rows into 0/1 rows by node, with at most `per_chain` from a chain."""
        lengths = lowest.data - self.chain_start[lowest.indices]
        if per_chain is not None:
            lengths = np.minimum(lengths, per_chain)
        _check_size(int(lengths.sum()))
        nodes = expand_ranges(lowest.data - lengths, lengths)[1]
        ends = np.concatenate([[0], np.cumsum(lengths)])[lowest.indptr]
        ones = np.ones(len(nodes), dtype=np.float32)
        return csr_array((ones, nodes, ends), shape=(lowest.shape[0], len(self)))

    def lowest_of_sets(self, sets: csr_array) -> csr_array:
        """Return the compressed ancestors of each row of a set-by-node matrix."""
        if sets.shape[0] > _SETS_PER_BLOCK:
            blocks = row_blocks(sets.shape[0], _SETS_PER_BLOCK)
            return vstack([self.lowest_of_sets(sets[rows]) for rows in blocks], format="csr")
        members = self.lowest[sets.indices]
        owner: Ints = np.repeat(np.arange(sets.shape[0]), np.diff(members.indptr[sets.indptr]))
        # Nodes are numbered down each chain in turn, so after a sort a chain's lowest comes last.
        owner, nodes = split_keys(np.sort(pair_keys(owner, members.data - 1)))
        chains = self.chain_of[nodes]
        is_last = np.ones(len(nodes), dtype=bool)
        is_last[:-1] = (chains[1:] != chains[:-1]) | (owner[1:] != owner[:-1])
        ends = np.searchsorted(owner[is_last], np.arange(sets.shape[0] + 1))
        parts = (part.astype(np.int32) for part in (nodes[is_last] + 1, chains[is_last], ends))
        return csr_array(tuple(parts), shape=(sets.shape[0], len(self.chain_start)))

    def count_below(self, lowest: csr_array) -> Ints:
        """Count, for each node, the compressed rows that have it among their ancestors."""
        ending_here = np.bincount(lowest.data - 1, minlength=len(self))
        so_far = np.cumsum(ending_here)
        chain_end = (self.chain_start + self.chain_length - 1)[self.chain_of]
        return so_far[chain_end] - so_far + ending_here

    def sum_down_chains(self, values: Floats) -> Floats:
        """Add to each node's value those of the nodes above it on its chain."""
        return sum_within_runs(values, np.arange(len(self)) - self.chain_start[self.chain_of])

    def inherit(
        self, columns: Ints, values: NDArray[Any], factors: NDArray[Any], floor: float = 0
    ) -> csr_array:
        """Propagate values down the hierarchy, and return a sparse row for each node.

        A node's row holds its own value in its own column, and the elementwise maximum of its
        parents' rows, each multiplied by the edge's factor. Values up to `floor` are left out.
        """
        width = int(columns.max(initial=-1)) + 1
        order = np.argsort(self.depth, kind="stable")
        place = np.argsort(order)
        # The pool begins with every node's own entry, as if that were one more parent's row.
        starts = np.concatenate([np.arange(len(self)), np.zeros(len(self), dtype=int)])
        lengths = np.ones(2 * len(self), dtype=int)
        pool_columns, pool_values, used = columns.astype(np.int32), values, len(self)
        child = np.concatenate([place, np.repeat(place, np.diff(self.parents.indptr))])
        by_child = np.argsort(child, kind="stable")
        child = child[by_child]
        source = np.concatenate([np.arange(len(self)), len(self) + place[self.parents.indices]])
        source = source[by_child]
        factor = np.concatenate([np.ones(len(self), dtype=factors.dtype), factors])[by_child]
        row_keys = np.arange(len(self) + 1) * width
        edge_keys = row_keys[child]

        levels = np.append(run_starts(self.depth[order]), [len(self)])
        bounds = zip(levels.tolist(), np.searchsorted(child, levels).tolist(), strict=True)
        for (first, first_edge), (last, last_edge) in pairwise(bounds):
            edges = slice(first_edge, last_edge)
            sizes = lengths[source[edges]]
            ends = sizes.cumsum()
            _check_size(used + int(ends[-1]))
            at = np.arange(ends[-1]) + (starts[source[edges]] + sizes - ends).repeat(sizes)
            keys, found = _largest_by_key(
                edge_keys[edges].repeat(sizes) + pool_columns[at],
                factor[edges].repeat(sizes) * pool_values[at],
            )
            if floor:
                keys, found = keys[found > floor], found[found > floor]
            if used + len(keys) > len(pool_columns):
                pool_columns = np.resize(pool_columns, 2 * (used + len(keys)))
                pool_values = np.resize(pool_values, len(pool_columns))
            pool_columns[used : used + len(keys)] = keys % width
            pool_values[used : used + len(keys)] = found
            cuts = keys.searchsorted(row_keys[first : last + 1])
            starts[len(self) + first : len(self) + last] = used + cuts[:-1]
            lengths[len(self) + first : len(self) + last] = cuts[1:] - cuts[:-1]
            used += len(keys)
        ends = np.append(starts[len(self) :], [used]).astype(np.int32) - len(self)
        rows = (pool_values[len(self) : used], pool_columns[len(self) : used], ends)
        return csr_array(rows, shape=(len(self), width))[place]


def sum_within_runs(values: Floats, place: Ints) -> Floats:
    """Return running sums that restart where `place` is 0, without the rounding of one long sum."""
    sums, step = values.astype(np.float64), 1
    while len(later := np.flatnonzero(place >= step)):
        sums[later] += sums[later - step]
        step *= 2
    return sums


def _largest_by_key(keys: Ints, values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    order = keys.argsort(kind="stable")  # quick on the sorted runs that rows are
    keys = keys[order]
    first = run_starts(keys)
    return keys[first], np.maximum.reduceat(values[order], first)


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise InputError("the hierarchy", f"its ancestors pass the limit of {MAX_ENTRIES:,}")


def _parent_matrix(edges: Ints, weights: Floats, number: Ints) -> csr_array:
    """Return the child-by-parent matrix of weights, with the ends renumbered and loops dropped."""
    child, parent = number[edges].T
    apart = child != parent
    keys, weights = _largest_by_key(pair_keys(child, parent)[apart], weights[apart])
    size = int(number.max(initial=-1)) + 1
    return csr_array((weights, np.array(split_keys(keys), dtype=np.int32)), shape=(size, size))


def _top_down(parents: csr_array) -> tuple[list[int], list[int], Ints]:
    """Return a topological order, each node's deepest parent, and each node's depth.

    The order lacks the nodes that are on a cycle or under one.
    """
    children = parents.T.tocsr()
    ends, child_at = children.indptr.tolist(), children.indices.tolist()
    waiting = np.diff(parents.indptr).tolist()
    order = [node for node, count in enumerate(waiting) if not count]
    deepest_parent, depth = [-1] * len(waiting), [1] * len(waiting)
    for node in order:  # a queue: it grows as it is read
        for child in child_at[ends[node] : ends[node + 1]]:
            waiting[child] -= 1
            if not waiting[child]:
                deepest_parent[child], depth[child] = node, depth[node] + 1
                order.append(child)
    return order, deepest_parent, np.array(depth, dtype=np.int32)


def _chain_heads(order: list[int], parent_of: list[int]) -> Ints:
    """Return the top of each node's chain, by heavy-path decomposition.

    A chain continues into the child with most descendants, so that a path crosses few chains.
    """
    size, heir = [1] * (len(order) + 1), [-1] * (len(order) + 1)  # the last is above the roots
    heir_size = [0] * len(size)
    for node in reversed(order):
        parent = parent_of[node]
        size[parent] += size[node]
        if size[node] > heir_size[parent]:
            heir[parent], heir_size[parent] = node, size[node]
    head = list(range(len(order)))
    for node in order:
        if heir[node] >= 0:
            head[heir[node]] = head[node]
    return np.array(head, dtype=np.int32)
