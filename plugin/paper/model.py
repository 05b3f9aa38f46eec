"""The paper's f: V → ℝ, as a kernel expansion (5) that can be saved."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.vectors.vertex import DIMENSIONS
from ontorank.learning.model import read_kernel
from ontorank.learning.model_file import check_job, numbers, read_model, write_model
from ontorank.learning.solver.heat import Heat
from ontorank.learning.solver.kernels import Expansion
from ontorank.paper.graph import Graph

METHOD = "paper"
_MAX_TIME = 1000.0  # the cost grows with the time, so a damaged file could ask for hours


class HeatExpansion(NamedTuple):
    """An expansion in the heat kernel. It names its vertices, since they have no vectors."""

    time: float
    coefficients: list[dict[str, float]]  # for each side, by IRI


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
        amounts = np.array([by_iri.get(iri, np.nan) for side, by_iri in sides for iri in side.iris])
        known = np.flatnonzero(np.isfinite(amounts))
        if not len(known):
            raise InputError("model", "its heat kernel was trained on other ontologies")
        if lost := sum(map(len, self.function.coefficients)) - len(known):
            warn(f"{lost:,} of the vertices that the model was trained on are not here")
        return Heat(graph.adjacency, self.function.time).flow(known, amounts[known])[vertices]

    def save(self, path: PathLike) -> None:
        content: dict[str, Any] = {
            "trained_on": self.trained_on,
            "training": self.training,
            "held_out": self.held_out,
        }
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
        dict(zip(side, numbers(list(side.values()), -1).tolist(), strict=True))
        for side in part["coefficients"]
    ]
    if len(sides) != 1 + (job == "align") or not 0 < part["time"] <= _MAX_TIME:
        raise ValueError("its heat kernel is misshapen")
    return HeatExpansion(float(part["time"]), sides)


def _expansion(document: Mapping[str, Any]) -> Expansion:
    part = document["expansion"]
    coefficients = numbers(part["coefficients"], -1)
    entries = numbers(part["values"], -1), part["columns"], part["starts"]
    support = csr_array(entries, shape=(len(coefficients), DIMENSIONS))
    support.check_format()
    return Expansion(read_kernel(part["kernel"]), support, coefficients)
