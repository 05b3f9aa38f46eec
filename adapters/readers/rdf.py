"""The RDF syntaxes, through Oxigraph's parsers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from pyoxigraph import Literal, NamedNode, QuadParser, RdfFormat, parse

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.documents import Document, Syntax
from ontorank.adapters.readers.nesting import check_json, check_triple_terms
from ontorank.adapters.readers.plain_xml import check_well_formed
from ontorank.adapters.readers.triples import Triples
from ontorank.adapters.readers.vocabulary import BLANK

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
        raise InputError(source, _explain(error.msg, syntax)) from None
    except MemoryError as error:
        if "buffer" not in str(error):
            raise
        raise InputError(source, "holds a literal or name past the limit of 16 MB") from None


def _explain(message: str, syntax: Syntax) -> str:
    if "LoadDocumentCallback" in message:
        return "its JSON-LD context is another document, which is never fetched: put it inline"
    if re.search("unexpected end", message, re.I):
        return f"the {syntax} is cut short"
    return f"not valid {syntax}: {message.removeprefix('Parser error ')[:300]}"


def read_rdf(document: Document) -> Triples:
    with open_quads(document) as quads:
        triples = from_quads(quads)
        triples.prefixes = quads.prefixes
    return triples


def from_quads(quads: Iterable[Any]) -> Triples:
    """From Oxigraph's quads or triples. This loop is most of the time that reading takes."""
    triples = Triples()
    numbers = triples.numbers
    links: defaultdict[NamedNode, list[int]] = defaultdict(list)
    literals: defaultdict[NamedNode, list[Any]] = defaultdict(list)
    languages: dict[str | None, str] = {None: ""}
    last_subject, number = None, 0
    for quad in quads:
        subject = quad.subject
        if subject != last_subject:
            last_subject = subject
            number = numbers[subject.value if type(subject) is NamedNode else str(subject)]
        value = quad.object
        if type(value) is Literal:
            language = value.language
            literals[quad.predicate] += (
                number,
                value.value,
                languages.setdefault(language, language),
            )
        elif type(value) is NamedNode:
            links[quad.predicate] += number, numbers[value.value]
        else:  # a triple used as a term is as anonymous as a blank node
            links[quad.predicate] += number, numbers[BLANK + getattr(value, "value", "")]
    for predicate, pairs in links.items():
        triples.add_links(predicate.value, *np.array(pairs, np.int32).reshape(-1, 2).T)
    for predicate, cells in literals.items():
        triples.add_literals(
            predicate.value, np.array(cells[::3], np.int32), cells[1::3], cells[2::3]
        )
    return triples
