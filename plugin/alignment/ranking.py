"""Candidates scored by the ranker, selected and repaired."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.blas import blas_threads_for
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.review.adaptation import adapted
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.selection.greedy import select
from ontorank.alignment.selection.repair import Conflict, repair
from ontorank.learning.model import Model, load_model

MODELS = Path(__file__).with_name("models")
MIN_CONFIDENCE = 0.4
"""F1 is highest when the cut-off is half of it, and F1 is about 0.8 on real tasks."""

_SURE_CONTRAST = -0.6
_ROWS_IN_CACHE = 512


@cache
def shipped_model(with_embeddings: bool = False) -> Model:
    """Return the model that comes with the package."""
    return load_model(MODELS / ("embeddings.json" if with_embeddings else "default.json"), "align")


class Ranking:
    """Everything that follows from some candidates, a model and a person's decisions."""

    def __init__(
        self,
        candidates: Candidates,
        model: Model,
        decisions: Decisions,
        min_confidence: float = MIN_CONFIDENCE,
        with_repair: bool = True,
    ) -> None:
        self.candidates, self.decisions = candidates, decisions
        self.min_confidence, self.with_repair = min_confidence, with_repair
        features = candidates.plain_features
        self.model = self._untaught = load_model(model, "align", features)
        if decisions:
            # It learns from features that do not know the decisions, and so give no answer away.
            judged = candidates.are_among(decisions.pairs), candidates.are_among(decisions.same)
            self.model = adapted(model, model.select(features), *judged)
            features = candidates.features(decisions.same, decisions.different)
        self.features: Floats = self.model.select(features)
        blocks = [self.features[rows] for rows in row_blocks(len(candidates), _ROWS_IN_CACHE)]
        with blas_threads_for(self.features[:_ROWS_IN_CACHE].size):
            self.confidence: Floats = np.concatenate([[], *map(self.model.predict, blocks)])

    def given(self, decisions: Decisions) -> "Ranking":
        """Return the ranking of the same task under other decisions."""
        settings = self.min_confidence, self.with_repair
        return Ranking(self.candidates, self._untaught, decisions, *settings)

    @property
    def chosen(self) -> Ints:
        """The rows proposed beside the accepted pairs, most confident first."""
        return self._outcome[0]

    @property
    def removed(self) -> dict[int, Conflict]:
        """The rows that repair dropped, and why."""
        return self._outcome[1]

    @cached_property
    def _outcome(self) -> tuple[Ints, dict[int, Conflict]]:
        candidates, accepted = self.candidates, self.decisions.same
        is_eligible = self.confidence >= self.min_confidence
        is_eligible &= ~candidates.are_among(accepted) & ~self.decisions.rule_out(candidates)
        if "other_sign" not in self.model.feature_names:
            # A model from before the features of differences cannot weigh "left" against "right".
            is_eligible &= candidates.plain_features["contrasting_words"] > _SURE_CONTRAST
        rows = select(candidates, self.confidence, is_eligible, accepted)
        pairs = candidates.pairs[rows]
        conflicts = repair(candidates.task, pairs, accepted) if self.with_repair else {}
        is_kept = candidates.task.wants(pairs)
        removed = {int(rows[place]): why for place, why in conflicts.items() if is_kept[place]}
        is_kept[list(conflicts)] = False
        rows = rows[is_kept]
        return rows[np.argsort(-self.confidence[rows], kind="stable")], removed
