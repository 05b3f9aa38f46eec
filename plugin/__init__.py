"""Ontology alignment, similarity and relatedness with a ranking SVM, from RDF to RDF."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontorank.adapters.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from ontorank.adapters.errors import OntorankError as OntorankError
    from ontorank.adapters.errors import OntorankWarning as OntorankWarning
    from ontorank.adapters.links import Links as Links
    from ontorank.adapters.ontology import Ontology as Ontology

# Imported on first use: a command, or an rdflib query, pays only for what it calls.
_MODULE_OF = {
    "align": "alignment.aligner",
    "gene_matrix": "similarity.genes",
    "term_matrix": "similarity.similar",
    "TermSpace": "similarity.terms",
    "cluster": "adapters.cluster",
    "evaluate": "evaluation.evaluate",
    "explain": "alignment.explanation",
    "genes": "similarity.genes",
    "load": "adapters.readers.load",
    "relate": "relatedness.relate",
    "similar": "similarity.similar",
    "RankSVM": "learning.ranksvm",
    "VertexVectorizer": "learning.vectorizer",
    "Links": "adapters.links",
    "Ontology": "adapters.ontology",
    "OntorankError": "adapters.errors",
    "OntorankWarning": "adapters.errors",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ontorank' has no attribute {name!r}")
    return getattr(import_module(f"ontorank.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
