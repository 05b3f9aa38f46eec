"""The candidate pairs of a task, each with its features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontorank.adapters.families import FAMILIES
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, group_max, pair_keys, split_keys
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import entry_rows
from ontorank.adapters.ontology import Ontology, Scope
from ontorank.adapters.runtime.progress import working
from ontorank.alignment.candidates import bridges, proposals
from ontorank.alignment.candidates.proposals import NamePairs
from ontorank.alignment.features.graph import Matches, leads, neighbour_features, rival_features
from ontorank.alignment.features.names import NameComparison, compare_names, have_same_text
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.substitutions import Frames
from ontorank.alignment.names.word_links import WordLinks
from ontorank.alignment.task import NO_PAIRS, Task

_PER_ENTITY = 4
_LEAST_LIKENESS = 0.25
_SUPPORTING_LIKENESS = 0.6
_NEAR_MEANING = 0.8
_TRUST = {"identifier": 0.95, "background": 0.95, "assertion": 0.75}


@dataclass(frozen=True, eq=False)
class Candidates:
    """One row per pair of entities, sorted, numbered as in the task."""

    task: Task
    lexicon: Lexicon
    sources: Ints
    targets: Ints
    source_names: Ints  # the two names that agree best
    target_names: Ints
    likeness: Floats
    are_equal: Bools
    are_opposed: Bools
    difference_keys: Ints
    name_features: dict[str, Floats]
    meaning: Floats | None  # how near an embedding model finds the nearest two names
    anchors: Ints  # rows of (source, target) whose equal names leave no doubt
    bridges: dict[str, Ints]  # the rows of (source, target) that each kind of bridge joins

    def __len__(self) -> int:
        return len(self.sources)

    @cached_property
    def pairs(self) -> Ints:
        return np.column_stack([self.sources, self.targets])

    def are_among(self, pairs: Ints) -> Bools:
        return Matches(self.task, pairs).hold(self.sources, self.targets)

    @cached_property
    def plain_features(self) -> dict[str, Floats]:
        """Every feature, before any decision."""
        return self.features(NO_PAIRS, NO_PAIRS)

    def features(self, accepted: Ints, rejected: Ints) -> dict[str, Floats]:
        """Every feature, given the pairs that a person has accepted and rejected."""
        task, sources, targets = self.task, self.sources, self.targets
        refused, given = Matches(task, rejected), Matches(task, accepted)
        stands = ~refused.hold(*self.anchors.T) & ~given.is_matched[self.anchors].any(axis=1)
        sure = Matches(
            task,
            np.concatenate(
                [
                    self.anchors[stands],
                    accepted,
                    task.shared[~task.is_matchable[task.shared].any(axis=1)],
                ]
            ),
        )
        likeness = self.likeness * ~refused.hold(sources, targets)
        is_likely = (leads(sources, targets, likeness)[0] > 0) & (likeness > _SUPPORTING_LIKENESS)
        is_likely &= ~sure.is_matched[sources] & ~sure.is_matched[targets]
        likely = np.concatenate([sure.pairs, task.shared, self.pairs[is_likely]])

        features = self.name_features | neighbour_features(
            task, Matches(task, likely), sources, targets
        )
        support = (
            features["matched_parents"]
            + features.pop("matched_ancestors")
            + (features["a_matched_child"] + features["labels_alike"]) / 2
        )
        standing = (likeness + support / 10) * (likeness > 0)
        is_claimed = sure.claim(sources, targets)
        features |= rival_features(sources, targets, standing, is_claimed, self.difference_keys)
        # Between ontologies that share much, a near name is likelier to be the same thing.
        features["overlap"] = np.sqrt(self._overlap())[task.family[sources]] * ~self.are_equal
        features["no_match"] = -np.ones(len(self))
        if self.meaning is not None:
            # Only in a pair's favour: a model knows nothing of symbols and rare words.
            features["embedding"] = np.maximum(self.meaning - _NEAR_MEANING, 0) * ~self.are_equal
            features["embedding_ahead"] = leads(sources, targets, self.meaning)[0].clip(0, 0.2)
        return features

    def _overlap(self) -> Floats:
        """Per family, the share of the smaller side that has an anchor."""
        task = self.task
        anchored, *sizes = (
            np.bincount(task.family[entities], minlength=len(FAMILIES))
            for entities in (
                self.anchors[:, 0],
                task.is_matchable & task.in_target,
                task.is_matchable & ~task.in_target,
            )
        )
        return anchored / np.maximum(np.minimum(*sizes), 1)


@working("finding candidates")
def find_candidates(
    task: Task,
    *,
    top: int | None = None,
    backgrounds: Sequence[Ontology] = (),
    embeddings: str | None = None,
    wanted: Ints = NO_PAIRS,
) -> Candidates:
    """With `top`, every entity gets that many if it can. The `wanted` pairs are always included."""
    lexicon = Lexicon(task)
    equal = proposals.equal_names(lexicon)
    anchors, is_settled = proposals.anchors(lexicon, equal)
    is_open = task.is_matchable & (~is_settled | (top is not None))
    per_entity = max(top or 0, _PER_ENTITY)

    thing_of = np.arange(task.size)
    for sources, targets in (anchors.T, task.shared.T):
        thing_of[targets] = sources
    frames = Frames(lexicon)
    word_links = WordLinks(lexicon, frames, thing_of)
    synonymy = proposals.wordnet_synonyms(lexicon)
    backed = [bridges.through_background(task, background) for background in backgrounds]
    bridged = {
        "identifier": bridges.shared_identifiers(task),
        "background": np.concatenate([NO_PAIRS, *backed]),
        "assertion": bridges.through_assertions(task, np.concatenate([anchors, task.shared])),
    }
    proposed = [
        NamePairs.of(entry_rows(synonymy), synonymy.indices),
        *proposals.near_names(lexicon, word_links.strengths, is_open, per_entity + 1),
        *proposals.near_vertices(lexicon, is_open, per_entity // 2),
    ]
    meanings = None
    if embeddings:
        from ontorank.alignment.candidates.meanings import Meanings

        meanings = Meanings(lexicon, embeddings)
        proposed += meanings.near_names(is_open, per_entity - 1)
    pairs = NamePairs.merged(
        [
            equal,
            *(part.take(lexicon.are_comparable(part.first, part.second)) for part in proposed),
            *(NamePairs.of_entities(lexicon, bridged[by], _TRUST[by]) for by in bridged),
            NamePairs.of_entities(lexicon, wanted),
        ],
        len(lexicon),
    )
    first, second, vouched = pairs
    meaning = None
    if meanings:
        meaning = meanings.likeness(first, second)
        # Across languages the words say nothing, and the model speaks for them.
        translated = lexicon.are_foreign(first, second) * meaning
        pairs = NamePairs(first, second, np.maximum(vouched, translated))
    names = compare_names(lexicon, frames, word_links, pairs, synonymy)
    least = 0 if top else _LEAST_LIKENESS
    return _by_entity(lexicon, pairs, names, meaning, anchors, bridged, wanted, per_entity, least)


def _by_entity(
    lexicon: Lexicon,
    pairs: NamePairs,
    names: NameComparison,
    meaning: Floats | None,
    anchors: Ints,
    bridged: dict[str, Ints],
    wanted: Ints,
    per_entity: int,
    least_likeness: float,
) -> Candidates:
    """Each entity's likeliest partners, described by the two names that agree best."""
    first, second, _ = pairs
    keys, row = np.unique(
        pair_keys(lexicon.owner[first], lexicon.owner[second]), return_inverse=True
    )
    sources, targets = split_keys(keys)
    best = best_per_row(row, names.likeness, 1)
    overall = {
        "labels_alike": _labels_alike(lexicon, pairs, names.likeness, row, sources, targets),
        "more_equal_names": np.log(np.bincount(row, names.are_equal).clip(1, 4.5)),
    }
    promise = names.likeness[best]
    if meaning is not None:
        meaning = group_max(row, meaning, len(keys))
        promise = np.maximum(promise, 0.8 * meaning)

    kept = np.zeros(len(keys), dtype=bool)
    kept[best_per_row(sources, promise, per_entity)] = True
    kept[best_per_row(targets, promise, per_entity)] = True
    kept &= promise >= least_likeness
    kept |= np.isin(keys, pair_keys(*wanted.T))
    best = best[kept]
    features = {name: values[best] for name, values in names.features.items()}
    features["same_text"] = have_same_text(lexicon, first[best], second[best]) * 1.0
    return Candidates(
        lexicon.task,
        lexicon,
        sources[kept],
        targets[kept],
        first[best],
        second[best],
        names.likeness[best],
        names.are_equal[best],
        names.are_opposed[best],
        names.difference_keys[best],
        features | {name: values[kept] for name, values in overall.items()},
        None if meaning is None else meaning[kept],
        anchors,
        bridged,
    )


def _labels_alike(
    lexicon: Lexicon, pairs: NamePairs, likeness: Floats, row: Ints, sources: Ints, targets: Ints
) -> Floats:
    """The likeness of the labels or, with several languages in common, its mean over them."""
    first, second, _ = pairs
    are_labels = np.maximum(lexicon.scope[first], lexicon.scope[second]) == Scope.LABEL
    alike = group_max(row, likeness * are_labels, len(sources))
    if lexicon.language.max(initial=0) < 2:
        return alike
    language = np.maximum(lexicon.language[first], lexicon.language[second])
    cells, cell = np.unique(pair_keys(row, language), return_inverse=True)
    cell_row, cell_language = split_keys(cells)
    total = np.bincount(cell_row, group_max(cell, likeness, len(cells)) * (cell_language > 0))
    languages = lexicon.shared_languages(sources, targets)
    return np.where(languages > 1, total / np.maximum(languages, 1), alike)
