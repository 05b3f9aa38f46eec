import gc
import weakref

import numpy as np
import pytest

import ontorank
from ontorank import OntorankWarning
from ontorank.relatedness import entities
from ontorank.relatedness.entities import EntityComparison, topics
from ontorank.relatedness.scorer import Scorer

TURTLE = """
@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
:Zorb a owl:Class ; rdfs:comment "Grips a flim." . :Flim a owl:Class . :Quux a owl:Class .
:X1 a owl:Class ; rdfs:label "wug" ; obo:hasExactSynonym "automobile" .
:X2 a owl:Class ; rdfs:label "blick" ; obo:hasRelatedSynonym "automobile" .
:MotorTruck a owl:Class . :Lorry a owl:Class ; owl:deprecated true .
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("ontology") / "small.ttl"
    path.write_text(TURTLE)
    return ontorank.load(path)


def test_the_ontologys_own_text_and_exact_synonyms_are_evidence(small):
    pairs = [("Zorb", "Flim"), ("Zorb", "Quux"), ("wug", "MotorTruck"), ("blick", "MotorTruck")]
    links = ontorank.relate(pairs, ontology=small, explain=True)
    assert links.details["ontology_hits_both"].tolist() == [1, 0, 0, 0]
    assert np.isnan(links.details["wordnet_kl"]).tolist() == [True, True, False, True]
    assert links.scores[0] > links.scores[1]
    assert links.scores[2] > links.scores[3]


def test_an_unknown_term_keeps_its_row(small):
    with pytest.warns(OntorankWarning, match="unknown term 'Flimm'"):
        links = list(ontorank.relate([("Flimm", "Zorb"), ("Zorb", "Flim")], ontology=small))
    assert [link.subject for link in links] == ["Flimm", "http://example.org/Zorb"]
    assert [np.isnan(link.score) for link in links] == [True, False]


def test_lists_hold_no_stranger_no_obsolete_term_and_not_the_concept_itself(small):
    found = {(link.subject_label, link.object_label) for link in ontorank.relate(ontology=small)}
    assert {("Zorb", "Flim"), ("wug", "MotorTruck")} <= found
    assert not {"Quux", "Lorry"} & {name for pair in found for name in pair}
    assert all(one != other for one, other in found)


def test_listed_scores_are_those_of_the_pairs_and_fall():
    links = ontorank.relate(ontology="humanoid-a", terms=["camera", "knee joint"], top=4)
    assert len(links) == 8
    assert (np.diff(links.scores.reshape(2, 4)) <= 0).all()
    assert ontorank.relate(links.pairs(), ontology="humanoid-a").scores.tolist() == list(
        links.scores
    )


def test_retrieval_finds_nearly_what_all_pairs_would(monkeypatch):
    ontology = ontorank.load("go-excerpt")
    compared = EntityComparison(
        ontology, topics(ontology), ontology, topics(ontology), Scorer([ontology])
    )
    monkeypatch.setattr(entities, "ALL_PAIRS", len(ontology) ** 2)
    exact = set(zip(*compared.most_related(3)[:2], strict=True))
    monkeypatch.setattr(entities, "ALL_PAIRS", 0)
    judged, judge = [], compared.judge
    monkeypatch.setattr(compared, "judge", lambda a, b: judged.append(len(a)) or judge(a, b))
    assert len(exact & set(zip(*compared.most_related(3)[:2], strict=True))) > 0.95 * len(exact)
    assert sum(judged) <= 37 * len(topics(ontology)) < len(topics(ontology)) ** 2 / 4


def test_two_ontologies(small):
    robot = ontorank.load("humanoid-a")
    compared = EntityComparison(small, topics(small), robot, topics(robot), Scorer([small, robot]))
    subjects, objects, judgement = compared.most_related(1)
    assert "MotorTruck" in small.labels[subjects]
    assert compared.judge(subjects, objects).scores.tolist() == judgement.scores.tolist()
    assert robot.labels[objects[small.labels[subjects] == "MotorTruck"][0]].endswith("motor")


def test_a_few_terms_are_compared_with_every_concept(monkeypatch):
    exact = ontorank.relate(ontology="humanoid-a", terms="camera", top=3).pairs()
    monkeypatch.setattr(entities, "ALL_PAIRS", 0)
    monkeypatch.delattr(entities, "nearest")
    assert ontorank.relate(ontology="humanoid-a", terms="camera", top=3).pairs() == exact


@pytest.fixture
def short_shortlists(monkeypatch):
    for name, value in {"FEW_ITEMS": 0, "SHORTLIST": 20, "_PER_ANSWER": 2}.items():
        monkeypatch.setattr(entities, name, value)


def test_a_shortlist_gives_the_exact_list_from_a_few_models(request, monkeypatch):
    asked = {"ontology": "go-excerpt", "terms": ["DNA repair", "nucleus"], "top": 3}
    exact = ontorank.relate(**asked)
    request.getfixturevalue("short_shortlists")
    modelled, compare = [], entities.ConceptComparison
    monkeypatch.setattr(
        entities, "ConceptComparison", lambda s, c: modelled.append(len(c)) or compare(s, c)
    )
    assert list(ontorank.relate(**asked)) == list(exact)
    assert sum(modelled) < len(exact.objects.ids) / 2


def test_a_shortlist_loses_nothing_that_only_wordnet_knows(tmp_path, request):
    names = [*(f"zq{'x' * n}" for n in range(200)), "road", "truck", "automobile", "car", "zqy"]
    stanzas = (f"[Term]\nid: X:{n:03}\nname: {name}\n" for n, name in enumerate(names))
    (path := tmp_path / "flat.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    asked = [{"terms": "car", "top": 1}, {"terms": ["road", "car"], "top": 2, "explain": True}]
    exact = [list(ontorank.relate(ontology=path, **question)) for question in asked]
    assert [link.object_label for link in exact[0]] == ["automobile"]
    assert len(exact[1]) == 4
    request.getfixturevalue("short_shortlists")
    assert [list(ontorank.relate(ontology=path, **question)) for question in asked] == exact


def test_an_ontology_is_indexed_once_and_its_index_goes_with_it():
    ontology = ontorank.load("humanoid-a")
    index = weakref.ref(Scorer([ontology]).ontologies)
    assert Scorer([ontology]).ontologies is index()
    del ontology
    gc.collect()
    assert index() is None
