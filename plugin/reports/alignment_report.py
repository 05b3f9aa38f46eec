"""One self-contained page for the links of `align`."""

from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.iris.local_files import shown_iris
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct, numbered
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.evidence import NONE, RELATIONS, PairEvidence, Status
from ontorank.alignment.review.explanation import SCOPES
from ontorank.alignment.task import Task
from ontorank.reports.page import asset, counted, embedded, page, short_name

_FAMILY_NAMES = ("Classes and concepts", "Object properties", "Data properties", "Individuals")
_BINS = 20


def alignment_report(ranking: Ranking, links: Links) -> str:
    """Return the page of an alignment: its coverage, its confidences and its lists."""
    task = ranking.candidates.task
    pairs = np.column_stack([links.subject_index, links.object_index + task.first_target])
    is_linked = np.bincount(pairs.ravel(), minlength=task.size) > 0
    are_candidates = bool((links.predicates == Predicate.SIMILAR).any())
    noun = "candidates" if are_candidates else "mappings"
    removed = [] if are_candidates else list(ranking.removed)
    unmatched = np.flatnonzero(task.is_wanted & ~is_linked)

    summary = counted(len(links), noun[:-1])
    if accepted := links.judged(Verdict.ACCEPTED).sum():
        summary += f", {accepted:,} of them given as examples"
    if not are_candidates:
        summary += f". The least confidence is {ranking.min_confidence:g}"
        summary += "" if ranking.with_repair else ", and repair was off"
    if shared := (task.family[task.shared[:, 0]] != LEFT_OUT).sum():
        summary += f". {shared:,} IRIs are in both ontologies, and need no mapping"
    data = _data(ranking, links, pairs, removed, unmatched)
    bars = np.digitize(links.scores, np.arange(1, _BINS) / _BINS)
    bars[np.isnan(links.scores)] = NONE
    body = asset("alignment_report.html").format(
        summary=summary,
        coverage="".join(_coverage(task, is_linked)),
        histogram="".join(_histogram(bars[bars != NONE])),
        data=embedded(data | {"areCandidates": are_candidates, "bars": _flat(bars)}),
    )
    title = f"{noun.title()} from {short_name(task.source)} to {short_name(task.target)}"
    return page(title, body, "controls", "table", "explanation", "alignment_report")


def _coverage(task: Task, is_linked: Bools) -> Iterator[str]:
    yield "<tr><td></td>"
    for role, ontology in ("Source", task.source), ("Target", task.target):
        yield f'<th title="{escape(short_name(ontology))}">{role}</th>'
    for family, name in enumerate(_FAMILY_NAMES):
        if (members := task.is_wanted & (task.family == family)).any():
            yield f'<tr><th scope="row">{name}</th>'
            for side in members & ~task.in_target, members & task.in_target:
                linked, total = is_linked[side].sum(), side.sum()
                share = linked / max(total, 1)
                yield (
                    f'<td><span class="meter"><i style="--filled: {share:.1%}"></i>{share:.0%}'
                    f'</span><div class="faint">{linked:,} of {total:,}</div></td>'
                )


def _histogram(bars: Ints) -> Iterator[str]:
    counts = np.bincount(bars, minlength=_BINS)
    for place, count in enumerate(counts.tolist()):
        title = f"{count:,} from {place / _BINS:.2f} to {(place + 1) / _BINS:.2f}"
        height = count / max(counts.max(), 1)
        attributes = f'title="{title}" aria-label="{title}" style="--height: {height:.1%}"'
        yield f"<button {attributes}{'' if count else ' disabled'}><i></i></button>"


def _data(
    ranking: Ranking, links: Links, pairs: Ints, removed: list[int], unmatched: Ints
) -> dict[str, Any]:
    """Return the columns for the page's script.

    Its pairs are the links, those removed by repair, the rejected ones and the near misses.
    """
    candidates = ranking.candidates
    task, lexicon = candidates.task, candidates.lexicon
    rejected = np.array(sorted(ranking.decisions.rejected), dtype=np.intp).reshape(-1, 2)
    listed = np.concatenate([pairs, candidates.pairs[removed], rejected])
    # An unmatched entity is shown with a pair that was rejected, or else with its best candidate.
    shown_with = np.full(task.size, NONE)
    shown_with[rejected] = np.arange(len(listed) - len(rejected), len(listed))[:, np.newaxis]
    owners = candidates.pairs.ravel()
    best = best_per_row(owners, np.repeat(ranking.confidence, 2), 1)
    best = best[np.isin(owners[best], unmatched) & (shown_with[owners[best]] == NONE)]
    near = distinct(best // 2)
    shown_with[owners[best]] = len(listed) + near.searchsorted(best // 2)
    evidence = PairEvidence(ranking, np.concatenate([listed, candidates.pairs[near]]))

    # A broader or narrower partner is not scored as an equivalent is, so it gets no shares.
    is_looser = ~np.isin(links.predicates, [Predicate.EXACT_MATCH, Predicate.SIMILAR])
    looser = np.flatnonzero(is_looser)
    statuses, points = evidence.statuses.copy(), np.rint(100 * evidence.points)
    statuses[looser] = [
        Predicate(p).name.lower().replace("_", " ") for p in links.predicates[looser].tolist()
    ]
    points[looser] = 0
    is_unexplained = (statuses == Status.REJECTED) & (evidence.reasons == "")
    reasons = np.where(is_unexplained, "a person rejected it", evidence.reasons)
    names = np.append(lexicon.text, [""])[evidence.names]
    rivals = evidence.runners_up
    return {
        "firstTarget": task.first_target,
        "iris": _encodable(shown_iris(task.iris.tolist())),
        "labels": _encodable(task.labels.tolist()),
        "links": len(links),
        "removed": len(removed),
        "unmatched": _flat(unmatched),
        "rejected": len(rejected),
        "nearMisses": _flat(shown_with[unmatched]),
        "withoutCandidate": _without_candidate(
            task, unmatched[shown_with[unmatched] == NONE], pairs
        ),
        "pairs": _flat(evidence.pairs),
        "confidence": _thousandths(np.append(links.scores, evidence.confidence[len(links) :])),
        "statuses": _coded(statuses.tolist()),
        "reasons": _coded(reasons.tolist()),
        "names": _encodable(np.where(names == task.labels[evidence.pairs], "", names).ravel()),
        "scopes": _flat(np.append(lexicon.scope.astype(int), [NONE])[evidence.names]),
        "bridges": _coded(evidence.bridges.tolist()),
        "scopeNames": SCOPES,
        "neighbourStarts": _flat(
            evidence.neighbours[:, 0].searchsorted(np.arange(len(rivals) + 1))
        ),
        "neighbours": _flat(evidence.neighbours[:, 1:]),
        "relations": RELATIONS,
        "features": evidence.kinds[0],
        "hundredths": _flat(points.T),
        "rivals": _flat(np.vstack([candidates.pairs, [NONE, NONE]])[rivals]),
        "rivalConfidence": _thousandths(np.append(ranking.confidence, [0])[rivals]),
    }


def _without_candidate(task: Task, entities: Ints, pairs: Ints) -> dict[str, Any]:
    """Describe the entities for which nothing was retrieved: why, their names and their parents."""
    partner = np.full(task.size, NONE)
    partner[pairs] = pairs[:, ::-1]
    families = [set(task.family[task.is_matchable & (task.in_target != t)]) for t in (False, True)]
    starts, parents = task.parents.indptr, task.parents.indices
    described = {}
    for entity in entities.tolist():
        in_target = bool(task.in_target[entity])
        own, other = (task.target, "source") if in_target else (task.source, "target")
        reason = f"nothing in the {other} is near enough to it to be a candidate"
        if task.family[entity] not in families[in_target]:
            reason = f"the {other} has no {_FAMILY_NAMES[task.family[entity]].lower()} to match"
        above = parents[starts[entity] : starts[entity + 1]]
        described[str(entity)] = {
            "reason": reason,
            "names": _encodable(
                dict.fromkeys(own.names.of(entity - task.first_target * in_target))
            ),
            "parents": np.column_stack([above, partner[above]]).tolist(),
        }
    return described


def _flat(numbers: Any) -> Ints:
    return np.ascontiguousarray(numbers, dtype=np.int32).ravel()


def _thousandths(confidence: Floats) -> Ints:
    return _flat(np.nan_to_num(np.rint(1000 * confidence), nan=NONE))


def _coded(texts: list[str]) -> dict[str, Any]:
    values, codes = numbered(texts)
    return {"values": _encodable(values), "codes": _flat(codes)}


def _encodable(texts: Any) -> list[str]:
    """Replace lone surrogates, which JSON cannot hold."""
    return [text.encode(errors="replace").decode() for text in texts]
