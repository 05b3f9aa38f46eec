"""SSSOM/TSV: a table of mappings, with its metadata as YAML in the comments above it."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from textwrap import dedent

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.records import COLUMNS, LABELS, as_records, links_of_records
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.tables.columns import numbers, texts
from ontorank.adapters.tables.escaping import cell
from ontorank.adapters.tables.table import Table, parse_table
from ontorank.adapters.tables.writer import table
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.claims import claims_of, iris_of, job_of, scores_of, writable
from ontorank.adapters.writers.triples import literal

_MAX_NESTING = 50


def sssom_table(text: str, source: object) -> Table:
    """Parse a table, and raise InputError unless it has the columns that SSSOM requires."""
    table = parse_table(text, source, verbatim=LABELS)
    if not is_sssom_header(table.header):
        raise InputError(source, f"not SSSOM: it needs the columns {', '.join(COLUMNS)}")
    return table


def is_sssom_header(names: Sequence[str]) -> bool:
    """Tell whether these headings include the columns that SSSOM requires."""
    return set(COLUMNS) <= set(names)


def sssom_links(table: Table, keep_curies: bool = False) -> Links:
    """Return a table's mappings. An undeclared prefix is an error, unless `keep_curies`."""
    prefixes = curie_map(table)
    columns = dict(zip(table.header, table.columns, strict=False))
    columns |= {name: expanded(table, name, prefixes, keep_curies) for name in COLUMNS}
    columns.setdefault("mapping_justification", table.column("match_type") or [])
    return links_of_records(as_records(table.source, columns))


def curie_map(table: Table) -> Prefixes:
    """Return the prefixes that a table's metadata declares, and the built-in ones."""
    import yaml

    text = dedent("\n".join(table.comments))
    if "curie_map" not in text:
        return Prefixes(terms.PREFIXES)
    # PyYAML would take seconds to give up on deeply nested brackets.
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text))
    if max(depths, default=0) > _MAX_NESTING:
        raise InputError(table.source, "the metadata is not YAML, or is nested too deeply")
    try:
        metadata = yaml.load(text, yaml.BaseLoader)  # It makes only strings, lists and maps.
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        cause = (
            getattr(error, "problem", None) or "it is nested too deeply, or holds odd characters"
        )
        raise InputError(table.source, f"the metadata is not YAML: {cause}") from None
    prefixes = metadata.get("curie_map") or {} if isinstance(metadata, dict) else None
    if not isinstance(prefixes, dict) or not all(isinstance(v, str) for v in prefixes.values()):
        raise InputError(table.source, "the curie_map does not map prefixes to IRIs")
    return Prefixes(prefixes | terms.PREFIXES)


def expanded(table: Table, name: str, prefixes: Prefixes, keep_curies: bool = False) -> list[str]:
    """Return the named column with IRIs in place of its CURIEs."""

    def expand(curie: str) -> str:
        if iri := prefixes.expand(curie):
            return iri
        if keep_curies or not curie or terms.looks_like_iri(curie) or name == "predicate_id":
            return curie
        raise InputError(table.source, f"no curie_map at the top has a prefix for {curie[:80]!r}")

    cells = table.column(name) or []
    iris = {curie: expand(curie) for curie in dict.fromkeys(cells)}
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
        modifiers = ["Not" if claim.verdict == Verdict.REJECTED else "" for claim in claims]
        columns["predicate_modifier"] = texts(modifiers, claim_index)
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
    yield _metadata(links, job, prefixes.namespaces)
    yield from table(len(links), columns)


def _metadata(links: Links, job: str, namespaces: dict[str, str]) -> bytes:
    method = "".join(filter(str.isprintable, links.provenance.method))
    description = f"ontorank {links.provenance.command} ({method})"
    lines = [
        "curie_map:",
        *sorted(f"  {prefix}: {literal(namespace)}" for prefix, namespace in namespaces.items()),
        f"mapping_set_id: {job}",
        # A comma or a semicolon would start a new cell in a spreadsheet.
        f"mapping_set_description: {literal(re.sub('[,;]', '', description))}",
        f"license: {terms.SSSOM}license/unspecified",
        "mapping_tool: ontorank",
        f'mapping_tool_version: "{VERSION}"',
    ]
    return "".join(f"#{line}\n" for line in lines).encode()
