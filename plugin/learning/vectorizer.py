"""Vertex vectors as a scikit-learn transformer."""

from typing import Self

from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ontorank.adapters.readers.load import OntologySource, load
from ontorank.adapters.vectors import vertex


class VertexVectorizer(TransformerMixin, BaseEstimator):
    """Turns an ontology into one sparse unit row per entity, in the order of `Ontology.iris`.

    `fit` learns how rare each word and ancestor is. Any ontology can then be transformed into
    the same `dimensions` columns. `graph_share` is the part of a cosine that comes from the
    entities' places in the graph; the rest comes from their text.
    """

    def __init__(
        self, dimensions: int = vertex.DIMENSIONS, graph_share: float = vertex.GRAPH_SHARE
    ) -> None:
        self.dimensions = dimensions
        self.graph_share = graph_share

    def fit(self, X: OntologySource, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: OntologySource, y: object = None) -> csr_array:
        if self.dimensions < 2 or not 0 <= self.graph_share <= 1:
            raise ValueError("dimensions must be at least 2, and graph_share within [0, 1]")
        counts = vertex.vertex_counts(load(X), self.dimensions)
        self.rarity_ = vertex.column_idf([counts])
        return vertex.weigh(counts, self.rarity_, self.graph_share)

    def transform(self, X: OntologySource) -> csr_array:
        check_is_fitted(self)
        counts = vertex.vertex_counts(load(X), self.dimensions)
        return vertex.weigh(counts, self.rarity_, self.graph_share)
