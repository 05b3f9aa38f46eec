"""A person's answers about a column's texts, kept in a file, and what to ask them next."""

import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ontorank.adapters.errors import OntorankError, OntorankWarning
from ontorank.adapters.iris.link_vocabulary import NO_TERM_FOUND
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.adapters.mappings.sheet import Row
from ontorank.term_mapping.answers import DOUBTFUL, TermMatch
from ontorank.term_mapping.examples import answers_in_links
from ontorank.term_mapping.ranker import TermRanker
from ontorank.term_mapping.terms import text_key

_SURE = 0.8
_OPTIONS = 6


class ColumnReview:
    """Asks once about each distinct text: the doubts, the unmapped ones, and then the rest.

    Within each of these, the texts that fill the most rows come first.
    """

    def __init__(self, ranker: TermRanker, counts: Mapping[str, int], file: DecisionFile) -> None:
        self._untaught, self.file = ranker, file
        self.rows = Counter[str]()
        first_spelling: dict[str, str] = {}
        for text in filter(None, counts):
            self.rows[first_spelling.setdefault(text_key(text), text)] += counts[text]
        self._history: list[tuple[str, list[Row]]] = []
        self._skipped: set[str] = set()
        self.ranker = ranker.taught(answers_in_links(file.read(), ranker.terms), adds_names=False)
        texts = [text for text, _ in self.rows.most_common() if _is_open(ranker, text)]
        scores = self.ranker.answers(texts).score[:, 0]
        tiers = np.select([scores >= _SURE, scores < DOUBTFUL], [2, 1], 0)
        self._queue = [texts[at] for at in np.argsort(tiers, kind="stable").tolist()]
        self.doubts = {text for text, tier in zip(texts, tiers, strict=True) if tier == 0}

    def queue(self) -> list[str]:
        """Return the texts that are neither answered nor skipped."""
        answered = self.ranker.given.terms
        return [t for t in self._queue if t not in self._skipped and text_key(t) not in answered]

    def options(self, text: str) -> list[TermMatch]:
        """Return the likeliest terms for a text, or for what a person has typed to search."""
        return self.ranker.likeliest(text, _OPTIONS)

    def decide(self, text: str, term: str | None) -> None:
        """Save that a text has the term with this identifier, or none."""
        terms = self.ranker.terms
        number = UNKNOWN if term is None else terms.identified(term)
        if text not in self.rows or (term and (number == UNKNOWN or not terms.is_offered[number])):
            raise OntorankError("no such text or term; is this page from another review?")
        if text_key(text) in self._read().given.terms:
            raise OntorankError("that text has been answered meanwhile")
        iri, label = NO_TERM_FOUND, ""
        if term:
            iri, label = terms.ontology.iris[number], terms.ontology.labels[number]
        link = Link(text, Predicate.EXACT_MATCH, iri, np.nan, text, label, Verdict.ACCEPTED)
        links = Links.from_rows([link], Provenance("review", "manual"))
        links = replace(links, subjects=replace(links.subjects, are_literals=True))
        self._history.append((text, self.file.add(links)))
        self._read()

    def skip(self, text: str) -> None:
        self._skipped.add(text)
        self._history.append((text, []))

    def undo(self) -> str:
        """Take back the last answer or skip, and return its text."""
        if not self._history:
            raise OntorankError("nothing to undo")
        text, rows = self._history.pop()
        self._skipped.discard(text)
        if rows and not self.file.remove(rows):
            raise OntorankError("that row has been edited since, so it stays as it is")
        self._read()
        return text

    def _read(self) -> TermRanker:
        """Learn from the file as it is now, since someone else may have changed it."""
        # Rows that do not apply here were warned of at the start.
        with warnings.catch_warnings(action="ignore", category=OntorankWarning):
            given = answers_in_links(self.file.read(), self.ranker.terms)
        if self._untaught.given.joined(given) != self.ranker.given:
            self.ranker = self._untaught.taught(given, adds_names=False)
        return self.ranker


def _is_open(ranker: TermRanker, text: str) -> bool:
    """Tell whether a text could be wrong, as a placeholder or an identifier cannot."""
    return (settled := ranker.settled(text)) is None or 0 < settled.score < 1
