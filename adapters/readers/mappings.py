"""Links from a file, whoever wrote it. The content decides the format."""

import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np

from ontorank.adapters.arrays import Ints
from ontorank.adapters.errors import InputError
from ontorank.adapters.files import PathLike, read_bytes, read_text
from ontorank.adapters.links import Links, Predicate, Provenance, Verdict, number_terms
from ontorank.adapters.readers.alignment_format import parse_alignment
from ontorank.adapters.readers.sssom import LABELS, is_sssom_header, sssom_links
from ontorank.adapters.readers.tables import (
    Table,
    is_pair_header,
    pair_first,
    parse_table,
    ratings_of,
    table_text,
)

PLAIN_TABLE = Provenance("a table", "")
"""Of pairs that do not say what they are: mappings, rated pairs or expected neighbours."""

_SIGNS = {"=": Predicate.EXACT_MATCH, "<": Predicate.BROAD_MATCH, ">": Predicate.NARROW_MATCH}
_ALIGNMENT = re.compile(
    r"""\s*<(?=(?s:.*?)[<:]Alignment[\s>/])(?s:.*?)(?:heterogeneity/alignment|[<:]entity1\s)"""
)
_GRAPH = re.compile(
    r"""(?:\s|\#[^\r\n]*)*+ (?:
        <[?!] | <[\w:]+ (?:\s+[\w:]+\s*= | >\s*<[^/])                 # XML
      | [\[{] \s* ["{\]]                                              # JSON
      | @prefix | @base | (?i:prefix) \s*+ [(:]? \s*+ [\w-]*:=?\s*<   # Turtle and OWL's syntaxes
      | (?i:base|ontology) [ ]*+ [(:]? [ ]*+ < | format-version:
      | (?:<[^>\n]*>|_:\S+) \s+ (?:a\s | <[^>\n]*> \s+ [<"_])         # a triple
    )""",
    re.VERBOSE,
)
_IN_BRACKETS = re.compile(r"<\w+:\S*>")
_NO_TRIPLES = re.compile(r"# Links by ontorank\s*\Z")


def read_mappings(path: PathLike) -> Links:
    """From SSSOM, the Alignment format, triples, or a table whose first columns are a pair.

    Rejected and doubted links are among them: see `Links.verdicts` and `Links.equivalences`.
    """
    data, file = read_bytes(path), Path(path).absolute()
    # SSSOM's metadata may stand in a file of its own.
    if (
        file.suffix == ".tsv"
        and (apart := file.with_suffix(".yml")).is_file()
        and b"curie_map" not in data
    ):
        comments = "".join(f"#{line}\n" for line in read_text(apart).splitlines())
        data = (comments + table_text(data, path)).encode()
    return parse_mappings(data, str(path), file.as_uri())


def parse_mappings(data: bytes, source: str, base: str) -> Links:
    text = table_text(data, source)
    if _NO_TRIPLES.match(text):
        return Links.from_rows([], Provenance("align", ""))
    if _ALIGNMENT.match(text[:100_000]):
        return parse_alignment(text.encode(), source)
    if _GRAPH.match(text):
        from ontorank.adapters.readers.documents import as_document
        from ontorank.adapters.readers.link_triples import read_link_triples

        return read_link_triples(as_document(data, source, base))
    table = parse_table(text, source, _is_header, verbatim=LABELS)
    return sssom_links(table) if is_sssom_header(table.header) else _table_links(table)


def _is_header(names: Sequence[str]) -> bool:
    return is_sssom_header(names) or is_pair_header(names)


def _table_links(table: Table) -> Links:
    table = pair_first(table)
    first, second = (
        [c[1:-1] if _IN_BRACKETS.fullmatch(c) else c for c in cells] for cells in table.columns[:2]
    )
    unlabelled = [""] * len(first)
    subjects, subject_index = number_terms(first, table.column(LABELS[0]) or unlabelled)
    objects, object_index = number_terms(second, table.column(LABELS[1]) or unlabelled)
    scores = ratings_of(table)
    is_ours = table.header[:3] == ["subject_id", "object_id", "score"]
    predicates = _members(table, "predicate", Predicate)
    if predicates is None and (signs := table.columns[2:3]) and set(signs[0]) <= set(_SIGNS):
        predicates = np.array([_SIGNS[sign] for sign in signs[0]], dtype=np.uint8)  # as LogMap's
    if predicates is None:
        predicates = np.full(len(first), Predicate.RELATED if is_ours else Predicate.EXACT_MATCH)
    return Links(
        subjects,
        objects,
        subject_index,
        object_index,
        predicates,
        np.full(len(first), np.nan) if scores is None else scores,
        Provenance("align", "") if is_ours or table.column("predicate") else PLAIN_TABLE,
        verdicts=_members(table, "verdict", Verdict),
    )


def _members(table: Table, name: str, kind: type[IntEnum]) -> Ints | None:
    if (cells := table.column(name)) is None:
        return None
    values = {member.name.lower(): member.value for member in kind}
    try:
        return np.array([values[cell.lower()] for cell in cells], dtype=np.uint8)
    except KeyError as error:
        cause = f"the {name} {error.args[0][:80]!r} is none of {', '.join(values)}"
        raise InputError(table.source, cause) from None
