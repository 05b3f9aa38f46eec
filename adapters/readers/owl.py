"""OWL/XML, Functional and Manchester syntax, which horned-owl turns into RDF."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Literal
from urllib.parse import quote, unquote, urldefrag, urljoin

from pyhornedowl import PyIndexedOntology, open_ontology_from_string
from pyhornedowl.model import Class, DisjointClasses

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.documents import Document, Syntax
from ontorank.adapters.readers.nesting import OWL_TEXT, check_manchester, open_brackets
from ontorank.adapters.readers.rdf import read_rdf
from ontorank.adapters.readers.triples import Need, Triples
from ontorank.adapters.readers.vocabulary import OWL, RDF, RDFS, TYPE, XSD

_SERIALIZATIONS: dict[Syntax, Literal["owx", "ofn", "omn"]] = {
    Syntax.OWL_XML: "owx",
    Syntax.FUNCTIONAL: "ofn",
    Syntax.MANCHESTER: "omn",
}
_PREDEFINED = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}
_XML_IRI = r"""(\s(?:ontology|version)?IRI\s*=\s*(["'])|<(?:\w+:)?(?:IRI|Import)>)\s*+"""
_UNUSUAL = r"""(?![A-Za-z][\w+.-]*+:[^\s"'<|{}^`\\]*+(?:\2|\s*<))((?(2)(?:(?!\2)[^<])*+|[^<]*+))"""
_NEEDS_NO_FRAME = (
    rb'[")}\]>\d]$|"[@^]|^(owl|xsd|rdfs):|^(true|false|Self)$'
    rb"|(Functional|[rR]eflexive|[sS]ymmetric|Transitive)$"
)
_ILLEGAL = r"[ |{}^`\\]"
_MASK = "%00"


def read_owl(document: Document, need: Need) -> Triples:
    data, syntax, source, base = document
    text = _plain_owl_xml(data, base) if syntax == Syntax.OWL_XML else _plain_text(document)
    try:
        ontology = open_ontology_from_string(text, _SERIALIZATIONS[syntax])
        prefixes = dict(ontology.prefix_mapping)
        groups = list(_disjoint_groups(ontology)) if "DisjointClasses" in text else []
        text = ontology.save_to_string("rdf")
    except BaseException as error:  # a panic in Rust is no `Exception`
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(source, f"not valid {syntax}: {_explain(str(error), text)}") from None
    del ontology
    triples = read_rdf(Document(_unmask(text).encode(), Syntax.RDF_XML, source, base), need)
    triples.prefixes = prefixes
    for group in groups:
        axiom = triples.new_blanks(1)
        triples.add_links(TYPE, axiom, OWL + "AllDisjointClasses")
        triples.add_list(OWL + "members", axiom, triples.number(group))
    return triples


def _disjoint_groups(ontology: PyIndexedOntology) -> Iterator[list[str]]:
    """In horned-owl's RDF, only the first of a group is disjoint from the others."""
    for axiom in ontology.get_axioms():
        if isinstance(group := axiom.component, DisjointClasses) and len(group.first) > 2:
            yield [
                _unmask(str(member.first)) for member in group.first if isinstance(member, Class)
            ]


def _explain(message: str, text: str) -> str:
    """horned-owl's message is a dump of its error value."""
    reason = re.search(r'ValidityError\("((?:[^"\\]|\\.)*)"', message)
    if place := re.search(r"line_col: \w+\(\((\d+), (\d+)\)", message):
        return f"unexpected text at line {place[1]}, column {place[2]}"
    if reason and (offset := re.search(r"Byte\w+\((\d+)", message)):
        line = text.encode().count(b"\n", 0, int(offset[1])) + 1
        return f"{reason[1][:200]} at line {line}"
    return (reason[1] if reason else message.removeprefix("Failed to open ontology: "))[:200]


def _mask(iri: str) -> str:
    """Hide from horned-owl the illegal characters that the other parsers let pass."""
    return re.sub(_ILLEGAL, lambda character: _MASK + quote(character[0]), iri)


def _unmask(text: str) -> str:
    return re.sub(f"{_MASK}(%[0-9A-F]{{2}})", lambda masked: unquote(masked[1]), text)


def _plain_owl_xml(data: bytes, base: str) -> str:
    """horned-owl resolves relative IRIs against the wrong base."""
    text = data.decode()
    for attribute in ("ontologyIRI", "xml:base"):
        if declared := re.search(rf"""\s{attribute}\s*=\s*(["'])(.*?)\1""", text):
            base = unescape(declared[2])

    def resolve(found: re.Match[str]) -> str:
        iri = found[3].rstrip()
        try:
            if iri.startswith("#"):  # `urljoin` knows no URNs, and drops an empty fragment
                iri = escape(urldefrag(base).url) + iri
            elif not re.match(r"[A-Za-z][\w+.-]*:", iri):
                iri = urljoin(escape(base), iri)
        except ValueError:
            pass
        return found[1] + _mask(iri)

    return re.sub(_XML_IRI + _UNUSUAL, resolve, text)


def _plain_text(document: Document) -> str:
    data, syntax, source, _ = document
    if syntax == Syntax.MANCHESTER:
        check_manchester(data, source)
    if open_brackets(data, OWL_TEXT, source) > 0 or _ends_within_a_name(document):
        raise InputError(source, f"the {syntax} is cut short")
    text = data.decode()
    if re.search(rf"<[A-Za-z][^<>\n\" |{{}}^`\\]*+{_ILLEGAL}", text):
        text = re.sub(OWL_TEXT.decode(), lambda t: _mask(t[0]) if t[0][0] == "<" else t[0], text)
    # The standard prefixes need no declaration, says the specification.
    form = "Prefix({}:=<{}>)" if syntax == Syntax.FUNCTIONAL else "Prefix: {}: <{}> "
    declared = re.findall(r"Prefix\s*[(:]\s*(\w+):", text)
    return "".join(form.format(*p) for p in _PREDEFINED.items() if p[0] not in declared) + text


def _ends_within_a_name(document: Document) -> bool:
    """Manchester syntax has no closing mark, but each name in it has a frame."""
    if document.syntax != Syntax.MANCHESTER or document.data[-1:].isspace():
        return False
    *_, last = [b"", *document.data[-1000:].split()]
    if re.search(_NEEDS_NO_FRAME, last):
        return False
    name = re.escape(last.rpartition(b",")[2])
    return not re.search(
        rb"(?:Class|Property|Individual|Datatype):\s+%b(?!\S)" % name, document.data
    )
