"""Relatedness of the entities of one ontology or two: of given pairs, and of each one's nearest."""

from itertools import chain

import numpy as np
from scipy.sparse import csr_array, hstack

from ontorank.adapters.numeric.arrays import Bools, Ints, numbered
from ontorank.adapters.numeric.retrieval import best_per_row, nearest
from ontorank.adapters.numeric.sparse import unit_rows
from ontorank.adapters.ontology import Kind, Ontology
from ontorank.relatedness.concepts import concepts_of_entities
from ontorank.relatedness.features import ONTOLOGY, WORDNET
from ontorank.relatedness.scorer import ConceptComparison, Judgement, Scorer
from ontorank.relatedness.shortlist import shortlists

ALL_PAIRS = 50_000
"""Up to this many pairs are all scored. Beyond it, only those that share distinctive contexts."""
FEW_SUBJECTS = 10
"""Up to this many subjects are compared with every object, which costs less than retrieval."""
FEW_ITEMS, SHORTLIST = 5000, 300
"""Among more items than the first, a few subjects each get a shortlist of at least the second."""

_PER_ANSWER = 20
_LEAST_SHORTLISTS = 4  # fewer subjects get longer lists, which take hardly longer
_WELL_RELATED, _ENOUGH_RELATED = 0.5, 10  # a shortlist is trusted if it has so many such scores
# Candidates are retrieved by so many context words of each source, and by the name's own words.
_PROFILE_WORDS, _NAME_WEIGHT = 16, 0.6
_ONTOLOGY_WEIGHT = 2  # as in the score, the ontology counts double, with twice as many words
_CANDIDATES_PER_ANSWER, _SPARE_CANDIDATES = 2, 30
_TOPICS = Kind.CLASS | Kind.CONCEPT | Kind.INDIVIDUAL


def topics(ontology: Ontology) -> Ints:
    """Return the classes, concepts and individuals that are not obsolete."""
    return np.flatnonzero(ontology.is_kind(_TOPICS) & ~ontology.deprecated)


def most_related_within(
    ontology: Ontology, queries: Ints, items: Ints, scorer: Scorer, count: int
) -> tuple[Ints, Ints, Judgement]:
    """Rank the items for each query. For a few queries, only their shortlists are modelled."""

    def among_all(queries: Ints) -> tuple[Ints, Ints, Judgement]:
        return EntityComparison(ontology, queries, ontology, items, scorer).most_related(count)

    contexts = scorer.sole_contexts()
    size = SHORTLIST * max(_LEAST_SHORTLISTS // max(len(queries), 1), 1) + _PER_ANSWER * count
    if not contexts or len(items) <= FEW_ITEMS or not 0 < size * len(queries) < len(items):
        return among_all(queries)
    listed = shortlists(contexts, concepts_of_entities(ontology, queries), items, size).ravel()
    compared = EntityComparison(ontology, queries, ontology, listed, scorer)
    subjects, objects, found = compared.best_of(queries.repeat(size), listed, count)
    # Where the ontology has little to say of a term, WordNet may prefer any item at all.
    good = np.bincount(subjects[found.scores >= _WELL_RELATED], minlength=len(ontology))
    if not len(doubtful := queries[good[queries] < min(count, _ENOUGH_RELATED)]):
        return subjects, objects, found
    kept, again = np.flatnonzero(~np.isin(subjects, doubtful)), among_all(doubtful)
    ends = np.append(subjects[kept], again[0]), np.append(objects[kept], again[1])
    return *ends, found.take(kept).followed_by(again[2])


class EntityComparison:
    """Some entities of a source, to be compared with some of a target, which may be the source."""

    def __init__(
        self, source: Ontology, subjects: Ints, target: Ontology, objects: Ints, scorer: Scorer
    ) -> None:
        self._is_one = source is target
        self._subjects, self._objects = np.unique(subjects), np.unique(objects)
        if self._is_one:
            sides = [(source, np.union1d(self._subjects, self._objects))]
        else:
            sides = [(source, self._subjects), (target, self._objects)]
        named = [concepts_of_entities(*side) for side in sides]
        concepts, places = numbered(chain(*named))
        numbers = [np.full(len(ontology), -1) for ontology, _ in sides]
        numbers[0][sides[0][1]] = places[: len(named[0])]
        numbers[-1][sides[-1][1]] = places[len(places) - len(named[-1]) :]
        self.subject_concepts, self.object_concepts = numbers[0], numbers[-1]
        self.comparison = ConceptComparison(scorer, concepts)

    def judge(self, subjects: Ints, objects: Ints) -> Judgement:
        """Score pairs of entities, given by their numbers in the source and in the target."""
        return self.comparison.judge(self.subject_concepts[subjects], self.object_concepts[objects])

    def most_related(self, count: int) -> tuple[Ints, Ints, Judgement]:
        """Return, for each subject, up to `count` objects that it has anything in common with."""
        return self.best_of(*self._candidates(count), count)

    def best_of(self, subjects: Ints, objects: Ints, count: int) -> tuple[Ints, Ints, Judgement]:
        """Do as `most_related` does, among the listed pairs."""
        others = ~((subjects == objects) & self._is_one)
        subjects, objects = subjects[others], objects[others]
        judgement = self.judge(subjects, objects)
        scored = np.flatnonzero(_have_a_link(judgement) & ~np.isnan(judgement.scores))
        best = scored[best_per_row(subjects[scored], judgement.scores[scored], count)]
        return subjects[best], objects[best], judgement.take(best)

    def _candidates(self, count: int) -> tuple[Ints, Ints]:
        subjects, objects = self._subjects, self._objects
        models = {name: evidence.models for name, evidence in self.comparison.evidence.items()}
        is_local = all(models.values())  # otherwise each pair costs a request
        is_small = len(subjects) * len(objects) <= ALL_PAIRS or len(subjects) <= FEW_SUBJECTS
        if is_local and is_small:
            return np.repeat(subjects, len(objects)), np.tile(objects, len(subjects))
        weights = dict.fromkeys(models, 1) | {ONTOLOGY: _ONTOLOGY_WEIGHT}
        profiles = [
            weights[name] * model.profiles(weights[name] * _PROFILE_WORDS)
            for name, model in models.items()
            if model
        ]
        words = _NAME_WEIGHT * unit_rows(self.comparison.evidence[WORDNET].counts.words)
        vectors = unit_rows(csr_array(hstack([*profiles, words], format="csr")))
        queries, items = self.subject_concepts[subjects], self.object_concepts[objects]
        wanted = _CANDIDATES_PER_ANSWER * count + _SPARE_CANDIDATES * is_local
        rows, columns, _ = nearest(vectors[queries], vectors[items], wanted + self._is_one, spare=5)
        return subjects[rows], objects[columns]


def _have_a_link(judgement: Judgement) -> Bools:
    """Return whether any source links each pair. Others would only fill a list at random."""
    signs = [
        part < 1 if name.endswith("_ngd") else part > 0
        for name, part in judgement.parts.items()
        if name.endswith(("_ngd", "_kl_normalised", "embeddings"))
    ]
    return np.any(signs, axis=0)
