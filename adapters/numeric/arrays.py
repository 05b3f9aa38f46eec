"""Array types, and the few array idioms that several modules need."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.object_]
Value = TypeVar("Value", bound=Hashable)


def strings(values: Sequence[str]) -> Strings:
    """Return an array of Python strings, which unlike NumPy's are not padded to the longest."""
    return np.fromiter(values, dtype=object, count=len(values))


def numbering(known: Iterable[Value] = ()) -> defaultdict[Value, int]:
    """Return a dictionary that gives each new key the next number. The `known` keys come first."""
    numbers = count()
    return defaultdict(numbers.__next__, zip(known, numbers, strict=False))


def numbered(values: Iterable[Value], known: Iterable[Value] = ()) -> tuple[list[Value], Ints]:
    """Return the distinct values in order of appearance, and each value's number among them.

    The `known` values, which must be distinct, take the first numbers whether they appear or not.
    """
    numbers = numbering(known)
    ids = np.fromiter(map(numbers.__getitem__, values), np.int32)
    return list(numbers), ids


def run_starts(sorted_keys: Ints) -> Ints:
    """Return the positions at which each run of equal keys begins."""
    is_start = np.ones(len(sorted_keys), dtype=bool)
    is_start[1:] = sorted_keys[1:] != sorted_keys[:-1]
    return is_start.nonzero()[0]


def place_in_run(sorted_keys: Ints) -> Ints:
    """Number the items 0, 1, 2… within each run of equal keys."""
    starts, firsts = run_starts(sorted_keys), np.zeros(len(sorted_keys), dtype=np.intp)
    firsts[starts] = starts
    return np.arange(len(firsts)) - np.maximum.accumulate(firsts)


def expand_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges end to end, and return each item's range number and its value."""
    which = np.arange(len(lengths)).repeat(lengths)
    offsets = lengths.cumsum() - lengths
    return which, np.arange(len(which)) + (starts - offsets)[which]


def join(left_keys: Ints, right_keys: Ints, most: int) -> tuple[Ints, Ints]:
    """Return the positions of every left and right item with equal keys.

    A key that would give more than `most` pairs gives none.
    """
    left_order, right_order = np.argsort(left_keys), np.argsort(right_keys)
    left, right = left_keys[left_order], right_keys[right_order]
    firsts = run_starts(left)
    runs = np.diff(firsts, append=len(left))
    starts = np.searchsorted(right, left[firsts])
    partners = np.searchsorted(right, left[firsts], side="right") - starts
    partners[partners * runs > most] = 0
    which, places = expand_ranges(np.repeat(starts, runs), np.repeat(partners, runs))
    return left_order[which], right_order[places]


def pairs_within(keys: Ints, longest: int) -> tuple[Ints, Ints]:
    """Return each pair of positions with equal keys once.

    A key that occurs more than `longest` times gives no pairs.
    """
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    lengths = np.diff(starts, append=len(keys))
    kept = (lengths > 1) & (lengths <= longest)
    run, later = expand_ranges(starts[kept] + 1, lengths[kept] - 1)
    which, earlier = expand_ranges(starts[kept][run], later - starts[kept][run])
    return order[earlier], order[later[which]]


def stable_order(keys: Ints) -> Ints:
    """Return `np.argsort(keys, kind="stable")`. It is several times faster for small keys."""
    bits = len(keys).bit_length()
    if not len(keys) or keys.min() < 0 or int(keys.max()) >> (63 - bits):
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.int64) << bits | np.arange(len(keys))
    packed.sort()
    return packed & ((1 << bits) - 1)


def ranked(keys: Ints) -> tuple[Ints, Ints]:
    """Return `np.unique(keys, return_inverse=True)`. It is several times faster for small keys."""
    order, ranks = stable_order(keys), np.empty(len(keys), dtype=np.intp)
    ordered = keys[order]
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    ranks[order] = np.cumsum(is_new) - 1
    return ordered[is_new], ranks


def ranked_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the `distinct_pairs`, and each given pair's place among them."""
    bits = int(second.max(initial=0)).bit_length()
    keys, ranks = ranked(first.astype(np.int64) << bits | second)
    return keys >> bits, keys & ((1 << bits) - 1), ranks


def distinct(keys: Ints) -> Ints:
    """Return the distinct keys in order. `np.unique` hashes, which is several times slower."""
    ordered = np.sort(keys)
    return ordered[run_starts(ordered)]


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Return each pair of non-negative numbers once, in order."""
    return split_keys(distinct(pair_keys(first, second)))


def split_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Return the pairs that `pair_keys` packed."""
    return keys >> 32, keys & 0xFFFFFFFF


def pair_keys(first: Ints, second: Ints) -> Ints:
    """Pack each pair of non-negative numbers into one integer, which sorts as the pairs do."""
    return first.astype(np.int64) << 32 | second


def group_sum(groups: Ints, values: Floats | Bools, size: int) -> Floats:
    """Return the sum of the values in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_max(groups: Ints, values: Floats, size: int) -> Floats:
    """Return the largest value in each of `size` groups, or 0 if a group has none above 0."""
    largest = np.zeros(size, dtype=values.dtype)
    np.maximum.at(largest, groups, values)
    return largest


def unit_vectors(vectors: Floats) -> Floats:
    """Scale dense rows to length 1, in place. Rows of zeros stay as they are."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, np.newaxis]
    return vectors
