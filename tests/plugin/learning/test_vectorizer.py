import numpy as np
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.pipeline import make_pipeline

import ontorank
from tests.sketch import sketch

TREE = sketch("a", "Cat<Animal Dog<Animal Fern<Plant CatFlap<Door")


def cosines(**parameters):
    vectors = ontorank.VertexVectorizer(**parameters).fit_transform(TREE)
    table = (vectors @ vectors.T).toarray()
    assert np.allclose(table.diagonal(), 1)
    return dict(zip(TREE.labels, table[list(TREE.labels).index("Cat")], strict=True))


def test_the_graph_half_follows_the_hierarchy():
    to_cat = cosines(graph_share=1)
    assert to_cat["Animal"] > to_cat["Dog"] > to_cat["Fern"] == to_cat["CatFlap"] == 0


def test_the_text_half_follows_the_words():
    to_cat = cosines(graph_share=0)
    assert to_cat["CatFlap"] > to_cat["Dog"] > to_cat["Fern"] == 0


def test_another_ontology_gets_vectors_of_the_same_length():
    vectorizer = clone(ontorank.VertexVectorizer(dimensions=512)).fit(TREE)
    other = ontorank.load("humanoid-a")
    assert vectorizer.transform(other).shape == (len(other), 512)


def test_in_a_pipeline():
    pipeline = make_pipeline(ontorank.VertexVectorizer(dimensions=512), TruncatedSVD(3))
    assert pipeline.fit_transform(TREE).shape == (len(TREE), 3)
