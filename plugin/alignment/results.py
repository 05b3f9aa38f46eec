"""Turning a ranking into the links that users get."""

from dataclasses import replace

import numpy as np

from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms, Verdict
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.alignment.features.graph import Matches
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.task import Task

METHOD = "ranksvm"


def links_of(task: Task, pairs: Ints, predicates: Ints | int, scores: Floats, method: str) -> Links:
    """Return the links for rows of (source, target), which are numbered as in the task."""
    return Links(
        Terms.of(task.source),
        Terms.of(task.target),
        pairs[:, 0],
        pairs[:, 1] - task.first_target,
        np.full(len(pairs), predicates, dtype=np.uint8),
        scores.astype(np.float64),
        Provenance("align", method, task.source.iri, task.target.iri),
        scope=_scope(task, *map(Predicate, np.unique(predicates))),
    )


def _scope(task: Task, *predicates: Predicate) -> LinkScope:
    """Return what a run decides on. Leaving a deprecated entity unmatched is a decision too."""
    is_seen = task.is_matchable | task.joined(lambda side: side.deprecated & ~side.imported)
    return LinkScope(predicates, *map(np.flatnonzero, np.split(is_seen, [task.first_target])))


def mappings(ranking: Ranking, with_subsumptions: bool = False) -> Links:
    """Return the accepted mappings, then the chosen ones from the most confident down."""
    candidates, accepted = ranking.candidates, ranking.decisions.accepted
    given = np.array(list(accepted), dtype=np.intp).reshape(-1, 2)
    pairs = np.concatenate([given, candidates.pairs[ranking.chosen]])
    scores = np.concatenate([np.ones(len(given)), ranking.confidence[ranking.chosen]])
    predicates = np.full(len(pairs), Predicate.EXACT_MATCH)
    predicates[: len(given)] = list(accepted.values())
    if with_subsumptions:
        are_same = predicates == Predicate.EXACT_MATCH
        further = _subsumptions(ranking, pairs[are_same], scores[are_same])
        pairs, predicates, scores = map(
            np.concatenate, zip((pairs, predicates, scores), further, strict=True)
        )
    verdicts = np.where(np.arange(len(pairs)) < len(given), Verdict.ACCEPTED, Verdict.NONE)
    subsumptions = (Predicate.BROAD_MATCH, Predicate.NARROW_MATCH) if with_subsumptions else ()
    return replace(
        links_of(candidates.task, pairs, predicates, scores, METHOD),
        scope=_scope(candidates.task, Predicate.EXACT_MATCH, *subsumptions),
        verdicts=verdicts if accepted else None,
        workings=ranking,
    )


def best_candidates(ranking: Ranking, count: int) -> Links:
    """Return each source entity's best candidates as similarities, which claim no identity."""
    candidates, decisions = ranking.candidates, ranking.decisions
    scores = np.where(candidates.are_among(decisions.same), 1, ranking.confidence)
    rows = np.flatnonzero(~decisions.rule_out(candidates))
    rows = rows[best_per_row(candidates.sources[rows], scores[rows], count)]
    links = links_of(
        candidates.task, candidates.pairs[rows], Predicate.SIMILAR, scores[rows], METHOD
    )
    return replace(links, workings=ranking)


def _subsumptions(ranking: Ranking, same: Ints, confidence: Floats) -> tuple[Ints, Ints, Floats]:
    from ontorank.alignment.selection.subsumptions import broader_partners

    task = ranking.candidates.task
    upward, scores = broader_partners(ranking.candidates.lexicon, same, confidence)
    pairs = np.sort(upward, axis=1)
    settled = np.concatenate(
        [ranking.decisions.pairs, ranking.candidates.pairs[list(ranking.removed)]]
    )
    predicates = np.where(
        task.in_target[upward[:, 1]], Predicate.BROAD_MATCH, Predicate.NARROW_MATCH
    )
    kept = (scores >= ranking.min_confidence) & ~Matches(task, settled).hold(*pairs.T)
    return pairs[kept], predicates[kept], scores[kept]
