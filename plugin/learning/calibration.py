"""Calibration turns a ranker's scores, which only give an order, into probabilities or ratings."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats

_MAX_KNOTS = 16
_NEWTON_STEPS = 100
_FLAT_SLOPE = 1e-3  # for scores that do not predict the labels; it only preserves their order
_LEAST_RISE = 1e-5  # knots closer than this could tie once a model file has rounded them


@dataclass(frozen=True)
class Logistic:
    """Maps a score to the probability 1 / (1 + exp(−slope · score − intercept))."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, scores: Floats) -> Floats:
        return sigmoid(self.slope * np.asarray(scores, dtype=np.float64) + self.intercept)

    @classmethod
    def fit(cls, scores: Floats, labels: Floats | Bools, weights: Floats) -> Self:
        """Fit by Platt scaling, whose smoothed targets keep the slope finite on separable data."""
        weights = weights / weights.mean()
        hits = weights @ labels
        targets = np.where(labels > 0, (hits + 1) / (hits + 2), 1 / (len(labels) - hits + 2))
        spread = scores.std() or 1.0
        design = np.column_stack([(scores - scores.mean()) / spread, np.ones(len(scores))])

        def loss(line: Floats) -> float:
            odds = design @ line
            return float(weights @ (np.logaddexp(0, odds) - targets * odds))

        line = np.zeros(2)
        for _ in range(_NEWTON_STEPS):
            chances = sigmoid(design @ line)
            curvature = (design.T * (weights * chances * (1 - chances))) @ design + 1e-9 * np.eye(2)
            step = np.linalg.solve(curvature, (weights * (targets - chances)) @ design)
            while loss(line + step) > loss(line):
                step /= 2
            line += step
            if np.abs(step).max() < 1e-8:
                break
        if line[0] <= 0:
            line = np.array([_FLAT_SLOPE, np.log((weights @ targets) / (weights @ (1 - targets)))])
        slope = line[0] / spread
        return cls(float(slope), float(line[1] - slope * scores.mean()))


@dataclass(frozen=True)
class Monotone:
    """Maps a score to a rating by linear interpolation between knots.

    Beyond the outer knots, the rating approaches `lowest` and `highest` without reaching them.
    """

    scores: tuple[float, ...]
    ratings: tuple[float, ...]
    lowest: float
    highest: float

    def __call__(self, scores: Floats) -> Floats:
        first, last = self.scores[0], self.scores[-1]
        rise = self.ratings[-1] - self.ratings[0]
        slope = rise / (last - first) if last > first else _FLAT_SLOPE
        below, above = slope * np.maximum(first - scores, 0), slope * np.maximum(scores - last, 0)
        return (
            np.interp(scores, self.scores, self.ratings)
            - _saturated(below, self.ratings[0] - self.lowest)
            + _saturated(above, self.highest - self.ratings[-1])
        )

    @classmethod
    def fit(cls, scores: Floats, labels: Floats, weights: Floats) -> Self:
        """Fit by isotonic regression on equal-sized bins of scores.

        Adjacent bins are pooled until their means rise strictly, so that two different scores
        never get the same rating.
        """
        bins = min(_MAX_KNOTS, int(np.ceil(np.sqrt(len(scores)))))
        pools: list[Floats] = []  # weighted sums of score, label and 1
        for rows in np.array_split(np.argsort(scores, kind="stable"), bins):
            pool = weights[rows] @ np.column_stack([scores[rows], labels[rows], np.ones(len(rows))])
            while (
                pools and (pool[:2] / pool[2] <= pools[-1][:2] / pools[-1][2] + _LEAST_RISE).any()
            ):
                pool += pools.pop()
            pools.append(pool)
        knots, ratings = zip(*((pool[:2] / pool[2]).tolist() for pool in pools), strict=True)
        return cls(knots, ratings, float(labels.min()), float(labels.max()))


Calibration: TypeAlias = Logistic | Monotone


def _saturated(rise: Floats, room: float) -> Floats:
    """Return a value that is close to `rise` while that is small, and always less than `room`."""
    return rise * room / (rise + room) if room > 0 else 0 * rise


def sigmoid(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)
