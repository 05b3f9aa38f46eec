"""Links from a file, whoever wrote it. The content decides the format."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.link_vocabulary import PREDICATE_OF
from ontorank.adapters.links import Links, Predicate, Provenance, Verdict, number_terms
from ontorank.adapters.mappings.alignment_format import SIGNS, parse_alignment
from ontorank.adapters.mappings.sssom import LABELS, is_sssom_header, sssom_links
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.files import PathLike, read_bytes, read_text
from ontorank.adapters.tables.headings import RELATION_HEADINGS
from ontorank.adapters.tables.pairs import pair_first, ratings_of
from ontorank.adapters.tables.table import Table, parse_table, table_text

PLAIN_TABLE = Provenance("a table", "")
"""Of pairs that do not say what they are: mappings, rated pairs or expected neighbours."""

_RELATIONS = (
    {predicate.name.lower().replace("_", ""): predicate for predicate in Predicate}
    | {re.sub(".*[#:]", "", iri).lower(): predicate for iri, predicate in PREDICATE_OF.items()}
    | SIGNS
)
_VERDICTS = {verdict.name.lower(): verdict for verdict in Verdict} | {"": Verdict.NONE}
_MARKS = {"", "x", "y", "n", "yes", "no", "true", "false", "ok", "right", "wrong", "correct"}
_MARKS |= {"incorrect", "accept", "reject", "accepted", "rejected", "unsure"}
_MARK_HEADINGS = ("correct", "wrong", "ok", "keep", "accept", "reject", "decision", "verdict")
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
        from ontorank.adapters.mappings.link_triples import read_link_triples
        from ontorank.adapters.readers.syntaxes.documents import as_document

        return read_link_triples(as_document(data, source, base))
    table = parse_table(text, source, verbatim=LABELS)
    if is_sssom_header(table.header):
        advice = "write Not under predicate_modifier for the wrong ones"
        _refuse_marks(table, (*LABELS, "comment", "match_string", "other"), advice)
        # A sheet that has lost its metadata is as good as any other table of CURIEs.
        return sssom_links(table, keep_curies="curie_map" not in text)
    return _table_links(table)


def _refuse_marks(table: Table, known: Sequence[str], advice: str) -> None:
    """To pass over a column in which someone has ticked rows would take every row for right."""
    for name, cells in zip(table.header, table.columns, strict=False):
        values = set() if name in known else {cell.casefold() for cell in set(cells)}
        if (len(values) > 1 and values <= _MARKS) or (name in _MARK_HEADINGS and any(values)):
            raise InputError(table.source, f"the column {name!r} seems to judge the rows: {advice}")


def _table_links(table: Table) -> Links:
    table = pair_first(table)
    known = (*table.header[:2], *LABELS, "verdict")
    _refuse_marks(table, known, "head it `verdict`, with accepted, rejected or unsure")
    first, second = (
        [c[1:-1] if _IN_BRACKETS.fullmatch(c) else c for c in cells] for cells in table.columns[:2]
    )
    unlabelled = [""] * len(first)
    subjects, subject_index = number_terms(first, table.column(LABELS[0]) or unlabelled)
    objects, object_index = number_terms(second, table.column(LABELS[1]) or unlabelled)
    scores = ratings_of(table)
    is_ours = table.header[:3] == ["subject_id", "object_id", "score"]
    signs = (cells for cells in table.columns[2:] if set(cells) <= SIGNS.keys())  # as LogMap's
    relations = table.column(*RELATION_HEADINGS) or next(signs, None)
    verdicts = table.column("verdict")
    if relations and "?" in relations:
        verdicts = verdicts or ["unsure" if cell == "?" else "" for cell in relations]
    if scores is not None and not is_ours and set(scores.tolist()) == {0, 1}:  # no and yes
        verdicts = verdicts or ["" if score else "rejected" for score in scores]
    says_what_they_are = is_ours or relations is not None
    relations = relations or ["related" if is_ours else "="] * len(first)
    return Links(
        subjects,
        objects,
        subject_index,
        object_index,
        _members(table, relations, _RELATIONS, "predicate"),
        np.full(len(first), np.nan) if scores is None else scores,
        Provenance("align", "") if says_what_they_are else PLAIN_TABLE,
        verdicts=_members(table, verdicts, _VERDICTS, "verdict") if verdicts else None,
    )


def _members(table: Table, cells: list[str], meanings: Mapping[str, IntEnum], what: str) -> Ints:
    meaning_of = {cell: meanings.get(_plain(cell)) for cell in dict.fromkeys(cells)}
    for cell, meaning in meaning_of.items():
        if meaning is None:
            known = ", ".join(filter(None, meanings))
            raise InputError(table.source, f"the {what} {cell[:80]!r} is none of {known}")
    return np.array([meaning_of[cell] for cell in cells], dtype=np.uint8)


def _plain(cell: str) -> str:
    """One spelling for `exact_match`, `skos:exactMatch` and its IRI."""
    return re.sub(r".*[#:]|[\s_]", "", cell[:200]).casefold()
