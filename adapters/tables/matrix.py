"""A square of scores with the names of its rows, as TSV or as a NumPy file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import OutputError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.files import PathLike, atomic_write
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.tables.columns import numbers
from ontorank.adapters.tables.tsv import cell


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    ids: list[str]  # of the rows, and so of the columns
    labels: list[str]
    scores: Floats  # NaN where a pair could not be scored

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.ids):,} by {len(self.ids):,}>"

    def write(self, path: PathLike) -> None:
        """A `.tsv` with a header row and column, or a `.npy` of the scores alone."""
        check_matrix_path(path)
        with atomic_write(path) as stream:
            if is_numpy(path):
                np.save(stream, self.scores)
            else:
                stream.writelines(self.tsv())

    def tsv(self) -> Iterator[bytes]:
        names = [cell(name).encode(errors="replace") for name in self.ids]
        yield b"\t".join([b"id", *names]) + b"\n"
        for name, row in zip(progress(names, "writing"), self.scores, strict=True):
            yield b"\t".join([name, *numbers(row)(slice(None))]) + b"\n"

    def row_names(self, clusters: Ints | None = None) -> Iterator[bytes]:
        """The labels that a saved matrix lacks, and if given, each row's cluster other than 0."""
        columns = {"id": self.ids, "label": self.labels}
        if clusters is not None:
            columns["cluster"] = [str(number or "") for number in clusters.tolist()]
        for row in (columns, *zip(*columns.values(), strict=True)):
            yield "\t".join(map(cell, row)).encode(errors="replace") + b"\n"


def is_numpy(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".npy"


def check_matrix_path(path: PathLike) -> None:
    name = Path(path).name.lower()
    if not name.endswith((".tsv", ".npy")) or name.endswith(".sssom.tsv"):
        raise OutputError(f"{path}: a matrix is written as .tsv or .npy")
