"""The paper's method: one learned number per vertex, and neighbours by |f(v) − f(v′)|."""

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.paper.examples import paper_examples
from ontorank.paper.graph import Graph
from ontorank.paper.model import METHOD, load_paper_model, train_paper

_BLOCK_CELLS = 1 << 20


def paper_values(
    graph: Graph, examples: PathLike | Links | None = None, model: object = None
) -> Floats:
    """Return f on every vertex, from a saved model or else learned now."""
    if model is None:
        return train_paper(graph, paper_examples(graph, examples)).values(graph)
    if examples is not None:
        raise OntorankError("the paper's method takes examples or a model, not both")
    return load_paper_model(model, graph.job).values(graph)


def paper_links(
    source: Ontology,
    target: Ontology,
    *,
    top: int,
    examples: PathLike | Links | None = None,
    model: object = None,
) -> Links:
    """Return each source entity's `top` candidates, scored by `PaperMeasure`."""
    graph = Graph(source, target)
    measure = PaperMeasure(graph, paper_values(graph, examples, model))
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
    """Scores two vertices by 1 − |f(v) − f(v′)| / the range of f."""

    most_cells = 0  # its candidates are exact

    def __init__(self, graph: Graph, values: Floats) -> None:
        self._graph, self.values, self.span = graph, values, np.ptp(values) or 1

    def pairs(self, first: Ints, second: Ints) -> Floats:
        scores = 1 - np.abs(self.values[first] - self.values[second]) / self.span
        # An entity that both ontologies hold needs no mapping to itself.
        scores[(self._graph.iris[first] == self._graph.iris[second]) & (first != second)] = np.nan
        return scores

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        near = nearest_values(self.values[queries], self.values[items], count)
        return np.repeat(np.arange(len(queries)), near.shape[1]), near.ravel()

    def neighbours(self, queries: Ints, count: int) -> Scored:
        """Rank the vertices of each query's own kind; with two ontologies, only the target's."""
        graph = self._graph
        items = np.flatnonzero(graph.families != LEFT_OUT)
        if graph.target is not None:
            items = items[items >= len(graph.source)]
        return TopN(self, count).top_in_families(queries, items, graph.families)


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
