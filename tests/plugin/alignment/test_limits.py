import pytest
import rdflib

import ontorank
from ontorank.alignment.aligner import rank
from ontorank.alignment.review.session import chance_of_error
from tests.sketch import short_pairs, sketch

CLASSES = "Device Camera<Device Pump<Device Lens Person Nurse<Person"
MORE = """
:Lens rdfs:subClassOf [ a owl:Restriction; owl:onProperty obo:BFO_0000050; owl:someValuesFrom :Camera ] .
:operates a owl:ObjectProperty; rdfs:domain :Person; rdfs:range :Device .
:weight a owl:DatatypeProperty .
:hubble a owl:NamedIndividual, :Camera .
:Nurse oio:hasOBONamespace "staff_member" .
"""  # noqa: E501
SOURCE, TARGET = "http://example.org/a#", "http://example.org/b#"


@pytest.fixture(scope="module")
def sides():
    return sketch("a", CLASSES, MORE), sketch("b", CLASSES, MORE)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"under": SOURCE + "Camera"}, "Camera Lens hubble"),
        ({"under": TARGET + "Person"}, "Person Nurse"),
        ({"under": ["pump", "nurse"]}, "Pump Nurse"),
        ({"under": [SOURCE + "Device", TARGET + "Pump"]}, "Pump"),
        ({"under": "camera", "kind": "class"}, "Camera Lens"),
        ({"kind": "property"}, "operates weight"),
        ({"kind": ["data-property", "individual"]}, "weight hubble"),
        ({"namespace": "Staff member"}, "Nurse"),
        ({"namespace": SOURCE + "P"}, "Pump Person"),
    ],
)
def test_only_entities_within_the_limits_are_mapped(sides, limits, expected):
    assert short_pairs(ontorank.align(*sides, **limits)) == {(n, n) for n in expected.split()}
    candidates = short_pairs(ontorank.align(*sides, top=3, **limits))
    assert {one for one, _ in candidates} >= set(expected.split())
    ranking = rank(*sides, **limits)
    asked = ranking.candidates.pairs[chance_of_error(ranking) > 0]
    assert ranking.candidates.task.is_wanted[asked].all()


def test_a_prefix_settles_which_namesake_is_meant():
    source = sketch("a", "Neuron")
    twins = "\n".join(f'obo:{p}_1 a owl:Class; rdfs:label "neuron" .' for p in ("CL", "CLO"))
    [link] = ontorank.align(source, sketch("b", turtle=twins), namespace="cl")
    assert link.object.endswith("/CL_1")


def test_a_stated_partner_outside_the_limits_still_rules_out_others():
    source = sketch("a", "Pump", f":Pump skos:exactMatch <{TARGET}Heart> .")
    target = sketch("b", "Heart Device Pump<Device")
    assert not len(ontorank.align(source, target, under=TARGET + "Device"))


def test_writing_a_branch_leaves_the_links_of_other_branches(sides):
    graph = rdflib.Graph()
    ontorank.align(*sides).write(graph)
    assert ontorank.align(*sides, under="person").write(graph).removed == 0


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--under", "camra", "near matches"),
        ("--namespace", "XYZ", "unknown namespace 'XYZ'; there are"),
        ("--kind", "thing", "none of class"),
    ],
)
def test_a_limit_that_names_nothing_is_refused(cli, option, value, words):
    done = cli("align", "humanoid-a", "humanoid-b", option, value)
    assert done.status == 1 and words in done.err and not done.out


def test_explain_says_when_a_term_is_outside_the_limits(cli):
    done = cli("explain", "humanoid-a", "humanoid-b", "camera", "--kind", "property")
    assert done.status == 1 and "outside the limits" in done.err
