"""The source ontology's file, as far as saving a copy of it or importing it needs."""

import os
import warnings
from pathlib import Path
from typing import NamedTuple

from ontorank.adapters.endpoints.address import as_endpoint
from ontorank.adapters.errors import OntorankWarning, OutputError
from ontorank.adapters.iris.link_vocabulary import OWL, legal_iri
from ontorank.adapters.readers.imports import imported_by
from ontorank.adapters.readers.locations import is_web_url, local_path
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax, as_document
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.runtime.files import file_iri, read_bytes
from ontorank.adapters.writers.triples import IMPORTS, ONTOLOGY, TYPE, Description, Triple


class SourceFile(NamedTuple):
    """An ontology file that has been read, from this machine or from the web."""

    document: Document
    text: bytes  # what lines are added to; the bytes as they were stored, where that is possible
    path: Path | None

    @classmethod
    def of(cls, source: object) -> "SourceFile":
        check_is_file(source)
        if (path := local_path(source)) is None:
            from ontorank.adapters.readers.download import download

            document = download(str(source))
            return cls(document, document.data, None)
        data = read_bytes(path)
        document = as_document(data, str(source), file_iri(path))
        # XML keeps its entities and its encoding, unless that is UTF-16: what we add is ASCII.
        is_raw = document.syntax in (Syntax.RDF_XML, Syntax.OWL_XML) and b"\0" not in data
        is_raw |= document.syntax == Syntax.OBO
        is_raw |= len(data) > len(document.data) and data.replace(b"\r\n", b"\n") == document.data
        return cls(document, data if is_raw else document.data, path)

    def property_declarations(self) -> list[Triple]:
        """List the imports and the object and data properties of the file and its imports."""
        main = parse(self.document)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OntorankWarning)  # reading it has said what is missing
            graphs = [main, *imported_by(main, [], self.document.source, self.path, network=False)]
        found = [("", IMPORTS, f"<{iri}>") for graph in graphs for iri in graph.imports()]
        for graph in graphs:
            nodes = list(graph.numbers)
            for kind in (OWL + "ObjectProperty", OWL + "DatatypeProperty"):
                found += [(f"<{nodes[n]}>", TYPE, f"<{kind}>") for n in graph.instances(kind)]
        return found

    def imported_as(self, ontology_iri: str) -> Description:
        """Describe a new ontology that imports this one, by its IRI or else by its location."""
        name = next(iter(parse(self.document).ontology_names()), self.document.base)
        return f"<{ontology_iri}>", ((TYPE, ONTOLOGY), (IMPORTS, f"<{legal_iri(name)}>"))


def check_is_file(source: object) -> None:
    """Raise OutputError unless the source is a file, which can be copied or imported."""
    if source is None:
        raise OutputError("this job has no source ontology to save; use -o for the links alone")
    if as_endpoint(source) or not (is_web_url(source) or isinstance(source, str | os.PathLike)):
        raise OutputError(
            "the source is no file, so it cannot be saved or imported: "
            "write into it, or use -o for the links alone"
        )
