"""Pair features from names. Each is signed so that more means a likelier match."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.numeric.sparse import values_at
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.alignment.candidates.proposals import NamePairs
from ontorank.alignment.names.differences import LINKED, Differences
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.substitutions import Frames
from ontorank.alignment.names.word_links import WordLinks

_TRUST_BY_SCOPE = np.array([1, 0.95, 0.85])
_WORDNET_SYNONYM = 0.8
_SURE_CONTRASTS = 2
_PAIRS_PER_BLOCK = 1 << 15


class NameComparison(NamedTuple):
    """One row per pair of names."""

    likeness: Floats  # a first guess in [0, 1], to pick names and rivals by
    features: dict[str, Floats]
    are_equal: Bools
    are_opposed: Bools  # left and right: they name different things, whatever else agrees
    difference_keys: Ints  # equal for pairs that differ in the same words; 0 for none


def compare_names(
    lexicon: Lexicon, frames: Frames, links: WordLinks, pairs: NamePairs, synonyms: csr_array
) -> NameComparison:
    blocks = [pairs.take(rows) for rows in row_blocks(len(pairs.first), _PAIRS_PER_BLOCK)] or [
        pairs
    ]
    # Local: the lexicon would take longer to send than the blocks take to compare.
    shared = lexicon, frames, links, synonyms
    parts = list(map_blocks(_compare, blocks, *shared, what="comparing names", local=True))
    likeness, features, *others = zip(*parts, strict=True)
    joined = {name: np.concatenate([part[name] for part in features]) for name in features[0]}
    return NameComparison(np.concatenate(likeness), joined, *map(np.concatenate, others))


def _compare(
    pairs: NamePairs, lexicon: Lexicon, frames: Frames, links: WordLinks, synonyms: csr_array
) -> NameComparison:
    first, second, vouched = pairs
    differences = Differences(lexicon, frames, links, first, second)
    synonymy = values_at(synonyms, first, second)
    pair, word, link = differences.pair, differences.word, differences.link
    count = len(first)
    total = np.maximum(lexicon.name_weights[first] + lexicon.name_weights[second], 1e-9)

    def share(of_each_word: Floats | float) -> Floats:
        return np.bincount(pair, of_each_word * lexicon.weights[word], count) / total

    are_equal = lexicon.keys[first] == lexicon.keys[second]
    rarity, unlinked = lexicon.rarity[word], 1 - link
    # Even a word with no excuse costs less if it is common.
    kept = np.maximum(differences.excuse, 0.4 * (1.3 - rarity))
    agreement = {
        "all_words_explained": np.exp(np.bincount(pair, np.log(kept), count)),
        "shared_weight": np.minimum(total * (1 - share(1.0)) / 3, 1),
    }
    features = {
        **{name: np.maximum(values, vouched) for name, values in agreement.items()},
        "contrasting_words": (1 / (1 + differences.contrasts) - 1) * (1 - vouched),
        # Only a near-certain bridge or translation counts as much as a dictionary's word.
        "known_synonyms": np.maximum(synonymy, vouched**8) * ~are_equal,
    }

    likeness = (1 - share(1 - differences.excuse) + agreement["all_words_explained"]) / 2
    likeness *= share(unlinked) < 0.9  # excuses alone make no likeness
    likeness = np.maximum(likeness, _WORDNET_SYNONYM * synonymy)
    likeness *= _TRUST_BY_SCOPE[lexicon.scope[first]] * _TRUST_BY_SCOPE[lexicon.scope[second]]
    difference_keys = np.zeros(count, dtype=np.int64)
    signs = np.where(differences.in_source, 1, -1) * (link < LINKED)
    np.add.at(difference_keys, pair, signs * lexicon.word_keys[word])
    are_opposed = (differences.contrasts >= _SURE_CONTRASTS) & (vouched == 0)
    return NameComparison(
        np.maximum(likeness, vouched), features, are_equal, are_opposed, difference_keys
    )


def have_same_text(lexicon: Lexicon, first: Ints, second: Ints) -> Bools:
    """Beyond equal words: order and punctuation agree too, as in 3'-O and 3-O they do not."""
    same = lexicon.text[first] == lexicon.text[second]
    close = np.flatnonzero(~same & (lexicon.keys[first] == lexicon.keys[second]))
    same[close] = [
        one.lower().replace("_", " ") == other.lower().replace("_", " ")
        for one, other in zip(lexicon.text[first[close]], lexicon.text[second[close]], strict=True)
    ]
    return same
