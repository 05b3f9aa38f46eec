"""An SSSOM table as rdflib triples: each mapping as the file states it, with an owl:Axiom."""

import math
from typing import Any
from urllib.parse import quote

from rdflib import OWL, RDF, XSD, BNode, Literal, URIRef

from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import DCTERMS
from ontorank.adapters.mappings.records import COLUMNS
from ontorank.adapters.mappings.sssom import curie_map, expanded, sssom_table
from ontorank.adapters.tables.table import Table

_NUMBERS = ("confidence", "similarity_score", "semantic_similarity_score")
_ANNOTATED = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
# The slots for which SSSOM's schema borrows another vocabulary's term.
_BORROWED = {
    "author_id": "http://purl.org/pav/authoredBy",
    "comment": terms.RDFS + "comment",
    "creator_id": DCTERMS + "creator",
    "license": DCTERMS + "license",
    "mapping_date": DCTERMS + "created",
    "publication_date": DCTERMS + "issued",
    "see_also": terms.RDFS + "seeAlso",
}
_NO_TERM = (None, URIRef(terms.SSSOM + "NoTermFound"))


def sssom_triples(text: str, source: str) -> tuple[list[Any], dict[str, str]]:
    """Return the triples of an SSSOM table, and its prefixes."""
    table = sssom_table(text, source)
    prefixes = curie_map(table)
    sides = ([_node(iri) for iri in expanded(table, name, prefixes)] for name in COLUMNS)
    slots = {
        URIRef(_BORROWED.get(name, terms.SSSOM + terms.legal_iri(name))): _values(
            table, name, prefixes
        )
        for name in table.header
        if name and name not in COLUMNS
    }
    modifiers = table.column("predicate_modifier")
    triples: list[Any] = []
    for row, mapping in enumerate(zip(*sides, strict=True)):
        node = BNode()
        # OWL asserts the triple of every owl:Axiom, so a denial must not be one.
        if (modifiers and modifiers[row]) or any(side in _NO_TERM for side in mapping):
            triples.append((node, RDF.type, URIRef(terms.SSSOM + "Mapping")))
            roles = tuple(URIRef(terms.SSSOM + name) for name in COLUMNS)
        else:
            triples += mapping, (node, RDF.type, OWL.Axiom)
            roles = _ANNOTATED
        triples += ((node, role, side) for role, side in zip(roles, mapping, strict=True) if side)
        triples += ((node, slot, v) for slot, values in slots.items() for v in values[row])
    return triples, prefixes.namespaces


def _node(identifier: str) -> URIRef | None:
    if not terms.looks_like_iri(identifier):
        return URIRef(terms.NAMED + quote(identifier, safe="")) if identifier else None
    return URIRef(terms.legal_iri(identifier))


def _values(table: Table, name: str, prefixes: Prefixes) -> list[list[URIRef | Literal]]:
    """Return the RDF terms that each row has in a column."""
    cells = table.column(name) or []
    if name in _NUMBERS:
        scores = table.numbers(cells).tolist()
        return [[] if math.isnan(s) else [Literal(s, datatype=XSD.double)] for s in scores]
    if not name.endswith(("_id", "_justification", "_source", "_field", "_preprocessing")):
        return [[Literal(cell)] if cell else [] for cell in cells]

    def reference(curie: str) -> URIRef | Literal:
        iri = prefixes.expand(curie) or curie
        return URIRef(terms.legal_iri(iri)) if terms.looks_like_iri(iri) else Literal(curie)

    return [[reference(item.strip()) for item in cell.split("|") if item.strip()] for cell in cells]
