"""The parsers behind `Graph.parse(..., format="obo")` and `format="sssom"`."""

from typing import Any

from rdflib import Graph
from rdflib.parser import InputSource, Parser

from ontorank.adapters.readers.as_rdflib import add_statements, add_triples
from ontorank.adapters.readers.locations import local_path
from ontorank.adapters.readers.syntaxes.documents import as_document
from ontorank.adapters.runtime.files import decode


class OboParser(Parser):
    def parse(self, source: InputSource, sink: Graph, **_: Any) -> None:
        from ontorank.adapters.readers.syntaxes.obo import read_whole_obo

        data, name = _content(source)
        add_triples(sink, read_whole_obo(as_document(data, name, base="")))


class SssomParser(Parser):
    def parse(self, source: InputSource, sink: Graph, **_: Any) -> None:
        from ontorank.adapters.mappings.sssom_rdflib import sssom_triples

        data, name = _content(source)
        add_statements(sink, *sssom_triples(decode(data, name), name, local_path(name)))


def _content(source: InputSource) -> tuple[bytes, str]:
    stream: Any = source.getByteStream()
    data = stream.read()
    name = source.getSystemId() or source.getPublicId() or "the data"
    return data.encode() if isinstance(data, str) else data, str(name)
