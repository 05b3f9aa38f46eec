"""Examples for the learner, from rated pairs or from lists of expected neighbours."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ontorank.adapters.arrays import Floats, Ints, distinct_pairs, pair_keys
from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.files import PathLike
from ontorank.adapters.readers.example_pairs import read_example_pairs
from ontorank.adapters.terms import Finder
from ontorank.learning.examples import Examples
from ontorank.similarity.gene_measures import FEATURES, Profiles
from ontorank.similarity.learned import ROOT, TERM_FEATURES, feature_columns, term_feature
from ontorank.similarity.measure import Measure, score_pairs
from ontorank.similarity.neighbours import Scored, top_neighbours
from ontorank.similarity.similar import term_neighbours
from ontorank.similarity.terms import TermSpace

GENE_FEATURES = (*FEATURES, *(ROOT + name for name in FEATURES))

_RIVALS = 30  # of each query, by each measure


def term_examples(space: TermSpace, path: PathLike) -> Examples:
    measures = {name: term_feature(space, name) for name in TERM_FEATURES}
    first, second, labels, groups = _labelled_pairs(
        path,
        space.finder,
        measures,
        lambda m, asked: term_neighbours(space, m, None, asked, _RIVALS),
    )
    return Examples(
        "similar",
        TERM_FEATURES,
        feature_matrix(measures, TERM_FEATURES, first, second),
        labels,
        groups,
        trained_on=Path(path).name,
        nonnegative=TERM_FEATURES,
        settings={"annotations": space.annotations is not None},
    )


def gene_examples(space: TermSpace, path: PathLike, aspect: str | None = None) -> Examples:
    profiles = Profiles(space, aspect)
    measures = {name: profiles.feature(name) for name in FEATURES}
    everyone = np.flatnonzero(profiles.has_terms)
    first, second, labels, groups = _labelled_pairs(
        path,
        profiles.finder,
        measures,
        lambda m, asked: top_neighbours(m, asked, everyone, _RIVALS),
    )
    features = feature_matrix(measures, GENE_FEATURES, first, second)
    return Examples("genes", GENE_FEATURES, features, labels, groups, trained_on=Path(path).name)


def feature_matrix(
    measures: Mapping[str, Measure], names: Sequence[str], first: Ints, second: Ints
) -> Floats:
    columns = dict(feature_columns(measures, names, lambda m: score_pairs(m, first, second)))
    return np.column_stack([columns[name] for name in names])


def _labelled_pairs(
    path: PathLike,
    finder: Finder,
    measures: Mapping[str, Measure],
    nearest: Callable[[Measure, Ints], Scored],
) -> tuple[Ints, Ints, Floats, Ints | None]:
    """Rated pairs form one ranking. A query's expected neighbours are to beat its other ones."""
    *sides, ratings = read_example_pairs(path, lambda text: bool(finder.meanings(text)))
    first, second = finder.find_all([*sides[0], *sides[1]]).reshape(2, -1)
    usable = (first >= 0) & (second >= 0) & (True if ratings is None else ~np.isnan(ratings))
    if not usable.any():
        raise InputError(path, f"holds no pair of known {finder.noun}s to learn from")
    first, second = first[usable], second[usable]
    if ratings is not None:
        return first, second, ratings[usable], None
    asked = np.unique(first)
    places, items, _ = zip(*(nearest(measure, asked) for measure in measures.values()), strict=True)
    queries, rivals = distinct_pairs(asked[np.concatenate(places)], np.concatenate(items))
    expected = np.unique(pair_keys(first, second)[first != second])
    labels = np.isin(pair_keys(queries, rivals), expected)
    if missed := len(expected) - np.count_nonzero(labels):
        warn(f"left out {missed:,} expected neighbours that no measure puts in its top {_RIVALS}")
    return queries, rivals, labels.astype(np.float64), queries
