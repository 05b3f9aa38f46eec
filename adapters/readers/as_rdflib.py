"""Any source that ontorank reads is put here into an rdflib graph, to be queried."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import pyoxigraph
from rdflib import XSD, BNode, Graph, Literal, URIRef

from ontorank.adapters.iris.link_vocabulary import legal_iri
from ontorank.adapters.iris.vocabulary import BLANK, OWL
from ontorank.adapters.readers.interpret.triples import Triples
from ontorank.adapters.readers.load import open_document, read_source
from ontorank.adapters.readers.syntaxes.documents import Syntax
from ontorank.adapters.readers.syntaxes.mending import legal_tag
from ontorank.adapters.readers.syntaxes.obo import read_whole_obo
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.readers.syntaxes.rdf import FORMATS, collect_quads
from ontorank.adapters.runtime.progress import working


def add_source(graph: Graph, source: str) -> None:
    """Add all triples of an RDF file, or those that ontorank reads from any other source."""
    document = open_document(source)
    with working("filling the graph"):
        if not document:
            add_triples(graph, read_source(source)[0])
        elif document.syntax in FORMATS:
            node = cache(_from_oxigraph)  # so that a blank node's label stands for one new node
            statements, prefixes = collect_quads(
                document, lambda quads: [(node(s), node(p), node(o)) for s, p, o, _ in quads]
            )
            add_statements(graph, statements, prefixes)
        else:
            read = read_whole_obo if document.syntax == Syntax.OBO else parse
            add_triples(graph, read(document))


def add_triples(graph: Graph, triples: Triples) -> None:
    add_statements(graph, _statements(triples), triples.prefixes)


def add_statements(graph: Graph, statements: Iterable[Any], prefixes: Mapping[str, str]) -> None:
    graph.store.addN((s, p, o, graph) for s, p, o in statements)
    for prefix, namespace in prefixes.items():
        if " " not in prefix:
            graph.bind(prefix, namespace, override=False)


def _statements(triples: Triples) -> Iterator[Any]:
    nodes = [BNode() if n.startswith(BLANK) else URIRef(legal_iri(n)) for n in triples.numbers]
    for name in triples.links:
        predicate = URIRef(legal_iri(name))
        yield from ((nodes[s], predicate, nodes[o]) for s, o in triples.pairs(name).tolist())
    for name in triples.literals:
        predicate = URIRef(legal_iri(name))
        literal: Any = cache(_flag if name == OWL + "deprecated" else _literal)
        for owner, text, language in zip(*triples.texts(name), strict=True):
            if text.strip():
                yield nodes[owner], predicate, literal(text.strip(), language or None)


def _literal(text: str, language: str | None, datatype: str | None = None) -> Literal:
    try:
        return Literal(text, language, datatype)
    except ValueError:  # rdflib refuses a tag such as en_US, which XML files may have
        return Literal(text, legal_tag(language or ""))


def _flag(text: str, _language: None) -> Literal:
    return Literal(text.lower() in ("true", "1"))


def _from_oxigraph(node: Any) -> Any:
    if isinstance(node, pyoxigraph.NamedNode):
        return URIRef(legal_iri(node.value))
    if not isinstance(node, pyoxigraph.Literal):
        return BNode()
    is_plain = node.language or node.datatype.value == str(XSD.string)
    return _literal(node.value, node.language, None if is_plain else node.datatype.value)
