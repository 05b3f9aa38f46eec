"""Broader partners for the classes that have no equivalent."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints, expand_ranges, group_max, join
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import entry_rows, from_largest, values_at
from ontorank.adapters.ontology import Scope
from ontorank.adapters.text.notation import Role
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import CLASSES

_MOST_PAIRS_PER_ENDING = 1_000_000


def broader_partners(names: NameSequences, pairs: Ints, confidence: Floats) -> tuple[Ints, Floats]:
    """Rows of (class, a broader class of the other side), and the confidence of each.

    The broader class is the partner of a parent or, failing that, the class whose label is the
    longest ending of this one's: "alloy" for "copper alloy".
    """
    task = names.lexicon.task
    is_free = task.is_matchable & (task.family == CLASSES)
    is_free[pairs] = False
    both_ways = np.concatenate([pairs, pairs[:, ::-1]])
    children, parents = entry_rows(task.parents), task.parents.indices
    edge, mapping = join(parents[is_free[children]], both_ways[:, 0], len(children) * len(pairs))
    narrower, broader = children[is_free[children]][edge], both_ways[mapping, 1]
    sureness = np.tile(confidence, 2)[mapping]
    is_free[narrower] = False

    longer, ending, lengths = _endings(names)
    across = task.in_target[longer] != task.in_target[ending]
    # How often an ending names an ancestor can be seen within each ontology.
    within = values_at(task.three_above, longer[~across], ending[~across]) > 0
    is_right = group_max(longer[~across], within * 1.0, task.size)[np.unique(longer[~across])]
    rate = (is_right.sum() + 1) / (len(is_right) + 2)
    rows = np.flatnonzero(across & is_free[longer])
    rows = rows[best_per_row(longer[rows], lengths[rows] * 1.0, 1)]

    found = from_largest(
        np.concatenate([narrower, longer[rows]]),
        np.concatenate([broader, ending[rows]]),
        (task.size, task.size),
        np.concatenate([sureness, np.full(len(rows), rate)]),
    )
    return np.column_stack([entry_rows(found), found.indices]), found.data


def _endings(names: NameSequences) -> tuple[Ints, Ints, Ints]:
    """Each class whose label ends in another's label, that other, and the ending's length."""
    tokens, lexicon = names.tokens, names.lexicon
    is_label = (
        names.is_matchable
        & (lexicon.scope == Scope.LABEL)
        & (lexicon.task.family[lexicon.owner] == CLASSES)
    )
    # A wall of heart is no heart, nor is a non-metal a metal.
    is_plain = (names.turns == 0) & (
        names.bags @ np.isin(names.roles, [Role.FUNCTION, Role.NEGATION]) == 0
    )
    labels = np.flatnonzero(is_label & is_plain)
    which, places = expand_ranges(tokens.starts[labels] + 1, np.diff(tokens.starts)[labels] - 1)
    ends = tokens.starts[labels + 1][which]
    sums = np.concatenate([[0], np.cumsum(names.word_keys[tokens.ids])])
    left, right = join(sums[ends] - sums[places], names.bag_keys[labels], _MOST_PAIRS_PER_ENDING)
    longer, ending = lexicon.owner[labels[which[left]]], lexicon.owner[labels[right]]
    apart = longer != ending
    return longer[apart], ending[apart], (ends - places)[left][apart]
