"""Learns the paper's f by its model (6), choosing C and ε by cross-validation."""

from collections.abc import Sequence

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.learning.solver.heat import DEFAULT_TIME, Heat
from ontorank.learning.solver.kernels import VECTOR_KERNELS, Expansion, KernelChoice
from ontorank.learning.solver.pairs import Loss
from ontorank.learning.solver.solving import (
    DEFAULT_C,
    NOTHING_LEARNED,
    Basis,
    kernel_basis,
    shortfall,
    solve,
)
from ontorank.learning.validation import Setting, choose_setting, settings_grid, split
from ontorank.paper.examples import LabelledVertices, OrderedPairs
from ontorank.paper.graph import Graph
from ontorank.paper.model import HeatExpansion, PaperModel

DEFAULT_EPSILON = 0.01
GAUSSIAN = KernelChoice("gaussian")


def train_paper(
    graph: Graph,
    examples: LabelledVertices | OrderedPairs,
    C: float | Sequence[float] = DEFAULT_C,
    epsilon: float | Sequence[float] = DEFAULT_EPSILON,
    two_sided: bool = True,
    *,
    kernel: KernelChoice = GAUSSIAN,
    folds: int = 0,
) -> PaperModel:
    """Train f on the examples. Labels are scaled to a range of 1, and ε is on that scale."""
    grid = settings_grid(C, epsilon)
    examples.sample(1.0, Loss())  # fail before the long work
    basis = _basis(graph, examples.vertices, kernel)
    if isinstance(examples, LabelledVertices):
        tests = split(examples.labels, None, folds)
    else:
        places = np.argsort(np.argsort(examples.margins, kind="stable"))
        count = min(folds, int(np.count_nonzero(examples.margins)) // 2)
        tests = [places % count == fold for fold in range(count) if count > 1]
    shared = graph, examples, two_sided, kernel
    setting, held_out, _ = choose_setting(_try_fold, tests if folds else None, grid, *shared)

    solution = solve(basis.space, examples.sample(setting.C, Loss(setting.epsilon, two_sided)))
    for message in filter(None, (basis.caveat, shortfall(solution))):
        warn(message)
    if not np.ptp(basis.space.scores(solution.point)):
        raise InputError(examples.origin, NOTHING_LEARNED)
    record = {"rows": len(examples.vertices), "kernel": kernel.name, "two_sided": two_sided}
    function = basis.function(solution.point)
    return PaperModel(graph.job, function, examples.origin, record | setting._asdict(), held_out)


def _basis(graph: Graph, vertices: Ints, kernel: KernelChoice) -> Basis[Expansion | HeatExpansion]:
    if kernel.name in VECTOR_KERNELS:
        rows = graph.vectors[vertices]
        return kernel_basis(rows, kernel.fitted_to(rows))
    if kernel.name != "heat":
        raise InputError("kernel", f"must be heat, {', '.join(VECTOR_KERNELS)}, not {kernel.name}")

    def by_iri(point: Floats) -> HeatExpansion:
        sides: list[dict[str, float]] = [{} for _ in graph.sides]
        amounts = np.bincount(vertices, point)
        for vertex in np.unique(vertices).tolist():
            sides[vertex >= len(graph.source)][graph.iris[vertex]] = float(amounts[vertex])
        return HeatExpansion(DEFAULT_TIME, sides)

    return Basis(Heat(graph.adjacency, DEFAULT_TIME).basis(vertices).space, by_iri)


def _try_fold(
    test: Bools,
    grid: Sequence[Setting],
    graph: Graph,
    examples: LabelledVertices | OrderedPairs,
    two_sided: bool,
    kernel: KernelChoice,
) -> list[tuple[float, None]]:
    """Return the test examples' pair accuracy under each setting."""
    taught, tested = examples.take(~test), examples.take(test)
    basis, trials = _basis(graph, taught.vertices, kernel), []
    for C, epsilon in grid:
        solution = solve(basis.space, taught.sample(C, Loss(epsilon, two_sided)))
        model = PaperModel(graph.job, basis.function(solution.point))
        trials.append((tested.accuracy(model.values(graph, tested.vertices)), None))
    return trials
