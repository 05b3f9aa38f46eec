"""Average linkage over a matrix of scores."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import ratio

_MOST_CHOSEN_CLUSTERS = 50  # More than this would be no summary.
_LEAST_SILHOUETTE = 0.1  # Below this, a cut only splits ties and noise.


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
        numbers[known] = _cut(tree_of(scores[np.ix_(known, known)]), count)
    return numbers


def best_clusters(scores: Floats) -> Ints:
    """Return the clusters of the cut with the best mean silhouette, or all 0 if none is good."""
    if len(scores) < 3:
        return np.zeros(len(scores), dtype=np.intp)
    distances = max(float(np.nan_to_num(scores).max()), 1.0) - np.nan_to_num(scores)
    np.fill_diagonal(distances, 0)
    best: Ints = np.zeros(len(scores), dtype=np.intp)
    best_silhouette = _LEAST_SILHOUETTE
    rows, tree = np.arange(len(scores)), tree_of(scores)
    for count in range(2, min(len(scores) - 1, _MOST_CHOSEN_CLUSTERS) + 1):
        cut = _cut(tree, count) - 1
        sums, sizes = distances @ np.eye(cut.max() + 1)[cut], np.bincount(cut)
        within = sums[rows, cut] / np.maximum(sizes[cut] - 1, 1)
        sums[rows, cut] = (
            sums.max() * len(scores) + 1
        )  # A row's own cluster is not its nearest other.
        nearest = (sums / sizes).min(axis=1)
        silhouettes = ratio(nearest - within, np.maximum(nearest, within)) * (sizes[cut] > 1)
        if cut.any() and silhouettes.mean() > best_silhouette:
            best, best_silhouette = cut + 1, silhouettes.mean()
    return best


def _cut(tree: Floats, count: int) -> Ints:
    """Return each leaf's cluster, numbered from 1 in order of appearance."""
    cut = fcluster(tree, count, "maxclust")
    _, first_seen, cluster = np.unique(cut, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_seen))[cluster] + 1
