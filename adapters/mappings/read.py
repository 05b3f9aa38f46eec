"""Links from a file, whoever wrote it. The content decides the format."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.link_vocabulary import PREDICATE_IRIS, PREDICATE_OF
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.mappings.alignment_format import parse_alignment
from ontorank.adapters.mappings.records import (
    COLUMNS,
    LABELS,
    MAPPINGS,
    RELATIONS,
    as_records,
    links_of_records,
)
from ontorank.adapters.mappings.sssom import is_sssom_header, sssom_links
from ontorank.adapters.runtime.files import PathLike, read_bytes, read_text
from ontorank.adapters.tables.headings import RELATION_HEADINGS
from ontorank.adapters.tables.pairs import pair_first, ratings_of
from ontorank.adapters.tables.table import Table, parse_table, table_text

PLAIN_TABLE = Provenance("a table", "")
"""The provenance of pairs that may be mappings, rated pairs or expected neighbours."""

_IRI_OF = {
    predicate.name.lower().replace("_", ""): iri for predicate, iri in PREDICATE_IRIS.items()
}
_IRI_OF |= {re.sub(".*[#:]", "", iri).lower(): iri for iri in PREDICATE_OF}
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
    """Read SSSOM, the Alignment format, triples, or a table whose first columns are a pair.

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
    """Do the work of `read_mappings` on a file's bytes. Relative IRIs are resolved on `base`."""
    text = table_text(data, source)
    if _NO_TRIPLES.match(text):
        return Links.from_rows([], MAPPINGS)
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
    """Refuse a column in which someone has ticked rows: ignoring it would accept them all."""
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
    scores = ratings_of(table)
    is_ours = table.header[:3] == ["subject_id", "object_id", "score"]
    # LogMap writes a column of signs, and no header.
    signs = (cells for cells in table.columns[2:] if set(cells) <= RELATIONS.keys())
    relations = table.column(*RELATION_HEADINGS) or next(signs, None)
    provenance = MAPPINGS if is_ours or relations is not None else PLAIN_TABLE
    relations = relations or ["related" if is_ours else "="] * len(first)
    iris = {cell: _relation(cell, table.source) for cell in dict.fromkeys(relations)}
    columns = dict(
        zip(COLUMNS, (first, list(map(iris.__getitem__, relations)), second), strict=True)
    )
    if scores is None:
        scores = np.full(len(first), np.nan)
    elif not is_ours and set(scores.tolist()) == {0, 1}:  # These stand for no and yes.
        columns["verdict"] = ["" if score else "rejected" for score in scores]
    columns |= {name: cells for name in (*LABELS, "verdict") if (cells := table.column(name))}
    return links_of_records(as_records(table.source, columns), scores, provenance)


def _relation(cell: str, source: object) -> str:
    """Return the sign or the IRI of a relation, be it `exact_match` or `skos:exactMatch`."""
    name = re.sub(r".*[#:]|[\s_]", "", cell[:200]).casefold()
    if name not in _IRI_OF and name not in RELATIONS:
        raise InputError(
            source, f"the predicate {cell[:80]!r} is none of =, <, >, {', '.join(_IRI_OF)}"
        )
    return _IRI_OF.get(name, name)
