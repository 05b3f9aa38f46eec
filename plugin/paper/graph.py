"""The graph that the paper's method works on."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from ontorank.adapters.families import LEFT_OUT, families_of
from ontorank.adapters.numeric.arrays import Floats, Ints, numbered
from ontorank.adapters.numeric.sparse import from_entries
from ontorank.adapters.ontology import Ontology, Relation
from ontorank.adapters.text.tokens import split_words
from ontorank.adapters.vectors.vertex import (
    GRAPH_SHARE,
    column_idf,
    upward_edges,
    vertex_counts,
    weigh,
)


class Graph:
    """One ontology, or two side by side with the source's vertices numbered first."""

    def __init__(self, source: Ontology, target: Ontology | None = None) -> None:
        self.source, self.target = source, target
        self.sides = [source] if target is None else [source, target]
        self.job = "similar" if target is None else "align"
        self.size = sum(map(len, self.sides))
        self.iris = self._joined(lambda side: side.iris)
        live = ~self._joined(lambda side: side.deprecated)
        if target is not None:
            live &= ~self._joined(lambda side: side.imported)
        self.families = families_of(self._joined(lambda side: side.kinds) * live)

    @cached_property
    def iri_numbers(self) -> Ints:
        """A number for each vertex, which two vertices share if they have the same IRI."""
        return numbered(self.iris.tolist())[1]

    @cached_property
    def vectors(self) -> csr_array:
        """The vertex vectors. Two ontologies share no ancestors, so theirs hold only text."""
        counts = [vertex_counts(side) for side in self.sides]
        weights, share = column_idf(counts), GRAPH_SHARE if self.target is None else 0.0
        vectors = vstack([weigh(one, weights, share) for one in counts])
        return csr_array(vectors).astype(np.float64)

    @cached_property
    def adjacency(self) -> csr_array:
        """Each side's edges, and between the sides an edge wherever two labels are the same."""
        edges = csr_array(block_diag([upward_edges(side) for side in self.sides]))
        if self.target is None:
            return edges
        names = [" ".join(split_words(label)) for label in self._joined(lambda side: side.labels)]
        offset = len(self.source)
        first_named = {name: v for v, name in reversed(list(enumerate(names[:offset]))) if name}
        partners = np.array([first_named.get(name, -1) for name in names[offset:]], dtype=np.intp)
        bridged = np.flatnonzero(partners >= 0)
        return edges + from_entries(bridged + offset, partners[bridged], edges.shape)

    def depth_first_labels(self) -> Floats:
        """Return each source vertex's place, from 0 to 1, in a depth-first walk down the hierarchy.

        Every subtree gets one stretch of numbers, so near labels mean near concepts.
        """
        size = len(self.source)
        parents = self.source.matrix(Relation.PARENT, Relation.TYPE)
        children = csr_array(parents.T)
        children.sort_indices()
        starts, below = children.indptr.tolist(), children.indices.tolist()
        # Roots first. The other vertices start a walk only if a cycle hides them from every root.
        pending = np.lexsort((np.diff(parents.indptr) > 0, self.families[:size]))[::-1].tolist()
        places: dict[int, int] = {}
        while pending:
            if (vertex := pending.pop()) not in places:
                places[vertex] = len(places)
                pending += reversed(below[starts[vertex] : starts[vertex + 1]])
        labels = np.full(self.size, np.nan)
        walked = np.fromiter(places, np.intp, size)
        walked = walked[self.families[walked] != LEFT_OUT]
        labels[walked] = np.linspace(0, 1, len(walked))
        return labels

    def _joined(self, column: Callable[..., Any]) -> Any:
        return np.concatenate([column(side) for side in self.sides])
