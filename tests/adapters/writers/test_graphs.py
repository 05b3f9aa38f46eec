from dataclasses import replace

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Literal, URIRef

from ontorank import OntorankError
from tests.needs import need_module
from tests.sample_links import SOURCE, A, B, mappings

CONFIDENCE = URIRef("https://w3id.org/sssom/confidence")
ARM = (URIRef(A + "Arm"), SKOS.exactMatch, URIRef(B + "Arm"))


@pytest.fixture
def graph():
    return rdflib.Graph().parse(data=SOURCE)


def matched(graph, predicate=SKOS.exactMatch):
    return sorted(o.removeprefix("http://example.org/") for o in graph.objects(None, predicate))


def axiom_of(graph, name):
    return next(graph.subjects(OWL.annotatedSource, URIRef(A + name)))


def test_writing_again_replaces_that_job_alone(graph):
    mappings("Arm", "Elbow").write(graph)
    mappings("Arm", target="http://example.org/c#").write(graph)
    mappings("Elbow", "Wrist", score=0.5).write(graph)
    assert matched(graph) == ["b#Elbow", "b#Wrist", "c#Arm"]
    assert sorted(map(float, graph.objects(None, CONFIDENCE))) == [0.5, 0.5, 0.75]


def test_another_method_is_the_same_job_and_other_terms_are_not(graph):
    def job(links, **changes):
        return replace(links, provenance=replace(links.provenance, **changes))

    job(mappings("Arm", "Elbow"), terms=("x", "y")).write(graph)
    job(mappings("Arm"), terms=("z",)).write(graph)
    job(mappings(), terms=("y", "x"), method="other").write(graph)
    assert matched(graph) == ["b#Arm"]
    job(mappings(), terms=("z",)).write(graph)
    assert matched(graph) == []


def test_ontologies_without_iris_are_told_apart_by_their_namespaces(graph):
    for name, target in ("Arm", B), ("Arm", "http://example.org/c#"), ("Elbow", B):
        links = mappings(name, target=target)
        replace(links, provenance=replace(links.provenance, source="", target="")).write(graph)
    assert matched(graph) == ["b#Elbow", "c#Arm"]


def test_a_triple_that_was_there_is_neither_claimed_nor_removed(graph):
    graph.add(ARM)
    mappings("Arm").write(graph)
    assert (None, OWL.annotatedSource, None) not in graph
    mappings().write(graph)
    assert ARM in graph


def comment_on_our_axiom(graph):
    graph.add((axiom_of(graph, "Arm"), RDFS.comment, Literal("checked")))


def change_the_confidence(graph):
    graph.set((axiom_of(graph, "Arm"), CONFIDENCE, Literal(1.0)))


def annotate_our_annotation(graph):
    graph.add((BNode(), OWL.annotatedSource, axiom_of(graph, "Arm")))


def add_an_axiom(graph, roles=(OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)):
    node = BNode()
    for role, term in (*zip(roles, ARM, strict=True), (RDFS.comment, Literal("checked"))):
        graph.add((node, role, term))


def reify(graph):
    add_an_axiom(graph, (RDF.subject, RDF.predicate, RDF.object))


def correct_the_target(graph):
    graph.set((*ARM[:2], URIRef(B + "Limb")))
    graph.set((axiom_of(graph, "Arm"), OWL.annotatedTarget, URIRef(B + "Limb")))


@pytest.mark.parametrize(
    "edit",
    [
        comment_on_our_axiom,
        change_the_confidence,
        annotate_our_annotation,
        add_an_axiom,
        reify,
        correct_the_target,
    ],
)
def test_what_a_curator_has_touched_stays(graph, edit):
    mappings("Arm").write(graph)
    edit(graph)
    edited = set(graph)
    for links in mappings("Arm"), mappings("Arm", score=0.1), mappings():
        links.write(graph)
        assert set(graph) == edited


@given(
    st.lists(
        st.tuples(
            st.sampled_from("bc"), st.sets(st.sampled_from("pqrs")), st.floats(0, 1), st.booleans()
        ),
        max_size=5,
    )
)
def test_a_graph_holds_the_last_result_of_each_job(history):
    def claims(runs):
        graph = rdflib.Graph()
        for target, names, score, logical in runs:
            mappings(*names, target=f"http://{target}/", score=score).write(graph, logical=logical)
        return {t for t in graph if t[2] not in (OWL.AnnotationProperty, OWL.Class)}

    assert claims(history) == claims({run[0]: run for run in history}.values())


def test_an_equivalence_counts_in_either_direction(graph):
    graph.add((ARM[2], OWL.equivalentClass, ARM[0]))
    mappings("Arm").write(graph, logical=True)
    assert matched(graph, OWL.equivalentClass) == ["a#Arm"]


@pytest.mark.parametrize(
    "triple",
    [
        (SKOS.exactMatch, RDF.type, OWL.ObjectProperty),
        (URIRef(A[:-1]), OWL.imports, URIRef("http://www.w3.org/2004/02/skos/core")),
    ],
)
def test_an_object_property_is_not_declared_again(graph, triple):
    mappings("Arm").write(graph.add(triple))
    assert ARM in graph
    assert (SKOS.exactMatch, RDF.type, OWL.AnnotationProperty) not in graph


def test_links_of_a_newer_version_are_refused(graph):
    add_an_axiom(graph)
    graph.add((axiom_of(graph, "Arm"), URIRef("urn:ontorank:job"), URIRef("urn:ontorank:v2:job:0")))
    with pytest.raises(OntorankError, match="newer"):
        mappings("Elbow").write(graph)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_dataset_is_written_in_its_default_graph():
    dataset = rdflib.Dataset()
    mappings("Arm").write(dataset)
    dataset.graph(URIRef("urn:theirs")).add(ARM)
    mappings().write(dataset)
    assert [quad[3] for quad in dataset.quads((*ARM, None))] == [URIRef("urn:theirs")]


@pytest.mark.parametrize("into_world", [False, True])
@pytest.mark.parametrize("logical", [False, True])
def test_owlready2_keeps_the_links_in_its_store(graph, tmp_path, into_world, logical):
    owlready2 = need_module("owlready2")
    graph.serialize(tmp_path / "a.owl", format="xml")
    for names in ("Arm", "Elbow"), ("Arm", "Wrist"), ("Arm", "Wrist"):
        world = owlready2.World(filename=str(tmp_path / "store.sqlite3"))
        ontology = world.ontologies.get(A) or world.get_ontology(str(tmp_path / "a.owl")).load()
        classes = ontology.Arm, ontology.Elbow, ontology.Wrist
        assert all(isinstance(c.equivalent_to, list) for c in classes)  # fills owlready2's cache
        links = mappings(*names, score=0.123456789)
        links.write(world if into_world else ontology, logical=logical)
        values = [c.equivalent_to if logical else c.exactMatch for c in classes]
        found = [getattr(value, "iri", value) for each in values for value in each]
        assert found == [B + name for name in names]
        assert len(list(world.as_rdflib_graph().subjects(RDF.type, OWL.Axiom))) == 2
        world.save()
        world.close()


def test_a_read_only_store_is_said(tmp_path):
    owlready2 = need_module("owlready2")
    world = owlready2.World(filename=str(tmp_path / "store.sqlite3"))
    world.save()
    world.close()
    world = owlready2.World(filename=str(tmp_path / "store.sqlite3"), read_only=True)
    with pytest.raises(OntorankError, match="readonly"):
        mappings("Arm").write(world)
    with pytest.raises(OntorankError, match="cannot write to a ThingClass"):
        mappings("Arm").write(owlready2.Thing)


def test_an_unknown_target_is_refused():
    with pytest.raises(OntorankError, match="cannot write to a dict"):
        mappings("Arm").write({})


def test_links_of_the_first_release_are_still_ours():
    graph = rdflib.Graph().parse(
        data=f"""PREFIX owl: <{OWL}> PREFIX skos: <{SKOS}> PREFIX : <https://w3id.org/sssom/>
        <{A}Arm> skos:exactMatch <{B}Arm> .
        [] a owl:Axiom ; owl:annotatedSource <{A}Arm> ; owl:annotatedProperty skos:exactMatch ;
            owl:annotatedTarget <{B}Arm> ; :confidence 7.5e-1 ; :similarity_measure "test" ;
            :mapping_justification <https://w3id.org/semapv/vocab/CompositeMatching> ;
            :mapping_tool "ontorank" ; :mapping_tool_version "0.1.0" ;
            <urn:ontorank:job> <urn:ontorank:v1:job:f3e55eabc988aea90f10b8fa> ;
            <urn:ontorank:checksum> "dc95d70e-73f1ecca787521b6cd8ee503" ."""
    )
    mappings().write(graph)
    assert len(graph) == 0
