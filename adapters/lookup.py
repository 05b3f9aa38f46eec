"""Looking up what people type for a term or a gene, with near matches where that fails."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import count, repeat
from typing import TypeAlias, TypeVar

import numpy as np

from ontorank.adapters.errors import UnknownTermError, warn
from ontorank.adapters.iris.link_vocabulary import legal_iri
from ontorank.adapters.iris.local_files import (
    LOCAL_FILE,
    folderless_forms,
    shared_steps,
    without_folder,
)
from ontorank.adapters.iris.prefixes import Prefixes, UsualPrefixes, contract_iri, namespace_of
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.numeric.arrays import Bools, Ints
from ontorank.adapters.ontology import Ontology, Relation, Scope, local_name
from ontorank.adapters.text.folding import single_spaced

UNKNOWN = -1
"""The number of a name that means nothing, or several things."""

_SHOWN = 5
_NEAR = 60  # A near match needs this much of RapidFuzz's ratio, which goes up to 100.
_LOCAL_NAME = (Scope.LABEL + Scope.EXACT) / 2  # It ranks after labels and before synonyms.

# Enrichment tools write "GO:1~label" (DAVID), "label (GO:1)" (Enrichr) and "..GO:1" (goatools).
_LABELLED_IDENTIFIER = re.compile(r"(\w++:\d++)~[^\t]*|[^\t]*\((\w++:\d++)\)|\.++(\w++:\d++)")

_Item = TypeVar("_Item")
_Name: TypeAlias = tuple[int, float, str]
"""A term's number, how closely the name stands for the term (0 is closest), and the name."""


class Finder:
    """Looks names up, and remembers the answers. Subclasses say what a name may mean."""

    noun: str

    def __init__(self) -> None:
        self._number_of = _Memo(self._only_meaning)

    def meanings(self, text: str) -> list[int]:
        """Return the numbers of everything that a name may mean."""
        raise NotImplementedError

    def spellings(self) -> tuple[Sequence[str], Ints]:
        """Return the names to suggest as near matches, and the number that each belongs to."""
        raise NotImplementedError

    def describe(self, number: int) -> str:
        """Return how a message names the thing with this number."""
        raise NotImplementedError

    def knows(self, text: str) -> bool:
        """Tell whether the text is a name at all, even an ambiguous one."""
        return bool(self.meanings(text))

    def get(self, text: str) -> int:
        """Return a name's number, or `UNKNOWN`."""
        return self._number_of[text]

    def get_all(self, texts: Collection[str]) -> Ints:
        """Return each name's number, or `UNKNOWN`."""
        return np.fromiter(map(self._number_of.__getitem__, texts), np.int32, len(texts))

    def find(self, text: str) -> int:
        """Return a name's number, or raise an error that lists the choices or near matches."""
        if (number := self.get(text)) == UNKNOWN:
            raise UnknownTermError(self.problem(name_of(text)))
        return number

    def find_all(self, texts: Sequence[str]) -> Ints:
        """Return each name's number, and give one warning for all that are `UNKNOWN`."""
        numbers = self.get_all(texts)
        unknown = np.flatnonzero(numbers == UNKNOWN).tolist()
        missing = list(dict.fromkeys(name_of(texts[at]) for at in unknown))
        if len(missing) == 1:
            warn(f"no score for one {self.noun}: {self.problem(missing[0])}")
        elif missing:
            warn(
                f"no score for {len(missing):,} {self.noun}s ({some(map(repr, missing))}); "
                f"the first: {self.problem(missing[0])}"
            )
        return numbers

    def problem(self, text: str) -> str:
        """Say why a name has no number."""
        if choices := self.meanings(text.strip()):
            return f"{text!r} could be {some(map(self.describe, choices), 20)}: give the identifier"
        from rapidfuzz import fuzz, process

        names, owners = self._folded_spellings
        near = process.extract(fold(text), names, scorer=fuzz.ratio, limit=4 * _SHOWN)
        numbers = list(dict.fromkeys(int(owners[at]) for _, ratio, at in near if ratio >= _NEAR))
        advice = f"; near matches: {some(map(self.describe, numbers[:_SHOWN]))}" if numbers else ""
        return f"unknown {self.noun} {text!r}{advice}"

    @cached_property
    def _folded_spellings(self) -> tuple[list[str], Ints]:
        names, owners = self.spellings()
        return list(map(fold, names)), owners

    def _only_meaning(self, text: str) -> int:
        meanings = self.meanings(name_of(text).strip())
        return meanings[0] if len(meanings) == 1 else UNKNOWN


class ListFinder(Finder):
    """Finds one of some listed terms by its IRI, CURIE, label or local name.

    Letter case matters only between names that differ in nothing else.
    """

    noun = "term"

    def __init__(self, terms: Terms, index: dict[str, int] | None = None) -> None:
        super().__init__()
        self.terms, self._prefixes = terms, Prefixes(terms.prefixes)
        self._index = index or dict(zip(terms.ids, count()))
        self._is_obsolete = [False] * len(terms.ids)

    def meanings(self, text: str) -> list[int]:
        number = self._by_identifier(text)
        return sorted(set(self._by_name(text))) if number is None else [number]

    def describe(self, number: int) -> str:
        return f"{self.curie(number)} ({self.terms.labels[number]})"

    def curie(self, number: int) -> str:
        """Return an OBO term's usual identifier, or else the IRI."""
        return contract_iri(self.terms.ids[number])

    def path_fit(self, text: str) -> int:
        """Count the steps of a `file:` IRI's path that its term's has too.

        Such a term is found by its file's name alone, which two ontologies may share.
        """
        if not text.startswith(LOCAL_FILE) or (number := self.get(text)) == UNKNOWN:
            return 0
        return shared_steps(text, self.terms.ids[number])

    def _by_identifier(self, text: str) -> int | None:
        prefix, _, local = text.partition(":")
        in_obo = (f"{OBO}{spelling}_{local}" for spelling in (prefix, prefix.upper()))
        declared = self._prefixes.expand(text) or self._prefixes.expand_obo(text, unprefixed="")
        iris = text.strip("<>"), *in_obo, declared
        number = next((self._index[iri] for iri in iris if iri in self._index), None)
        if number is None and text.startswith(LOCAL_FILE):  # its folder was left out, or has moved
            number = self._by_file_name.get(without_folder(text))
        return self._escaped.get(text) if number is None and "%" in text else number

    def _by_name(self, text: str) -> list[int]:
        matches = self._named.get(fold(text)) or self._by_undeclared_curie(text)
        # Current terms come before obsolete ones, labels before synonyms, and then exact spellings.
        ranks = [(self._is_obsolete[number], rank, name != text) for number, rank, name in matches]
        best = min(ranks, default=None)
        return [match[0] for match, rank in zip(matches, ranks, strict=True) if rank == best]

    def _by_undeclared_curie(self, text: str) -> list[_Name]:
        """Take `MA:1` for the local name `MA_1`, and `cmt:Paper` for `http://cmt#Paper`.

        A usual prefix, such as `dbo`, needs no declaration either.
        """
        prefix, colon, local = text.casefold().partition(":")
        if not colon:
            return []
        return self._named.get(fold(f"{prefix} {local}")) or [
            (number, rank, name)
            for number, rank, name in self._named.get(fold(local), [])
            if prefix in re.split(r"[\W_]+", namespace_of(self.terms.ids[number]).casefold())
            or UsualPrefixes().curie(self.terms.ids[number]).casefold() == text.casefold()
        ]

    def _names(self) -> Iterable[_Name]:
        """List every name but the local names of IRIs."""
        for names in self.terms.labels, self.terms.ids:
            yield from zip(count(), repeat(Scope.LABEL), names)

    @cached_property
    def _named(self) -> dict[str, list[_Name]]:
        names = [*self._names()]
        names += zip(count(), repeat(_LOCAL_NAME), map(local_name, self.terms.ids))
        return group((fold(name) for _, _, name in names), names)

    @cached_property
    def _by_file_name(self) -> dict[str, int]:
        return {form: self._index[iri] for iri, form in folderless_forms(self._index).items()}

    @cached_property
    def _escaped(self) -> dict[str, int]:
        """The IRIs as ontorank writes them, with spaces and the like percent-encoded."""
        return dict(zip(map(legal_iri, self.terms.ids), count()))


class TermFinder(ListFinder):
    """Finds an ontology's entity, also by a former identifier or a synonym as close as `widest`.

    An obsolete term gives way to its one replacement, and to a current term of the same name.
    """

    def __init__(self, ontology: Ontology, widest: Scope = Scope.EXACT) -> None:
        super().__init__(Terms.of(ontology), ontology.index)
        self.ontology, self._widest = ontology, widest
        old, new = ontology.edges[Relation.REPLACED_BY].T
        single = (np.bincount(old)[old] == 1) & ontology.deprecated[old]
        self._replacement = dict(zip(old[single].tolist(), new[single].tolist(), strict=True))
        self._is_obsolete = ontology.deprecated.tolist()

    def meanings(self, text: str) -> list[int]:
        entity = self._by_identifier(text)
        if entity is not None and not self._is_obsolete[entity]:
            return [entity]
        if entity is not None and (current := self._current(entity)) != entity:
            return [current]
        # A merged term may be declared obsolete as well as listed by its heir.
        found = self._former.get(fold(contract_iri(text) if entity is None else self.curie(entity)))
        found = found or ([entity] if entity is not None else self._by_name(text))
        if not found and (labelled := _LABELLED_IDENTIFIER.fullmatch(text)):
            return self.meanings("".join(labelled.groups("")))
        current_ones = [entity for entity in found if not self._is_obsolete[entity]]
        return sorted(set(current_ones or map(self._current, found)))

    def spellings(self) -> tuple[Sequence[str], Ints]:
        names, everyone = self.ontology.names, np.arange(len(self.ontology))
        texts = [*self.ontology.labels, *names.text, *map(self.curie, everyone.tolist())]
        return texts, np.concatenate([everyone, names.owner, everyone])

    def _only_meaning(self, text: str) -> int:
        # Most names are a current term's IRI or OBO identifier.
        if type(text) is str and ":" in text:
            entity = self._index.get(text, self._index.get(OBO + text.replace(":", "_", 1)))
            if entity is not None and not self._is_obsolete[entity]:
                return entity
        return super()._only_meaning(text)

    def _current(self, entity: int) -> int:
        seen = set()
        while entity in self._replacement and entity not in seen:
            seen.add(entity)
            entity = self._replacement[entity]
        return entity

    @cached_property
    def _former(self) -> dict[str, list[int]]:
        alt_ids = self.ontology.alt_ids
        iris = (self._prefixes.expand(curie) or "" for curie in alt_ids.text)
        former = group(map(fold, alt_ids.text), owners := alt_ids.owner.tolist())
        return {iri: heirs for iri, heirs in group(map(fold, iris), owners).items() if iri} | former

    def _names(self) -> Iterable[_Name]:
        names = self.ontology.names
        close = names.scope <= self._widest
        owners, scopes = names.owner[close].tolist(), names.scope[close].tolist()
        return zip(owners, scopes, names.text[close], strict=True)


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


def find_in_either(finders: Sequence[ListFinder], texts: Collection[str]) -> Ints:
    """Look terms up in several lists, numbered one after another. An earlier list wins."""
    numbers, best, start = np.full(len(texts), UNKNOWN), np.full(len(texts), -1), 0
    for finder in finders:
        if best.any():  # some are unknown, or may fit the path of another file better
            found = finder.get_all(texts)
            fits = np.where(found == UNKNOWN, -1, list(map(finder.path_fit, texts)))
            numbers, best = np.where(fits > best, found + start, numbers), np.maximum(fits, best)
        start += len(finder.terms.ids)
    return numbers


def paths_run_backward(finders: Sequence[ListFinder], subject: str, object_: str) -> bool:
    """Tell whether the folders in a link's `file:` IRIs show that it begins in the second list."""
    if not (subject.startswith(LOCAL_FILE) and object_.startswith(LOCAL_FILE)):
        return False
    source, target = finders
    forward = source.path_fit(subject) + target.path_fit(object_)
    return source.path_fit(object_) + target.path_fit(subject) > forward


def find_mapped(links: Links, source: Ontology, target: Ontology) -> tuple[Ints, Bools]:
    """Return each link's entities as a row of (source, target), and which links run backwards.

    A link that fits neither way has `UNKNOWN` in its row.
    """
    finders = TermFinder(source), TermFinder(target)
    ends = links.subjects.ids[links.subject_index], links.objects.ids[links.object_index]
    pairs = np.column_stack([finders[side].get_all(ends[side]) for side in (0, 1)])
    is_backward = (pairs == UNKNOWN).any(axis=1)
    is_backward |= np.fromiter(map(partial(paths_run_backward, finders), *ends), bool)
    for side in 0, 1:
        pairs[is_backward, side] = finders[side].get_all(ends[1 - side][is_backward])
    return pairs.astype(np.intp), is_backward


def name_of(thing: object) -> str:
    """Return the IRI of an entity of owlready2, or else the thing as a plain string."""
    return str(getattr(thing, "iri", thing))


def fold(text: str) -> str:
    """Return a name without the differences of case, spacing and underscores."""
    return single_spaced(text.casefold())


def group(keys: Iterable[str], items: Iterable[_Item]) -> dict[str, list[_Item]]:
    """Collect the items under their keys."""
    groups = defaultdict(list)
    for key, item in zip(keys, items, strict=True):
        groups[key].append(item)
    return groups


def some(items: Iterable[str], count: int = _SHOWN) -> str:
    """Join the first few items for a message, and say how many more there are."""
    listed = list(items)
    more = f" and {len(listed) - count:,} more" if len(listed) > count else ""
    return ", ".join(listed[:count]) + more


class _Memo(dict[str, int]):
    """A cache that is quicker than `functools.cache` over millions of names, and pickles."""

    def __init__(self, compute: Callable[[str], int]) -> None:
        self._compute = compute

    def __missing__(self, text: str) -> int:
        self[text] = number = self._compute(text)
        return number
