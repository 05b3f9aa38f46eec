"""The RDF syntaxes are read with Oxigraph's parsers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain
from sys import intern
from typing import Any, TypeVar

import numpy as np
from pyoxigraph import BlankNode, Literal, NamedNode, QuadParser, RdfFormat, parse

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import BLANK, ONTORANK, OWL, SYNONYM_TYPE, TYPE
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.readers.syntaxes.limits import check_json, check_triple_terms
from ontorank.adapters.readers.syntaxes.plain_xml import check_well_formed

Collected = TypeVar("Collected")

FORMATS = {
    Syntax.RDF_XML: RdfFormat.RDF_XML,
    Syntax.TURTLE: RdfFormat.TURTLE,
    Syntax.N_TRIPLES: RdfFormat.N_TRIPLES,
    Syntax.TRIG: RdfFormat.TRIG,
    Syntax.N_QUADS: RdfFormat.N_QUADS,
    Syntax.JSON_LD: RdfFormat.JSON_LD,
}


@contextmanager
def open_quads(document: Document) -> Iterator[QuadParser]:
    """Stream a document's quads. The parser has its `prefixes` once they have been read."""
    data, syntax, source, base = document
    if syntax == Syntax.JSON_LD:
        check_json(data, source)
    elif syntax != Syntax.RDF_XML:
        check_triple_terms(data, source)
    # Only its two ends showed that a file is N-Triples, and a graph may be named in between.
    rdf_format = FORMATS[Syntax.N_QUADS if syntax == Syntax.N_TRIPLES else syntax]
    try:
        yield parse(BytesIO(data), rdf_format, base_iri=base or None, lenient=True)
    except SyntaxError as error:
        if syntax == Syntax.RDF_XML:
            check_well_formed(data, source)  # expat's message has the line
        raise InputError(source, _explain(error, document)) from None
    except MemoryError as error:
        if "buffer" not in str(error):
            raise
        raise InputError(source, "holds a literal or name past the limit of 16 MB") from None


def _explain(error: SyntaxError, document: Document) -> str:
    data, syntax, *_ = document
    if "LoadDocumentCallback" in error.msg:
        return "its JSON-LD context is another document, which is never fetched: put it inline"
    ends_there = error.lineno == data.count(b"\n") + 1 and not data.endswith((b".", b"}", b"]"))
    if ends_there or re.search("unexpected end", error.msg, re.I):
        return f"the {syntax} is cut short"
    return f"not valid {syntax}: {error.msg.removeprefix('Parser error ')[:300]}"


def needs_axioms(document: Document, need: Need) -> bool:
    return need == Need.GRAPH or ONTORANK.encode() in document.data


def read_rdf(document: Document, need: Need = Need.GRAPH) -> Triples:
    with_axioms = needs_axioms(document, need)
    triples, prefixes = collect_quads(document, lambda quads: from_quads(quads, with_axioms))
    triples.prefixes = prefixes
    return triples


def collect_quads(
    document: Document, collect: Callable[[QuadParser], Collected]
) -> tuple[Collected, dict[str, str]]:
    """Return `collect(quads)` and the prefixes. A document that is refused is mended and reread."""

    def read(data: bytes, syntax: Syntax = document.syntax) -> tuple[Collected, dict[str, str]]:
        with open_quads(document._replace(data=data, syntax=syntax)) as quads:
            return collect(quads), quads.prefixes

    try:
        return read(document.data)
    except InputError:
        from ontorank.adapters.readers.syntaxes.mending import mended_rdf

        mended = mended_rdf(document)
        if document.syntax == Syntax.N_TRIPLES:  # only its two ends were looked at
            with suppress(InputError):
                return read(mended, Syntax.TRIG)
        if mended == document.data:
            raise
    return read(mended)


def from_quads(quads: Iterable[Any], with_axioms: bool = True) -> Triples:
    """Collect Oxigraph's quads or triples. This loop takes most of the time of reading.

    Without `with_axioms`, `owl:Axiom` nodes are skipped. They hold half of GO's triples, and an
    `Ontology` needs only those that ontorank wrote, and those that give a synonym's type.
    """
    triples = Triples()
    numbers = triples.numbers
    links: defaultdict[str, list[int]] = defaultdict(list)
    literals: defaultdict[str, list[Any]] = defaultdict(list)
    unwanted = None if with_axioms else OWL + "Axiom"
    skipped: list[Any] = []  # the quads of the current axiom
    synonym_type, typed_synonyms = NamedNode(SYNONYM_TYPE), []
    last, number = None, -1
    for quad in quads:
        subject = quad.subject
        if subject != last:
            last = subject
            number = numbers[subject.value if type(subject) is NamedNode else BLANK + subject.value]
        elif number < 0:
            skipped.append(quad)
            if quad.predicate == synonym_type:
                typed_synonyms.append(skipped)
            continue
        value = quad.object
        kind = type(value)
        if kind is Literal:
            tag = value.language  # interned, so that there is not one string for each literal
            literals[quad.predicate.value].extend((number, value.value, intern(tag) if tag else ""))
        elif kind is BlankNode:
            links[quad.predicate.value].extend((number, numbers[BLANK + value.value]))
        elif kind is NamedNode:
            iri = value.value
            if iri == unwanted and quad.predicate.value == TYPE:
                number, skipped = -1, []
            else:
                links[quad.predicate.value].extend((number, numbers[iri]))
    for predicate, pairs in links.items():
        triples.add_links(predicate, *np.array(pairs, np.int32).reshape(-1, 2).T)
    for predicate, cells in literals.items():
        triples.add_literals(predicate, np.array(cells[::3], np.int32), cells[1::3], cells[2::3])
    if typed_synonyms:
        triples.add(from_quads(chain.from_iterable(typed_synonyms)))
    return triples
