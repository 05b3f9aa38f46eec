"""What can be found wrong with a mapping set from the two ontologies alone."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from ontorank.adapters.errors import OntorankWarning
from ontorank.adapters.iris.prefixes import contract_iri, namespace_of
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.lookup import UNKNOWN, fold, some
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.ontology import Scope, local_name
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.review.statements import stated_relations
from ontorank.alignment.selection.repair import conflicts_of, repair
from ontorank.alignment.task import NO_PAIRS, Task
from ontorank.curation.rows import Fate, FateFinder, MappingSet, NamedTerm, SetRow

# No two of these can hold of one pair. A close match goes with any of them.
_EXCLUSIVE = {
    Predicate.EXACT_MATCH: "an exact match",
    Predicate.BROAD_MATCH: "a broad match",
    Predicate.NARROW_MATCH: "a narrow match",
    Predicate.RELATED_MATCH: "a related match",
}


class Finding(NamedTuple):
    """One thing that is wrong with a row of a mapping set, or that may be.

    Attributes
    ----------
    severity : {"error", "doubt"}
        Whether the row is surely wrong, or only worth a look.
    kind : str
        What was found, such as "merged" or "unlikely".
    line : int or None
        The row's line in the file, if that is an SSSOM table.
    subject, object : str
        The IRIs of the row's two terms.
    message : str
        The finding in words.
    replacements : tuple of str
        The IRIs of terms that could take a term's place.
    """

    severity: Literal["error", "doubt"]
    kind: str
    line: int | None
    subject: str
    object: str
    message: str
    replacements: tuple[str, ...] = ()

    def __str__(self) -> str:
        ends = f"{contract_iri(self.subject)} to {contract_iri(self.object)}"
        return f"{self.severity} ({self.kind}): {ends}: {self.message}"


def contradict(one: SetRow, other: SetRow) -> bool:
    """Tell whether two rows about one pair of terms cannot both be right."""
    if one.stands and other.stands:
        return len(_EXCLUSIVE.keys() & {one.predicate, other.predicate}) == 2
    is_denied = Verdict.REJECTED in (one.verdict, other.verdict) and (one.stands or other.stands)
    return is_denied and one.predicate == other.predicate != Predicate.RELATED


class Audit:
    """The checks that need no ranker."""

    def __init__(self, mappings: MappingSet, task: Task) -> None:
        self.mappings, self.task = mappings, task
        self.exact = {
            pair: min(exact, key=lambda row: row.verdict != Verdict.ACCEPTED)
            for pair, rows in mappings.rows_of.items()
            if (exact := [row for row in rows if _is_equivalence(row, rows)])
        }
        """A row for each pair that the set holds to be equivalent."""
        self.pairs = np.array(list(self.exact), dtype=np.intp).reshape(-1, 2)

    def findings(self, likelihood: Floats) -> list[Finding]:
        """Run all checks. Of `pairs` that clash, the one of least `likelihood` gets the blame."""
        found = [
            *self._terms(),
            *self._contradictions(),
            *self._unsatisfiable(likelihood),
            *self._several_partners(),
            *self._foreign(),
        ]
        return sorted(found, key=lambda finding: (finding.severity != "error", finding.line or 0))

    def finding(
        self,
        row: SetRow,
        kind: str,
        message: str,
        is_error: bool = False,
        replacements: Sequence[str] = (),
    ) -> Finding:
        subject, object_ = (term.text for term in row.terms[:: -1 if row.is_backward else 1])
        place = self.mappings.line_of(row), subject, object_
        return Finding("error" if is_error else "doubt", kind, *place, message, tuple(replacements))

    def describe(self, entity: int) -> str:
        """Name an entity of the task by its identifier and its label."""
        return f"{contract_iri(self.task.iris[entity])} ({self.task.labels[entity]})"

    def _terms(self) -> Iterator[Finding]:
        for row in self.mappings.rows:
            for term, finder, role in zip(
                row.terms, self.mappings.finders, ("source", "target"), strict=True
            ):
                if row.is_foreign or term.fate == Fate.ABSENT:
                    continue
                if term.fate != Fate.CURRENT:
                    message, heirs = _fate_in_words(term, finder, role)
                    iris = finder.ontology.iris[heirs].tolist()
                    yield self.finding(row, term.fate.value, message, row.stands, iris)
                elif _is_stale(term, finder):
                    label = finder.ontology.labels[term.entity]
                    message = f"{finder.curie(term.entity)} is “{label}”, not “{term.label}”"
                    yield self.finding(row, "stale label", message)

    def _contradictions(self) -> Iterator[Finding]:
        stated = stated_relations(self.task)
        for pair, rows in self.mappings.rows_of.items():
            # Rows that say the same stand for each other, which keeps many copies cheap.
            distinct = {(row.predicate, row.verdict): row for row in rows}.values()
            for one, other in combinations(sorted(distinct), 2):
                if contradict(one, other):
                    is_overruled = (one.verdict == Verdict.NONE) != (other.verdict == Verdict.NONE)
                    if is_overruled and one.verdict == Verdict.NONE:
                        one, other = other, one
                    message = f"it {_claim(other)}, but {self._place(one)} {_claim(one)}"
                    yield self.finding(other, "contradiction", message, not is_overruled)
            how = stated.get(pair, Predicate.EXACT_MATCH)
            if pair in self.exact and how not in (Predicate.EXACT_MATCH, Predicate.CLOSE_MATCH):
                relation = "they are different" if how is None else f"this is {_EXCLUSIVE[how]}"
                message = f"one of the ontologies states that {relation}"
                yield self.finding(self.exact[pair], "contradiction", message)
        yield from self._partners_denied()

    def _partners_denied(self) -> Iterator[Finding]:
        """Find the exact matches of terms for which another row says `sssom:NoTermFound`."""
        absent = [row for row in self.mappings.rows if Fate.ABSENT in (t.fate for t in row.terms)]
        if not absent or not self.exact:
            return
        with warnings.catch_warnings(action="ignore", category=OntorankWarning):
            links = self.mappings.links_of([*self.exact.values(), *absent])
            unmatched = Decisions.of(self.task, links).unmatched
        for pair, row in self.exact.items():
            for entity in unmatched.intersection(pair):
                message = f"another row says that {self.describe(entity)} has no partner"
                yield self.finding(row, "contradiction", message, row.verdict == Verdict.ACCEPTED)

    def _unsatisfiable(self, likelihood: Floats) -> Iterator[Finding]:
        rows = list(self.exact.values())
        is_open = np.array([row.verdict != Verdict.ACCEPTED for row in rows])
        order = np.lexsort((-likelihood, is_open))
        if not len(order):
            return
        with warnings.catch_warnings(record=True, action="always") as waived:
            dropped = repair(self.task, self.pairs[order], NO_PAIRS)
        for place, conflict in dropped.items():
            yield self.finding(rows[order[place]], "unsatisfiable", str(conflict), is_error=True)
        rest = np.delete(order, list(dropped))
        kept = conflicts_of(self.task, self.pairs[rest], NO_PAIRS) if waived else {}
        for place, conflict in kept.items():
            message = f"{conflict}; many mappings support it, so the ontologies may just disagree"
            yield self.finding(rows[rest[place]], "unsatisfiable", message)

    def _several_partners(self) -> Iterator[Finding]:
        partners = defaultdict(list)
        for pair in self.exact:
            for entity in pair:
                partners[entity].append(pair)
        for entity, pairs in partners.items():
            if len(pairs) > 1:
                others = some(self.describe(sum(pair) - entity) for pair in pairs)
                message = f"{self.describe(entity)} has {len(pairs):,} exact partners: {others}"
                yield self.finding(self.exact[pairs[-1]], "several partners", message)

    def _foreign(self) -> Iterator[Finding]:
        """Report, once for each namespace, the rows that map a third ontology."""
        rows_of = defaultdict(list)
        for row in self.mappings.rows:
            if row.is_foreign:
                term = next(term for term in row.terms[::-1] if term.fate == Fate.FOREIGN)
                rows_of[namespace_of(term.text)].append(row)
        for namespace, rows in rows_of.items():
            message = f"it maps another ontology; rows not checked with {namespace}: {len(rows):,}"
            yield self.finding(rows[0], "other ontology", message)

    def _place(self, row: SetRow) -> str:
        return f"line {line}" if (line := self.mappings.line_of(row)) else "another row"


def _is_equivalence(row: SetRow, others: list[SetRow]) -> bool:
    """Tell whether a row states an exact match that no person's row about the pair contradicts."""
    is_exact = row.stands and row.predicate == Predicate.EXACT_MATCH
    return is_exact and not any(other.verdict and contradict(row, other) for other in others)


def _claim(row: SetRow) -> str:
    verb = {Verdict.NONE: "proposes", Verdict.ACCEPTED: "states"}.get(row.verdict, "rejects")
    return f"{verb} {_EXCLUSIVE.get(row.predicate, 'a close match')}"


def _fate_in_words(term: NamedTerm, finder: FateFinder, role: str) -> tuple[str, list[int]]:
    """Say what has become of a term, and list the terms that could take its place."""
    name = contract_iri(term.text)
    if term.has_moved:
        verb = "merged into" if term.fate == Fate.MERGED else "replaced by"
        return f"{name} was {verb} {finder.describe(term.entity)}", [term.entity]
    if term.entity != UNKNOWN:
        heirs = finder.successors(term.entity)
        advice = f"see {some(map(finder.describe, heirs))}" if heirs else "it has no replacement"
        return f"{finder.describe(term.entity)} is obsolete; {advice}", heirs
    if choices := finder.meanings(term.text):
        return finder.problem(term.text), choices
    namesakes = finder.meanings(term.label) if term.label.strip() else []
    advice = f"; its label fits {some(map(finder.describe, namesakes))}" if namesakes else ""
    return f"the {role} has no {name}{advice}", namesakes


def _is_stale(term: NamedTerm, finder: FateFinder) -> bool:
    """Tell whether a row's label is none of the labels that the term has now, in any language."""
    ontology, label = finder.ontology, fold(term.label)
    if label in ("", fold(ontology.labels[term.entity]), fold(term.text)):
        return False
    rows = ontology.names.rows_of(term.entity)
    labels = ontology.names.text[rows][ontology.names.scope[rows] == Scope.LABEL]
    return label not in map(fold, [*labels, local_name(ontology.iris[term.entity])])
