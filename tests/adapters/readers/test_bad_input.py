"""Files that are odd, hostile or huge."""

import gzip
import subprocess
import sys

import pytest

from benchmarks.extreme_inputs import LARGE, PAST_THE_LIMITS
from ontorank import OntorankError, load
from tests.needs import need_module
from tests.syntax_samples import SAMPLES

_RDF_XML = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="urn:a" '
    'xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">{}</rdf:RDF>'
).format
_OWL_XML = (
    '<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:a">'
    '<Declaration><Class IRI="#A"/></Declaration>{}</Ontology>'
).format
_LABEL = (
    '<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>'
    "<IRI>#A</IRI>{}</AnnotationAssertion>"
).format


@pytest.fixture
def read(tmp_path):
    def write_and_load(content):
        path = tmp_path / "input.owl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path)

    return write_and_load


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (gzip.compress(b" \n"), "the file is empty"),
        ("# to do\n", "empty, but for comments"),
        ("\n<!doctype html><title>Sign in</title>", "a web page"),
        ('<?xml version="1.0"?><html lang="en"></html>', "a web page"),
        ("<Error><Code>AccessDenied</Code></Error>", "its root is <Error>"),
        ("404: Not Found", "it begins '404: Not Found'"),
        ("id\tlabel\n1\tarm\n", "not an ontology in a known syntax"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"PK\x03\x04\x14\x00", "zip archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not text"),
        (b"SQLite format 3\0" + bytes(100), "owlready2's store"),
        ('{"message": "Not Found"}', "holds no classes"),
        ('{"graphs": [{"nodes": [{"lbl": "x"}]}]}', "no 'id'"),
        ('{"graphs": [{"nodes": [3]}]}', "wrong type"),
        ("@prefix : <urn:a> .\n:a :b x:c .\n", "not valid Turtle: at line 2"),
        ("Ontology(\nDeclaration(Klass(<urn:a>)))", "line 2"),
        (_RDF_XML("\n<rdfs:Class></rdfs:Klass>"), "mismatched tag: line 2"),
        ('<a:b:Ontology c="d"/>', "not valid OWL/XML"),
        (_OWL_XML(_LABEL("<Literal>a<b/></Literal>")), "markup in a literal"),
        (_OWL_XML('<Declaration><Class abbreviatedIRI="x:B"/></Declaration>'), "prefix x:"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(OntorankError, match=rf"input\.owl: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    "element",
    [
        '<rdfs:Class rdf:ID="3D"><rdfs:label>arm</rdfs:label></rdfs:Class>',
        '<rdfs:Class rdfs:label="arm" rdf:ID="3D"><rdf:_1 rdf:nodeID="1"/></rdfs:Class>',
        '<rdfs:Class rdf:ID="3D"><rdfs:label rdf:parseType="Literal">a<rdf:b>r</rdf:b>m'
        "</rdfs:label></rdfs:Class>",
        '<rdfs:Class about="#3D" rdfs:label="arm"/>',
        '<rdfs:Class rdf:about="#3D"><rdfs:label>a<!-- <b> -->rm</rdfs:label></rdfs:Class>',
        '<rdfs:Class rdf:ID="3D" rdfs:label="arm"><rdf:_1 rdf:parseType="Literal"/></rdfs:Class>',
        '<rdfs:Class rdf:about="#3D" rdfs:label="arm"/>' + "<!-- <br> -->" * 300,
    ],
)
def test_rdf_xml_that_protege_opens(read, element):
    ontology = read(_RDF_XML(element))
    assert (ontology.iris.tolist(), ontology.labels.tolist()) == (["urn:a#3D"], ["arm"])


@pytest.mark.parametrize(
    ("axiom", "label"),
    [
        (_LABEL("<Literal>a<!-- b -->r<?c?>m</Literal>"), "arm"),
        (_LABEL('<Literal>its IRI="b" -> c</Literal>'), 'its IRI="b" -> c'),
        ('<SubClassOf><Class IRI="#A"/><Class abbreviatedIRI="owl:Thing"/></SubClassOf>', "A"),
        ("<DLSafeRule><Body/><Head/></DLSafeRule>", "A"),
    ],
)
def test_owl_xml_that_protege_opens(read, axiom, label):
    assert read(_OWL_XML(axiom)).labels.tolist() == [label]


def test_relative_iris_are_resolved_though_each_line_is_a_triple(read, tmp_path):
    ontology = read("<#A> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <#A> .\n")
    assert ontology.iris.tolist() == [(tmp_path / "input.owl").as_uri() + "#A"]


@pytest.mark.parametrize(
    "start", ["<s> <p> 1 .", "<s>\n<p> <o> .", "<s/> <p> <o/> .", "<s><p><o>."]
)
def test_turtle_that_begins_like_a_tag_is_not_xml(read, start):
    assert read(f"{start}\n{SAMPLES['Turtle']}") == read(SAMPLES["Turtle"])


def test_turtle_that_begins_and_ends_as_n_triples_does(read):
    filler = "<urn:a> <urn:b> <urn:c> .\n" * 3000
    assert read(filler + SAMPLES["Turtle"] + filler) == read(SAMPLES["Turtle"])


_CAPPED = """
import resource, sys
from pathlib import Path
from ontorank import OntorankError, load
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
for path in sys.argv[1:]:
    try:
        print(len(load(path)))
    except OntorankError as error:
        print(error)
"""


def capped_outcomes(cases, folder):
    """In a process of its own, since a parser that overflows its stack takes that with it."""
    need_module("resource")
    for number, (make, _) in enumerate(cases.values()):
        (folder / str(number)).write_bytes(make())
    command = [sys.executable, "-c", _CAPPED, *map(str, range(len(cases)))]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return dict(zip(cases, done.stdout.splitlines(), strict=True))


def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(tmp_path):
    for name, outcome in capped_outcomes(PAST_THE_LIMITS, tmp_path).items():
        assert PAST_THE_LIMITS[name][1] in outcome, name


def test_an_empty_literal_in_owl_xml_loads_within_a_cap_on_memory(tmp_path):
    cases = {
        tag: (_OWL_XML(_LABEL(tag)).encode, 1)
        for tag in ("<Literal/>", '<Literal xml:lang="en" />')
    }
    assert set(capped_outcomes(cases, tmp_path).values()) == {"1"}


def test_extreme_shapes_load_within_a_cap_on_memory_and_time(tmp_path):
    expected = {name: str(entities) for name, (_, entities) in LARGE.items()}
    assert capped_outcomes(LARGE, tmp_path) == expected
