"""Telling an earlier result, which `-o` may replace, from a file that holds someone's work.

A file must begin as ontorank's results of its format do. It is then searched for signs of a
person's work, such as a verdict, a manual row, an added column or a comment. A sign that the new
result has too is not lost, so a command that is given verdicts can be run twice.
"""

import csv
import filecmp
import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.mappings import alignment_format
from ontorank.adapters.runtime.files import atomic_write, open_bytes, read_bytes, write_to_disk
from ontorank.adapters.tables.writer import GROUP_COLUMNS, RECTANGLE_CORNER, RECTANGLE_MARK
from ontorank.adapters.writers import rdf_syntaxes
from ontorank.adapters.writers.corrections import corrected_groups, corrected_mappings
from ontorank.adapters.writers.overwriting import check_output, has_content
from ontorank.adapters.writers.renderers import SVG_HEAD
from ontorank.adapters.writers.signs_of_work import (
    signs_in_alignment,
    signs_in_table,
    signs_in_triples,
    with_tabs,
)

ADVICE = "choose another name, or replace it with --force (force=True in Python)"
_HEAD_BYTES = 1 << 20  # SSSOM's metadata may follow a long list of prefixes
_HAS_MAPPINGS = re.compile(r"[\t,](?:skos:exactMatch|exact_match)\b|<relation>=<")
_CHECKSUM = re.compile(rb"checksum[ =][0-9a-f]{8}")


class _Format(NamedTuple):
    is_own: Callable[[Path], bool]  # judges by the file's beginning
    signs: Callable[[Path], Iterable[str]] = lambda _: ()


def check_result_path(path: Path, inputs: Iterable[object], force: bool) -> None:
    """Raise OutputError unless `path` is new, empty or an earlier result, and is no input."""
    refusal = f"exists, and is not a result of ontorank; {ADVICE}"
    if _format_of(path).signs is signs_in_triples:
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
        write_to_disk(draft, chunks)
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


def _corrections(path: Path, draft: Path) -> Iterable[str]:
    """Compare a table or an alignment with its successor, unless a checksum shows every edit."""
    if path.suffix.lower() in (".tsv", ".csv", ".rdf"):
        heads = _head(path), _head(draft)
        if all(GROUP_COLUMNS[0] in head.partition("\n")[0] for head in heads):
            return corrected_groups(path, draft)
        if all(map(_HAS_MAPPINGS.search, heads)) and not _CHECKSUM.search(read_bytes(path)):
            return corrected_mappings(path, draft)
    return ()


def _format_of(path: Path) -> _Format:
    return next(form for suffix, form in _FORMATS.items() if path.name.lower().endswith(suffix))


def _head(path: Path) -> str:
    """Return the beginning of a file. Git and editors on Windows may have changed its line ends."""
    with open_bytes(path) as stream:
        return stream.read(_HEAD_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _begins_with(text: str) -> Callable[[Path], bool]:
    return lambda path: _head(path).startswith(text)


def _is_own_sssom(path: Path) -> bool:
    description = r'^#mapping_set_description: "ontorank (?!review )\w+ \('
    return re.search(description, _head(path), re.MULTILINE) is not None


def _is_own_table(path: Path) -> bool:
    """Tell whether a table has the header of links, of clusters, of groups or of a matrix."""
    header, _, rest = with_tabs(_head(path)).partition("\n")
    names = header.split("\t")
    is_matrix = names[:2] == ["id", rest.partition("\t")[0]]
    if is_matrix or names[:1] == [RECTANGLE_CORNER] or set(GROUP_COLUMNS) <= set(names):
        return True
    return names[:3] in (["subject_id", "object_id", "score"], ["id", "label", "cluster"])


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


_FORMATS = {
    ".sssom.tsv": _Format(_is_own_sssom, signs_in_table),
    ".csv": _Format(_is_own_table, signs_in_table),
    ".xlsx": _Format(_is_own_workbook, signs_in_table),
    ".tsv": _Format(_is_own_table, signs_in_table),
    ".rdf": _Format(_begins_with(alignment_format.HEAD), signs_in_alignment),
    ".html": _Format(_is_own_page),
    ".svg": _Format(_begins_with(SVG_HEAD)),
    ".npy": _Format(_is_own_array),
    **{
        suffix: _Format(_begins_with(layout.head), signs_in_triples)
        for suffix, layout in rdf_syntaxes.LAYOUTS.items()
    },
    "": _Format(lambda _: False),
}
