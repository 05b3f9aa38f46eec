"""Links that stand in a graph, with the scores on their axioms."""

from collections import defaultdict
from math import nan

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Link, Links, Provenance, Verdict
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.parsers import parse

_ANNOTATED = tuple(f"{terms.OWL}annotated{part}" for part in ("Source", "Property", "Target"))
_JOB = f"{terms.OWN}job"
_JUSTIFICATION = f"{terms.SSSOM}mapping_justification"
_MODIFIER = f"{terms.SSSOM}predicate_modifier"
_WANTED = {*_ANNOTATED, *terms.SCORE_PROPERTIES, _JOB, _JUSTIFICATION, _MODIFIER}


def read_link_triples(document: Document) -> Links:
    """Where ontorank has written to an ontology, the links it held before are not among them."""
    stated = []
    nodes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for subject, predicate, value, language in parse(document).rows():
        if predicate in _WANTED:
            nodes[subject][predicate] = value
        elif predicate in terms.PREDICATE_OF and language is None:
            stated.append((subject, predicate, value))
    notes: dict[tuple[str, ...], dict[str, str]] = {}
    for node in nodes.values():
        notes.setdefault(tuple(node.get(part, "") for part in _ANNOTATED), {}).update(node)
    jobs = {node[_JOB] for node in nodes.values() if _JOB in node}
    if not all(job.startswith(terms.VERSIONED) for job in jobs):
        raise InputError(document.source, "holds links of a newer ontorank; upgrade to read it")
    # SSSOM's RDF has rejected mappings as axioms alone.
    stated += [(s, p, o) for (s, p, o), note in notes.items() if _MODIFIER in note]
    rows = [
        _link(triple, notes.get(triple, {}), document.source)
        for triple in dict.fromkeys(stated)
        if triple[1] in terms.PREDICATE_OF
        and not any(term.startswith("_:") for term in triple)
        and (not jobs or _JOB in notes.get(triple, {}))
    ]
    return Links.from_rows(rows, Provenance("align", ""))


def _link(triple: tuple[str, str, str], note: dict[str, str], source: str) -> Link:
    text = next((note[name] for name in terms.SCORE_PROPERTIES if name in note), None)
    try:
        score = nan if text is None else float(text)
    except ValueError:
        raise InputError(source, f"the score {text!r:.80} is not a number") from None
    if _MODIFIER in note:
        verdict = Verdict.REJECTED
    else:
        is_curated = note.get(_JUSTIFICATION) == terms.MANUAL_CURATION
        verdict = Verdict.ACCEPTED if is_curated else Verdict.NONE
    subject, object_ = terms.as_identifier(triple[0]), terms.as_identifier(triple[2])
    return Link(subject, terms.PREDICATE_OF[triple[1]], object_, score, "", "", verdict)
