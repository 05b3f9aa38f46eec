"""Drop the weakest mappings that, read as equivalences, would leave a class without members.

The reasoning is sound but not complete. It follows subclasses, disjointness, domains, ranges,
inverses, existential and universal restrictions and unions, and knows nothing of cardinalities.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.ontology import Relation
from ontorank.alignment.task import Task

_XSD = "http://www.w3.org/2001/XMLSchema#"
# OWL 2's datatypes that share no value. All the integer types lie within the decimals.
_VALUE_SPACES = {
    _XSD + name: names.split()[0]
    for names in (
        "string normalizedString token language Name NCName NMTOKEN",
        "decimal integer int long short byte nonNegativeInteger positiveInteger negativeInteger "
        "nonPositiveInteger unsignedLong unsignedInt unsignedShort unsignedByte",
        "dateTime dateTimeStamp",
        *("date", "time", "boolean", "float", "double", "anyURI", "hexBinary", "base64Binary"),
    )
    for name in names.split()
}
_LEAST_SUPPORT = 5  # mappings under a mapping; so many seldom agree by accident
_MANY_PUSHED_OUT = 5

Clash = tuple[int, int]
"""Two disjoint classes that have a class under both."""


class Conflict(NamedTuple):
    """Why a mapping was dropped: `victim` would lie under the disjoint `one` and `other`."""

    victim: str
    one: str
    other: str

    def __str__(self) -> str:
        return f"{self.victim} would be both {self.one} and {self.other}, which are disjoint"


def repair(task: Task, pairs: Ints, accepted: Ints) -> dict[int, Conflict]:
    """Return the rows of `pairs` to drop, each with its reason.

    The pairs are given with the strongest first. The `accepted` ones stay whatever follows. Those
    that many others support are tried next, so that a doubtful leaf cannot push out a whole branch.
    But one mapping goes where that saves many.
    """
    graph = _Subsumptions(task)
    if not graph.disjoint:
        return {}
    for source, target in [*task.shared.tolist(), *accepted.tolist()]:
        graph.already_empty.update(node for node, _ in graph.equate(source, target))
    is_supported = _support(task, pairs) >= _LEAST_SUPPORT
    order = np.argsort(~is_supported, kind="stable")
    outcome = _add_in_order(graph.copy(), pairs, order, is_supported)
    # A mapping of one of two disjoint classes may be what pushes out all those others.
    row_of = {entity: row for row, pair in enumerate(pairs.tolist()) for entity in pair}
    blamed = Counter(row_of[node] for node in outcome.clashing if node in row_of)
    for row, count in blamed.most_common(1):
        if count >= _MANY_PUSHED_OUT:
            is_supported[row] = False
            other = _add_in_order(graph, pairs, np.append(order[order != row], row), is_supported)
            if len(other.dropped) + _MANY_PUSHED_OUT <= len(outcome.dropped):
                outcome = other
    for conflict in outcome.waived:
        warn(f"repair kept well-supported mappings, although {conflict}")
    return dict(sorted(outcome.dropped.items()))


class _Outcome(NamedTuple):
    dropped: dict[int, Conflict]
    clashing: list[int]  # the two disjoint classes behind each dropped row
    waived: list[Conflict]


def _add_in_order(
    graph: "_Subsumptions", pairs: Ints, order: Ints, is_supported: Bools
) -> _Outcome:
    supported, outcome = set(pairs[is_supported].ravel().tolist()), _Outcome({}, [], [])
    for row, (source, target) in zip(order.tolist(), pairs[order].tolist(), strict=True):
        emptied = graph.equate(source, target)
        if is_supported[row] and all(node not in supported for node, _ in emptied):
            # The mapped classes themselves keep their members. The ontologies only disagree on
            # whether two of them overlap, as when one has shops as both places and organisations.
            outcome.waived.extend(c for node, _ in emptied for c in graph.waive_clashes(node))
        elif emptied:
            graph.undo()
            node, clash = emptied[0]
            outcome.dropped[row] = graph.conflict(node, clash)
            outcome.clashing.extend(clash)
    return outcome


def conflicts_of(task: Task, pairs: Ints, given: Ints) -> dict[int, Conflict]:
    """Return the rows of `pairs` that empty a class when all are added, after the `given` ones."""
    graph, found = _Subsumptions(task), {}
    earlier = [*task.shared.tolist(), *given.tolist()]
    for row, pair in enumerate(
        [*earlier, *pairs.tolist()] if graph.disjoint else (), -len(earlier)
    ):
        emptied = graph.equate(*pair)
        graph.already_empty.update(node for node, _ in emptied)
        if emptied and row >= 0:
            found[row] = graph.conflict(*emptied[0])
    return found


def _support(task: Task, pairs: Ints) -> Floats:
    """Count, for each mapping, the others that lie a few steps under it on both sides."""
    sources, targets = (task.with_ancestors(task.parents[side])[:, side] for side in pairs.T)
    return sources.multiply(targets).sum(axis=0)


class _Subsumptions:
    """The class hierarchy of both ontologies, to which mappings are added one at a time.

    Each class is marked with those of its ancestors that are disjoint from something, and it is
    empty (unsatisfiable) once two of its marks are disjoint.

    A property's own number stands for the class of its subjects, and that number plus the task's
    size for the class of its values. Further numbers stand for the fillers of restrictions.
    """

    def __init__(self, task: Task) -> None:
        self.task = task
        self.disjoint: dict[int, set[int]] = defaultdict(set)
        self.children: dict[int, list[int]] = defaultdict(list)
        self.marks: dict[int, frozenset[int]] = defaultdict(frozenset)
        self.owner_of_filler: list[int] = []

        for one, other in [*task.edges(Relation.DISJOINT).tolist(), *self._datatype_clashes()]:
            if not task.is_property[one]:  # disjoint properties may well share subjects
                self.disjoint[one].add(other)
        if not self.disjoint:
            return
        for child, parent in self._subsumptions():
            self.children[parent].append(child)
        for node in list(self.disjoint):
            self._mark(node, frozenset([node]))
        self._resolve_unions()
        clashing = {marks for marks in set(self.marks.values()) if self._clash(marks, marks)}
        self.already_empty = {node for node, marks in self.marks.items() if marks in clashing}
        self._last_edges: list[tuple[int, int]] = []
        self._last_marks: dict[int, frozenset[int]] = {}

    def copy(self) -> "_Subsumptions":
        """Return a hierarchy that changes apart from this one."""
        other = copy(self)
        other.marks = self.marks.copy()
        other.children = defaultdict(list, {n: [*below] for n, below in self.children.items()})
        other.disjoint = defaultdict(set, {n: {*apart} for n, apart in self.disjoint.items()})
        return other

    def equate(self, source: int, target: int) -> list[tuple[int, Clash]]:
        """Make two entities equivalent, and return the classes that this empties."""
        edges = [(source, target), (target, source)]
        if self.task.is_property[source]:
            edges += [(child + self.task.size, parent + self.task.size) for child, parent in edges]
        for child, parent in edges:
            self.children[parent].append(child)
        self._last_edges, self._last_marks = edges, {}
        emptied = []
        for child, parent in edges:
            for node, old in self._spread(child, self.marks[parent]):
                self._last_marks.setdefault(node, old)
                clash = self._clash(self.marks[node] - old, self.marks[node])
                if clash and node not in self.already_empty:
                    emptied.append((node, clash))
        return emptied

    def undo(self) -> None:
        """Take back the last `equate`."""
        self.marks.update(self._last_marks)
        for _, parent in self._last_edges:
            self.children[parent].pop()

    def waive_clashes(self, node: int) -> Iterator[Conflict]:
        """Stop enforcing each disjointness that empties a class, and yield what it meant."""
        while clash := self._clash(self.marks[node], self.marks[node]):
            one, other = clash
            self.disjoint[one].discard(other)
            self.disjoint[other].discard(one)
            yield self.conflict(node, clash)

    def conflict(self, node: int, clash: Clash) -> Conflict:
        """Put into words that a class lies under two disjoint ones."""
        return Conflict(*map(self._describe, (node, *clash)))

    def _spread(self, top: int, marks: frozenset[int]) -> Iterator[tuple[int, frozenset[int]]]:
        """Mark a node and all below it, yielding each one that changes with its former marks."""
        waiting = [top]
        while waiting:
            node = waiting.pop()
            if not marks <= (old := self.marks[node]):
                self.marks[node] = marks if old <= marks else old | marks
                waiting += self.children.get(node, ())
                yield node, old

    def _mark(self, top: int, marks: frozenset[int]) -> None:
        """Add the marks to a node and to all below it."""
        for _ in self._spread(top, marks):
            pass

    def _clash(self, some: Iterable[int], marks: frozenset[int]) -> Clash | None:
        """Return the first of `some` that is disjoint from one of the marks, with that mark."""
        found = ((one, min(both)) for one in some if (both := self.disjoint[one] & marks))
        return min(found, default=None)

    def _subsumptions(self) -> list[list[int]]:
        """Return the (narrower, broader) rows that the two ontologies state or directly entail."""
        task, size = self.task, self.task.size
        below = task.edges(Relation.PARENT, Relation.EQUIVALENT)
        below = below[~task.is_concept[below[:, 0]]]  # skos:broader entails nothing
        inverses = task.edges(Relation.INVERSE)
        ranges = task.numbers(lambda side: side.edges[Relation.RANGE])
        some = task.numbers(lambda side: side.existentials)
        fillers = 2 * size + np.arange(len(some))
        self.owner_of_filler = some[:, 0].tolist()
        parts = [
            below,
            below[task.is_property[below[:, 0]]] + size,
            task.edges(Relation.DOMAIN),
            ranges + np.array([size, 0]),
            inverses + np.array([size, 0]),
            inverses + np.array([0, size]),
            some[:, :2],
            np.column_stack([fillers, some[:, 2]]),
            np.column_stack([fillers, some[:, 1] + size]),
        ]
        only = defaultdict(list)
        for subject, along, filler in task.numbers(lambda side: side.universals).tolist():
            only[subject, along].append(filler)
        narrowed = [
            [node, filler]
            for node, (subject, along, _) in zip(fillers.tolist(), some.tolist(), strict=True)
            for filler in only.get((subject, along), ())
        ] if only else []  # fmt: skip
        return np.concatenate(parts).tolist() + narrowed

    def _datatype_clashes(self) -> list[list[int]]:
        """Return the pairs of datatypes, among those used as ranges, that share no value."""
        ranges = np.unique(self.task.numbers(lambda side: side.edges[Relation.RANGE][:, 1]))
        spaces = {
            r: _VALUE_SPACES[i]
            for r in ranges.tolist()
            if (i := self.task.iris[r]) in _VALUE_SPACES
        }
        return [[one, other] for one in spaces for other in spaces if spaces[one] != spaces[other]]

    def _resolve_unions(self) -> None:
        """Give each union the ancestors and the disjoint classes that all its members have."""
        task = self.task
        members = defaultdict(list)
        for union, member in task.edges(Relation.UNION_MEMBER, Relation.DOMAIN_MEMBER).tolist():
            members[union].append(member)
        for union, member in task.edges(Relation.RANGE_MEMBER).tolist():
            members[union + task.size].append(member)
        for _ in range(2):  # the second pass sets unions apart from each other
            for union, options in members.items():
                self._mark(union, reduce(frozenset.__and__, (self.marks[m] for m in options)))
                avoided = reduce(set.__and__, (self._avoided(member) for member in options))
                if avoided := avoided - self._avoided(union):
                    self.disjoint[union] |= avoided
                    for other in avoided:
                        self.disjoint[other].add(union)
                    self._mark(union, frozenset([union]))

    def _avoided(self, node: int) -> set[int]:
        """Return the classes that are disjoint from a class or from one of its ancestors."""
        return set().union(*(self.disjoint[mark] for mark in self.marks[node]))

    def _describe(self, node: int) -> str:
        """Return the words for a class, for a property's subjects or values, or for a filler."""
        task = self.task
        if node >= 2 * task.size:
            owner = self.owner_of_filler[node - 2 * task.size]
            return f"something that “{task.labels[owner]}” requires"
        name = f"“{task.labels[node % task.size]}”"
        if node >= task.size:
            return f"a value of {name}"
        return f"a subject of {name}" if task.is_property[node] else name
