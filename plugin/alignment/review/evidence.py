"""The evidence for and against pairs of entities, in arrays that can serve a whole report."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    Strings,
    numbered,
    pair_keys,
    place_in_run,
)
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import row_entries, values_at
from ontorank.alignment.features.graph import Matches
from ontorank.alignment.features.phrases import in_words
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.decisions import pair_rows
from ontorank.alignment.task import CLASSES, NO_PAIRS

NONE = -1
"""The number that stands for no candidate, no name or no partner."""
RELATIONS = ("parents", "both point to", "ancestors", "children", "pointing to both")
_MOST_PER_RELATION = 4
_BRIDGES = {
    "assertion": "matched individuals relate to both in the same way",
    "definition": "their definitions are the same, word for word",
    "values": "their values agree",
    "background": "they are one entity of a background ontology",
    "identifier": "they share a cross-reference, or one refers to the other",
}


class Status(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    LOOSER = "accepted as a looser match"
    REJECTED = "rejected"
    REMOVED = "removed by repair"
    NOT_PROPOSED = "not proposed"


class PairEvidence:
    """The evidence on rows of (source, target), numbered as in the task, candidates or not."""

    def __init__(self, ranking: Ranking, pairs: Ints) -> None:
        self.ranking, self.pairs = ranking, pairs
        self._task = ranking.candidates.task
        keys, wanted = pair_keys(*ranking.candidates.pairs.T), pair_keys(*pairs.T)
        places = np.searchsorted(keys, wanted)
        self.rows: Ints = np.where(np.append(keys, [NONE])[places] == wanted, places, NONE)
        """Each pair's row among the candidates."""

    @cached_property
    def confidence(self) -> Floats:
        return np.append(self.ranking.confidence, [np.nan])[self.rows]

    @cached_property
    def statuses(self) -> Strings:
        ranking = self.ranking
        statuses = np.full(len(self.rows), Status.NOT_PROPOSED.value, dtype=object)
        statuses[np.isin(self.rows, ranking.chosen)] = Status.PROPOSED.value
        statuses[np.isin(self.rows, list(ranking.removed))] = Status.REMOVED.value
        for status, judged in (
            (Status.REJECTED, ranking.decisions.different),
            (Status.LOOSER, np.array(list(ranking.decisions.accepted), np.intp).reshape(-1, 2)),
            (Status.ACCEPTED, ranking.decisions.same),
        ):
            statuses[Matches(self._task, judged).hold(*self.pairs.T)] = status.value
        return statuses

    @cached_property
    def reasons(self) -> Strings:
        """Why a pair that no person has judged has its status, if it is not simply proposed."""
        partner = np.full(self._task.size, NONE)
        partner[self._mapped] = self._mapped[:, ::-1]
        reasons = np.full(len(self.rows), "", dtype=object)
        for at in np.flatnonzero(np.isin(self.statuses, [Status.REMOVED, Status.NOT_PROPOSED])):
            reasons[at] = self._reason(int(self.rows[at]), self.pairs[at], partner)
        stated = Matches(self._task, pair_rows(self.ranking.decisions.stated))
        reasons[stated.hold(*self.pairs.T)] = "one of the two ontologies states it"
        return reasons

    def _reason(self, row: int, pair: Ints, partner: Ints) -> str:
        ranking, labels = self.ranking, self._task.labels
        if row in ranking.removed:
            return str(ranking.removed[row])
        for entity in pair:
            if entity in ranking.decisions.unmatched:
                return f"the examples say that “{labels[entity]}” has no partner"
            if partner[entity] != NONE:
                return f"“{labels[entity]}” is mapped to “{labels[partner[entity]]}” instead"
        if row == NONE:
            return "not among the candidates that were retrieved"
        if ranking.confidence[row] < ranking.min_confidence:
            return f"below the least confidence, {ranking.min_confidence:g}"
        if self._task.family[pair[0]] == CLASSES:
            return "a rival is just as likely"
        return "their domains, ranges or types disagree, or a rival is just as likely"

    @cached_property
    def names(self) -> Ints:
        """Rows of the two names that agree best, as the lexicon numbers them."""
        return np.vstack([self.ranking.candidates.names, [NONE, NONE]])[self.rows]

    @cached_property
    def bridges(self) -> Strings:
        """What makes the two names count as alike though their words may differ, or ""."""
        bridges = np.full(len(self.rows), "", dtype=object)
        for kind, words in _BRIDGES.items():
            bridged = Matches(self._task, self.ranking.candidates.bridges.get(kind, NO_PAIRS))
            bridges[bridged.hold(*self.pairs.T)] = words
        return bridges

    @cached_property
    def kinds(self) -> tuple[list[str], Ints]:
        """The kinds of evidence in plain words, and the kind of each of the model's features."""
        return numbered(map(in_words, self.ranking.model.feature_names))

    @cached_property
    def feature_points(self) -> Floats:
        """Pairs by features, with what each adds to the score. A row adds up to its score."""
        ranking, is_scored = self.ranking, self.rows != NONE
        points = np.zeros((len(self.rows), ranking.features.shape[1]))
        points[is_scored] = ranking.model.contributions(ranking.features[self.rows[is_scored]])
        return points

    @cached_property
    def points(self) -> Floats:
        """The same points, added up for each of the `kinds`."""
        phrases, kind = self.kinds
        return self.feature_points @ np.eye(len(phrases))[kind]

    @cached_property
    def runners_up(self) -> Ints:
        """The row of the best other candidate for either entity that nobody has rejected."""
        candidates = self.ranking.candidates
        standing = np.flatnonzero(~self.ranking.decisions.rule_out(candidates))
        rows, entities = np.repeat(standing, 2), candidates.pairs[standing].ravel()
        best = best_per_row(entities, self.ranking.confidence[rows], 2)
        best_two = np.full((self._task.size, 2), NONE)
        best_two[entities[best], place_in_run(entities[best])] = rows[best]
        rivals = best_two[self.pairs].reshape(-1, 4)
        rivals[rivals == self.rows[:, np.newaxis]] = NONE
        strongest = np.append(self.ranking.confidence, [-1])[rivals].argmax(axis=1)
        return rivals[np.arange(len(rivals)), strongest]

    @cached_property
    def _mapped(self) -> Ints:
        """The alignment as it stands."""
        ranking = self.ranking
        return np.concatenate([ranking.candidates.pairs[ranking.chosen], ranking.decisions.same])

    @cached_property
    def neighbours(self) -> Ints:
        """Rows of (which pair, which of `RELATIONS`, source, target), by pair.

        They are the mappings that lie in the same direction from both entities of the pair.
        """
        found = np.concatenate(list(self._neighbours()))
        return found[np.argsort(found[:, 0], kind="stable")]

    def _neighbours(self) -> Iterator[Ints]:
        task = self._task
        partners = Matches(task, np.concatenate([self._mapped, task.shared])).matrix
        links = task.above > task.parents
        directions = task.parents, links, task.three_above, task.parents.T, links.T
        is_supported = np.zeros(len(self.pairs), dtype=bool)
        for relation, direction in enumerate(map(csr_array, directions)):
            which, sources = _entries(direction, self.pairs[:, 0])
            mapped, targets = _entries(partners, sources)
            which, sources = which[mapped], sources[mapped]
            kept = np.flatnonzero(values_at(direction, self.pairs[which, 1], targets))
            kept = kept[place_in_run(which[kept]) < _MOST_PER_RELATION]
            if RELATIONS[relation] == "ancestors":  # They matter only if nothing nearer does.
                kept = kept[~is_supported[which[kept]]]
            is_supported[which[kept]] = True
            yield np.column_stack([which, np.full(len(which), relation), sources, targets])[kept]


def _entries(matrix: csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """Return, for each entry in the listed rows, the row's place in the list and the column."""
    which, places = row_entries(matrix, rows)
    return which, matrix.indices[places]
