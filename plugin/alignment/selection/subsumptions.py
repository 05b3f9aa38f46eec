"""Broader partners for the classes that have no equivalent.

A class is proposed to lie under its parent's partner, and under a class that its label names with
fewer modifiers. The classes that do have an equivalent show how often each kind of proposal holds,
since the other ontology says where their partners lie.
"""

from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    distinct_pairs,
    expand_ranges,
    group_max,
    join,
)
from ontorank.adapters.numeric.sparse import (
    entry_rows,
    from_entries,
    from_largest,
    paired_dots,
    row_sums,
    values_at,
    weigh_columns,
)
from ontorank.adapters.ontology import Relation, Scope
from ontorank.adapters.text.notation import Role
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import CLASSES, Task

# A class is too general to be worth a match if most of its ontology lies under it, or over a tenth
# of the classes that have subclasses. A long list of leaves, such as the elements, is fine.
_MOST_CLASSES, _MOST_INNER_CLASSES = 0.5, 0.1
_FEW = 5  # So many classes under one are never too many.
_INHERITED = 0.9  # the chance that a stated ancestor holds on the other side, before any evidence
_PRIOR_CASES = 3  # how many observed cases an expectation is worth
_MOST_PAIRS_PER_NAME = 10_000
_MOST_STEPS_UP = 32  # along one chain of the hierarchy, so that depth costs linear time


class _Standing(IntEnum):
    """What the mappings say about a class and a proposed broader class."""

    PARENT = 0  # The broader class is the partner of a parent.
    ANCESTOR = 1  # It is the partner of a farther ancestor.
    ELSEWHERE = 2  # It is the partner of a class that is no ancestor.
    SAME_BRANCH = 3  # It has no partner, and both lie under one specific mapping.
    OTHER_BRANCH = 4  # Each lies under a specific mapping, but not under the same.
    UNKNOWN = 5


def broader_partners(
    names: NameSequences, pairs: Ints, confidence: Floats, least: float
) -> tuple[Ints, Floats]:
    """Return rows of (class, its closest broader class on the other side), and their probability.

    The `pairs` are the exact mappings. No row is less likely than `least`.
    """
    task = names.lexicon.task
    is_class = task.is_matchable & (task.family == CLASSES)
    ancestors, is_general = _ancestors(task, is_class)
    ones, others = np.concatenate([pairs, pairs[:, ::-1]]).T
    partners = from_largest(ones, others, ancestors.shape, np.tile(confidence, 2))
    is_matched = np.isin(np.arange(task.size), pairs)

    longer, shorter = _generalisations(names, is_class, is_class & ~is_general)
    across = task.in_target[longer] != task.in_target[shorter]
    name_rates = _name_rates(ancestors, longer[~across], shorter[~across])
    inherited = task.parents @ partners
    named = from_entries(longer[across], shorter[across], ancestors.shape)
    narrow, broad = (named + inherited).nonzero()
    kept = is_class[narrow] & is_class[broad] & ~is_general[broad]
    kept &= values_at(partners, narrow, broad) == 0
    narrow, broad = narrow[kept], broad[kept]

    standing = _standings(ancestors, partners, is_general, narrow, broad)
    standing[values_at(inherited, narrow, broad) > 0] = _Standing.PARENT
    is_inherited, is_named = standing <= _Standing.ANCESTOR, values_at(named, narrow, broad) > 0
    sureness = group_max(entry_rows(partners), partners.data, task.size)[broad]
    # If the broader class has a partner, the narrower one's ontology could have said so itself.
    chance = np.where(is_inherited, _INHERITED, name_rates[broad] * (1 - sureness / 2))
    placed = partners @ ancestors
    is_known, holds = row_sums(placed)[narrow] > 0, values_at(placed, narrow, broad) > 0
    # The known cases speak first for their kind of proposal, then for their own broader class.
    for groups in (2 * standing + is_named, 2 * broad + is_inherited):
        chance = _corrected(chance, groups, is_known, holds)
    chance = np.where(is_inherited, chance * sureness, chance)

    rows = np.flatnonzero(~is_matched[narrow] & (chance >= least))
    links = from_entries(narrow[rows], broad[rows], ancestors.shape)
    # A row says nothing if the class, or one above it, is already placed lower down.
    under = links + ancestors @ (links + partners)
    rows = rows[paired_dots(under, narrow[rows], ancestors.T.tocsr(), broad[rows]) == 0]
    return np.column_stack([narrow[rows], broad[rows]]), chance[rows]


def _ancestors(task: Task, is_class: Bools) -> tuple[csr_array, Bools]:
    """Return a matrix of entities by their proper ancestors, and which entities are too general."""
    edges = task.edges(Relation.PARENT)
    hierarchy = Hierarchy(edges, np.ones(len(edges)), task.size)
    nodes = from_entries(np.arange(task.size), hierarchy.node_of, (task.size, len(hierarchy)))
    ancestors = nodes @ hierarchy.ancestors(hierarchy.lowest, _MOST_STEPS_UP) @ nodes.T
    ancestors = csr_array(ancestors - nodes @ nodes.T)

    def holds_over(share: float, counted: Bools) -> Bools:
        below = hierarchy.count_below(hierarchy.lowest[hierarchy.node_of[counted]])
        total = np.bincount(task.in_target, counted, 2)[task.in_target.astype(np.intp)]
        return below[hierarchy.node_of] - counted > np.maximum(share * total, _FEW)

    is_inner = is_class & np.isin(np.arange(task.size), edges[is_class[edges[:, 0]], 1])
    is_general = holds_over(_MOST_CLASSES, is_class) | holds_over(_MOST_INNER_CLASSES, is_inner)
    return ancestors, is_general


def _generalisations(names: NameSequences, narrow: Bools, broad: Bools) -> tuple[Ints, Ints]:
    """Pair each `narrow` class with the `broad` ones that its label names with fewer modifiers.

    The head word stays: a "left wall of heart" is a "wall", a "left wall" and a "heart wall".
    """
    tokens, lexicon, name_of = names.tokens, names.lexicon, names.tokens.text_numbers
    places = np.flatnonzero(tokens.ids == names.heads[name_of])
    head_ends = group_max(name_of[places], places + 1.0, len(names)).astype(np.intp)
    # Neither is a "head and neck" a neck, nor a "non-metal" a metal.
    roles, is_early = names.roles[tokens.ids], np.arange(len(name_of)) < head_ends[name_of]
    is_plain = tokens.sums(1 * is_early * np.isin(roles, [Role.FUNCTION, Role.NEGATION])) == 0
    is_label = is_plain & (names.heads >= 0) & (lexicon.scope == Scope.LABEL) & ~lexicon.is_trimmed
    long, short = (np.flatnonzero(is_label & side[lexicon.owner]) for side in (narrow, broad))
    long = long[~_end_in_another_head(names, long)]

    which, starts = expand_ranges(tokens.starts[long], head_ends[long] - tokens.starts[long])
    long, starts = np.tile(long[which], 2), np.tile(starts, 2)
    ends = np.concatenate([head_ends[long[: len(which)]], tokens.starts[long[: len(which)] + 1]])
    sums = np.concatenate([[0], np.cumsum(names.word_keys[tokens.ids])])
    left, right = join(sums[ends] - sums[starts], names.bag_keys[short], _MOST_PAIRS_PER_NAME)
    long, short = long[left], short[right]
    kept = (names.heads[long] == names.heads[short]) & (names.lengths[long] > names.lengths[short])
    kept &= ~lexicon.are_foreign(long, short) & (lexicon.owner[long] != lexicon.owner[short])
    return distinct_pairs(lexicon.owner[long[kept]], lexicon.owner[short[kept]])


def _end_in_another_head(names: NameSequences, rows: Ints) -> Bools:
    """Tell where parents show the last word to be the head: a "bill of sale clerk" is no bill."""
    owner, task, named = names.lexicon.owner, names.lexicon.task, names.heads >= 0
    heads = from_entries(owner[named], names.heads[named], (task.size, len(names.words)))
    above, last = task.parents @ heads, names.tokens.ids[names.tokens.starts[rows + 1] - 1]
    by_last, by_head = (values_at(above, owner[rows], w) > 0 for w in (last, names.heads[rows]))
    return by_last & ~by_head


def _name_rates(ancestors: csr_array, longer: Ints, shorter: Ints) -> Floats:
    """Estimate for each class how often a label that extends its own belongs to a descendant.

    The pairs are those within one ontology. A class with few of them gets about the usual rate.
    """
    size = ancestors.shape[0]
    cases = np.bincount(shorter, minlength=size)
    hits = np.bincount(shorter, values_at(ancestors, longer, shorter) > 0, size)
    usual = ((hits / cases.clip(min=1)).sum() + 1) / (np.count_nonzero(cases) + 2)
    return (hits + _PRIOR_CASES * usual) / (cases + _PRIOR_CASES)


def _standings(
    ancestors: csr_array, partners: csr_array, is_general: Bools, narrow: Ints, broad: Ints
) -> Ints:
    """Return each pair's `_Standing`, without telling a parent from a farther ancestor."""
    is_matched = row_sums(partners) > 0
    branches = weigh_columns(ancestors, 1.0 * (is_matched & ~is_general))
    is_placed = row_sums(branches) > 0
    tests = {
        _Standing.ANCESTOR: paired_dots(ancestors, narrow, partners, broad) > 0,
        _Standing.ELSEWHERE: is_matched[broad],
        _Standing.SAME_BRANCH: paired_dots(ancestors @ partners, narrow, branches, broad) > 0,
        _Standing.OTHER_BRANCH: is_placed[narrow] & is_placed[broad],
    }
    return np.select(list(tests.values()), list(tests), _Standing.UNKNOWN)


def _corrected(expected: Floats, groups: Ints, is_known: Bools, holds: Bools) -> Floats:
    """Scale each group's odds by how its known cases turned out against what was expected."""
    hits, misses, expected_hits, expected_misses = (
        np.bincount(groups, is_known * part)[groups] + _PRIOR_CASES * prior
        for part, prior in (
            (holds, expected),
            (~holds, 1 - expected),
            (expected, expected),
            (1 - expected, 1 - expected),
        )
    )
    for_it = expected * hits / expected_hits
    return for_it / (for_it + (1 - expected) * misses / expected_misses)
