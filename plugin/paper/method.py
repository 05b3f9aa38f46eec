"""The paper's method: one learned number per vertex, and neighbours by |f(v) − f(v′)|."""

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.alignment.task import LEFT_OUT
from ontorank.paper.examples import paper_examples
from ontorank.paper.graph import Graph
from ontorank.paper.model import METHOD, load_paper_model
from ontorank.paper.training import train_paper

_BLOCK_CELLS = 1 << 20


def paper_values(
    graph: Graph, examples: PathLike | Links | None = None, model: object = None
) -> Floats:
    """f on every vertex: from a saved model, or learned now."""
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
    """Each source entity's candidates, scored by 1 − |f(v) − f(v′)| / the range of f."""
    graph = Graph(source, target)
    values = paper_values(graph, examples, model)
    subjects, objects = neighbours(graph, values, np.arange(len(source)), top)
    return Links(
        Terms.of(source),
        Terms.of(target),
        subjects,
        objects - len(source),
        np.full(len(subjects), Predicate.SIMILAR, dtype=np.uint8),
        1 - np.abs(values[subjects] - values[objects]) / (np.ptp(values) or 1),
        Provenance(graph.job, METHOD, source.iri, target.iri),
    )


def neighbours(graph: Graph, values: Floats, asked: Ints, top: int) -> tuple[Ints, Ints]:
    """Pairs of vertices, nearest first. Like matches like, and a mapping crosses to the target."""
    eligible = graph.families != LEFT_OUT
    if graph.target is not None:
        eligible[: len(graph.source)] = False
    found = [np.zeros((3, 0), dtype=np.intp)]
    for family in np.unique(graph.families[eligible]):
        places = np.flatnonzero(graph.families[asked] == family)
        items = np.flatnonzero(eligible & (graph.families == family))
        # One more than wanted, since a vertex is not its own neighbour.
        near = items[nearest_values(values[asked[places]], values[items], top + 1)]
        other = graph.iris[near] != graph.iris[asked[places], None]
        rows, columns = np.nonzero(other & (other.cumsum(axis=1) <= top))
        found.append(np.stack([places[rows], asked[places[rows]], near[rows, columns]]))
    places, subjects, objects = np.concatenate(found, axis=1)
    order = np.argsort(places, kind="stable")
    return subjects[order], objects[order]


def nearest_values(queries: Floats, items: Floats, count: int) -> Ints:
    """For each query, the places of its nearest items. Sorted, they lie in a window around it."""
    order = np.argsort(items, kind="stable")
    rising, span = items[order], min(2 * count, len(items))
    starts = (np.searchsorted(rising, queries) - count).clip(0, len(items) - span)
    nearest = np.empty((len(queries), min(count, span)), dtype=np.intp)
    for block in row_blocks(len(queries), _BLOCK_CELLS // (span + 1) + 1):
        distances = np.abs(rising[starts[block, None] + np.arange(span)] - queries[block, None])
        steps = np.argsort(distances, axis=1, kind="stable")[:, :count]
        nearest[block] = order[starts[block, None] + steps]
    return nearest
