"""Rated pairs as examples for the RankSVM."""

from collections.abc import Mapping

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.learning.examples import Examples
from ontorank.relatedness.scorer import JOB


def rated_examples(features: Mapping[str, Floats], ratings: Floats, source: str) -> Examples:
    """Return the pairs that have both a rating and evidence, with the ratings scaled to [0, 1]."""
    names = [name for name, column in features.items() if not np.isnan(column).all()]
    usable = np.isfinite(ratings) & np.isfinite(list(features.values())).any(axis=0)
    ratings = ratings[usable]
    if len(np.unique(ratings)) < 2:
        raise InputError(source, "needs pairs that some source knows, and not all rated alike")
    ratings = ratings - min(ratings.min(), 0)
    table = np.column_stack([features[name] for name in names])[usable]
    labels = ratings / ratings.max()
    return Examples(JOB, names, table, labels, trained_on=source, nonnegative=names, impute=True)
