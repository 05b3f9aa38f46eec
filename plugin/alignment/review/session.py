"""A person's answers, kept in a file, and what to ask them next."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from ontorank.adapters.errors import OntorankError, OntorankWarning
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.adapters.mappings.sheet import Row
from ontorank.adapters.numeric.arrays import Floats, Ints, group_max
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.results import links_of
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.review.statements import Pair

# A pair that repair or selection overruled is right far less often than its confidence says.
_IF_OVERRULED = 0.3


@dataclass(frozen=True, eq=False)
class Answer:
    """One step of a review, which one undo takes back."""

    pair: Pair  # The pair that was asked about.
    verdicts: dict[Pair, Verdict]  # A skip has none.
    rows: list[Row]  # The rows that it added to the file.


class Review:
    """One sitting of a review. Its `ranking` follows from the whole file, others' rows included."""

    def __init__(self, ranking: Ranking, file: DecisionFile) -> None:
        self.ranking, self.file = ranking, file
        self._answers: list[Answer] = []
        self._learned = self._file_state()

    def queue(self) -> tuple[Ints, Floats]:
        """Return the open pairs, most doubtful first, and the chance of an error about each."""
        candidates = self.ranking.candidates
        asked = np.array([answer.pair for answer in self._answers], dtype=np.intp).reshape(-1, 2)
        doubt = chance_of_error(self.ranking) * ~candidates.are_among(asked)
        rows = np.flatnonzero(doubt)
        rows = rows[np.argsort(-doubt[rows], kind="stable")]
        return candidates.pairs[rows], doubt[rows]

    def decide(self, verdicts: dict[Pair, Verdict]) -> Answer:
        """Save verdicts as one answer. The first is on the pair that was asked about."""
        task, pairs = self.ranking.candidates.task, np.array(list(verdicts))
        links = links_of(task, pairs, Predicate.EXACT_MATCH, np.full(len(pairs), np.nan), "manual")
        provenance = replace(links.provenance, command="review")
        links = replace(links, provenance=provenance, verdicts=np.array(list(verdicts.values())))
        self._answers.append(Answer(next(iter(verdicts)), verdicts, self.file.add(links)))
        self._learn()
        return self._answers[-1]

    def skip(self, pair: Pair) -> Answer:
        """Leave a pair undecided, and do not ask about it again in this review."""
        self._answers.append(Answer(pair, {}, []))
        return self._answers[-1]

    def undo(self, answer: Answer) -> None:
        """Take back an answer of this review, whatever has been answered since."""
        if answer not in self._answers:
            raise OntorankError("that answer has been undone already")
        is_undone = not answer.rows or self.file.remove(answer.rows)
        self._answers.remove(answer)
        if not is_undone:
            raise OntorankError("that row has been edited since, so it stays as it is")
        self._learn()

    def refresh(self) -> None:
        """Learn from the file again if a person or another review has changed it."""
        if self._file_state() != self._learned:
            self._learn()

    def _file_state(self) -> bytes:
        return self.file.path.read_bytes() if self.file.path.is_file() else b""

    def _learn(self) -> None:
        state = self._file_state()
        task = self.ranking.candidates.task
        decisions = Decisions.stated_in(task)
        # Rows that do not apply here were warned of at the start.
        with warnings.catch_warnings(action="ignore", category=OntorankWarning):
            decisions.add_examples(task, self.file.read(), self.file.path)
        self.ranking, self._learned = self.ranking.given(decisions), state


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
    is_decided = candidates.are_among(ranking.decisions.same) | ranking.decisions.rule_out(
        candidates
    )
    return doubt * ~is_decided * candidates.task.wants(pairs)
