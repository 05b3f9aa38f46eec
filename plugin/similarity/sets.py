"""Sets of terms or of genes, each compared as a whole through its members' best matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError, warn
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.lookup import UNKNOWN, Finder, ListFinder, name_of, some
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct_pairs
from ontorank.adapters.numeric.measure import Measure, score_matrix
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.adapters.numeric.sparse import from_entries
from ontorank.adapters.tables.matrix import Matrix
from ontorank.adapters.tables.pairs import PairTable
from ontorank.comparison.base import check_question
from ontorank.comparison.measured import MeasuredComparison
from ontorank.comparison.names import (
    NamePairs,
    Names,
    Sets,
    checked_names,
    choose,
    named_sets,
    opened,
)
from ontorank.similarity.measures.best_match import BestMatch, Maximum

COMBINATIONS = {"bma": BestMatch, "max": Maximum}


@dataclass(frozen=True)
class Question:
    """What `similar` or `genes` is asked about. They describe each field."""

    names: Names | None
    against: Names | None
    sets: Sets | None
    combine: str | None
    pairs: NamePairs | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        check_question(self.against if self.names is None else self.names, self.pairs, self.top)
        if self.combine and self.sets is None and (self.names is None or self.against is None):
            raise OntorankError("to combine scores, give two lists, or else sets")
        if self.combine and self.sets is None and self.top:
            raise OntorankError("two lists combine to one score, so a top N does not apply")

    def labels_only(self) -> bool | list[str]:
        """Return that keyword of `TermSpace`: all names to look up, if they can be told now."""
        if self.sets is not None:
            return False
        if self.pairs is not None:
            return isinstance(self._pairs, PairTable) and self._pairs.possible_names()
        given = [names for names in (self.names, self.against) if names is not None]
        lists = [[names] if isinstance(names, str) else names for names in given]
        typed = [names for names in lists if isinstance(names, list | tuple)]
        return len(typed) == len(lists) and list(map(name_of, chain(*typed)))

    @cached_property
    def _pairs(self) -> NamePairs | PairTable | None:
        return None if self.pairs is None else opened(self.pairs)

    def links(self, members: MeasuredComparison) -> Links:
        asked = self.names, self._pairs, self.top, self.against
        if self.sets is None and not self.combine:
            return members.answer(*asked)
        sets = self._of_sets(members)
        if self.sets is not None and any(given is not None for given in asked):
            return sets.answer(*asked)
        return sets.among(sets.everyone, sets.things)

    def matrix(self, members: MeasuredComparison) -> Matrix:
        if self.sets is None and self.combine:
            raise OntorankError("two lists combine to one score, which is no matrix")
        comparison = members if self.sets is None else self._of_sets(members)
        return comparison.matrix(self.names, self.against)

    def _of_sets(self, members: MeasuredComparison) -> MeasuredComparison:
        """Make a comparison of sets from the comparison of their members."""
        combine = choose(self.combine or "bma", COMBINATIONS, "combination")
        finder = members.finder
        if self.sets is not None:
            sets = named_sets(self.sets, finder)
        else:
            lists = [names for names in (self.names, self.against) if names is not None]
            titles = [Path(names).name if isinstance(names, Path) else "" for names in lists]
            titles = titles if all(titles) and titles[0] != titles[1] else ["first", "second"]
            sets = {t: checked_names(names, finder) for t, names in zip(titles, lists, strict=True)}
        names, matrix = membership(sets, finder, len(members.things.ids))
        measure = members.measure
        if finder.noun == "gene":  # the scores of genes cost too much to compute twice
            measure = _Tabulated(measure, np.unique(matrix.indices))
        measure = COMBINATIONS[combine](measure, [matrix])
        everyone, job = np.arange(len(names)), members.provenance
        return replace(
            members,
            things=Terms.plain(names),
            finder=_SetFinder(Terms.plain(names)),
            everyone=everyone,
            items=everyone,
            provenance=replace(job, method=f"{combine}-{job.method}"),
            measure=measure,
            neighbours=lambda queries, count: TopN(measure, count).top(queries, everyone),
        )


def membership(
    sets: Mapping[str, Sequence[str]], finder: Finder, width: int, counts: Bools | None = None
) -> tuple[list[str], csr_array]:
    """Return the names of the sets, and a 0/1 matrix of them by the numbers of their members.

    Unknown members, those that `counts` does not mark, and sets without any other are left out.
    """
    texts = list(chain.from_iterable(sets.values()))
    numbers = finder.get_all(texts)
    if unknown := list(dict.fromkeys(np.array(texts, dtype=object)[numbers == UNKNOWN])):
        several = f"{len(unknown):,} {finder.noun}s ({some(map(repr, unknown))}); the first"
        which = several if len(unknown) > 1 else f"one {finder.noun}"
        warn(f"left out {which}: {finder.problem(unknown[0])}")
    kept = (numbers != UNKNOWN) & (True if counts is None else counts[numbers])
    owners = np.repeat(np.arange(len(sets)), [len(members) for members in sets.values()])[kept]
    filled, rows = np.unique(owners, return_inverse=True)
    names = np.array(list(sets), dtype=object)
    if len(empty := np.delete(names, filled)):
        message = f"no {finder.noun} that counts is left in {some(map(repr, empty))}"
        if len(sets) <= 2 or not len(filled):
            raise OntorankError(message)
        warn(f"{message}, which got no score")
    shape = len(filled), width
    return names[filled].tolist(), from_entries(*distinct_pairs(rows, numbers[kept]), shape)


class _SetFinder(ListFinder):
    noun = "set"

    def spellings(self) -> tuple[Sequence[str], Ints]:
        return self.terms.ids.tolist(), np.arange(len(self.terms.ids))

    def describe(self, number: int) -> str:
        return str(self.terms.ids[number])


class _Tabulated(Measure):
    """Looks the scores of some members up in their matrix, which is filled once."""

    def __init__(self, measure: Measure, members: Ints) -> None:
        self._members = members
        self._scores = score_matrix(measure, members).astype(np.float32, copy=False)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self._scores[self._members.searchsorted(first), self._members.searchsorted(second)]

    def block(self, rows: Ints, columns: Ints) -> Floats:
        places = self._members.searchsorted
        return self._scores[places(columns)].T[places(rows)]
