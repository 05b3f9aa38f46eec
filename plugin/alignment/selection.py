"""From scored candidates to mappings: the best first, and as a rule one for each entity."""

import numpy as np

from ontorank.adapters.arrays import Bools, Floats, Ints
from ontorank.adapters.ontology import Relation
from ontorank.adapters.vectors.sparse import paired_dots
from ontorank.alignment.candidates import Candidates
from ontorank.alignment.graph_features import Matches
from ontorank.alignment.task import Task

_SECOND_PARTNER = 0.5


def select(candidates: Candidates, confidence: Floats, is_eligible: Bools, accepted: Ints) -> Ints:
    """The rows to keep beside the `accepted` pairs, most confident first.

    An entity gets a further partner only if that partner is free, has the very same name, and
    is more likely right than wrong.
    """
    task, pairs = candidates.task, candidates.pairs
    is_decided = Matches(task, accepted).is_matched
    rows = np.flatnonzero(is_eligible & ~candidates.are_opposed & ~is_decided[pairs].all(axis=1))
    rows = rows[np.argsort(-confidence[rows], kind="stable")]
    may_share = candidates.are_equal & (confidence > _SECOND_PARTNER)
    is_property = task.is_property[candidates.sources[rows]]

    things = _greedy(rows[~is_property], pairs, may_share, is_decided)
    matches = Matches(task, np.concatenate([pairs[things], accepted, task.shared]))
    properties = rows[is_property]
    properties = properties[_signatures_agree(task, matches, *pairs[properties].T)]
    chosen = np.concatenate([things, _greedy(properties, pairs, may_share, is_decided)])
    return chosen[np.argsort(-confidence[chosen], kind="stable")]


def _greedy(rows: Ints, pairs: Ints, may_share: Bools, is_decided: Bools) -> Ints:
    is_used = is_decided.tolist()
    chosen = []
    columns = (rows, pairs[rows, 0], pairs[rows, 1], may_share[rows])
    for row, source, target, shares in zip(*(column.tolist() for column in columns), strict=True):
        if is_used[source] + is_used[target] <= shares:
            is_used[source] = is_used[target] = True
            chosen.append(row)
    return np.array(chosen, dtype=np.intp)


def _signatures_agree(task: Task, matches: Matches, sources: Ints, targets: Ints) -> Bools:
    """Where both properties state a domain, or a range, those must be matched or a step apart."""
    agree = np.ones(len(sources), dtype=bool)
    if not len(sources):
        return agree
    for relations in (
        (Relation.DOMAIN, Relation.DOMAIN_MEMBER),
        (Relation.RANGE, Relation.RANGE_MEMBER),
    ):
        stated = task.matrix(task.edges(*relations))
        widened = stated + stated @ task.parents
        meet = paired_dots(stated @ matches.matrix, sources, widened, targets)
        meet += paired_dots(widened @ matches.matrix, sources, stated, targets)
        is_stated = np.diff(stated.indptr) > 0
        agree &= (meet > 0) | ~is_stated[sources] | ~is_stated[targets]
    return agree
