"""One way in for every kind of ontology source."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from ontorank import ontologies
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.readers.documents import Syntax, read_document
from ontorank.adapters.readers.graphs import read_rdflib
from ontorank.adapters.readers.interpret import interpret
from ontorank.adapters.readers.obo import read_obo
from ontorank.adapters.readers.rdf import read_rdf

OntologySource: TypeAlias = Any


def load(source: OntologySource, **options: Any) -> Ontology:
    if isinstance(source, Ontology):
        return source
    if not isinstance(source, str | os.PathLike):
        return interpret(read_rdflib(source), "the graph", "rdflib")
    document = read_document(getattr(ontologies, "BUNDLED", {}).get(source, source))
    triples = (read_obo if document.syntax == Syntax.OBO else read_rdf)(document)
    return interpret(triples, str(source), document.syntax)


def load_all(sources: Iterable[OntologySource], **options: Any) -> list[Ontology]:
    return [load(source, **options) for source in sources]
