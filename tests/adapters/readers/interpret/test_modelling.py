"""Plain properties, marked synonyms, retired terms, codes, values and mere mentions."""

import json

import pytest
import rdflib

from ontorank import load
from ontorank.adapters.iris.vocabulary import OBO, OWL, SKOS
from ontorank.adapters.ontology import NameMark, Scope, local_name
from tests.adapters.readers.interpret.test_interpret import names, read
from tests.syntax_samples import PREFIXES, facts

SCHEMA = "@prefix schema: <https://schema.org/> . @prefix dct: <http://purl.org/dc/terms/> .\n"
PROPERTY = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#Property>"


def chosen(ontology, flags):
    return [local_name(iri) for iri in ontology.iris[flags]]


def test_a_property_of_no_stated_kind_is_plain():
    ontology = read(f"""{SCHEMA}
        :born a {PROPERTY} ; schema:domainIncludes :Person .
        :knows a {PROPERTY}, owl:ObjectProperty .
        :age a owl:DatatypeProperty . :used rdfs:domain :Person .
    """)
    assert chosen(ontology, ontology.plain_property) == ["born", "used"]
    assert ("domain_member", "born", "Person") in facts(ontology)


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (":A a owl:Class ; schema:supersededBy :B .", ["A"]),
        (":A a owl:Class ; dct:isReplacedBy <http://elsewhere.org/B> .", ["A"]),
        (":A a owl:Class ; dct:isReplacedBy :A .", []),
        (':A a skos:Concept ; :hasStatus "Deprecated" .', ["A"]),
        (":A a skos:Concept ; :status <http://elsewhere.org/statusSuperseded> .", ["A"]),
        (':A a skos:Concept ; :status "not deprecated" .', []),
        (':A a owl:Class ; obo:NCIT_P310 "Retired_Concept" .', ["A"]),
        (":a a :B ; :deprecated true .", ["a"]),
        (
            ":A rdfs:subClassOf :C . :C rdfs:subClassOf :Obsolete_Class .",
            ["A", "C", "Obsolete_Class"],
        ),
        (':A rdfs:subClassOf :C . :C rdfs:label "deprecated terms" .', ["A", "C"]),
        (":p rdfs:subPropertyOf oio:ObsoleteProperty .", ["p"]),
        (":A rdfs:subClassOf :RetiredPerson .", []),
        (':athlete a :B ; :status "retired" ; :replacedBy :rookie . :rookie a :B .', []),
    ],
)
def test_a_vocabulary_retires_terms_in_its_own_way(turtle, expected):
    ontology = read(f"{SCHEMA} :B a owl:Class . {turtle}")
    assert chosen(ontology, ontology.deprecated) == expected


TYPED = {"ASD": OBO + "OMO_0003000", "hole": OBO + "x#DUBIOUS", "gap": OBO + "x#LAYPERSON"}
OBO_TEXT = """ontology: x
[Term]
id: X:1
name: septal defect
synonym: "ASD" EXACT OMO:0003000 []
synonym: "hole" EXACT DUBIOUS [PMID:1]
synonym: "gap" EXACT LAYPERSON []

[Term]
id: X:2
name: ASD
"""
TURTLE = f"""{PREFIXES} obo:X_2 a owl:Class ; rdfs:label "ASD" .
    obo:X_1 a owl:Class ; rdfs:label "septal defect" ; oio:hasExactSynonym "ASD", "hole", "gap" .
""" + "".join(
    f"""[] a owl:Axiom ; owl:annotatedSource obo:X_1 ; oio:hasSynonymType <{kind}> ;
        owl:annotatedProperty oio:hasExactSynonym ; owl:annotatedTarget "{text}" ."""
    for text, kind in TYPED.items()
)
SYNONYMS = [{"pred": "hasExactSynonym", "val": v, "synonymType": t} for v, t in TYPED.items()]
NODES = [
    {"id": OBO + "X_1", "type": "CLASS", "lbl": "septal defect", "meta": {"synonyms": SYNONYMS}},
    {"id": OBO + "X_2", "type": "CLASS", "lbl": "ASD"},
]


@pytest.mark.parametrize("text", [OBO_TEXT, TURTLE, json.dumps({"graphs": [{"nodes": NODES}]})])
def test_every_syntax_gives_the_marks_of_synonyms(tmp_path, text):
    (tmp_path / "x").write_text(text)
    ontology = load(tmp_path / "x")
    assert ontology.names.text.tolist() == ["septal defect", "ASD", "gap", "hole", "ASD"]
    assert ontology.names.marks.tolist() == [0, NameMark.ABBREVIATION, 0, NameMark.AMBIGUOUS, 0]
    assert ontology == load(rdflib.Graph().parse(data=TURTLE))


def test_a_property_or_the_label_of_a_type_marks_a_name():
    ontology = read("""
        :A a owl:Class ; :acronym "UN" ; skos:altLabel "union" . :t1 rdfs:label "Ambiguous" .
        [] owl:annotatedSource :A ; owl:annotatedTarget "union" ; oio:hasSynonymType :t1 .
    """)
    assert ontology.names.marks.tolist() == [NameMark.AMBIGUOUS, NameMark.ABBREVIATION]


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (':C12 a owl:Class ; rdfs:comment "Heat pump" .', ["Heat pump"]),
        (':C12 a owl:Class ; rdfs:label "HP" ; rdfs:comment "Heat pump." .', ["Heat pump"]),
        (':C12 a owl:Class ; rdfs:label "pump" ; rdfs:comment "Heat pump" .', []),
        (':C12 a owl:Class ; rdfs:comment "This is what moves heat" .', []),
        (':C12 rdfs:subClassOf :C1 ; rdfs:comment "Draft" . :C1 rdfs:comment "Draft" .', []),
    ],
)
def test_a_short_comment_names_a_code(turtle, expected):
    assert [text for text, scope in names(read(turtle), "C12") if scope == Scope.EXACT] == expected


@pytest.mark.parametrize(
    ("code", "comment", "names_it"),
    [
        ("R2D", "Boiler room", True),
        ("FBOI", "Federal Bureau of Investigation agents", True),
        ("DIN276Ref", "Matching cost group in DIN 276.", False),
        ("TV", "Device to receive television broadcasting", False),
    ],
)
def test_among_described_entities_a_long_comment_must_spell_the_code_out(code, comment, names_it):
    coded = f':C12 a owl:Class ; rdfs:label "{code}" ; rdfs:comment "{comment}" .'
    described = ':Pump a owl:Class ; rdfs:comment "Machine for moving fluids" .'
    synonym = comment.rstrip("."), Scope.EXACT
    assert (synonym in names(read(coded + described), "C12")) == names_it
    assert synonym in names(read(coded), "C12")


def test_individuals_keep_their_values():
    ontology = read("""
        :ada a :Person ; :born 1815 ; :page <http://elsewhere.org/ada> ; :knows :bob ;
            :address [ :city "London" ] ; rdfs:label "Ada"@en, "Ada"@fr .
        :bob a :Person . :Person :note "no individual" .
    """)
    values = ontology.values
    assert set(values.owner) == {ontology.index["http://example.org/#ada"]}
    paths = ["/".join(map(local_name, predicate.split())) for predicate in values.predicate]
    assert list(zip(paths, values.text, strict=True)) == [
        ("address/city", "London"),
        ("born", "1815"),
        ("page", "http://elsewhere.org/ada"),
        ("label", "Ada"),
        ("label", "Ada"),
    ]


def test_matches_and_differences_keep_their_predicates():
    matches = read("""
        :a a :C ; skos:broadMatch <urn:x> .
        [] a owl:AllDifferent ; owl:distinctMembers (:a <urn:y>) .
    """).matches
    assert list(zip(matches.predicate, matches.text, strict=True)) == [
        (OWL + "differentFrom", "urn:y"),
        (SKOS + "broadMatch", "urn:x"),
    ]


def test_only_other_vocabularies_terms_count_as_mentioned():
    ontology = read("""
        :Nation rdfs:subClassOf :Bare, <http://third.org/Agent> ;
            owl:equivalentClass <http://third.org/Country> .
        obo:X_1 a owl:Class ; rdfs:label "described" ; rdfs:subClassOf obo:X_2, obo:BFO_1 .
    """)
    assert chosen(ontology, ontology.only_mentioned) == ["BFO_1", "Agent", "Country"]
    assert not read(":A a owl:Class . :B a owl:Class .").only_mentioned.any()
