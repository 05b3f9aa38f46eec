"""Ranking the terms for texts, under one model and the answers that a person has given."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, Strings, place_in_run, strings
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.learning.model import Model
from ontorank.term_mapping.answers import Answers, TermMatch
from ontorank.term_mapping.examples import NO_TERM, GivenAnswers
from ontorank.term_mapping.features import TermFeatures
from ontorank.term_mapping.ranking import adapted, probabilities
from ontorank.term_mapping.readings import is_placeholder
from ontorank.term_mapping.search import CANDIDATES, NO_ROWS, TermIndex, TextCandidates
from ontorank.term_mapping.terms import OfferedTerms, looks_like_identifier, text_key

_TEXTS_PER_BLOCK = 512
_UNIT_SIGNS = frozenset("%‰°′″$€£¥")  # These have no letter, as most placeholders have none.
_ANCHORS = 100
_MOST_LEARNED = 3000  # answers; more would take longer and hardly move the weights further


class Settled(NamedTuple):
    """The answer for a text that needs no ranking."""

    term: int  # or UNKNOWN for none
    score: float
    name: str
    reason: str


class RankedCandidates(NamedTuple):
    found: TextCandidates
    features: dict[str, Floats]
    contradicts: Bools  # the signs of text and term are opposite
    probability: Floats
    names: Strings


class TermRanker:
    """Prepares the terms' names on first use, as does each worker of a cluster."""

    def __init__(
        self, terms: OfferedTerms, model: Model, given: GivenAnswers | None = None
    ) -> None:
        self.terms, self.model, self.given = terms, model, given or GivenAnswers()
        self._synonyms: dict[str, int] = {}
        self._prepared: tuple[TermIndex, TermFeatures] | None = None
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_prepared": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def prepared(self) -> tuple[TermIndex, TermFeatures]:
        with self._lock:
            if self._prepared is None:
                index = TermIndex(self.terms, self._synonyms)
                self._prepared = index, TermFeatures(index)
            return self._prepared

    def taught(self, given: GivenAnswers, adds_names: bool = True) -> "TermRanker":
        """Return a ranker that reuses the answers, and whose weights have adapted to them.

        With `adds_names`, each answered text becomes a synonym of its term, so that its variants
        find that term too. The names are then prepared again.
        """
        given = given.with_blanks(self.answers(list(given.blank)))
        taught = TermRanker(self.terms, self.model, self.given.joined(given))
        texts = [given.texts[key] for key in given.terms if not self.settled(given.texts[key])]
        if judged := texts[:: len(texts) // _MOST_LEARNED + 1]:
            taught.model = self._adapted(judged, given)
        if adds_names:
            answered = ((text, given.terms[text_key(text)]) for text in texts)
            taught._synonyms = {text: term for text, term in answered if term >= 0}
        if not taught._synonyms:
            taught._prepared = self._prepared if adds_names else self.prepared()
        return taught

    def _adapted(self, texts: list[str], given: GivenAnswers) -> Model:
        """Fit the model to the answers, and to what it now gives the plurals of some labels.

        People mostly correct mistakes, from which alone it would learn to doubt everything.
        """
        labels = self.terms.ontology.labels[self.terms.is_offered]
        anchors = [f"{label}s" for label in labels[:: len(labels) // _ANCHORS + 1].tolist()]
        ranked = self.ranked([*texts, *anchors])
        if not len(text := ranked.found.text):
            return self.model
        right = np.array([given.terms[text_key(t)] for t in texts] + [NO_TERM] * len(anchors))
        wanted = np.where(text < len(texts), ranked.found.term == right[text], ranked.probability)
        kept = ranked.probability > 0
        return adapted(
            self.model, text[kept], self.model.select(ranked.features)[kept], wanted[kept]
        )

    def settled(self, text: str) -> Settled | None:
        """Answer a text that was answered before, is a placeholder, or names a term exactly."""
        terms, key = self.terms, text_key(text)
        if (term := self.given.terms.get(key)) == NO_TERM:
            return Settled(UNKNOWN, 0, "", "the examples give it no term")
        if term is not None and terms.is_offered[term]:
            return Settled(term, 1, text, "the examples give it this term")
        symbol = terms.with_symbol(text)
        if is_placeholder(text) and not (symbol and text in _UNIT_SIGNS):
            return Settled(UNKNOWN, 0, "", "it is a placeholder for a missing value")
        if (term := terms.identified(text)) != UNKNOWN and terms.is_offered[term]:
            return Settled(term, 1, text, "it is the term's identifier, or a former one")
        label, rejected = terms.labelled(text), self.given.rejected.get(key, ())
        score = self.model.settings["label_probability"]
        if label != UNKNOWN and label not in rejected:
            return Settled(label, score, terms.ontology.labels[label], "it is this term's label")
        if symbol and symbol[0] not in rejected:
            return Settled(symbol[0], score, symbol[1], "it is this term's symbol")
        if term != UNKNOWN or looks_like_identifier(text):
            return Settled(UNKNOWN, 0, "", "it is an identifier, but of no term that is offered")
        return None

    def ranked(
        self, texts: Sequence[str], count: int = CANDIDATES, wanted: Ints = NO_ROWS
    ) -> RankedCandidates:
        """Find and score each text's candidates."""
        index, describer = self.prepared()
        found = index.candidates(texts, count, wanted)
        names, probability = index.analysis.lexicon.text[found.name], np.zeros(len(found.text))
        if not len(found.text):
            return RankedCandidates(found, {}, probability > 0, probability, names)
        features, contradicts = describer.of(found)
        is_open = ~contradicts
        for number, text in enumerate(texts) if self.given.rejected else ():
            if rejected := self.given.rejected.get(text_key(text)):
                is_open &= (found.text != number) | ~np.isin(found.term, list(rejected))
        scores = self.model.score(self.model.select(features)[is_open])
        probability[is_open] = probabilities(self.model, found.text[is_open], scores)
        # Curators accept some conflicts, so the ranker does too. It must not be sure of any,
        # nor of a guess between two terms with one symbol.
        is_shared = np.array(list(map(self.terms.is_shared_symbol, texts)))[found.text]
        is_doubtful = (features["conflict"] != 0) | is_shared
        ceiling = np.where(is_doubtful, self.model.settings["conflict_probability"], 1)
        probability = np.minimum(probability, ceiling)
        return RankedCandidates(found, features, contradicts, probability, names)

    def likeliest(self, text: str, count: int) -> list[TermMatch]:
        """List a text's likeliest terms, however unlikely they are."""
        best = self.answers([text], count, 0).matches()[0]
        return [best._replace(alternatives=()), *best.alternatives] if best.iri else []

    def answers(
        self, texts: list[str], top: int = 1, min_confidence: float | None = None
    ) -> Answers:
        """Return the `top` terms of each of some distinct texts."""
        term, score = np.full((len(texts), top), UNKNOWN, np.int32), np.zeros((len(texts), top))
        name, asked = np.full((len(texts), top), "", dtype=object), []
        for number, text in enumerate(texts):
            if settled := self.settled(text):
                term[number, 0], score[number, 0], name[number, 0] = settled[:3]
            if not settled or (top > 1 and 0 < settled.score < 1):
                asked.append(number)
        rows = np.array(asked, np.intp)
        parts = [rows[block] for block in row_blocks(len(rows), _TEXTS_PER_BLOCK)]
        blocks = [
            ([texts[n] for n in part.tolist()], term[part, 0], score[part, 0]) for part in parts
        ]
        done = map_blocks(_best_terms, blocks, self, top, what="mapping") if blocks else []
        for part, (row, rank, *best) in zip(parts, done, strict=True):
            term[part[row], rank], score[part[row], rank], name[part[row], rank] = best
        return Answers(self.terms, texts, term, score, name, min_confidence)


def _best_terms(
    block: tuple[list[str], Ints, Floats], ranker: TermRanker, top: int
) -> tuple[Ints, Ints, Ints, Floats, Strings]:
    """Return texts, ranks, terms, probabilities and names, apart from the terms settled already."""
    texts, settled, certainty = block
    ranked = ranker.ranked(texts, max(CANDIDATES, top))
    found = ranked.found
    rows = np.flatnonzero((ranked.probability > 0) & (found.term != settled[found.text]))
    rows = rows[best_per_row(found.text[rows], ranked.probability[rows], top)]
    rank = place_in_run(found.text[rows]) + (settled[found.text[rows]] != UNKNOWN)
    rows, rank = rows[rank < top], rank[rank < top]
    text = found.text[rows]
    probability = ranked.probability[rows] * (1 - certainty[text])
    return text, rank, found.term[rows], probability, strings(ranked.names[rows].tolist())
