"""Why a text gets its term, or none."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.tables.display import printable
from ontorank.alignment.features.phrases import in_words
from ontorank.term_mapping.answers import TermMatch
from ontorank.term_mapping.phrases import PHRASES
from ontorank.term_mapping.ranker import RankedCandidates, TermRanker
from ontorank.term_mapping.search import CANDIDATES, NO_ROWS

_RIVALS_SHOWN = 3


@dataclass(frozen=True)
class TextExplanation:
    """What became of a text and a term, and why. It prints as a few lines of plain words."""

    text: str
    match: TermMatch | None  # the term that is explained
    is_mapped: bool  # whether the text gets that term
    reason: str
    read_as: str = ""  # the part or the synonym of the text that was compared
    points: tuple[tuple[str, float], ...] = ()  # what each kind of evidence adds to the score
    rivals: tuple[TermMatch, ...] = ()

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def as_json(self) -> dict[str, object]:
        return vars(self) | {
            "match": self.match and self.match._asdict(),
            "points": dict(self.points),
            "rivals": [rival._asdict() for rival in self.rivals],
        }

    def _lines(self) -> Iterator[str]:
        status = "mapped" if self.is_mapped else "not mapped"
        yield f"“{self.text}”: {status}" + f", since {self.reason}" * bool(self.reason)
        if self.match:
            yield f"  {_described(self.match)}"
        if self.match and self.read_as:
            yield f"Compared: “{self.read_as}” and “{self.match.matched_name}”"
        if self.points:
            yield f"Score: {sum(points for _, points in self.points):+.2f}"
        yield from (f"  {p:+6.2f}  {meaning}" for meaning, p in self.points if round(p, 2))
        if self.rivals:
            yield "Other terms:"
        yield from (f"  {_described(rival)}" for rival in self.rivals)


def _described(match: TermMatch) -> str:
    return f"{match.term_id} “{match.term_label}”, confidence {match.score:.2f}"


def explained(
    ranker: TermRanker, text: str, named: str | None, min_confidence: float | None
) -> TextExplanation:
    """Explain the `named` term for a text, or else its likeliest one."""
    terms, settled = ranker.terms, ranker.settled(text)
    answer = ranker.answers([text], 1, min_confidence)
    best = int(answer.term[0, 0])
    term = best if named is None else terms.find(named)
    if term != UNKNOWN and not terms.is_offered[term]:
        raise OntorankError(f"“{named}” is not among the terms that are offered")
    is_mapped = term == best and bool(answer.is_mapped[0])
    listed = ranker.likeliest(text, CANDIDATES)
    iri = terms.ontology.iris[term] if term != UNKNOWN else None
    match = next((match for match in listed if match.iri == iri), None)
    rivals = tuple(rival for rival in listed if rival.iri != iri)[:_RIVALS_SHOWN]
    if term == UNKNOWN or (settled and (term == best or best == UNKNOWN)):
        reason = settled.reason if settled else "nothing resembles it"
        return TextExplanation(text, match, is_mapped, reason, rivals=rivals)

    ranked = ranker.ranked([text], wanted=NO_ROWS if match else np.array([term]))
    if not len(rows := np.flatnonzero(ranked.found.term == term)):
        return TextExplanation(text, None, False, "the term has no name", rivals=rivals)
    row, reason = int(rows[0]), ""
    if ranked.contradicts[row]:
        reason = "its signs contradict the term's"
    elif ranked.features["conflict"][row] and not is_mapped:
        reason = "it differs from the name in a mark, a negation, case or its head word"
    elif not is_mapped:
        reason = (
            "another term is likelier" if term != best else f"the cut-off is {answer.cut_off:g}"
        )
    label = terms.ontology.labels[term]
    match = match or TermMatch(text, terms.curie(term), label, 0.0, ranked.names[row], iri)
    read_as = ranked.found.readings.texts[ranked.found.reading[row]]
    return TextExplanation(
        text, match, is_mapped, reason, read_as, _points(ranker, ranked, row), rivals
    )


def _points(
    ranker: TermRanker, ranked: RankedCandidates, row: int
) -> tuple[tuple[str, float], ...]:
    model, totals = ranker.model, Counter[str]()
    points = model.contributions(model.select(ranked.features)[[row]])[0].tolist()
    for feature, value in zip(model.feature_names, points, strict=True):
        totals[PHRASES.get(feature) or in_words(feature)] += value
    return tuple((meaning, value) for meaning, value in totals.most_common() if value)
