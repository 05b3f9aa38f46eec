"""A ranking SVM over other measures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.learning.model import Model

ROOT = "sqrt "
"""The prefix of a feature that is the square root of another."""

_MOST_CELLS = 1e8  # every feature is computed for each pair, so candidates pay off sooner


class Learned(Measure):
    """A model's calibrated score. A thing gets the highest possible score with itself."""

    precision = np.float32

    def __init__(self, model: Model, measure_of: Callable[[str], Measure]) -> None:
        self.model = model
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

    def features(self, first: Ints, second: Ints) -> dict[str, Floats]:
        """Return the pairs' values of the features that the model uses."""
        names = self.model.feature_names
        return dict(feature_columns(self._measures, names, lambda m: m.pairs(first, second)))

    def candidates(self, queries: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
        found = (m.candidates(queries, items, count) for m in self._measures.values())
        places, listed = zip(*found, strict=True)
        return np.concatenate(places), np.concatenate(listed)

    def _combined(self, evaluate: Callable[[Measure], Floats], same: Bools) -> Floats:
        model = self.model
        columns = feature_columns(self._measures, model.feature_names, evaluate)
        if self._weights:  # a running sum holds one column at a time
            sums = np.zeros(same.size, dtype=np.float32)
            for name, column in columns:
                sums += self._weights[name] * column
                del column
            scores: Floats = sums
            for part in row_blocks(len(sums), 1 << 16):
                scores[part] = model.calibration(sums[part])
        else:
            scores = model.predict(model.select(dict(columns))).astype(np.float32)
        scores = scores.reshape(same.shape)
        scores[same] = getattr(model.calibration, "highest", 1)
        return scores


def base_measures(measure_of: Callable[[str], Measure], names: Iterable[str]) -> dict[str, Measure]:
    """Return the measures that the named features are computed from."""
    bases = dict.fromkeys(name.removeprefix(ROOT) for name in names)
    return {name: measure_of(name) for name in bases}


def feature_columns(
    measures: Mapping[str, Measure], names: Collection[str], evaluate: Callable[[Measure], Floats]
) -> Iterator[tuple[str, Floats]]:
    """Yield each named feature as a flat column, with 0 where its measure gives no score."""
    for name, measure in measures.items():
        column = np.fmax(evaluate(measure).ravel(), 0, dtype=np.float32)
        if name in names:
            yield name, column
        if ROOT + name in names:
            yield ROOT + name, np.sqrt(column)
        del column  # before the next is made
