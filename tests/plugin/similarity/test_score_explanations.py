"""The numbers in each measure's explanation give the score that it explains."""

import re

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import ontorank
from ontorank.similarity.clustering import best_clusters, clusters
from ontorank.similarity.explanation import ScoreExplainer

PAIRS = [
    ("double-strand break repair", "mismatch repair"),
    ("single strand break repair", "DNA damage response"),
]
GENES = {
    "A": ["double-strand break repair", "DNA binding", "nucleus"],
    "B": ["mismatch repair", "nucleus"],
    "C": ["mismatch repair", "double-strand break repair"],
    "D": ["DNA binding"],
    "E": ["cellular response to stress"],
}


@pytest.fixture(scope="module")
def space():
    return ontorank.TermSpace("go-excerpt", GENES)


def explained(space, links):
    explainer = ScoreExplainer(space, links.workings.measure, space.ontology.labels)
    for first, second, score in zip(
        links.subject_index, links.object_index, links.scores, strict=True
    ):
        why = explainer.explain(first, second)
        yield why, list(map(float, re.findall(r"\b\d+(?:\.\d+)?", why.text))), score


@pytest.mark.parametrize(
    ("measure", "formula"),
    [
        ("lin", lambda n: 2 * n[0] / (n[1] + n[2])),
        ("wu-palmer", lambda n: 2 * n[0] / (n[1] + n[2])),
        ("resnik", lambda n: n[0]),
        ("jiang-conrath", lambda n: 1 / (1 + n[1] + n[2] - 2 * n[0])),
        ("wang", lambda n: n[1] / n[2]),
        ("jaccard", lambda n: n[0] / n[1]),
        ("cosine", sum),
        ("google-kl", lambda n: (n[5] + n[6]) / 2 * np.prod(n[7:])),
    ],
)
def test_a_measure_of_terms(space, measure, formula):
    for _, numbers, score in explained(
        space, ontorank.similar(space, pairs=PAIRS, measure=measure)
    ):
        assert formula(numbers) == pytest.approx(score, abs=0.02)


@pytest.mark.parametrize(
    ("measure", "formula"),
    [
        ("bma", lambda why, n: (n[1] + n[3]) / 2),
        ("max", lambda why, n: why.rows[0][-1]),
        ("simgic", lambda why, n: n[1] / n[2]),
    ],
)
def test_a_measure_of_genes(space, measure, formula):
    for why, numbers, score in explained(
        space, ontorank.genes(space, genes=[*"ABC"], measure=measure)
    ):
        assert formula(why, numbers) == pytest.approx(score, abs=0.01)


def test_a_learned_measure_adds_up_to_what_is_calibrated(space):
    for links in (
        ontorank.genes(space, genes=[*"ABC"], measure="learned"),
        ontorank.similar(space, pairs=PAIRS, measure="learned"),
    ):
        for why, [total], score in explained(space, links):
            assert links.workings.measure.model.calibration(total) == pytest.approx(score, abs=0.01)
            assert why.rows


def test_the_cosine_names_what_is_in_common(space):
    [(why, _, _)] = explained(space, ontorank.similar(space, pairs=PAIRS[:1], measure="cosine"))
    assert {"the word “repair”", "DNA repair"} <= {name for name, _ in why.rows}


def test_a_measure_of_text_is_not_explained_by_ancestors():
    space = ontorank.TermSpace("go-excerpt")
    links = ontorank.similar(space, ["DNA repair", "DNA binding"], measure="google-kl")
    [(why, _, _)] = explained(space, links)
    details = ontorank.relate([("DNA repair", "DNA binding")], ontology="go-excerpt", explain=True)
    assert "ancestor" not in why.text
    assert why.rows[0][1] == details.details["ontology_hits_subject"][0] > 0


@pytest.mark.parametrize("seed", range(5))
def test_the_chosen_clusters_have_the_best_silhouette(seed):
    points = np.random.default_rng(seed).random((25, 2)) / 2
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    cuts = [clusters(1 - distances, count) for count in range(2, 25)]
    best = max(cuts, key=lambda cut: silhouette_score(distances, cut, metric="precomputed"))
    assert best_clusters(1 - distances).tolist() == best.tolist()
    assert not best_clusters(np.eye(5)).any()
