"""A file's content as plain UTF-8, and the syntax that the content shows."""

import re
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ontorank.adapters.errors import InputError
from ontorank.adapters.files import PathLike, decode, read_bytes
from ontorank.adapters.readers.plain_xml import plain_xml


class Syntax(StrEnum):
    RDF_XML = "RDF/XML"
    TURTLE = "Turtle"
    N_TRIPLES = "N-Triples"
    TRIG = "TriG"
    N_QUADS = "N-Quads"
    JSON_LD = "JSON-LD"
    OWL_XML = "OWL/XML"
    FUNCTIONAL = "Functional syntax"
    MANCHESTER = "Manchester syntax"
    OBO = "OBO"
    OBO_GRAPHS = "OBO Graphs JSON"
    URDF = "URDF"


class Document(NamedTuple):
    data: bytes  # UTF-8; XML has no DTD left
    syntax: Syntax
    source: str  # for messages
    base: str  # for relative IRIs


def read_document(path: PathLike) -> Document:
    return as_document(read_bytes(path), str(path), Path(path).absolute().as_uri())


def as_document(data: bytes, source: str, base: str) -> Document:
    if not data.isascii():
        data = decode(data, source).encode()
    if not data.strip():
        raise InputError(source, "the file is empty")
    if re.match(rb"\s*<(\?xml|!|[\w:]+\s+[\w:]+=)", data):
        data, root = plain_xml(data, source)
        return Document(data, Syntax.RDF_XML, source, base)
    if re.search(rb"^(format-version:|\[Term\])", data[:9999], re.M):
        return Document(data, Syntax.OBO, source, base)
    return Document(data, Syntax.TURTLE, source, base)
