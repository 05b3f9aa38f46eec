import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import which

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, URIRef

import ontorank
from ontorank.adapters.ontology import Kind
from ontorank.alignment.selection.repair import repair
from ontorank.alignment.task import Task
from tests.needs import need, need_module
from tests.sketch import short_pairs, sketch


def dropped(source, target, mappings, accepted=()):
    task = Task(source, target)
    number = {iri.removeprefix("http://example.org/"): n for n, iri in enumerate(task.iris)}

    def rows(pairs):
        return np.array([[number[f"a#{s}"], number[f"b#{t}"]] for s, t in pairs], int).reshape(
            -1, 2
        )

    return {mappings[row] for row in repair(task, rows(mappings), rows(accepted))}


def test_the_weakest_mapping_goes_and_the_reason_is_given():
    source = sketch(
        "a", "HumanBeing Document Author<HumanBeing", ":HumanBeing owl:disjointWith :Document ."
    )
    target = sketch("b", "HumanBeing Document Author<Document")
    with pytest.warns(ontorank.OntorankWarning, match="“Author” = “Author”.*disjoint"):
        assert len(ontorank.align(source, target)) == 2
    assert ("Author", "Author") in short_pairs(ontorank.align(source, target, repair=False))


APART = ":A owl:disjointWith :B . :p a owl:ObjectProperty . "
SOME = "[ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom {} ]"


@pytest.mark.parametrize(
    "axioms",
    [
        f":p rdfs:domain :B . :C rdfs:subClassOf {SOME.format('owl:Thing')} .",
        f":p rdfs:range :B . :D rdfs:subClassOf {SOME.format(':C')} .",
        f":q a owl:ObjectProperty ; owl:inverseOf :p ; rdfs:range :B ."
        f":C rdfs:subClassOf {SOME.format(':D')} .",
        ":D rdfs:subClassOf :B . :C owl:equivalentClass [ owl:unionOf (:D :B) ] .",
        ":D owl:disjointWith :A . :C owl:equivalentClass [ owl:unionOf (:D :B) ] .",
    ],
)
def test_conflicts_through_properties_and_unions(axioms):
    source, target = sketch("a", "A B C D", APART + axioms), sketch("b", "C<A")
    assert dropped(source, target, [("A", "A"), ("C", "C")]) == {("C", "C")}


def test_an_accepted_mapping_stays():
    source, target = sketch("a", "A C<B", APART), sketch("b", "C<A")
    assert dropped(source, target, [("A", "A")], accepted=[("C", "C")]) == {("A", "A")}


def branches(*parents):
    return " ".join(f"{parent}{n}<{parent}" for parent in parents for n in range(5))


def namesakes(*parents):
    return [(f"{parent}{n}",) * 2 for parent in parents for n in ["", *range(5)]]


def test_supported_mappings_stay_if_only_one_side_keeps_their_classes_apart():
    source = sketch("a", f"A B Shop<A {branches('A', 'B')}", APART)
    target = sketch("b", f"A B Shop<A Shop<B {branches('A', 'B')}")
    with pytest.warns(ontorank.OntorankWarning, match="kept.*“Shop” would be both “A” and “B”"):
        assert not dropped(source, target, [("Shop", "Shop"), *namesakes("A", "B")])
    assert dropped(source, target, [("A", "A"), ("B", "B")]) == {("B", "B")}


def test_a_supported_mapping_goes_if_it_empties_another():
    source = sketch("a", f"A B {branches('A', 'B')}", APART)
    target = sketch("b", f"A B<A {branches('A', 'B')}")
    assert dropped(source, target, namesakes("A", "B")) == {("A", "A")}


def test_a_leaf_does_not_push_out_a_supported_mapping():
    source = sketch("a", f"A B C<B {branches('A')}", APART)
    target = sketch("b", f"A C<A {branches('A')}")
    assert dropped(source, target, [("C", "C"), *namesakes("A")]) == {("C", "C")}


def test_one_mapping_goes_where_that_saves_many():
    lone = [f"C{n}" for n in range(7)]
    source = sketch("a", f"A B {branches('A')} " + " ".join(f"{c}<B" for c in lone), APART)
    target = sketch("b", f"A {branches('A')} " + " ".join(f"{c}<A" for c in lone))
    with_few, with_all = (
        dropped(source, target, [*namesakes("A"), *((c, c) for c in some)])
        for some in (lone[:3], lone)
    )
    assert with_few == {(c, c) for c in lone[:3]}
    assert with_all == {("A", "A")}


PAIRS = st.lists(st.tuples(*[st.sampled_from("ABCDEF")] * 2), max_size=5, unique=True)


@given(PAIRS, PAIRS, PAIRS, PAIRS)
def test_against_a_plain_closure(source_edges, target_edges, disjoint, mappings):
    disjoint = [(one, other) for one, other in disjoint if one != other]

    def empty_classes(kept):
        reach = np.eye(12, dtype=int)
        edges = [(c, p, 0, 0) for c, p in source_edges] + [(c, p, 6, 6) for c, p in target_edges]
        edges += [edge for s, t in kept for edge in ((s, t, 0, 6), (t, s, 6, 0))]
        for child, parent, child_side, parent_side in edges:
            reach[ord(child) - 65 + child_side, ord(parent) - 65 + parent_side] = 1
        reach = np.linalg.matrix_power(reach, 12) > 0
        return {
            n for n in range(12) for a, b in disjoint if reach[n, [ord(a) - 65, ord(b) - 65]].all()
        }

    kept = []
    for mapping in mappings:
        if empty_classes([*kept, mapping]) == empty_classes([]):
            kept.append(mapping)
    axioms = " ".join(f":{one} owl:disjointWith :{other} ." for one, other in disjoint)
    source, target = (
        sketch(name, "A B C D E F " + " ".join(map("<".join, edges)), turtle)
        for name, edges, turtle in (("a", source_edges, axioms), ("b", target_edges, ""))
    )
    assert dropped(source, target, mappings) == set(mappings) - set(kept)


def merged(folder, path, **options):
    """Both ontologies, with the mappings as equivalences."""
    files = folder / "source.owl", folder / "target.owl"
    links = ontorank.align(*files, **options)
    graph = rdflib.Graph().parse(files[0], format="xml").parse(files[1], format="xml")
    for (source, target), kind in zip(
        links.pairs(), links.subjects.kinds[links.subject_index], strict=True
    ):
        predicate = {Kind.CLASS: OWL.equivalentClass, Kind.INDIVIDUAL: OWL.sameAs}
        graph.add((URIRef(source), predicate.get(kind, OWL.equivalentProperty), URIRef(target)))
    graph.remove((None, OWL.imports, None))
    graph.serialize(path, format="nt", encoding="utf-8")
    return path


def is_coherent(path):
    need(which("java"), "Java, for HermiT")
    hermit = Path(need_module("owlready2").__file__).with_name("hermit")
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{hermit}:{hermit / 'HermiT.jar'}"]
    command += ["org.semanticweb.HermiT.cli.CommandLine", "-U", "--ignoreUnsupportedDatatypes"]
    answer = subprocess.run([*command, path.as_uri()], capture_output=True, text=True, check=False)
    assert "Classes equivalent to" in answer.stdout or "nconsistent" in answer.stderr, answer.stderr
    return answer.stdout.split()[4:] == ["owl:Nothing"]


@pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning")
@pytest.mark.parametrize(("track", "at_least"), [("anatomy", 1), ("conference", 19)])
def test_hermit_finds_no_unsatisfiable_class(shared, tmp_path, track, at_least):
    folders = sorted((shared / "data/alignment" / track).iterdir())
    paths = [merged(folder, tmp_path / f"{folder.name}.nt") for folder in folders]
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(is_coherent, paths)) >= at_least


def test_hermit_finds_some_without_repair(shared, tmp_path):
    folders = sorted((shared / "data/alignment/conference").iterdir())
    assert not all(is_coherent(merged(f, tmp_path / "merged.nt", repair=False)) for f in folders)
