"""How the tokens that two names share have been moved."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Ints, expand_ranges, place_in_run, run_starts
from ontorank.adapters.numeric.sparse import values_at
from ontorank.adapters.text.notation import Role
from ontorank.alignment.names.sequences import NameSequences, random_keys


class Moves(NamedTuple):
    """One flag for each pair of names."""

    turned: Bools  # the order differs only as "fracture of femur" does from "femur fracture"
    words: Bools  # words or function words changed places
    marks: Bools  # letters, numbers or signs changed places among themselves
    shifted_marks: Bools  # a mark moved past a word
    exchanged: Bools  # two parts changed places around one that stayed, as in "A per B"
    rotated: Bools  # the start of one name is the end of the other


class _Hashes(NamedTuple):
    written: Ints
    head_last: Ints
    written_words: Ints
    head_last_words: Ints
    written_marks: Ints
    head_last_marks: Ints
    cycle: Ints


def moves(names: NameSequences, first: Ints, second: Ints) -> Moves:
    """Compare the order of the tokens that both names of each pair have."""
    flags = np.zeros((len(Moves._fields), len(first)), dtype=bool)
    rows = np.flatnonzero(names.sequence_keys[first] != names.sequence_keys[second])
    sides = (
        _SharedTokens(names, first[rows], second[rows]),
        _SharedTokens(names, second[rows], first[rows]),
    )
    rows = rows[sides[0].written() != sides[1].written()]
    if not len(rows):
        return Moves(*flags)
    # Few pairs are left, so only they are looked at closely.
    one = _SharedTokens(names, first[rows], second[rows])
    other = _SharedTokens(names, second[rows], first[rows])
    differ = _Hashes(*(a != b for a, b in zip(one.hashes(), other.hashes(), strict=True)))
    words = differ.written_words & differ.head_last_words
    marks = differ.written_marks & differ.head_last_marks
    moved = differ.head_last > 0
    exchanged = (
        moved & one.has_pivot(other) & (names.turns[first[rows]] == names.turns[second[rows]])
    )
    flags[:, rows] = ~moved, words, marks, moved & ~words & ~marks, exchanged, moved & ~differ.cycle
    return Moves(*flags)


class _SharedTokens:
    """The tokens of each name that the other name of its pair has equally often."""

    def __init__(self, names: NameSequences, own: Ints, other: Ints) -> None:
        tokens, self._count, self._names = names.tokens, len(own), names
        pair, place = expand_ranges(tokens.starts[own], names.lengths[own])
        word = tokens.ids[place]
        counts = values_at(names.bags, other[pair], word)
        is_shared = counts > 0
        shared = np.flatnonzero(is_shared)
        is_shared[shared] = counts[shared] == values_at(names.bags, own[pair[shared]], word[shared])
        self._pair, self._place, self._word = pair[is_shared], place[is_shared], word[is_shared]

    def written(self) -> Ints:
        return self._hash(np.arange(len(self._pair)))

    def has_pivot(self, other: "_SharedTokens") -> Bools:
        """Tell where a token has kept its place between two that have not."""
        places = np.flatnonzero(self._word != other._word)
        has_gap = (np.diff(places) > 1) & (np.diff(self._pair[places]) == 0)
        return np.bincount(self._pair[places[1:][has_gap]], minlength=self._count) > 0

    def hashes(self) -> _Hashes:
        written = np.arange(len(self._pair))
        head_last = np.lexsort((-self._names.phrase[self._place], self._pair))
        is_mark = self._names.roles[self._word] >= Role.LETTER
        following = written + 1
        starts = run_starts(self._pair)
        following[np.append(starts[1:], len(written))[: len(starts)] - 1] = starts
        keys = self._names.word_keys[self._word]
        subsets = np.ones_like(is_mark), ~is_mark, is_mark
        ordered = [
            self._hash(rows[kept[rows]]) for kept in subsets for rows in (written, head_last)
        ]
        return _Hashes._make([*ordered, self._sums(written, keys * (keys[following] >> 7))])

    def _hash(self, rows: Ints) -> Ints:
        ranks = place_in_run(self._pair[rows])
        rank_keys = random_keys(int(ranks.max(initial=0)) + 1, seed=1)
        return self._sums(rows, self._names.word_keys[self._word[rows]] * rank_keys[ranks])

    def _sums(self, rows: Ints, values: Ints) -> Ints:
        sums = np.zeros(self._count, dtype=np.int64)
        np.add.at(sums, self._pair[rows], values)
        return sums
