"""The labelled pair features that a job hands to the learner."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.model import Model


class Rankings(NamedTuple):
    """One task's candidates, of which those with the same group number are rivals."""

    features: Floats
    is_right: Bools
    groups: Ints
    weight: float = 1.0  # of each row


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows of pair features. Within a group, a row with a higher label should score higher."""

    job: str
    feature_names: Sequence[str]
    features: Floats  # NaN where a feature is missing
    labels: Floats | Ints | Bools
    groups: Ints | None = None  # None: all rows form one ranking
    trained_on: str = ""
    nonnegative: Collection[str] = ()  # features that may only count in a row's favour
    no_match: bool = False  # each group has an all-zero row that stands for "none of these"
    impute: bool = False  # features may be missing later, even if none is here
    settings: Mapping[str, Any] = field(default_factory=dict)  # copied into the model
    weights: Floats | None = None  # how much each row counts; the same throughout a group
    feature_map: FeatureMap | None = None  # adds its units to the features of a linear model
    # Given the model, the scores, labels and weights to calibrate on, if not those of these rows.
    calibration_rows: Callable[[Model], tuple[Floats, Bools, Floats]] | None = None

    def __post_init__(self) -> None:
        if not len(self.labels):
            raise InputError("examples", "there are none to learn from")
        if np.shape(self.features) != (len(self.labels), len(self.feature_names)):
            raise InputError("examples", "need one row per label and one column per feature name")
        if np.isinf(self.features).any() or not np.isfinite(self.labels).all():
            raise InputError("examples", "a feature is infinite, or a label is not a number")

    @classmethod
    def with_no_match(
        cls, job: str, names: Sequence[str], parts: Iterable[Rankings], **settings: Any
    ) -> Self:
        """Join rankings, and give each a row of zeros that is right if no other row is."""
        columns = []
        for number, (features, is_right, groups, weight) in enumerate(parts):
            listed = distinct(groups)
            columns.append(
                (
                    np.pad(features, ((0, len(listed)), (0, 0))),
                    np.concatenate([is_right, ~np.isin(listed, groups[is_right])]),
                    np.concatenate([groups, listed]).astype(np.int64) + (number << 32),
                    np.full(len(groups) + len(listed), weight),
                )
            )
        features, labels, groups, weights = map(np.concatenate, zip(*columns, strict=True))
        return cls(job, names, features, labels, groups, no_match=True, weights=weights, **settings)

    @property
    def is_binary(self) -> bool:
        return bool(np.isin(self.labels, (0, 1)).all())

    @property
    def is_candidate(self) -> Bools:
        """Which rows are real pairs, as opposed to the all-zero rows that stand for no match."""
        return np.asarray(self.features.any(axis=1)) | (not self.no_match)

    @property
    def nonnegative_mask(self) -> Bools:
        return np.array([name in self.nonnegative for name in self.feature_names])

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.labels)) if self.weights is None else self.weights

    def take(self, rows: Ints | Bools) -> Self:
        """Return the examples in the given rows."""
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels[rows],
            groups=None if self.groups is None else self.groups[rows],
            weights=None if self.weights is None else self.weights[rows],
        )
