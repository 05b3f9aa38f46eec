"""How well the learned measures of terms and genes follow evidence that they never saw."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from benchmarks import proteins, rated_terms
from benchmarks.harness import DATA, print_table
from benchmarks.proteins import Target
from ontorank.adapters.numeric.arrays import Floats
from ontorank.evaluation.ratings import spearman
from ontorank.learning.model import Model, load_model
from ontorank.similarity.measures.registry import SHIPPED_TERM_MODEL
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace

_CLASSIC = [
    name + aspect
    for name in ("bma", "bma-resnik", "max-resnik", "simgic")
    for aspect in ("", *(f" in {aspect}" for aspect in GO_ASPECTS))
]
_FOLDS = 2


def protein_quality() -> None:
    """A pair is tested when both proteins are in a fold, and trains when neither is."""
    targets = list(proteins.targets())
    random = np.random.default_rng(0)
    # The files of one species number its genes alike, so a protein is in one fold for them all.
    fold_of = random.integers(
        _FOLDS, size=1 + max(max(t.first.max(), t.second.max()) for t in targets)
    )

    def inside(target: Target, fold: int, wanted: bool) -> Target:
        sides = ((fold_of[side] == fold) == wanted for side in (target.first, target.second))
        return target.take(np.logical_and(*sides))

    folds = range(_FOLDS)
    general = [proteins.fit_general(inside(t, fold, False) for t in targets) for fold in folds]
    from_other = {
        species: proteins.fit_general(t for t in targets if t.species != species)
        for species in proteins.SPECIES
    }
    rows = []
    for target in targets:
        tests = [inside(target, fold, True) for fold in folds]
        own = [proteins.fit_one(inside(target, fold, False)) for fold in folds]
        twin = next(t for t in targets if t.name == target.name and t is not target)
        classic = {
            name: np.mean([_quality(test, test.columns([name])[:, 0]) for test in tests])
            for name in _CLASSIC
        }
        best = max(classic, key=classic.__getitem__)
        ways = (
            own,
            [proteins.fit_one(twin)] * _FOLDS,
            general,
            [from_other[target.species]] * _FOLDS,
        )
        gains = [f"{_mean_quality(tests, models) - classic[best]:+.3f}" for models in ways]
        metric = "AUC" if target.name == "interaction" else "Spearman"
        rows.append(
            [f"{target.species} {target.name}, {metric}", f"{classic[best]:.3f} {best}", *gains]
        )
    header = [
        "Trained on the target",
        "on the other species",
        "Shipped recipe",
        "on the other species",
    ]
    print_table(["Target", "Best classic", *header], rows)


def term_quality() -> None:
    """Spearman's ρ on noun pairs that are not among those the model was trained on."""
    space, model = TermSpace(rated_terms.nouns()), load_model(SHIPPED_TERM_MODEL, "similar")
    seen = set(rated_terms.rated(space, rated_terms.TRAINING_SET).pairs)
    rows = []
    for name in ("rg65", "ws353-sim", "ws353"):
        rated = rated_terms.rated(space, name)
        new = np.array([pair not in seen for pair in rated.pairs])
        columns = [*rated.features[new].T, model.predict(rated.features[new])]
        rows.append([name, new.sum(), *(spearman(c, rated.ratings[new]) for c in columns)])
    print_table(["Ratings", "Pairs", *rated_terms.FEATURES, "learned"], rows)


def retrieval_recall() -> None:
    """The share of a top 10 from candidates that scores as well as the exact tenth."""
    space = TermSpace(DATA / "go/go-basic-2026-03-25.obo.xz")
    sample = np.random.default_rng(1).choice(
        np.flatnonzero(space.taxonomy.is_term), 1000, replace=False
    )
    rows = []
    for name in ("wang", "jaccard", "cosine", "learned", "google-kl"):
        queries = sample[:150] if name == "google-kl" else sample  # each exact answer is slow
        measure, found = space.measures.named(name), []
        for most_cells in (np.inf, 1):
            measure.most_cells = most_cells
            found.append(space.measures.neighbours(measure, None, queries, 10))
        (exact_place, _, exact), (place, _, scores) = found
        tenth = np.full(len(queries), np.inf)
        np.minimum.at(tenth, exact_place, exact)
        recall = np.count_nonzero(scores >= tenth[place] - 1e-6) / len(exact)
        rows.append([name, len(queries), recall])
    print_table(["Measure", "Terms", "Recall of the top 10 on GO"], rows)


def _mean_quality(tests: Sequence[Target], models: Sequence[Model]) -> float:
    pairs = zip(tests, models, strict=True)
    return np.mean([_quality(t, m.score(t.columns(m.feature_names))) for t, m in pairs])


def _quality(target: Target, scores: Floats) -> float:
    if target.name != "interaction":
        return spearman(scores, target.truth)
    interacts = target.truth == 1
    wins = rankdata(scores)[interacts].mean() - (interacts.sum() + 1) / 2
    return wins / (~interacts).sum()
