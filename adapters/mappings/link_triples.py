"""Mappings in an RDF graph: SSSOM/RDF, the triples that ontorank writes, or bare matches."""

from collections import defaultdict

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.vocabulary import BLANK, COMMENT, TYPE
from ontorank.adapters.links import Links
from ontorank.adapters.mappings.records import (
    COLUMNS,
    OWN_TOOL,
    SLOTS,
    SOURCES,
    as_records,
    links_of_records,
)
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.parsers import parse

_ANNOTATED = (f"{terms.OWL}annotated{part}" for part in ("Source", "Property", "Target"))
_SLOT_OF = (
    dict(zip(_ANNOTATED, COLUMNS, strict=True))
    | {terms.SSSOM + slot: slot for slot in SLOTS}
    | {terms.OWN + slot: slot for slot in ("score", "verdict", "job")}
    | {COMMENT: "comment"}
)
_MATCHES = {*terms.PREDICATE_OF, terms.OWL + "differentFrom"}


def read_link_triples(document: Document) -> Links:
    """Read a graph's mappings.

    Of a mapping set, only the records count, as its specification says. Of an ontology that
    ontorank has written into, only those links count. Otherwise every match does.
    """
    stated: dict[tuple[str, ...], None] = {}
    nodes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    sets = []
    for subject, predicate, value, language in parse(document).rows():
        if slot := _SLOT_OF.get(predicate):
            nodes[subject][slot] = value
        elif predicate in _MATCHES and language is None:
            stated[subject, predicate, value] = None
        elif (predicate, value) == (TYPE, terms.MAPPING_SET):
            sets.append(subject)
    jobs = {node["job"] for node in nodes.values() if "job" in node}
    if not all(job.startswith(terms.VERSIONED) for job in jobs):
        raise InputError(document.source, "holds links of a newer ontorank; upgrade to read it")

    # OWL API saves the axiom of an owl:sameAs twice.
    distinct = {
        frozenset(node.items()): node for node in nodes.values() if _is_record(node, stated)
    }
    rows = list(distinct.values())
    if not sets and jobs:
        rows = [row for row in rows if "job" in row]
    elif not sets:
        annotated = set(map(_triple, rows))
        rows += [dict(zip(COLUMNS, t, strict=True)) for t in stated if t not in annotated]
    rows = [row for row in rows if not any(term.startswith(BLANK) for term in _triple(row))]

    shared = nodes[sets[0]] if len(sets) == 1 else {}
    used = dict.fromkeys([*COLUMNS, *(slot for row in rows for slot in row)])
    columns = {slot: [row.get(slot, "") for row in rows] for slot in used}
    for slot in (*SOURCES, "mapping_tool"):
        columns.setdefault(slot, [shared.get(slot, "")] * len(rows))
    for number, row in enumerate(rows):
        if "job" in row:
            columns["mapping_tool"][number] = OWN_TOOL
    return links_of_records(as_records(document.source, columns))


def _is_record(node: dict[str, str], stated: dict[tuple[str, ...], None]) -> bool:
    """Tell a mapping from any other axiom, and from a link whose triple someone has deleted."""
    triple = _triple(node)
    if "job" in node:
        return triple in stated or triple[::-1] in stated
    return triple[1] in _MATCHES or bool(triple[1] and terms.JUSTIFICATION in node)


def _triple(node: dict[str, str]) -> tuple[str, ...]:
    return tuple(node.get(slot, "") for slot in COLUMNS)
