"""Pair features from the matches around a pair: its neighbours' and its rivals'."""

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, group_max, run_starts
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import from_entries, paired_dots, present, values_at
from ontorank.alignment.task import Task

_CLEAR_LEAD = 0.3


class Matches:
    """Pairs of entities that are taken to be the same."""

    def __init__(self, task: Task, pairs: Ints) -> None:
        self.pairs = pairs
        self.matrix = present(from_entries(pairs[:, 0], pairs[:, 1], (task.size, task.size)))
        self.is_matched: Bools = np.bincount(pairs.ravel(), minlength=task.size) > 0

    def hold(self, sources: Ints, targets: Ints) -> Bools:
        return values_at(self.matrix, sources, targets) > 0

    def claim(self, sources: Ints, targets: Ints) -> Bools:
        """Whether one of each pair is matched with something else."""
        return (self.is_matched[sources] | self.is_matched[targets]) & ~self.hold(sources, targets)

    def count_matched(self, neighbours: csr_array) -> Floats:
        """How many of each entity's neighbours are matched with anything."""
        return neighbours @ self.is_matched.astype(np.float32)

    def among(self, neighbours: csr_array, sources: Ints, targets: Ints) -> Floats:
        """How many of a source's neighbours are matched with one of its target's."""
        return paired_dots(neighbours @ self.matrix, sources, neighbours, targets)


def neighbour_features(
    task: Task, matches: Matches, sources: Ints, targets: Ints
) -> dict[str, Floats]:
    def compare(neighbours: csr_array) -> tuple[Floats, Floats]:
        """The share of matched neighbours that are common, and -1 where both have only others."""
        common = matches.among(neighbours, sources, targets)
        matched = matches.count_matched(neighbours)
        mine, theirs = matched[sources], matched[targets]
        return 2 * common / (mine + theirs + 0.5), -1.0 * ((common == 0) & (mine * theirs > 0))

    parents, _ = compare(task.above)
    ancestors, other_ancestors = compare(task.three_above)
    # Counted from below, since a class may have 100,000 children.
    below = csr_array(task.above[matches.pairs[:, 0]].T @ task.above[matches.pairs[:, 1]])
    common_children = values_at(below, sources, targets)
    return {
        "matched_parents": parents,
        "a_matched_ancestor": 1.0 * (ancestors > 0),
        "matched_ancestors": ancestors,
        "other_ancestors": other_ancestors,
        "a_matched_child": np.minimum(common_children, 1),
    }


def leads(sources: Ints, targets: Ints, scores: Floats) -> tuple[Floats, Floats]:
    """How far each pair is ahead of its stronger rival, and of its weaker one.

    Its rivals are the best other pair of its source and the best other pair of its target.
    """
    rivals = [_best_other(entities, scores) for entities in (sources, targets)]
    return scores - np.maximum(*rivals), scores - np.minimum(*rivals)


def rival_features(
    sources: Ints, targets: Ints, scores: Floats, is_claimed: Bools, difference_keys: Ints
) -> dict[str, Floats]:
    lead, wider_lead = leads(sources, targets, scores)
    # A difference that many otherwise unmatched pairs share is one side's habit of naming.
    is_likely = (wider_lead > -0.02) & ~is_claimed
    _, difference = np.unique(difference_keys, return_inverse=True)
    likely, refuted = (np.bincount(difference, x)[difference] - x for x in (is_likely, is_claimed))
    return {
        "behind_a_rival": np.clip(lead, -_CLEAR_LEAD, 0),
        "ahead_of_rivals": np.clip(wider_lead, -_CLEAR_LEAD, _CLEAR_LEAD),
        "recurring_difference": (difference_keys != 0) * likely / (likely + refuted + 2),
    }


def _best_other(entities: Ints, scores: Floats) -> Floats:
    order = best_per_row(entities, scores, 2)
    is_best = np.zeros(len(scores), dtype=bool)
    is_best[order[run_starts(entities[order])]] = True
    size = int(entities.max(initial=-1)) + 1
    best = group_max(entities, scores, size)
    second = group_max(entities[~is_best], scores[~is_best], size)
    return np.where(is_best, second[entities], best[entities])
