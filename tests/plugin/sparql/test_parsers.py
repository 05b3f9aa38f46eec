from io import BytesIO, StringIO

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace

import ontorank
from ontorank.ontologies import BUNDLED, HUMANOID_REFERENCE

EX = Namespace("http://example.org/")
OBO = Namespace("http://purl.obolibrary.org/obo/")
SSSOM = Namespace("https://w3id.org/sssom/")
DEFINED = """format-version: 1.4

[Term]
id: X:1
name: knée
union_of: X:2
union_of: X:3

[Term]
id: X:2
intersection_of: X:4
intersection_of: R:1 X:5
is_obsolete: true
"""
TABLE = """#curie_map:
#  ex: http://example.org/
subject_id\tpredicate_id\tobject_id\tpredicate_modifier\tconfidence\tauthor_id\tmapping_tool
ex:a\tex:like\tex:b\t\t0.5\tex:one|ex:two\tother
ex:a\tskos:exactMatch\tex:c\tNot\t\t\t
ex:d\tskos:exactMatch\tsssom:NoTermFound\t\t\t\t
"""


def test_obo_gives_the_ontology_of_the_file():
    graph = Graph().parse(BUNDLED["go-excerpt"], format="obo")
    assert ontorank.load(graph) == ontorank.load("go-excerpt")


def test_obo_gives_the_triples_of_its_owl_release(shared):
    ours = Graph().parse(shared / "data/go/small/go-nucleus.obo", format="obo")
    theirs = Graph().parse(shared / "data/go/small/go-nucleus.owl", format="xml")

    def unfolded(graph, node):
        return facts(graph, node) if isinstance(node, BNode) else str(node)

    def facts(graph, node):
        if (node, RDF.first, None) in graph:
            return frozenset(unfolded(graph, item) for item in graph.items(node))
        return frozenset((p, unfolded(graph, o)) for p, o in graph.predicate_objects(node))

    terms = [term for term in ours.subjects(RDF.type, OWL.Class) if "/GO_" in term]
    assert len(terms) > 50
    for term in terms:
        entailed = {RDFS.subClassOf} if (term, OWL.equivalentClass, None) in theirs else set()
        assert facts(ours, term) >= facts(theirs, term), term
        assert {p for p, _ in facts(ours, term) - facts(theirs, term)} <= entailed, term


@pytest.mark.parametrize(
    "given",
    [
        {"data": DEFINED},
        {"source": StringIO(DEFINED)},
        {"source": BytesIO(DEFINED.encode("utf-16"))},
    ],
)
def test_obo_definitions_are_well_formed_owl(given):
    graph = Graph().parse(**given, format="obo")
    union = graph.value(graph.value(OBO.X_1, OWL.equivalentClass), OWL.unionOf)
    assert list(graph.items(union)) == [OBO.X_2, OBO.X_3]
    parts = graph.value(graph.value(OBO.X_2, OWL.equivalentClass), OWL.intersectionOf)
    genus, restriction = graph.items(parts)
    assert (genus, graph.value(restriction, OWL.someValuesFrom)) == (OBO.X_4, OBO.X_5)
    assert {(OBO.X_2, OWL.deprecated, Literal(True))} <= set(graph)
    assert Literal("knée") in graph.objects(OBO.X_1)


def test_sssom_keeps_the_files_own_predicates_and_provenance():
    graph = Graph().parse(data=TABLE, format="sssom")
    [axiom] = graph.subjects(RDF.type, OWL.Axiom)
    assert (EX.a, EX.like, EX.b) in graph
    assert graph.value(axiom, SSSOM.confidence).toPython() == 0.5
    assert graph.value(axiom, SSSOM.mapping_tool) == Literal("other")
    assert {EX.one, EX.two} <= set(graph.objects(axiom))


def test_sssom_asserts_no_denied_mapping():
    graph = Graph().parse(data=TABLE, format="sssom")
    assert (None, SKOS.exactMatch, None) not in graph
    assert (None, OWL.annotatedTarget, EX.c) not in graph
    denial = graph.value(None, SSSOM.object_id, EX.c)
    assert graph.value(denial, SSSOM.predicate_modifier) == Literal("Not")


def test_the_bundled_reference_joins_entities_of_the_two_robots():
    graph = Graph().parse(HUMANOID_REFERENCE, format="sssom")
    sides = zip(*graph.subject_objects(SKOS.exactMatch), strict=True)
    for side, name in zip(sides, ("humanoid-a", "humanoid-b"), strict=True):
        assert len(set(side)) == len(side) == 90
        assert set(map(str, side)) <= set(ontorank.load(name).iris)


@pytest.mark.parametrize("syntax", ["obo", "sssom"])
def test_another_syntax_is_refused_and_adds_nothing(syntax):
    graph = Graph()
    with pytest.raises(ontorank.OntorankError, match=r"humanoid-a\.ttl"):
        graph.parse(BUNDLED["humanoid-a"], format=syntax)
    assert not graph
