"""What has been decided about some pairs of entities."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, NO_TERM_FOUND, UNSPECIFIED
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.lookup import UNKNOWN, TermFinder, find_mapped
from ontorank.adapters.mappings.records import ATTRIBUTION, CROSS_SPECIES, SPECIES_PREDICATE
from ontorank.adapters.numeric.arrays import Bools, Ints
from ontorank.adapters.ontology import Ontology, local_name
from ontorank.adapters.tables.table import TableSource
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.review.statements import CONVERSE, Pair, stated_relations
from ontorank.alignment.selection.repair import conflicts_of
from ontorank.alignment.task import Task

_MAPPINGS = set(Predicate) - {Predicate.SIMILAR, Predicate.RELATED}
_CONFLICTS_SHOWN = 3


class GivenRow(NamedTuple):
    """What a mapping from outside the ranker says, which is what it is written with again."""

    predicate: Predicate
    confidence: float  # NaN if it has none.
    justification: str  # An IRI, or "" if it has none of its own.
    attribution: Mapping[str, str] = {}  # Its cells in the columns of `ATTRIBUTION`.


@dataclass(frozen=True)
class Decisions:
    """What people and the two ontologies say of pairs of entities."""

    accepted: dict[Pair, GivenRow] = field(default_factory=dict)
    rejected: set[Pair] = field(default_factory=set)
    """The pairs that are not equivalent."""
    unmatched: set[int] = field(default_factory=set)
    """The entities that have no equivalent on the other side."""
    stated: set[Pair] = field(default_factory=set)
    """The accepted and rejected pairs for which an ontology is the only authority."""
    not_looser: set[Pair] = field(default_factory=set)
    """The pairs for which a broader, narrower or other loose match was rejected."""
    doubted: set[Pair] = field(default_factory=set)
    unjudged: dict[Pair, GivenRow] = field(default_factory=dict)
    """The listed pairs on which nobody has given a verdict. They teach the ranker nothing."""

    @classmethod
    def of(cls, task: Task, reference: Links, name: object = "reference") -> "Decisions":
        """Take a reference at its word, whatever the ontologies state.

        A mapping without a verdict is accepted, unless it stands undecided among accepted ones.
        """
        decisions = cls()
        decisions.add_examples(task, reference, name)
        is_reviewed = bool(decisions.accepted)
        for pair, row in decisions.unjudged.items():
            if is_reviewed and not row.justification:
                decisions.doubted.add(pair)
            elif pair not in decisions.rejected and pair not in decisions.doubted:
                decisions.accepted.setdefault(pair, row)
        decisions.doubted.difference_update(decisions.accepted, decisions.rejected)
        return decisions

    @classmethod
    def stated_in(cls, task: Task) -> "Decisions":
        """Return what the two ontologies state of each other's entities."""
        relations = stated_relations(task)
        accepted = {
            pair: GivenRow(how, 1.0, UNSPECIFIED)
            for pair, how in relations.items()
            if how is not None
        }
        return cls(accepted, relations.keys() - accepted.keys(), stated=set(relations))

    def add_examples(self, task: Task, examples: Links, name: object) -> None:
        """Add mappings that run either way. Of two verdicts on one pair, the later stands."""
        examples = examples.take(np.isin(examples.predicates, list(_MAPPINGS)))
        pairs, is_backward = find_mapped(examples, task.source, task.target)
        unmatched, is_absence = _unmatched(task, examples, pairs, is_backward)
        self.unmatched.update(unmatched)
        is_found = (pairs != UNKNOWN).all(axis=1)
        if len(strangers := examples.take(~is_found & ~is_absence)):
            first = " and ".join(strangers.pairs()[0])
            if not is_found.any() and not unmatched:
                raise InputError(name, f"maps other ontologies than these two, such as {first}")
            warn(
                f"{name}: left out {len(strangers):,} mappings of entities that these ontologies "
                f"do not have, such as {first}"
            )
        confidences = examples.details.get("confidence", examples.scores)
        confidences = np.where((confidences >= 0) & (confidences <= 1), confidences, np.nan)
        justifications = examples.details.get(JUSTIFICATION, np.full(len(examples), ""))
        attributed = {
            slot: cells for slot, cells in examples.details.items() if slot in ATTRIBUTION
        }
        for row, link in zip(np.flatnonzero(is_found), examples.take(is_found), strict=True):
            how = (
                CONVERSE.get(link.predicate, link.predicate) if is_backward[row] else link.predicate
            )
            pair = int(pairs[row, 0]), int(pairs[row, 1]) + task.first_target
            cells = {slot: column[row] for slot, column in attributed.items() if column[row]}
            if SPECIES_PREDICATE in cells:
                cells[SPECIES_PREDICATE] = CROSS_SPECIES[how]
            given = GivenRow(how, float(confidences[row]), str(justifications[row]), cells)
            self._add(pair, given, link.verdict)

    def _add(self, pair: Pair, given: GivenRow, verdict: Verdict) -> None:
        if verdict == Verdict.NONE:
            self.unjudged.setdefault(pair, given)
        elif verdict == Verdict.UNSURE:
            self.doubted.add(pair)
        elif verdict == Verdict.ACCEPTED:
            self.accepted[pair] = given
            self.rejected.discard(pair)
            self.stated.discard(pair)
        else:
            (self.rejected if given.predicate == Predicate.EXACT_MATCH else self.not_looser).add(
                pair
            )
            if pair in self.accepted and self.accepted[pair].predicate == given.predicate:
                del self.accepted[pair]
            if pair not in self.accepted:
                self.stated.discard(pair)

    def __len__(self) -> int:
        return len(self.accepted) + len(self.rejected)

    @property
    def has_verdicts(self) -> bool:
        """Whether a person has decided anything, beyond what the ontologies state."""
        return len(self) > len(self.stated) or bool(self.unmatched or self.not_looser)

    @property
    def same(self) -> Ints:
        """The pairs that were accepted as equivalent, one to a row."""
        return pair_rows(_exact(self.accepted))

    @property
    def different(self) -> Ints:
        """The pairs that were rejected, or accepted as less than equivalent, one to a row."""
        return pair_rows(self.rejected | (self.accepted.keys() - _exact(self.accepted)))

    @property
    def pairs(self) -> Ints:
        """All the decided pairs, one to a row."""
        return np.concatenate([self.same, self.different])

    def rule_out(self, candidates: Candidates) -> Bools:
        """Find the candidates that are known not to be equivalent."""
        is_unmatched = np.isin(candidates.pairs, list(self.unmatched)).any(axis=1)
        is_unmatched &= ~candidates.are_among(self.same)
        return is_unmatched | candidates.are_among(self.different)


def read_decisions(task: Task, examples: TableSource | Links | None) -> Decisions:
    """Return what the ontologies state, overruled by the examples where there are any."""
    decisions = Decisions.stated_in(task)
    if examples is None:
        return decisions
    from ontorank.adapters.mappings.read import read_mappings

    name = examples if isinstance(examples, str | os.PathLike) else "examples"
    links = examples if isinstance(examples, Links) else read_mappings(examples)
    if not np.isin(links.predicates, list(_MAPPINGS)).any():
        raise InputError(name, "holds no mappings" + ", only similarities" * bool(len(links)))
    if links is examples and links.verdicts is None and np.isnan(links.scores).all():
        links = replace(links, verdicts=np.full(len(links), Verdict.ACCEPTED))  # A plain list.
    stated = set(decisions.accepted)
    decisions.add_examples(task, links, name)
    if withdrawn := sorted(stated - decisions.accepted.keys()):
        one, other = task.labels[list(withdrawn[0])]
        warn(
            f"{name}: rejects {len(withdrawn):,} mappings that an ontology states, such as "
            f"“{one}” to “{other}”; they stay in it until you delete them there"
        )
    if unjudged := len(decisions.unjudged.keys() - decisions.accepted.keys() - decisions.rejected):
        warn(
            f"{name}: nobody has judged {unjudged:,} of its mappings, so they do not count as "
            "accepted; to accept one, write `accepted` in a column headed `verdict`"
        )
    _warn_of_obsolete_terms(task, links, name)
    _warn_of_conflicts(task, decisions, name)
    return decisions


def pair_rows(pairs: Iterable[Pair]) -> Ints:
    """Return pairs as the sorted rows of an array."""
    return np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2)


def _exact(rows: dict[Pair, GivenRow]) -> set[Pair]:
    return {pair for pair, row in rows.items() if row.predicate == Predicate.EXACT_MATCH}


def _warn_of_obsolete_terms(task: Task, links: Links, name: object) -> None:
    obsolete = set(task.iris[task.joined(lambda side: side.deprecated)])
    if used := sorted(obsolete.intersection([*links.subjects.ids, *links.objects.ids])):
        warn(
            f"{name}: maps {len(used):,} obsolete terms, such as {used[0]}; "
            "where one has a single replacement, its mappings are moved there"
        )


def _warn_of_conflicts(task: Task, decisions: Decisions, name: object) -> None:
    same = _exact(decisions.accepted)
    if not len(given := pair_rows(same - decisions.stated)):
        return
    conflicts = conflicts_of(task, given, pair_rows(same & decisions.stated))
    for row, conflict in list(conflicts.items())[:_CONFLICTS_SHOWN]:
        one, other = task.labels[given[row]]
        warn(f"{name}: “{one}” = “{other}” is kept, but makes a class unsatisfiable: {conflict}")
    if (more := len(conflicts) - _CONFLICTS_SHOWN) > 0:
        warn(f"{name}: {more:,} more accepted mappings make a class unsatisfiable")


def _unmatched(task: Task, links: Links, pairs: Ints, is_backward: Bools) -> tuple[set[int], Bools]:
    """Return the entities that have `sssom:NoTermFound` for a partner, and which links name it.

    A set may map to several ontologies. Then only its rows about these two count.
    """
    ends = links.subjects.ids[links.subject_index], links.objects.ids[links.object_index]
    is_absent = [end == NO_TERM_FOUND for end in ends]
    is_found, sides, unmatched = (pairs != UNKNOWN).all(axis=1), (task.source, task.target), set()
    for absent, slot in enumerate(("subject_source", "object_source")):
        is_wanted = is_absent[absent] & links.judged(Verdict.REJECTED)
        searched = links.details.get(slot, np.full(len(links), ""))
        for side in (0, 1) if is_wanted.any() else ():
            names = set(searched) - {""}
            if len(names) > 1:  # Those count that other rows map into, or that bear its name.
                is_same_way = is_found & (is_backward == (side == absent))
                names = {n for n in names if _names(n, sides[1 - side])} | {*searched[is_same_way]}
            rows = is_wanted & np.isin(searched, ["", *names])
            entities = TermFinder(sides[side]).get_all(ends[1 - absent][rows])
            unmatched |= set((entities[entities != UNKNOWN] + side * task.first_target).tolist())
    return unmatched, is_absent[0] | is_absent[1]


def _names(source: str, ontology: Ontology) -> bool:
    """Tell whether a source such as `obo:cl` or `infores:cl` is named like an ontology."""
    one, other = (re.sub(r"\.\w+$", "", local_name(iri)) for iri in (source, ontology.iri))
    return one.casefold() == other.casefold()
