"""How well each subject's ranked objects agree with the ones expected."""

from collections import defaultdict
from collections.abc import Sequence
from math import log2
from statistics import fmean

import numpy as np

from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.evaluation.mappings import is_scored

CUTOFFS = (1, 3, 5, 10)

_EXPECTED = (Predicate.EXACT_MATCH, Predicate.SIMILAR, Predicate.RELATED)


def score_rankings(
    result: Links, reference: Links, cutoffs: Sequence[int] = CUTOFFS, graded: bool = False
) -> dict[str, float]:
    """Average over the reference's subjects. If `graded`, its scores are the gains of NDCG."""
    expected: defaultdict[str, dict[str, float]] = defaultdict(dict)
    standing = reference.judged(Verdict.NONE, Verdict.ACCEPTED)
    reference = reference.take(standing & np.isin(reference.predicates, _EXPECTED))
    gains = reference.scores if graded else np.ones(len(reference))
    for pair, gain in zip(reference.pairs(), gains.tolist(), strict=True):
        if gain > 0 and is_scored(pair):
            expected[pair[0]][pair[1]] = gain

    ranked: defaultdict[str, dict[str, None]] = defaultdict(dict)  # each object once, best first
    result = result.take(~result.judged(Verdict.REJECTED))
    for subject, object_ in result.take(np.argsort(-result.scores, kind="stable")).pairs():
        ranked[subject][object_] = None
    each = [_measures(list(ranked[query]), gain, cutoffs) for query, gain in expected.items()]
    means = {name: fmean(query[name] for query in each) for name in (each[0] if each else ())}
    return {"queries": len(each)} | means


def _measures(ranked: list[str], gains: dict[str, float], at: Sequence[int]) -> dict[str, float]:
    found = [gains.get(item, 0.0) for item in ranked]
    best = sorted(gains.values(), reverse=True)
    return {
        **{f"p@{n}": sum(map(bool, found[:n])) / n for n in at},
        **{f"hits@{n}": float(any(found[:n])) for n in at},
        "mrr": next((1 / rank for rank, gain in enumerate(found, 1) if gain), 0.0),
        **{f"ndcg@{n}": _discounted(found[:n]) / _discounted(best[:n]) for n in at},
    }


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))
