"""What an update does to each row of a mapping set."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, legal_iri
from ontorank.adapters.iris.local_files import shown_iris
from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.mappings.records import COLUMNS, CROSS_SPECIES, LABELS, MOVE_NOTES, OWN_TOOL
from ontorank.adapters.mappings.sheet import PROVENANCE, Row, Sheet
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.tables.escaping import guarded
from ontorank.adapters.writers.checksums import (
    row_checksum,
    set_checksum_fits,
    without_set_checksum,
)
from ontorank.alignment.review.statements import Pair
from ontorank.alignment.task import Task
from ontorank.curation.findings import Audit, Finding, contradict
from ontorank.curation.rows import Fate, MappingSet, SetRow

_NOTE = "ontorank: {} was {} {}"
_COMPUTED_COLUMNS = (*LABELS, JUSTIFICATION, "confidence", "match_string", *PROVENANCE)
_LEAST_CHANGE = 0.1  # A confidence that has moved less is not worth a line in a diff.


@dataclass
class UpdateSummary:
    """What an update did, in a line of words for each row, and what it left to a person."""

    new: list[str] = field(default_factory=list)
    followed: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def has_changes(self) -> bool:
        return any([self.new, self.followed, self.refreshed, self.withdrawn])


class SetEditor:
    """The steps of an update, which change a sheet in memory."""

    def __init__(self, sheet: Sheet, source: Ontology, target: Ontology) -> None:
        self.sheet, self.sides, self.summary = sheet, (source, target), UpdateSummary()
        self.mappings = self._looked_up(sheet)
        if self.mappings.runs_backward:  # New rows run the way that the set does.
            self.sides = target, source
            self.mappings = self._looked_up(sheet)
        self._held_back: set[int] = set()
        self._followed: dict[int, list[str]] = defaultdict(list)  # by the number of the row
        self._outdated: set[Pair] = set()
        self._width = len(sheet.cells[0])
        if set_checksum_fits(str(sheet).encode()):  # It is an unedited result of `-o`.
            sheet.preamble = without_set_checksum(sheet.preamble)
            for row in filter(self._is_proposal, self.mappings.rows):
                self._sign(row)

    def follow_terms(self) -> None:
        """Move rows to the terms that have taken their terms' place, and note that in each."""
        for row in self.mappings.rows:
            if not row.is_foreign and any(term.has_moved for term in row.terms):
                others = self.mappings.rows_beside(row)
                # What was said of the old term must not overrule a verdict on the new one.
                if any(o.verdict and row.verdict and contradict(row, o) for o in others):
                    self._held_back.add(row.number)
                else:
                    self._follow(row)

    def examples(self) -> Links | None:
        """Return the rows that people have judged and that still apply, if there are any.

        A successor is often broader than the term that was accepted, and has a better partner. So
        a row that was moved there teaches nothing, and shuts no rival out, while it has its note.
        """
        rows = [
            row
            for row in self.mappings.rows
            if row.verdict and row.predicate != Predicate.RELATED
            if all(term.is_live or term.fate == Fate.ABSENT for term in row.terms)
            if row.number not in self._held_back and self._unmoved_entities(row) is None
        ]
        has_partner = any(row.pair for row in rows)
        is_decisive = has_partner or any(row.verdict == Verdict.REJECTED for row in rows)
        return self.mappings.links_of(rows) if is_decisive else None

    def propose(self, proposed: Sheet, links: Links) -> None:
        """Make ontorank's own rows agree with the `proposed` ones. The `links` are all it found."""
        found = self._looked_up(proposed)
        places = found.links.details["place"]
        offers = {(row.pair, row.predicate): proposed.row(places[row.number]) for row in found.rows}
        was_decided, is_cross_species = self._was_decided(links), self._is_cross_species()
        unwanted, new = set(), dict(offers)
        for row in self.mappings.rows:
            key = row.pair, row.predicate
            if row.pair and self._is_proposal(row):
                is_superseded = self._is_judged(row) or (key in offers and key not in new)
                if key in new:
                    self._refresh(row, offers[key], proposed)
                elif is_superseded and not self._is_touched(row):
                    unwanted.add(self._withdrawn(row, "another row decides it"))
                    continue
                elif was_decided(row) and not is_superseded:
                    if self._is_signed(row) and not self._is_touched(row):
                        unwanted.add(self._withdrawn(row, "no longer proposed"))
                        continue
                    self._outdated.add(row.pair)
            # A rejection of one relation leaves the others open. Any other row settles its pair.
            for predicate in [row.predicate] if row.verdict == Verdict.REJECTED else Predicate:
                new.pop((row.pair, predicate), None)
        taken = {e for row in self.mappings.rows for e in self._unmoved_entities(row) or ()}
        self.sheet.delete(unwanted)
        for row in found.rows:
            if (cells := new.get((row.pair, row.predicate))) and taken.isdisjoint(row.pair or ()):
                if is_cross_species:
                    cells["predicate_id"] = CROSS_SPECIES[row.predicate]
                cells = self._adopted(cells, proposed)
                self.sheet.append(cells | {"other": row_checksum(cells)})
                self.summary.new.append(self._words(row, cells.get("confidence", "")))
        # Every line has changed if there is a new column, and that need not happen twice.
        if len(self.sheet.cells[0]) > self._width:
            self.sheet.add_column("comment")

    def finished(self) -> UpdateSummary:
        """Read the edited sheet afresh, which proves that it can be, and audit it."""
        mappings = self._looked_up(Sheet(str(self.sheet), self.sheet.source))
        self.summary.followed = [line for lines in self._followed.values() for line in lines]
        audit = Audit(mappings, Task(*self.sides))
        scores = mappings.links.scores[[row.number for row in audit.exact.values()]]
        self.summary.findings = audit.findings(np.nan_to_num(scores, nan=1))
        message = "it is not proposed now, and stays because someone may have edited it"
        self.summary.findings += [
            audit.finding(row, "outdated", message)
            for row in mappings.rows
            if row.pair in self._outdated
        ]
        return self.summary

    def _follow(self, row: SetRow) -> None:
        cells, changes, notes = self.sheet.row(self._place(row)), {}, []
        roles = ("subject", "object")[:: -1 if row.is_backward else 1]
        for term, finder, role in zip(row.terms, self.mappings.finders, roles, strict=True):
            if term.has_moved:
                [iri] = shown_iris([legal_iri(finder.ontology.iris[term.entity])])
                old, curie = cells[f"{role}_id"].strip(), self.sheet.own_curie(iri)
                changes[f"{role}_id"] = iri if old == term.text and "//" in old else curie
                if f"{role}_label" in cells:
                    changes[f"{role}_label"] = guarded(finder.ontology.labels[term.entity])
                slot, version = f"{role}_source_version", " ".join(finder.ontology.version.split())
                # The release that the set names may not have the new term.
                if cells.get(slot, self.sheet.metadata.defaults.get(slot)) not in (None, version):
                    changes[slot] = guarded(version)
                verb = "merged into" if term.fate == Fate.MERGED else "replaced by"
                notes.append(_NOTE.format(old, verb, changes[f"{role}_id"]))
                self._followed[row.number].append(self._words(row, notes[-1].partition(" ")[2]))
        comment = "; ".join(filter(None, [cells.get("comment", "").strip(), *notes]))
        if self._is_signed(row):
            changes["other"] = row_checksum(cells | changes)
        self.sheet.change(self._place(row), changes | {"comment": comment})

    def _unmoved_entities(self, row: SetRow) -> list[int] | None:
        """Of an accepted equivalence with a note of a move, return the entities that stayed.

        Any other row gives None.
        """
        if (
            not (row.pair and row.verdict == Verdict.ACCEPTED)
            or row.predicate != Predicate.EXACT_MATCH
        ):
            return None
        cells = self.sheet.row(self._place(row))
        successors = MOVE_NOTES.findall(cells.get("comment", ""))
        ids = [cells[slot].strip() for slot in COLUMNS[::2]][:: -1 if row.is_backward else 1]
        unmoved = [e for e, curie in zip(row.pair, ids, strict=True) if curie not in successors]
        return unmoved if len(unmoved) < 2 else None

    def _refresh(self, row: SetRow, offer: Row, proposed: Sheet) -> None:
        """Bring a proposal up to date if its labels have changed, or its confidence has by much."""
        cells = self.sheet.row(self._place(row))
        if self._is_touched(row) or row.is_backward or "confidence" not in offer:
            return
        before, now = self.mappings.links.scores[row.number], float(offer["confidence"])
        is_renamed = any(cells[name] != offer.get(name) for name in LABELS if name in cells)
        if is_renamed or abs(now - before) >= _LEAST_CHANGE:
            offer = self._adopted(offer, proposed)
            self.sheet.change(self._place(row), {n: offer.get(n, "") for n in _COMPUTED_COLUMNS})
            self._sign(row)
            change = "renamed" if is_renamed else f"from {before:.2f} to {now:.2f}"
            self.summary.refreshed.append(self._words(row, change))

    def _withdrawn(self, row: SetRow, reason: str) -> int:
        """Put a proposal that is to be deleted in the summary, and return its place."""
        if self._followed.pop(row.number, None):
            retired = " and ".join(contract_iri(t.text) for t in row.terms if t.has_moved)
            reason += f" since {retired} was retired"
        self.summary.withdrawn.append(self._words(row, reason))
        return self._place(row)

    def _sign(self, row: SetRow) -> None:
        place = self._place(row)
        self.sheet.change(place, {"other": row_checksum(self.sheet.row(place))})

    def _is_signed(self, row: SetRow) -> bool:
        """Tell whether a row's checksum proves it to be as ontorank wrote it."""
        cells = self.sheet.row(self._place(row))
        return cells.get("other", "").strip() == row_checksum(cells)

    def _adopted(self, cells: Row, proposed: Sheet) -> Row:
        return self.sheet.adopted(self.sheet.with_provenance(cells, proposed), proposed)

    def _is_proposal(self, row: SetRow) -> bool:
        """Tell whether ontorank proposed a row, and nobody has given a verdict in it."""
        cells, defaults = self.sheet.row(self._place(row)), self.sheet.metadata.defaults
        tool = cells.get("mapping_tool", defaults.get("mapping_tool", "")).strip()
        justifications = self.mappings.links.details.get(JUSTIFICATION)
        is_computed = justifications is None or not justifications[row.number]
        return tool == OWN_TOOL and is_computed and row.verdict == Verdict.NONE

    def _is_touched(self, row: SetRow) -> bool:
        """Tell whether a proposal holds anything that a person has written."""
        cells = self.sheet.row(self._place(row))
        cells["comment"] = MOVE_NOTES.sub("", cells.get("comment", ""))
        if self._is_signed(row):  # A checksum that no longer fits is the sign of an edit.
            del cells["other"]
        others = cells.keys() - {*COLUMNS, *_COMPUTED_COLUMNS}
        is_annotated = any(cells[name].strip() for name in others)
        return is_annotated or not self.mappings.links.scores[row.number] < 1

    def _is_judged(self, row: SetRow) -> bool:
        """Tell whether a person's row states or rejects the very thing that a row proposes."""
        others = self.mappings.rows_beside(row)
        return any(other.verdict and other.predicate == row.predicate for other in others)

    def _was_decided(self, links: Links) -> Callable[[SetRow], bool]:
        """Return a test of whether the run could have proposed a row."""
        predicates, subjects, objects = (set(map(int, part)) for part in links.scope or [()] * 3)
        return lambda row: (
            row.predicate in predicates
            and row.terms[0].entity in subjects
            and row.terms[1].entity in objects
        )

    def _is_cross_species(self) -> bool:
        """Tell whether most of the set's equivalences are stated as cross-species matches."""
        predicates = [
            self.sheet.row(self._place(row))["predicate_id"].casefold()
            for row in self.mappings.rows
            if row.pair and row.stands and row.predicate == Predicate.EXACT_MATCH
        ]
        return 2 * sum("crossspecies" in curie for curie in predicates) > len(predicates)

    def _looked_up(self, sheet: Sheet) -> MappingSet:
        return MappingSet(sheet.links(), *self.sides, sheet.source)

    def _place(self, row: SetRow) -> int:
        return int(self.mappings.links.details["place"][row.number])

    def _words(self, row: SetRow, remark: str) -> str:
        ends = (
            finder.describe(term.entity) if term.is_live else contract_iri(term.text)
            for term, finder in zip(row.terms, self.mappings.finders, strict=True)
        )
        return " to ".join(ends) + f": {remark}" * bool(remark)
