"""A file's statements as N-Quads text, which is quick to search, compare and convert."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, canonicalize

from pyoxigraph import Literal, NamedNode, RdfFormat, parse, serialize

from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.rdf import FORMATS, open_quads
from ontorank.adapters.writers.triples import Triple, text_of

# A blank node begins its line or follows the last quotation mark, so it is never within a literal.
_BLANK = re.compile(rb'(_:(?:(?<=\n_:)|(?<=^_:)|(?<= _:)(?=[^"\n]*+\n))\S+)')
_TRIPLE = re.compile(
    r'^(<[^>]*>|_:\S+) (<[^>]*>) (<<\(.*\)>>|<[^>]*>|_:\S+|".*"(?:\^\^<[^>]*>|@\S+)?) \.$', re.M
)
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]|<oxprefix: ")
_MARKUP = re.compile(rb'(?<=> )".*rdf-syntax-ns#.*"(?=\^\^<[^>]*#XMLLiteral> \.\n)')
_DECLARED_TWICE = re.compile(r'(( xmlns[\w:.-]*=)"[^"]*"[^<>]*)\2"[^"]*"')
_HEAD_BYTES = 8192  # enough for the root element, which declares the namespaces


class LossError(Exception):
    """The file cannot be saved without losing something. The message gives the cause."""


class Quads(NamedTuple):
    """The statements and the prefixes of an RDF document."""

    text: bytes  # in the file's order, with blank nodes numbered as they come
    prefixes: Mapping[str, str]

    @classmethod
    def of(cls, document: Document) -> "Quads":
        with open_quads(document) as parser:
            text = serialize(parser, format=RdfFormat.N_QUADS) or b""
        text = text.replace(b'"@ .\n', b'" .\n')  # from xml:lang="", which means no language
        prefixes = parser.prefixes
        if document.syntax == Syntax.RDF_XML:  # whose parser forgets them as their element ends
            head = document.data[:_HEAD_BYTES].decode(errors="ignore")
            prefixes = dict(re.findall(r"""xmlns(?::(\w+))?=["']([^"'&]+)["']""", head))
            if b"#XMLLiteral> ." in text:
                text = _MARKUP.sub(_canonical, text)
        return cls(renumbered(text, b"b"), prefixes)


def _canonical(markup: re.Match[bytes]) -> bytes:
    """Put an XML literal in canonical form.

    Oxigraph gives it all the document's namespaces, even those that it declares already.
    """
    text = text_of(markup[0].decode())
    while (shorter := _DECLARED_TWICE.sub(r"\1", text)) != text:
        text = shorter
    try:
        return str(Literal(canonicalize(f"<x>{text}</x>", with_comments=True)[3:-4])).encode()
    except ParseError:
        return markup[0]


def renumbered(text: bytes, stem: bytes) -> bytes:
    """Label the blank nodes with `stem` and a number, in order of appearance."""
    pieces = _BLANK.split(text)
    labels = {old: b"_:%s%d" % (stem, n) for n, old in enumerate(dict.fromkeys(pieces[1::2]))}
    pieces[1::2] = map(labels.__getitem__, pieces[1::2])
    return b"".join(pieces)


def fingerprint(text: bytes) -> str:
    """Return a text's length and hash, which show whether a longer text begins with it."""
    return f"{len(text)}:{sha256(text).hexdigest()[:32]}"


def default_graph(text: bytes) -> list[Triple]:
    """List the triples of N-Quads text that are in no named graph."""
    return _TRIPLE.findall(text.decode())


def lacking(text: bytes, other: bytes) -> bytes:
    """The statements that `other` does not make. Those that share blank nodes go together."""
    shapes = set(map(_shape, _connected(other)))
    return b"".join(b"".join(lines) for lines in _connected(text) if _shape(lines) not in shapes)


def _shape(lines: list[bytes]) -> tuple[bytes, ...]:
    return tuple(sorted(_BLANK.sub(b"_:", line) for line in lines))


def _connected(text: bytes) -> Iterator[list[bytes]]:
    from scipy.cluster.hierarchy import DisjointSet

    nodes = DisjointSet(_BLANK.findall(text))
    with_blanks = []
    for line in text.splitlines(keepends=True):
        if not (labels := _BLANK.findall(line)):
            yield [line]
            continue
        with_blanks.append((labels[0], line))
        for label in labels[1:]:
            nodes.merge(labels[0], label)
    groups = defaultdict(list)
    for label, line in with_blanks:
        groups[nodes[label]].append(line)
    yield from groups.values()


def converted(quads: Quads, syntax: Syntax) -> bytes:
    """Write statements in an RDF syntax, or raise LossError if it cannot hold them all."""
    to = FORMATS[syntax]
    # JSON-LD would take an IRI whose scheme is a prefix for a prefixed name.
    prefixes = {} if syntax == Syntax.JSON_LD else _valid(quads.prefixes)
    try:
        statements = parse(quads.text, RdfFormat.N_QUADS, lenient=True)
        data = serialize(statements, format=to, prefixes=prefixes) or b""
    except SyntaxError:
        raise LossError("an IRI or a language tag in it is not valid") from None
    except (OSError, ValueError) as error:
        raise LossError(str(error)) from None
    if syntax != Syntax.RDF_XML:
        return data
    if _NOT_IN_XML.search(data):
        raise LossError("XML cannot hold its control characters, or the name of a property")
    return data.replace(b"\r", b"&#13;")  # which XML parsers would read as a line feed


def _valid(prefixes: Mapping[str, str]) -> dict[str, str]:
    valid = {}
    for name, iri in prefixes.items():
        with suppress(ValueError):
            if re.fullmatch(r"(?!xml)([A-Za-z][\w-]*)?", name):
                valid[name] = NamedNode(iri).value
    return valid
