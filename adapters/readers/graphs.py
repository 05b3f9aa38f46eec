"""Graphs that live in this process: rdflib's, and owlready2's."""

from typing import Any

from ontorank.adapters.readers.triples import Triples
from ontorank.adapters.readers.vocabulary import BLANK


def read_rdflib(graph: Any) -> Triples:
    from rdflib import BNode, Literal

    def name(node: Any) -> str:
        return BLANK + str(node) if isinstance(node, BNode) else str(node)

    triples = Triples.from_rows(
        (name(s), str(p), name(o), (o.language or "") if isinstance(o, Literal) else None)
        for s, p, o in graph.triples((None, None, None))
    )
    triples.prefixes = {prefix: str(namespace) for prefix, namespace in graph.namespaces()}
    return triples
