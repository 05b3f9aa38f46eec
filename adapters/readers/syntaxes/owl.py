"""OWL/XML, Functional and Manchester syntax are read with horned-owl, which turns them into RDF."""

import re
from collections.abc import Iterator
from typing import Literal

from pyhornedowl import PyIndexedOntology, open_ontology_from_string
from pyhornedowl.model import Class, DisjointClasses, Rule

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import OWL, TYPE
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.owl_text import plain_owl, unmask
from ontorank.adapters.readers.syntaxes.rdf import read_rdf

_SERIALIZATIONS: dict[Syntax, Literal["owx", "ofn", "omn"]] = {
    Syntax.OWL_XML: "owx",
    Syntax.FUNCTIONAL: "ofn",
    Syntax.MANCHESTER: "omn",
}


def read_owl(document: Document, need: Need) -> Triples:
    _, syntax, source, base = document
    text = plain_owl(document)
    try:
        ontology = open_ontology_from_string(text, _SERIALIZATIONS[syntax])
        prefixes = dict(ontology.prefix_mapping)
        groups = list(_disjoint_groups(ontology)) if "DisjointClasses" in text else []
        if re.search(r"Rule\s*[(:>]", text):
            _remove_rules(ontology)
        text = ontology.save_to_string("rdf")
    except BaseException as error:  # a panic in Rust is no `Exception`
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(source, f"not valid {syntax}: {_explain(str(error), text)}") from None
    del ontology
    triples = read_rdf(Document(unmask(text).encode(), Syntax.RDF_XML, source, base), need)
    triples.prefixes = prefixes
    for group in groups:
        axiom = triples.new_blanks(1)
        triples.add_links(TYPE, axiom, OWL + "AllDisjointClasses")
        triples.add_lists(OWL + "members", axiom.repeat(len(group)), triples.number(group))
    return triples


def _disjoint_groups(ontology: PyIndexedOntology) -> Iterator[list[str]]:
    """Yield the groups of disjoint classes, of which horned-owl's RDF keeps only some pairs."""
    for axiom in ontology.get_axioms():
        if isinstance(group := axiom.component, DisjointClasses) and len(group.first) > 2:
            yield [unmask(str(member.first)) for member in group.first if isinstance(member, Class)]


def _remove_rules(ontology: PyIndexedOntology) -> None:
    """Remove SWRL rules. They are not read, and horned-owl cannot write one with an empty part."""
    for part in ontology.get_components():
        if isinstance(part.component, Rule):
            ontology.remove_component(part.component)


def _explain(message: str, text: str) -> str:
    """Pick the cause and the place out of horned-owl's message, which is a dump of its error."""
    reason = re.search(r'ValidityError\("((?:[^"\\]|\\.)*)"', message)
    if place := re.search(r"line_col: \w+\(\((\d+), (\d+)\)", message):
        return f"unexpected text at line {place[1]}, column {place[2]}"
    if reason and (offset := re.search(r"Byte\w+\((\d+)", message)):
        line = text.encode().count(b"\n", 0, int(offset[1])) + 1
        return f"{reason[1][:200]} at line {line}"
    return (reason[1] if reason else message.removeprefix("Failed to open ontology: "))[:200]
