"""Vertex vectors as a scikit-learn transformer."""

from dataclasses import dataclass
from typing import Self

from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ontorank.adapters.readers.load import OntologySource, load
from ontorank.adapters.vectors import vertex


@dataclass(eq=False, repr=False)
class VertexVectorizer(TransformerMixin, BaseEstimator):
    """Turns an ontology into one sparse unit row per entity, in the order of `Ontology.iris`.

    Parameters
    ----------
    dimensions : int
        The number of columns that words and ancestors are hashed into.
    graph_share : float
        The share of a cosine that comes from the entities' places in the graph. The rest comes
        from their text.

    Attributes
    ----------
    idf_ : ndarray
        Each column's inverse document frequency in the fitted ontology.

    Examples
    --------
    >>> vectorizer = VertexVectorizer(dimensions=1024).fit("humanoid-a")
    >>> vectorizer.transform("humanoid-b").shape[1]
    1024
    >>> vectors = vectorizer.fit_transform("humanoid-b")
    >>> round(float(vectors[[0]].power(2).sum()), 3)
    1.0
    """

    dimensions: int = vertex.DIMENSIONS
    graph_share: float = vertex.GRAPH_SHARE

    def fit(self, X: OntologySource, y: object = None) -> Self:
        """Learn how rare each word and ancestor is.

        Parameters
        ----------
        X : Ontology, path, URL or graph
            Anything that `ontorank.load` takes.
        y : None
            Ignored, as by other transformers.

        Returns
        -------
        VertexVectorizer
            The fitted transformer itself.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: OntologySource, y: object = None) -> csr_array:
        """Fit to an ontology and return its vectors, reading it only once.

        Parameters
        ----------
        X : Ontology, path, URL or graph
            Anything that `ontorank.load` takes.
        y : None
            Ignored, as by other transformers.

        Returns
        -------
        csr_array
            One row of unit length for each entity.
        """
        if self.dimensions < 2 or not 0 <= self.graph_share <= 1:
            raise ValueError("dimensions must be at least 2, and graph_share within [0, 1]")
        counts = vertex.vertex_counts(load(X), self.dimensions)
        self.idf_ = vertex.column_idf([counts])
        return vertex.weigh(counts, self.idf_, self.graph_share)

    def transform(self, X: OntologySource) -> csr_array:
        """Return the vectors of any ontology, in the fitted columns.

        Parameters
        ----------
        X : Ontology, path, URL or graph
            Anything that `ontorank.load` takes.

        Returns
        -------
        csr_array
            One row of unit length for each entity.
        """
        check_is_fitted(self)
        counts = vertex.vertex_counts(load(X), self.dimensions)
        return vertex.weigh(counts, self.idf_, self.graph_share)
