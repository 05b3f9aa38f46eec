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
        """Tell which of the given pairs are matches."""
        return values_at(self.matrix, sources, targets) > 0

    def claim(self, sources: Ints, targets: Ints) -> Bools:
        """Tell for which pairs one of the entities is matched with something else."""
        return (self.is_matched[sources] | self.is_matched[targets]) & ~self.hold(sources, targets)

    def count_matched(self, neighbours: csr_array) -> Floats:
        """Count each entity's neighbours that are matched with anything."""
        return neighbours @ self.is_matched.astype(np.float32)

    def among(self, neighbours: csr_array, sources: Ints, targets: Ints) -> Floats:
        """Count each source's neighbours that are matched with one of its target's."""
        return paired_dots(neighbours @ self.matrix, sources, neighbours, targets)


def neighbour_features(
    task: Task, matches: Matches, sources: Ints, targets: Ints
) -> dict[str, Floats]:
    """Describe how the parents, ancestors and children of each pair are matched."""

    def agreement(common: Floats, matched: Floats) -> tuple[Floats, Floats]:
        """Return the share of matched neighbours in common, and -1 where both have only others."""
        mine, theirs = matched[sources], matched[targets]
        share = np.minimum(2 * common / (mine + theirs + 0.5), 1)
        return share, -1.0 * ((common == 0) & (mine * theirs > 0))

    (parents, other_parents), (ancestors, other_ancestors) = (
        agreement(matches.among(above, sources, targets), matches.count_matched(above))
        for above in (task.above, task.three_above)
    )
    # Children are counted from below, since a class may have 100,000 of them.
    below = csr_array(task.above[matches.pairs[:, 0]].T @ task.above[matches.pairs[:, 1]])
    common_children = values_at(below, sources, targets)
    children, other_children = agreement(common_children, matches.is_matched @ task.above)
    parents_partners = task.above @ (matches.matrix + matches.matrix.T)
    is_above = values_at(parents_partners, sources, targets)
    is_above += values_at(parents_partners, targets, sources)
    return {
        "matched_parents": parents,
        "other_parents": other_parents,
        "a_matched_ancestor": 1.0 * (ancestors > 0),
        "matched_ancestors": ancestors,
        "other_ancestors": other_ancestors,
        "a_matched_child": np.minimum(common_children, 1),
        "matched_children": children,
        "other_children": other_children,
        "partner_of_a_parent": -np.minimum(is_above, 1),
    }


def signature_features(
    task: Task, matches: Matches, sources: Ints, targets: Ints
) -> dict[str, Floats]:
    """Describe how the domains and the ranges of each two properties are matched."""
    features: dict[str, Floats] = {}
    rows = np.flatnonzero(task.is_property[sources])
    for name, stated in zip(("domains", "ranges"), task.signatures, strict=True):
        same, unrelated = np.zeros((2, len(sources)))
        if len(rows):
            one, other = sources[rows], targets[rows]
            same[rows] = matches.among(stated, one, other) > 0
            meet = classes_meet(task, matches, stated, one, other)
            is_stated = np.diff(stated.indptr) > 0
            unrelated[rows] = ~meet & is_stated[one] & is_stated[other]
        features |= {f"matched_{name}": same, f"other_{name}": -unrelated}
    return features


def classes_meet(
    task: Task, matches: Matches, classes: csr_array, sources: Ints, targets: Ints
) -> Bools:
    """Tell where one of an entity's `classes` is matched with the other's, or with an ancestor."""
    widened = task.with_ancestors(classes)
    meet = paired_dots(classes @ matches.matrix, sources, widened, targets)
    return meet + paired_dots(widened @ matches.matrix, sources, classes, targets) > 0


def leads(sources: Ints, targets: Ints, scores: Floats) -> tuple[Floats, Floats]:
    """Return how far each pair is ahead of its stronger rival, and of its weaker one.

    Its rivals are the best other pair of its source and the best other pair of its target.
    """
    rivals = [best_other(entities, scores) for entities in (sources, targets)]
    return scores - np.maximum(*rivals), scores - np.minimum(*rivals)


def rival_features(
    sources: Ints, targets: Ints, scores: Floats, is_claimed: Bools, difference_keys: Ints
) -> dict[str, Floats]:
    """Describe how each pair stands against the other candidates of its two entities."""
    lead, wider_lead = leads(sources, targets, scores)
    # Where one entity of a pair has a sure partner, the pair's difference is a real one.
    _, difference = np.unique(difference_keys, return_inverse=True)
    refuted = (np.bincount(difference, is_claimed)[difference] - is_claimed) * (
        difference_keys != 0
    )
    return {
        "behind_a_rival": np.clip(lead, -_CLEAR_LEAD, 0),
        "ahead_of_rivals": np.clip(wider_lead, -_CLEAR_LEAD, _CLEAR_LEAD),
        "ahead_of_all_rivals": np.clip(lead, 0, _CLEAR_LEAD),
        "best_of_its_rivals": 1.0 * (lead > 1e-6),
        "taken_elsewhere": -1.0 * is_claimed,
        "refuted_difference": -refuted / (refuted + 2),
    }


def best_other(entities: Ints, scores: Floats) -> Floats:
    """Return, for each pair, the best score among the other pairs of its entity, or else 0."""
    order = best_per_row(entities, scores, 2)
    is_best = np.zeros(len(scores), dtype=bool)
    is_best[order[run_starts(entities[order])]] = True
    size = int(entities.max(initial=-1)) + 1
    best = group_max(entities, scores, size)
    second = group_max(entities[~is_best], scores[~is_best], size)
    return np.where(is_best, second[entities], best[entities])
