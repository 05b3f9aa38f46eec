"""Correlation coefficients. scipy.stats has them too, but takes a second to import."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats


def pearson(first: Floats, second: Floats) -> float:
    """Return Pearson's r, or NaN if there are fewer than two values or one side is constant."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])


def spearman(first: Floats, second: Floats) -> float:
    """Return Spearman's rank correlation, in which tied values share their mean rank."""
    return pearson(_mean_ranks(first), _mean_ranks(second))


def _mean_ranks(values: Floats) -> Floats:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]
