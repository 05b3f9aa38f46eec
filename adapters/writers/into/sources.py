"""The file behind an ontology argument, as far as writing needs to know it."""

import os
import warnings
from pathlib import Path
from typing import NamedTuple

from ontorank.adapters.endpoints.address import as_endpoint
from ontorank.adapters.errors import OntorankWarning, OutputError
from ontorank.adapters.iris.link_vocabulary import OWL
from ontorank.adapters.readers.imports import imported_by
from ontorank.adapters.readers.locations import is_web_url, local_path
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax, as_document
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.writers.triples import IMPORTS, TYPE, Triple


class SourceFile(NamedTuple):
    document: Document
    text: bytes  # to add lines to; empty if that cannot be done
    path: Path | None

    @classmethod
    def of(cls, source: object) -> "SourceFile":
        check_is_file(source)
        if (path := local_path(source)) is None:
            from ontorank.adapters.readers.download import download

            document = download(str(source))
            return cls(document, document.data, None)
        data = read_bytes(path)
        document = as_document(data, str(source), path.absolute().as_uri())
        # XML keeps its entities and its encoding, unless that is UTF-16: what we add is ASCII.
        is_raw = document.syntax in (Syntax.RDF_XML, Syntax.OWL_XML) and b"\0" not in data
        return cls(document, data if is_raw else document.data, path)

    def property_declarations(self) -> list[Triple]:
        """The imports, and the object and data properties of the file and of all it imports."""
        main = parse(self.document)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OntorankWarning)  # reading it has said what is missing
            graphs = [main, *imported_by(main, [], self.document.source, self.path, network=False)]
        declarations = []
        for graph in graphs:
            nodes = list(graph.numbers)
            declarations += [("", IMPORTS, f"<{iri}>") for iri in graph.imports()]
            for kind in (OWL + "ObjectProperty", OWL + "DatatypeProperty"):
                declarations += [
                    (f"<{nodes[n]}>", TYPE, f"<{kind}>") for n in graph.instances(kind)
                ]
        return declarations


def check_is_file(source: object) -> None:
    if source is None:
        raise OutputError("this job has no source ontology to save; use -o for the links alone")
    if as_endpoint(source) or not (is_web_url(source) or isinstance(source, str | os.PathLike)):
        raise OutputError(
            "the source is no file, so it cannot be saved or imported: "
            "write into it, or use -o for the links alone"
        )
