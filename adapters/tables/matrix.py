"""A square of scores with the names of its rows, as a table or as a NumPy file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import OutputError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.files import PathLike, atomic_write
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.tables.columns import numbers
from ontorank.adapters.tables.escaping import cell
from ontorank.adapters.tables.writer import write_table


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    """The scores of all pairs among some terms or genes.

    Parameters
    ----------
    ids, labels : list of str
        The identifiers and labels of the rows, which are those of the columns too.
    scores : ndarray
        The square of scores, with NaN where a pair could not be scored.

    Examples
    --------
    >>> import ontorank
    >>> matrix = ontorank.term_matrix("go-excerpt", ["DNA repair", "nucleus"])
    >>> matrix.labels, matrix.scores.shape
    (['DNA repair', 'nucleus'], (2, 2))
    >>> matrix.write("scores.tsv")
    """

    ids: list[str]
    labels: list[str]
    scores: Floats

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.ids):,} by {len(self.ids):,}>"

    def write(self, path: PathLike) -> None:
        """Save the matrix.

        Parameters
        ----------
        path : str or Path
            A `.tsv`, `.csv` or `.xlsx` gets a header row and column, and a `.npy` the scores alone.
        """
        check_matrix_path(path)
        with atomic_write(path) as stream:
            if Path(path).suffix.lower() == ".npy":
                np.save(stream, self.scores)
            else:
                stream.writelines(self.tsv())

    def tsv(self) -> Iterator[bytes]:
        names = [cell(name).encode(errors="replace") for name in self.ids]
        yield b"\t".join([b"id", *names]) + b"\n"
        for name, row in zip(progress(names, "writing"), self.scores, strict=True):
            yield b"\t".join([name, *numbers(row)(slice(None))]) + b"\n"

    def row_names(self, clusters: Ints | None = None) -> Iterator[bytes]:
        """Yield a table of each row's label and, if given, its cluster. Cluster 0 means none."""
        columns = {"id": self.ids, "label": self.labels}
        if clusters is not None:
            columns["cluster"] = [str(number or "") for number in clusters.tolist()]
        return write_table(columns)


def check_matrix_path(path: PathLike) -> None:
    name = Path(path).name.lower()
    if not name.endswith((".tsv", ".npy")) or name.endswith(".sssom.tsv"):
        raise OutputError(f"{path}: a matrix is written as .tsv or .npy")
