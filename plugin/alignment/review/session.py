"""A person's answers, kept in a file, and what to ask them next."""

import warnings
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.errors import OntorankError, OntorankWarning
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile, Row
from ontorank.adapters.numeric.arrays import Floats, Ints, group_max
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.results import links_of
from ontorank.alignment.review.decisions import Decisions

Pair: TypeAlias = tuple[int, int]

# A pair that repair or selection overruled is right far less often than its confidence says.
_IF_OVERRULED = 0.3


class _Answer(NamedTuple):
    pair: Pair
    rows: list[Row]  # The rows that it added to the file, which are none for a skip.


class Review:
    """One sitting of a review. Its `ranking` follows from the whole file, others' rows included."""

    def __init__(self, ranking: Ranking, file: DecisionFile) -> None:
        self.ranking, self.file = ranking, file
        self._answers: list[_Answer] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._answers)

    def queue(self) -> tuple[Ints, Floats]:
        """Return the open pairs, most doubtful first, and the chance of an error about each."""
        candidates = self.ranking.candidates
        asked = np.array([answer.pair for answer in self._answers], dtype=np.intp).reshape(-1, 2)
        doubt = chance_of_error(self.ranking) * ~candidates.are_among(asked)
        rows = np.flatnonzero(doubt)
        rows = rows[np.argsort(-doubt[rows], kind="stable")]
        return candidates.pairs[rows], doubt[rows]

    def accept(self, pair: Pair, instead_of: Pair | None = None) -> None:
        """Accept a pair, and reject the one that it was chosen `instead_of`."""
        rejected = {instead_of: Verdict.REJECTED} if instead_of else {}
        self._record(instead_of or pair, rejected | {pair: Verdict.ACCEPTED})

    def reject(self, pair: Pair) -> None:
        self._record(pair, {pair: Verdict.REJECTED})

    def skip(self, pair: Pair) -> None:
        """Leave a pair undecided, and do not ask about it again in this review."""
        self._answers.append(_Answer(pair, []))

    def undo(self) -> Pair:
        """Take back this review's last answer, and return the pair that had been asked about."""
        if not self._answers:
            raise OntorankError("nothing to undo")
        pair, rows = self._answers[-1]
        is_undone = not rows or self.file.remove(rows)
        self._answers.pop()
        if not is_undone:
            raise OntorankError("that row has been edited since, so it stays as it is")
        self._learn()
        return pair

    def _record(self, asked: Pair, verdicts: dict[Pair, Verdict]) -> None:
        task, pairs = self.ranking.candidates.task, np.array(list(verdicts))
        links = links_of(task, pairs, Predicate.EXACT_MATCH, np.full(len(pairs), np.nan), "manual")
        provenance = replace(links.provenance, command="review")
        links = replace(links, provenance=provenance, verdicts=np.array(list(verdicts.values())))
        self._answers.append(_Answer(asked, self.file.add(links)))
        self._learn()

    def _learn(self) -> None:
        # Rows that do not apply here were warned of at the start.
        with warnings.catch_warnings(action="ignore", category=OntorankWarning):
            decisions = Decisions.of(self.ranking.candidates.task, self.file.read(), self.file.path)
        self.ranking = self.ranking.given(decisions)


def chance_of_error(ranking: Ranking) -> Floats:
    """Return, for each candidate, how likely the alignment is wrong to have it or to lack it."""
    candidates, confidence, chosen = ranking.candidates, ranking.confidence, ranking.chosen
    pairs = candidates.pairs
    held = group_max(pairs[chosen].ravel(), np.repeat(confidence[chosen], 2), candidates.task.size)
    held[ranking.decisions.same] = 1
    # A pair that would displace a mapping is right only if that mapping is wrong.
    rival = held[pairs].max(axis=1)
    doubt = confidence * (1 - rival) / (1 - confidence * rival + 1e-12)
    doubt[(rival == 0) & (confidence >= ranking.min_confidence)] *= _IF_OVERRULED
    doubt[chosen] = 1 - confidence[chosen]
    return doubt * ~candidates.are_among(ranking.decisions.pairs)
