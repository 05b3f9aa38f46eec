"""Formula (4) between the word contexts of concepts.

A model is p = λc + (1 − λ)b, with c the concept's sparse context and b the background. With the
lift v = log(p / (1 − λ)b), which is as sparse as c,

    J(p, p′) = λ (c·v + c′·v′ − c·v′ − c′·v)        J(p, b) = λ (c·v − b·v)
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, pair_keys, split_keys
from ontorank.adapters.numeric.sparse import (
    column_counts,
    heaviest,
    row_sums,
    shares,
    unit_rows,
    with_data,
)
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.relatedness.distances import normalised_kl
from ontorank.relatedness.text.backoff import HitCounts
from ontorank.relatedness.text.contexts import ContextSource

CONTEXT_WORDS = 400
"""A model keeps the context words that set it furthest from the background."""
LOWEST_SIMILARITY = -0.02
"""Contexts that share less than chance would have it fall a little below 0."""

_UNITS_PER_BLOCK = 256
_CONCEPTS_PER_BLOCK = 2048
_PAIRS_PER_BLOCK = 4096


class ContextModels:
    """A unigram model of each concept's contexts. A phrase's are mixed with those of its words."""

    def __init__(self, source: ContextSource, counts: HitCounts) -> None:
        self._source = source
        mixture = counts.mixture(_whole_shares(source, counts))
        used = np.flatnonzero((column_counts(mixture) > 0) & (counts.hits > 0))
        blocks = [
            ([counts.units[unit] for unit in used[rows]], counts.hits[used[rows]])
            for rows in row_blocks(len(used), _UNITS_PER_BLOCK)
        ]
        units = self._stacked(_contexts, blocks, source)
        weights = mixture[:, used]
        mixtures = [weights[rows] for rows in row_blocks(weights.shape[0], _CONCEPTS_PER_BLOCK)]
        # Context + i · lift: the imaginary part of one product of two rows is then c·v′ + c′·v.
        self._models = self._stacked(_models, mixtures, units, source)
        lifts = with_data(self._models, self._models.data.imag)
        self._own = row_sums(self._kl_terms())
        self._to_whole = self._own - lifts @ source.background
        self.is_known: Bools = np.diff(self._models.indptr) > 0

    def _stacked(
        self, function: Callable[..., csr_array], blocks: Sequence[object], *shared: object
    ) -> csr_array:
        # Local, since the source may be a file mapped into this process.
        parts = map_blocks(function, blocks, *shared, what="modelling contexts", local=True)
        none = csr_array(np.zeros((0, len(self._source.background)), np.float32))
        return vstack([none, *parts], format="csr")

    def profiles(self, size: int) -> csr_array:
        """Return a unit vector of each concept's `size` most distinctive context words."""
        return unit_rows(heaviest(self._kl_terms(), size).sqrt())

    def _kl_terms(self) -> csr_array:
        """Return what each context word adds to a concept's distance from the background."""
        return with_data(self._models, self._models.data.real * self._models.data.imag)

    def compare(self, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """Return each pair's symmetric and normalised KL, or NaN where a side has no context."""
        keys = pair_keys(np.minimum(first, second), np.maximum(first, second))
        keys, numbers = np.unique(keys, return_inverse=True)
        blocks = [split_keys(keys[rows]) for rows in row_blocks(len(keys), _PAIRS_PER_BLOCK)]
        crossed = map_blocks(_crossed, blocks, self._models, what="comparing contexts", local=True)
        shared = np.concatenate([np.zeros(0), *crossed])[numbers]
        between = self._own[first] + self._own[second] - shared
        between = np.where(first == second, 0, np.maximum(between, 0))
        between[~(self.is_known[first] & self.is_known[second])] = np.nan
        to_whole = self._to_whole[first], self._to_whole[second]
        similarity = normalised_kl(between, *to_whole, lowest=LOWEST_SIMILARITY)
        return between * self._source.strength / np.log(10), similarity


def _whole_shares(source: ContextSource, counts: HitCounts) -> Floats:
    has_words = np.diff(counts.words.indptr) > 0
    return np.where(has_words, source.whole_shares(counts.hits[: len(has_words)]), counts.is_whole)


def _lifts(contexts: csr_array, source: ContextSource) -> Floats:
    """Return the lift v of each stored entry, as this module's docstring defines it."""
    odds = source.strength / (1 - source.strength)
    return np.log1p(odds * contexts.data / source.background[contexts.indices])


def _trimmed(counts: csr_array, source: ContextSource) -> csr_array:
    """Return each row as a distribution over its CONTEXT_WORDS most distinctive words."""
    contexts = shares(counts)
    contexts = heaviest(contexts, CONTEXT_WORDS, contexts.data * _lifts(contexts, source))
    contexts.sort_indices()
    return shares(contexts)


def _contexts(block: tuple[list[Concept], Ints], source: ContextSource) -> csr_array:
    return _trimmed(source.counts(*block), source)


def _models(weights: csr_array, units: csr_array, source: ContextSource) -> csr_array:
    contexts = _trimmed(weights @ units, source)
    data = contexts.data + np.complex64(1j) * _lifts(contexts, source)
    return csr_array((data, contexts.indices, contexts.indptr), shape=contexts.shape)


def _crossed(pairs: tuple[Ints, Ints], models: csr_array) -> Floats:
    return row_sums(models[pairs[0]].multiply(models[pairs[1]])).imag
