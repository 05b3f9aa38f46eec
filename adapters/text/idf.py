"""Inverse document frequency, the weight that makes rare words count for more."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints


def idf(frequencies: Ints | Floats, documents: float, *, smooth: bool = True) -> Floats:
    """Return log(1 + N / df) for words that occur in `frequencies` of the N `documents`.

    Without `smooth` it is log(N / df), which is 0 for a word that every document has. A word that
    no document has weighs as much as one that occurs once.
    """
    ratios = documents / np.maximum(frequencies, 1)
    return np.log1p(ratios) if smooth else np.log(ratios)
