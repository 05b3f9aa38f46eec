"""A file's statements as N-Quads text, which is quick to search, compare and convert."""

import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, canonicalize

from pyoxigraph import Literal, NamedNode, RdfFormat, parse, serialize

from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.rdf import FORMATS, collect_quads
from ontorank.adapters.writers.triples import Triple, text_of

# A blank node begins its line or follows the last quotation mark, so it is never within a literal.
_BLANK = re.compile(rb'(_:(?:(?<=\n_:)|(?<=^_:)|(?<= _:)(?=[^"\n]*+\n))\S+)')
_TRIPLE = re.compile(
    r'^(<[^>]*>|_:\S+) (<[^>]*>) (<<\(.*\)>>|<[^>]*>|_:\S+|".*"(?:\^\^<[^>]*>|@\S+)?) \.$', re.M
)
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]|<oxprefix: ")
_MARKUP = re.compile(rb'(?<=> )".*rdf-syntax-ns#.*"(?=\^\^<[^>]*#XMLLiteral> \.\n)')
_DECLARED_TWICE = re.compile(r'(( xmlns[\w:.-]*=)"[^"]*"[^<>]*)\2"[^"]*"')
_IRI = re.compile(rb'"(?:[^"\\]++|\\.)*+"|<([^<>]*+)>')  # or a literal, which is passed over
_XML_NAME = re.compile(rb"^\S+ <(?:[^>]*-ns#type> <)?([^>]*)>", re.M)  # a property or a type
_RELATIVE = b"x-ontorank-relative:"  # makes a relative IRI absolute, as the serializer demands
TURTLE_FAMILY = (Syntax.TURTLE, Syntax.TRIG)
_HEAD_BYTES = 8192  # enough for the root element, which declares the namespaces


class LossError(Exception):
    """The file cannot be saved without losing something. The message gives the cause."""


class Quads(NamedTuple):
    """The statements and the prefixes of an RDF document."""

    text: bytes  # in the file's order, with blank nodes numbered as they come
    prefixes: Mapping[str, str]

    @classmethod
    def of(cls, document: Document) -> "Quads":
        text, prefixes = collect_quads(
            document, lambda quads: serialize(quads, format=RdfFormat.N_QUADS) or b""
        )
        text = text.replace(b'"@ .\n', b'" .\n')  # from xml:lang="", which means no language
        if document.syntax == Syntax.RDF_XML:  # whose parser forgets them as their element ends
            head = document.data[:_HEAD_BYTES].decode(errors="ignore")
            prefixes = dict(re.findall(r"""xmlns(?::(\w+))?=["']([^"'&]+)["']""", head))
            if b"#XMLLiteral> ." in text:
                text = _MARKUP.sub(_canonical, text)
        return cls(renumbered(text, b"b"), prefixes)

    def iris(self) -> list[str]:
        """List the IRIs in order, each as often as it occurs."""
        return [iri.decode() for iri in _IRI.findall(self.text)]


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


def converted(quads: Quads, syntax: Syntax, references: Mapping[str, str]) -> bytes:
    """Write statements in an RDF syntax, or raise LossError if it cannot hold them all.

    The IRIs in `references` are spelled as it says, wherever the syntax allows a relative IRI.
    """
    to = FORMATS[syntax]
    # JSON-LD would take an IRI whose scheme is a prefix for a prefixed name.
    prefixes = {} if syntax == Syntax.JSON_LD else _valid(quads.prefixes)
    text = quads.text
    if references and syntax not in (Syntax.N_TRIPLES, Syntax.N_QUADS):
        prefixes = {name: iri for name, iri in prefixes.items() if not iri.startswith("file:")}
        names = set() if syntax in TURTLE_FAMILY else set(_XML_NAME.findall(text))
        spelled = {i.encode(): b"<%b%b>" % (_RELATIVE, r.encode()) for i, r in references.items()}
        text = _IRI.sub(lambda m: m[0] if m[1] in names else spelled.get(m[1], m[0]), text)
    try:
        statements = parse(text, RdfFormat.N_QUADS, lenient=True)
        data = serialize(statements, format=to, prefixes=prefixes) or b""
        data = data.replace(_RELATIVE, b"")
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
