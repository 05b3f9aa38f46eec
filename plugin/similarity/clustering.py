"""Average linkage over a matrix of scores."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Floats, Ints


def tree_of(scores: Floats, ordered: bool = False) -> Floats:
    """Return SciPy's linkage matrix. `ordered` puts similar leaves side by side, which is slow."""
    listed = np.nan_to_num(squareform(scores, checks=False), copy=False)
    return linkage(max(float(listed.max()), 1.0) - listed, "average", optimal_ordering=ordered)


def clusters(scores: Floats, count: int) -> Ints:
    """Cut the tree of average linkage into clusters.

    Parameters
    ----------
    scores : numpy.ndarray
        A square matrix of similarities, such as the `scores` of `gene_matrix`.
    count : int
        The number of clusters. Rows that tie stay together, so there may be fewer.

    Returns
    -------
    numpy.ndarray
        Each row's cluster, numbered from 1 in order of appearance. A row without scores gets 0.

    Examples
    --------
    >>> clusters(np.array([[1, 0.1, 0.9], [0.1, 1, 0.2], [0.9, 0.2, 1]]), 2).tolist()
    [1, 2, 1]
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
