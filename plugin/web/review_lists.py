"""The review's lists of many pairs: all the mappings, and those that an answer has changed."""

from typing import Any

import numpy as np

from ontorank.adapters.lookup import fold
from ontorank.adapters.numeric.arrays import Ints, pair_keys
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.evidence import NONE, PairEvidence
from ontorank.alignment.review.explanation import Entity
from ontorank.alignment.review.statements import Pair
from ontorank.alignment.selection.repair import conflicts_of

NAME_EVIDENCE = ("same label", "same synonym", "cross-reference or bridge", "different names")
_MOST_EFFECTS = 200  # More changed mappings than this are counted, and not listed.


def listed_mappings(ranking: Ranking) -> dict[str, Any]:
    """Return the proposed, removed and decided pairs, each with the kind of its evidence."""
    candidates, task = ranking.candidates, ranking.candidates.task
    rows = np.array([*ranking.chosen, *ranking.removed], dtype=np.intp)
    pairs = np.concatenate([candidates.pairs[rows], ranking.decisions.pairs])
    evidence = PairEvidence(ranking, pairs)
    is_supported = np.bincount(evidence.neighbours[:, 0], minlength=len(pairs)) > 0
    texts = candidates.lexicon.text
    listed = []
    for at, (source, target) in enumerate(pairs.tolist()):
        names = {fold(texts[name]) for name in evidence.names[at] if name != NONE}
        have_same_label = fold(task.labels[source]) == fold(task.labels[target])
        holds = [have_same_label, len(names) == 1, bool(evidence.bridges[at]), True]
        confidence = float(evidence.confidence[at])
        listed.append(
            {
                "numbers": f"{source} {target}",
                "source": {"iri": task.iris[source], "label": task.labels[source]},
                "target": {"iri": task.iris[target], "label": task.labels[target]},
                "status": evidence.statuses[at],
                "confidence": None if np.isnan(confidence) else confidence,
                "names": NAME_EVIDENCE[holds.index(True)],
                "neighbours": "neighbours agree" if is_supported[at] else "no neighbour agrees",
            }
        )
    return {"rows": listed, "nameEvidence": NAME_EVIDENCE}


def side_effects(before: Ranking, after: Ranking, answered: list[Pair]) -> dict[str, Any]:
    """Return the mappings that an answer about other pairs has dropped and added, with reasons."""
    task = after.candidates.task
    effects: dict[str, Any] = {}
    old, new, own = _mapped(before), _mapped(after), np.array(answered)
    for name, pairs, others in ("dropped", old, new), ("added", new, old):
        unchanged = pair_keys(*np.concatenate([others, own]).T)
        changed = pairs[~np.isin(pair_keys(*pairs.T), unchanged)]
        shown = changed[:_MOST_EFFECTS]
        reasons: list[str] = PairEvidence(after, shown).reasons.tolist() if len(shown) else []
        listed = [
            {"source": Entity.of(task, source), "target": Entity.of(task, target), "reason": reason}
            for (source, target), reason in zip(shown.tolist(), reasons, strict=True)
        ]
        effects[name] = {"count": len(changed), "pairs": listed}
    return effects | {"conflict": _conflict(before, after)}


def _conflict(before: Ranking, after: Ranking) -> str:
    """Describe how newly accepted pairs contradict the other accepted ones, if they do."""
    same = after.decisions.same
    # Repair has checked the pairs that were proposed, and checking takes as long as it does.
    checked = _mapped(before) if before.with_repair else before.decisions.same
    is_new = ~np.isin(pair_keys(*same.T), pair_keys(*checked.T))
    if len(same) < 2 or not is_new.any():
        return ""
    return str(
        next(iter(conflicts_of(after.candidates.task, same[is_new], same[~is_new]).values()), "")
    )


def _mapped(ranking: Ranking) -> Ints:
    return np.concatenate([ranking.candidates.pairs[ranking.chosen], ranking.decisions.same])
