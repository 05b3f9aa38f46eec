"""Links that stand in an RDF graph, with the scores on their axioms."""

from collections import defaultdict

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links
from ontorank.adapters.mappings.records import COLUMNS, as_records, links_of_records
from ontorank.adapters.ontology import local_name
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.parsers import parse

_ANNOTATED = (f"{terms.OWL}annotated{part}" for part in ("Source", "Property", "Target"))
_NOTES = (
    *terms.SCORE_PROPERTIES,
    f"{terms.OWN}job",
    f"{terms.SSSOM}mapping_justification",
    f"{terms.SSSOM}predicate_modifier",
)
_SLOT_OF = dict(zip(_ANNOTATED, COLUMNS, strict=True)) | {iri: local_name(iri) for iri in _NOTES}


def read_link_triples(document: Document) -> Links:
    """Read a graph's links. If ontorank wrote any, those that it held before are left out."""
    stated = []
    nodes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for subject, predicate, value, language in parse(document).rows():
        if slot := _SLOT_OF.get(predicate):
            nodes[subject][slot] = "Not" if slot == "predicate_modifier" else value
        elif predicate in terms.PREDICATE_OF and language is None:
            stated.append((subject, predicate, value))
    notes: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for node in nodes.values():
        notes[tuple(node.get(slot, "") for slot in COLUMNS)].update(node)
    jobs = {node["job"] for node in nodes.values() if "job" in node}
    if not all(job.startswith(terms.VERSIONED) for job in jobs):
        raise InputError(document.source, "holds links of a newer ontorank; upgrade to read it")
    # SSSOM's RDF has rejected mappings as axioms alone.
    stated += [(s, p, o) for (s, p, o), note in notes.items() if "predicate_modifier" in note]
    rows = [
        notes[triple] | dict(zip(COLUMNS, triple, strict=True))
        for triple in dict.fromkeys(stated)
        if not any(term.startswith("_:") for term in triple)
        and (not jobs or "job" in notes[triple])
    ]
    columns = {slot: [row.get(slot, "") for row in rows] for slot in _SLOT_OF.values()}
    return links_of_records(as_records(document.source, columns))
