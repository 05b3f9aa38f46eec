"""OWL/XML, Functional and Manchester syntax are read with horned-owl, which turns them into RDF.

The text is first checked against the limits, and rewritten where horned-owl would misread it.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from typing import Literal

from pyhornedowl import PyIndexedOntology, open_ontology_from_string
from pyhornedowl.model import Class, DisjointClasses, DisjointUnion, Rule

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import OWL, RDF, RDFS, TYPE, XSD
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.limits import OWL_TEXT, check_manchester, open_brackets
from ontorank.adapters.readers.syntaxes.mending import absolute, masked, mended_owl, unmasked
from ontorank.adapters.readers.syntaxes.plain_xml import without_comments
from ontorank.adapters.readers.syntaxes.rdf import read_rdf

_SERIALIZATIONS: dict[Syntax, Literal["owx", "ofn", "omn"]] = {
    Syntax.OWL_XML: "owx",
    Syntax.FUNCTIONAL: "ofn",
    Syntax.MANCHESTER: "omn",
}
_KINDS = {
    **{name: OWL + name for name in ("Class", "NamedIndividual")},
    **{name: OWL + name for name in ("ObjectProperty", "AnnotationProperty")},
    "DataProperty": OWL + "DatatypeProperty",
    "Datatype": RDFS + "Datatype",
}
# These need no declaration, says the specification.
_PREDEFINED = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

_ATTRIBUTES = r"""(?:[^"'/>]++|"[^"]*+"|'[^']*+')*+"""
_PREFIX = r"(?:[^\s<>/:]*+:)*+"
_EMPTY_CONTAINER = rf"<({_PREFIX}(?:Literal|Body|Head|Ontology))\b({_ATTRIBUTES})/>"
# An IRI that is not plainly absolute and legal, in an attribute or as an element's text.
_PLAIN_IRI = r"""[A-Za-z][\w+.-]*+:[^\s"'<|{}^`\\[\]]*+"""
_ODD_ATTRIBUTE = (
    rf"""IRI(?<!abbreviatedIRI)\s*+=\s*+(["'])(?!{_PLAIN_IRI}\1)"""
    r"((?:(?!\1)[^<])*+)\1(?=\s*+(?:/?>|[\w:]++\s*+=))"  # within a tag, not a literal's text
)
_ODD_TEXT = rf"(<{_PREFIX}(?:IRI|Import)>)(?!{_PLAIN_IRI}<)([^<]*+)"

_NEEDS_NO_FRAME = (
    rb'[")}\]>\d]$|"[@^]|^(owl|xsd|rdfs):|^(true|false|Self)$'
    rb"|(Functional|[rR]eflexive|[sS]ymmetric|Transitive)$"
)


def read_owl(document: Document, need: Need, declare: bool = False) -> Triples:
    """Read a document. With `declare`, each entity that an axiom uses is declared as what it is."""
    text = _plain_xml(document) if document.syntax == Syntax.OWL_XML else _plain_text(document)
    try:
        return _read(text, document, need, declare)
    except InputError:
        if (mended := mended_owl(text, document)) == text:
            raise
    return _read(mended, document, need, declare)


def _read(text: str, document: Document, need: Need, declare: bool) -> Triples:
    _, syntax, source, base = document
    try:
        ontology = open_ontology_from_string(text, _SERIALIZATIONS[syntax])
        prefixes = {name: unmasked(iri) for name, iri in ontology.prefix_mapping}
        groups = list(_disjoint_groups(ontology)) if "DisjointClasses" in text else []
        if re.search(r"Rule\s*[(:>]", text) or "DisjointUnion" in text:
            _remove_unwritable(ontology)
        declarations = _signature(ontology) if declare else []
        rdf = unmasked(ontology.save_to_string("rdf")).encode()
    except BaseException as error:  # a panic in Rust is no `Exception`
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(source, f"not valid {syntax}: {_explain(str(error), text)}") from None
    del ontology
    triples = read_rdf(Document(rdf, Syntax.RDF_XML, source, base), need)
    triples.prefixes = prefixes
    for iri, kind in declarations:
        triples.add_links(TYPE, triples.number([iri]), kind)
    for group in groups:
        axiom = triples.new_blanks(1)
        triples.add_links(TYPE, axiom, OWL + "AllDisjointClasses")
        triples.add_lists(OWL + "members", axiom.repeat(len(group)), triples.number(group))
    return triples


def _signature(ontology: PyIndexedOntology) -> list[tuple[str, str]]:
    """Return the IRI and the type of each entity in use, which OWL/XML alone spells out."""
    for name, _ in list(ontology.prefix_mapping):  # so that IRIs are written whole
        ontology.prefix_mapping.remove_prefix(name)
    uses = re.findall(rf'<({"|".join(_KINDS)}) IRI="([^"]*)"', ontology.save_to_string("owx"))
    return [(unmasked(unescape(iri)), _KINDS[kind]) for kind, iri in dict.fromkeys(uses)]


def _disjoint_groups(ontology: PyIndexedOntology) -> Iterator[list[str]]:
    """Yield the groups of disjoint classes, of which horned-owl's RDF keeps only some pairs."""
    for axiom in ontology.get_axioms():
        if isinstance(group := axiom.component, DisjointClasses) and len(group.first) > 2:
            yield [unmasked(str(item.first)) for item in group.first if isinstance(item, Class)]


def _remove_unwritable(ontology: PyIndexedOntology) -> None:
    """Remove what horned-owl cannot write as RDF, and an `Ontology` does not hold.

    It fails on a SWRL rule with an empty part, and breaks the list of an annotated disjoint union.
    """
    for part in ontology.get_components():
        if isinstance(part.component, Rule):
            ontology.remove_component(part.component)
        elif isinstance(part.component, DisjointUnion) and part.ann:
            ontology.remove_component(part.component)
            ontology.add_component(part.component)


def _explain(message: str, text: str) -> str:
    """Pick the cause and the place out of horned-owl's message, which is a dump of its error."""
    reason = re.search(r'ValidityError\("((?:[^"\\]|\\.)*)"', message)
    if place := re.search(r"line_col: \w+\(\((\d+), (\d+)\)", message):
        return f"unexpected text at line {place[1]}, column {place[2]}"
    if reason and (offset := re.search(r"Byte\w+\((\d+)", message)):
        line = text.encode().count(b"\n", 0, int(offset[1])) + 1
        return f"{reason[1][:200]} at line {line}"
    return (reason[1] if reason else message.removeprefix("Failed to open ontology: "))[:200]


def _plain_xml(document: Document) -> str:
    text = without_comments(document.data).decode()
    # horned-owl looks for the end tag of `<Literal/>` until memory runs out, and garbles markup.
    text = re.sub(_EMPTY_CONTAINER, r"<\1\2></\1>", text)
    if marked := re.search(rf"<{_PREFIX}Literal\b{_ATTRIBUTES}>[^<]*+<(?!/)", text):
        line = text.count("\n", 0, marked.end()) + 1
        raise InputError(document.source, f"not valid OWL/XML: markup in a literal at line {line}")

    root = re.search(rf"<({_PREFIX})Ontology\b{_ATTRIBUTES}>", text)
    assert root  # it told the syntax
    text = (
        text[: root.end()] + _missing_prefixes(text, root[1], document.source) + text[root.end() :]
    )

    base = document.base
    for attribute in ("ontologyIRI", "xml:base"):
        if given := re.search(rf"""\s{attribute}\s*=\s*(["'])(.*?)\1""", root[0]):
            base = unescape(given[2])
    return _with_absolute_iris(text, base.partition("#")[0])


def _missing_prefixes(text: str, tag_prefix: str, source: str) -> str:
    """Return declarations of the standard prefixes in use, and refuse any other undeclared one.

    horned-owl would take a name with an unknown prefix for a whole IRI.
    """
    declared = set(re.findall(r"""Prefix\s[^<>]*?\bname\s*=\s*["']([^"':]*)""", text))
    used = set(re.findall(r"""bbreviatedIRI(?:>\s*+|\s*+=\s*+["'])([^"':<]*+):(?!//)""", text))
    if unknown := used - declared - _PREDEFINED.keys():
        raise InputError(source, f"not valid OWL/XML: the prefix {min(unknown)}: is not declared")
    form = '<{}Prefix name="{}" IRI="{}"/>'
    return "".join(form.format(tag_prefix, p, _PREDEFINED[p]) for p in sorted(used - declared))


def _with_absolute_iris(text: str, base: str) -> str:
    """Resolve relative IRIs, which horned-owl would resolve against the wrong base."""

    @cache
    def legal(written: str) -> str:
        return escape(masked(absolute(unescape(written.strip()), base)))

    text = re.sub(_ODD_ATTRIBUTE, lambda f: f"IRI={f[1]}{legal(f[2])}{f[1]}", text)
    return re.sub(_ODD_TEXT, lambda f: f[1] + legal(f[2]), text)


def _plain_text(document: Document) -> str:
    data, syntax, source, _ = document
    if syntax == Syntax.MANCHESTER:
        check_manchester(data, source)
    if open_brackets(data, OWL_TEXT, source) > 0 or _ends_within_a_name(document):
        raise InputError(source, f"the {syntax} is cut short")
    text = data.decode()
    form = "Prefix({}:=<{}>)" if syntax == Syntax.FUNCTIONAL else "Prefix: {}: <{}> "
    declared = re.findall(r"Prefix\s*[(:]\s*(\w+):", text)
    return "".join(form.format(*p) for p in _PREDEFINED.items() if p[0] not in declared) + text


def _ends_within_a_name(document: Document) -> bool:
    """Tell whether Manchester syntax, which has no closing mark, ends in a name with no frame."""
    if document.syntax != Syntax.MANCHESTER or document.data[-1:].isspace():
        return False
    *_, last = [b"", *document.data[-1000:].split()]
    if re.search(_NEEDS_NO_FRAME, last):
        return False
    name = re.escape(last.rpartition(b",")[2])
    return not re.search(
        rb"(?:Class|Property|Individual|Datatype):\s+%b(?!\S)" % name, document.data
    )
