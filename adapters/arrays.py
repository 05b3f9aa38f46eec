"""Array types, and the few array idioms that several modules need."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.object_]


def strings(values: Sequence[str]) -> Strings:
    """Python strings in an array: indexable by arrays, and not padded to the longest."""
    return np.fromiter(values, dtype=object, count=len(values))


def run_starts(sorted_keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    is_start = np.ones(len(sorted_keys), dtype=bool)
    is_start[1:] = sorted_keys[1:] != sorted_keys[:-1]
    return np.flatnonzero(is_start)


def place_in_run(sorted_keys: Ints) -> Ints:
    """0, 1, 2… within each run of equal keys."""
    starts = run_starts(sorted_keys)
    lengths = np.diff(starts, append=len(sorted_keys))
    return np.arange(len(sorted_keys)) - np.repeat(starts, lengths)


def expand_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The ranges laid end to end: for each item, which range it is from, and its value."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    offsets = np.cumsum(lengths) - lengths
    return which, np.arange(len(which)) + (starts - offsets)[which]
