"""Agreement with people, by the shipped model, on pairs that it never saw."""

import numpy as np
import pytest

import ontorank
from benchmarks import hidden_restrictions
from benchmarks.rated_pairs import (
    EMBEDDINGS,
    LIFE_SCIENCES,
    WIKIPEDIA,
    model_labelled,
    rated,
    score,
    scorer_with,
)
from ontorank.adapters.evidence.corpus.index import save_index
from ontorank.evaluation.ratings import score_ratings
from ontorank.relatedness.entities import topics
from ontorank.relatedness.scorer import Scorer
from tests.needs import need_module


@pytest.fixture(scope="module")
def wikipedia(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("wikipedia") / "index"
    save_index([WIKIPEDIA], path)
    yield path
    path.unlink()


def assert_reaches(scorer, **least):
    for name, spearman in least.items():
        first, second, ratings = rated(name)
        result = score_ratings(score(scorer, first, second), ratings)
        assert result["coverage"] > 0.99
        assert result["spearman"] >= spearman


def test_built_in(shared):
    assert_reaches(Scorer(), ws353=0.73, rg65=0.83)


def test_with_wikipedia(wikipedia):
    scorer = scorer_with(corpus=wikipedia)
    assert_reaches(scorer, ws353=0.78, rg65=0.85)
    assert score(scorer, ["bmw"], ["car"])[0] == pytest.approx(0.723, abs=0.1)


@pytest.mark.filterwarnings("ignore:read .* since no source")
def test_with_clinical_ontologies(shared):
    scorer = scorer_with(corpus=[LIFE_SCIENCES / f"{name}.obo.xz" for name in ("hp", "mondo")])
    assert_reaches(scorer, ws353=0.73, rg65=0.82)
    first, second, ratings = model_labelled("clinical")
    with_them, without = (
        score_ratings(score(each, first, second), ratings)["spearman"]
        for each in (scorer, Scorer())
    )
    assert with_them > without + 0.04


def test_hidden_restrictions_are_found_more_often_than_by_the_cosine(shared):
    soma = ontorank.load(hidden_restrictions.ONTOLOGIES["SOMA"])
    ours, cosine = (sum(hidden_restrictions.found(m, soma, 0)) for m in ("`relate`", "cosine"))
    assert ours > 1.3 * cosine


def test_with_embeddings_too(wikipedia):
    need_module("sentence_transformers")
    assert_reaches(scorer_with(corpus=wikipedia, embeddings=EMBEDDINGS), ws353=0.83, rg65=0.87)


@pytest.mark.parametrize("path", ["go/go-basic-2026-03-25.obo.xz", "robots/soma/SOMA-ALL.owl"])
def test_wordnet_alone_scores_most_labels(shared, path):
    ontology = ontorank.load(shared / "data" / path)
    labels = ontology.labels[topics(ontology)]
    labels = labels[:: len(labels) // 1000 + 1].tolist()
    assert np.isfinite(score(Scorer(), labels, ["thing"] * len(labels))).mean() >= 0.88
