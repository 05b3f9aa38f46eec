"""A learned kernel map, which lets a linear ranking SVM weigh features in combination.

Each unit is a hinge on a weighted sum of the features. Half of the units open upwards, and count
once enough evidence adds up. The others open downwards, and count where evidence falls short.
A feature that may only speak for a pair has no negative weight, so the whole stays monotone in it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats
from ontorank.learning.calibration import sigmoid

_UNITS = 96  # About half of them decay to nothing, and are dropped.
_STEPS, _BATCH = 10_000, 512
_RATE, _DECAY = 0.01, 5e-5
_LEAST_SPREAD = 0.1


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Unit j is max(0, x · w_j + b_j) if its sign is 1, and min(0, x · w_j + b_j) if it is -1."""

    weights: Floats  # features by units
    biases: Floats
    signs: Floats

    def __call__(self, features: Floats) -> Floats:
        """Return the features followed by the units, shifted so that zeros map to zeros."""
        return np.hstack([features, self._rises(features @ self.weights)])

    def contributions(self, features: Floats, unit_weights: Floats) -> Floats:
        """Share each unit's part of the score among the features, by what they add to its sum."""
        sums = features @ self.weights
        slopes = np.divide(self._rises(sums), sums, out=np.zeros_like(sums), where=sums != 0)
        return features * ((slopes * unit_weights) @ self.weights.T)

    def _rises(self, sums: Floats) -> Floats:
        return _hinge(sums + self.biases, self.signs) - _hinge(self.biases, self.signs)

    @classmethod
    def fit(
        cls,
        features: Floats,
        is_right: Bools,
        weights: Floats,
        is_monotone: Bools,
        dropout: float = 0.0,
    ) -> Self:
        """Learn the units as the hidden layer of a logistic network, by Adam on seeded batches.

        Each step hides a share `dropout` of the values, so that no unit rests on one feature.
        """
        random, width = np.random.default_rng(0), features.shape[1]
        means = np.average(features, axis=0, weights=weights)
        # A rare feature may be decisive, so its weight must not decay for being rare.
        spreads = (
            np.sqrt(np.average((features - means) ** 2, axis=0, weights=weights)) + _LEAST_SPREAD
        )
        rows = ((features - means) / spreads).astype(np.float32)
        signs = np.resize(np.array([1, -1], np.float32), _UNITS)
        # The last column is the network's linear part, and the last row holds the biases.
        inner = random.normal(0, width**-0.5, (width + 1, _UNITS + 1)).astype(np.float32)
        outer = np.full(_UNITS, 0.3, np.float32)
        floor = np.where(np.append(is_monotone, False), 0, -np.inf).astype(np.float32)[
            :, np.newaxis
        ]
        inner = np.where(floor == 0, np.abs(inner), inner)
        steps = _Adam(inner), _Adam(outer)
        batches = random.choice(len(rows), (_STEPS, _BATCH), p=weights / weights.sum())
        for step, batch in enumerate(batches):
            shown = dropped_out(rows[batch], dropout, random) if dropout else rows[batch]
            inputs = np.column_stack([shown, np.ones(_BATCH, np.float32)])
            sums = inputs @ inner
            units = _hinge(sums[:, :-1], signs)
            errors = (sigmoid(units @ outer + sums[:, -1]) - is_right[batch]) / _BATCH
            back = np.column_stack([np.outer(errors, outer) * (units != 0), errors])
            rate = _RATE * (1 - step / _STEPS)
            inner = np.maximum(inner - rate * steps[0](inputs.T @ back + _DECAY * inner), floor)
            outer = np.maximum(outer - rate * steps[1](errors @ units + _DECAY * outer), 0)
        used = np.flatnonzero(outer * np.abs(inner[:-1, :-1]).sum(axis=0) > 1e-2)
        hidden = inner[:-1, used] / spreads[:, np.newaxis].astype(np.float64)
        return cls(hidden, inner[-1, used] - means @ hidden, signs[used].astype(np.float64))


def dropped_out(deviations: Floats, share: float, random: np.random.Generator) -> Floats:
    """Set a random share of the values to 0, and enlarge the others so that the mean stays."""
    is_shown = random.random(deviations.shape, np.float32) >= share
    return deviations * is_shown / np.float32(1 - share)


class _Adam:
    """Turns gradients into steps, by running means of them and of their squares."""

    def __init__(self, like: Floats) -> None:
        self._mean, self._square, self._count = np.zeros_like(like), np.zeros_like(like), 0

    def __call__(self, gradient: Floats) -> Floats:
        self._count += 1
        self._mean += (gradient - self._mean) * max(0.1, 1 / self._count)
        self._square += (gradient**2 - self._square) * max(0.002, 1 / self._count)
        return self._mean / (np.sqrt(self._square) + 1e-7)


def _hinge(sums: Floats, signs: Floats) -> Floats:
    return signs * np.maximum(signs * sums, 0)
