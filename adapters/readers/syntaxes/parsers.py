"""Each syntax's parser, imported when it is first needed."""

from importlib import import_module

from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax

# Each is a module of this package, with `read_<module>(document, need)`.
_MODULES = {
    Syntax.RDF_XML: "rdf",
    Syntax.TURTLE: "rdf",
    Syntax.N_TRIPLES: "rdf",
    Syntax.TRIG: "rdf",
    Syntax.N_QUADS: "rdf",
    Syntax.JSON_LD: "rdf",
    Syntax.OWL_XML: "owl",
    Syntax.FUNCTIONAL: "owl",
    Syntax.MANCHESTER: "owl",
    Syntax.OBO: "obo",
    Syntax.OBO_GRAPHS: "obo_graphs",
    Syntax.URDF: "urdf",
}


def parse(document: Document, need: Need = Need.GRAPH) -> Triples:
    name = _MODULES[document.syntax]
    return getattr(import_module(f"{__package__}.{name}"), f"read_{name}")(document, need)
