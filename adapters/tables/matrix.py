"""A matrix of scores with the names of its rows and columns, as a table or as a NumPy file."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris.local_files import shown_iris
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.tables.columns import listed_numbers
from ontorank.adapters.tables.escaping import cell, csv_cell
from ontorank.adapters.tables.link_table import curies_of, frame_class
from ontorank.adapters.tables.writer import (
    RECTANGLE_CORNER,
    RECTANGLE_MARK,
    TABLE_SUFFIXES,
    write_table,
)

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    """The scores of all pairs among some terms or genes, or between two lists of them.

    `numpy.asarray` gives the scores.

    Attributes
    ----------
    ids, labels : list of str
        The identifiers and labels of the rows.
    scores : ndarray
        The scores, with NaN where a pair could not be scored.
    column_ids, column_labels : list of str
        The identifiers and labels of the columns.
    prefixes : dict
        The prefixes with which `to_pandas` shortens IRIs.
    workings : object
        What the job computed on the way, from which a report explains the scores.

    Examples
    --------
    >>> import ontorank
    >>> matrix = ontorank.term_matrix("go-excerpt", ["DNA repair", "nucleus"])
    >>> matrix.labels, matrix.scores.shape
    (['DNA repair', 'nucleus'], (2, 2))
    >>> matrix.to_pandas().columns.tolist()
    ['GO:0006281', 'GO:0005634']
    >>> matrix.write("scores.tsv")
    """

    ids: list[str]
    labels: list[str]
    scores: Floats
    column_ids: list[str]
    column_labels: list[str]
    prefixes: Mapping[str, str] = field(default_factory=dict)
    workings: object = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave the workings, which hold the whole ontology, out of a copy or a pickle."""
        return vars(self) | {"workings": None}

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.ids):,} by {len(self.column_ids):,}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.scores, dtype, copy=copy)

    def to_pandas(self, labels: bool = False) -> DataFrame:
        """Convert the matrix to a data frame. This needs pandas.

        Parameters
        ----------
        labels : bool, default False
            Name the rows and columns by their labels or symbols, in place of their CURIEs.

        Returns
        -------
        pandas.DataFrame
        """
        rows, columns = (
            [
                (labels and label) or id_
                for id_, label in zip(curies_of(ids, self.prefixes), names, strict=True)
            ]
            for ids, names in ((self.ids, self.labels), (self.column_ids, self.column_labels))
        )
        return frame_class()(self.scores, rows, columns)

    def write(self, path: PathLike, *, force: bool = False) -> None:
        """Save the matrix.

        Parameters
        ----------
        path : str or Path
            A `.tsv`, `.csv` or `.xlsx` gets a header row and column, and a `.npy` the scores alone.
        force : bool, default False
            Whether to replace a file that is not an unedited result of ontorank.
        """
        from ontorank.adapters.writers.earlier_results import write_result

        check_matrix_path(path)
        write_result(Path(path), self.content(Path(path).suffix.lower()), (), force)

    def content(self, suffix: str = ".tsv") -> Iterator[bytes]:
        """Yield what `write` saves in a file with that suffix."""
        is_square = self.ids == self.column_ids
        ids = shown_iris(self.ids)
        header = ["id" if is_square else RECTANGLE_CORNER, *shown_iris(self.column_ids)]
        if suffix == ".npy":
            head = io.BytesIO()
            np.lib.format.write_array_header_1_0(
                head, np.lib.format.header_data_from_array_1_0(self.scores)
            )
            yield head.getvalue()
            yield from (
                self.scores[at].tobytes() for at in row_blocks(len(self.ids), _ROWS_AT_ONCE)
            )
            yield b"" if is_square else RECTANGLE_MARK
        elif suffix == ".xlsx":
            from ontorank.adapters.tables.workbooks import write_workbook

            columns = [ids, *self.scores.astype(float).round(7).T.tolist()]
            yield write_workbook(
                [
                    [name, *("" if v != v else v for v in values)]
                    for name, values in zip(header, columns, strict=True)
                ]
            )
        else:
            escape, mark = (csv_cell, b",") if suffix == ".csv" else (cell, b"\t")
            yield mark.join(escape(name).encode(errors="replace") for name in header) + b"\n"
            for name, row in zip(progress(ids, "writing"), self.scores, strict=True):
                scores = listed_numbers(row).replace(b",", mark)
                yield b"".join([escape(name).encode(errors="replace"), mark, scores, b"\n"])

    def row_names(self, clusters: Ints | None = None, suffix: str = ".tsv") -> Iterator[bytes]:
        """Yield a table of each row's label and, if given, its cluster. Cluster 0 means none.

        Columns that are not the rows follow them.
        """
        columns = {"id": self.ids, "label": self.labels}
        if self.ids != self.column_ids:
            columns = {"id": self.ids + self.column_ids, "label": self.labels + self.column_labels}
            columns["axis"] = ["row"] * len(self.ids) + ["column"] * len(self.column_ids)
        columns["id"] = shown_iris(columns["id"])
        if clusters is not None:
            columns["cluster"] = [str(number or "") for number in clusters.tolist()]
        return write_table(columns, suffix)


def check_matrix_path(path: PathLike) -> None:
    name = Path(path).name.lower()
    if not name.endswith((*TABLE_SUFFIXES, ".npy")) or name.endswith(".sssom.tsv"):
        raise OutputError(f"{path}: a matrix is written as .csv, .xlsx, .tsv or .npy")
