"""Links as a table for scripts and spreadsheets."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import OutputError
from ontorank.adapters.links import Links, Predicate, Terms, Verdict
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.tables.columns import Cells, Coded, lay_out, numbers, texts

if TYPE_CHECKING:
    from pandas import DataFrame

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


def link_columns(links: Links, complete: bool = False) -> dict[str, Coded | NDArray[Any]]:
    """Lay links out by heading, the pair first, so that a result is also a table of pairs.

    Unless the table is to be `complete`, labels and predicates that say nothing are left out.
    """
    columns: dict[str, Coded | NDArray[Any]] = {
        "subject_id": Coded(links.subjects.ids.tolist(), links.subject_index),
        "object_id": Coded(links.objects.ids.tolist(), links.object_index),
        "score": links.scores,
    }
    if complete or has_labels(links.subjects) or has_labels(links.objects):
        columns["subject_label"] = Coded(links.subjects.labels.tolist(), links.subject_index)
        columns["object_label"] = Coded(links.objects.labels.tolist(), links.object_index)
    if complete or links.provenance.command == "align":
        columns["predicate"] = Coded([p.name.lower() for p in Predicate], links.predicates)
    if links.verdicts is not None:
        columns["verdict"] = Coded([v.name.lower() for v in Verdict], links.verdicts)
    return columns | dict(links.details)


def write_tsv(links: Links) -> Iterator[bytes]:
    return table(len(links), {name: _cells(c) for name, c in link_columns(links).items()})


def data_frame(links: Links) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ImportError:
        raise OutputError("a data frame needs pandas: pip install pandas") from None
    columns = link_columns(links, complete=True).items()
    return DataFrame(
        {n: strings(c.values)[c.codes] if isinstance(c, Coded) else c for n, c in columns}
    )


def table(count: int, columns: Mapping[str, Cells]) -> Iterator[bytes]:
    yield "\t".join(map(cell, columns)).encode() + b"\n"
    parts: list[bytes | Cells] = []
    for column in columns.values():
        parts += column, b"\t"
    yield from lay_out(count, *parts[:-1], b"\n")


def cell(text: str) -> str:
    """Escape text so that it stays one cell and no formula. The table reader undoes this."""
    if text[:1].isalnum() and text.isprintable() and '"' not in text:
        return text
    if _FORMULA.match(text):
        text = "'" + text
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.replace("\0", "\ufffd")


def has_labels(terms: Terms) -> bool:
    return any(label and label != id_ for id_, label in zip(terms.ids, terms.labels, strict=True))


def _cells(values: Coded | NDArray[Any]) -> Cells:
    if isinstance(values, Coded):
        return texts(values.values, values.codes, cell)
    if values.dtype.kind in "biuf":
        return numbers(values)
    return texts(values, np.arange(len(values)), lambda v: "" if v is None else cell(str(v)))
