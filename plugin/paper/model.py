"""The paper's f: V → ℝ as a kernel expansion (5), its file, and its training by model (6).

With several dimensions, which are our addition, every coefficient and value is a row of numbers.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.runtime.blocks import map_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.vectors.vertex import DIMENSIONS
from ontorank.learning.model import read_kernel
from ontorank.learning.model_file import check_job, numbers, read_model, write_model
from ontorank.learning.solver import solving
from ontorank.learning.solver.algorithms import TOLERANCE, Solution
from ontorank.learning.solver.heat import DEFAULT_TIME, Heat
from ontorank.learning.solver.kernels import VECTOR_KERNELS, Expansion, KernelChoice
from ontorank.learning.solver.pairs import Loss
from ontorank.learning.solver.solving import DEFAULT_C, Basis
from ontorank.learning.solver.spaces import Space
from ontorank.learning.validation import Setting, choose_setting, settings_grid, split
from ontorank.paper.examples import (
    MAX_DIMENSIONS,
    LabelledVertices,
    OrderedPairs,
    VertexCoordinates,
)
from ontorank.paper.graph import Graph

METHOD = "paper"
_MAX_TIME = 1000.0  # the cost grows with the time, so a damaged file could ask for hours
_COORDINATE_TOLERANCE = 0.01  # a closer fit takes longer, and finds no better neighbours

DEFAULT_EPSILON = 0.001  # no wider than the step between two depth-first labels
GAUSSIAN = KernelChoice("gaussian")


class HeatExpansion(NamedTuple):
    """An expansion in the heat kernel. It names its vertices, since they have no vectors."""

    time: float
    coefficients: list[dict[str, Floats]]  # for each side, by IRI


@dataclass(frozen=True, eq=False)
class PaperModel:
    """A trained f, with the record of its training."""

    job: str
    function: Expansion | HeatExpansion
    trained_on: str = ""
    training: Mapping[str, Any] = field(default_factory=dict)
    held_out: Mapping[str, float] = field(default_factory=dict)

    def values(self, graph: Graph, vertices: Any = slice(None)) -> Floats:
        """Return f on some of the graph's vertices, by default on all."""
        if isinstance(self.function, Expansion):
            return self.function(graph.vectors[vertices])
        sides = list(zip(graph.sides, self.function.coefficients, strict=True))
        found = [by_iri.get(iri) for side, by_iri in sides for iri in side.iris]
        known = np.flatnonzero([amount is not None for amount in found])
        if not len(known):
            raise InputError("model", "its heat kernel was trained on other ontologies")
        if lost := sum(map(len, self.function.coefficients)) - len(known):
            warn(f"{lost:,} of the vertices that the model was trained on are not here")
        amounts = np.array([found[vertex] for vertex in known])
        return Heat(graph.adjacency, self.function.time).flow(known, amounts)[vertices]

    def save(self, path: PathLike) -> None:
        content = {name: getattr(self, name) for name in ("trained_on", "training", "held_out")}
        if isinstance(self.function, Expansion):
            support: csr_array = self.function.support
            content["expansion"] = {
                "kernel": asdict(self.function.kernel),
                "coefficients": self.function.coefficients,
                "starts": support.indptr,
                "columns": support.indices,
                "values": support.data,
            }
        else:
            content["heat"] = self.function._asdict()
        write_model(path, self.job, METHOD, content)


def load_paper_model(source: object, job: str) -> PaperModel:
    """Return a model of the paper's method for `job`, reading it if `source` is a path."""
    if isinstance(source, PaperModel):
        check_job("model", source.job, job)
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError("model", "not one of the paper's method")
    with read_model(source, job, METHOD) as document:
        function = _heat(document["heat"], job) if "heat" in document else _expansion(document)
        records = (dict(document.get(key, {})) for key in ("training", "held_out"))
        return PaperModel(job, function, str(document["trained_on"]), *records)


def _heat(part: Mapping[str, Any], job: str) -> HeatExpansion:
    sides = [
        dict(zip(side, _coefficients(list(side.values())), strict=True))
        for side in part["coefficients"]
    ]
    shapes = {amount.shape for side in sides for amount in side.values()}
    if len(sides) != 1 + (job == "align") or len(shapes) > 1 or not 0 < part["time"] <= _MAX_TIME:
        raise ValueError("its heat kernel is misshapen")
    return HeatExpansion(float(part["time"]), sides)


def _expansion(document: Mapping[str, Any]) -> Expansion:
    part = document["expansion"]
    coefficients = _coefficients(part["coefficients"])
    entries = numbers(part["values"], -1), part["columns"], part["starts"]
    support = csr_array(entries, shape=(len(coefficients), DIMENSIONS))
    support.check_format()
    return Expansion(read_kernel(part["kernel"]), support, coefficients)


def _coefficients(stored: Any) -> Floats:
    """Return a number for each vertex, or with several dimensions a row."""
    shape = np.shape(stored)
    if len(shape) != 1 and not (len(shape) == 2 and 1 <= shape[1] <= MAX_DIMENSIONS):
        raise ValueError("its coefficients are misshapen")
    return numbers(stored, *shape)


def train_paper(
    graph: Graph,
    examples: LabelledVertices | OrderedPairs | VertexCoordinates,
    C: float | Sequence[float] = DEFAULT_C,
    epsilon: float | Sequence[float] = DEFAULT_EPSILON,
    two_sided: bool = True,
    *,
    kernel: KernelChoice = GAUSSIAN,
    folds: int = 0,
) -> PaperModel:
    """Train f on the examples. Labels are scaled to a range of 1, and ε is on that scale.

    Several functions share C and ε, which cross-validation chooses on the first of them.
    """
    grid = settings_grid(C, epsilon)
    first: LabelledVertices | OrderedPairs
    if isinstance(examples, VertexCoordinates):
        first, tolerance = examples.column(0), _COORDINATE_TOLERANCE
    else:
        first, tolerance = examples, TOLERANCE
    first.sample(1.0, Loss())  # fail before the long work
    basis = _basis(graph, examples.vertices, kernel)
    if isinstance(first, LabelledVertices):
        tests = split(first.labels, None, folds)
    else:
        places = np.argsort(np.argsort(first.margins, kind="stable"))
        count = min(folds, int(np.count_nonzero(first.margins)) // 2)
        tests = [places % count == fold for fold in range(count) if count > 1]
    shared = graph, first, two_sided, kernel, tolerance
    setting, held_out, _ = choose_setting(_try_fold, tests if folds else None, grid, *shared)

    loss = Loss(setting.epsilon, two_sided)
    record = {"rows": len(examples.vertices), "kernel": kernel.name, "two_sided": two_sided}
    if isinstance(examples, VertexCoordinates):
        solution = _fit_coordinates(basis.space, examples, setting.C, loss)
        record["dimensions"] = solution.point.shape[1]
    else:
        solution = solving.solve(basis.space, examples.sample(setting.C, loss))
    for message in filter(None, (basis.caveat, solving.shortfall(solution, tolerance))):
        warn(message)
    if not np.ptp(basis.space.scores(solution.point), axis=0).any():
        raise InputError(examples.origin, solving.NOTHING_LEARNED)
    function = basis.function(solution.point)
    return PaperModel(graph.job, function, examples.origin, record | setting._asdict(), held_out)


def _fit_coordinates(space: Space, examples: VertexCoordinates, C: float, loss: Loss) -> Solution:
    """Fit a function to each column, and report the gap of the one that converged least.

    Each is fitted to labels of range 1 and then scaled back, so the axes keep their proportions.
    """
    ranges = np.ptp(examples.coordinates, axis=0)
    shared = space, examples, C, loss
    fits = list(map_blocks(_fit_column, range(len(ranges)), *shared, what="fitting", local=True))
    points = np.column_stack([fit.point for fit in fits]) * ranges
    return max(fits, key=lambda fit: fit.gap)._replace(point=points)


def _fit_column(
    number: int, space: Space, examples: VertexCoordinates, C: float, loss: Loss
) -> Solution:
    return solving.solve(space, examples.column(number).sample(C, loss), tol=_COORDINATE_TOLERANCE)


def _basis(graph: Graph, vertices: Ints, kernel: KernelChoice) -> Basis[Expansion | HeatExpansion]:
    if kernel.name in VECTOR_KERNELS:
        rows = graph.vectors[vertices]
        return solving.kernel_basis(rows, kernel.fitted_to(rows))
    if kernel.name != "heat":
        raise InputError("kernel", f"must be heat, {', '.join(VECTOR_KERNELS)}, not {kernel.name}")
    heat = Heat(graph.adjacency, DEFAULT_TIME)

    def by_iri(point: Floats) -> HeatExpansion:
        sides: list[dict[str, Floats]] = [{} for _ in graph.sides]
        amounts = heat.by_vertex(vertices, point)
        for vertex in np.unique(vertices).tolist():
            sides[vertex >= len(graph.source)][graph.iris[vertex]] = amounts[vertex]
        return HeatExpansion(DEFAULT_TIME, sides)

    return Basis(heat.basis(vertices).space, by_iri)


def _try_fold(
    test: Bools,
    grid: Sequence[Setting],
    graph: Graph,
    examples: LabelledVertices | OrderedPairs,
    two_sided: bool,
    kernel: KernelChoice,
    tolerance: float,
) -> list[tuple[float, None]]:
    """Return the test examples' pair accuracy under each setting."""
    taught, tested = examples.take(~test), examples.take(test)
    basis, trials = _basis(graph, taught.vertices, kernel), []
    for C, epsilon in grid:
        sample = taught.sample(C, Loss(epsilon, two_sided))
        solution = solving.solve(basis.space, sample, tol=tolerance)
        model = PaperModel(graph.job, basis.function(solution.point))
        trials.append((tested.accuracy(model.values(graph, tested.vertices)), None))
    return trials
