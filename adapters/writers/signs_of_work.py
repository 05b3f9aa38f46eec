"""Finding the signs of a person's work in an earlier result, such as a verdict or a comment.

Each sign is worded for a message, and is specific enough to be compared with those of another file.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ontorank.adapters.iris.link_vocabulary import NO_LICENSE, SSSOM, VERSIONED
from ontorank.adapters.mappings import alignment_format
from ontorank.adapters.mappings.records import MOVE_NOTES, SOURCE_VERSIONS, SOURCES
from ontorank.adapters.mappings.review_sheet import CONTEXT_COLUMNS
from ontorank.adapters.mappings.shared_names import SharedName
from ontorank.adapters.runtime.files import file_iri, read_bytes
from ontorank.adapters.tables.table import is_number, table_text
from ontorank.adapters.tables.writer import GROUP_COLUMNS, RECTANGLE_CORNER
from ontorank.adapters.writers import rdf_syntaxes
from ontorank.adapters.writers.checksums import (
    ROW_CHECKSUM,
    footer_fits,
    row_checksum,
    set_checksum_fits,
)
from ontorank.adapters.writers.ownership import Holdings
from ontorank.adapters.writers.triples import IMPORTS, TYPE

_CHANGED = "a changed or deleted link"
_PAIR_COLUMNS = ("subject_id", "object_id")
_SCORE_COLUMNS = ("score", "confidence", "similarity_score", "other")
_VERDICT_COLUMNS = ("verdict", "predicate_modifier", "comment")
_JUDGING_COLUMNS = (*_VERDICT_COLUMNS, "predicate", "predicate_id", "mapping_justification")
_NAMING_COLUMNS = ("subject_label", "object_label", "similarity_measure", "id", "label", "cluster")
_OWN_COLUMNS = {*_PAIR_COLUMNS, *_SCORE_COLUMNS, *_JUDGING_COLUMNS, *_NAMING_COLUMNS}
_OWN_COLUMNS |= {"subject_type", *SOURCES, *SharedName._fields, *CONTEXT_COLUMNS}
_OWN_COLUMNS |= {*SOURCE_VERSIONS, "mapping_tool_version"}  # in a file of `--update`
_OWN_COLUMNS |= {"matches", "matched_name"}  # of `genes --profile`, and of `map`'s links
# The rest are those of `relate --explain`.
_OWN_COLUMNS |= {"embeddings", "visual_kl", "visual_kl_normalised"} | {
    f"{source}_{part}"
    for source in ("service", "corpus", "ontology", "wordnet")
    for part in "hits_subject hits_object hits_both documents ngd kl kl_normalised".split()
}
_ALL_BUT_MARKS = bytes(set(range(256)) - set(b"\t\n"))
_ROUND_SCORES = {"", "1"}  # as a person types them; a job writes 1.0
_OWN_METADATA = re.compile(
    r"#(?:curie_map:|  [\w.-]+: \S+|(?:mapping_tool|subject_source|object_source)_version: .+|"
    rf"mapping_set_id: (?:{SSSOM}mappings/|{VERSIONED}job:)[0-9a-f]+|license: {NO_LICENSE}|"
    r"other: checksum=[0-9a-f]+|"
    r'mapping_set_description: "ontorank \w+ \(.*\)")'
)
_OWN_COMMENT = re.compile(rf"{rdf_syntaxes.SIGNATURE}(?:, checksum \w+)?")
_COMPUTED = re.compile(r"\S+[:/](?:Composite|SemanticSimilarityThreshold|Unspecified)Matching|")
_CHOSEN_BY_HAND = re.compile(r"(?:skos:)?(?:close|related)_?match", re.IGNORECASE)
_ALIGNMENT_PARTS = re.compile(
    r"<ontorank:tool>[^<]*</ontorank:tool>|<onto(\d)><Ontology rdf:about=\S+/></onto\1>|"
    rf"<!-- {_OWN_COMMENT.pattern} -->|"
    r"<map>\s*<Cell>\s*<entity1 \S+/>\s*<entity2 \S+/>\s*<relation>(?:"
    # A measure of 1 is how an accepted mapping, or one that was typed in, looks.
    r"(?:=|&[lg]t;)</relation>\s*<measure \S+?>(?!1(?:\.0*)?<)|"
    r"urn:ontorank:\w+</relation>\s*<(?:measure|ontorank:score) \S+?>"
    r")[^<]*</[\w:]+>\s*</Cell>\s*</map>"
)


def with_tabs(text: str) -> str:
    """Return a table that a job wrote as CSV or as a workbook in the form that it has as TSV."""
    if text.startswith("sep=\t\n"):  # a workbook does not tell 1.0 from 1
        return re.sub(r"(?<=\t)1(?=[\t\n])", "1.0", text.removeprefix("sep=\t\n"))
    if re.match(r"#|[^\n]*\t", text):
        return text
    tabbed = io.StringIO()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text, newline=""))
        csv.writer(tabbed, delimiter="\t", lineterminator="\n").writerows(rows)
        return tabbed.getvalue()
    return text


def signs_in_table(path: Path) -> Iterator[str]:
    data = read_bytes(path)
    if _holds_only_scored_pairs(data):
        return
    lines = io.StringIO(with_tabs(table_text(data, path)), newline="")
    while (line := lines.readline().rstrip("\r\n")).startswith("#"):
        if not _OWN_METADATA.fullmatch(line):
            yield f"the line {line}"
    header, rows = line.split("\t"), csv.reader(lines, delimiter="\t")
    if header[0] == RECTANGLE_CORNER:  # its columns are the user's choice, but hold only scores
        yield from (f"the cell {c}" for row in rows for c in row[1:] if c and not is_number(c))
        return
    if GROUP_COLUMNS[0] in header:  # the other columns are the user's, and must be there again
        yield from (f"the column {name}" for name in header)
        yield from (f"the row {' '.join(row)}" for row in rows if any(row[len(header) :]))
        return
    if header[0] == "id" and header[1:2] != ["label"]:  # a matrix, which has a row for each column
        if sum(map(bool, rows)) != len(header) - 1:
            yield "an added row or column"
        return
    yield from _signs_in_links(header, rows)
    if set_checksum_fits(data) is False:
        yield _CHANGED


def _holds_only_scored_pairs(data: bytes) -> bool:
    """Tell, without parsing its millions of rows, that a TSV file has no cell for a remark."""
    names = data[: data.find(b"\n")].decode(errors="replace").split("\t")
    if not {*_PAIR_COLUMNS} <= {*names} <= _OWN_COLUMNS.difference(_JUDGING_COLUMNS):
        return False
    row = b"\t" * (len(names) - 1) + b"\n"
    marks = data.translate(None, _ALL_BUT_MARKS)
    return data.endswith(b"\n") and marks == row * (len(marks) // len(row))


def _signs_in_links(header: list[str], rows: Iterator[list[str]]) -> Iterator[str]:
    yield from (f"the column {name}" for name in header if name not in _OWN_COLUMNS)
    has_checksums = "other" in header
    pair, scores, judging = (
        [place for place, name in enumerate(header) if name in names]
        for names in (_PAIR_COLUMNS, _SCORE_COLUMNS, _JUDGING_COLUMNS)
    )
    for cells in filter(any, rows):
        if len(cells) != len(header):
            yield f"the row {' '.join(cells)}"
        elif judging:
            is_scored = not _ROUND_SCORES.issuperset([cells[place] for place in scores])
            remark = _remark(tuple([(header[at], cells[at]) for at in judging]), is_scored)
            if remark or (has_checksums and _is_edited(dict(zip(header, cells, strict=True)))):
                yield f"{remark or 'an edit'} for {' and '.join(cells[place] for place in pair)}"


def _is_edited(row: dict[str, str]) -> bool:
    return row["other"].startswith(ROW_CHECKSUM) and row["other"] != row_checksum(row)


@lru_cache(maxsize=256)
def _remark(cells: tuple[tuple[str, str], ...], is_scored: bool) -> str:
    """Return what a person has said in a row of links, or "" if the row is as a job writes it."""
    row = dict(cells)
    row["comment"] = MOVE_NOTES.sub("", row.get("comment", ""))
    said = [row[name] for name in _VERDICT_COLUMNS if row.get(name, "") not in ("", "none")]
    if not _COMPUTED.fullmatch(justification := row.get("mapping_justification", "")):
        said.append(justification)
    predicate = row.get("predicate", row.get("predicate_id", "similar"))
    if _CHOSEN_BY_HAND.fullmatch(predicate):
        said.append(predicate)
    if not said and not is_scored and not re.search("similar|related", predicate):
        said.append("a manual row")
    return ", ".join(said)


def signs_in_alignment(path: Path) -> Iterator[str]:
    data = read_bytes(path)
    text = data.decode(errors="replace").replace("\r\n", "\n")
    rest = _ALIGNMENT_PARTS.sub("", text.removeprefix(alignment_format.HEAD))
    parts = (" ".join(part.split()) for part in re.split("</?map>|</Alignment>|</rdf:RDF>", rest))
    yield from filter(None, parts)
    if footer_fits(data, rdf_syntaxes.XML_FOOT) is False:
        yield _CHANGED


def signs_in_triples(path: Path) -> Iterator[str]:
    from ontorank.adapters.readers.syntaxes.documents import as_document
    from ontorank.adapters.writers.into.comments import comments_in
    from ontorank.adapters.writers.into.quads import Quads, default_graph

    data = read_bytes(path)
    fits = {footer_fits(data, layout.foot) for layout in rdf_syntaxes.LAYOUTS.values()}
    is_blank = data.strip() == rdf_syntaxes.N_TRIPLES.head.strip().encode()  # no syntax shows
    if is_blank or (True in fits and not re.search(b"ManualMappingCuration|:verdict", data)):
        return
    document = as_document(data, str(path), file_iri(path))
    comments = comments_in(data, document.syntax)
    yield from (f"the comment {c.text}" for c in comments if not _OWN_COMMENT.fullmatch(c.text))
    text = Quads.of(document).text
    triples = default_graph(text)
    if len(triples) != text.count(b"\n"):
        yield "a named graph"
    for subject, predicate, object_ in sorted(Holdings(triples).handiwork()):
        is_header = subject.startswith(f"<{VERSIONED}job:") and predicate in (TYPE, IMPORTS)
        if not is_header:
            yield f"{subject} {predicate} {object_}"
    if False in fits and True not in fits:
        yield _CHANGED
