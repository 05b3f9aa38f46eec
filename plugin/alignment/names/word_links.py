"""Which different words may stand for each other, on what grounds, and how surely from 0 to 1."""

from enum import IntFlag
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    join,
    numbered,
    pairs_within,
    place_in_run,
    ranked_pairs,
)
from ontorank.adapters.numeric.sparse import (
    entry_rows,
    from_largest,
    present,
    row_entries,
    values_at,
)
from ontorank.adapters.text.notation import Role
from ontorank.adapters.text.spelling import ROMAN
from ontorank.adapters.text.tokens import stems
from ontorank.alignment.names.substitutions import WordSubstitutions
from ontorank.alignment.names.vocabulary import Vocabulary, character_codes

_LARGEST_FAMILY = 8
_COMMON_SENSES = 4
_KINDRED = 0.8  # for words of one stem or one sense, or one derived from the other
_TYPING_ERROR, _INITIAL = 0.7, 0.7
_WEAKEST_MINED = 0.2
_SHORTEST_ROOT = 4
_LONGEST_PREFIX = 5


class Bond(IntFlag):
    """The ways in which two different words can be related."""

    NOTATION = 1  # I and 1, "/" and "per"
    DERIVATION = 2  # kidney and renal, by WordNet
    STEM = 4
    ROOT = 8  # thymus and thymic
    SENSE = 16  # WordNet's synonyms
    LISTED = 32  # the ontologies' own synonyms
    TYPING_ERROR = 64
    ABBREVIATION = 128
    # These are no links. They mark words that look alike, or go together, and yet differ.
    OPPOSITE = 256
    PREFIX = 512  # typical and atypical
    LOOK_ALIKE = 1024  # ileum and ilium


class _WordPairs(NamedTuple):
    first: Ints
    second: Ints
    strength: Floats | float


class WordLinks:
    """`strengths` is a word-by-word matrix of the links that can be listed in advance."""

    def __init__(self, vocabulary: Vocabulary, substitutions: WordSubstitutions) -> None:
        self._vocabulary = vocabulary
        words = vocabulary.words
        found = dictionary_links(words, vocabulary.letters, vocabulary.wordnet_entries)
        found[Bond.LISTED] = _listed(vocabulary, substitutions)
        matrices = {bond: _symmetric(len(words), pairs) for bond, pairs in found.items()}
        forms, listed = matrices[Bond.STEM].maximum(matrices[Bond.ROOT]), matrices[Bond.LISTED]
        matrices[Bond.LISTED] = listed.maximum(_symmetric(len(words), _followed_by(listed, forms)))
        self.strengths: csr_array = matrices[Bond.NOTATION]
        self._bonds: csr_array = 0 * self.strengths
        for bond, matrix in matrices.items():
            self._bonds = self._bonds + present(matrix) * int(bond)
            if bond != Bond.OPPOSITE:
                self.strengths = self.strengths.maximum(matrix)
        self._forwards = vocabulary.characters
        self._backwards = character_codes([word[::-1] for word in words])

    def between(self, first: Ints, second: Ints) -> tuple[Floats, Ints]:
        """Return the strength of the link between each two words, and their `Bond` flags."""
        one, other, inverse = ranked_pairs(first, second)
        strength, bonds = self.listed_between(one, other)
        bonds |= self._spelling_bonds(one, other, bonds)
        strength = np.maximum(strength, _TYPING_ERROR * (bonds & Bond.TYPING_ERROR > 0))
        strength = np.maximum(strength, _INITIAL * (bonds & Bond.ABBREVIATION > 0))
        # An opposite often has the same root or the same neighbours, so no link excuses it.
        return (strength * (bonds & Bond.OPPOSITE == 0))[inverse], bonds[inverse]

    def listed_between(self, one: Ints, other: Ints) -> tuple[Floats, Ints]:
        """Like `between`, for the links that do not follow from comparing letters."""
        bonds = values_at(self._bonds, one, other).astype(np.int32)
        return values_at(self.strengths, one, other), bonds

    def _spelling_bonds(self, one: Ints, other: Ints, known: Ints) -> Ints:
        vocabulary = self._vocabulary
        lengths = vocabulary.letters[one], vocabulary.letters[other]
        shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
        start, end = (
            np.minimum((letters[one] != letters[other]).argmax(axis=1), shorter)
            for letters in (self._forwards, self._backwards)
        )
        changed = longer - np.minimum(start + end, shorter)
        are_anagrams = self._forwards[one].sum(axis=1) == self._forwards[other].sum(axis=1)
        is_one_slip = (changed == 1) | ((changed == 2) & are_anagrams)
        both_exist = vocabulary.is_established[one] & vocabulary.is_established[other]
        is_typo = is_one_slip & ~both_exist & (shorter > _SHORTEST_ROOT) & (start > 0) & (end > 0)
        is_prefixed = (end >= _SHORTEST_ROOT) & (longer - end <= _LONGEST_PREFIX) & (start < 3)
        look_alike = (2 * changed < longer) & (shorter > 2) & both_exist
        look_alike &= known & (Bond.DERIVATION | Bond.SENSE | Bond.LISTED) == 0
        roles = vocabulary.names.roles
        is_initial = (start == 1) & (shorter == 1)
        is_initial &= np.minimum(roles[one], roles[other]) == Role.WORD
        return (
            is_typo * int(Bond.TYPING_ERROR)
            | is_initial * int(Bond.ABBREVIATION)
            | (is_prefixed & ~is_typo) * int(Bond.PREFIX)
            | look_alike * int(Bond.LOOK_ALIKE)
        ).astype(np.int32)


def dictionary_links(
    words: list[str], letters: Ints, entries: Ints, largest_family: int = _LARGEST_FAMILY
) -> dict[Bond, _WordPairs]:
    """List the links that need no ontology. `entries` are the words' numbers in WordNet."""
    return {
        Bond.NOTATION: _same_in_notation(words),
        Bond.DERIVATION: _WordPairs(
            *_related(wordnet().derivations.of(entries), entries), _KINDRED
        ),
        Bond.STEM: _WordPairs(*pairs_within(numbered(stems(words))[1], largest_family), _KINDRED),
        Bond.ROOT: _same_root(words, letters, largest_family),
        Bond.SENSE: _same_sense(entries, largest_family),
        Bond.OPPOSITE: _WordPairs(*_related(wordnet().antonyms.of(entries), entries), 1.0),
    }


def _symmetric(size: int, pairs: _WordPairs) -> csr_array:
    apart = pairs.first != pairs.second
    first, second = pairs.first[apart], pairs.second[apart]
    strength = np.broadcast_to(pairs.strength, apart.shape)[apart]
    both_ways = np.concatenate([first, second]), np.concatenate([second, first])
    return from_largest(*both_ways, (size, size), np.tile(strength, 2))


def _same_in_notation(words: list[str]) -> _WordPairs:
    number = {word: at for at, word in enumerate(words) if len(word) <= 3}
    alike = [*ROMAN.items(), ("/", "per"), ("/", "and"), ("/", "or")]
    pairs = [
        (number[one], number[other]) for one, other in alike if one in number and other in number
    ]
    first, second = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return _WordPairs(first, second, _KINDRED)


def _same_root(words: list[str], lengths: Ints, largest_family: int) -> _WordPairs:
    """Link words that differ in their last few letters, in any language."""
    owners, roots = [], []
    for cut, shortest_root in ((0, 4), (1, 4), (2, 4), (3, 5)):
        long_enough = np.flatnonzero(lengths - cut >= shortest_root).tolist()
        owners += long_enough
        roots += [words[word][: -cut or None] for word in long_enough]
    owner, keys = np.array(owners, dtype=np.intp), numbered(roots)[1]
    left, right = pairs_within(keys, largest_family)
    root_lengths = np.fromiter(map(len, roots), np.intp, len(roots))
    shared = 2 * root_lengths[left] / (lengths[owner[left]] + lengths[owner[right]])
    return _WordPairs(owner[left], owner[right], 0.45 + shared / 2)


def _same_sense(entries: Ints, largest_family: int) -> _WordPairs:
    """Link WordNet's synonyms, the more surely the commoner that sense is for both."""
    which, senses = wordnet().senses.of(entries)
    rank = place_in_run(which)
    common = rank < _COMMON_SENSES
    which, senses, rank = which[common], senses[common], rank[common]
    left, right = pairs_within(senses, largest_family)
    return _WordPairs(which[left], which[right], _KINDRED - 0.05 * (rank[left] + rank[right]))


def _related(lists: tuple[Ints, Ints], entries: Ints) -> tuple[Ints, Ints]:
    """Turn a relation between WordNet's words into pairs of the vocabulary's."""
    which, related = lists
    left, right = join(related, entries, len(entries))
    return which[left], right


def _listed(vocabulary: Vocabulary, substitutions: WordSubstitutions) -> _WordPairs:
    """Link the words that synonyms swap, with doubt if they also contrast or are much used."""
    counts = substitutions.synonym_counts
    first, second = entry_rows(counts), counts.indices
    uses, roles = vocabulary.uses.sum(axis=0), vocabulary.names.roles
    doubt = 0.5 + 0.5 * substitutions.contrast_counts(first, second)
    doubt += 0.02 * np.minimum(uses[first], uses[second])
    strength = counts.data / (counts.data + doubt)
    kept = (strength > _WEAKEST_MINED) & (np.minimum(roles[first], roles[second]) < Role.LETTER)
    return _WordPairs(first[kept], second[kept], strength[kept])


def _followed_by(links: csr_array, onward: csr_array) -> _WordPairs:
    """Chain two links, as from bowel by way of intestine to intestinal."""
    first, middle, strength = entry_rows(links), links.indices, links.data
    which, places = row_entries(onward, middle)
    return _WordPairs(first[which], onward.indices[places], strength[which] * onward.data[places])
