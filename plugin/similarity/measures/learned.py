"""A ranking SVM over other measures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.numeric.measure import Measure, ratio
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.learning.model import Model, load_model
from ontorank.similarity.measures.ancestor import BestAncestor, resnik
from ontorank.similarity.measures.registry import MEASURES
from ontorank.similarity.terms import TermSpace

SHIPPED_TERM_MODEL = Path(__file__).with_name("terms.json")
SHIPPED_GENE_MODEL = Path(__file__).with_name("genes.json")
TERM_FEATURES = tuple(name for name in MEASURES if name != "learned")
ROOT = "sqrt "
"""Begins the name of a feature that is the square root of another."""

_MOST_CELLS = 1e8


class Learned(Measure):
    """The model's calibrated score. A thing is as like itself as anything can be."""

    precision = np.float32

    def __init__(self, model: Model, measure_of: Callable[[str], Measure]) -> None:
        self._model = model
        self._weights: dict[str, float] = {}
        if model.weights is not None and not model.imputer:
            self._weights = dict(zip(model.feature_names, model.weights.tolist(), strict=True))
        names = [name for name in model.feature_names if self._weights.get(name) != 0]
        self._measures = base_measures(measure_of, names)
        measures = [*self._measures.values()] or [Measure()]
        self.tile = min(measure.tile for measure in measures)
        self.pairs_per_block = min(measure.pairs_per_block for measure in measures)
        self.cells_per_pair = max(measure.cells_per_pair for measure in measures)
        if all(np.isfinite(measure.most_cells) for measure in measures):
            self.most_cells = min(_MOST_CELLS, *(m.most_cells or np.inf for m in measures))

    def pairs(self, first: Ints, second: Ints) -> Floats:
        return self._combined(lambda measure: measure.pairs(first, second), first == second)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._combined(lambda m: m.block(rows, columns), rows[:, None] == columns)

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        found = (m.candidates(queries, items, count) for m in self._measures.values())
        places, listed = zip(*found, strict=True)
        return np.concatenate(places), np.concatenate(listed)

    def _combined(self, evaluate: Callable[[Measure], Floats], same: Bools) -> Floats:
        model = self._model
        columns = feature_columns(self._measures, model.feature_names, evaluate)
        if self._weights:  # a running sum holds one column at a time
            sums = np.zeros(same.size, dtype=np.float32)
            for name, column in columns:
                sums += self._weights[name] * column
                del column
            scores: Floats = np.empty_like(sums)
            for part in row_blocks(len(sums), 1 << 16):
                scores[part] = model.calibration(sums[part])
        else:
            scores = model.predict(model.select(dict(columns))).astype(np.float32)
        scores = scores.reshape(same.shape)
        scores[same] = getattr(model.calibration, "highest", 1)
        return scores


def base_measures(measure_of: Callable[[str], Measure], names: Iterable[str]) -> dict[str, Measure]:
    bases = dict.fromkeys(name.removeprefix(ROOT) for name in names)
    return {name: measure_of(name) for name in bases}


def feature_columns(
    measures: Mapping[str, Measure], names: Collection[str], evaluate: Callable[[Measure], Floats]
) -> Iterator[tuple[str, Floats]]:
    """Each named feature, flat. A pair that a measure knows nothing of shares nothing under it."""
    for name, measure in measures.items():
        column = np.fmax(evaluate(measure).ravel(), 0, dtype=np.float32)
        if name in names:
            yield name, column
        if ROOT + name in names:
            yield ROOT + name, np.sqrt(column)
        del column  # before the next is made


def learned_terms(space: TermSpace, source: PathLike | Model = SHIPPED_TERM_MODEL) -> Learned:
    model = load_model(source, "similar", TERM_FEATURES)
    trained_with = model.settings.get("annotations")
    if trained_with is not None and trained_with != (space.annotations is not None):
        way = "with" if trained_with else "without"
        raise InputError("model", f"it was trained {way} annotations, and must be used {way} them")
    return Learned(model, lambda name: term_feature(space, name))


def term_feature(space: TermSpace, name: str) -> Measure:
    """Resnik's measure grows with the ontology, so as a feature it is scaled to [0, 1]."""
    if name != "resnik":
        return space.measure(name)
    return BestAncestor(space.hierarchy, ratio(space.information, space.information.max()), resnik)
