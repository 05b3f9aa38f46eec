"""Ontology alignment, similarity and relatedness with a ranking SVM, from RDF to RDF."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontorank.adapters.version import VERSION as __version__  # noqa: F401
from ontorank.adapters.writers.renderers import RENDERERS as _RENDERERS

if TYPE_CHECKING:
    from ontorank.adapters.errors import OntorankError as OntorankError
    from ontorank.adapters.errors import OntorankWarning as OntorankWarning
    from ontorank.adapters.links import Links as Links
    from ontorank.adapters.ontology import Ontology as Ontology
    from ontorank.adapters.readers.load import load as load
    from ontorank.adapters.runtime.cluster import cluster as cluster
    from ontorank.alignment.aligner import align as align
    from ontorank.alignment.review.explanation import explain as explain
    from ontorank.curation.check import check as check
    from ontorank.evaluation.evaluate import evaluate as evaluate
    from ontorank.learning.ranksvm import RankSVM as RankSVM
    from ontorank.learning.vectorizer import VertexVectorizer as VertexVectorizer
    from ontorank.relatedness.relate import relate as relate
    from ontorank.similarity.genes.compare import gene_matrix as gene_matrix
    from ontorank.similarity.genes.compare import genes as genes
    from ontorank.similarity.reduction.reduce import reduce as reduce
    from ontorank.similarity.similar import similar as similar
    from ontorank.similarity.similar import term_matrix as term_matrix
    from ontorank.similarity.terms import TermSpace as TermSpace
    from ontorank.term_mapping.mapper import TermMapper as TermMapper
    from ontorank.term_mapping.mapper import map_terms as map_terms

# Imported on first use: a command, or an rdflib query, pays only for what it calls.
_MODULE_OF = {
    "cluster": "adapters.runtime.cluster",
    "OntorankError": "adapters.errors",
    "OntorankWarning": "adapters.errors",
    "Links": "adapters.links",
    "Ontology": "adapters.ontology",
    "load": "adapters.readers.load",
    "align": "alignment.aligner",
    "explain": "alignment.review.explanation",
    "check": "curation.check",
    "evaluate": "evaluation.evaluate",
    "RankSVM": "learning.ranksvm",
    "VertexVectorizer": "learning.vectorizer",
    "relate": "relatedness.relate",
    "gene_matrix": "similarity.genes.compare",
    "genes": "similarity.genes.compare",
    "reduce": "similarity.reduction.reduce",
    "similar": "similarity.similar",
    "term_matrix": "similarity.similar",
    "TermSpace": "similarity.terms",
    "map_terms": "term_mapping.mapper",
    "TermMapper": "term_mapping.mapper",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ontorank' has no attribute {name!r}")
    return getattr(import_module(f"ontorank.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _rendered(name: str, result: object) -> str:
    return str(getattr(import_module("ontorank.reports.report"), name)(result))


_RENDERERS[".html"] = lambda result: _rendered("report", result)
_RENDERERS["figures"] = lambda result: _rendered("figures", result)
