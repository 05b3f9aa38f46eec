"""The terms that some texts got, and the forms in which users receive them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms
from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.numeric.arrays import Floats, Ints, Strings
from ontorank.term_mapping.ranking import JOB
from ontorank.term_mapping.sheet_paths import ADDED_COLUMNS
from ontorank.term_mapping.terms import OfferedTerms

MIN_CONFIDENCE = 0.5
"""By default, a text gets a term only if that is more likely right than wrong."""
DOUBTFUL = 0.1
"""A text whose best term falls short of the cut-off is doubtful above this, and else unmapped."""


class TermMatch(NamedTuple):
    """The term for one text. If the text has none, the term's fields are None.

    Attributes
    ----------
    text : str
        The text that was mapped.
    term_id, term_label, iri : str or None
        The term's CURIE, label and IRI.
    score : float or None
        The probability that the term is right.
    matched_name : str or None
        The label, synonym or identifier that fits the text best.
    alternatives : tuple of TermMatch
        The further terms that `top` asks for.
    """

    text: str
    term_id: str | None = None
    term_label: str | None = None
    score: float | None = None
    matched_name: str | None = None
    iri: str | None = None
    alternatives: tuple["TermMatch", ...] = ()


@dataclass(frozen=True, eq=False)
class Answers:
    """A row for each distinct text, with its terms from the likeliest down, padded by UNKNOWN."""

    terms: OfferedTerms
    texts: list[str]
    term: Ints
    score: Floats
    name: Strings
    min_confidence: float | None

    @property
    def cut_off(self) -> float:
        return MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence

    @property
    def is_mapped(self) -> Any:
        return (self.term[:, 0] != UNKNOWN) & (self.score[:, 0] >= self.cut_off)

    @property
    def is_doubtful(self) -> Any:
        return ~self.is_mapped & (self.score[:, 0] >= DOUBTFUL)

    @property
    def is_shown(self) -> Any:
        """Several terms cannot all be likely, so a list of them has no cut-off by default."""
        if self.min_confidence is None and self.term.shape[1] > 1:
            return (self.term != UNKNOWN) & (self.score[:, :1] >= DOUBTFUL)
        return (self.term != UNKNOWN) & (self.score >= self.cut_off)

    def headings(self, taken: list[str], column: str) -> list[str]:
        """Name the added columns. If these names are taken, they begin with the `column`'s."""
        ranks = ["", *(f"_{rank}" for rank in range(2, self.term.shape[1] + 1))]
        names, prefix = [name + rank for rank in ranks for name in ADDED_COLUMNS], column or "text"
        while not set(names).isdisjoint(taken):
            names = [f"{prefix}_{name}" for name in names]
        return names

    def cells(self) -> list[tuple[Any, ...]]:
        """Return each text's added cells, with None in the empty ones."""
        labels, empty = self.terms.ontology.labels, (None,) * len(ADDED_COLUMNS)
        shown = np.where(self.is_shown, self.term, UNKNOWN)
        columns = (part.tolist() for part in (shown, self.score.round(3), self.name))
        return [
            tuple(
                cell
                for term, score, name in zip(*row, strict=True)
                for cell in (
                    empty
                    if term == UNKNOWN
                    else (self.terms.curie(term), labels[term], score, name)
                )
            )
            for row in zip(*columns, strict=True)
        ]

    def matches(self) -> list[TermMatch]:
        iris, width, found = self.terms.ontology.iris, len(ADDED_COLUMNS), []
        for text, terms, cells in zip(self.texts, self.term.tolist(), self.cells(), strict=True):
            parts = (cells[at : at + width] for at in range(0, len(cells), width))
            own = [
                TermMatch(text, *part)._replace(iri=iris[term])
                for term, part in zip(terms, parts, strict=True)
                if part[0]
            ]
            found.append(own[0]._replace(alternatives=tuple(own[1:])) if own else TermMatch(text))
        return found

    def links(self, workings: object = None) -> Links:
        """Return a mapping for each mapped text. Further terms claim only to be similar."""
        text, rank = np.nonzero(self.is_shown)
        is_match = (rank == 0) & self.is_mapped[text]
        predicates = Predicate.EXACT_MATCH, Predicate.SIMILAR
        ontology = self.terms.ontology
        return Links(
            replace(Terms.plain(self.texts), are_literals=True),
            Terms.of(ontology),
            text,
            self.term[text, rank],
            np.where(is_match, *predicates).astype(np.uint8),
            self.score[text, rank].round(3),
            Provenance(JOB, "ranksvm", target=ontology.iri),
            details={"matched_name": self.name[text, rank]},
            workings=workings,
            scope=LinkScope(
                predicates, np.arange(len(self.texts)), np.flatnonzero(self.terms.is_offered)
            ),
        )
