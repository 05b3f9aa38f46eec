"""The examples that the paper's f learns from: labelled vertices or ordered pairs."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError, UnknownTermError, warn
from ontorank.adapters.links import Links
from ontorank.adapters.lookup import UNKNOWN, TermFinder, find_in_either, find_mapped
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.tables.table import TableSource, source_name
from ontorank.adapters.tables.vertex_labels import OrderedTerms, read_vertex_labels
from ontorank.learning.solver.pairs import Loss, Sample, evenly, listed_pairs
from ontorank.learning.solver.ranked_groups import pair_accuracy, ranked_groups
from ontorank.paper.graph import Graph

GRAPH_LABELS = 1000
"""The most vertices that get a label from the graph, beside those of known mappings."""


class LabelledVertices(NamedTuple):
    """Vertices with a number each. The sample E′ is every pair with unequal labels."""

    vertices: Ints
    labels: Floats
    origin: str

    def take(self, rows: Bools) -> "LabelledVertices":
        return LabelledVertices(self.vertices[rows], self.labels[rows], self.origin)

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


def paper_examples(
    graph: Graph, examples: TableSource | Links | None = None
) -> LabelledVertices | OrderedPairs:
    """Read labels, ordered pairs or mappings. With none, take labels from the hierarchy."""
    if examples is None:
        return graph_labels(graph, np.zeros((0, 2), dtype=np.intp))
    if isinstance(examples, Links):
        return graph_labels(graph, _mapped_vertices(graph, examples, "examples"))
    table = read_vertex_labels(examples, or_mappings=graph.target is not None)
    if table is None:
        return graph_labels(
            graph, _mapped_vertices(graph, read_mappings(examples), source_name(examples))
        )
    finders, name = [TermFinder(side) for side in graph.sides], source_name(examples)
    if not isinstance(table, OrderedTerms):
        return LabelledVertices(_vertices(finders, table.terms, name), table.labels, name)
    pairs = np.column_stack([_vertices(finders, terms, name) for terms in table[:2]])
    pairs[table.margins < 0] = pairs[table.margins < 0, ::-1]
    return OrderedPairs(pairs, np.abs(table.margins), name)


def graph_labels(graph: Graph, mappings: Ints) -> LabelledVertices:
    """Label a sample of the source depth first. A mapped vertex gets its partner's label."""
    labels = graph.depth_first_labels()
    walk = np.argsort(labels)[: np.isfinite(labels).sum()]
    if len(walk) < 2:
        raise InputError(graph.source.source or "ontology", "has fewer than two entities to rank")
    mappings = mappings[np.isfinite(labels[mappings[:, 0]])]
    labels[mappings[:, 1]] = labels[mappings[:, 0]]
    vertices = np.union1d(walk[evenly(len(walk), min(len(walk), GRAPH_LABELS))], mappings)
    origin = "the depth-first labelling" + f" and {len(mappings):,} mappings" * bool(len(mappings))
    return LabelledVertices(vertices, labels[vertices], origin)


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
    pairs, _ = find_mapped(mappings.equivalences(), graph.source, graph.target)
    found = pairs[(pairs != UNKNOWN).all(axis=1)]
    if not len(found):
        raise InputError(source, "has no accepted mapping between these two ontologies")
    if len(found) < len(pairs):
        warn(f"{source}: left out {len(pairs) - len(found):,} mappings of unknown entities")
    return found + np.array([0, len(graph.source)])
