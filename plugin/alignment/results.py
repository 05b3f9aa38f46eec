"""Turning a ranking into the links that users get."""

from dataclasses import replace

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, MANUAL_CURATION
from ontorank.adapters.links import Links, LinkScope, Predicate, Provenance, Terms, Verdict
from ontorank.adapters.mappings.records import ATTRIBUTION
from ontorank.adapters.numeric.arrays import Floats, Ints, strings
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.alignment.features.graph import Matches
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.decisions import GivenRow, pair_rows
from ontorank.alignment.review.statements import Pair
from ontorank.alignment.selection.repair import repair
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
    is_seen &= task.is_within_limits
    return LinkScope(predicates, *map(np.flatnonzero, np.split(is_seen, [task.first_target])))


def mappings(ranking: Ranking, with_subsumptions: bool = False) -> Links:
    """Return the decided mappings, the chosen ones from the most confident down, and then others.

    A mapping that was given keeps its own justification, confidence, tool and people.
    """
    task, decisions = ranking.candidates.task, ranking.decisions
    rows = {
        pair: row._replace(confidence=1.0) if np.isnan(row.confidence) else row
        for pair, row in decisions.accepted.items()
        if pair not in decisions.stated
        or (row.predicate == Predicate.EXACT_MATCH and task.is_wanted[list(pair)].all())
    }
    is_accepted = [pair not in decisions.stated for pair in rows]
    chosen = ranking.candidates.pairs[ranking.chosen].tolist()
    for (one, other), score in zip(
        chosen, ranking.confidence[ranking.chosen].tolist(), strict=True
    ):
        rows[one, other] = GivenRow(Predicate.EXACT_MATCH, score, "")
    if with_subsumptions:
        rows |= _subsumptions(ranking, rows)
    rows |= _passed_on(ranking, rows)

    pairs = np.array(list(rows), dtype=np.intp).reshape(-1, 2)
    predicates, scores, justifications, attributions = (
        tuple(zip(*rows.values(), strict=True)) or ((),) * 4
    )
    links = links_of(task, pairs, np.array(predicates), np.array(scores), METHOD)
    verdicts = np.zeros(len(rows), dtype=np.uint8)
    verdicts[np.flatnonzero(is_accepted)] = Verdict.ACCEPTED
    # The verdict alone says that a mapping was curated by hand.
    has_own = set(justifications) - {"", MANUAL_CURATION}
    details = {JUSTIFICATION: strings(justifications)} if has_own else {}
    for slot in filter(set[str]().union(*attributions).__contains__, ATTRIBUTION):
        details[slot] = strings([cells.get(slot, "") for cells in attributions])
    subsumptions = (Predicate.BROAD_MATCH, Predicate.NARROW_MATCH) if with_subsumptions else ()
    return replace(
        links,
        scope=_scope(task, Predicate.EXACT_MATCH, *subsumptions),
        details=details,
        verdicts=verdicts if verdicts.any() else None,
        workings=ranking,
    )


def best_candidates(ranking: Ranking, count: int) -> Links:
    """Return each source entity's best candidates as similarities, which claim no identity."""
    candidates, decisions = ranking.candidates, ranking.decisions
    scores = np.where(candidates.are_among(decisions.same), 1, ranking.confidence)
    rows = np.flatnonzero(~decisions.rule_out(candidates) & candidates.task.wants(candidates.pairs))
    rows = rows[best_per_row(candidates.sources[rows], scores[rows], count)]
    links = links_of(
        candidates.task, candidates.pairs[rows], Predicate.SIMILAR, scores[rows], METHOD
    )
    return replace(links, workings=ranking)


def _subsumptions(ranking: Ranking, rows: dict[Pair, GivenRow]) -> dict[Pair, GivenRow]:
    """Return the broader and narrower matches that follow from the exact ones among `rows`."""
    from ontorank.alignment.selection.subsumptions import broader_partners

    task, decisions = ranking.candidates.task, ranking.decisions
    same = {p: row.confidence for p, row in rows.items() if row.predicate == Predicate.EXACT_MATCH}
    known = np.array(list(same), dtype=np.intp).reshape(-1, 2), np.array(list(same.values()))
    names = ranking.candidates.analysis.names
    upward, scores = broader_partners(names, *known, ranking.min_confidence)
    removed = ranking.candidates.pairs[list(ranking.removed)]
    settled = np.concatenate([decisions.pairs, pair_rows(decisions.not_looser), removed])
    kept = ~Matches(task, settled).hold(*np.sort(upward).T)
    kept &= task.wants(upward)
    found = {}
    for (narrow, broad), score in zip(upward[kept].tolist(), scores[kept].tolist(), strict=True):
        predicate = Predicate.BROAD_MATCH if narrow < broad else Predicate.NARROW_MATCH
        found[min(narrow, broad), max(narrow, broad)] = GivenRow(predicate, score, "")
    return found


def _passed_on(ranking: Ranking, rows: dict[Pair, GivenRow]) -> dict[Pair, GivenRow]:
    """Return the other tools' proposals that neither a decision nor one of `rows` contradicts."""
    task, decisions = ranking.candidates.task, ranking.decisions
    proposals = {p: row for p, row in decisions.unjudged.items() if row.justification}
    for pair in proposals.keys() & {
        *decisions.accepted,
        *decisions.rejected,
        *decisions.not_looser,
    }:
        del proposals[pair]
    if not proposals:
        return {}
    same = [pair for pair, row in rows.items() if row.predicate == Predicate.EXACT_MATCH]
    taken = decisions.unmatched.union(*same)

    def fits(pair: Pair, row: GivenRow) -> bool:
        if row.confidence < ranking.min_confidence or not task.could_match[list(pair)].all():
            return False
        if pair in rows:
            return rows[pair].predicate == row.predicate
        return row.predicate != Predicate.EXACT_MATCH or taken.isdisjoint(pair)

    kept = {pair: row for pair, row in proposals.items() if fits(pair, row)}
    new = [p for p, row in kept.items() if row.predicate == Predicate.EXACT_MATCH and p not in rows]
    for place in (
        repair(task, np.array(new), pair_rows(same)) if new and ranking.with_repair else ()
    ):
        del kept[new[place]]
    if dropped := [pair for pair in proposals if pair not in kept]:
        one, other = task.labels[list(dropped[0])]
        warn(
            f"left out {len(dropped):,} proposals of the examples that are below the least "
            f"confidence or conflict with this alignment, such as “{one}” and “{other}”"
        )
    return kept
