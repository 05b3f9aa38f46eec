"""Awkward ontologies are saved by OWL API in each syntax, and must say what was put in."""

from pathlib import Path

import pytest
from rdflib import RDFS, Graph

from ontorank import load
from ontorank.adapters.ontology import Kind
from ontorank.adapters.readers.as_rdflib import add_source
from tests.owl_api import run_with_owl_api
from tests.syntax_samples import facts

OWN = "http://example.org/o#"
SYNTAXES = ("owl", "ttl", "nt", "jsonld", "owx", "ofn", "omn")
ODD_NAMES = ("Inc.", "a..b", "a[1]", "a#b", "Ca2+", "Crohn's", "a&b", "3D")
DECLARED = {"Class": "ABCD", "ObjectProperty": "pq", "DataProperty": "d", "NamedIndividual": "i"}
X, V = "Variable(<urn:swrl#x>)", "Variable(:v)"
SOME_P, SOME_Q = "ObjectSomeValuesFrom(:p :B)", "ObjectSomeValuesFrom(:q :B)"
PLAIN = "SubClassOf(:A :B)", "parent A B"

# Each case has its axioms, and the edges that they state.
CASES = {
    "rules": (
        f"{PLAIN[0]} DLSafeRule(Body() Head(ClassAtom(:C :i))) "
        f"DLSafeRule(Body(DataPropertyAtom(:d {X} {V}) "
        f'BuiltInAtom(<http://www.w3.org/2003/11/swrlb#equal> {V} "Class: Z")) '
        f"Head(ClassAtom(:C {X})))",
        PLAIN[1],
    ),
    "relative IRI": (f"{PLAIN[0]} AnnotationAssertion(rdfs:seeAlso :A <www.x.org/a>)", PLAIN[1]),
    "infinity": (f'{PLAIN[0]} DataPropertyAssertion(:d :i "-INF"^^xsd:float)', PLAIN[1]),
    "two definitions": (
        f"EquivalentClasses(:C ObjectIntersectionOf(:A {SOME_P}) "
        f"ObjectIntersectionOf(:D {SOME_Q}))",
        "parent C A, parent C D, some C p B, some C q B",
    ),
    "three definitions": (
        f"EquivalentClasses(:C {SOME_P} {SOME_Q} ObjectUnionOf(:A :D))",
        "some C p B, some C q B, union_member C A, union_member C D",
    ),
    "annotated disjoint union": (
        'DisjointUnion(Annotation(rdfs:comment "x") :A :B :C)',
        "union_member A B, union_member A C, disjoint B C, disjoint C B",
    ),
    "disjoint group": (
        "DisjointClasses(:A :B :C)",
        "disjoint A B, disjoint A C, disjoint B A, disjoint B C, disjoint C A, disjoint C B",
    ),
}
OTHERS = {
    "names": " ".join(f"SubClassOf(<{OWN}{name}> :A)" for name in ODD_NAMES),
    "tag": 'AnnotationAssertion(rdfs:label :A "an arm"@en_US) '
    'AnnotationAssertion(rdfs:label :A "Arm"@de)',
    "inverses": "InverseObjectProperties(:p ObjectInverseOf(:q)) "
    'InverseObjectProperties(Annotation(rdfs:comment "x") :p :q)',
    "data": "SubClassOf(:A DataExactCardinality(1 :d))",
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    declarations = "".join(
        f"Declaration({k}(:{n}))" for k, names in DECLARED.items() for n in names
    )
    for name, axioms in ({name: case[0] for name, case in CASES.items()} | OTHERS).items():
        text = f"Prefix(:=<{OWN}>) Ontology(<{OWN[:-1]}> {declarations} {axioms})"
        (folder / name).write_text(text, encoding="utf-8")
    run_with_owl_api(Path(__file__).with_name("SaveAs.java"), *folder.iterdir())
    return folder


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("syntax", [*SYNTAXES, "obo"])
@pytest.mark.parametrize("case", CASES)
def test_every_syntax_gives_the_edges_that_were_put_in(saved, case, syntax):
    expected = {tuple(fact.split()) for fact in CASES[case][1].split(",")}
    assert facts(load(saved / f"{case}.{syntax}")) == expected


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_name_that_the_grammar_forbids_is_kept_as_it_is(saved, syntax):
    ontology = load(saved / f"names.{syntax}")
    children = ontology.iris[ontology.edges["parent"][:, 0]]
    assert set(children) == {OWN + name for name in ODD_NAMES}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_tag_with_an_underscore_is_its_language(saved, syntax):
    names = load(saved / f"tag.{syntax}").names
    assert (names.text.tolist(), names.language.tolist()) == (["an arm", "Arm"], ["en-us", "de"])
    graph = Graph()
    add_source(graph, str(saved / f"tag.{syntax}"))
    assert {label.language.lower() for label in graph.objects(None, RDFS.label)} == {"en-us", "de"}


@pytest.mark.parametrize("syntax", ["owl", "owx", "ofn"])
def test_an_inverse_of_an_inverse_costs_no_other_axiom(saved, syntax):
    assert facts(load(saved / f"inverses.{syntax}")) == {("inverse", *"pq"), ("inverse", *"qp")}


def test_an_entity_that_only_the_obo_header_uses_has_its_kind(saved):
    ontology = load(saved / "data.obo")
    assert ontology.kinds[ontology.index[OWN + "d"]] == Kind.DATA_PROPERTY
