"""Finding the candidate pairs of a task, and describing each by the names that agree best."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    distinct_pairs,
    group_max,
    ranked_pairs,
)
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import entry_rows, from_largest, values_at
from ontorank.adapters.ontology import Ontology, Scope
from ontorank.adapters.runtime.blocks import Kept, even_blocks, map_blocks, together
from ontorank.adapters.runtime.progress import working
from ontorank.alignment.candidates import bridges, proposals
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.candidates.vertices import VertexVectors
from ontorank.alignment.features.graph import Matches
from ontorank.alignment.features.names import NameComparison
from ontorank.alignment.names.analysis import NameAnalysis
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import NO_PAIRS, Task

if TYPE_CHECKING:
    from ontorank.alignment.candidates.values import ValueComparison

_PER_ENTITY = 4
_LEAST_PROMISE = 0.25
_PAIRS_PER_BLOCK = 1 << 15
# What other evidence is worth beside the names' likeness, when candidates are picked.
_WORDNET_WORTH, _COSINE_WORTH, _PARENT_WORTH = 0.8, 0.6, 0.05
_AGREEING_LIKENESS = 0.7
_OUTWEIGHING_NAMES = 12  # in log odds: about two rare values in common
_CONFLICT_RANGE = 2, 3  # in log odds: from what differences in wording give, to a different year


@working("finding candidates")
def find_candidates(
    task: Task,
    *,
    top: int | None = None,
    backgrounds: Sequence[Ontology] = (),
    embeddings: str | None = None,
    wanted: Ints = NO_PAIRS,
) -> Candidates:
    """Find each entity's likeliest partners, and always the `wanted` pairs.

    With `top`, every entity gets that many candidates if it can.
    """
    per_entity = max(top or 0, _PER_ENTITY)
    search = _Search(task, per_entity, top is not None, backgrounds, embeddings)
    compared = _ComparedNames(
        search, np.concatenate([search.name_pairs, search.first_names(wanted)])
    )
    promise, pairs = compared.promise(), compared.entity_pairs
    kept = np.zeros(len(pairs), dtype=bool)
    for side in pairs.T:
        kept[best_per_row(side, promise, per_entity)] = True
    kept &= promise >= (0 if top else _LEAST_PROMISE)
    return compared.described(kept | Matches(task, wanted).hold(*pairs.T))


class _Search:
    """Proposes `name_pairs`, which are rows of a source's name and a target's, in every way."""

    def __init__(
        self,
        task: Task,
        per_entity: int,
        for_everyone: bool,
        backgrounds: Sequence[Ontology],
        embeddings: str | None,
    ) -> None:
        self.task, self.lexicon = task, Lexicon(task)
        # Reading names holds the interpreter's lock, and finding ancestors does not.
        self.names, _ = together(lambda: NameSequences(self.lexicon), lambda: task.three_above)
        same_words = proposals.same_words(self.names)
        self.anchors, is_settled = proposals.anchors(self.names, same_words)
        self.known = np.concatenate([self.anchors, task.shared])
        self.analysis = NameAnalysis(self.names, self.known)
        is_open = task.is_matchable & (~is_settled | for_everyone)
        by_words, by_vectors = together(
            lambda: [*proposals.near_names(self.analysis, is_open, per_entity + 1, for_everyone)],
            lambda: self._near_vertices(task.is_matchable & ~is_settled, per_entity - 1),
        )
        self.synonymy = proposals.wordnet_synonyms(self.analysis, is_open)
        self.bridges = {
            "identifier": bridges.shared_identifiers(task, self.anchors),
            "definition": bridges.shared_definitions(task, self.anchors),
            "background": bridges.through_backgrounds(task, backgrounds),
            "assertion": bridges.through_assertions(task, self.known),
        }
        self.values = None
        if len(task.source.values) and len(task.target.values):
            from ontorank.alignment.candidates.values import compare_values

            self.values = compare_values(task, self.known)
            self.bridges["values"] = self._by_values(self.values)
        self.embedded = None
        if embeddings:
            from ontorank.alignment.candidates.embedded import NameEmbeddings

            self.embedded = NameEmbeddings(self.names, embeddings)
        near = [
            np.column_stack([entry_rows(self.synonymy), self.synonymy.indices]),
            proposals.namesakes_by_parent(self.names, self.known),
            *by_words,
            *by_vectors,
            *(self.embedded.near_names(is_open, per_entity - 1) if self.embedded else ()),
        ]
        bridged = (self.first_names(bridge.pairs) for bridge in self.bridges.values())
        self.name_pairs = np.concatenate(
            [self._comparable(np.concatenate(near)), same_words, *bridged]
        )

    def first_names(self, entity_pairs: Ints) -> Ints:
        pairs = self.lexicon.first_name[entity_pairs]
        return pairs[(pairs >= 0).all(axis=1)]

    def _near_vertices(self, is_open: Bools, count: int) -> list[Ints]:
        self.vertices = VertexVectors(self.analysis, is_open)
        return list(map(self.first_names, self.vertices.near_entities(count)))

    def _by_values(self, values: "ValueComparison") -> bridges.Bridge:
        """Trust two named individuals' values only as far as they could outweigh the names."""
        are_named = (self.names.lengths[self.lexicon.first_name[values.pairs]] > 0).all(axis=1)
        evidence = values.found
        weight = np.where(are_named, np.minimum(evidence.agreement / _OUTWEIGHING_NAMES, 1) ** 2, 1)
        weight *= np.interp(evidence.conflict, _CONFLICT_RANGE, (1, 0))
        trust = evidence.probability * weight
        return bridges.Bridge(values.pairs[trust > 0.5], trust[trust > 0.5])

    def _comparable(self, pairs: Ints) -> Ints:
        """Entities that have a language in common are compared in that language."""
        lexicon = self.lexicon
        is_kept = ~lexicon.are_foreign(*pairs.T)
        is_kept[~is_kept] = lexicon.shared_languages(*lexicon.owner[pairs[~is_kept]].T) == 0
        return pairs[is_kept & self.names.are_comparable(*pairs.T)]


class _ComparedNames:
    """Pairs of names, each with its likeness, and the best of them for each pair of entities."""

    def __init__(self, search: _Search, pairs: Ints) -> None:
        self.search, self.analysis = search, Kept(search.analysis, unused=search.task)
        self.names, self.lexicon = search.names, search.lexicon
        lexicon, task = search.lexicon, search.task
        self.pairs = pairs = np.column_stack(distinct_pairs(*pairs.T))
        self.are_equal = np.equal(*self.names.sequence_keys[pairs.T])
        self.likeness = self._in_blocks(_likeness, pairs)["likeness"]
        self.known_synonyms = values_at(search.synonymy, *pairs.T) * ~self.are_equal
        self.meaning = search.embedded.likeness(pairs) if search.embedded else np.zeros(len(pairs))
        # Across languages the words say nothing, and the embedding model speaks for them.
        self.translation = self.meaning * lexicon.are_foreign(*pairs.T)
        others = _WORDNET_WORTH * self.known_synonyms, _WORDNET_WORTH * self.translation
        self.likeness = np.max([self.likeness, *others], axis=0)

        *entities, self.row = ranked_pairs(*lexicon.owner[pairs.T])
        self.entity_pairs = np.column_stack(entities)
        self.cosines = search.vertices.cosines(self.entity_pairs)
        self.best = best_per_row(self.row, self.likeness, 1)
        bridged = bridges.Bridge(*map(np.concatenate, zip(*search.bridges.values(), strict=True)))
        sources, targets = bridged.pairs.T
        trust = from_largest(sources, targets, (task.size, task.size), bridged.trust)
        self.trust = values_at(trust, *self.entity_pairs.T)

    def promise(self) -> Floats:
        """Guess how likely each pair of entities is, to pick the candidates by."""
        task, pairs = self.search.task, self.entity_pairs
        cosines = np.maximum(self.cosines, self._largest(self.meaning))
        promise = np.max([self.likeness[self.best], self.trust, _COSINE_WORTH * cosines], axis=0)
        has_parent = Matches(task, self.search.known).among(task.above, *pairs.T) > 0
        return np.where(task.may_match(*pairs.T), promise * (1 + _PARENT_WORTH * has_parent), -1)

    def described(self, kept: Bools) -> Candidates:
        """Return the `kept` pairs of entities with all features that need no other pair."""
        search, pairs, best = self.search, self.entity_pairs[kept], self.best[kept]
        names, labels = self.pairs[best], self.lexicon.first_name[pairs]
        features = self._in_blocks(_features, np.hstack([names, labels]))
        difference_keys = features.pop("difference_keys")
        label_likeness = features.pop("likeness")
        overall = self._language_features() | {
            "more_equal_names": np.log(np.bincount(self.row, self.are_equal).clip(1, 4.5)),
            "known_synonyms": self._largest(self.known_synonyms),
            "outside_evidence": np.maximum(self.trust, self._largest(self.translation) ** 4),
        }
        features |= {name: values[kept] for name, values in overall.items()}
        trusted = group_max(self.entity_pairs.ravel(), self.trust.repeat(2), search.task.size)
        features["evidence_elsewhere"] = self.trust[kept] - np.maximum(*trusted[pairs.T])
        is_single = self.lexicon.shared_languages(*pairs.T) < 2
        features["labels_alike"] = np.maximum(features["labels_alike"], label_likeness * is_single)
        features["entities_encoded"] = np.maximum(self.cosines[kept], features["labels_encoded"])
        conflict = search.values.evidence(pairs).conflict if search.values else np.zeros(len(pairs))
        features["conflicting_values"] = -np.interp(conflict, _CONFLICT_RANGE, (0, 1))
        features |= search.vertices.definition_features(pairs)
        return Candidates(
            search.analysis,
            pairs,
            names,
            np.maximum(self.likeness[best], self.trust[kept]),
            self.are_equal[best] & (self.names.lengths[names[:, 0]] > 0),
            difference_keys,
            features,
            self._largest(self.meaning)[kept] if search.embedded else None,
            search.anchors,
            {kind: bridge.pairs for kind, bridge in search.bridges.items()},
        )

    def _language_features(self) -> dict[str, Floats]:
        """Compare the labels or, with several languages in common, the names in each language."""
        lexicon, count = self.lexicon, len(self.entity_pairs)
        are_labels = np.maximum(*lexicon.scope[self.pairs.T]) == Scope.LABEL
        alike = self._largest(self.likeness * are_labels)
        if lexicon.language.max(initial=0) < 2:
            return {"labels_alike": alike, "languages_disagree": np.zeros(count)}
        are_foreign = lexicon.are_foreign(*self.pairs.T)
        language = np.maximum(*lexicon.language[self.pairs.T]) * ~are_foreign
        cell_row, cell_language, cell = ranked_pairs(self.row, language)
        best = group_max(cell, self.likeness, len(cell_row)) * (cell_language > 0)
        languages = lexicon.shared_languages(*self.entity_pairs.T)
        mean = np.bincount(cell_row, best, count) / np.maximum(languages, 1)
        disagreeing = languages - np.bincount(cell_row, best > _AGREEING_LIKENESS, count)
        # With one language in common, the other features already describe it.
        is_telling = (languages > 1) | are_foreign[self.best]
        return {
            "labels_alike": np.where(languages > 1, np.minimum(mean, 1), alike),
            "languages_disagree": -disagreeing.clip(min=0) * is_telling / np.maximum(languages, 1),
        }

    def _largest(self, of_name_pairs: Floats) -> Floats:
        return group_max(self.row, of_name_pairs, len(self.entity_pairs))

    def _in_blocks(
        self, describe: Callable[[Ints, Kept[NameAnalysis]], dict[str, np.ndarray]], pairs: Ints
    ) -> dict[str, np.ndarray]:
        blocks = [pairs[rows] for rows in even_blocks(len(pairs), _PAIRS_PER_BLOCK)] or [pairs]
        parts = list(map_blocks(describe, blocks, self.analysis, what="comparing names"))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _likeness(pairs: Ints, kept: Kept[NameAnalysis]) -> dict[str, np.ndarray]:
    return {"likeness": NameComparison(kept.value, *pairs.T).likeness}


def _features(pairs: Ints, kept: Kept[NameAnalysis]) -> dict[str, np.ndarray]:
    """Describe rows of two best names and two labels. Most often those are the same names."""
    analysis = kept.value
    names = NameComparison(analysis, pairs[:, 0], pairs[:, 1])
    rows = np.flatnonzero((pairs[:, :2] != pairs[:, 2:]).any(axis=1))
    labels = NameComparison(analysis, pairs[rows, 2], pairs[rows, 3])
    of_labels = names.label_features() | {"likeness": names.likeness}
    for name, values in (labels.label_features() | {"likeness": labels.likeness}).items():
        of_labels[name][rows] = values
    features = names.features() | names.dictionary_features() | of_labels
    return features | {"difference_keys": names.difference_keys}
