"""Leader clustering: each term joins the most similar of the better terms that lead a group."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints, distinct_pairs
from ontorank.adapters.numeric.measure import Measure, score_matrix
from ontorank.adapters.numeric.neighbours import TIE
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.similarity.taxonomy import REGULATION, Taxonomy, edges_of

_TERMS_AT_ONCE = 512


def leaders_of(measure: Measure, terms: Ints, least: float) -> tuple[Ints, Floats]:
    """Return the position of each term's leader, and their score. The terms come best first.

    A term leads a group of its own if no earlier leader scores `least` or more with it.
    """
    leader, scores = np.arange(len(terms)), np.ones(len(terms))
    for block in row_blocks(len(terms), _TERMS_AT_ONCE):
        rivals = np.flatnonzero(leader[: block.stop] == np.arange(block.stop))
        matrix = np.nan_to_num(score_matrix(measure, terms[rivals], terms[block]).T)
        leads = rivals < block.start
        for term, row in enumerate(matrix, block.start):
            best = int(np.argmax(np.rint(row / TIE) * leads))
            if leads[best] and row[best] >= least - TIE:
                leader[term], scores[term] = rivals[best], row[best]
            else:
                leads[term - block.stop] = True  # the block's own terms are the last rivals
    return leader, scores


def regulated(taxonomy: Taxonomy) -> Ints:
    """Map each term to the one term of its aspect that it regulates, or else to itself."""
    regulator, target = distinct_pairs(*edges_of(taxonomy.ontology, REGULATION).T)
    kept = (taxonomy.partition_of[regulator] == taxonomy.partition_of[target]) & taxonomy.is_term[
        target
    ]
    regulator, target = regulator[kept], target[kept]
    is_only = np.bincount(regulator)[regulator] == 1
    step = np.arange(len(taxonomy.ontology))
    step[regulator[is_only]] = target[is_only]
    return step[step]  # a regulation can itself be regulated
