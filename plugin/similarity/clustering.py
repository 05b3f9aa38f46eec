"""Average linkage over a matrix of scores."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Floats, Ints


def tree_of(scores: Floats, ordered: bool = False) -> Floats:
    """SciPy's linkage matrix. `ordered` puts like leaves side by side, which is slow for many."""
    listed = np.nan_to_num(squareform(scores, checks=False), copy=False)
    return linkage(max(float(listed.max()), 1.0) - listed, "average", optimal_ordering=ordered)


def clusters(scores: Floats, count: int) -> Ints:
    """Each row's cluster, numbered from 1 as they first appear; 0 for a row without scores.

    Rows that tie stay together, so there may be fewer than `count`.
    """
    known = np.flatnonzero(~np.isnan(scores.diagonal()))
    if not 1 <= count <= len(known):
        raise OntorankError(f"{count:,} clusters cannot be made of {len(known):,} known names")
    numbers = np.zeros(len(scores), dtype=np.intp)
    numbers[known] = 1
    if count > 1:
        cut = fcluster(tree_of(scores[np.ix_(known, known)]), count, "maxclust")
        _, first_seen, cluster = np.unique(cut, return_index=True, return_inverse=True)
        numbers[known] += np.argsort(np.argsort(first_seen))[cluster]
    return numbers
