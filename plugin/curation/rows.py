"""The rows of a mapping set, each with what has become of its two terms."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.link_vocabulary import NO_TERM_FOUND
from ontorank.adapters.iris.local_files import without_folder
from ontorank.adapters.iris.prefixes import contract_iri, namespace_of
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.lookup import UNKNOWN, TermFinder, fold, paths_run_backward
from ontorank.adapters.ontology import Ontology, Relation
from ontorank.alignment.review.statements import CONVERSE, Pair

# Releases retire a few terms at a time, so a set with more unknown rows than this, and than known
# ones, was made for other ontologies.
_MOST_UNKNOWN = 10


class Fate(StrEnum):
    """What has become of a term that a row names."""

    CURRENT = "current"
    MERGED = "merged"  # Another term lists its identifier as a former one.
    REPLACED = "replaced"  # It is obsolete, and has one current replacement.
    OBSOLETE = "obsolete"
    UNKNOWN = "unknown"
    FOREIGN = "foreign"  # The ontology has nothing in its namespace.
    ABSENT = "absent"  # The row says `sssom:NoTermFound`.


class NamedTerm(NamedTuple):
    """One end of a row."""

    text: str
    label: str  # as the row has it
    fate: Fate
    entity: int  # the ontology's number of the term, or of the one that has taken its place

    @property
    def is_live(self) -> bool:
        return self.fate in (Fate.CURRENT, Fate.MERGED, Fate.REPLACED)

    @property
    def has_moved(self) -> bool:
        return self.fate in (Fate.MERGED, Fate.REPLACED)


class SetRow(NamedTuple):
    """A row, turned so that it runs from the source to the target."""

    number: int  # among the links
    terms: tuple[NamedTerm, NamedTerm]
    is_backward: bool
    predicate: Predicate
    verdict: Verdict
    pair: Pair | None  # as a task numbers them, or None unless both terms are live

    @property
    def is_foreign(self) -> bool:
        return any(term.fate == Fate.FOREIGN for term in self.terms)

    @property
    def stands(self) -> bool:
        """Whether the row asserts its mapping, and neither denies nor doubts it."""
        return self.verdict in (Verdict.NONE, Verdict.ACCEPTED)


class FateFinder(TermFinder):
    """Finds a term, and says whether the ontology still has it under that identifier."""

    def look_up(self, text: str, label: str) -> NamedTerm:
        if (entity := self._index.get(text)) is not None and not self._is_obsolete[entity]:
            return NamedTerm(text, label, Fate.CURRENT, entity)
        if text == NO_TERM_FOUND:
            return NamedTerm(text, label, Fate.ABSENT, UNKNOWN)
        written, entity = self._by_identifier(text), self.get(text)
        if entity == UNKNOWN:
            fate = Fate.FOREIGN if self._is_foreign(text) else Fate.UNKNOWN
        elif written is not None and written != entity:
            # A successor may be obsolete in turn, or lie in an ontology that is not at hand.
            if self._is_obsolete[entity] or self.ontology.only_mentioned[entity]:
                return NamedTerm(text, label, Fate.OBSOLETE, written)
            fate = Fate.REPLACED if written in self._replacement else Fate.MERGED
        elif self._is_obsolete[entity]:
            fate = Fate.OBSOLETE
        else:
            is_former = written is None and fold(contract_iri(text)) in self._former
            fate = Fate.MERGED if is_former else Fate.CURRENT
        return NamedTerm(text, label, fate, entity)

    def successors(self, entity: int) -> list[int]:
        old, new = self.ontology.edges[Relation.REPLACED_BY].T
        return [int(successor) for successor in new[old == entity]]

    def _is_foreign(self, text: str) -> bool:
        if ":" not in text or " " in text:  # It is a label.
            return False
        iri = self._prefixes.expand(text) or self._prefixes.expand_obo(text)
        return without_folder(namespace_of(iri)).casefold() not in self._namespaces

    @cached_property
    def _namespaces(self) -> set[str]:
        described = self.ontology.iris[~self.ontology.only_mentioned].tolist()
        return {
            without_folder(namespace).casefold() for namespace in set(map(namespace_of, described))
        }


class MappingSet:
    """Anyone's mappings, looked up in the two ontologies that they are meant to map."""

    def __init__(self, links: Links, source: Ontology, target: Ontology, name: object) -> None:
        self.links, self.finders = links, (FateFinder(source), FateFinder(target))
        self.rows = list(self._looked_up())
        self.rows_of: dict[Pair, list[SetRow]] = defaultdict(list)
        """The rows about each pair of live terms."""
        for row in self.rows:
            if row.pair:
                self.rows_of[row.pair].append(row)
        ours = [row for row in self.rows if not row.is_foreign]
        unknown = sum(any(term.fate == Fate.UNKNOWN for term in row.terms) for row in ours)
        is_any_known = any(term.entity != UNKNOWN for row in ours for term in row.terms)
        if self.rows and (not is_any_known or unknown > max(len(ours) - unknown, _MOST_UNKNOWN)):
            stranger = next((row for row in self.rows if not row.pair), self.rows[0])
            example = " and ".join(contract_iri(term.text) for term in stranger.terms)
            raise InputError(name, f"maps other ontologies than these two, such as {example}")

    @property
    def runs_backward(self) -> bool:
        """Whether most rows map the target to the source."""
        ours = [row.is_backward for row in self.rows if not row.is_foreign]
        return 2 * sum(ours) > len(ours)

    def rows_beside(self, row: SetRow) -> list[SetRow]:
        """Return all the rows about a row's pair."""
        return self.rows_of[row.pair] if row.pair else []

    def line_of(self, row: SetRow) -> int | None:
        """Return the line of the file at which a row begins, if its format has lines of rows."""
        lines = self.links.details.get("line")
        return None if lines is None else int(lines[row.number])

    def _looked_up(self) -> Iterator[SetRow]:
        source, target = self.finders
        for number, link in enumerate(self.links):
            subject, object_ = (link.subject, link.subject_label), (link.object, link.object_label)
            terms = source.look_up(*subject), target.look_up(*object_)
            is_backward = paths_run_backward(self.finders, link.subject, link.object)
            if is_backward or not all(term.is_live for term in terms):
                turned = source.look_up(*object_), target.look_up(*subject)
                if is_backward := is_backward or _fit(turned) > _fit(terms):
                    terms = turned
            predicate = link.predicate
            predicate = CONVERSE.get(predicate, predicate) if is_backward else predicate
            pair = terms[0].entity, terms[1].entity + len(source.ontology)
            is_live = all(term.is_live for term in terms)
            yield SetRow(
                number, terms, is_backward, predicate, link.verdict, pair if is_live else None
            )

    def links_of(self, rows: list[SetRow]) -> Links:
        """Return the links of some of the rows."""
        return self.links.take(np.array([row.number for row in rows], dtype=np.intp))


def _fit(terms: tuple[NamedTerm, NamedTerm]) -> int:
    """Count the terms that were found, and those that at least lie in the right namespace."""
    return sum((term.entity != UNKNOWN) + (term.fate != Fate.FOREIGN) for term in terms)
