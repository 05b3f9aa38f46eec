"""From what people type for a term or a gene to its number, or to an error with near matches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from ontorank.adapters.errors import UnknownTermError, warn
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Ontology, Relation, Scope, local_name

UNKNOWN = -1
"""The number of a name that means nothing, or several things."""

_OBO = "http://purl.obolibrary.org/obo/"
_SHOWN = 5


class Finder:
    """Looks names up, and remembers the answers. Subclasses say what a name may mean."""

    noun: str

    def __init__(self) -> None:
        self._number_of = _Memo(self._only_meaning)

    def meanings(self, text: str) -> list[int]:
        raise NotImplementedError

    def spellings(self) -> tuple[Sequence[str], Ints]:
        """The names to suggest, and whose each is."""
        raise NotImplementedError

    def describe(self, number: int) -> str:
        raise NotImplementedError

    def knows(self, text: str) -> bool:
        """Whether it is a name at all, even of several things."""
        return bool(self.meanings(text))

    def get(self, text: str) -> int:
        """The number, or `UNKNOWN`."""
        return self._number_of[text]

    def get_all(self, texts: Collection[str]) -> Ints:
        return np.fromiter(map(self._number_of.__getitem__, texts), np.int32, len(texts))

    def find(self, text: str) -> int:
        """The number, or an error that gives the choices or the near matches."""
        if (number := self.get(text)) == UNKNOWN:
            raise UnknownTermError(self.problem(text))
        return number

    def find_all(self, texts: Sequence[str]) -> Ints:
        """The numbers for a long list. `UNKNOWN` ones are counted in one warning."""
        numbers = self.get_all(texts)
        missing = list(
            dict.fromkeys(str(texts[at]) for at in np.flatnonzero(numbers == UNKNOWN).tolist())
        )
        if len(missing) == 1:
            warn(f"no score for one {self.noun}: {self.problem(missing[0])}")
        elif missing:
            warn(
                f"no score for {len(missing):,} {self.noun}s ({some(map(repr, missing))}); "
                f"the first: {self.problem(missing[0])}"
            )
        return numbers

    def problem(self, text: str) -> str:
        """Why a name has no number."""
        if choices := self.meanings(text.strip()):
            return f"{text!r} could be {some(map(self.describe, choices), 20)}: give the identifier"
        from rapidfuzz import fuzz, process

        names, owners = self.spellings()
        near = process.extract(
            text, names, scorer=fuzz.ratio, processor=fold, limit=4 * _SHOWN, score_cutoff=60
        )
        numbers = list(dict.fromkeys(int(owners[at]) for _, _, at in near))[:_SHOWN]
        advice = f"; near matches: {some(map(self.describe, numbers))}" if numbers else ""
        return f"unknown {self.noun} {text!r}{advice}"

    def _only_meaning(self, text: str) -> int:
        meanings = self.meanings(str(text).strip())  # a data frame may hold numbers
        return meanings[0] if len(meanings) == 1 else UNKNOWN


class TermFinder(Finder):
    """Finds an entity by IRI, CURIE, former identifier, label, local name or exact synonym.

    Letter case matters only between names that differ in nothing else. An obsolete term gives way
    to its one replacement, and to a current term of the same name.
    """

    noun = "term"

    def __init__(self, ontology: Ontology, widest: Scope = Scope.EXACT) -> None:
        super().__init__()
        self.ontology, self._widest = ontology, widest
        old, new = ontology.edges[Relation.REPLACED_BY].T
        single = (np.bincount(old)[old] == 1) & ontology.deprecated[old]
        self._replacement = dict(zip(old[single].tolist(), new[single].tolist(), strict=True))
        self._is_obsolete: list[bool] = ontology.deprecated.tolist()

    def get_all(self, texts: Collection[str]) -> Ints:
        if len(texts) > len(self.ontology) / 4 > len(self._number_of):
            # Listing every current term's identifier is then quicker than working each one out.
            current = np.flatnonzero(~self.ontology.deprecated).tolist()
            self._number_of.update(zip(map(self.curie, current), current, strict=True))
        return super().get_all(texts)

    def meanings(self, text: str) -> list[int]:
        entity = self._by_identifier(text)
        if entity is not None and not self._is_obsolete[entity]:
            return [entity]
        if entity is not None and (current := self._current(entity)) != entity:
            return [current]
        # A merged term may be declared obsolete as well as listed by its heir.
        found = self._former.get(fold(text if entity is None else self.curie(entity)))
        found = found or ([entity] if entity is not None else self._by_name(text))
        current_ones = [entity for entity in found if not self._is_obsolete[entity]]
        return sorted(set(current_ones or map(self._current, found)))

    def spellings(self) -> tuple[Sequence[str], Ints]:
        names, everyone = self.ontology.names, np.arange(len(self.ontology))
        texts = [*self.ontology.labels, *names.text, *map(self.curie, everyone.tolist())]
        return texts, np.concatenate([everyone, names.owner, everyone])

    def describe(self, number: int) -> str:
        return f"{self.curie(number)} ({self.ontology.labels[number]})"

    def curie(self, entity: int) -> str:
        """An OBO term's usual identifier, or else the IRI."""
        iri = self.ontology.iris[entity]
        name = iri.removeprefix(_OBO)
        return name.replace("_", ":", 1) if name != iri and "_" in name and "#" not in name else iri

    def _by_identifier(self, text: str) -> int | None:
        index = self.ontology.index
        prefix, colon, rest = text.partition(":")
        declared = self.ontology.prefixes.get(prefix) if colon else None
        in_obo = (f"{_OBO}{spelling}_{rest}" for spelling in (prefix, prefix.upper()))
        iris = text.strip("<>"), *in_obo, declared and declared + rest
        return next((index[iri] for iri in iris if iri in index), None)

    def _current(self, entity: int) -> int:
        seen = set()
        while entity in self._replacement and entity not in seen:
            seen.add(entity)
            entity = self._replacement[entity]
        return entity

    def _by_name(self, text: str) -> list[int]:
        matches = self._named.get(fold(text), [])
        # Current before obsolete, labels before synonyms, the same spelling before another.
        ranks = [(self._is_obsolete[e], scope, name != text) for e, scope, name in matches]
        best = min(ranks, default=None)
        return [match[0] for match, rank in zip(matches, ranks, strict=True) if rank == best]

    @cached_property
    def _former(self) -> dict[str, list[int]]:
        alt_ids = self.ontology.alt_ids
        return group(map(fold, alt_ids.text), alt_ids.owner.tolist())

    @cached_property
    def _named(self) -> dict[str, list[tuple[int, float, str]]]:
        names = self.ontology.names
        close = names.scope <= self._widest
        columns = (names.owner[close].tolist(), names.scope[close].tolist(), names.text[close])
        named = defaultdict(list)
        for entity, scope, name in zip(*columns, strict=True):
            named[fold(name)].append((entity, scope, name))
        for entity, name in enumerate(map(local_name, self.ontology.iris)):
            named[fold(name)].append((entity, Scope.LABEL + 0.5, name))
        return named


class CurrentTermFinder(TermFinder):
    """Refuses an obsolete term: it has no place in the hierarchy, so any score would mislead."""

    def meanings(self, text: str) -> list[int]:
        return [entity for entity in super().meanings(text) if not self._is_obsolete[entity]]

    def problem(self, text: str) -> str:
        obsolete = super().meanings(text.strip())
        if self.meanings(text.strip()) or not obsolete:
            return super().problem(text)
        old, new = self.ontology.edges[Relation.REPLACED_BY].T
        heirs = some(map(self.describe, new[old == obsolete[0]].tolist()))
        advice = f"choose among {heirs}" if heirs else "it has no replacement"
        return f"{self.describe(obsolete[0])} is obsolete; {advice}"


def fold(text: str) -> str:
    """A name without the differences of case, spacing and underscores."""
    return " ".join(text.casefold().replace("_", " ").split())


def group(keys: Iterable[str], numbers: Iterable[int]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for key, number in zip(keys, numbers, strict=True):
        groups[key].append(number)
    return groups


def some(items: Iterable[str], count: int = _SHOWN) -> str:
    """The first few items, for a message."""
    listed = list(items)
    more = f" and {len(listed) - count:,} more" if len(listed) > count else ""
    return ", ".join(listed[:count]) + more


class _Memo(dict[str, int]):
    """Quicker than `functools.cache` over millions of repeated names, and it can be pickled."""

    def __init__(self, compute: Callable[[str], int]) -> None:
        self._compute = compute

    def __missing__(self, text: str) -> int:
        self[text] = number = self._compute(text)
        return number
