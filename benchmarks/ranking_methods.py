"""The paper's model and its baselines, as inferred. Each has eight settings to be tuned over.

All see the same Gaussian kernel, training vertices and pairs. A ranker yields one coefficient per
training vertex for each setting.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from scipy.stats import rankdata

from ontorank import RankSVM

COSTS = np.logspace(0.5, 4, 8)


def papers_model(gram: Any, labels: Any, pairs: Any) -> Iterator[Any]:
    for C, epsilon in product(COSTS[1::2], (0.01, 0.1)):
        ranker = RankSVM(kernel="precomputed", C=C, epsilon=epsilon, two_sided=True, tol=1e-3)
        yield ranker.fit(gram, labels, pairs=pairs).function_


def standard_ranking(gram: Any, labels: Any, pairs: Any, weights: Any = None) -> Iterator[Any]:
    """The pairwise hinge with margin 1."""
    for C in COSTS:
        ranker = RankSVM(kernel="precomputed", C=C, tol=1e-3)
        yield ranker.fit(gram, pairs=pairs, pair_weight=weights).function_


def ndcg_ranking(gram: Any, labels: Any, pairs: Any) -> Iterator[Any]:
    """The hinge, with each pair weighted by what swapping it would do to NDCG."""
    gains, discounts = 2**labels, 1 / np.log2(1 + rankdata(-labels))
    changes = np.diff(gains[pairs]) * np.diff(discounts[pairs])
    return standard_ranking(gram, labels, pairs, changes.ravel())


def fast_ranking(gram: Any, labels: Any, pairs: Any) -> Iterator[Any]:
    """The pairwise squared loss, in closed form."""
    joins = np.zeros_like(gram)
    joins[*pairs.T] = 1
    laplacian = np.diag((joins + joins.T).sum(axis=1)) - joins - joins.T
    for C in COSTS * 10:
        stiffness = 2 * C / len(pairs) * laplacian
        yield np.linalg.solve(np.eye(len(gram)) + stiffness @ gram, stiffness @ labels)


def ontology_regression(gram: Any, similarities: Any) -> Iterator[Any]:
    """Kernel ridge regression of the pairs' similarity: yields W, to predict k(v)ᵀ W k(v′)."""
    for ridge in np.logspace(-3, 0.5, 8):
        inverse = np.linalg.inv(gram + ridge * np.eye(len(gram)))
        yield inverse @ (similarities - similarities.mean()) @ inverse


PAPER = "model (6)"
RANKERS: dict[str, Callable[[Any, Any, Any], Iterator[Any]]] = {
    PAPER: papers_model,
    "standard ranking": standard_ranking,
    "fast ranking": fast_ranking,
    "NDCG ranking": ndcg_ranking,
}
