"""The cosine of sparse unit vectors."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, exact_for_self
from ontorank.adapters.numeric.sparse import paired_dots
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.similarity.measures.common import renumber
from ontorank.similarity.measures.overlap import WHOLE_GO_CELLS, retrieve


class Cosine(Measure):
    precision = np.float32
    most_cells = WHOLE_GO_CELLS

    def __init__(self, vectors: csr_array) -> None:
        used, columns = renumber(vectors.indices, vectors.shape[1])
        self.vectors = csr_array(
            (vectors.data, columns, vectors.indptr), (vectors.shape[0], len(used))
        )
        self.vectors.sum_duplicates()

    def pairs(self, first: Ints, second: Ints) -> Floats:
        dots = paired_dots(self.vectors, first, self.vectors, second)
        return exact_for_self(dots, first == second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        dots = np.empty((len(rows), len(columns)), dtype=np.float32)
        down = self.vectors[rows]
        for part in row_blocks(len(columns), Measure.tile[1]):
            across = self.vectors[columns[part]]
            used, _ = renumber(across.indices, across.shape[1])
            dots[:, part] = down[:, used] @ across[:, used].T.toarray(order="C")
        return exact_for_self(dots, rows[:, None] == columns)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        return retrieve(self.vectors, queries, items, count)
