"""SSSOM TSV, with its metadata in comments at the top."""

import re
from collections.abc import Sequence
from itertools import accumulate, repeat
from textwrap import dedent
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.tables.reader import Table, parse_table

COLUMNS = ("subject_id", "predicate_id", "object_id")
LABELS = ("subject_label", "object_label")

_MAX_NESTING = 50
_PREDICATES = {iri.casefold(): predicate for iri, predicate in terms.PREDICATE_OF.items()} | {
    f"{terms.RDFS}subclassof": Predicate.BROAD_MATCH,
    f"{terms.RDFS}subpropertyof": Predicate.BROAD_MATCH,
}


def parse_sssom(text: str, source: object) -> Links:
    table = parse_table(text, source, is_sssom_header, verbatim=LABELS)
    if not is_sssom_header(table.header):
        raise InputError(source, f"not SSSOM: it needs the columns {', '.join(COLUMNS)}")
    return sssom_links(table)


def is_sssom_header(names: Sequence[str]) -> bool:
    return set(COLUMNS) <= set(names)


def sssom_links(table: Table, keep_curies: bool = False) -> Links:
    prefixes = curie_map(table) | terms.PREFIXES
    blank = [""] * len(table.columns[0])
    subjects, predicates, objects = (expanded(table, n, prefixes, keep_curies) for n in COLUMNS)
    verdicts = map(
        _verdict,
        table.column("predicate_modifier") or blank,
        table.column("mapping_justification", "match_type") or blank,
        table.column("comment") or blank,
        repeat(table.source),
    )
    labels = (table.column(name) or blank for name in LABELS)
    columns: list[Any] = [subjects, [_PREDICATES.get(p.casefold()) for p in predicates], objects]
    rows = list(map(Link, *columns, _scores(table, blank).tolist(), *labels, verdicts))
    no_term = ("", terms.SSSOM + "NoTermFound")
    rows = [row for row in rows if row.subject not in no_term and row.object not in no_term]
    known = [row for row in rows if row.predicate is not None]
    if len(known) < len(rows):
        warn(f"{table.source}: left out {len(rows) - len(known):,} rows with other predicates")
    return Links.from_rows(known, Provenance("align", ""))


def curie_map(table: Table) -> dict[str, str]:
    import yaml

    text = dedent("\n".join(table.comments))
    if "curie_map" not in text:
        return {}
    # PyYAML takes seconds to give up on these.
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text))
    if max(depths, default=0) > _MAX_NESTING:
        raise InputError(table.source, "the metadata is not YAML, or is nested too deeply")
    try:
        metadata = yaml.load(text, yaml.BaseLoader)  # which makes strings, lists and maps only
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        cause = (
            getattr(error, "problem", None) or "it is nested too deeply, or holds odd characters"
        )
        raise InputError(table.source, f"the metadata is not YAML: {cause}") from None
    prefixes = metadata.get("curie_map") or {} if isinstance(metadata, dict) else None
    if not isinstance(prefixes, dict) or not all(isinstance(v, str) for v in prefixes.values()):
        raise InputError(table.source, "the curie_map does not map prefixes to IRIs")
    return prefixes


def expanded(
    table: Table, name: str, prefixes: dict[str, str], keep_curies: bool = False
) -> list[str]:
    any_case = {prefix.casefold(): namespace for prefix, namespace in prefixes.items()}

    def expand(curie: str) -> str:
        prefix, colon, local = curie.partition(":")
        namespace = prefixes.get(prefix) or any_case.get(prefix.casefold())
        if colon and namespace and not local.startswith("//"):
            return terms.as_identifier(namespace + local)
        if keep_curies or not curie or terms.looks_like_iri(curie) or name == "predicate_id":
            return curie
        raise InputError(table.source, f"no curie_map at the top has a prefix for {curie[:80]!r}")

    cells = table.column(name) or []
    iris = {curie: expand(curie) for curie in dict.fromkeys(cells)}
    return list(map(iris.__getitem__, cells))


def _scores(table: Table, blank: list[str]) -> Floats:
    raw = [
        m[1] if (m := re.search(r"\bscore=([-+.\de]+)", c)) else ""
        for c in table.column("other") or blank
    ]
    scores = table.numbers(raw)
    for name in "semantic_similarity_score", "similarity_score", "confidence":
        if cells := table.column(name):
            given = table.numbers(cells)
            scores = np.where(np.isnan(given), scores, given)
    return scores


def _verdict(modifier: str, justification: str, comment: str, source: object) -> Verdict:
    if modifier:
        if modifier.casefold() != "not":
            raise InputError(source, f"the predicate_modifier {modifier[:80]!r} is not `Not`")
        return Verdict.REJECTED
    if not justification.casefold().endswith(("manualmappingcuration", "humancurated")):
        return Verdict.NONE
    return Verdict.UNSURE if comment == "unsure" else Verdict.ACCEPTED
