"""The Google and KL distances between terms where there are no genes: those of their names."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.adapters.numeric.sparse import unit_rows
from ontorank.adapters.ontology import Ontology
from ontorank.relatedness.concepts import in_language
from ontorank.relatedness.entities import EntityComparison
from ontorank.relatedness.scorer import Judgement, Scorer
from ontorank.similarity.measures.overlap import Cosine

_PROFILE_WORDS = 32
_WORDNET_SHARE = 0.3
_SPARE = 200


class TextualGoogleKl(Measure):
    """What `relate` gives on the ontology's own text and WordNet."""

    tile = (2048, 16)
    most_cells = 2e6

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = in_language(ontology)
        self._scorer = Scorer([self._ontology])
        self._is_first_call = True

    def __reduce__(self) -> tuple[type["TextualGoogleKl"], tuple[Ontology]]:
        """A cluster's worker opens its own WordNet, and its models are too large to send."""
        return type(self), (self._ontology,)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self.judge(first, second).scores

    def judge(self, first: Ints, second: Ints) -> Judgement:
        # Modelling every term takes seconds on GO, and a short question is often the only one.
        is_short = self._is_first_call and 20 * len(first) < len(self._ontology)
        self._is_first_call = False
        comparison = self._compare(first, second) if is_short else self._of_everyone
        return comparison.judge(first, second)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        """Return the nearest by their contexts, and a few for names that WordNet hardly knows."""
        evidence = self._of_everyone.comparison.evidence
        general, own = (
            models.profiles(_PROFILE_WORDS)
            for name in ("wordnet", "ontology")
            if (models := evidence[name].models)
        )
        both = hstack([general * _WORDNET_SHARE**0.5, own * (1 - _WORDNET_SHARE) ** 0.5], "csr")
        words = unit_rows(evidence["wordnet"].counts.words)
        found = []
        for vectors, wanted in ((both, 10 * count + _SPARE), (own, 3 * count), (words, 3 * count)):
            cosine = Cosine(csr_array(vectors)[self._of_everyone.subject_concepts])
            found.append(TopN(cosine, wanted).top(queries, items)[:2])
        places, listed = map(np.concatenate, zip(*found, strict=True))
        return places, np.searchsorted(items, listed)

    @cached_property
    def _of_everyone(self) -> EntityComparison:
        everyone = np.flatnonzero(~self._ontology.deprecated)
        return self._compare(everyone, everyone)

    def _compare(self, first: Ints, second: Ints) -> EntityComparison:
        return EntityComparison(self._ontology, first, self._ontology, second, self._scorer)
