"""Candidates that are known to be right or wrong, as examples for the ranking SVM."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.ontology import Ontology
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.features.phrases import TWO_SIDED
from ontorank.alignment.selection.greedy import select
from ontorank.alignment.task import NO_PAIRS
from ontorank.alignment.training.self_alignment import SIZES, self_alignments
from ontorank.learning.examples import Examples, Rankings
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.model import Model

SELF_WEIGHT = 0.13
"""What a made-up task counts for, beside a real one of its size."""

REFERENCE_BIAS = "reference_bias"
"""A feature that tells the learner which kind of reference a row comes from. In use it is 0.

A partial reference shows only entities that have a partner, so there the best candidate is nearly
always right. Without this feature, the ranker would believe that of every large task.
"""
# A complete reference errs the other way, since it omits some right pairs.
_TRUTH_BETWEEN = 0.22
_LEVELLING = 0.7  # A task with ten times the candidates weighs twice as much.
_PARTIAL_WEIGHT = 0.7
_MOST_ROWS = 5000  # per task, so that the largest do not set the time
_LEAST_SELECTED = 0.05


class JudgedTask(NamedTuple):
    """A task's candidates, which of them are right, and of which that is known."""

    candidates: Candidates
    is_right: Bools
    is_known: Bools
    weight: float = 1.0
    is_partial: bool = False
    is_made_up: bool = False

    @property
    def features(self) -> dict[str, Floats]:
        """The candidates' features, and the one that only training has."""
        features = self.candidates.plain_features
        return features | {REFERENCE_BIAS: self.bias * features["anchors"]}

    @property
    def bias(self) -> float:
        """How far the kind of reference flatters the best candidates."""
        return self.is_partial - _TRUTH_BETWEEN

    @property
    def row_weight(self) -> float:
        return self.weight * max(int(self.is_known.sum()), 1) ** -_LEVELLING


def judged_completely(candidates: Candidates, right: Ints, doubted: Ints = NO_PAIRS) -> JudgedTask:
    """Judge by a complete reference. One with no properties, say, tells nothing about those."""
    family = candidates.task.family
    is_covered = np.isin(family[candidates.pairs], family[right]).all(axis=1) | (not len(right))
    return JudgedTask(
        candidates, candidates.are_among(right), is_covered & ~candidates.are_among(doubted)
    )


def judged_partly(candidates: Candidates, right: Ints, wrong: Ints = NO_PAIRS) -> JudgedTask:
    """Judge by some right and some wrong pairs. The rivals of the right ones are wrong too."""
    is_known = np.isin(candidates.pairs, right).any(axis=1) | candidates.are_among(wrong)
    return JudgedTask(candidates, candidates.are_among(right), is_known, _PARTIAL_WEIGHT, True)


def self_judged(
    ontology: Ontology, sizes: Sequence[int] = SIZES, embeddings: str | None = None
) -> Iterator[JudgedTask]:
    """Align parts of an ontology with altered copies of themselves, which needs no reference."""
    for task, right in self_alignments(ontology, sizes):
        candidates = find_candidates(task, embeddings=embeddings)
        is_right, is_known = candidates.are_among(right), np.ones(len(candidates), bool)
        yield JudgedTask(candidates, is_right, is_known, SELF_WEIGHT, is_made_up=True)


def ranking_examples(
    tasks: Sequence[JudgedTask], names: Sequence[str], feature_map: FeatureMap | None = None
) -> Examples:
    """Make each entity's known candidates one ranking, with "no match" as one more row of zeros."""
    return Examples.with_no_match(
        "align",
        names,
        (_rankings(task, names) for task in tasks),
        nonnegative=set(names) - TWO_SIDED,
        feature_map=feature_map,
        calibration_rows=partial(_selected, tasks),
    )


def _rankings(task: JudgedTask, names: Sequence[str]) -> Rankings:
    candidates, step = task.candidates, int(task.is_known.sum()) // _MOST_ROWS + 1
    rows, sides = np.nonzero(task.is_known[:, np.newaxis] & (candidates.pairs % step == 0))
    columns = task.features
    features = np.column_stack([columns[name][rows] for name in names]).astype(np.float32)
    groups = candidates.pairs[rows, sides]
    return Rankings(features, task.is_right[rows], groups, task.row_weight * step)


def selected_rows(task: JudgedTask, model: Model, scores: Floats) -> Ints:
    """Return the known candidates that selection lets through.

    Those are right more often than rivals with the same score, and they are what users see.
    """
    confidence = model.calibration(scores)
    rows = select(task.candidates, confidence, confidence > _LEAST_SELECTED, NO_PAIRS)
    return rows[task.is_known[rows]]


def _selected(tasks: Sequence[JudgedTask], model: Model) -> tuple[Floats, Bools, Floats]:
    """Return the scores, truth and weights of the `selected_rows`."""
    parts = []
    for task in tasks:
        scores = model.score(model.select(task.features))
        rows = selected_rows(task, model, scores)
        parts.append((scores[rows], task.is_right[rows], np.full(len(rows), task.row_weight)))
    scores, is_right, weights = map(np.concatenate, zip(*parts, strict=True))
    return scores, is_right, weights
