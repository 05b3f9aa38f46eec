"""The candidate pairs of a task, each with its features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.alignment.features import setting
from ontorank.alignment.features.graph import (
    Matches,
    leads,
    neighbour_features,
    rival_features,
    signature_features,
)
from ontorank.alignment.features.shared_words import distinctiveness
from ontorank.alignment.names.analysis import NameAnalysis
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.task import NO_PAIRS, Task

_SUPPORTING_LIKENESS = 0.6
_NEAR_MEANING = 0.8
_MANY_ANCHORS = 50
_NEAR_LEAD = 0.15


@dataclass(frozen=True, eq=False)
class Candidates:
    """One row per pair of entities, sorted, and numbered as in the task."""

    analysis: NameAnalysis
    pairs: Ints  # rows of (source, target)
    names: Ints  # rows of the two names that agree best
    likeness: Floats  # a first guess, before any ranking
    are_equal: Bools  # those names are the same in their normal spelling
    difference_keys: Ints  # equal for pairs that differ in the same words; 0 for none
    own_features: dict[str, Floats]  # those that depend on no other pair
    meaning: Floats | None  # how near an embedding model finds the nearest two names
    anchors: Ints  # rows of (source, target) whose equal names leave no doubt
    bridges: dict[str, Ints]  # the rows of (source, target) that each kind of bridge joins

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def lexicon(self) -> Lexicon:
        return self.analysis.lexicon

    @property
    def task(self) -> Task:
        return self.lexicon.task

    @property
    def sources(self) -> Ints:
        return self.pairs[:, 0]

    @property
    def targets(self) -> Ints:
        return self.pairs[:, 1]

    def are_among(self, pairs: Ints) -> Bools:
        """Tell which candidates are among the given rows of (source, target)."""
        return Matches(self.task, pairs).hold(self.sources, self.targets)

    @cached_property
    def plain_features(self) -> dict[str, Floats]:
        """Every feature, before any decision."""
        return self.features(NO_PAIRS, NO_PAIRS)

    def features(self, accepted: Ints, rejected: Ints) -> dict[str, Floats]:
        """Return every feature, given the pairs that a person has accepted and rejected."""
        task, sources, targets = self.task, self.sources, self.targets
        refused, given = Matches(task, rejected), Matches(task, accepted)
        stands = ~refused.hold(*self.anchors.T) & ~given.is_matched[self.anchors].any(axis=1)
        shared = task.shared[~task.is_matchable[task.shared].any(axis=1)]
        sure = Matches(task, np.concatenate([self.anchors[stands], accepted, shared]))
        likeness = self.likeness * ~refused.hold(sources, targets)
        is_likely = (leads(sources, targets, likeness)[0] > 0) & (likeness > _SUPPORTING_LIKENESS)
        is_likely &= ~sure.is_matched[sources] & ~sure.is_matched[targets]
        likely = Matches(task, np.concatenate([sure.pairs, task.shared, self.pairs[is_likely]]))

        features = self.own_features | neighbour_features(task, likely, sources, targets)
        features |= signature_features(task, likely, sources, targets)
        other_kind = task.family[sources] != task.family[targets]
        support = (
            features["matched_parents"]
            + features["matched_ancestors"]
            + (features["a_matched_child"] + features["labels_alike"]) / 2
            + features["entities_encoded"]
            - other_kind
        )
        standing = (likeness + support / 10) * ~refused.hold(sources, targets)
        is_claimed = sure.claim(sources, targets)
        features |= rival_features(sources, targets, standing, is_claimed, self.difference_keys)
        encoded = np.maximum(features["entities_encoded"], features["names_encoded"])
        features["encoded_lead"] = leads(sources, targets, encoded)[0].clip(-0.2, 0.2)
        compared = self.pairs[self.are_among(self.anchors)]
        variation = setting.label_variation(self.analysis.names, compared, features, is_likely)
        overlap = np.sqrt(setting.overlap(task, self.anchors))[task.family[sources]]
        may_be_paraphrases, distinctive = self._paraphrases
        room = setting.room_for_paraphrase(task, len(self.anchors), variation) * may_be_paraphrases
        features |= {
            # Between ontologies that share much, a near name is likelier to be the same thing.
            "overlap": overlap * ~self.are_equal,
            "labels_vary": variation * ~self.are_equal,
            "room_for_paraphrase": room,
            "distinctive_words": room * distinctive,
            # Without anchors, near names have nothing to show that the two mean the same things.
            "anchors": len(self.anchors) / (len(self.anchors) + _MANY_ANCHORS) * ~self.are_equal,
            "other_kind": -1.0 * other_kind,
            "properties": 1.0 * task.is_property[sources],
            "no_match": -np.ones(len(self)),
        }
        if self.meaning is not None:
            # This counts only in a pair's favour: a model knows nothing of symbols and rare words.
            features["embedding"] = np.maximum(self.meaning - _NEAR_MEANING, 0) * ~self.are_equal
            features["embedding_ahead"] = leads(sources, targets, self.meaning)[0].clip(0, 0.2)
        return features

    @cached_property
    def _paraphrases(self) -> tuple[Bools, Floats]:
        """Which pairs may be paraphrases, and the `distinctiveness` of those that have a chance."""
        are_possible = setting.may_be_paraphrases(self.own_features) & ~self.are_equal
        is_free = ~Matches(self.task, self.anchors).is_matched[self.pairs].any(axis=1)
        is_ahead = leads(self.sources, self.targets, self.likeness)[0] > -_NEAR_LEAD
        rows = np.flatnonzero(are_possible & is_free & is_ahead)
        values = np.zeros(len(self))
        values[rows] = distinctiveness(self.analysis.vocabulary, self.pairs[rows], self.names[rows])
        return are_possible, values
