"""The examples that the paper's f learns from: labelled vertices or ordered pairs."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError, UnknownTermError, warn
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.lookup import UNKNOWN, TermFinder, find_in_either, find_mapped
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.tables.table import TableSource, source_name
from ontorank.adapters.tables.vertex_labels import OrderedTerms, read_vertex_labels
from ontorank.adapters.vectors.vertex import vertex_vectors
from ontorank.learning.solver.pairs import Loss, Sample, evenly, listed_pairs
from ontorank.learning.solver.ranked_groups import pair_accuracy, ranked_groups
from ontorank.paper.coordinates import principal_coordinates, random_coordinates
from ontorank.paper.graph import Graph

GRAPH_LABELS = 1000
"""The most vertices that get a label from the graph, beside those of known mappings."""
GRAPH_COORDINATES = 3000
"""The same for several functions, which have room for more detail."""
MAX_DIMENSIONS = 512

_PAIRS_PER_VERTEX = 4  # they tie the vertices together, and fit much faster than all pairs


class LabelledVertices(NamedTuple):
    """Vertices with a number each. The sample E′ is every pair with unequal labels."""

    vertices: Ints
    labels: Floats
    origin: str

    def take(self, rows: Bools) -> "LabelledVertices":
        return self._replace(vertices=self.vertices[rows], labels=self.labels[rows])

    def sample(self, C: float, loss: Loss) -> Sample:
        return ranked_groups(self.labels / (np.ptp(self.labels) or 1), None, C, loss)

    def accuracy(self, values: Floats) -> float:
        """Return the share of pairs in the right order, given f on `vertices`."""
        return pair_accuracy(values, self.labels, None)


class OrderedPairs(NamedTuple):
    """Pairs of (higher, lower) vertices with their margins, which are the sample E′ itself."""

    pairs: Ints
    margins: Floats
    origin: str

    @property
    def vertices(self) -> Ints:
        return np.unique(self.pairs)

    def take(self, rows: Bools) -> "OrderedPairs":
        return OrderedPairs(self.pairs[rows], self.margins[rows], self.origin)

    def sample(self, C: float, loss: Loss) -> Sample:
        vertices, margins = self.vertices, self.margins / (self.margins.max() or 1)
        ends = np.searchsorted(vertices, self.pairs)
        return listed_pairs(ends, margins, None, len(vertices), C, loss)

    def accuracy(self, values: Floats) -> float:
        higher, lower = values[np.searchsorted(self.vertices, self.pairs[self.margins > 0])].T
        return float(1 + np.sign(higher - lower).mean()) / 2 if len(higher) else 0.5


class _Coordinate(LabelledVertices):
    """The labels of one function among several, whose sample E′ is an even draw from all pairs."""

    def sample(self, C: float, loss: Loss) -> Sample:
        return super().sample(C, loss).listed(_PAIRS_PER_VERTEX * len(self.vertices))


class VertexCoordinates(NamedTuple):
    """Vertices with a column of labels for each of several functions."""

    vertices: Ints
    coordinates: Floats
    origin: str

    def column(self, number: int) -> LabelledVertices:
        return _Coordinate(self.vertices, self.coordinates[:, number], self.origin)


def paper_examples(
    graph: Graph, examples: TableSource | Links | None = None, dimensions: int = 1
) -> LabelledVertices | OrderedPairs | VertexCoordinates:
    """Read labels, ordered pairs or mappings. With none, take labels from the ontology."""
    if not isinstance(dimensions, Integral) or not 1 <= dimensions <= MAX_DIMENSIONS:
        raise InputError("dimensions", f"must be a whole number from 1 to {MAX_DIMENSIONS}")
    if examples is None:
        return graph_labels(graph, np.zeros((0, 2), dtype=np.intp), dimensions)
    if isinstance(examples, Links):
        return graph_labels(graph, _mapped_vertices(graph, examples, "examples"), dimensions)
    name = source_name(examples)
    table = read_vertex_labels(examples, or_mappings=graph.target is not None)
    if table is None:
        mappings = _mapped_vertices(graph, read_mappings(examples), name)
        return graph_labels(graph, mappings, dimensions)
    if dimensions > 1:
        raise InputError(name, "gives one order, which can teach only one dimension")
    finders = [TermFinder(side) for side in graph.sides]
    if not isinstance(table, OrderedTerms):
        return LabelledVertices(_vertices(finders, table.terms, name), table.labels, name)
    pairs = np.column_stack([_vertices(finders, terms, name) for terms in table[:2]])
    pairs[table.margins < 0] = pairs[table.margins < 0, ::-1]
    return OrderedPairs(pairs, np.abs(table.margins), name)


def graph_labels(
    graph: Graph, mappings: Ints, dimensions: int
) -> LabelledVertices | VertexCoordinates:
    """Label a sample of the source. A mapped vertex gets its partner's labels.

    One function learns the depth-first order, and several learn coordinates of the vertex vectors.
    """
    labels = graph.depth_first_labels()
    walk = np.argsort(labels)[: np.isfinite(labels).sum()]
    if len(walk) < 2:
        raise InputError(graph.source.source or "ontology", "has fewer than two entities to rank")
    mappings = mappings[np.isfinite(labels[mappings[:, 0]])]
    count = min(len(walk), GRAPH_LABELS if dimensions == 1 else GRAPH_COORDINATES)
    vertices = np.union1d(walk[evenly(len(walk), count)], mappings)
    in_source = np.arange(graph.size)
    in_source[mappings[:, 1]] = mappings[:, 0]
    mapped = f" and {len(mappings):,} mappings" * bool(len(mappings))
    if dimensions == 1:
        origin = f"the depth-first labelling{mapped}"
        return LabelledVertices(vertices, labels[in_source[vertices]], origin)
    # For mapping too the labels know the source's hierarchy, which f must learn to tell from text.
    vectors = graph.vectors if graph.target is None else vertex_vectors(graph.source)
    # Random axes are noisy on the labelled vertices, but f averages that away on all others.
    is_all_labelled = graph.target is None and count == len(walk)
    project = principal_coordinates if is_all_labelled else random_coordinates
    coordinates = project(vectors[in_source[vertices]], dimensions)
    return VertexCoordinates(vertices, coordinates, f"coordinates of the vertex vectors{mapped}")


def _vertices(finders: list[TermFinder], terms: list[str], source: object) -> Ints:
    """Return the terms' vertices. A name that both ontologies have means the source's entity."""
    vertices = find_in_either(finders, terms)
    if len(unknown := np.flatnonzero(vertices == UNKNOWN)):
        more = f" ({len(unknown):,} terms are unknown in all)" * (len(unknown) > 1)
        raise UnknownTermError(f"{source}: {finders[0].problem(terms[unknown[0]])}{more}")
    return vertices


def _mapped_vertices(graph: Graph, mappings: Links, source: object) -> Ints:
    if graph.target is None:
        raise InputError(source, "mappings can only teach a mapping between two ontologies")
    mappings = mappings.equivalences()
    is_plain_list = mappings.verdicts is None and np.isnan(mappings.scores).all()
    if not is_plain_list and (undecided := mappings.judged(Verdict.NONE)).any():
        warn(f"{source}: nobody has judged {undecided.sum():,} of its mappings; they teach nothing")
        mappings = mappings.take(~undecided)
    pairs, _ = find_mapped(mappings, graph.source, graph.target)
    found = pairs[(pairs != UNKNOWN).all(axis=1)]
    if not len(found):
        raise InputError(source, "has no accepted mapping between these two ontologies")
    if len(found) < len(pairs):
        warn(f"{source}: left out {len(pairs) - len(found):,} mappings of unknown entities")
    return found + np.array([0, len(graph.source)])
