"""Pair features from what the dictionary says about the words in which two names differ.

The name encoder puts Monday next to Tuesday and "biologist" next to "biology". Only a dictionary
knows that these are near and yet not the same.
"""

import re

import numpy as np

from ontorank.adapters.evidence.wordnet.database import ADJECTIVE, NOUN, wordnet
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    pair_keys,
    place_in_run,
    ranked,
    ranked_pairs,
)
from ontorank.adapters.numeric.sparse import values_at
from ontorank.adapters.text.notation import Role
from ontorank.adapters.text.tokens import split_words
from ontorank.alignment.names.differences import Differences
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.names.vocabulary import Vocabulary
from ontorank.alignment.names.word_links import Bond

_ADJECTIVE_ENDING = re.compile(r"\w{3}(?:al|ic|ar|ary|ous|ian)$")
_EXPLAINED = Bond.LISTED | Bond.ABBREVIATION
_COMMON_SENSES = 2
_LONGEST_ENTRY = 3  # words
_FEW_LEFT_OVER = 4  # Among more, some two words are related by chance.


def dictionary_features(
    vocabulary: Vocabulary, left_over: Differences, first: Ints, second: Ints
) -> dict[str, Floats]:
    """Describe the words that replace each other in the names `first[i]` and `second[i]`."""
    names, (left, right) = vocabulary.names, left_over.facing
    is_word = (left_over.role == Role.WORD) & (left_over.bonds & _EXPLAINED == 0)
    is_word &= (left_over.total(is_word) <= _FEW_LEFT_OVER)[left_over.pair]
    # A word that is linked to another has its counterpart, and says nothing about the rest.
    is_kept = is_word[left] & is_word[right] & (left_over.link[left] == left_over.link[right])
    left, right = left[is_kept], right[is_kept]
    one, other, inverse = ranked_pairs(left_over.word[left], left_over.word[right])
    (entries, parts), (other_entries, other_parts) = (_look_up(names, w) for w in (one, other))

    are_known = np.minimum(entries, other_entries) >= 0
    senses = wordnet().senses.of(entries), wordnet().senses.of(other_entries)
    differ = are_known & (parts == other_parts) & ~_meet(*senses, len(one))
    parents = [_above(*_commonest(*own)) for own in senses]
    are_siblings = differ & _meet(parents[0], parents[1], len(one))
    are_cousins = differ & _meet(_above(*parents[0]), _above(*parents[1]), len(one))
    is_adjective_of_noun = (np.minimum(parts, other_parts) == NOUN) & (
        np.maximum(parts, other_parts) == ADJECTIVE
    )

    def anywhere(holds: Bools, among: Bools) -> Floats:
        found = np.zeros(len(first), np.float32)
        found[left_over.pair[left[holds[inverse] & among]]] = 1
        return found

    are_unlinked = left_over.is_unlinked[left]
    return {
        "other_entry": -1.0 * _are_other_entries(vocabulary, first, second),
        "other_meaning": -anywhere(differ, are_unlinked),
        "derived_other_meaning": -anywhere(differ, ~are_unlinked),
        "sibling_words": -np.maximum(
            anywhere(are_siblings, are_unlinked), anywhere(are_cousins, are_unlinked) / 2
        ),
        "adjective_for_noun": anywhere(is_adjective_of_noun, ~are_unlinked),
        "closing_adjective": np.maximum(
            _closes_with_modifier(names, first, second), _closes_with_modifier(names, second, first)
        ),
    }


def _are_other_entries(vocabulary: Vocabulary, first: Ints, second: Ints) -> Bools:
    """Find the names that the dictionary lists whole, with no sense in common: bus, bus stop."""
    names, found = vocabulary.names, np.zeros(len(first), dtype=bool)
    longer = np.maximum(names.lengths[first], names.lengths[second])
    rows = np.flatnonzero((longer > 1) & (longer <= _LONGEST_ENTRY))
    rows = rows[names.sequence_keys[first[rows]] != names.sequence_keys[second[rows]]]
    used, inverse = ranked(np.concatenate([first[rows], second[rows]]))
    is_plain = names.bags[used] @ (vocabulary.wordnet_entries < 0) == 0
    entries = np.full(len(used), -1)
    texts = names.lexicon.text[used[is_plain]].tolist()
    entries[is_plain] = wordnet().lemmas(" ".join(split_words(text)) for text in texts)
    one, other = np.split(entries[inverse], 2)
    senses = wordnet().senses.of(one), wordnet().senses.of(other)
    found[rows] = (np.minimum(one, other) >= 0) & ~_meet(*senses, len(rows))
    return found


def _look_up(names: NameSequences, words: Ints) -> tuple[Ints, Ints]:
    """Return each word's number in WordNet or -1, and its usual part of speech."""
    used, inverse = ranked(words)
    texts = [names.words[word] for word in used.tolist()]
    entries = wordnet().lemmas(texts)
    parts = wordnet().usual_parts(entries)
    # The ending decides for unknown words, and for those such as "tarsal" that are nouns too.
    which, senses = wordnet().senses.of(entries)
    may_be_adjective = parts < 0
    may_be_adjective[which[wordnet().parts_of_speech[senses] == ADJECTIVE]] = True
    has_ending = np.array([bool(_ADJECTIVE_ENDING.search(text)) for text in texts], dtype=bool)
    entries[parts < 0] = -1
    parts = np.where(may_be_adjective & has_ending, ADJECTIVE, np.maximum(parts, NOUN))
    return entries[inverse], parts[inverse]


def _closes_with_modifier(names: NameSequences, own: Ints, other: Ints) -> Floats:
    """Find names such as "artery left", whose last word the other name has before its head."""
    heads, found = names.heads[own], np.zeros(len(own), np.float32)
    rows = np.flatnonzero((heads != names.heads[other]) & (heads >= 0))
    rows = rows[values_at(names.bags, other[rows], heads[rows]) > 0]
    found[rows] = _look_up(names, heads[rows])[1] == ADJECTIVE
    return found


def _commonest(rows: Ints, senses: Ints) -> tuple[Ints, Ints]:
    is_common = place_in_run(rows) < _COMMON_SENSES
    return rows[is_common], senses[is_common]


def _above(rows: Ints, senses: Ints) -> tuple[Ints, Ints]:
    which, parents = wordnet().hypernyms.of(senses)
    return rows[which], parents


def _meet(one: tuple[Ints, Ints], other: tuple[Ints, Ints], count: int) -> Bools:
    """Tell which rows have a sense in both lists of (row, sense)."""
    is_common = np.isin(pair_keys(*one), pair_keys(*other))
    return np.bincount(one[0][is_common], minlength=count) > 0
