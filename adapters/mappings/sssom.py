"""SSSOM/TSV: a table of mappings, with its metadata as YAML in the comments above it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.records import (
    COLUMNS,
    LABELS,
    OWN_TOOL,
    SLOTS,
    SOURCES,
    as_records,
    links_of_records,
)
from ontorank.adapters.mappings.sssom_metadata import SetMetadata
from ontorank.adapters.mappings.verdicts import verdict_column
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.tables.columns import numbers, texts
from ontorank.adapters.tables.escaping import cell
from ontorank.adapters.tables.table import Table, parse_table
from ontorank.adapters.tables.writer import table
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.claims import (
    claims_of,
    iris_of,
    job_of,
    mapping_set_of,
    scores_of,
    writable,
)
from ontorank.adapters.writers.triples import literal

_TITLE = re.compile(r'(?:(?!"?#)[^\r\n]*+[\r\n]++){1,10}+(?="?#)')
# These standard slots hold any text, which may look like a verdict.
_FREE_TEXT = ("match_string", "subject_category", "object_category", "curation_rule_text")


def mapping_table(text: str, source: object) -> Table:
    """Parse a table that may be SSSOM. A title may stand above its metadata."""
    title = _TITLE.match(text)
    is_title = title and "subject_id" not in title[0] and "curie_map" in text
    return parse_table(text[title.end() :] if title and is_title else text, source, verbatim=LABELS)


def sssom_table(text: str, source: object) -> Table:
    """Parse a table, and raise InputError unless it has the columns that SSSOM requires."""
    table = mapping_table(text, source)
    if not is_sssom_header(table.header):
        raise InputError(source, f"not SSSOM: it needs the columns {', '.join(COLUMNS)}")
    return table


def is_sssom_header(names: Sequence[str]) -> bool:
    """Tell whether these headings include the columns that SSSOM requires."""
    return set(COLUMNS) <= set(names)


def sssom_links(table: Table, metadata: SetMetadata) -> Links:
    """Return the mappings of a set."""
    return links_of_records(sssom_records(table, metadata))


def sssom_records(table: Table, metadata: SetMetadata) -> Table:
    """Return a set's records, with whole IRIs, and with the values that the set gives them all."""
    columns = {slot: cells for slot in SLOTS if (cells := table.column(slot)) is not None}
    for slot in (*SOURCES, "mapping_tool"):
        if slot in metadata.defaults and not any(columns.get(slot, ())):
            columns[slot] = [metadata.defaults[slot]] * len(table)
    for slot in columns.keys() & {*COLUMNS, *SOURCES, terms.JUSTIFICATION}:
        # A sheet that has lost its metadata is as good as any other table of CURIEs.
        is_strict = metadata.has_prefixes and slot in COLUMNS[::2]
        columns[slot] = _expanded(columns[slot], metadata.prefixes, table.source, is_strict)
    standard = {*SLOTS, *_FREE_TEXT} - {"verdict"}
    ignored = [place for place, name in enumerate(table.header) if name in standard]
    extensions = [*metadata.extensions, *(name for name in table.header if name[:4] == "ext_")]
    if (verdicts := verdict_column(table, ignored, extensions)) is not None:
        columns["verdict"] = verdicts
    return as_records(table.source, columns)


def _expanded(cells: list[str], prefixes: Prefixes, source: object, is_strict: bool) -> list[str]:
    iris = {curie: prefixes.expand(curie) or curie for curie in dict.fromkeys(cells)}
    for curie, iri in iris.items() if is_strict else ():
        if curie and iri == curie and not terms.looks_like_iri(curie):
            raise InputError(source, f"the curie_map has no prefix for {curie[:80]!r}")
    return list(map(iris.__getitem__, cells))


def write_sssom(links: Links, logical: bool = False) -> Iterator[bytes]:
    """Write links as SSSOM 1.0. With `logical`, OWL's equivalences replace skos:exactMatch."""
    job = job_of(links)
    links = writable(links, *Verdict)
    claims, claim_index = claims_of(links, logical)
    scores = scores_of(links, claims)
    prefixes = Prefixes(terms.PREFIXES, {**links.objects.prefixes, **links.subjects.prefixes})
    curie = prefixes.compress
    subjects = iris_of(links.subjects, links.subject_index)
    objects = iris_of(links.objects, links.object_index)
    columns = {
        "subject_id": texts(subjects, links.subject_index, curie),
        "subject_label": texts(links.subjects.labels, links.subject_index, cell),
        "predicate_id": texts([claim.predicate for claim in claims], claim_index, curie),
    }
    if links.verdicts is not None:
        is_negated = links.judged(Verdict.REJECTED)
        is_negated &= (subjects != terms.NO_TERM_FOUND)[links.subject_index]
        is_negated &= (objects != terms.NO_TERM_FOUND)[links.object_index]
        columns["predicate_modifier"] = texts(["", "Not"], is_negated.astype(np.intp))
    columns |= {
        "object_id": texts(objects, links.object_index, curie),
        "object_label": texts(links.objects.labels, links.object_index, cell),
        "mapping_justification": texts([c.justification for c in claims], claim_index, curie),
    }
    score_properties = strings([claim.score_property for claim in claims])
    for iri in (terms.CONFIDENCE, terms.SIMILARITY_SCORE):
        if iri in score_properties:
            own = np.where((score_properties == iri)[claim_index], scores, np.nan)
            columns[iri.removeprefix(terms.SSSOM)] = numbers(own)
    if terms.SIMILARITY_SCORE in score_properties or terms.RAW_SCORE in score_properties:
        columns["similarity_measure"] = texts([links.provenance.method], claim_index * 0, cell)
    if terms.RAW_SCORE in score_properties:
        digits = numbers(scores)
        columns["other"] = lambda block: [d and b"score=" + d for d in digits(block)]
    if links.judged(Verdict.UNSURE).any():
        comments = ["unsure" if claim.verdict == Verdict.UNSURE else "" for claim in claims]
        columns["comment"] = texts(comments, claim_index)
    if has_verdicts := any(claim.needs_verdict for claim in claims):
        words = [claim.verdict.name.lower() if claim.verdict else "" for claim in claims]
        columns["verdict"] = texts(words, claim_index)
    yield _metadata(links, job, prefixes.namespaces, has_verdicts)
    yield from table(len(links), columns)


def _metadata(links: Links, job: str, namespaces: dict[str, str], has_verdicts: bool) -> bytes:
    method = "".join(filter(str.isprintable, links.provenance.method))
    description = f"ontorank {links.provenance.command} ({method})"
    lines = [
        "curie_map:",
        *sorted(f"  {prefix}: {literal(namespace)}" for prefix, namespace in namespaces.items()),
        f"mapping_set_id: {mapping_set_of(job)}",
        # A comma or a semicolon would start a new cell in a spreadsheet.
        f"mapping_set_description: {literal(re.sub('[,;]', '', description))}",
        f"license: {terms.NO_LICENSE}",
        f"mapping_tool: {OWN_TOOL}",
        f'mapping_tool_version: "{VERSION}"',
    ]
    if has_verdicts:
        lines += (
            "extension_definitions:",
            "  - slot_name: verdict",
            "    property: ontorank:verdict",
        )
    return "".join(f"#{line}\n" for line in lines).encode()
