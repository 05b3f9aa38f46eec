"""A file's content as plain UTF-8, with its syntax."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.syntaxes.detection import Syntax as Syntax
from ontorank.adapters.readers.syntaxes.detection import is_xml, text_syntax, xml_syntax
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml
from ontorank.adapters.runtime.files import PathLike, decode, read_bytes

_CHUNK_BYTES = 1 << 18
_MULTILINE_LITERALS = (Syntax.TURTLE, Syntax.TRIG)


class Document(NamedTuple):
    data: bytes  # UTF-8; XML has no DTD left
    syntax: Syntax
    source: str  # for messages
    base: str  # for relative IRIs


def read_document(path: PathLike) -> Document:
    return as_document(read_bytes(path), str(path), Path(path).absolute().as_uri())


def as_document(data: bytes, source: str, base: str) -> Document:
    if data.startswith(b"PK\x03\x04"):
        raise InputError(source, "a zip archive: unpack it first")
    data = _as_utf8(data, source).removeprefix(codecs.BOM_UTF8)
    if is_xml(data, source):
        data, root = plain_xml(_with_line_feeds(data), source)
        return Document(data, xml_syntax(root.name, root.declares_rdf, source), source, base)
    syntax = text_syntax(data, source)
    if syntax not in _MULTILINE_LITERALS:
        data = _with_line_feeds(data)
    return Document(data, syntax, source, base)


def _with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _as_utf8(data: bytes, source: str) -> bytes:
    """The parsers take bytes, so UTF-8 is checked piece by piece, and not decoded and kept."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _CHUNK_BYTES):
            decoder.decode(data[start : start + _CHUNK_BYTES])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        declared = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf))([\w-]+)""", data)
        try:
            return (
                data.decode(declared[1].decode()) if declared else decode(data, source)
            ).encode()
        except (LookupError, UnicodeError):
            raise InputError(source, "not in the encoding that it declares") from None
    return decode(data, source).encode() if b"\0" in data else data
