"""SSSOM/TSV: a table of mappings, with its metadata as YAML in the comments above it."""

import re
from collections.abc import Sequence

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.links import Links
from ontorank.adapters.mappings.records import (
    COLUMNS,
    LABELS,
    SLOTS,
    SOURCES,
    TOOL,
    as_records,
    links_of_records,
)
from ontorank.adapters.mappings.sssom_metadata import SetMetadata
from ontorank.adapters.mappings.verdicts import verdict_column
from ontorank.adapters.tables.table import Table, parse_table

_TITLE = re.compile(r'(?:(?!"?#)[^\r\n]*+[\r\n]++){1,10}+(?="?#)')
_CONFLICT_MARK = re.compile(r"^(?:<{7}|>{7})(?![<>])", re.MULTILINE)
# These standard slots hold any text, which may look like a verdict.
_FREE_TEXT = ("match_string", "subject_category", "object_category", "curation_rule_text")


def mapping_table(text: str, source: object) -> Table:
    """Parse a table that may be SSSOM. A title may stand above its metadata."""
    check_no_conflict_marks(text, source)
    title = _TITLE.match(text)
    is_title = title and "subject_id" not in title[0] and "curie_map" in text
    return parse_table(text[title.end() :] if title and is_title else text, source, verbatim=LABELS)


def check_no_conflict_marks(text: str, source: object) -> None:
    """Raise InputError if git has left both sides of a merge in a file."""
    if ("<" * 7 in text or ">" * 7 in text) and (mark := _CONFLICT_MARK.search(text)):
        line = text.count("\n", 0, mark.start()) + 1
        raise InputError(source, f"line {line:,} has a merge-conflict mark; finish the merge first")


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
    for slot in (*SOURCES, *TOOL):
        if slot in metadata.defaults and not any(columns.get(slot, ())):
            columns[slot] = [metadata.defaults[slot]] * len(table)
    for slot in columns.keys() & {*COLUMNS, *SOURCES, terms.JUSTIFICATION}:
        # A sheet that has lost its metadata is as good as any other table of CURIEs.
        is_strict = metadata.has_prefixes and slot in COLUMNS[::2]
        columns[slot] = _expanded(columns[slot], metadata.prefixes, table.source, is_strict)
    for slot in columns.keys() & {"author_id", "reviewer_id"}:
        iris = {
            c: _expanded(c.split("|"), metadata.prefixes, table.source, False)
            for c in set(columns[slot])
        }
        columns[slot] = ["|".join(iris[cell]) for cell in columns[slot]]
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
