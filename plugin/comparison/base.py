"""Looks names up, has them scored, and returns links in which unknown names keep their rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms
from ontorank.adapters.lookup import UNKNOWN, Finder, name_of
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered, strings
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.columns import Coded
from ontorank.comparison.names import Names, checked_names

DEFAULT_TOP = 10


class ScoredPairs(NamedTuple):
    """Pairs of numbered things with their scores, and any further columns."""

    first: Ints
    second: Ints
    scores: Floats
    details: Mapping[str, NDArray[Any]] = {}
    method: str = ""  # what computed the scores, where that depends on the evidence found


def check_question(names: object, pairs: object, top: int | None) -> None:
    """Refuse arguments that contradict each other, before any file is read."""
    if top is not None and top < 1:
        raise OntorankError(f"the top {top} is not a positive number; ask for 1 or more")
    if pairs is not None and (names is not None or top):
        raise OntorankError("pairs are scored as they are, so names and a top N do not apply")


@dataclass(frozen=True)
class Comparison:
    """Answers questions about named things. A subclass says how they are scored and ranked.

    An unknown name gets a number after those of the `things`, so that the result can show it.
    """

    things: Terms
    finder: Finder
    everyone: Ints  # the things that are ranked when no name is given
    items: Ints  # the things that can be neighbours
    provenance: Provenance

    predicate: ClassVar = Predicate.SIMILAR

    def score(self, first: Ints, second: Ints) -> ScoredPairs:
        """Score pairs of known things."""
        raise NotImplementedError

    def nearest(self, queries: Ints, count: int) -> ScoredPairs:
        """Rank each query's neighbours. The result's `first` are positions in `queries`."""
        raise NotImplementedError

    def identify(self, things: Terms, first: Ints, second: Ints) -> tuple[str, ...]:
        """Return what identifies a list of pairs in the provenance."""
        raise NotImplementedError

    @working("scoring")
    def listed(self, names: Coded, strict: bool = False) -> Links:
        """Score the pairs whose names are given end to end."""
        numbers, things = self.look_up(names.values, strict)
        first, second = (numbers.take(names.codes[side::2]) for side in (0, 1))
        if len(things.ids) == len(self.things.ids):
            pairs = self.score(first, second)
        else:
            is_known = np.maximum(first, second) < len(self.things.ids)
            pairs = _spread(self.score(first[is_known], second[is_known]), is_known, first, second)
        return self.links(things, pairs, self.identify(things, first, second))

    @working("ranking")
    def top(self, numbers: Ints, things: Terms, count: int | None, asked: Sequence[str]) -> Links:
        """List the neighbours of each number. An unknown name gets one row without a score."""
        known = np.flatnonzero(numbers < len(self.things.ids))
        found = self.nearest(numbers[known], count or DEFAULT_TOP)
        unknown = np.flatnonzero(numbers >= len(self.things.ids))
        at = np.searchsorted(known[found.first], unknown)
        first = np.insert(numbers[known][found.first], at, numbers[unknown])
        second = np.insert(found.second, at, numbers[unknown])
        links = self.links(things, _spread(found, first != second, first, second), asked)
        return replace(links, scope=LinkScope((self.predicate,), numbers[known], self.items))

    def find(self, names: Names) -> tuple[Ints, Terms]:
        """Look up a list of names. Only a file or a long list may hold unknown ones."""
        return self.look_up(checked_names(names, self.finder))

    def look_up(self, texts: Sequence[str], strict: bool = False) -> tuple[Ints, Terms]:
        """Return each name's number, and the things with the unknown names added."""
        if strict and UNKNOWN in (found := self.finder.get_all(texts)):
            self.finder.find(texts[int(found.argmin())])
        numbers = self.finder.find_all(texts)
        missing = np.flatnonzero(numbers == UNKNOWN)
        added, place = numbered([name_of(texts[at]) for at in missing.tolist()])
        numbers[missing] = len(self.things.ids) + place
        return numbers, extended(self.things, added, [""] * len(added))

    def links(self, things: Terms, pairs: ScoredPairs, asked: Sequence[str]) -> Links:
        """Turn scored pairs into links, whose provenance records what was `asked`."""
        first, second, scores, details, method = pairs
        predicates = np.full(len(scores), self.predicate, dtype=np.uint8)
        job = self.provenance
        provenance = replace(job, method=method or job.method, terms=(*job.terms, *asked))
        return Links(things, things, first, second, predicates, scores, provenance, details, self)


def once_each(numbers: Ints) -> Ints:
    """Drop the repeats, and keep the order."""
    return numbers[np.sort(np.unique(numbers, return_index=True)[1])]


def extended(things: Terms, ids: Sequence[str], labels: Sequence[str]) -> Terms:
    """Return the things, followed by further ones of unknown kind."""
    return replace(
        things,
        ids=np.concatenate([things.ids, strings(ids)]),
        labels=np.concatenate([things.labels, strings(labels)]),
        kinds=np.pad(things.kinds, (0, len(ids))),
    )


def _spread(pairs: ScoredPairs, rows: Bools, first: Ints, second: Ints) -> ScoredPairs:
    """Put the pairs in the marked rows of a longer table, with NaN, 0 or "" in the others."""

    def placed(column: NDArray[Any]) -> NDArray[Any]:
        empty = {"f": np.nan, "O": ""}.get(column.dtype.kind, 0)
        longer = np.full(len(rows), empty, column.dtype)
        longer[rows] = column
        return longer

    details = {name: placed(column) for name, column in pairs.details.items()}
    return ScoredPairs(first, second, placed(pairs.scores), details, pairs.method)
