"""The heat kernel exp(−tL) of a graph. It is applied to vectors, and never formed in full."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import LinearOperator, expm_multiply

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.vectors.vertex import upward_edges
from ontorank.learning.solver.kernels import Matrix
from ontorank.learning.solver.solving import Basis
from ontorank.learning.solver.spaces import KernelSpace

DEFAULT_TIME = 3.0
_MAX_FORMED_CELLS = 1 << 21  # up to here, the training vertices' columns are computed once


class Heat:
    """The heat kernel of an ontology or adjacency matrix, whose directions are ignored.

    L is the normalised Laplacian. Its norm, and so the cost, is bounded however large the hubs are.
    """

    def __init__(self, graph: Any, time: float) -> None:
        adjacency: Matrix = upward_edges(graph) if isinstance(graph, Ontology) else graph
        edges: Matrix = csr_array(adjacency, dtype=np.float64)
        are_weights = (edges.data >= 0) & (edges.data < np.inf)
        if edges.shape[0] != edges.shape[-1] or not are_weights.all():
            raise InputError("graph", "must be a square matrix of finite, non-negative weights")
        undirected: Matrix = laplacian(edges.maximum(edges.T), normed=True)
        self.generator = csr_array(-time * undirected)
        self.size = int(edges.shape[0])

    def flow(self, vertices: Ints, amounts: Floats) -> Floats:
        """Return Σ amounts[i] · K(vertices[i], ·) on every vertex, for each column of amounts."""
        return expm_multiply(self.generator, self.by_vertex(vertices, amounts))

    def by_vertex(self, vertices: Ints, amounts: Floats) -> Floats:
        """Return the sum of the amounts on each vertex of the graph."""
        sums = np.zeros((self.size, *amounts.shape[1:]))
        np.add.at(sums, vertices, amounts)
        return sums

    def basis(self, vertices: Ints) -> Basis[Floats]:
        """Return the basis of these training vertices, whose function is f on every vertex."""
        count = len(vertices)
        if count * self.size <= _MAX_FORMED_CELLS:
            sources = np.zeros((self.size, count))
            sources[vertices, np.arange(count)] = 1
            columns = expm_multiply(self.generator, sources)
            return Basis(KernelSpace(columns[vertices]), columns.dot)
        gram = LinearOperator(
            (count, count), lambda point: self.flow(vertices, point)[vertices], dtype=np.float64
        )
        return Basis(KernelSpace(gram), lambda point: self.flow(vertices, point))
