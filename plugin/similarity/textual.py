"""The Google and KL distances between terms where there are no genes: those of their names."""

from functools import cached_property

import numpy as np

from ontorank.adapters.arrays import Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.relatedness.entities import EntityComparison
from ontorank.relatedness.scorer import Scorer
from ontorank.similarity.measure import Measure


class TextualGoogleKl(Measure):
    """What `relate` gives on the ontology's own text and WordNet."""

    tile = (2048, 16)

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._scorer = ontology, Scorer([ontology])
        self._is_first_call = True

    def pairs(self, first: Ints, second: Ints) -> Floats:
        # Modelling every term takes seconds on GO, and a short question is often the only one.
        is_short = self._is_first_call and 20 * len(first) < len(self._ontology)
        self._is_first_call = False
        comparison = self._compare(first, second) if is_short else self._of_everyone
        return comparison.judge(first, second).scores

    @cached_property
    def _of_everyone(self) -> EntityComparison:
        everyone = np.arange(len(self._ontology))
        return self._compare(everyone, everyone)

    def _compare(self, first: Ints, second: Ints) -> EntityComparison:
        return EntityComparison(self._ontology, first, self._ontology, second, self._scorer)
