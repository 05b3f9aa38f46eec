"""How far the words that two names share single out their two entities."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats, Ints, expand_ranges, pair_keys, split_keys
from ontorank.adapters.numeric.sparse import entry_rows, present, values_at
from ontorank.alignment.names.vocabulary import Vocabulary

_HOLDERS_SAMPLED = 30


def distinctiveness(vocabulary: Vocabulary, pairs: Ints, names: Ints) -> Floats:
    """Return 1 where no other entity has all the words that a pair's names share, else less.

    "Primary fissure" may well be the "primary fissure of cerebellum" if that is the only one.
    "Fat pad" is hardly the "breast fat pad" where there are ten. The side with more counts.
    """
    bags, result = vocabulary.names.bags, np.zeros(len(pairs))
    shared = present(csr_array(bags[names[:, 0]].multiply(bags[names[:, 1]])))
    rows = np.flatnonzero(np.diff(shared.indptr))
    if len(rows):
        holders = csr_array(vocabulary.entity_words.T)
        others = (_others(vocabulary, holders, shared[rows], pairs[rows, s], s) for s in (0, 1))
        result[rows] = 2 / (2 + np.maximum(*others))
    return result


def _others(
    vocabulary: Vocabulary, holders: csr_array, words: csr_array, own: Ints, side: int
) -> Floats:
    """Estimate how many more entities of one side have all of each row's words.

    They are among the holders of the row's rarest word, which are sampled evenly.
    """
    keys = pair_keys(vocabulary.uses[side, words.indices], words.indices)
    uses, rarest = split_keys(np.minimum.reduceat(keys, words.indptr[:-1]))
    sampled = np.minimum(uses, _HOLDERS_SAMPLED)
    row, step = expand_ranges(np.zeros_like(sampled), sampled)
    first = holders.indptr[rarest] + side * vocabulary.uses[0, rarest]
    entities = holders.indices[first[row] + step * uses[row] // sampled[row]]
    needed = words[row]
    at = entry_rows(needed)
    lacks = values_at(vocabulary.entity_words, entities[at], needed.indices) == 0
    has_all = (np.bincount(at, lacks, len(row)) == 0) & (entities != own[row])
    return np.bincount(row, has_all, len(own)) * uses / sampled
