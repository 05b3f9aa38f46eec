import pickle
from itertools import product

import numpy as np
import pytest

import ontorank
from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.measure import score_matrix
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.relatedness.distances import google_distance, normalised_kl, symmetric_kl
from ontorank.similarity.genes.compare import GENE_MEASURES
from ontorank.similarity.genes.features import feature_names, gene_features, learned_genes
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.measures import textual
from ontorank.similarity.measures.registry import MEASURES
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace
from tests.similarity_oracle import Oracle, curie, write_annotations, write_obo

WAYS = [
    *(("terms", name) for name in MEASURES),
    ("text", "google-kl"),
    *(("genes", name) for name in GENE_MEASURES),
    *(("feature", name) for name in feature_names(list(GO_ASPECTS)[-1:]) if "sqrt" not in name),
]


@pytest.mark.parametrize(("kind", "name"), WAYS)
def test_every_measure_keeps_the_contract(go, space, kind, name):
    build = {
        "terms": space.measures.named,
        "text": TermSpace(go).measures.named,
        "genes": lambda _: ontorank.genes(space, genes="g0", measure=name).workings.measure,
        "feature": gene_features(TermSets(space)),
    }[kind]
    measure = pickle.loads(pickle.dumps(build(name)))  # as it travels to a cluster
    members = (
        np.flatnonzero(space.taxonomy.is_term)[::9] if kind in ("terms", "text") else np.arange(40)
    )
    matrix = score_matrix(measure, members)
    first, second = (members[side] for side in np.indices(matrix.shape).reshape(2, -1))
    assert measure.pairs(first, second) == pytest.approx(matrix.ravel(), abs=1e-5)
    assert matrix.min() >= 0
    if "resnik" not in name:
        assert matrix.max() <= 1 + 1e-6
        assert matrix.diagonal() == pytest.approx(1)
    place, item, scores = TopN(measure, 3).top(members, members)
    np.fill_diagonal(matrix, -1)
    assert scores == pytest.approx(matrix[place, np.searchsorted(members, item)], abs=1e-5)
    best = -np.sort(-matrix)[:, :3]
    assert scores[scores > 1e-6] == pytest.approx(best[best > 1e-6], abs=1e-5)


@pytest.mark.parametrize("name", ["wang", "jaccard", "cosine", "learned", "google-kl"])
def test_retrieved_candidates_hold_the_true_neighbours(go, monkeypatch, name):
    monkeypatch.setattr(textual, "_SPARE", 0)  # or the candidates would be most of the excerpt
    space = TermSpace(go)
    terms = go.iris[space.taxonomy.is_term & (space.taxonomy.aspect_of > 0)][
        :: 8 if name == "google-kl" else 1
    ]
    exact = ontorank.similar(space, terms, top=10, measure=name)
    space.measures.named(name).most_cells = 1
    retrieved = ontorank.similar(space, terms, top=10, measure=name)
    assert len(set(exact.pairs()) & set(retrieved.pairs())) >= 0.98 * len(exact)


def test_retrieval_finds_siblings_however_many_they_are(tmp_path):
    edges = [(term, 0, "is_a") for term in range(1, 12_000)]
    space = TermSpace(write_obo(tmp_path / "x.obo", edges, 12_000))
    space.measures.named("wang").most_cells = 1
    links = ontorank.similar(space, "term 11000", top=3, measure="wang")
    assert [link.object_label for link in links] == ["term 0", "term 1", "term 2"]


def test_google_kl_is_the_two_distances_over_genes(tmp_path):
    edges = [(1, 0, "is_a"), (2, 1, "is_a"), (4, 3, "is_a"), (5, 3, "is_a")]
    rows = [("a", 1), ("a", 4), ("b", 2), ("b", 4), ("c", 0), ("c", 5), ("d", 4), ("e", 5)]
    oracle = Oracle(edges, rows)
    space = TermSpace(write_obo(tmp_path / "x.obo", edges), write_annotations(tmp_path / "a", rows))
    used = [0, 1, 2, 4, 5]
    has = np.array([[term in oracle.closed(gene) for term in used] for gene in "abcde"], dtype=int)
    both = has.T @ has
    whole = both.diagonal() / both.trace()
    context = 0.98 * whole + 0.02 * both / both.sum(axis=1, keepdims=True)
    for a, b in product(range(len(used)), repeat=2):
        p, q = context[a], context[b]
        kl = normalised_kl(symmetric_kl(p, q), symmetric_kl(p, whole), symmetric_kl(q, whole))
        expected = (1 - google_distance(both[a, a], both[b, b], both[a, b], 5) + kl) / 2
        score = space.score([curie(used[a])], [curie(used[b])], "google-kl").item()
        assert score == pytest.approx(expected, abs=1e-5)


def test_only_google_kl_relates_a_process_to_a_function(go, tmp_path):
    (tmp_path / "a").write_text(
        "a,DNA repair\na,DNA binding\nb,DNA repair\nb,DNA binding\nc,catalytic activity\n"
    )
    space = TermSpace(go, tmp_path / "a")
    pair = "DNA repair", "DNA binding"
    assert (
        space.score(pair[:1], pair[1:], "lin").item()
        == space.score(pair[:1], pair[1:], "wang").item()
        == 0
    )
    assert space.score(pair[:1], pair[1:], "google-kl").item() == pytest.approx(1)
    assert space.score(["DNA repair"], ["catalytic activity"], "google-kl").item() == 0


def test_an_unknown_term_has_no_score(space):
    assert np.isnan(space.score(["DNA repair"] * 2, ["nucleus", "no such"])).tolist() == [
        False,
        True,
    ]


def test_relations_and_their_weights(tmp_path):
    path = write_obo(tmp_path / "x.obo", [(1, 0, "is_a"), (2, 0, "part_of")])

    def wang(**options):
        return TermSpace(path, **options).score(["term 1"], ["term 2"], "wang").item()

    assert wang() == pytest.approx(1.4 / 3.4)
    assert wang(relations="is_a") == 0
    assert wang(relations={"is_a": 0.5, "part_of": 0.5}) == pytest.approx(1 / 3)
    with pytest.raises(OntorankError, match="above 0 and at most 1"):
        wang(relations="is_a=2")


def test_the_filler_owl_thing_is_no_term_and_takes_no_share_from_the_root(tmp_path):
    (tmp_path / "x.ofn").write_text(
        "Prefix(:=<http://example.org/>) Ontology(SubClassOf(:b :a) SubClassOf(:c :a) "
        "SubClassOf(:b ObjectSomeValuesFrom(:has owl:Thing)))"
    )
    matrix = ontorank.term_matrix(tmp_path / "x.ofn", measure="resnik")
    assert matrix.labels == ["a", "b", "c"]
    assert matrix.scores.diagonal() == pytest.approx(np.log([1, 3, 3]))


def test_part_of_does_not_join_two_aspects(tmp_path):
    path = write_obo(tmp_path / "x.obo", [(1, 0, "is_a"), (3, 2, "is_a"), (3, 1, "part_of")], 4)
    text = path.read_text()
    for term, aspect in enumerate("aabb"):
        text = text.replace(f"name: term {term}", f"name: term {term}\nnamespace: {aspect}")
    path.write_text(text)
    space = TermSpace(path)
    assert space.score(["term 3"], ["term 1"], "wang").item() == 0
    assert space.score(["term 3"], ["term 3"], "resnik").item() == pytest.approx(np.log(2))


def test_the_shipped_gene_model_scores_nothing_in_common_lowest(space):
    model = learned_genes(TermSets(space), None).model
    assert (
        min(w for n, w in zip(model.feature_names, model.weights, strict=True) if "sqrt" in n) >= 0
    )
    scores = ontorank.gene_matrix(space, measure="learned").scores
    assert scores.min() >= model.calibration(np.zeros(1)) - 1e-6


@pytest.mark.parametrize("parent", [lambda term: term - 1, lambda term: 0], ids=["deep", "wide"])
def test_extreme_shapes_need_no_closure(tmp_path, parent):
    size = 15_000  # its plain closure, if deep, is past the limit
    edges = [(term, parent(term), "is_a") for term in range(1, size)]
    links = ontorank.similar(write_obo(tmp_path / "x.obo", edges, size), top=2, measure="wu-palmer")
    assert len(links) == 2 * size
    last = [link.object_label for link in links.take(slice(-2, None))]
    assert last == (["term 14998", "term 14997"] if parent(5) else ["term 0", "term 1"])
