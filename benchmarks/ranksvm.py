"""RankSVM beside its peers, at an objective within 1e-4 of the optimum, and the growth of `train`.

    pip install dlib-bin
    python -m benchmarks.ranksvm [PROBLEM | growth]...

Everything runs on one thread. RankSVM has its default tolerance. Each peer gets, with hindsight,
the loosest tolerance that reaches the objective. Forming differences or a kernel counts as part of
a fit; copying the data into dlib's containers does not. Memory is what a fit adds to the data.
"""

import multiprocessing
import re
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import dlib
import numpy as np
from scipy.linalg import solve_triangular
from scipy.sparse import issparse
from sklearn.svm import SVC, LinearSVC, LinearSVR
from threadpoolctl import threadpool_limits

from benchmarks.harness import Cost, print_table
from benchmarks.ranksvm_problems import Problem, generate
from ontorank import RankSVM
from ontorank.learning.examples import Examples
from ontorank.learning.solver.kernels import KernelChoice
from ontorank.learning.training import train

ACCURACY = 1e-4
_TIMING_SECONDS, _PEER_SECONDS, _PATIENCE_SECONDS = 0.5, 5.0, 120.0

Fit = Callable[[], Any]
"""Returns what `Problem.objective` takes."""
Contender = Callable[[Problem, float], Fit]


def ours(problem: Problem, tol: float) -> Fit:
    ranker = RankSVM(C=problem.C, tol=tol, gamma=problem.gamma)
    if problem.epsilon is not None:
        ranker.set_params(epsilon=problem.epsilon, two_sided=True)

    def fit() -> Any:
        ranker.set_params(kernel="gaussian" if problem.gamma else "linear")
        function = ranker.fit(problem.rows, problem.labels, pairs=problem.pairs).function_
        if not problem.gamma:
            return function
        coefficients = np.zeros(len(problem.rows))
        coefficients[np.isin(problem.rows[:, 0], function.support[:, 0])] = function.coefficients
        return coefficients

    return fit


def as_two_classes(problem: Problem) -> tuple[Any, Any, Any]:
    """A classifier needs two classes, so every other pair is turned round."""
    signs = np.resize([1, -1], len(problem.pairs))
    first, second = np.where(signs[:, None] > 0, problem.pairs, problem.pairs[:, ::-1]).T
    return first, second, signs


def linear_svc(problem: Problem, tol: float, factored: bool = False) -> Fit:
    """If `factored`, on the Gram matrix's Cholesky factor, which is an exact feature map."""
    machine = LinearSVC(C=problem.C / len(problem.pairs), loss="hinge", fit_intercept=False)
    machine.set_params(tol=tol, max_iter=10**5, random_state=0)
    first, second, signs = as_two_classes(problem)

    def fit() -> Any:
        rows = np.linalg.cholesky(problem.gram()) if factored else problem.rows
        weights = machine.fit(rows[first] - rows[second], signs).coef_[0]
        return problem.solution(solve_triangular(rows.T, weights)) if factored else weights

    return fit


def linear_svr(problem: Problem, tol: float) -> Fit:
    machine = LinearSVR(C=problem.C / len(problem.pairs), epsilon=problem.epsilon, tol=tol)
    machine.set_params(fit_intercept=False, max_iter=10**5, random_state=0)
    return lambda: machine.fit(problem.differences(problem.rows), problem.margins).coef_


def svc(problem: Problem, tol: float, mirrored: bool = False) -> Fit:
    """On the pairs' own kernel. Giving each pair both ways makes its intercept exactly 0."""
    first, second, signs = as_two_classes(problem)
    if mirrored:
        first, second, signs = np.r_[first, second], np.r_[second, first], np.r_[signs, -signs]
    machine = SVC(C=problem.C / len(signs), kernel="precomputed", tol=tol)

    def fit() -> Any:
        gram = problem.gram()
        gram = gram.take(first, axis=1) - gram.take(second, axis=1)
        machine.fit(gram[first] - gram[second], signs)
        gains, losses = (
            np.bincount(ends[machine.support_], machine.dual_coef_[0], len(gram))
            for ends in (first, second)
        )
        return problem.solution(gains - losses)

    return fit


def dlib_ranker(problem: Problem, tol: float) -> Fit:
    sparse = issparse(problem.rows)
    if sparse:
        vectors = [dlib.sparse_vector() for _ in problem.rows]
        for vector, row in zip(vectors, problem.rows, strict=True):
            vector.extend(list(map(dlib.pair, row.indices.tolist(), row.data.tolist())))
    else:
        vectors = [dlib.vector(row) for row in problem.rows.tolist()]
    if problem.pairs is None:
        queries = [[np.flatnonzero(problem.labels == label) for label in (1, 0)]]
    else:
        queries = problem.pairs[:, :, None].tolist()
    data = dlib.sparse_ranking_pairs() if sparse else dlib.ranking_pairs()
    data.resize(len(queries))
    for query, (higher, lower) in zip(data, queries, strict=True):
        for side, rows in ((query.relevant, higher), (query.nonrelevant, lower)):
            for row in rows:
                side.append(vectors[row])
    trainer = dlib.svm_rank_trainer_sparse() if sparse else dlib.svm_rank_trainer()
    trainer.c, trainer.epsilon = problem.C, tol

    def fit() -> Any:
        found = trainer.train(data).weights
        if not sparse:
            return np.array(found)
        columns, values = zip(*((entry.first, entry.second) for entry in found), strict=True)
        return np.bincount(columns, values, problem.rows.shape[1])

    return fit


_LIBLINEAR_TOLERANCES = (1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
PEERS: dict[str, tuple[Contender, tuple[float, ...]]] = {
    "LinearSVC": (linear_svc, _LIBLINEAR_TOLERANCES),
    "LinearSVC, factored": (partial(linear_svc, factored=True), _LIBLINEAR_TOLERANCES),
    "LinearSVR": (linear_svr, (0.01, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5)),
    "SVC": (svc, (0.1, 0.01, 1e-3, 1e-5)),
    "SVC, both ways": (partial(svc, mirrored=True), (0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)),
    "dlib": (dlib_ranker, (1e-4, 3e-5, 1e-5, 1e-6, 1e-7, 1e-8)),
}
# The likeliest winner comes first. A peer that could not hold the pairs in memory is left out.
_WIDE_PEERS = ["LinearSVC, factored", "SVC, both ways", "dlib"]
PROBLEMS = {
    "listed": ("linear, 100,000 rows, 10⁶ pairs", ["LinearSVC", "dlib"]),
    "all-pairs": ("linear, all pairs of 100,000 rows", ["dlib"]),
    "model-6": ("model (6), 10,000 rows, 10⁵ pairs", ["LinearSVR"]),
    "gaussian": ("Gaussian, 1,000 rows, 5,000 pairs", ["LinearSVC, factored", "SVC"]),
    "wide": ("small and wide: 200 × 5,000, 2,000 pairs", ["LinearSVC", "SVC", *_WIDE_PEERS]),
    "wide-hard": (
        "the same with a large C, so that it interpolates",
        [*_WIDE_PEERS, "SVC", "LinearSVC"],
    ),
    "text": ("sparse text: 10,000 × 30,000, 50,000 pairs", ["LinearSVC", "dlib"]),
    "separable": ("nearly separable: 5,000 rows, 50,000 pairs", ["LinearSVC", "dlib"]),
}
_problem = cache(generate)


def measure(prepare: Callable[[], Fit], patience: float = _PATIENCE_SECONDS) -> tuple[Cost, Any]:
    """The median time of a fit and the memory that it adds, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_measure, prepare, patience).result()


def _measure(prepare: Callable[[], Fit], patience: float) -> tuple[Cost, Any]:
    def megabytes(field: str) -> float:
        return (
            int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
        )

    before, fit, times = megabytes("VmRSS"), prepare(), []
    while sum(times) < _TIMING_SECONDS and len(times) < 5:
        signal.setitimer(signal.ITIMER_REAL, patience)  # ends this process, even inside C
        start = time.perf_counter()
        result = fit()
        times.append(time.perf_counter() - start)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return Cost(float(np.median(times)), megabytes("VmHWM") - before), result


def _prepare(contender: Contender, name: str, tol: float) -> Fit:
    return contender(_problem(name), tol)


def _first_to_reach(peer: str, name: str, optimum: float, to_beat: float) -> Cost | None:
    """None if the peer does not get there, or if a run takes half as long again as `to_beat`."""
    contender, tolerances = PEERS[peer]
    for tol in tolerances:
        try:
            cost, solution = measure(partial(_prepare, contender, name, tol), 1.5 * to_beat)
        except BrokenExecutor:
            break
        if _problem(name).objective(solution) <= optimum * (1 + ACCURACY):
            return cost
    return None


def race(name: str) -> list[str]:
    _problem.cache_clear()
    problem, (title, peers) = _problem(name), PROBLEMS[name]
    optimum = problem.objective(measure(partial(_prepare, ours, name, 1e-7))[1])
    cost, solution = measure(partial(_prepare, ours, name, RankSVM().tol))
    excess = problem.objective(solution) / optimum - 1
    best, winner, others = Cost(np.inf, np.inf), "none", []
    for peer in peers:
        tried = _first_to_reach(peer, name, optimum, min(best.seconds, _PEER_SECONDS))
        others.append(f"{peer} {tried.seconds:.3f} s" if tried else f"{peer} slower")
        if tried and tried < best:
            best, winner = tried, peer
    return [
        title,
        f"{cost.seconds:.3f} s, {cost.megabytes:,.0f} MB",
        f"{excess:.0e}",
        f"{winner}, {best.megabytes:,.0f} MB",
        f"{best.seconds / cost.seconds:.1f}x" if best.seconds < np.inf else "no peer got there",
        "; ".join(others),
    ]


def _prepare_training(kind: str, rows: int) -> Fit:
    random = np.random.default_rng(0)
    features = random.random((rows, 20))
    merits = features @ random.normal(size=20) + random.normal(size=rows) / 2
    if kind == "ratings":
        labels, groups = merits.round(1), None
    else:
        labels, groups = (
            (merits.reshape(-1, 10).argsort().argsort() == 9).ravel(),
            np.arange(rows) // 10,
        )
    examples = Examples("growth", [f"x{n}" for n in range(20)], features, labels, groups)
    kernel = "gaussian" if kind == "Gaussian" else "linear"
    return lambda: (
        train(
            examples,
            [1000] if kind == "Gaussian" else [100, 1000],
            kernel=KernelChoice(kernel),
            folds=3,
        ).held_out
    )


def growth() -> Iterator[list[str]]:
    for kind, rows in (("candidates", 40_000), ("ratings", 10_000), ("Gaussian", 13_000)):
        small, large = (measure(partial(_prepare_training, kind, n))[0] for n in (rows, 10 * rows))
        yield [kind, f"{rows:,}", str(small), str(large), f"{large.seconds / small.seconds:.1f}x"]


def main(chosen: list[str]) -> None:
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        if names := [name for name in PROBLEMS if name in chosen]:
            header = ["Problem", "RankSVM", "Above the optimum", "Fastest peer", "Lead", "Peers"]
            print_table(header, map(race, names))
        if "growth" in chosen:
            print_table(
                ["`train`, 3 folds", "Rows", "Cost", "Ten times the rows", "Growth"], growth()
            )


if __name__ == "__main__":
    main(sys.argv[1:] or [*PROBLEMS, "growth"])
