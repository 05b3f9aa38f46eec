import lzma
import subprocess
import sys

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, URIRef

from benchmarks.harness import ROOT
from ontorank import OntorankError, OntorankWarning, load
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Kind, Relation, Scope
from ontorank.adapters.readers.load import load_all
from tests.syntax_samples import facts

pytestmark = pytest.mark.filterwarnings("ignore::ontorank.OntorankWarning")


def count(ontology, kind):
    return ontology.is_kind(kind).sum()


def test_pizza_is_the_same_in_six_syntaxes(shared):
    first, *others = pizzas = load_all(sorted((shared / "data/protege").iterdir()))
    assert len({pizza.syntax for pizza in pizzas}) == 6
    assert all(other == first for other in others)
    kinds = Kind.CLASS, Kind.OBJECT_PROPERTY, Kind.INDIVIDUAL
    assert [count(first, kind) for kind in kinds] == [99, 8, 5]
    assert ("parent", "CheeseyPizza", "Pizza") in facts(first)


def test_go_is_the_same_as_obo_and_as_rdf_xml(shared):
    obo, owl = load_all(shared / f"data/go/go-basic-2026-03-25.{end}.xz" for end in ("obo", "owl"))
    assert obo == owl
    text = lzma.decompress((shared / "data/go/go-basic-2026-03-25.obo.xz").read_bytes())
    assert count(obo, Kind.CLASS) == text.count(b"\n[Term]\n")
    assert len(obo.edges[Relation.PARENT]) == text.count(b"\nis_a: ")
    assert len(obo.existentials) == text.count(b"\nrelationship: ")
    assert len(obo.alt_ids) == text.count(b"\nalt_id: ")
    assert obo.deprecated.sum() == text.count(b"\nis_obsolete: true")


@pytest.mark.parametrize("suffix", ["obo", "json", "ofn", "owl.ttl"])
def test_the_nucleus_files_agree_wherever_their_contents_do(shared, suffix):
    def about_classes(ontology):
        texts = ontology.names, ontology.definitions, ontology.xrefs, ontology.namespaces
        classes = ontology.is_kind(Kind.CLASS).nonzero()[0]
        return {ontology.iris[n]: [part.of(n) for part in texts] for n in classes}

    owl, other = (load(shared / f"data/go/small/go-nucleus.{end}") for end in ("owl", suffix))
    assert about_classes(other) == about_classes(owl)
    unsaid = ("disjoint", "union_member") if suffix == "json" else ()
    assert facts(other) == {fact for fact in facts(owl) if fact[0] not in unsaid}


def test_anatomy_against_rdflib(shared):
    path = shared / "data/alignment/anatomy/mouse-human/source.owl"
    graph, mouse = rdflib.Graph().parse(path), load(path)
    classes = {c for c in graph.subjects(RDF.type, OWL.Class) if "mouse.owl" in c}
    assert set(map(URIRef, mouse.iris[mouse.is_kind(Kind.CLASS)])) == classes
    synonym = URIRef("http://www.geneontology.org/formats/oboInOwl#hasRelatedSynonym")
    for term in classes:
        expected = graph.objects(term, RDFS.label | synonym / RDFS.label)
        assert set(mouse.names.of(mouse.index[str(term)])) == {name.strip() for name in expected}
    assert (mouse.names.scope == Scope.RELATED).sum() > 300
    assert load(graph) == mouse


def test_reading_imports_nothing_slow(shared):
    code = "import sys, ontorank; list(map(ontorank.load, sys.argv[1:])); print(*sys.modules)"
    paths = [*shared.glob("data/protege/*"), *shared.glob("data/go/small/go-nucleus.*")]
    paths.append(shared / "data/alignment/anatomy/mouse-human/source.owl")
    modules = subprocess.check_output([sys.executable, "-c", code, *paths], text=True).split()
    assert not {"numpy.ma", "scipy", "rdflib", "requests", "bs4"} & set(modules)


def test_the_awkward_inputs(shared):
    clean = load(shared / "inputs/clean.ttl")
    for path in (shared / "inputs/same").iterdir():
        ontology = load(path)
        assert [ontology.labels[ontology.index[iri]] for iri in clean.iris] == list(clean.labels)
        assert facts(ontology) >= facts(clean)
    for path in (shared / "inputs/refused").iterdir():
        with pytest.raises(OntorankError, match=path.name):
            load(path)


@pytest.mark.filterwarnings("error::ontorank.OntorankWarning")
def test_soma_and_cora_find_all_their_imports(shared):
    for path in (shared / "data/robots/cora").glob("*.owl"):
        assert len(load(path))
    soma = load(shared / "data/robots/soma/SOMA-ACT.owl")
    assert soma.imported[soma.index["http://www.ontologydesignpatterns.org/ont/dul/DUL.owl#Task"]]
    assert not soma.imported[soma.index["http://www.ease-crc.org/ont/SOMA.owl#Grasping"]]


def test_every_robot_file_loads(shared):
    paths = [*shared.glob("data/robots/*/*.owl"), *shared.glob("data/robots/urdf/*")]
    assert len(paths) > 30
    assert all(len(load(path)) for path in paths)


def test_pepper_has_named_joints_in_a_tree(shared):
    with pytest.warns(OntorankWarning, match="SOMA.owl"):
        pepper = load(shared / "data/robots/knowrob-srdl/pepper.owl")
    assert pepper.labels[pepper.index["http://knowrob.org/kb/pepper.owl#Pepper_Neck"]] == "Neck"
    assert facts(pepper) >= {
        ("asserted", "Pepper_HeadYaw", "succeedingLink", "Pepper_Neck"),
        ("type", "Pepper_HeadYaw", "RevoluteUrdfJoint"),
    }


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("pepper-nao", ["knowrob-srdl/pepper.owl", "urdf/nao.urdf"]),
        ("nao-romeo", ["urdf/nao.urdf", "urdf/romeo.urdf"]),
    ],
)
def test_the_robot_references_pair_real_parts_one_to_one(shared, name, files):
    reference = read_mappings(ROOT / f"benchmarks/references/{name}.sssom.tsv")
    sides = zip(*reference.equivalences().pairs(), strict=True)
    for iris, robot in zip(sides, load_all(shared / "data/robots" / f for f in files), strict=True):
        assert len(set(iris)) == len(iris) > 60
        assert set(iris) <= set(robot.iris[robot.is_kind(Kind.INDIVIDUAL)])
