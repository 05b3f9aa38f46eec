"""One self-contained page for the links of `align`."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from typing import Any
from zlib import compress

import numpy as np
import orjson

from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct, numbered
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.alignment.features.phrases import in_words
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.evidence import NONE, RELATIONS, PairEvidence, Status
from ontorank.alignment.review.explanation import SCOPES
from ontorank.alignment.task import Task
from ontorank.reports.page import asset, page, short_name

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
    unmatched = np.flatnonzero(task.is_matchable & ~is_linked)

    summary = f"{len(links):,} {noun}"
    if accepted := links.judged(Verdict.ACCEPTED).sum():
        summary += f", {accepted:,} of them given as examples"
    if not are_candidates:
        summary += f". The least confidence is {ranking.min_confidence:g}"
        summary += "" if ranking.with_repair else ", and repair was off"
    if shared := (task.family[task.shared[:, 0]] != LEFT_OUT).sum():
        summary += f". {shared:,} IRIs are in both ontologies, and need no mapping"
    data = orjson.dumps(
        _data(ranking, links, pairs, removed, unmatched) | {"areCandidates": are_candidates},
        option=orjson.OPT_SERIALIZE_NUMPY,
    )
    body = asset("alignment_report.html").format(
        summary=summary,
        coverage="".join(_coverage(task, is_linked)),
        histogram="".join(_histogram(_thousandths(links.scores))),
        data=b64encode(compress(data, 3)).decode(),
    )
    title = f"{noun.title()} from {short_name(task.source)} to {short_name(task.target)}"
    return page(title, body, "explanation", "alignment_report")


def _coverage(task: Task, is_linked: Bools) -> Iterator[str]:
    yield "<tr><td></td>"
    for role, ontology in ("Source", task.source), ("Target", task.target):
        yield f'<th title="{escape(short_name(ontology))}">{role}</th>'
    for family, name in enumerate(_FAMILY_NAMES):
        if (members := task.is_matchable & (task.family == family)).any():
            yield f'<tr><th scope="row">{name}</th>'
            for side in members & ~task.in_target, members & task.in_target:
                linked, total = is_linked[side].sum(), side.sum()
                share = linked / max(total, 1)
                yield (
                    f'<td><span class="meter"><i style="--filled: {share:.1%}"></i>{share:.0%}'
                    f'</span><div class="faint">{linked:,} of {total:,}</div></td>'
                )


def _histogram(thousandths: Ints) -> Iterator[str]:
    counts = np.bincount(np.minimum(thousandths * _BINS // 1000, _BINS - 1), minlength=_BINS)
    for place, count in enumerate(counts.tolist()):
        title = f"{count:,} from {place / _BINS:.2f} to {(place + 1) / _BINS:.2f}"
        height = count / max(counts.max(), 1)
        attributes = f'title="{title}" aria-label="{title}" style="--height: {height:.1%}"'
        yield f"<button {attributes}{'' if count else ' disabled'}><i></i></button>"


def _data(
    ranking: Ranking, links: Links, pairs: Ints, removed: list[int], unmatched: Ints
) -> dict[str, Any]:
    """Return the columns for the page's script. Its pairs are links, removed pairs and near
    misses.
    """
    candidates = ranking.candidates
    task, lexicon = candidates.task, candidates.lexicon
    owners = candidates.pairs.ravel()
    best = best_per_row(owners, np.repeat(ranking.confidence, 2), 1)
    best_row = np.full(task.size, NONE)
    best_row[owners[best]] = best // 2
    missed = best_row[unmatched]
    near = distinct(missed[missed != NONE])
    further = np.concatenate([np.array(removed, dtype=np.intp), near])
    grounds = PairEvidence(ranking, np.concatenate([pairs, candidates.pairs[further]]))

    # A broader or narrower partner is not scored as an equivalent is, so it gets no shares.
    is_looser = ~np.isin(links.predicates, [Predicate.EXACT_MATCH, Predicate.SIMILAR])
    looser = np.flatnonzero(is_looser)
    statuses, points = grounds.statuses.copy(), np.rint(100 * grounds.points)
    statuses[looser] = [
        Predicate(p).name.lower().replace("_", " ") for p in links.predicates[looser].tolist()
    ]
    points[looser] = 0
    names = np.append(lexicon.text, [""])[grounds.names]
    rivals = grounds.runners_up
    return {
        "firstTarget": task.first_target,
        "iris": _encodable(task.iris.tolist()),
        "labels": _encodable(task.labels.tolist()),
        "links": len(links),
        "removed": len(removed),
        "unmatched": _flat(unmatched),
        "nearMisses": _flat(
            np.where(missed == NONE, NONE, len(links) + len(removed) + near.searchsorted(missed))
        ),
        "pairs": _flat(grounds.pairs),
        "confidence": _thousandths(np.append(links.scores, ranking.confidence[further])),
        "statuses": _coded(statuses.tolist()),
        "reasons": _coded(np.where(np.isin(statuses, list(Status)), grounds.reasons, "").tolist()),
        "names": _encodable(np.where(names == task.labels[grounds.pairs], "", names).ravel()),
        "scopes": _flat(np.append(lexicon.scope.astype(int), [NONE])[grounds.names]),
        "bridges": _coded(grounds.bridges.tolist()),
        "scopeNames": SCOPES,
        "neighbourStarts": _flat(grounds.neighbours[:, 0].searchsorted(np.arange(len(rivals) + 1))),
        "neighbours": _flat(grounds.neighbours[:, 1:]),
        "relations": RELATIONS,
        "features": list(map(in_words, ranking.model.feature_names)),
        "hundredths": _flat(points.T),
        "rivals": _flat(np.vstack([candidates.pairs, [NONE, NONE]])[rivals]),
        "rivalConfidence": _thousandths(np.append(ranking.confidence, [0])[rivals]),
    }


def _flat(numbers: Any) -> Ints:
    return np.ascontiguousarray(numbers, dtype=np.int32).ravel()


def _thousandths(confidence: Floats) -> Ints:
    return _flat(np.rint(1000 * confidence))


def _coded(texts: list[str]) -> dict[str, Any]:
    values, codes = numbered(texts)
    return {"values": _encodable(values), "codes": _flat(codes)}


def _encodable(texts: Any) -> list[str]:
    """Replace lone surrogates, which JSON cannot hold."""
    return [text.encode(errors="replace").decode() for text in texts]
