from dataclasses import replace

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Literal, URIRef

from ontorank import OntorankError, align, genes, similar
from ontorank.adapters.links import Predicate, Verdict
from tests.needs import need_module
from tests.sample_links import SOURCE, A, B, link, links_of, mappings

CONFIDENCE = URIRef("https://w3id.org/sssom/confidence")
SCORE = URIRef("https://w3id.org/sssom/similarity_score")
SIMILAR = URIRef("urn:ontorank:similarTo")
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


def test_each_write_counts_what_it_did(graph):
    assert mappings("Arm", "Elbow").write(graph) == (2, 0, 0, 0)
    assert mappings("Arm", "Elbow").write(graph) == (0, 0, 0, 0)
    assert mappings("Arm", "Wrist", score=0.5).write(graph) == (1, 1, 1, 0)


def test_a_second_target_in_the_same_namespace_leaves_the_first_ones_links(graph):
    mappings("Arm", among=["Arm"]).write(graph)
    mappings("Elbow", among=["Elbow", "Wrist"]).write(graph)
    assert mappings(among=["Wrist"]).write(graph) == (0, 0, 0, 0)
    assert matched(graph) == ["b#Arm", "b#Elbow"]


def test_listed_pairs_decide_on_no_other_pair(graph):
    def scored(score, *pairs):
        return links_of(*(link(A + x, A + y, score, Predicate.SIMILAR) for x, y in pairs))

    scored(0.5, "pq", "ps").write(graph)
    assert scored(0.25, "pq", "rs").write(graph) == (1, 1, 0, 0)
    assert sorted(map(float, graph.objects(None, SCORE))) == [0.25, 0.25, 0.5]


def test_a_link_that_another_job_wrote_is_replaced_and_not_doubled(graph):
    def job(links, **changes):
        return replace(links, provenance=replace(links.provenance, **changes))

    job(mappings("Arm", "Elbow"), terms=("x", "y")).write(graph)
    assert job(mappings("Arm"), source="urn:renamed", method="m").write(graph) == (0, 1, 1, 0)
    assert len(list(graph.subjects(RDF.type, OWL.Axiom))) == 1


def test_an_accepted_link_outlives_runs_that_know_nothing_of_it(graph):
    mappings("Arm").write(graph)
    accepted = replace(mappings("Arm", score=1), verdicts=np.array([Verdict.ACCEPTED]))
    assert accepted.write(graph) == (0, 1, 0, 0)
    before = set(graph)
    assert mappings("Arm", score=0.1).write(graph) == (0, 0, 0, 0)
    assert mappings().write(graph) == (0, 0, 0, 1)
    assert set(graph) == before


def test_candidates_and_subsumptions_leave_each_other_and_the_mappings(graph):
    sides = "humanoid-a", "humanoid-b"
    align(*sides, subsumptions=True).write(graph)
    before = set(graph)
    assert (None, SKOS.broadMatch, None) in graph
    for links in align(*sides, top=2), align(*sides):
        assert links.write(graph).removed == 0
    assert before < set(graph)
    count = len(list(graph.objects(None, SIMILAR)))
    assert align(*sides, top=1).write(graph).removed == count - len(align(*sides, top=1)) > 0


def test_a_terms_neighbours_replace_its_own_alone(graph):
    similar("go-excerpt", ["DNA repair", "nucleus"], top=3).write(graph)
    assert similar("go-excerpt", "nucleus", top=1).write(graph).removed == 2
    assert len(list(graph.objects(None, SIMILAR))) == 4


def test_other_genes_and_other_aspects_keep_their_links(graph, tmp_path):
    def write(names, **options):
        rows = (f"{name}\t{term}\n" for name in names for term in ("GO:0006281", "GO:0005634"))
        (tmp_path / "genes.tsv").write_text(
            "gene\tterm\nother\tGO:0008150\nother\tGO:0005575\n" + "".join(rows)
        )
        return genes("go-excerpt", tmp_path / "genes.tsv", measure="simgic", **options).write(graph)

    assert write(["g1", "g2"]) == (2, 0, 0, 0)
    assert write(["h1", "h2"]) == (2, 0, 0, 0)
    assert write(["g1", "g2"], aspect="BP") == (2, 0, 0, 0)
    assert write(["g1", "g2"], aspect="CC") == (2, 0, 0, 0)
    assert write(["g1", "g2"], aspect="BP") == (0, 0, 0, 0)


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
def test_a_graph_holds_the_last_result_for_each_target_and_predicate(history):
    def claims(runs):
        graph = rdflib.Graph()
        for target, names, score, logical in runs:
            mappings(*names, target=f"http://{target}/", score=score).write(graph, logical=logical)
        return {t for t in graph if t[2] not in (OWL.AnnotationProperty, OWL.Class)}

    assert claims(history) == claims({(run[0], run[3]): run for run in history}.values())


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
