"""An enrichment table with each row's group, as a file or a data frame."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris.local_files import shown_iris
from ontorank.adapters.numeric.arrays import Floats, Ints, strings
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.display import aligned_lines, short_id
from ontorank.adapters.tables.enrichment import Enrichment
from ontorank.adapters.tables.link_table import as_frame
from ontorank.adapters.tables.table import is_number
from ontorank.adapters.tables.writer import GROUP_COLUMNS, TABLE_SUFFIXES, Values, write_table
from ontorank.adapters.writers.renderers import RENDERERS
from ontorank.similarity.terms import TermSpace

if TYPE_CHECKING:
    from pandas import DataFrame

_SUFFIXES = (*TABLE_SUFFIXES, ".html", ".svg")


class TermGroups(NamedTuple):
    """The distinct terms of a table, the best first."""

    terms: Ints
    compared: Ints  # the term that stands for each: itself, or the process that it regulates
    significance: Floats  # −log₁₀ of its best p-value, or NaN
    leader: Ints  # the position of its group's representative
    scores: Floats  # its similarity to that representative

    def numbers(self) -> Ints:
        """Number each term's group from 1, the best first."""
        return np.unique(self.leader, return_inverse=True)[1] + 1


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    """The rows of an enrichment table with their groups, as `reduce` returns them.

    Examples
    --------
    >>> import ontorank
    >>> reduction = ontorank.reduce("go-excerpt", {"GO:0006281": 1e-3, "GO:0006302": 1e-8})
    >>> reduction.representatives
    ['GO:0006302']
    >>> reduction.to_pandas()["representative_label"].tolist()
    ['double-strand break repair', 'double-strand break repair']
    >>> reduction.write("groups.html")
    """

    rows: Enrichment
    term_of_row: Ints
    grouped: TermGroups
    space: TermSpace
    measure: str
    similarity: float
    frame: DataFrame | None  # the data frame that the rows came from

    def __repr__(self) -> str:
        return f"<Reduction: {self.summary()}>"

    def summary(self) -> str:
        """Count the terms and the groups in words."""
        terms, groups = len(self.grouped.terms), int(self.groups.max())
        return f"{terms:,} term{'s' * (terms > 1)} in {groups:,} group{'s' * (groups > 1)}"

    def terminal_lines(self, width: int) -> Iterator[str]:
        """Yield a table for people to read, with each group's members below its representative."""
        grouped, ontology = self.grouped, self.space.ontology
        order = np.argsort(grouped.leader, kind="stable")
        terms, leads = grouped.terms[order], grouped.leader[order] == order
        columns: dict[str, Iterable[object]] = {
            "group": np.where(leads, grouped.numbers()[order].astype(str), ""),
            "term": map(short_id, ontology.iris[terms]),
            "label": np.where(leads, ontology.labels[terms], "  " + ontology.labels[terms]),
        }
        if self.rows.p_heading:
            p_values = (10 ** -grouped.significance[order]).tolist()
            columns["p"] = ["" if isnan(p) else f"{p:.2g}" for p in p_values]
        columns["similarity"] = np.where(leads, np.nan, grouped.scores[order]).tolist()
        return aligned_lines(columns, width)

    @property
    def groups(self) -> Ints:
        """Each row's group, numbered from 1 by the best p-value. An unknown term gets 0."""
        return np.append(self.grouped.numbers(), [0])[self._places]

    @property
    def representatives(self) -> list[str]:
        """The identifier of each group's representative, in the order of the groups."""
        leaders = self.grouped.terms[np.unique(self.grouped.leader)]
        return shown_iris(list(map(self.space.finder.curie, leaders.tolist())))

    def to_pandas(self) -> DataFrame:
        """Convert the result to a data frame. This needs pandas.

        Returns
        -------
        pandas.DataFrame
            The user's rows and columns, followed by those that say each row's group.
        """
        added = as_frame(self._added(typed=True)).astype({GROUP_COLUMNS[0]: "Int64"})
        own = as_frame(self._own(typed=True)) if self.frame is None else self.frame
        return own.assign(**{name: column.array for name, column in added.items()})

    def write(self, path: PathLike, *, force: bool = False) -> None:
        """Save the result.

        Parameters
        ----------
        path : str or Path
            A `.tsv`, `.csv` or `.xlsx` gets the rows, an `.html` a page with a treemap and a
            scatter plot for each aspect, and an `.svg` those figures alone.
        force : bool, default False
            Whether to replace a file that is not an unedited result of ontorank.
        """
        from ontorank.adapters.writers.earlier_results import write_result

        check_reduction_path(path)
        content = self.content(Path(path).suffix.lower())
        write_result(Path(path), content, [self.rows.table.source], force)

    def content(self, suffix: str = ".tsv") -> Iterable[bytes]:
        """Return what `write` saves in a file with that suffix."""
        if suffix not in TABLE_SUFFIXES:
            return [
                RENDERERS["figures" if suffix == ".svg" else suffix](self).encode(errors="replace")
            ]
        typed = suffix == ".xlsx"
        return write_table(self._own(typed) | self._added(typed), suffix)

    @property
    def _places(self) -> Ints:
        """Each row's position among the grouped terms, or −1."""
        place_of = np.full(len(self.space.ontology) + 1, -1)
        place_of[self.grouped.terms] = np.arange(len(self.grouped.terms))
        return place_of[self.term_of_row]

    def _own(self, typed: bool) -> dict[str, Values]:
        """Return the user's columns. If `typed`, those of numbers are numbers and not text."""
        table, columns = self.rows.table, dict[str, Values]()
        for name, cells in zip(table.written, table.columns, strict=True):
            while name in columns:
                name += "_"
            filled = list(filter(None, cells))
            # With leading zeros or a comma, it may be a code or a list and not a number.
            is_numeric = typed and filled and all(map(is_number, filled))
            is_code = is_numeric and any(re.match(r"0\d|[^0]\d*,", cell) for cell in filled)
            columns[name] = table.numbers(cells) if is_numeric and not is_code else cells
        return columns

    def _added(self, typed: bool) -> dict[str, Values]:
        grouped, places, groups = self.grouped, self._places, self.groups
        labels = self.space.ontology.labels[grouped.terms[np.unique(grouped.leader)]]
        is_leader = (places >= 0) & (grouped.leader[places] == places)
        columns: list[Values] = [
            np.where(groups, groups, np.nan) if typed else [str(n or "") for n in groups.tolist()],
            strings(["", *self.representatives])[groups],
            strings(["", *labels])[groups],
            np.append(grouped.scores.round(6), [np.nan])[places],
            is_leader,
        ]
        return dict(zip(GROUP_COLUMNS, columns, strict=True))


def check_reduction_path(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES or Path(path).name.lower().endswith(".sssom.tsv"):
        raise OutputError(f"{path}: groups are written as {', '.join(_SUFFIXES)}")
