"""Examples of similarity: rated pairs, or each query with its expected neighbours."""

from collections.abc import Callable

import numpy as np

from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike, read_text
from ontorank.adapters.tables.reader import pair_table, ratings_of

_ANSWERS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0, "": np.nan}


def read_example_pairs(
    path: PathLike, is_known: Callable[[str], bool]
) -> tuple[list[str], list[str], Floats | None]:
    """Yes and no rate as 1 and 0. Without ratings, a row is a query and its neighbours."""
    table = pair_table(read_text(path), path, is_known)
    first, second, *further = table.columns
    ratings = ratings_of(table)
    if ratings is not None and table.header[2:] != ["rank"]:
        return first, second, ratings
    for cells in further:
        answers = [_ANSWERS.get(cell.casefold()) for cell in cells]
        if any(cells) and None not in answers:
            return first, second, np.array(answers, dtype=float)
    # A column of labels or notes beside the pair lists no neighbours.
    listed = [cells for cells in further if any(map(is_known, filter(None, cells)))]
    pairs = [p for cells in (second, *listed) for p in zip(first, cells, strict=True) if p[1]]
    return [query for query, _ in pairs], [neighbour for _, neighbour in pairs], None
