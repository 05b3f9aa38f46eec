"""The paper's method: one learned number per vertex, and neighbours by |f(v) − f(v′)|."""

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, exact_for_self, ratio
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.paper.examples import paper_examples
from ontorank.paper.graph import Graph
from ontorank.paper.model import METHOD, load_paper_model, train_paper

_BLOCK_CELLS = 1 << 20
_ROUNDING = 1e-6  # values this much shorter than the longest are only rounding errors


def paper_measure(
    graph: Graph,
    examples: PathLike | Links | None = None,
    model: object = None,
    dimensions: int = 1,
) -> "PaperMeasure":
    """Return the measure of a saved model, or else of one that is learned now."""
    if model is None:
        model = train_paper(graph, paper_examples(graph, examples, dimensions))
    elif examples is not None:
        raise OntorankError("the paper's method takes examples or a model, not both")
    elif dimensions != 1:
        raise OntorankError("a model has its own dimensions; choose them in `train paper`")
    values = load_paper_model(model, graph.job).values(graph)
    if values.size == len(values):
        return LineMeasure(graph, values.ravel())
    return AngleMeasure(graph, values)


def paper_links(
    source: Ontology,
    target: Ontology,
    *,
    top: int,
    examples: PathLike | Links | None = None,
    model: object = None,
    dimensions: int = 1,
) -> Links:
    """Return each source entity's `top` candidates, scored by `PaperMeasure`."""
    graph = Graph(source, target)
    measure = paper_measure(graph, examples, model, dimensions)
    subjects, objects, scores = measure.neighbours(np.arange(len(source)), top)
    return Links(
        Terms.of(source),
        Terms.of(target),
        subjects,
        objects - len(source),
        np.full(len(subjects), Predicate.SIMILAR, dtype=np.uint8),
        scores,
        Provenance(graph.job, METHOD, source.iri, target.iri),
        scope=LinkScope((Predicate.SIMILAR,), np.arange(len(source)), np.arange(len(target))),
    )


class PaperMeasure(Measure):
    """A measure that compares the values of f, and ranks the vertices of a graph by it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def neighbours(self, queries: Ints, count: int) -> Scored:
        """Rank the vertices of each query's own kind; with two ontologies, only the target's."""
        graph = self._graph
        items = np.flatnonzero(graph.families != LEFT_OUT)
        if graph.target is not None:
            items = items[items >= len(graph.source)]
        return TopN(self, count).top_in_families(queries, items, graph.families)

    def _without_copies(self, scores: Floats, first: Ints, second: Ints) -> Floats:
        """An entity that both ontologies hold needs no mapping to itself, so it gets no score."""
        if self._graph.target is not None:
            numbers = self._graph.iri_numbers
            scores[numbers[first] == numbers[second]] = np.nan
        return scores


class LineMeasure(PaperMeasure):
    """The paper's score for one function: 1 − |f(v) − f(v′)| / the range of f."""

    most_cells = 0  # its candidates are exact

    def __init__(self, graph: Graph, values: Floats) -> None:
        super().__init__(graph)
        self.values, self.span = values, np.ptp(values) or 1

    def pairs(self, first: Ints, second: Ints) -> Floats:
        scores = 1 - np.abs(self.values[first] - self.values[second]) / self.span
        return self._without_copies(scores, first, second)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        near = nearest_values(self.values[queries], self.values[items], count)
        return np.repeat(np.arange(len(queries)), near.shape[1]), near.ravel()


class AngleMeasure(PaperMeasure):
    """Our score for several functions: 1 − half the distance between two vertices' values.

    The less a vertex resembles the training vertices, the nearer its values lie to 0. All such
    vertices would be neighbours, so the values are scaled to length 1 first.
    """

    def __init__(self, graph: Graph, values: Floats) -> None:
        super().__init__(graph)
        lengths = np.linalg.norm(values, axis=1, keepdims=True)
        has_direction = lengths > _ROUNDING * lengths.max()
        self._directions = ratio(values, lengths) * has_direction
        self.dimensions = values.shape[1]

    def pairs(self, first: Ints, second: Ints) -> Floats:
        cosines = np.einsum("ij,ij->i", self._directions[first], self._directions[second])
        return self._scores(cosines, first, second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        cosines = self._directions[rows] @ self._directions[columns].T
        return self._scores(cosines, rows[:, None], columns)

    def _scores(self, cosines: Floats, first: Ints, second: Ints) -> Floats:
        half_distances = np.sqrt(((1 - cosines) / 2).clip(0, 1))
        scores = exact_for_self(1 - half_distances, first == second)
        return self._without_copies(scores, first, second)


def nearest_values(queries: Floats, items: Floats, count: int) -> Ints:
    """Return the places of each query's nearest items, which sorting puts in a window around it."""
    order = np.argsort(items, kind="stable")
    rising, span = items[order], min(2 * count, len(items))
    starts = (np.searchsorted(rising, queries) - count).clip(0, len(items) - span)
    nearest = np.empty((len(queries), min(count, span)), dtype=np.intp)
    for block in row_blocks(len(queries), _BLOCK_CELLS // (span + 1) + 1):
        distances = np.abs(rising[starts[block, None] + np.arange(span)] - queries[block, None])
        steps = np.argsort(distances, axis=1, kind="stable")[:, :count]
        nearest[block] = order[starts[block, None] + steps]
    return nearest
