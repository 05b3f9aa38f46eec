"""The paper's method as a measure: terms are alike when f gives them nearly the same number."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.paper.graph import Graph
from ontorank.paper.method import neighbours, paper_values
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import Scored


class PaperMeasure(Measure):
    def __init__(self, ontology: Ontology, examples: PathLike | None, model: object) -> None:
        self._graph = Graph(ontology, None)
        self._values = paper_values(self._graph, examples, model)
        self._span = np.ptp(self._values) or 1

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return 1 - np.abs(self._values[first] - self._values[second]) / self._span

    def neighbours(self, queries: Ints, count: int) -> Scored:
        first, second = neighbours(self._graph, self._values, queries, count)
        place_of = np.zeros(len(self._values), dtype=np.intp)
        place_of[queries] = np.arange(len(queries))
        return place_of[first], second, self.pairs(first, second)
