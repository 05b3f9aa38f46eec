"""How much the ranker doubts each of someone else's mappings."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.alignment.ranking import Ranking

_UNSEEN_CHANCE = 0.01  # that a pair is right for reasons that the ranker cannot see
_UNLIKELY_CONFIDENCE, _UNLIKELY_DOUBT = 0.02, 0.9


class Doubts(NamedTuple):
    """The ranker's view of some pairs, with one value for each."""

    confidence: Floats  # 0 for a pair that could not be scored
    rivals: Ints  # rows of the best other candidate of either entity, or of `UNKNOWN`
    rival_confidence: Floats

    @classmethod
    def of(cls, ranking: Ranking, pairs: Ints) -> "Doubts":
        """Judge rows of (source, target), which should have been ranked as wanted pairs."""
        candidates = ranking.candidates
        row_of = {(one, other): row for row, (one, other) in enumerate(candidates.pairs.tolist())}
        own = np.array([row_of.get(tuple(pair), UNKNOWN) for pair in pairs.tolist()], np.intp)
        confidence = np.append(ranking.confidence, 0)  # UNKNOWN picks the last value.
        owners, scores = candidates.pairs.ravel(), np.repeat(ranking.confidence, 2)
        best_two = np.full((candidates.task.size, 2), UNKNOWN)
        for place in 0, 1:
            best = best_per_row(owners, scores, place + 1)
            best = best[best // 2 != best_two[owners[best], 0]]
            best_two[owners[best], place] = best // 2
        options = best_two[pairs].reshape(-1, 4)
        options[options == own[:, np.newaxis]] = UNKNOWN
        rival = options[np.arange(len(pairs)), confidence[options].argmax(axis=1)]
        rivals = np.vstack([candidates.pairs, [UNKNOWN, UNKNOWN]])[rival]
        return cls(confidence[own], rivals, confidence[rival])

    @property
    def doubt(self) -> Floats:
        """The rival's share of the confidence in the two.

        Curators often map terms whose names have nothing in common. So a low confidence says much
        less against a mapping than a better partner does.
        """
        rival = self.rival_confidence + _UNSEEN_CHANCE
        return rival / (rival + self.confidence + _UNSEEN_CHANCE)

    @property
    def are_unlikely(self) -> Bools:
        return (self.confidence < _UNLIKELY_CONFIDENCE) | (self.doubt > _UNLIKELY_DOUBT)
