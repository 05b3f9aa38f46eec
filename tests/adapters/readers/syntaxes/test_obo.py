import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.iris.prefixes import Prefixes, contract_iri
from ontorank.adapters.iris.vocabulary import OWL
from ontorank.adapters.ontology import Kind, Scope
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.syntaxes.documents import as_document
from ontorank.adapters.readers.syntaxes.obo import read_whole_obo
from ontorank.adapters.readers.syntaxes.parsers import parse
from tests.syntax_samples import OBO, facts


def read(lines, header="ontology: t\n"):
    text = f"{header}[Term]\nid: T:1\n{lines}\n"
    return interpret(parse(as_document(text.encode(), "t.obo", "")), "t.obo", "OBO")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a ! comment", "a"),
        ('a {source="x"} ! comment', "a"),
        ("poly{ADP} {x} sugar", "poly{ADP} {x} sugar"),
        ("Yahoo! and !Kung", "Yahoo! and !Kung"),
        (r"a \! b\Wc \\n", r"a ! b c \n"),
        ('5" disk', '5" disk'),
    ],
)
def test_a_name_ends_at_a_comment_or_qualifiers(written, meant):
    assert read(f"name: {written}").names.of(0) == [meant]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), min_size=1))
def test_any_escaped_text_comes_back(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    expected = [text.strip()] if text.strip() else []
    assert read(f'def: "{escaped}" [A:1 "x"] ! y').definitions.of(0) == expected


def test_a_tag_in_capitals_is_read_and_a_stray_line_refused():
    assert read("Name: Arm").names.of(0) == ["Arm"]
    with pytest.raises(OntorankError, match="line 5 begins with no tag"):
        read("name: arm\n<<<<<<< HEAD")


@pytest.mark.parametrize(
    "line",
    ["is_a : T:2", "is_a: T:2! a", 'is_a: T:2{source="x"}', "is_a:\xa0T:2", "\ufeffis_a: T:2"],
)
def test_a_line_as_people_type_it(line):
    assert facts(read(line)) == {("parent", "T_1", "T_2")}


def test_a_no_break_space_separates_as_a_space_does():
    ontology = read("name: arm ! a limb\nrelationship: r T:2 ! leg".replace(" ", "\xa0"))
    assert (ontology.names.of(0), facts(ontology)) == (["arm"], {("some", "T_1", "r", "T_2")})


def test_quotation_marks_left_unescaped_are_text():
    ontology = read('def: "the "big" one" [A:1 "x"]\nsynonym: "5" disk" EXACT [] ! "y"')
    assert ontology.definitions.of(0) == ['the "big" one']
    assert (ontology.names.of(0), ontology.names.scope[0]) == (['5" disk'], Scope.EXACT)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("name: upper\nlimb", "5 begins with no tag"),
        ("name: upper\nextremities of man", "5 begins with no tag"),
        ("[ Term ]\nid: T:2", "4 begins with no tag"),
        ('def: "in two\nparts: one" []', "4 needs text within two straight quotes"),
        ('synonym: "a" []\nsynonym: leg EXACT []', "5 needs text within two straight quotes"),
        ("synonym: “leg” EXACT []", "4 needs text within two straight quotes"),
        ("[Term]\nid: left arm", "5 needs one word"),
    ],
)
def test_a_line_that_would_be_misread_is_refused(lines, cause):
    with pytest.raises(OntorankError, match=f"line {cause}"):
        read(lines)


def test_synonyms_of_every_version():
    names = read(
        'synonym: "a" exact T []\nsynonym: "bb" []\nnarrow_synonym: "c" []\nsynonym:"d" BROAD'
    ).names
    assert names.text.tolist() == ["a", "bb", "c", "d"]
    assert names.scope.tolist() == [Scope.EXACT, Scope.RELATED, Scope.NARROW, Scope.BROAD]


def test_a_relation_is_named_by_its_xref():
    ontology = read(
        "relationship: part_of T:2\nrelationship: near T:2\n"
        "[Typedef]\nid: part_of\nxref: OBO_REL:part_of\nxref: BFO:0000050\nis_a: near"
    )
    assert sorted(ontology.iris[ontology.existentials[:, 1]]) == [
        OBO + "BFO_0000050",
        OBO + "t#near",
    ]
    assert ontology.kinds[ontology.index[OBO + "t#near"]] == Kind.OBJECT_PROPERTY


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('relationship: r T:2 {all_only="true"}', ["only T_1 r T_2"]),
        (
            'relationship: r T:2 {all_only="true", all_some="true"}',
            ["only T_1 r T_2", "some T_1 r T_2"],
        ),
        ('relationship: r T:2 {cardinality="0"}', []),
        ('relationship: r T:2 {gci_relation="p", gci_filler="T:3"}', []),
        ('is_a: T:2 {gci_relation="p", gci_filler="T:3"}', []),
        ('intersection_of: T:2 {source="x"} ! genus', ["parent T_1 T_2"]),
        ("union_of: T:2\nunion_of: T:3", ["union_member T_1 T_2", "union_member T_1 T_3"]),
        ("relationship: r T:2\n[Typedef]\nid: r\nis_metadata_tag: true", []),
        (
            "[Instance]\nid: T:8\ninstance_of: T:1\nrelationship: r T:9\n[Typedef]\nid: r",
            ["type T_8 T_1", "asserted T_8 r T_9"],
        ),
        ("[Term]\nid: T:1\nis_a: T:2\n[Unknown]\nname: x", ["parent T_1 T_2"]),
        ("is_a:\nrelationship:\nreplaced_by: ! none", []),
    ],
)
def test_tags_become_edges(lines, expected):
    assert facts(read(lines)) == {tuple(fact.split()) for fact in expected}


def test_the_axioms_in_the_header_are_read_but_its_prefixes_are_no_idspaces():
    axiom = r"SubClassOf(Annotation(rdfs:comment \"a ! b\") T:T_1 T:T_2)"
    axioms = rf"Prefix(T:=<{OBO}>)\nOntology(\n{axiom})"
    ontology = read("name: one", f"ontology: t\nowl-axioms: {axioms}\n")
    assert (ontology.iris.tolist(), ontology.prefixes) == ([OBO + "T_1", OBO + "T_2"], {})
    assert facts(ontology) == {("parent", "T_1", "T_2")}


@pytest.mark.parametrize(
    ("axioms", "cause"), [("Ontology(Klass())", "not valid"), ("Ontology" + "(" * 999, "limit")]
)
def test_axioms_that_cannot_be_read_are_left_out_with_a_warning(axioms, cause):
    with pytest.warns(OntorankWarning, match=f"t.obo: its owl-axioms header .*{cause}"):
        assert read("name: one", f"owl-axioms: {axioms}\n").labels.tolist() == ["one"]


@pytest.mark.parametrize(
    ("qualifier", "equivalences"),
    [('source="x"', 1), ('all_only="true"', 0), ('minCardinality="2"', 0)],
)
def test_a_definition_is_stated_for_queries_only_where_it_is_true(qualifier, equivalences):
    text = f"[Term]\nid: T:1\nintersection_of: T:2\nintersection_of: r T:3 {{{qualifier}}}\n"
    triples = read_whole_obo(as_document(text.encode(), "t.obo", ""))
    assert len(triples.pairs(OWL + "equivalentClass")) == equivalences


def test_the_header_gives_idspaces_and_the_default_namespace():
    header = "idspace: T http://example.org/t/\ndefault-namespace: all\n"
    ontology = read("[Term]\nid: T:2\nnamespace: own", header)
    assert ontology.iris.tolist() == ["http://example.org/t/1", "http://example.org/t/2"]
    assert ontology.namespaces.text.tolist() == ["all", "own"]


@pytest.mark.parametrize("lines", ["[Term]\nname: x", "[Term]\nid: T:2\nid: T:3"])
def test_a_stanza_needs_one_id(lines):
    with pytest.raises(OntorankError, match=r"t\.obo: .*line 4 needs one id"):
        read(lines)


@pytest.mark.parametrize(
    ("identifier", "iri"),
    [("GO:1", OBO + "GO_1"), ("KEGG_R:1", OBO + "KEGG_R_1"), ("A:b_c", OBO + "A_#b_c")],
)
def test_identifiers_and_iris(identifier, iri):
    assert (Prefixes({}).expand_obo(identifier), contract_iri(iri)) == (iri, identifier)
