"""Individuals matched by their values, with no reference to learn from.

This is Fellegi and Sunter's record linkage, fitted by expectation maximisation. Individuals with
rare values in common are candidates. The fields in which the best candidates agree correspond.
For each such pair of fields, a level of agreement weighs log(m / u): m is how often it occurs
between two descriptions of one thing, and u how often between different things.

Two additions keep the probabilities honest. A field's m is learned from the pairs that the other
fields support, so that no field vouches for itself. And a pair may also be two relatives, such as
the members of a household, who share many values at once.
"""

import math
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from ontorank.adapters.numeric.arrays import (
    Floats,
    Ints,
    distinct,
    distinct_pairs,
    group_max,
    join,
    numbered,
    pair_keys,
)
from ontorank.adapters.numeric.retrieval import nearest
from ontorank.adapters.numeric.sparse import entry_rows, values_at
from ontorank.adapters.ontology import local_name
from ontorank.adapters.text.folding import run_together
from ontorank.alignment.candidates.value_table import Closeness, Shape, ValueTable
from ontorank.alignment.task import NO_PAIRS, Task
from ontorank.learning.calibration import sigmoid

_CANDIDATES = 5  # for each individual
_LEAST_PROBABILITY = 0.02  # of a pair that is returned
_MOST_FIELD_PAIRS = 20
_USUAL_AGREEMENT = 0.2  # the mean cosine, above chance, at which fields correspond
_DEVIATIONS = 3  # above chance, at which they correspond however seldom they agree
_OTHER_SHAPE = 0.6  # a path's discount against one that is as long as its counterpart
_RANDOM_PAIRS = 1000  # from which u is estimated
_ITERATIONS = 5
_SURE = 20  # the largest log odds, so that sums of odds keep their precision
_BEYOND_CHANCE = 2  # the log odds against strangers at which a pair counts as half related
# What is assumed before the data speak, and for how many pairs that counts.
_PRIOR_PAIRS = 4
_PRIOR_M = np.array([0.8, 0.08, 0.06, 0.03, 0.03])  # by `Closeness`
_FACT_AGREEMENT = 1 / 3  # the share of likely pairs in which a number must agree to be a fixed fact
_WRONG_FACTS = 0.01  # the share of a fixed fact's values that are quite wrong
_PRIOR_RELATIVES = 0.05  # for each individual
# Bounds on the share of the smaller side that has a partner, so that neither being the best
# candidate nor a scarcity of matches decides alone.
_OVERLAP = (0.2, 0.8)


class ValueEvidence(NamedTuple):
    """What the values say about some pairs. All three are 0 where they say nothing."""

    probability: Floats  # that the two are one thing
    agreement: Floats  # the summed log-likelihood ratios of the fields that speak for the pair
    conflict: Floats  # the same for the numbers that speak against it, as a positive number


class _Agreement(NamedTuple):
    """How two fields agree in those of some pairs of individuals that have both."""

    rows: Ints  # among the pairs
    levels: Ints  # of `Closeness`
    chance: Floats  # that a stranger has the source's value


class FieldPair:
    """A source field, the target field that corresponds to it, and what their agreement weighs."""

    def __init__(self, table: ValueTable, fields: Ints, candidates: Ints) -> None:
        self.fields, self._table = fields, table
        self.is_serial = any(map(table.is_serial, fields.tolist()))
        self.is_dated = all(map(table.is_dated, fields.tolist()))
        holders = [table.holders(field) for field in fields.tolist()]
        self._all_pairs = len(holders[0]) * len(holders[1])
        self._fewer = min(map(len, holders))
        rng = np.random.default_rng(0)
        sample = np.column_stack([rng.choice(side, _RANDOM_PAIRS) for side in holders])
        sampled = _level_counts(table.compare(fields, sample)[0], None) / _RANDOM_PAIRS
        # Among few individuals, many random pairs are matches. Those say nothing about u.
        self._sampled = np.maximum(sampled - _PRIOR_M * self._fewer / self._all_pairs, 0)

        sides = [table.value[table.rows_in(field)] for field in fields.tolist()]
        self._values, self._uses = np.unique(np.concatenate(sides), return_counts=True)
        # Even a value that occurs once on each side may be a namesake's. That is about as likely
        # as two individuals of one side sharing a value.
        counts = np.concatenate([np.unique(side, return_counts=True)[1] for side in sides])
        self._namesakes = 2 if self.is_serial else (2 * np.sum(counts > 1) + 1) / (len(counts) + 4)
        self._m, self._u, self._trust = _PRIOR_M, np.ones(len(_PRIOR_M)), 1.0
        self.among_relatives = 0.5  # how often relatives share this field's value
        self.of_candidates = self.compare(candidates)

    def compare(self, pairs: Ints) -> _Agreement:
        """Compare the two fields in each pair of individuals that has both."""
        levels, values = self._table.compare(self.fields, pairs)
        rows = np.flatnonzero(levels != Closeness.MISSING)
        places = np.searchsorted(self._values, values[rows]).clip(max=len(self._uses) - 1)
        chance = (np.maximum(self._uses[places] - 2, 0) + self._namesakes) / self._uses.sum()
        return _Agreement(rows, levels[rows], chance)

    def fit(self, is_match: Floats, by_others: Floats) -> None:
        """Estimate m and u, given each candidate's probability with and without this field."""
        rows, levels, _ = self.of_candidates
        matches = _level_counts(levels, by_others[rows])
        self._m = (matches + _PRIOR_PAIRS * _PRIOR_M) / (matches.sum() + _PRIOR_PAIRS)
        agreeing = matches[: Closeness.SIMILAR].sum()
        if self.is_serial:
            # Equal serial numbers count only once other fields bear them out. A number that
            # usually agrees is a fixed fact, as a year of birth is: where it differs, the other
            # fields have more likely found a namesake than a mistake.
            self._trust = agreeing / (matches.sum() + 1) * min(agreeing, 1)
        # A date is taken for a fixed fact until a few pairs show otherwise.
        is_usual = agreeing + self.is_dated > _FACT_AGREEMENT * matches.sum()
        if is_usual and (self.is_serial or self.is_dated):
            self._m[Closeness.DIFFERENT] = min(self._m[Closeness.DIFFERENT], _WRONG_FACTS)
        # Near misses are too rare for the random sample, but the candidates are full of them.
        misses = _level_counts(levels, 1 - is_match[rows]) + _PRIOR_RELATIVES * self._fewer
        self._u = np.maximum(self._sampled, misses / self._all_pairs)
        self._u[Closeness.DIFFERENT] = max(1 - self._u[: Closeness.DIFFERENT].sum(), 0.3)

    def weights(self, levels: Ints, chance: Floats) -> Floats:
        """Return the log-likelihood ratio of each comparison. A rare equal value weighs more."""
        by_level = np.log(self._m / self._u)
        by_level[Closeness.DIFFERENT] = min(by_level[Closeness.DIFFERENT], 0)
        by_level[Closeness.SIMILAR :] = np.minimum.accumulate(by_level[Closeness.SIMILAR :])
        if_equal = np.log(self._m[Closeness.EQUAL] / chance).clip(min=0)
        weights = np.minimum(by_level[levels], if_equal)
        weights = np.where(levels == Closeness.EQUAL, if_equal, weights)
        return np.where(weights > 0, self._trust * weights, weights)


@dataclass
class ValueComparison:
    """The pairs of individuals that their values suggest, and the model that found them."""

    pairs: Ints = field(default_factory=NO_PAIRS.copy)  # rows of the task's (source, target)
    found: ValueEvidence = field(default_factory=lambda: ValueEvidence(*np.zeros((3, 0))))
    """What the values say about those pairs."""
    _model: "_Linkage | None" = None

    def evidence(self, pairs: Ints) -> ValueEvidence:
        """Return what the values say about any (source, target) rows of the task."""
        result = np.zeros((len(ValueEvidence._fields), len(pairs)))
        if self._model is not None:
            rows = np.flatnonzero(self._model.has_values[pairs].all(axis=1))
            result[:, rows] = self._model.evidence(pairs[rows])
        return ValueEvidence(*result)


def compare_values(task: Task, known_pairs: Ints = NO_PAIRS) -> ValueComparison:
    """Find the individuals of a task that are probably one thing, by their values.

    `known_pairs` are (source, target) rows that other evidence has matched. Those of individuals
    and of properties help to find which fields correspond; none is taken to be right.
    """
    if not len(task.source.values) or not len(task.target.values):
        return ValueComparison()
    table = ValueTable(task)
    candidates, cosines = _candidates(task, table)
    if not len(candidates):
        return ValueComparison()
    best = [group_max(side, cosines, task.size)[side] for side in candidates.T]
    seeds = np.concatenate([candidates[cosines >= np.maximum(*best)], known_pairs])
    model = None
    # Most fields correspond in both rounds, and are compared only once.
    field_pair = cache(lambda *fields: FieldPair(table, np.array(fields), candidates))
    for _ in range(2):  # the first model's matches are cleaner seeds than the cosines give
        fields = _corresponding_fields(task, table, seeds, known_pairs)
        if not len(fields) or (model and model.has_fields(fields)):
            break
        model = _Linkage(task, table, [copy(field_pair(*row)) for row in fields], candidates)
        seeds = candidates[model.probability > model.probability.max() / 2]
    if model is None:
        return ValueComparison()
    kept = model.probability >= _LEAST_PROBABILITY
    found = ValueEvidence(model.probability[kept], *model.for_and_against(model.weights[:, kept]))
    return ValueComparison(candidates[kept], found, model)


def _candidates(task: Task, table: ValueTable) -> tuple[Ints, Floats]:
    """Return each individual's nearest ones on the other side, and the cosines of their values."""
    profiles = table.profiles(task.size)
    individuals = distinct(table.individual)
    sources, targets = np.split(individuals, [np.searchsorted(individuals, task.first_target)])
    forth = nearest(profiles[sources], profiles[targets], _CANDIDATES)
    back = nearest(profiles[targets], profiles[sources], _CANDIDATES)
    pairs = np.column_stack(
        [sources[np.append(forth[0], back[1])], targets[np.append(forth[1], back[0])]]
    )
    first = np.unique(pair_keys(*pairs.T), return_index=True)[1]
    return pairs[first], np.append(forth[2], back[2])[first]


def _corresponding_fields(task: Task, table: ValueTable, seeds: Ints, known_pairs: Ints) -> Ints:
    """Return (source field, target field) rows, that agree on the seeds or are named alike."""
    seeds = np.column_stack(distinct_pairs(*seeds.T))
    cosines, both = table.shared_words(seeds)
    fields = np.column_stack([entry_rows(cosines), cosines.indices])
    strangers = np.column_stack([seeds[:, 0], np.roll(seeds[:, 1], len(seeds) // 2)])
    by_chance = values_at(table.shared_words(strangers)[0], *fields.T) * (len(seeds) > 1)
    excess = cosines.data - by_chance
    shapes = table.shapes[fields]
    is_owners = shapes == Shape.OWNER
    scores = excess * np.where(shapes[:, 0] == shapes[:, 1], 1, _OTHER_SHAPE)
    scores[is_owners[:, 0] != is_owners[:, 1]] = 0
    is_best = [scores >= group_max(side, scores, len(table.paths))[side] for side in fields.T]
    is_usual = excess > _USUAL_AGREEMENT * (values_at(both, *fields.T) + 1)
    # Where few seeds are right, even the fields that tell relatives apart seldom agree.
    is_significant = excess > _DEVIATIONS * np.sqrt(by_chance + 1)
    is_mutual = is_best[0] & is_best[1] & (is_usual | is_significant)
    # A name may correspond to a given and a family name, but a node has only one kind of owner.
    is_part = (is_best[0] | is_best[1]) & is_usual & ~is_owners[:, 0]
    chosen = np.flatnonzero((is_mutual | is_part) & (scores > 0))
    fields = fields[chosen[np.argsort(-scores[chosen], kind="stable")]]
    named = _namesake_fields(task, table, known_pairs)
    return np.concatenate([fields, named[~np.isin(named, fields).any(axis=1)]])[:_MOST_FIELD_PAIRS]


def _namesake_fields(task: Task, table: ValueTable, known_pairs: Ints) -> Ints:
    """Pair the individuals' own fields whose properties are known to match, or are named alike.

    Two namesakes that were born in different years show no agreement to learn from.
    """
    partner = dict(task.iris[known_pairs[task.is_property[known_pairs[:, 0]]]].tolist())
    own = distinct(table.field[table.shapes[table.field] == Shape.OWN])
    iris = [partner.get(table.paths[number], table.paths[number]) for number in own]
    _, name = numbered(run_together(local_name(iri)) for iri in iris)
    in_target = table.in_target[own]
    left, right = join(name[~in_target], name[in_target], most=1)
    return np.column_stack([own[~in_target][left], own[in_target][right]])


class _Linkage:
    """The model of one set of corresponding fields, fitted to the candidates."""

    def __init__(
        self, task: Task, table: ValueTable, field_pairs: list[FieldPair], candidates: Ints
    ) -> None:
        self.table, self.field_pairs, self._candidates = table, field_pairs, candidates
        fields = np.array([pair.fields for pair in field_pairs])
        self.has_values = np.zeros(task.size, dtype=bool)
        self.has_values[table.individual[np.isin(table.field, fields)]] = True
        fewer, self._more = np.sort(np.bincount(task.in_target[self.has_values]))
        self._overlap, self._relatives = 0.5, _PRIOR_RELATIVES

        compared = [pair.of_candidates for pair in field_pairs]
        self.probability: Floats = np.zeros(len(candidates))
        by_others = np.zeros((len(fields), len(candidates)))
        for iteration in range(1, _ITERATIONS + 1):
            for pair, support in zip(field_pairs, by_others, strict=True):
                pair.fit(self.probability, support)
            weights, as_relatives = self._weights(compared, len(candidates))
            self.weights = weights
            total, relatives = weights.sum(axis=0), as_relatives.sum(axis=0)
            self._odds = self._pair_odds(total, relatives)
            self.probability = self._against_rivals(self._odds)
            if iteration == _ITERATIONS:
                break
            for n, (rows, *_) in enumerate(compared):
                odds = self._odds.copy()
                odds[rows] = self._pair_odds(
                    total[rows] - weights[n, rows], relatives[rows] - as_relatives[n, rows]
                )
                by_others[n] = self._against_rivals(odds)
            self._overlap = np.clip((self.probability.sum() + 1) / (fewer + 2), *_OVERLAP)
            self._fit_relatives(weights)

    def has_fields(self, fields: Ints) -> bool:
        return {tuple(pair.fields) for pair in self.field_pairs} == set(map(tuple, fields))

    def evidence(self, pairs: Ints) -> ValueEvidence:
        compared = [pair.compare(pairs) for pair in self.field_pairs]
        weights, as_relatives = self._weights(compared, len(pairs))
        odds = self._pair_odds(weights.sum(axis=0), as_relatives.sum(axis=0))
        is_candidate = np.isin(pair_keys(*pairs.T), pair_keys(*self._candidates.T))
        rivals = np.maximum(
            self._claims(self._odds)[pairs].sum(axis=1) - 2 * odds * is_candidate, 0
        )
        return ValueEvidence(odds / (1 + odds + rivals), *self.for_and_against(weights))

    def for_and_against(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the `agreement` and the `conflict` of pairs whose fields weigh so much."""
        # Two sources word a text differently more often than they disagree on a number.
        # A linked node's date is often the individual's own, but its other numbers seldom are.
        are_numbers = [
            pair.is_dated
            or (pair.is_serial and (self.table.shapes[pair.fields] == Shape.OWN).all())
            for pair in self.field_pairs
        ]
        return weights.clip(min=0).sum(axis=0), (-weights[are_numbers]).clip(min=0).sum(axis=0)

    def _weights(self, compared: list[_Agreement], count: int) -> tuple[Floats, Floats]:
        """Return a row of log-likelihood ratios against strangers for each pair of fields.

        The first are of one thing. The second are of relatives, whose value is shared or random.
        """
        weights, as_relatives = np.zeros((2, len(compared), count))
        for n, (rows, levels, chance) in enumerate(compared):
            pair = self.field_pairs[n]
            weights[n, rows] = own = pair.weights(levels, chance)
            as_relatives[n, rows] = np.log1p(pair.among_relatives * np.expm1(own))
        return weights, as_relatives

    def _pair_odds(self, as_one: Floats, as_relatives: Floats) -> Floats:
        """Return the odds of being one thing against strangers or relatives; 0 with no evidence."""
        otherwise = np.logaddexp(np.log(self._more), np.log(self._relatives) + as_relatives)
        log_odds = np.minimum(_logit(self._overlap) + as_one - otherwise, _SURE)
        return np.where(as_one > 1e-9, np.exp(log_odds), 0)

    def _claims(self, odds: Floats) -> Floats:
        """Return for each entity the sum of its candidates' odds."""
        sums = np.bincount(self._candidates.ravel(), odds.repeat(2), len(self.has_values))
        return sums.astype(np.float64, copy=False)

    def _against_rivals(self, odds: Floats) -> Floats:
        """Return the candidates' probabilities, given at most one partner for each individual."""
        return odds / (1 + np.add(*self._claims(odds)[self._candidates.T]) - odds)

    def _fit_relatives(self, weights: Floats) -> None:
        """Learn what relatives share from pairs that agree beyond chance, but lost to a match."""
        taken = self._claims(self.probability)[self._candidates].max(axis=1) - self.probability
        beyond_chance = sigmoid(
            weights.clip(min=0).sum(axis=0) - np.log(self._more) - _BEYOND_CHANCE
        )
        is_relative = beyond_chance * taken.clip(0, 1)
        self._relatives = _PRIOR_RELATIVES + is_relative.sum() / (
            2 * self.probability.sum() + _PRIOR_PAIRS
        )
        for pair, own in zip(self.field_pairs, weights, strict=True):
            counted = is_relative[rows := pair.of_candidates.rows]
            shared = counted @ sigmoid(_logit(pair.among_relatives) + own[rows])
            pair.among_relatives = (shared + _PRIOR_PAIRS / 2) / (counted.sum() + _PRIOR_PAIRS)


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def _level_counts(levels: Ints, weights: Floats | None) -> Floats:
    """Return the weighted count of each level but `Closeness.MISSING`."""
    return np.bincount(levels, weights, len(Closeness))[: Closeness.MISSING].astype(np.float64)
