"""What the two ontologies' own names say about a difference between names.

If one thing has two names that differ in some way (kidney artery, renal artery), that difference
is a variant. If two entities of one ontology do (left arm, right arm), it is a contrast.
"""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    expand_ranges,
    join,
    pair_keys,
    pairs_within,
    place_in_run,
    ranked_pairs,
    run_starts,
    stable_order,
)
from ontorank.adapters.numeric.sparse import entry_rows, from_entries, present, values_at
from ontorank.adapters.ontology import Scope
from ontorank.alignment.names.sequences import NameSequences

_MOST_FILLERS = 8
_MOST_NAMES = 8  # per thing, since their pairs are listed
_FRAMES_SAMPLED = 200
_SCRAMBLE = 0x1E3779B97F4A7C15


class WordSubstitutions:
    """Counts of variants and contrasts. A frame is a name with one word taken out.

    `thing_of` gives one number to the entities that are known to be the same.
    """

    def __init__(self, names: NameSequences, thing_of: Ints) -> None:
        self._names, lexicon = names, names.lexicon
        self._head_keys = np.append(names.word_keys, 0)[names.heads]
        name, word = entry_rows(names.bags), names.bags.indices
        frames = names.bag_keys[name] - names.word_keys[word]

        is_label = (lexicon.scope == Scope.LABEL) & ~lexicon.is_trimmed & (names.lengths > 0)
        rows = np.flatnonzero((is_label & (names.lengths > 1))[name])
        in_side, words = frames[rows] + lexicon.in_target[name[rows]], word[rows]
        keys, frame, fillers = np.unique(in_side, return_inverse=True, return_counts=True)
        is_contested, shape = fillers[frame] > 1, (len(names.words), len(fillers) + 1)
        self._label_frames = present(from_entries(words[is_contested], frame[is_contested], shape))
        labels = (names.bag_keys + lexicon.in_target)[is_label]
        is_whole = np.zeros(len(keys), dtype=bool)
        is_whole[join(labels, keys, len(labels))[1]] = True
        self.addition_counts: Ints = np.bincount(words[is_whole[frame]], minlength=len(names.words))
        """For each word, how often one label is another label of its ontology plus that word."""

        # A translation is no synonym: French "pain" must not link English "pain" with "bread".
        thing = ranked_pairs(thing_of[lexicon.owner], np.maximum(lexicon.language, 1))[2]
        rows = np.flatnonzero((names.lengths > 0) & ~lexicon.is_trimmed & ~lexicon.is_from_iri)
        rows = np.sort(rows[_one_of_each(names.bag_keys[rows] + thing[rows] * _SCRAMBLE)])
        rows = rows[np.bincount(thing[rows])[thing[rows]] > 1]
        entries = np.flatnonzero((np.bincount(rows, minlength=len(names)) > 0)[name])
        self.synonym_counts = self._swaps(thing[name[entries]], frames[entries], word[entries])
        """For each two words, how many things have two names which differ in just those."""

        rows = rows[stable_order(thing[rows])]
        rows = rows[place_in_run(thing[rows]) < _MOST_NAMES]
        left, right = (rows[side] for side in pairs_within(thing[rows], _MOST_NAMES))
        differences = self.difference_keys(left, right)
        self.variants = np.sort(differences[_one_of_each(differences + thing[left] * _SCRAMBLE)])

    def difference_keys(self, first: Ints, second: Ints) -> Ints:
        """Return a hash of the words in which two names differ, and of their heads if those do.

        That a "neuron" is also listed as "neuron cell" does not make a kidney a "kidney cell".
        """
        names = self._names
        heads = self._head_keys[first] - self._head_keys[second]
        return np.abs(names.bag_keys[first] - names.bag_keys[second] + heads * _SCRAMBLE)

    def variant_counts(self, first: Ints, second: Ints) -> Ints:
        """Count the things that have two names which differ just as each pair of names does."""
        keys = self.difference_keys(first, second)
        return np.searchsorted(self.variants, keys, "right") - np.searchsorted(self.variants, keys)

    def _swaps(self, thing: Ints, frame: Ints, word: Ints) -> csr_array:
        """For each two words, count the things in which both fill one frame."""
        left, right = pairs_within(frame + thing * _SCRAMBLE, _MOST_FILLERS)
        one, other = np.minimum(word[left], word[right]), np.maximum(word[left], word[right])
        once = _one_of_each(pair_keys(one, other) + thing[left] * _SCRAMBLE)
        return from_entries(one[once], other[once], (len(self._names.words),) * 2)

    def contrast_counts(self, first: Ints, second: Ints) -> Floats:
        """For each two words, count the pairs of one side's labels that differ in just those."""
        one, other, inverse = ranked_pairs(first, second)
        frames = self._label_frames
        sizes = np.diff(frames.indptr)
        rarer = np.where(sizes[one] <= sizes[other], one, other)
        sampled = np.minimum(sizes[rarer], _FRAMES_SAMPLED)
        which, places = expand_ranges(frames.indptr[rarer], sampled)
        is_shared = values_at(frames, (one + other - rarer)[which], frames.indices[places])
        return np.bincount(which, is_shared, len(one))[inverse].astype(float)


def _one_of_each(keys: Ints) -> Ints:
    """Return the first place of each distinct key."""
    order = np.argsort(keys)
    return np.minimum.reduceat(order, run_starts(keys[order])) if len(keys) else order
