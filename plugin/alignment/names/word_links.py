"""Which different words may stand for each other, and how surely, from 0 to 1."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    expand_ranges,
    join,
    numbered,
    pairs_within,
    place_in_run,
)
from ontorank.adapters.numeric.sparse import entry_rows, from_entries, from_largest
from ontorank.adapters.text.tokens import stems
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.substitutions import Frames

_LARGEST_FAMILY = 8
_COMMON_SENSES = 4
_KINDRED = 0.8  # one stem, one sense, or one derived from the other
_ROMAN = {"i": "1", "v": "5", "x": "10"}
_WEAKEST_MINED = 0.2

Links = tuple[Ints, Ints, Floats]


class WordLinks:
    """Word-by-word matrices: `strengths` of links, and 1 for `opposites`."""

    def __init__(self, lexicon: Lexicon, frames: Frames, thing_of: Ints) -> None:
        words = lexicon.words
        entries = lexicon.wordnet_entries
        forms = _matrix(len(words), [_same_stem(words), _same_root(words, lexicon.letters)])
        mined = _matrix(len(words), [_mined(lexicon, frames, thing_of)])
        derived = _related(wordnet().derivations.of(entries), entries)
        self.strengths = forms.maximum(mined).maximum(
            _matrix(
                len(words),
                [
                    _roman_letters(words),
                    _followed_by(mined, forms),  # bowel, intestine, intestinal
                    _same_sense(np.where(lexicon.is_number, -1, entries)),
                    (*derived, np.full(len(derived[0]), _KINDRED)),
                ],
            )
        )
        opposed = _related(wordnet().antonyms.of(entries), entries)
        self.opposites = from_entries(*opposed, self.strengths.shape)


def _matrix(size: int, parts: list[Links]) -> csr_array:
    first, second, strength = (np.concatenate(column) for column in zip(*parts, strict=True))
    apart = first != second
    first, second, strength = first[apart], second[apart], strength[apart]
    both_ways = np.concatenate([first, second]), np.concatenate([second, first])
    return from_largest(*both_ways, (size, size), np.tile(strength, 2))


def _roman_letters(words: list[str]) -> Links:
    keys = numbered([_ROMAN.get(word, word) for word in words])[1]
    left, right = pairs_within(keys, 2)
    return left, right, np.full(len(left), _KINDRED)


def _same_stem(words: list[str]) -> Links:
    keys = numbered(stems(words))[1]
    left, right = pairs_within(keys, _LARGEST_FAMILY)
    return left, right, np.full(len(left), _KINDRED)


def _same_root(words: list[str], lengths: Ints) -> Links:
    """Words that differ in their last few letters, in any language: thymus, thymic."""
    owners, roots = [], []
    for cut, shortest_root in ((0, 4), (1, 4), (2, 4), (3, 5)):
        long_enough = np.flatnonzero(lengths - cut >= shortest_root).tolist()
        owners += long_enough
        roots += [words[word][: -cut or None] for word in long_enough]
    owner, keys = np.array(owners, dtype=np.intp), numbered(roots)[1]
    left, right = pairs_within(keys, _LARGEST_FAMILY)
    root_lengths = np.fromiter(map(len, roots), np.intp, len(roots))
    shared = 2 * root_lengths[left] / (lengths[owner[left]] + lengths[owner[right]])
    return owner[left], owner[right], 0.45 + shared / 2


def _same_sense(entries: Ints) -> Links:
    """WordNet's synonyms, the surer the commoner that sense is for both."""
    which, senses = wordnet().senses.of(entries)
    rank = place_in_run(which)
    common = rank < _COMMON_SENSES
    which, senses, rank = which[common], senses[common], rank[common]
    left, right = pairs_within(senses, _LARGEST_FAMILY)
    return which[left], which[right], _KINDRED - 0.05 * (rank[left] + rank[right])


def _related(lists: tuple[Ints, Ints], entries: Ints) -> tuple[Ints, Ints]:
    """A relation between WordNet's words, as pairs of the lexicon's."""
    which, related = lists
    left, right = join(related, entries, len(entries))
    return which[left], right


def _mined(lexicon: Lexicon, frames: Frames, thing_of: Ints) -> Links:
    """Synonyms by the ontologies' own lists, doubted if they also contrast or are much used."""
    counts = frames.synonym_counts(thing_of)
    first, second = entry_rows(counts), counts.indices
    uses = lexicon.uses.sum(axis=0)
    doubt = 0.5 + 0.5 * frames.contrast_counts(first, second)
    doubt += 0.02 * np.minimum(uses[first], uses[second])
    strength = counts.data / (counts.data + doubt)
    kept = strength > _WEAKEST_MINED
    return first[kept], second[kept], strength[kept]


def _followed_by(links: csr_array, onward: csr_array) -> Links:
    first, middle, strength = entry_rows(links), links.indices, links.data
    which, places = expand_ranges(onward.indptr[middle], np.diff(onward.indptr)[middle])
    return first[which], onward.indices[places], strength[which] * onward.data[places]
