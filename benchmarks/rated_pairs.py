"""What the relatedness benchmark and the rebuilding of its model share."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import CACHE, DATA
from ontorank.adapters.evidence.corpus.index import save_index
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.tables.pairs import read_rated_pairs
from ontorank.relatedness.scorer import ConceptComparison, Scorer, ScorerOptions

WIKIPEDIA = DATA / "relatedness" / "wikipedia.jsonl.xz"
LIFE_SCIENCES = DATA / "life-sciences" / "ontologies"
EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
SCALES = {"men3000": 50, "ws353": 10, "rg65": 4, "mayosrs": 10}


class Rated(NamedTuple):
    first: list[str]
    second: list[str]
    ratings: Floats  # in [0, 1]

    def where(self, kept: Any) -> "Rated":
        rows = np.flatnonzero(kept)
        first, second = ([side[row] for row in rows] for side in self[:2])
        return Rated(first, second, self.ratings[rows])

    def unordered(self) -> list[frozenset[str]]:
        pairs = zip(self.first, self.second, strict=True)
        return [frozenset(map(str.lower, pair)) for pair in pairs]


def rated(name: str) -> Rated:
    """MEN whole, or another set without the pairs that MEN has."""
    first, second, ratings = read_rated_pairs(DATA / "relatedness" / "pairs" / f"{name}.tsv")
    pairs = Rated(first, second, ratings / SCALES[name])
    if name == "men3000":
        return pairs
    seen = set(rated("men3000").unordered())
    return pairs.where([pair not in seen for pair in pairs.unordered()])


def model_labelled(name: str) -> Rated:
    """The "clinical" pairs or the "phrases" on which constants were chosen. They test nothing."""
    with Path(__file__).with_name("model_labelled_pairs.tsv").open(encoding="utf-8") as file:
        rows = [row[1:] for row in csv.reader(file, delimiter="\t") if row[0] == name]
    first, second, ratings = map(list, zip(*rows, strict=True))
    return Rated(first, second, np.array(ratings, float) / 10)


def scorer_with(**options: Any) -> Scorer:
    return Scorer((), ScorerOptions(**options))


def score(scorer: Scorer, first: Sequence[str], second: Sequence[str]) -> Floats:
    """Score pairs of words or phrases with sources that are open already."""
    concepts, numbers = scorer.concepts([*first, *second])
    return ConceptComparison(scorer, concepts).judge(*np.split(numbers, 2)).scores


def wikipedia_index() -> str:
    path = CACHE / "wikipedia.index"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        save_index([WIKIPEDIA], path)
    return str(path)
