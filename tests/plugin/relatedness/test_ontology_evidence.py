"""Axioms as evidence, names by language, and ontologies as a corpus."""

import gzip

import numpy as np
import pytest

import ontorank
from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.evidence.corpus.index import save_index

HEAD = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
OTHERS = " ".join(f":{name} a owl:Class ." for name in ["Wug", "Blick", "Dax", "Fep", "Toma"])
RESTRICTION = ":Zorb a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ; {} ] ."
OBO = """format-version: 1.2

[Term]
id: X:1
name: zorbitis
def: "A swelling of the flimmer." []

[Term]
id: X:2
name: flimmer

[Term]
id: X:3
name: quuxoma
is_a: X:4

[Term]
id: X:4
name: wug growth
"""
PAIRS = [("zorbitis", "flimmer"), ("quuxoma", "wug growth"), ("flimmer", "quuxoma")]


def turtle(tmp_path, text):
    (tmp_path / "o.ttl").write_text(HEAD + text, encoding="utf-8")
    return ontorank.load(tmp_path / "o.ttl")


@pytest.mark.parametrize(
    "axiom",
    [
        ":Zorb a owl:Class ; rdfs:subClassOf :Flim . :Flim a owl:Class .",
        RESTRICTION.format("owl:someValuesFrom :Flim") + " :Flim a owl:Class .",
        RESTRICTION.format("owl:allValuesFrom :Flim") + " :Flim a owl:Class .",
        ":Zorb a owl:ObjectProperty ; rdfs:domain :Flim . :Flim a owl:Class .",
        ":Zorb a owl:NamedIndividual , :Flim . :Flim a owl:Class .",
        ":Zorb a owl:NamedIndividual ; :p :Flim . :Flim a owl:NamedIndividual .",
        ":Zorb a skos:Concept ; skos:related :Flim . :Flim a skos:Concept .",
        ':Zorb a owl:Class ; rdfs:comment "Grips flims." . :Flim a owl:Class .',
    ],
)
def test_every_kind_of_axiom_counts_for_both_distances(tmp_path, axiom):
    ontology = turtle(tmp_path, f":p a owl:ObjectProperty . {axiom} {OTHERS}")
    links = ontorank.relate([("Zorb", "Flim"), ("Zorb", "Wug")], ontology=ontology, explain=True)
    assert links.details["ontology_ngd"][0] < links.details["ontology_ngd"][1] == 1
    assert links.details["ontology_kl"][0] < links.details["ontology_kl"][1]
    assert links.scores[0] > links.scores[1] + 0.3
    listed = ontorank.relate(ontology=ontology, terms="Zorb", top=1)
    assert [link.object_label for link in listed] == ["Flim"]


def test_disjoint_classes_are_not_related_for_that(tmp_path):
    ontology = turtle(tmp_path, f":Dax owl:disjointWith :Fep . {OTHERS}")
    assert len(ontorank.relate(ontology=ontology)) == 0


def test_synonyms_stay_close_though_no_axiom_joins_them(tmp_path):
    ontology = turtle(tmp_path, f":Car a owl:Class . :Automobile a owl:Class . {OTHERS}")
    pair = [("Car", "Automobile")]
    assert ontorank.relate(pair, ontology=ontology).scores == ontorank.relate(pair).scores


def test_a_pizza_is_related_to_its_toppings(shared):
    pizza = ontorank.load(shared / "data/protege/pizza-turtle.ttl")
    others = ["MozzarellaTopping", "Pizza", "IceCream", "Country"]
    scores = ontorank.relate([("Margherita", other) for other in others], ontology=pizza).scores
    assert (np.diff(scores) < 0).all()
    listed = ontorank.relate(ontology=pizza, terms="Margherita")
    assert {"TomatoTopping", "MozzarellaTopping"} <= {link.object_label for link in listed}


LANGUAGES = """
:A1 a owl:Class ; rdfs:label "car"@en-GB, "Auto"@de, "carro"@pt .
:RoadSign a owl:Class ; rdfs:label "placa"@pt .
:A3 a owl:Class ; rdfs:label "estrada"@pt .
:Onibus a owl:Class ; rdfs:label "ônibus"@pt .
:A5 a owl:Class ; rdfs:label "truck"@en, "camião"@pt .
"""


@pytest.mark.parametrize(
    ("language", "labels"),
    [
        ("en", ["car", "RoadSign", "estrada", "ônibus", "truck"]),
        ("DE", ["Auto", "RoadSign", "estrada", "ônibus", "truck"]),
        ("pt-BR", ["carro", "placa", "estrada", "ônibus", "camião"]),
    ],
)
def test_names_are_shown_in_one_language_and_found_in_any(tmp_path, language, labels):
    pairs = [(name, "truck") for name in ["Auto", "placa", "A3", "Onibus", "camião"]]
    links = ontorank.relate(pairs, ontology=turtle(tmp_path, LANGUAGES), language=language)
    assert [link.subject_label for link in links] == labels


def test_a_foreign_name_is_not_read_as_english(tmp_path):
    text = ':Bread a owl:Class ; rdfs:label "pain"@fr . :Ache a owl:Class . :Butter a owl:Class .'
    pairs = [("Bread", "Ache"), ("Bread", "Butter")]
    ache, butter = ontorank.relate(pairs, ontology=turtle(tmp_path, text)).scores
    assert ache < butter


def test_a_language_that_no_name_has_is_refused(tmp_path):
    with pytest.raises(OntorankError, match="tagged 'German'; choose among de, en, pt"):
        ontorank.relate(ontology=turtle(tmp_path, LANGUAGES), language="German")


@pytest.mark.parametrize("name", ["a.obo", "A.OBO.gz", "a.txt", "a", "folder/a.obo"])
def test_an_ontology_in_a_corpus_is_read_as_entities(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "clean.obo").write_text(OBO)
    data = b"\xef\xbb\xbf! saved by hand\r\n" + OBO.replace("\n", "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    links = ontorank.relate(PAIRS, corpus=tmp_path / name.split("/")[0], explain=True)
    assert links.details["ontology_hits_both"].tolist() == [1, 1, 0]
    assert links.details["ontology_documents"][0] == 4
    loaded = ontorank.relate(PAIRS, corpus=ontorank.load(tmp_path / "clean.obo"))
    assert links.scores.tolist() == loaded.scores.tolist()
    assert min(links.scores[:2]) > links.scores[2] + 0.3


def test_text_and_ontologies_may_share_a_folder(tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    (tmp_path / "b.xml").write_text("<notes/>")
    (tmp_path / "c.txt").write_text("Prefix: the flimmer of a quuxoma\nother text")
    with pytest.warns(OntorankWarning, match="left out 1 file.*b.xml"):
        details = ontorank.relate(PAIRS, corpus=tmp_path, explain=True).details
    assert details["ontology_hits_both"].tolist() == [1, 1, 0]
    assert details["corpus_hits_both"].tolist() == [0, 0, 1]


def test_an_index_has_a_paragraph_for_each_entity(tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    save_index([tmp_path / "a.obo"], tmp_path / "index")
    details = ontorank.relate(PAIRS, corpus=tmp_path / "index", explain=True).details
    assert details["corpus_hits_both"].tolist() == [1, 1, 0]
    assert details["corpus_documents"][0] == 4


def test_a_misspelt_word_is_read_as_the_ontologys_and_a_strange_one_is_not():
    corpus = ontorank.load("go-excerpt")
    right = ontorank.relate([("dna replication", "mitosis")], corpus=corpus).scores
    pairs = [("dna replicaton", "mitosis"), ("kubernetes", "mitosis")]
    with pytest.warns(OntorankWarning) as warnings:
        scores = ontorank.relate(pairs, corpus=corpus).scores
    np.testing.assert_array_equal(scores, [right[0], np.nan])
    assert "read 'replicaton' as 'replication', since" in str(warnings[0].message)
