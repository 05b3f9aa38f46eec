"""A picture as a grid of visual words: patches, their features, and a hash code of six bits.

Saved models and the shipped background count these words. To change them is to change the
version of that file format.
"""

import numpy as np

from ontorank.adapters.evidence.pictures.visual_counts import WORDS
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints

SIDE = 256
DETAIL = 160
"""Pictures are blurred to this many pixels, or a word would tell how large the original was."""
_PATCH = 4
# A direction must stand out by this much, so that noise in a flat patch sets no bit.
_MARGIN_FACTOR, _MARGIN_GREYS = 1.1, 0.25


def visual_words(grey: Floats, inside: Bools) -> Ints:
    """Return each patch's word, or -1 where most of the patch lies outside the region.

    Four bits say in which directions the grey changes more than in the others. Two say whether the
    patch has more edges, and is brighter, than the region on average.
    """
    used = _patch_means(inside.astype(np.float32)) > 0.5
    if not used.any():
        return np.full(used.shape, -1)
    down, across = np.gradient(grey)
    slopes = (across, (across + down) * 0.5**0.5, down, (across - down) * 0.5**0.5)
    directions = np.stack([_patch_means(np.abs(slope)) for slope in slopes])
    edges, brightness = directions.mean(axis=0), _patch_means(grey)
    bits = [
        *(directions > _MARGIN_FACTOR * edges + _MARGIN_GREYS),
        edges > edges[used].mean(),
        brightness > brightness[used].mean(),
    ]
    codes = np.packbits(bits, axis=0, bitorder="little")[0].astype(np.int32)
    return np.where(used, codes, -1)


def trigrams(words: Ints) -> Ints:
    """Return each word with its upper and left neighbours, packed into one number."""
    upper, left, word = words[:-1, 1:], words[1:, :-1], words[1:, 1:]
    return ((upper * WORDS + left) * WORDS + word)[(upper >= 0) & (left >= 0) & (word >= 0)]


def _patch_means(pixels: Floats) -> Floats:
    height, width = (length - length % _PATCH for length in pixels.shape)
    # Strided slices are several times faster than a mean over short axes.
    rows = np.add.reduce([pixels[start:height:_PATCH, :width] for start in range(_PATCH)])
    return np.add.reduce([rows[:, start::_PATCH] for start in range(_PATCH)]) / _PATCH**2
