"""A document is handed to the parser of its syntax, which is imported when it is first needed."""

from importlib import import_module

from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax

# Each is a module of this package with a function `read_<module>(document, need)`.
# The syntaxes that are not listed are those of RDF.
_MODULES = {
    Syntax.OWL_XML: "owl",
    Syntax.FUNCTIONAL: "owl",
    Syntax.MANCHESTER: "owl",
    Syntax.OBO: "obo",
    Syntax.OBO_GRAPHS: "obo_graphs",
    Syntax.URDF: "urdf",
}


def parse(document: Document, need: Need = Need.GRAPH, cores: int = 1) -> Triples:
    if cores > 1 and document.syntax == Syntax.RDF_XML:
        from ontorank.adapters.readers.syntaxes.xml_parts import read_in_parts

        return read_in_parts(document, need, cores)
    name = _MODULES.get(document.syntax, "rdf")
    return getattr(import_module(f"{__package__}.{name}"), f"read_{name}")(document, need)
