"""From what a user asks about terms or genes, to links or a matrix."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError, warn
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.lookup import UNKNOWN, Finder
from ontorank.adapters.numeric.arrays import Floats, Ints, strings
from ontorank.adapters.numeric.measure import Measure, score_matrix, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, check_size
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.matrix import Matrix
from ontorank.adapters.text.tokens import numbered
from ontorank.similarity.measures.common import renumber
from ontorank.similarity.terms import TermSpace, choose

Names: TypeAlias = str | os.PathLike[str] | Iterable[str] | None
"""One name, several, or the `Path` of a file with one a line."""
Pairs: TypeAlias = PathLike | Iterable[Sequence[str]] | None

DEFAULT_TOP = 10
SHORT_LIST = 20
"""Among this many names or fewer, an unknown one is an error rather than a warning."""


@dataclass(frozen=True)
class Comparison:
    """Numbered things, the way to find them, and a measure of them."""

    space: TermSpace
    things: Terms
    finder: Finder
    everyone: Ints  # what is meant when no name is given
    measure: Measure
    neighbours: Callable[[Ints, int], Scored]
    provenance: Provenance

    @working("comparing")
    def links(self, names: Names, pairs: Pairs, top: int | None) -> Links:
        """Listed pairs; all pairs among several names; or else each one's top N."""
        if top is not None and top < 1:
            raise OntorankError(f"the top {top} would be empty; ask for 1 or more")
        if pairs is not None:
            if names is not None or top:
                raise OntorankError("listed pairs cannot be combined with names or a top N")
            return self._listed(pairs)
        if names is None:
            return self._top(self.everyone, self.things, top, ())
        numbers, things = self._find(names)
        asked = tuple(things.ids[numbers])
        if top or len(numbers) == 1:
            return self._top(numbers, things, top, asked)
        check_size(len(numbers) ** 2 // 2)
        first, second = np.triu_indices(len(numbers), 1)
        scores = score_matrix(self.measure, self._known(numbers))[first, second]
        return self._links(things, numbers[first], numbers[second], scores, ("pairs", *asked))

    @working("comparing")
    def matrix(self, names: Names) -> Matrix:
        numbers, things = (
            (self.everyone, self.things) if names is None else self._find(names, False)
        )
        scores = score_matrix(self.measure, self._known(numbers))
        return Matrix(things.ids[numbers].tolist(), things.labels[numbers].tolist(), scores)

    def _listed(self, pairs: PathLike | Iterable[Sequence[str]]) -> Links:
        numbers, things = self._with_unknown(paired_names(pairs, self.finder))
        first, second = numbers.reshape(-1, 2).T.copy()
        scores = score_pairs(self.measure, self._known(first), self._known(second))
        return self._links(things, first, second, scores, (_digest(things, first, second),))

    def _top(self, numbers: Ints, things: Terms, top: int | None, asked: tuple[str, ...]) -> Links:
        is_known = self._known(numbers) != UNKNOWN
        place, item, scores = self.neighbours(numbers[is_known], top or DEFAULT_TOP)
        place = np.flatnonzero(is_known)[place]
        # An unknown name keeps a row, without a score, in its place in the list.
        unknown = np.flatnonzero(~is_known)
        at = np.searchsorted(place, unknown)
        first = numbers[np.insert(place, at, unknown)]
        second, scores = np.insert(item, at, numbers[unknown]), np.insert(scores, at, np.nan)
        if asked and (alone := np.setdiff1d(numbers, first)).size:
            example = self.finder.describe(int(alone[0]))
            more = f" and {len(alone) - 1:,} more" * (len(alone) > 1)
            warn(f"no neighbours for {example}{more}: no other {self.finder.noun} is at all alike")
        return self._links(things, first, second, scores, asked)

    def _find(self, names: Names, once: bool = True) -> tuple[Ints, Terms]:
        texts = listed_names(names, self.finder)
        if len(texts) <= SHORT_LIST and not isinstance(names, os.PathLike):
            for text in texts:
                self.finder.find(text)
        numbers, things = self._with_unknown(texts)
        first_seen = np.sort(np.unique(numbers, return_index=True)[1])
        # A term named twice, and nothing else, is a question about that pair.
        is_own_pair = len(numbers) == 2 and len(first_seen) == 1
        return (numbers[first_seen] if once and not is_own_pair else numbers), things

    def _with_unknown(self, texts: Sequence[str]) -> tuple[Ints, Terms]:
        """Unknown names are numbered after the known things, so that results can show them."""
        numbers, things = self.finder.find_all(texts), self.things
        missing = np.flatnonzero(numbers == UNKNOWN)
        if not len(missing):
            return numbers, things
        added, place = numbered([str(texts[at]) for at in missing.tolist()])
        numbers[missing] = len(things.ids) + place
        return numbers, replace(
            things,
            ids=np.concatenate([things.ids, strings(added)]),
            labels=np.concatenate([things.labels, strings([""] * len(added))]),
            kinds=np.pad(things.kinds, (0, len(added))),
        )

    def _known(self, numbers: Ints) -> Ints:
        return np.where(numbers < len(self.things.ids), numbers, UNKNOWN)

    def _links(
        self, things: Terms, first: Ints, second: Ints, scores: Floats, asked: tuple[str, ...]
    ) -> Links:
        empty = np.flatnonzero(np.isnan(scores))
        if count := np.count_nonzero(self._known(np.maximum(first[empty], second[empty])) >= 0):
            warn(f"no score for {count:,} pairs, of which {self.provenance.method} knows nothing")
        predicates = np.full(len(scores), Predicate.SIMILAR, dtype=np.uint8)
        provenance = replace(self.provenance, terms=(*self.provenance.terms, *asked))
        return Links(things, things, first, second, predicates, scores, provenance, workings=self)


def measure_name(measure: str | None, model: object, choices: Collection[str]) -> str | None:
    """The measure that was asked for, by its name or by giving a model."""
    name = measure and choose(measure, choices, "measure")
    if model is not None and name not in (None, "learned"):
        raise OntorankError(f"a model is for the measure 'learned', not for {name!r}")
    return name if model is None else "learned"


def listed_names(names: Names, finder: Finder) -> list[str]:
    if isinstance(names, os.PathLike):
        from ontorank.adapters.tables.name_lists import read_names

        return read_names(names, finder.knows)
    texts = [names] if isinstance(names, str) else list(map(str, () if names is None else names))
    if not texts:
        raise InputError(f"the list of {finder.noun}s", "is empty")
    return texts


def paired_names(pairs: PathLike | Iterable[Sequence[str]], finder: Finder) -> list[str]:
    """The pairs end to end."""
    if isinstance(pairs, str | os.PathLike):
        from ontorank.adapters.tables.pairs import read_pairs

        first, second = read_pairs(pairs, finder.knows)
        names = [""] * (2 * len(first))
        names[::2], names[1::2] = first, second
        return names
    rows = pairs if isinstance(pairs, list) else list(pairs)
    if rows and (isinstance(rows[0], str) or set(map(len, rows)) != {2}):
        raise InputError("pairs", "each must be two names, as in [(first, second), …]")
    return list(chain.from_iterable(rows))


def _digest(things: Terms, first: Ints, second: Ints) -> str:
    """Names a list of pairs, whatever its order and however the things are numbered."""
    used = renumber(np.concatenate([first, second]), len(things.ids))[0]
    codes = np.zeros(len(things.ids), dtype=np.uint64)
    codes[used] = [zlib.crc32(text.encode(errors="replace")) for text in things.ids[used].tolist()]
    mixed = (codes[first] << np.uint64(32) | codes[second]) * np.uint64(0x9E3779B97F4A7C15)
    return f"pairs-{int((mixed ^ mixed >> np.uint64(29)).sum()):016x}"
