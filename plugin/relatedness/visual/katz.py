"""The trigram model of formula (3), with Katz's back-off for the trigrams that were never seen.

`counts[upper, left, word]` is how often a word has those two neighbours.
"""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints

_RELIABLE_ABOVE = 5
"""Katz's k: Good-Turing leaves larger counts as they are."""


def word_probabilities(counts: Ints) -> Floats:
    """Return p(word), where the back-off ends. One is added to each count, so that none is 0."""
    words = counts.reshape(-1, counts.shape[-1]).sum(axis=0) + 1
    return words / words.sum()


def conditional_probabilities(counts: Ints) -> Floats:
    """Return p(word | the neighbours on the other axes). Each back-off forgets the first axis."""
    if counts.ndim == 1:
        return word_probabilities(counts)
    shorter = conditional_probabilities(counts.sum(axis=0))
    unseen = shorter * (counts == 0)
    unseen_mass = unseen.sum(axis=-1, keepdims=True)
    # Where every word was seen, there is nothing to give probability to.
    taken = _discounts(counts) * (unseen_mass > 0)
    totals = counts.sum(axis=-1, keepdims=True)
    freed = np.where(totals > 0, taken.sum(axis=-1, keepdims=True), 1.0)
    weight = freed / np.where(unseen_mass > 0, unseen_mass, 1.0)
    return (counts - taken + weight * unseen) / np.maximum(totals, 1)


def trigram_probabilities(counts: Ints) -> Floats:
    """Return formula (4)'s P(l) = p(left) · p(upper | left) · p(word | upper, left), flattened."""
    neighbours = counts.sum(axis=2)
    upper_given_left = conditional_probabilities(neighbours.T).T
    contexts = word_probabilities(neighbours) * upper_given_left
    return (contexts[:, :, None] * conditional_probabilities(counts)).ravel()


def _discounts(counts: Ints) -> Floats:
    """Return what is taken from each count: Good-Turing's if valid, or else a fixed amount."""
    k = _RELIABLE_ABOVE
    capped = np.minimum(counts, k + 2)
    how_many = np.bincount(capped.ravel(), minlength=k + 3)
    # Ney's estimate, kept strictly between 0 and 1.
    absolute = (counts > 0) * ((how_many[1] + 1) / (how_many[1] + 2 * how_many[2] + 2))

    r = np.arange(1, k + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        turing = (r + 1) * how_many[r + 1] / (r * how_many[r])
        reliable = (k + 1) * how_many[k + 1] / how_many[1]
        kept = (turing - reliable) / (1 - reliable)
    if not np.all((kept > 0) & (kept < 1)):
        return absolute
    good_turing = np.concatenate([[0], r * (1 - kept), [0, 0]])[capped]
    # Neighbours with large counts only would free nothing, and make other words impossible.
    return np.where(good_turing.any(axis=-1, keepdims=True), good_turing, absolute)
