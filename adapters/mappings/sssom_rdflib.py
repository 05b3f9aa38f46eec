"""An SSSOM table as rdflib triples: each mapping as the file states it, with an owl:Axiom."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from rdflib import OWL, RDF, XSD, BNode, Literal, URIRef

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.vocabulary import DCTERMS
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.records import COLUMNS, justifications_of
from ontorank.adapters.mappings.sssom import sssom_records, sssom_table
from ontorank.adapters.mappings.sssom_metadata import SetMetadata, metadata_of
from ontorank.adapters.mappings.verdicts import verdicts_of
from ontorank.adapters.tables.table import Table

_NUMBERS = ("confidence", "similarity_score", "semantic_similarity_score", "reviewer_agreement")
_REFERENCES = ("_id", "_justification", "_source", "_field", "_preprocessing")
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
_NO_TERM = (None, URIRef(terms.NO_TERM_FOUND))


def sssom_triples(text: str, source: str, file: Path | None) -> tuple[list[Any], dict[str, str]]:
    """Return the triples of an SSSOM table, and its prefixes. Metadata may lie beside `file`."""
    table = sssom_table(text, source)
    metadata = metadata_of(table, file)
    records = sssom_records(table, metadata)
    sides = ([_node(iri, source) for iri in records.column(name) or ()] for name in COLUMNS)
    slots = {
        _property(name, metadata): _values(table, name, metadata)
        for name in table.header
        if name and name not in COLUMNS
    }
    verdicts = verdicts_of(records, justifications_of(records), np.zeros(len(table), dtype=bool))
    modifiers = table.column("predicate_modifier")
    triples: list[Any] = []
    for row, mapping in enumerate(zip(*sides, strict=True)):
        node = BNode()
        # OWL asserts the triple of every owl:Axiom, so a denial must not be one.
        is_denial = verdicts[row] == Verdict.REJECTED or (modifiers and modifiers[row])
        if is_denial or any(side in _NO_TERM for side in mapping):
            triples.append((node, RDF.type, URIRef(terms.SSSOM + "Mapping")))
            roles = tuple(URIRef(terms.SSSOM + name) for name in COLUMNS)
        else:
            triples += mapping, (node, RDF.type, OWL.Axiom)
            roles = _ANNOTATED
        triples += ((node, role, side) for role, side in zip(roles, mapping, strict=True) if side)
        triples += ((node, slot, v) for slot, values in slots.items() for v in values[row])
    return triples, metadata.prefixes.namespaces


def _node(iri: str, source: str) -> URIRef | None:
    if iri and not terms.looks_like_iri(iri):
        raise InputError(source, f"no curie_map has a prefix for {iri[:80]!r}")
    return URIRef(terms.legal_iri(iri)) if iri else None


def _property(slot: str, metadata: SetMetadata) -> URIRef:
    own = metadata.extensions.get(slot, {}).get("property", "")
    iri = metadata.prefixes.expand(own) or _BORROWED.get(slot, terms.SSSOM + slot)
    return URIRef(terms.legal_iri(iri))


def _values(table: Table, slot: str, metadata: SetMetadata) -> list[list[URIRef | Literal]]:
    """Return the RDF terms that each row has in a column."""
    cells = table.column(slot) or []
    if slot in _NUMBERS:
        scores = table.numbers(cells).tolist()
        return [[] if math.isnan(s) else [Literal(s, datatype=XSD.double)] for s in scores]
    hint = metadata.extensions.get(slot, {}).get("type_hint", "")
    if not (slot.endswith(_REFERENCES) or hint.casefold().endswith("uriorcurie")):
        datatype = metadata.prefixes.expand(hint)
        return [[Literal(cell, datatype=datatype)] if cell else [] for cell in cells]

    def reference(curie: str) -> URIRef | Literal:
        iri = metadata.prefixes.expand(curie) or curie
        return URIRef(terms.legal_iri(iri)) if terms.looks_like_iri(iri) else Literal(curie)

    return [[reference(item.strip()) for item in cell.split("|") if item.strip()] for cell in cells]
