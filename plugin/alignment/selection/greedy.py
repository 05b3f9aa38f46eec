"""From scored candidates to mappings: the best first, and as a rule one for each entity."""

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, group_max, pair_keys
from ontorank.adapters.ontology import Relation
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.features.graph import Matches, classes_meet, leads
from ontorank.alignment.task import CLASSES, Task

_SECOND_PARTNER = 0.25  # how far behind the first it may be
_TOSS_UP = 0.01
_MOST_NAMESAKES = 4


def select(candidates: Candidates, confidence: Floats, is_eligible: Bools, accepted: Ints) -> Ints:
    """Return the rows to keep beside the `accepted` pairs, strongest first.

    Classes come before properties and individuals, whose mappings rest on theirs.
    An entity gets a further partner only if that one is free, has the same name in every language,
    and is likely, and nearly as likely as the first. One with an accepted partner gets no other.
    """
    task, pairs = candidates.task, candidates.pairs
    is_decided = np.isin(pairs, accepted).any(axis=1)
    rows = np.flatnonzero(is_eligible & ~is_decided)
    rows = rows[~_are_toss_ups(candidates, rows, confidence[rows])]
    rows = rows[np.argsort(-confidence[rows], kind="stable")]
    best = np.maximum(
        *(group_max(side[rows], confidence[rows], task.size)[side] for side in pairs.T)
    )
    may_share = candidates.are_equal & (confidence > np.maximum(best - _SECOND_PARTNER, 0.5))
    may_share &= candidates.plain_features["languages_disagree"] == 0
    is_class = task.family[candidates.sources[rows]] == CLASSES

    classes = _greedy(rows[is_class], pairs, may_share, task.size)
    matches = Matches(task, np.concatenate([pairs[classes], accepted, task.shared]))
    others = rows[~is_class]
    if len(others):
        others = others[_signatures_agree(task, matches, *pairs[others].T)]
        others = others[~_types_differ(task, matches, *pairs[others].T)]
    return np.concatenate([classes, _greedy(others, pairs, may_share, task.size)])


def _are_toss_ups(candidates: Candidates, rows: Ints, confidence: Floats) -> Bools:
    """Find the pairs that tie with a rival.

    A "hip" fits the left hip and the right hip equally well, and is neither.
    A few namesakes may all be one entity of the other side. Namesakes on both sides that nothing
    tells apart could only be paired at random.
    """
    sources, targets = candidates.pairs[rows].T
    lead, _ = leads(sources, targets, candidates.likeness[rows])
    level = np.round(-100 * np.log(1 + 1e-9 - confidence) + 1).astype(np.int64)
    ties = []
    for entities in (sources, targets):
        _, tie, sizes = np.unique(
            pair_keys(entities, level), return_inverse=True, return_counts=True
        )
        ties.append(sizes[tie])
    are_random = (np.minimum(*ties) > 1) | (np.maximum(*ties) > _MOST_NAMESAKES)
    return np.where(candidates.are_equal[rows], are_random, np.abs(lead) < _TOSS_UP)


def _greedy(rows: Ints, pairs: Ints, may_share: Bools, size: int) -> Ints:
    is_used = [False] * size
    chosen = []
    columns = (rows, pairs[rows, 0], pairs[rows, 1], may_share[rows])
    for row, source, target, shares in zip(*(column.tolist() for column in columns), strict=True):
        if is_used[source] + is_used[target] <= shares:
            is_used[source] = is_used[target] = True
            chosen.append(row)
    return np.array(chosen, dtype=np.intp)


def _signatures_agree(task: Task, matches: Matches, sources: Ints, targets: Ints) -> Bools:
    """Tell whether one property's domain and range lie at or above the other's, where matched."""
    agree = np.ones(len(sources), dtype=bool)
    for stated in task.signatures:
        meet = classes_meet(task, matches, stated, sources, targets)
        is_placed = matches.count_matched(stated) > 0
        agree &= meet | ~is_placed[sources] | ~is_placed[targets]
    return agree


def _types_differ(task: Task, matches: Matches, sources: Ints, targets: Ints) -> Bools:
    """Tell where both individuals are of classes that are matched, but not with each other."""
    types = task.with_ancestors(task.matrix(task.edges(Relation.TYPE)))
    is_placed = matches.count_matched(types) > 0
    return is_placed[sources] & is_placed[targets] & (matches.among(types, sources, targets) == 0)
