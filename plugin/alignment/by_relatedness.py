"""Mappings by the Google and KL distances alone, with no ranker of their own."""

import numpy as np

from ontorank.adapters.links import Links, Predicate
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.alignment.features.graph import Matches, leads
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.results import links_of
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.task import NO_PAIRS, Task
from ontorank.relatedness.entities import EntityComparison
from ontorank.relatedness.scorer import Scorer

METHOD = "google-kl"
MIN_RELATEDNESS = 0.9
"""People rate synonyms this high; things that merely go together fall short of it."""

_RIVALS = 3


def align_by_relatedness(task: Task, top: int | None, least: float) -> Links:
    """Pairs that are each other's most related or, with `top`, each source's most related."""
    pairs, scores = _most_related(task, top or _RIVALS)
    stated = Decisions.stated_in(task)
    is_open = ~Matches(task, stated.different).hold(*pairs.T)
    if not top:  # An entity whose partner an ontology states gets no other.
        is_open &= ~np.isin(pairs, stated.same).any(axis=1) | Matches(task, stated.same).hold(
            *pairs.T
        )
    pairs, scores = pairs[is_open], scores[is_open]
    if top:
        return links_of(task, pairs, Predicate.SIMILAR, scores, METHOD)
    kept = (leads(pairs[:, 0], pairs[:, 1], scores)[0] > 0) & (scores >= least)
    return links_of(task, pairs[kept], Predicate.EXACT_MATCH, scores[kept], METHOD)


def _most_related(task: Task, count: int) -> tuple[Ints, Floats]:
    scorer = Scorer([task.source, task.target])
    pairs: list[Ints] = [NO_PAIRS]
    scores: list[Floats] = [np.zeros(0)]
    lexicon = Lexicon(task)
    is_named = np.bincount(lexicon.owner, lexicon.lengths, task.size) > 0
    for family in np.unique(task.family[task.is_wanted]):
        alike = task.is_wanted & is_named & (task.family == family)
        sources, targets = map(np.flatnonzero, np.split(alike, [task.first_target]))
        if len(sources) and len(targets):
            comparison = EntityComparison(task.source, sources, task.target, targets, scorer)
            subjects, objects, judgement = comparison.most_related(count)
            pairs.append(np.column_stack([subjects, objects + task.first_target]))
            scores.append(judgement.scores)
    return np.concatenate(pairs), np.concatenate(scores)
