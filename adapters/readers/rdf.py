"""The RDF syntaxes, through Oxigraph's parsers."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from pyoxigraph import Literal, NamedNode, QuadParser, RdfFormat, parse

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.documents import Document, Syntax
from ontorank.adapters.readers.triples import Triples

FORMATS = {
    Syntax.RDF_XML: RdfFormat.RDF_XML,
    Syntax.TURTLE: RdfFormat.TURTLE,
    Syntax.N_TRIPLES: RdfFormat.N_TRIPLES,
    Syntax.TRIG: RdfFormat.TRIG,
    Syntax.N_QUADS: RdfFormat.N_QUADS,
    Syntax.JSON_LD: RdfFormat.JSON_LD,
}


@contextmanager
def open_quads(document: Document) -> Iterator[QuadParser]:
    """Stream a document's quads. The parser has its `prefixes` once they have been read."""
    try:
        yield parse(
            BytesIO(document.data), FORMATS[document.syntax], base_iri=document.base, lenient=True
        )
    except SyntaxError as error:
        raise InputError(document.source, f"not valid {document.syntax}: {error.msg}") from None


def read_rdf(document: Document) -> Triples:
    with open_quads(document) as quads:
        triples = Triples.from_rows(
            (_name(s), p.value, o.value, o.language or "")
            if type(o) is Literal
            else (_name(s), p.value, _name(o), None)
            for s, p, o, _ in quads
        )
        triples.prefixes = quads.prefixes
    return triples


def _name(node: Any) -> str:
    return node.value if type(node) is NamedNode else str(node)
