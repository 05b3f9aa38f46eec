"""Links as a table for scripts and spreadsheets."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.links import Links, Predicate, Terms, Verdict
from ontorank.adapters.tables.columns import Cells, lay_out, numbers, texts

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


def write_tsv(links: Links) -> Iterator[bytes]:
    """The pair comes first, so that a result can be given back as a list of pairs."""
    columns = {
        "subject_id": texts(links.subjects.ids, links.subject_index, cell),
        "object_id": texts(links.objects.ids, links.object_index, cell),
        "score": numbers(links.scores),
    }
    if has_labels(links.subjects) or has_labels(links.objects):
        columns["subject_label"] = texts(links.subjects.labels, links.subject_index, cell)
        columns["object_label"] = texts(links.objects.labels, links.object_index, cell)
    if links.provenance.command == "align":
        columns["predicate"] = texts([p.name.lower() for p in Predicate], links.predicates)
    if links.verdicts is not None:
        columns["verdict"] = texts([v.name.lower() for v in Verdict], links.verdicts)
    return table(len(links), columns | {n: _detail(c) for n, c in links.details.items()})


def table(count: int, columns: Mapping[str, Cells]) -> Iterator[bytes]:
    yield "\t".join(map(cell, columns)).encode() + b"\n"
    parts: list[bytes | Cells] = []
    for column in columns.values():
        parts += column, b"\t"
    yield from lay_out(count, *parts[:-1], b"\n")


def cell(text: str) -> str:
    """Text that stays one cell, and that a spreadsheet does not run. The table reader undoes it."""
    if text[:1].isalnum() and text.isprintable() and '"' not in text:
        return text
    if _FORMULA.match(text):
        text = "'" + text
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.replace("\0", "\ufffd")


def has_labels(terms: Terms) -> bool:
    return any(label and label != id_ for id_, label in zip(terms.ids, terms.labels, strict=True))


def _detail(values: NDArray[Any]) -> Cells:
    if values.dtype.kind in "biuf":
        return numbers(values)
    return texts(values, np.arange(len(values)), lambda v: "" if v is None else cell(str(v)))
