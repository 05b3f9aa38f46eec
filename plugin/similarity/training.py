"""Examples for the learner, from rated pairs or from lists of expected neighbours."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.lookup import Finder
from ontorank.adapters.numeric.arrays import Floats, Ints, distinct_pairs, pair_keys
from ontorank.adapters.numeric.measure import Measure, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.tables.pairs import read_example_pairs
from ontorank.adapters.tables.table import TableSource, source_name
from ontorank.learning.examples import Examples
from ontorank.similarity.genes.features import FEATURES, feature_names, gene_features
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.measures.learned import base_measures, feature_columns
from ontorank.similarity.measures.registry import TERM_FEATURES
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace

_MOST_FOR_TEXT = 5000  # with more entities, `google-kl` on text is too slow to be a feature
_ENOUGH_FOR_ASPECTS = 5000  # it takes this many examples to fit weights for each aspect
_RIVALS = 30  # a query's expected neighbours compete with this many from each measure


def term_examples(space: TermSpace, path: TableSource) -> Examples:
    """Read a table of pairs of terms, and compute their features."""
    is_slow = space.annotations is None and len(space.ontology) > _MOST_FOR_TEXT
    names = [name for name in TERM_FEATURES if not (is_slow and name == "google-kl")]
    feature = space.measures.feature

    def nearest(asked: Ints) -> Iterator[Scored]:
        return (space.measures.neighbours(feature(n), None, asked, _RIVALS) for n in names)

    first, second, labels, groups = _labelled_pairs(path, space.finder, nearest)
    return Examples(
        "similar",
        names,
        feature_matrix(feature, names, first, second),
        labels,
        groups,
        trained_on=source_name(path),
        nonnegative=names,
        settings={"annotations": space.annotations is not None},
    )


def gene_examples(space: TermSpace, path: TableSource, aspect: str | None = None) -> Examples:
    """Read a table of pairs of genes, and compute their features."""
    sets = TermSets(space, aspect)
    feature, everyone = gene_features(sets), np.flatnonzero(sets.has_terms)

    def nearest(asked: Ints) -> Iterator[Scored]:
        return (TopN(feature(name), _RIVALS).top(asked, everyone) for name in FEATURES)

    first, second, labels, groups = _labelled_pairs(path, sets.finder, nearest)
    by_aspect = len(labels) >= _ENOUGH_FOR_ASPECTS and sets.is_genome_in_go()
    names = feature_names(GO_ASPECTS if by_aspect else ())
    features = feature_matrix(feature, names, first, second)
    return Examples("genes", names, features, labels, groups, trained_on=source_name(path))


def feature_matrix(
    feature: Callable[[str], Measure], names: Sequence[str], first: Ints, second: Ints
) -> Floats:
    """Return a row for each pair, and a column for each named feature."""
    measures = base_measures(feature, names)
    columns = dict(feature_columns(measures, names, lambda m: score_pairs(m, first, second)))
    return np.column_stack([columns[name] for name in names])


def _labelled_pairs(
    path: TableSource, finder: Finder, nearest: Callable[[Ints], Iterator[Scored]]
) -> tuple[Ints, Ints, Floats, Ints | None]:
    """Return the pairs, their labels, and the groups within which they are ranked.

    Rated pairs form one ranking. Without ratings, each query is a group, in which its expected
    neighbours are labelled 1 and its other near neighbours 0.
    """
    *sides, ratings = read_example_pairs(path, finder.knows)
    first, second = finder.find_all([*sides[0], *sides[1]]).reshape(2, -1)
    usable = (first >= 0) & (second >= 0) & (True if ratings is None else ~np.isnan(ratings))
    if not usable.any():
        raise InputError(path, f"holds no pair of known {finder.noun}s to learn from")
    first, second = first[usable], second[usable]
    if ratings is not None:
        return first, second, ratings[usable], None
    asked = np.unique(first)
    places, items, _ = zip(*nearest(asked), strict=True)
    queries, rivals = distinct_pairs(asked[np.concatenate(places)], np.concatenate(items))
    expected = np.unique(pair_keys(first, second)[first != second])
    labels = np.isin(pair_keys(queries, rivals), expected)
    if missed := len(expected) - np.count_nonzero(labels):
        warn(f"left out {missed:,} expected neighbours that no measure puts in its top {_RIVALS}")
    return queries, rivals, labels.astype(np.float64), queries
