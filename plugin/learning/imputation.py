"""Estimates a row's missing features from those that it has."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ontorank.adapters.numeric.arrays import Floats

_RIDGE = 0.01  # of each variance; it steadies the regression on correlated features


@dataclass(frozen=True, eq=False)
class Imputer:
    """Linear regression of the missing features on the present ones."""

    means: Floats
    covariance: Floats

    @classmethod
    def fit(cls, features: Floats) -> Self:
        present = ~np.isnan(features)
        counts = np.maximum(present.sum(axis=0), 1)
        means = np.nansum(features, axis=0) / counts
        # Dividing by each column's own count, not pairwise counts, keeps the matrix semidefinite.
        centred = np.nan_to_num(features - means) / np.sqrt(counts)
        return cls(means, centred.T @ centred)

    def fill(self, features: Floats) -> Floats:
        """Return the features with their gaps filled. A row with no feature at all stays NaN."""
        missing = np.isnan(features)
        gapped = np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1))
        if not len(gapped):
            return features
        filled = features.astype(np.float64)
        ridged = self.covariance + np.diag(_RIDGE * self.covariance.diagonal() + 1e-12)
        packed = np.ascontiguousarray(np.packbits(missing[gapped], axis=1))
        patterns = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
        for pattern in range(patterns.max() + 1):
            rows = gapped[patterns == pattern]
            gaps = missing[rows[0]]
            slopes = np.linalg.solve(ridged[np.ix_(~gaps, ~gaps)], ridged[np.ix_(~gaps, gaps)])
            known = filled[np.ix_(rows, ~gaps)] - self.means[~gaps]
            filled[np.ix_(rows, gaps)] = self.means[gaps] + known @ slopes
        return filled
