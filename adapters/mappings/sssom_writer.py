"""Writing links as SSSOM/TSV, version 1.0."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.local_files import without_folders
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import OBO, OBO_IN_OWL
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.mappings.records import (
    COLUMNS,
    OWN_TOOL,
    PEOPLE,
    SOURCES,
    SPECIES_PREDICATE,
    TOOL,
)
from ontorank.adapters.mappings.set_options import SetOptions
from ontorank.adapters.mappings.shared_names import SharedName, shared_names
from ontorank.adapters.numeric.arrays import numbered, pair_keys, strings
from ontorank.adapters.tables.columns import Cells, numbers, texts
from ontorank.adapters.tables.escaping import cell
from ontorank.adapters.tables.writer import table
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.checksums import with_set_checksum
from ontorank.adapters.writers.claims import (
    claims_of,
    iris_of,
    job_of,
    mapping_set_of,
    scores_of,
    with_short_confidences,
    writable,
)
from ontorank.adapters.writers.triples import literal

CURIE_COLUMNS = (*COLUMNS, terms.JUSTIFICATION, *SOURCES, *SharedName._fields[:2])
"""The columns that are written as CURIEs. Some of their cells may be empty."""

_USUAL = {"obo": OBO, "oboInOwl": OBO_IN_OWL, "orcid": "https://orcid.org/"}
_NO_OPTIONS = SetOptions()


def write_sssom(links: Links) -> Iterator[bytes]:
    """Write links in their order and with their whole scores, as a review's decisions are kept."""
    links = without_folders(writable(links, *Verdict))
    prefixes = _prefixes(links, _NO_OPTIONS)
    columns = _link_columns(links, False, prefixes)
    yield _metadata(links, prefixes, _NO_OPTIONS, {}, "verdict" in columns)
    yield from table(len(links), columns)


def write_mapping_set(
    links: Links,
    logical: bool = False,
    options: SetOptions = _NO_OPTIONS,
    versions_in_rows: bool = False,
) -> Iterator[bytes]:
    """Write links as a set to keep and publish, which a later run changes in few lines.

    Mappings are sorted, have short confidences, and say what matched and in which ontologies. The
    ontologies' versions stand once in the metadata, unless the rows are to join older ones.
    """
    links = without_folders(writable(links, *Verdict))
    is_alignment = links.provenance.command == "align"
    if is_alignment and Predicate.SIMILAR not in links.predicates:  # candidates stay in rank order
        subjects, objects = (
            np.argsort(np.argsort(side.ids, kind="stable"))  # each term's place in sorted order
            for side in (links.subjects, links.objects)
        )
        keys = pair_keys(subjects[links.subject_index], objects[links.object_index])
        order = np.argsort(keys, kind="stable")
        links = with_short_confidences(links.take(order))
    prefixes = _prefixes(links, options)
    columns = _link_columns(links, logical, prefixes)
    versions = {}
    for slot, side in zip(SOURCES, (links.subjects, links.objects), strict=True):
        if side.ontology is None:
            continue
        if is_alignment and (iri := side.ontology.iri) and not iri.startswith("file:"):
            columns[slot] = _constant(prefixes.compress(terms.legal_iri(iri)), len(links))
        if version := " ".join(side.ontology.version.split()):
            versions[f"{slot}_version"] = version
    if versions_in_rows:
        columns |= {slot: _constant(version, len(links)) for slot, version in versions.items()}
    if is_alignment and (shared := shared_names(links)) is not None:
        for place, slot in enumerate(SharedName._fields):
            values, codes = numbered(name[place] for name in shared)
            if slot in CURIE_COLUMNS:
                values = [iri and prefixes.compress(iri) for iri in values]
            columns[slot] = texts(values, codes, cell)
    in_metadata = {} if versions_in_rows else versions
    yield _metadata(links, prefixes, options, in_metadata, "verdict" in columns)
    rows = table(len(links), columns)
    has_checksum = (is_alignment or links.subjects.are_literals) and not versions_in_rows
    yield from with_set_checksum(rows) if has_checksum else rows


def _prefixes(links: Links, options: SetOptions) -> Prefixes:
    """Start a prefix map. A name or a namespace goes to the first who claims it: the user first."""
    preferred: dict[str, str] = {}
    for claimed in options.prefix_map, _USUAL, links.subjects.prefixes, links.objects.prefixes:
        preferred |= {name: iri for name, iri in claimed.items() if name not in preferred}
    return Prefixes(terms.PREFIXES, preferred)


def _constant(text: str, count: int) -> Cells:
    return texts([text], np.zeros(count, dtype=np.intp), cell)


def _link_columns(links: Links, logical: bool, prefixes: Prefixes) -> dict[str, Cells]:
    """Return the columns that state the links, their scores and their verdicts."""
    claims, claim_index = claims_of(links, logical)
    scores, curie = scores_of(links, claims), prefixes.compress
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
        columns["similarity_measure"] = _constant(links.provenance.method, len(links))
    if terms.RAW_SCORE in score_properties:
        columns["other"] = numbers(scores, b"score=")
    if links.judged(Verdict.UNSURE).any():
        comments = ["unsure" if claim.verdict == Verdict.UNSURE else "" for claim in claims]
        columns["comment"] = texts(comments, claim_index)
    if any(claim.needs_verdict for claim in claims):
        words = [claim.verdict.name.lower() if claim.verdict else "" for claim in claims]
        columns["verdict"] = texts(words, claim_index)
    if links.subjects.are_literals:
        columns["subject_type"] = _constant("rdfs literal", len(links))
    if (stated := links.details.get(SPECIES_PREDICATE)) is not None:
        usual = strings([claim.predicate for claim in claims])[claim_index]
        columns["predicate_id"] = texts(*numbered(np.where(stated == "", usual, stated)), curie)
    return columns | _attribution_columns(links, prefixes)


def _attribution_columns(links: Links, prefixes: Prefixes) -> dict[str, Cells]:
    """Return the columns that name the tools and the people behind rows that were passed on."""

    def spelled(cell_text: str) -> str:
        parts = cell_text.split("|")
        return "|".join(prefixes.compress(x) if terms.looks_like_iri(x) else x for x in parts)

    given = {slot: links.details[slot] for slot in PEOPLE if slot in links.details}
    if "mapping_tool" in links.details:  # The column overrides what the metadata says of all rows.
        is_own = links.details.get(terms.JUSTIFICATION, np.array("")) == ""
        is_own = is_own & (links.details["mapping_tool"] == "")
        for slot, own in zip(TOOL, (OWN_TOOL, VERSION), strict=True):
            given[slot] = np.where(is_own, own, links.details.get(slot, ""))
    columns = {}
    for slot, cells in given.items():
        values, codes = numbered(cells.tolist())
        columns[slot] = texts(
            [spelled(v) if slot.endswith("_id") else v for v in values], codes, cell
        )
    return columns


def _metadata(
    links: Links,
    prefixes: Prefixes,
    options: SetOptions,
    versions: Mapping[str, str],
    has_verdicts: bool,
) -> bytes:
    method = "".join(filter(str.isprintable, links.provenance.method))
    description = f"ontorank {links.provenance.command} ({method})"
    lists = {
        "creator_id": list(map(prefixes.compress, options.creator_ids)),
        "creator_label": options.creator_labels,
    }
    lines = [
        "curie_map:",
        *sorted(f"  {prefix}: {literal(iri)}" for prefix, iri in prefixes.namespaces.items()),
        f"mapping_set_id: {_plain(options.set_id or mapping_set_of(job_of(links)))}",
        # A comma or a semicolon would start a new cell in a spreadsheet.
        f"mapping_set_description: {literal(re.sub('[,;]', '', description))}",
        f"license: {_plain(options.license or terms.NO_LICENSE)}",
    ]
    for slot, values in lists.items():
        lines += [f"{slot}:", *(f"  - {_quoted(value)}" for value in values)] if values else []
    lines += (f"{slot}: {_quoted(version)}" for slot, version in versions.items())
    lines += f"mapping_tool: {OWN_TOOL}", f'mapping_tool_version: "{VERSION}"'
    if has_verdicts:
        lines += (
            "extension_definitions:",
            "  - slot_name: verdict",
            "    property: ontorank:verdict",
        )
    return "".join(f"#{line}\n" for line in lines).encode()


def _plain(iri: str) -> str:
    """Spell an IRI in YAML, where it needs quotes only if it would be read as a key."""
    return literal(iri) if iri.endswith(":") else iri


def _quoted(text: str) -> str:
    return literal("".join(filter(str.isprintable, text)))
