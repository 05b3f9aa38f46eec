"""Links from a file, whoever wrote it. The content decides the format."""

import re
from pathlib import Path

from ontorank.adapters.errors import InputError
from ontorank.adapters.links import Links
from ontorank.adapters.mappings.alignment_format import parse_alignment
from ontorank.adapters.mappings.plain_table import table_links
from ontorank.adapters.mappings.records import LABELS, MAPPINGS
from ontorank.adapters.mappings.sssom import (
    check_no_conflict_marks,
    is_sssom_header,
    mapping_table,
    sssom_links,
)
from ontorank.adapters.mappings.sssom_json import parse_sssom_json
from ontorank.adapters.mappings.sssom_metadata import metadata_of
from ontorank.adapters.readers.locations import local_path
from ontorank.adapters.runtime.files import file_iri, read_bytes
from ontorank.adapters.tables.cells import is_frame
from ontorank.adapters.tables.table import Table, TableSource, read_table, table_text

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
_SSSOM_JSON = re.compile(r'\s*[\[{](?s:.*?)"(?:subject|predicate)_id"\s*:\s*"')
_NO_TRIPLES = re.compile(r"# Links by ontorank\s*\Z")
# An empty result of ontorank's own names its maker, or is the bare header of its TSV.
_OWN_RESULT = re.compile(r"by ontorank|urn:ontorank:|^subject_id\Wobject_id\Wscore", re.MULTILINE)


def read_mappings(source: TableSource) -> Links:
    """Read SSSOM, the Alignment format, triples, or a table or a data frame of pairs.

    Rejected and doubted links are among them: see `Links.verdicts` and `Links.equivalences`.
    A file that yields no links is an error, unless it is an empty result of ontorank's.
    """
    if is_frame(source):
        return _of_table(read_table(source, verbatim=LABELS), None)
    return parse_mappings(read_bytes(source), str(source), file_iri(source))


def parse_mappings(data: bytes, source: str, base: str) -> Links:
    """Do the work of `read_mappings` on the bytes of a file whose URL is `base`."""
    text = table_text(data, source)
    check_no_conflict_marks(text, source)
    links = _parse(data, text, source, base)
    if not len(links) and not _OWN_RESULT.search(text[:2000]):
        raise InputError(source, "holds no mappings")
    return links


def _parse(data: bytes, text: str, source: str, base: str) -> Links:
    if _NO_TRIPLES.match(text):
        return Links.from_rows([], MAPPINGS)
    if _ALIGNMENT.match(text[:100_000]):
        return parse_alignment(text.encode(), source, base)
    if _SSSOM_JSON.match(text):
        return parse_sssom_json(text.encode(), source)
    if _GRAPH.match(text):
        from ontorank.adapters.mappings.link_triples import read_link_triples
        from ontorank.adapters.readers.syntaxes.documents import as_document

        return read_link_triples(as_document(data, source, base))
    return _of_table(mapping_table(text, source), local_path(base))


def _of_table(table: Table, file: Path | None) -> Links:
    if is_sssom_header(table.header):
        return sssom_links(table, metadata_of(table, file))
    return table_links(table)
