"""Forms that Protégé writes or opens, and our parsers refuse, are rewritten here.

A document is mended only after its parser has refused it, so valid files pay nothing. Its lines
keep their numbers, for the message if it is refused again.
"""

import re
from contextlib import suppress
from urllib.parse import quote, unquote, urljoin

from ontorank.adapters.iris.vocabulary import XSD
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.limits import OWL_TEXT, TURTLE_TEXT
from ontorank.adapters.readers.syntaxes.plain_xml import without_comments

_TAG_UP_TO = rb"""(<[^\s<>]++\s++(?:[^\s<>=]++=(?:"[^"<]*+"|'[^'<]*+')\s++)*?)"""
_RDF_XML_MENDS = (
    # The RDF of 1999 has attributes without a prefix.
    (_TAG_UP_TO + rb"(about|ID|resource|parseType)=", rb"\1rdf:\2="),
    # An identifier may not be an XML name, as with 3D_shape.
    (_TAG_UP_TO + rb"""rdf:ID=(["'])(?![A-Za-z_][\w.-]*+\2)""", rb"\1rdf:about=\2#"),
    (_TAG_UP_TO + rb"""rdf:nodeID=(["'])""", rb"\1rdf:nodeID=\2n"),
    (rb"""\srdf:parseType=["']Literal["'](?=\s*+(?:/>|>\s*+</))""", b""),
)
_TAG = r'(?<=")@(?P<tag>[\w-]++)'
_ODD_TURTLE_TAG = rb"""@(?<=["']@)(?![A-Za-z]++(?:-[A-Za-z0-9]++)*+(?![\w-]))([\w-]++)"""

_MASK = "%00"
# Brackets are legal only around an IPv6 address, and "#" only once.
_ILLEGAL_IN_IRI = re.compile(r"""(^[^/]*+//\[[\w:.]*+\])|[ |{}^`\\[\]#]|%(?![0-9A-Fa-f]{2})""")

# horned-owl refuses a property that is the inverse of an inverse. That gives no edge, so it goes.
_DOUBLE_INVERSE = {
    Syntax.FUNCTIONAL: r"InverseObjectProperties\((?=[^()]*ObjectInverseOf\()"
    r"(?:[^()]|\([^()]*+\))*+\)",
    Syntax.OWL_XML: r"<InverseObjectProperties>\s*+(?:<ObjectProperty [^<]*+)?<ObjectInverseOf>"
    r"(?:[^<]|</?Object)*+</InverseObjectProperties>",
}
_FRAME = (
    r"(?<!\S)(?:Class|(?:Object|Data|Annotation)Property|Individual|Datatype|SameIndividual"
    r"|DifferentIndividuals|(?:Equivalent|Disjoint)(?:Classes|Properties)):\s"
)
_WORD = r"""[^\s()[\]{},"<>=^#@]++"""
_PREFIX = r"Prefix\s*+[(:]\s*+(?P<prefix>[^\s:()]*+):\s*+=?\s*+<(?P<namespace>[^<>]*+)>"
_PLAIN_NAME = re.compile(r"\w[\w-]*+(?:\.[\w-]++)*+")
_ODD_NUMBER = re.compile(r"(?P<decimal>[+-]?(?:\d++\.|\.\d++))|(?P<float>[+-]?INF|NaN)f")


def mended_rdf(document: Document) -> bytes:
    """Mend the attributes of RDF/XML, or the language tags of Turtle and its relatives."""
    data = document.data
    if document.syntax == Syntax.RDF_XML:
        data = without_comments(data)
        for pattern, replacement in _RDF_XML_MENDS:
            data = re.sub(pattern, replacement, data)
    elif document.syntax != Syntax.JSON_LD and re.search(_ODD_TURTLE_TAG, data):
        data = re.sub(_ODD_TURTLE_TAG + b"|" + TURTLE_TEXT, _with_legal_tag, data)
    return data


def _with_legal_tag(token: re.Match[bytes]) -> bytes:
    return b"@" + legal_tag(token[1].decode()).encode() if token[1] else token[0]


def mended_owl(text: str, document: Document) -> str:
    """Mend the names, IRIs, numbers and language tags of an OWL syntax, and drop its rules."""
    syntax = document.syntax
    if syntax == Syntax.OWL_XML:
        return re.sub(_DOUBLE_INVERSE[syntax], lambda axiom: _line_breaks(axiom[0]), text)

    prefixes = dict(re.findall(_PREFIX, text))
    declared = set(re.findall(rf"{_FRAME}\s*+({_WORD})", text))
    own_iri = re.search(r"Ontology\s*+[(:]\s*+<([^<>#]*+)", text)
    base = own_iri[1] if own_iri else document.base

    def mend_word(word: str) -> str:
        prefix, colon, local = word.partition(":")
        if not colon and word in declared:  # Manchester syntax leaves out the default prefix
            prefix, colon, local = "", ":", word
        if colon and prefix in prefixes and not _PLAIN_NAME.fullmatch(local):
            return f"<{masked(prefixes[prefix] + local)}>"
        if not colon and (number := _ODD_NUMBER.fullmatch(word)):
            return f'"{number["decimal"] or number["float"]}"^^<{XSD}{number.lastgroup}>'
        return word

    def mend(token: re.Match[str]) -> str:
        match token.lastgroup:
            case "unread":
                return _line_breaks(token[0])
            case "tag":
                return "@" + legal_tag(token["tag"])
            case "word":
                return mend_word(token[0])
        is_iri = token[0].startswith("<")
        return f"<{masked(absolute(token[0][1:-1], base))}>" if is_iri else token[0]

    quoted = OWL_TEXT.decode()
    # SWRL rules are not read. OWL API writes their built-ins with a prefix that it never declares.
    rule = rf"Rule:\s(?:{quoted}|(?!{_FRAME})(?s:.))*+"
    unread = _DOUBLE_INVERSE.get(syntax, rule)
    return re.sub(rf"{_PREFIX}|(?P<unread>{unread})|{_TAG}|{quoted}|(?P<word>{_WORD})", mend, text)


def legal_tag(tag: str) -> str:
    """Return a language tag in the form of BCP 47: en_US as en-US, and a stray word as private."""
    tag = "-".join(re.findall("[A-Za-z0-9]+", tag))
    if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z]{4})?(-[A-Za-z]{2}|-\d{3})?(-\w{5,8})*", tag):
        return tag
    return "-".join(["x", *re.findall(r"\w{1,8}", tag.removeprefix("x-") or "und")])


def absolute(iri: str, base: str) -> str:
    """Resolve an IRI against a base that has no fragment."""
    if iri.startswith("#"):  # `urljoin` knows no URNs, and drops an empty fragment
        return base + iri
    with suppress(ValueError):
        return iri if re.match(r"[A-Za-z][\w+.-]*:", iri) else urljoin(base, iri)
    return iri


def masked(iri: str) -> str:
    """Hide from horned-owl the illegal characters of an IRI, which the other parsers let pass."""
    parts = iri.split("#", 1)
    return "#".join(_ILLEGAL_IN_IRI.sub(lambda c: c[1] or _MASK + quote(c[0]), p) for p in parts)


def unmasked(text: str) -> str:
    return re.sub(f"{_MASK}(%[0-9A-F]{{2}})", lambda hidden: unquote(hidden[1]), text)


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")
