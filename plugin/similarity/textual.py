"""The Google and KL distances between terms where there are no genes: those of their names."""

import numpy as np

from ontorank.adapters.arrays import Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.relatedness.entities import EntityComparison
from ontorank.similarity.measure import Measure


class TextualGoogleKl(Measure):
    """What `relate` gives on the ontology's own text and WordNet."""

    tile = (2048, 16)

    def __init__(self, ontology: Ontology) -> None:
        everyone = np.arange(len(ontology))
        self._comparison = EntityComparison(ontology, everyone, ontology, everyone)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self._comparison.judge(first, second).scores
