"""Labels for several ranking functions at once. They are our addition to the paper's method."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats

_NEGLIGIBLE_VARIANCE = 1e-6  # for unit vectors, anything less is rounding


def principal_coordinates(vectors: csr_array, count: int) -> Floats:
    """Return each row's place on up to `count` axes, along which the rows vary most.

    Such axes keep what neighbours share. They come from a randomised eigendecomposition of two
    steps (Halko, Martinsson and Tropp, 2011).
    """
    products = (vectors @ vectors.T).toarray()
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    axes = np.random.default_rng(0).normal(size=(len(products), count))
    for _ in range(2):
        axes = np.linalg.qr(products @ axes).Q
    variances, rotation = np.linalg.eigh(axes.T @ products @ axes)
    kept = np.flatnonzero(variances > _NEGLIGIBLE_VARIANCE)[::-1]
    return axes @ rotation[:, kept] * np.sqrt(variances[kept])


def random_coordinates(vectors: csr_array, count: int) -> Floats:
    """Return each row's place on `count` random axes.

    Unlike principal axes, they also keep what tells an entity from its siblings.
    """
    used = vectors[:, np.unique(vectors.indices)]
    return used @ np.random.default_rng(0).normal(size=(used.shape[1], count))
