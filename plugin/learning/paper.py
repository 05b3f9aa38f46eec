"""The paper's method: one learned number per vertex, and neighbours by |f(v) − f(v′)|."""

from collections.abc import Sequence

import numpy as np

from ontorank.adapters.arrays import Floats, Ints
from ontorank.adapters.blocks import row_blocks
from ontorank.adapters.errors import OntorankError
from ontorank.adapters.files import PathLike
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.ontology import Ontology
from ontorank.alignment.task import LEFT_OUT
from ontorank.learning.paper_examples import paper_examples
from ontorank.learning.paper_graph import Graph
from ontorank.learning.paper_model import METHOD, load_paper_model
from ontorank.learning.paper_training import train_paper

_BLOCK_CELLS = 1 << 20


def paper_links(
    source: Ontology,
    target: Ontology | None = None,
    *,
    top: int = 10,
    terms: Ints | None = None,
    pairs: tuple[Ints, Ints] | None = None,
    examples: PathLike | Links | None = None,
    model: object = None,
    requested: Sequence[str] = (),
) -> Links:
    """The `top` neighbours of `terms` or of every vertex, or else the scores of `pairs`.

    A score is 1 − |f(v) − f(v′)| / the range of f. Vertices are entity numbers, -1 if unknown.
    """
    graph = Graph(source, target)
    if model is None:
        values = train_paper(graph, paper_examples(graph, examples)).values(graph)
    elif examples is None:
        values = load_paper_model(model, graph.job).values(graph)
    else:
        raise OntorankError("the paper's method takes examples or a model, not both")
    offset = 0 if target is None else len(source)
    if pairs is None:
        asked = np.arange(len(source)) if terms is None else np.asarray(terms, dtype=np.intp)
        subjects, objects = neighbours(graph, values, asked, top)
        objects = objects - offset
    else:
        subjects, objects = map(np.asarray, pairs)
    distances = np.abs(values[subjects] - values[objects + offset])
    distances[(subjects < 0) | (objects < 0)] = np.nan
    return Links(
        Terms.of(source),
        Terms.of(graph.sides[-1]),
        subjects,
        objects,
        np.full(len(subjects), Predicate.SIMILAR, dtype=np.uint8),
        1 - distances / (np.ptp(values) or 1),
        Provenance(graph.job, METHOD, source.iri, target.iri if target else "", tuple(requested)),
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
