"""What the two ontologies' own names say about words.

A frame is a name with one word taken out, and the words that fill one frame are alternatives.
Among the names of one thing they are synonyms: kidney artery, renal artery. Between the labels
of two entities of one ontology they are a contrast: left arm, right arm.
"""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    expand_ranges,
    pair_keys,
    pairs_within,
    run_starts,
    split_keys,
)
from ontorank.adapters.numeric.sparse import entry_rows, from_entries, present, values_at
from ontorank.adapters.ontology import Scope
from ontorank.alignment.names.lexicon import Lexicon

_MOST_FILLERS = 8
_FRAMES_SAMPLED = 200
_SCRAMBLE = 0x1E3779B97F4A7C15


class Frames:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._name, self._word = entry_rows(lexicon.bags), lexicon.bags.indices
        self._key = lexicon.keys[self._name] - lexicon.word_keys[self._word]

        is_phrase_label = (lexicon.scope == Scope.LABEL) & (lexicon.lengths > 1)
        labels = np.flatnonzero(is_phrase_label[self._name])
        sided_keys = self._key[labels] + lexicon.in_target[self._name[labels]]
        _, frame, fillers = np.unique(sided_keys, return_inverse=True, return_counts=True)
        is_contested = fillers[frame] > 1
        words, shape = self._word[labels][is_contested], (len(lexicon.words), len(fillers) + 1)
        self._label_frames = present(from_entries(words, frame[is_contested], shape))

    def synonym_counts(self, thing_of: Ints) -> csr_array:
        """For each two words, how many things have two names that differ in just those.

        `thing_of` gives one number to entities that are known to be the same.
        """
        lexicon = self._lexicon
        things = thing_of[lexicon.owner]
        names = _one_of_each(lexicon.keys + things * _SCRAMBLE)
        is_telling = np.zeros(len(lexicon), dtype=bool)
        is_telling[names] = np.bincount(things[names])[things[names]] > 1
        rows = np.flatnonzero(is_telling[self._name])
        thing, word = things[self._name[rows]], self._word[rows]
        left, right = pairs_within(self._key[rows] + thing * _SCRAMBLE, _MOST_FILLERS)
        one, other = np.minimum(word[left], word[right]), np.maximum(word[left], word[right])
        once = _one_of_each(pair_keys(one, other) + thing[left] * _SCRAMBLE)
        return from_entries(one[once], other[once], (len(lexicon.words),) * 2)

    def contrast_counts(self, first: Ints, second: Ints) -> Floats:
        """For each pair of words, how many pairs of labels in one ontology differ in just those."""
        pairs, inverse = np.unique(pair_keys(first, second), return_inverse=True)
        one, other = split_keys(pairs)
        frames = self._label_frames
        sizes = np.diff(frames.indptr)
        rarer = np.where(sizes[one] <= sizes[other], one, other)
        sampled = np.minimum(sizes[rarer], _FRAMES_SAMPLED)
        which, places = expand_ranges(frames.indptr[rarer], sampled)
        is_shared = values_at(frames, (one + other - rarer)[which], frames.indices[places])
        return np.bincount(which, is_shared, len(pairs))[inverse].astype(float)


def _one_of_each(keys: Ints) -> Ints:
    order = np.argsort(keys)
    return order[run_starts(keys[order])]
