"""The interface of a similarity measure, and the loops that apply one to many pairs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks

MAX_MATRIX_ROWS = 50_000

_DOUBLE_PRECISION_ROWS = 10_000  # a larger matrix is kept in single precision, to halve its size
_MOST_SPARE_CELLS = 50_000_000  # the largest matrix that is filled only to look pairs up in it


class Measure:
    """A symmetric score for pairs of numbered things, such as terms or genes.

    A subclass implements `pairs`, and usually a faster `block`.
    """

    precision: type[np.floating[Any]] = np.float64
    pairs_per_block = 1 << 15
    tile = (8192, 256)
    """The number of rows and of columns that `block` is given at a time."""
    cells_per_pair = 0
    """The number of cells of a block that cost as much as one listed pair."""
    most_cells = float("inf")
    """Beyond this many pairs, neighbours are sought among the `candidates` only."""
    unrelated = 0.0
    """The score of two things that have nothing in common, and so are not neighbours."""

    def pairs(self, first: Ints, second: Ints) -> Floats:
        """Score each thing of `first` with the thing at the same position in `second`."""
        raise NotImplementedError

    def block(self, rows: Ints, columns: Ints) -> Floats:
        """Score every thing of `rows` with every thing of `columns`."""
        every = np.repeat(rows, len(columns)), np.tile(columns, len(rows))
        return self.pairs(*every).reshape(len(rows), len(columns))

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        """Return pairs of positions in `queries` and `items` that include each query's best."""
        raise NotImplementedError


def score_pairs(measure: Measure, first: Ints, second: Ints) -> Floats:
    """Score any number of pairs. A pair with a negative number gets NaN."""
    scores = np.full(len(first), np.nan, dtype=measure.precision)
    known: Bools = (first >= 0) & (second >= 0)
    first, second = first[known], second[known]
    if measure.cells_per_pair:
        members, place = np.unique([first, second], return_inverse=True)
        if len(members) ** 2 < min(measure.cells_per_pair * len(first), _MOST_SPARE_CELLS):
            scores[known] = score_matrix(measure, members)[*place]
            return scores
    blocks = [(first[at], second[at]) for at in row_blocks(len(first), measure.pairs_per_block)]
    if blocks:
        scores[known] = np.concatenate(list(map_blocks(_pairs, blocks, measure, what="scoring")))
    return scores


def score_matrix(measure: Measure, rows: Ints, columns: Ints | None = None) -> Floats:
    """Score each of `rows` with each of `columns`, which by default are the rows themselves.

    A row or column with a negative number gets NaN.
    """
    is_square = columns is None
    columns = rows if columns is None else columns
    cells = len(rows) * len(columns)
    if cells > MAX_MATRIX_ROWS**2:
        limit = f"the limit of {MAX_MATRIX_ROWS:,} by {MAX_MATRIX_ROWS:,}"
        size = f"{len(rows):,} by {len(columns):,}"
        raise OntorankError(f"a matrix of {size} passes {limit}; ask for the top N")
    precision = measure.precision if cells <= _DOUBLE_PRECISION_ROWS**2 else np.float32
    matrix = np.empty((len(rows), len(columns)), dtype=precision)
    tiles = [
        (down, across)
        for across in row_blocks(len(columns), measure.tile[1])
        for down in row_blocks(across.stop if is_square else len(rows), measure.tile[0])
    ]
    known = np.maximum(rows, 0), np.maximum(columns, 0)
    scored = map_blocks(_tile, tiles, measure, *known, what="scoring")
    for (down, across), scores in zip(tiles, scored, strict=True):
        matrix[down, across] = scores
        if is_square:
            matrix[across, down] = scores.T
    matrix[rows < 0] = matrix[:, columns < 0] = np.nan
    return matrix


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """Divide non-negative numbers, so that 0 / 0 is 0."""
    return numerator / np.maximum(denominator, 1e-30)


def exact_for_self(scores: Floats, same: Bools) -> Floats:
    """Undo rounding errors: no score exceeds 1, and a thing scores exactly 1 with itself."""
    scores[same] = 1
    return np.minimum(scores, 1, out=scores)


def _pairs(block: tuple[Ints, Ints], measure: Measure) -> Floats:
    return measure.pairs(*block)


def _tile(tile: tuple[slice, slice], measure: Measure, rows: Ints, columns: Ints) -> Floats:
    return measure.block(rows[tile[0]], columns[tile[1]])
