"""Telling an earlier result, which `-o` may replace, from a file that holds someone's work.

A file must begin as ontorank's results of its format do. It is then searched for signs of a
person's work, such as a verdict, a manual row, an added column or a comment. A sign that the new
result has too is not lost, so a command that is given verdicts can be run twice.
"""

import csv
import filecmp
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.iris.link_vocabulary import NO_LICENSE, SSSOM, VERSIONED
from ontorank.adapters.mappings import alignment_format
from ontorank.adapters.mappings.records import SOURCES
from ontorank.adapters.mappings.review_sheet import CONTEXT_COLUMNS
from ontorank.adapters.mappings.shared_names import SharedName
from ontorank.adapters.mappings.sssom_writer import checksum_fits
from ontorank.adapters.runtime.files import atomic_write, file_iri, open_bytes, read_bytes
from ontorank.adapters.tables.table import is_number, table_text
from ontorank.adapters.tables.writer import GROUP_COLUMNS, RECTANGLE_CORNER, RECTANGLE_MARK
from ontorank.adapters.writers import rdf_syntaxes
from ontorank.adapters.writers.corrections import corrected_groups, corrected_mappings
from ontorank.adapters.writers.overwriting import check_output, has_content
from ontorank.adapters.writers.ownership import Holdings
from ontorank.adapters.writers.renderers import SVG_HEAD
from ontorank.adapters.writers.triples import IMPORTS, TYPE

_Sign: TypeAlias = str  # worded for a message, and specific enough to be compared

ADVICE = "choose another name, or replace it with --force (force=True in Python)"
_HEAD_BYTES = 1 << 20  # SSSOM's metadata may follow a long list of prefixes
_PAIR_COLUMNS = ("subject_id", "object_id")
_SCORE_COLUMNS = ("score", "confidence", "similarity_score", "other")
_VERDICT_COLUMNS = ("verdict", "predicate_modifier", "comment")
_JUDGING_COLUMNS = (*_VERDICT_COLUMNS, "predicate", "predicate_id", "mapping_justification")
_NAMING_COLUMNS = ("subject_label", "object_label", "similarity_measure", "id", "label", "cluster")
_OWN_COLUMNS = {*_PAIR_COLUMNS, *_SCORE_COLUMNS, *_JUDGING_COLUMNS, *_NAMING_COLUMNS}
_OWN_COLUMNS |= {"subject_type", *SOURCES, *SharedName._fields, *CONTEXT_COLUMNS}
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
_HAS_MAPPINGS = re.compile(r"[\t,](?:skos:exactMatch|exact_match)\b|<relation>=<")
_ALIGNMENT_PARTS = re.compile(
    r"<ontorank:tool>[^<]*</ontorank:tool>|<onto(\d)><Ontology rdf:about=\S+/></onto\1>|"
    r"<map>\s*<Cell>\s*<entity1 \S+/>\s*<entity2 \S+/>\s*<relation>(?:"
    # A measure of 1 is how an accepted mapping, or one that was typed in, looks.
    r"(?:=|&[lg]t;)</relation>\s*<measure \S+?>(?!1(?:\.0*)?<)|"
    r"urn:ontorank:\w+</relation>\s*<(?:measure|ontorank:score) \S+?>"
    r")[^<]*</[\w:]+>\s*</Cell>\s*</map>"
)


class _Format(NamedTuple):
    is_own: Callable[[Path], bool]  # judges by the file's beginning
    signs: Callable[[Path], Iterable[_Sign]] = lambda _: ()


def check_result_path(path: Path, inputs: Iterable[object], force: bool) -> None:
    """Raise OutputError unless `path` is new, empty or an earlier result, and is no input."""
    refusal = f"exists, and is not a result of ontorank; {ADVICE}"
    if _format_of(path).signs is _signs_in_triples:
        refusal += ". To add links to an ontology, use --into (source= in Python)"
    if path.suffix.lower() == ".xlsx":
        refusal = f"exists, and is not a result of ontorank, or has been saved since; {ADVICE}"
    check_output(path, inputs, None if force else _format_of(path).is_own, refusal)


def write_result(
    path: Path, chunks: Iterable[bytes], inputs: Iterable[object], force: bool
) -> None:
    """Write a result other than links, such as a matrix, under the same rules."""
    check_result_path(path, inputs, force)
    with atomic_write(path) as draft:
        draft.writelines(chunks)
        draft.flush()
        if not force:
            check_nothing_is_lost(path, Path(draft.name))


def check_nothing_is_lost(path: Path, draft: Path) -> None:
    """Raise OutputError if the file at `path` holds someone's work that its successor lacks."""
    if not has_content(path) or filecmp.cmp(path, draft, shallow=False):
        return
    check_result_path(path, (), force=False)  # it may have been saved while the job ran
    signs = _format_of(path).signs
    try:
        found = [*signs(path), *_corrections(path, draft)]
    except (InputError, csv.Error):
        found = ["an edit that cannot be read"]
    kept = set(signs(draft)) if found else ()
    if lost := next((sign for sign in found if sign not in kept), None):
        shown = "".join(filter(str.isprintable, lost[:200]))
        raise OutputError(f"{path}: holds someone's work ({shown}), which would be lost; {ADVICE}")


def _corrections(path: Path, draft: Path) -> Iterable[_Sign]:
    """Compare a table or an alignment with its successor, if both are results of one kind."""
    if path.suffix.lower() in (".tsv", ".csv", ".rdf"):
        heads = _head(path), _head(draft)
        if all(GROUP_COLUMNS[0] in head.partition("\n")[0] for head in heads):
            return corrected_groups(path, draft)
        if all(map(_HAS_MAPPINGS.search, heads)):
            # Short confidences are often equal, so in SSSOM the checksum decides.
            if (fits := checksum_fits(read_bytes(path))) is None:
                return corrected_mappings(path, draft)
            return () if fits else [*corrected_mappings(path, draft), "a changed or deleted row"]
    return ()


def _format_of(path: Path) -> _Format:
    return next(form for suffix, form in _FORMATS.items() if path.name.lower().endswith(suffix))


def _head(path: Path) -> str:
    """Return the beginning of a file. Git and editors on Windows may have changed its line ends."""
    with open_bytes(path) as stream:
        return stream.read(_HEAD_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _with_tabs(text: str) -> str:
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


def _begins_with(text: str) -> Callable[[Path], bool]:
    return lambda path: _head(path).startswith(text)


def _is_own_sssom(path: Path) -> bool:
    description = r'^#mapping_set_description: "ontorank (?!review )\w+ \('
    return re.search(description, _head(path), re.MULTILINE) is not None


def _is_own_table(path: Path) -> bool:
    """Tell whether a table has the header of links, of clusters, of groups or of a matrix."""
    header, _, rest = _with_tabs(_head(path)).partition("\n")
    names = header.split("\t")
    is_matrix = names[:2] == ["id", rest.partition("\t")[0]]
    if is_matrix or names[:1] == [RECTANGLE_CORNER] or set(GROUP_COLUMNS) <= set(names):
        return True
    return names[:3] in ([*_PAIR_COLUMNS, "score"], ["id", "label", "cluster"])


def _is_own_array(path: Path) -> bool:
    try:
        array = np.load(path, mmap_mode="r")
        with path.open("rb") as stream:
            stream.seek(-len(RECTANGLE_MARK), io.SEEK_END)
            is_marked = stream.read() == RECTANGLE_MARK
        return array.dtype.kind == "f" and (is_marked or array.shape == (len(array),) * 2)
    except (ValueError, EOFError, AttributeError, TypeError):
        return False


def _is_own_workbook(path: Path) -> bool:
    """Once it has been saved again, a workbook may hold colours and notes, which no table shows."""
    from ontorank.adapters.tables.workbooks import is_unedited_workbook

    return is_unedited_workbook(path)


def _is_own_page(path: Path) -> bool:
    return re.search(rb"\n<footer>ontorank \S+</footer>\r?\n", read_bytes(path)) is not None


def _signs_in_table(path: Path) -> Iterator[_Sign]:
    lines = io.StringIO(_with_tabs(table_text(read_bytes(path), path)), newline="")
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
    yield from (f"the column {name}" for name in header if name not in _OWN_COLUMNS)
    pair, scores, others = (
        [place for place, name in enumerate(header) if name in names]
        for names in (_PAIR_COLUMNS, _SCORE_COLUMNS, _JUDGING_COLUMNS)
    )
    for cells in filter(any, rows):
        if len(cells) != len(header):
            yield f"the row {' '.join(cells)}"
        elif others:
            is_scored = not _ROUND_SCORES.issuperset([cells[place] for place in scores])
            if remark := _remark(tuple([(header[at], cells[at]) for at in others]), is_scored):
                yield f"{remark} for {' and '.join(cells[place] for place in pair)}"


@lru_cache(maxsize=256)
def _remark(cells: tuple[tuple[str, str], ...], is_scored: bool) -> str:
    """Return what a person has said in a row of links, or "" if the row is as a job writes it."""
    row = dict(cells)
    said = [row[name] for name in _VERDICT_COLUMNS if row.get(name, "") not in ("", "none")]
    if not _COMPUTED.fullmatch(justification := row.get("mapping_justification", "")):
        said.append(justification)
    predicate = row.get("predicate", row.get("predicate_id", "similar"))
    if _CHOSEN_BY_HAND.fullmatch(predicate):
        said.append(predicate)
    if not said and not is_scored and not re.search("similar|related", predicate):
        said.append("a manual row")
    return ", ".join(said)


def _signs_in_alignment(path: Path) -> Iterator[_Sign]:
    text = read_bytes(path).decode(errors="replace").replace("\r\n", "\n")
    rest = _ALIGNMENT_PARTS.sub("", text.removeprefix(alignment_format.HEAD))
    parts = (" ".join(part.split()) for part in re.split("</?map>|</Alignment>|</rdf:RDF>", rest))
    return filter(None, parts)


def _signs_in_triples(path: Path) -> Iterator[_Sign]:
    from ontorank.adapters.readers.syntaxes.documents import as_document
    from ontorank.adapters.writers.into.comments import comments_in
    from ontorank.adapters.writers.into.quads import Quads, default_graph

    data = read_bytes(path)
    is_unchanged = any(layout.is_unchanged(data) for layout in rdf_syntaxes.LAYOUTS.values())
    is_blank = data.strip() == rdf_syntaxes.N_TRIPLES.head.strip().encode()  # no syntax shows
    if is_blank or (is_unchanged and not re.search(b"ManualMappingCuration|:verdict", data)):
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


_FORMATS = {
    ".sssom.tsv": _Format(_is_own_sssom, _signs_in_table),
    ".csv": _Format(_is_own_table, _signs_in_table),
    ".xlsx": _Format(_is_own_workbook, _signs_in_table),
    ".tsv": _Format(_is_own_table, _signs_in_table),
    ".rdf": _Format(_begins_with(alignment_format.HEAD), _signs_in_alignment),
    ".html": _Format(_is_own_page),
    ".svg": _Format(_begins_with(SVG_HEAD)),
    ".npy": _Format(_is_own_array),
    **{
        suffix: _Format(_begins_with(layout.head), _signs_in_triples)
        for suffix, layout in rdf_syntaxes.LAYOUTS.items()
    },
    "": _Format(lambda _: False),
}
