"""What OWL and SKOS mean, whatever the syntax."""

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank import OntorankError, OntorankWarning, load
from ontorank.adapters.iris.vocabulary import LABEL, OBO_IN_OWL, OWL, SUBCLASS_OF, TYPE
from ontorank.adapters.ontology import Kind, Scope, local_name
from ontorank.adapters.readers.interpret import axioms
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.interpret.triples import Triples
from tests.syntax_samples import PREFIXES, facts


def read(turtle):
    return load(rdflib.Graph().parse(data=PREFIXES + turtle))


def kinds(ontology):
    return {local_name(i): Kind(int(k)) for i, k in zip(ontology.iris, ontology.kinds, strict=True)}


def names(ontology, name="A"):
    rows = ontology.names.rows_of(ontology.index[f"http://example.org/#{name}"])
    return list(zip(ontology.names.text[rows], ontology.names.scope[rows], strict=True))


def some(filler, on=":p", how="someValuesFrom"):
    return f"[ owl:onProperty {on} ; owl:{how} {filler} ]"


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (":A rdfs:subClassOf :A, owl:Thing, :B .", ["parent A B"]),
        (":A owl:equivalentClass :B .", ["equivalent A B", "equivalent B A"]),
        ("[ owl:intersectionOf (:B :C) ] owl:equivalentClass :A .", ["parent A B", "parent A C"]),
        (":A owl:intersectionOf (:B [ owl:intersectionOf (:C) ]) .", ["parent A B", "parent A C"]),
        (":A rdfs:subClassOf [ owl:unionOf (:B :C) ] .", ["union_member A B", "union_member A C"]),
        (f":A rdfs:subClassOf [ owl:unionOf (:B {some(':C')}) ] .", ["union_member A B"]),
        (
            ":A owl:disjointUnionOf (:B :C) .",
            ["union_member A B", "union_member A C", "disjoint B C", "disjoint C B"],
        ),
        ("[] a owl:AllDisjointClasses ; owl:members (:A :B) .", ["disjoint A B", "disjoint B A"]),
        (":A a owl:Class . :B a owl:Class . [] a owl:AllDifferent ; owl:members (:A :B) .", []),
        (":A rdfs:subClassOf [ owl:complementOf :B ] .", ["disjoint A B", "disjoint B A"]),
        (f":A rdfs:subClassOf {some(':B')} .", ["some A p B"]),
        (f":A rdfs:subClassOf {some(':B', how='allValuesFrom')} .", ["only A p B"]),
        (f":A rdfs:subClassOf {some(':i', how='hasValue')} .", ["some A p i"]),
        (f":A rdfs:subClassOf {some(some(':B'))} .", ["some A p Thing"]),
        (f":A rdfs:subClassOf {some(':B', on='[ owl:inverseOf :p ]')} .", []),
        (f":A rdfs:subClassOf {some(1, how='minCardinality')} .", ["some A p Thing"]),
        (f":A rdfs:subClassOf {some(0, how='minCardinality')} .", []),
        (f":A rdfs:subClassOf {some(1, how='maxCardinality')} .", []),
        (
            f":A rdfs:subClassOf {some(':B ; owl:qualifiedCardinality 2', how='onClass')} .",
            ["some A p B"],
        ),
        (f":A rdfs:subClassOf {some(':B ; owl:qualifiedCardinality 0', how='onClass')} .", []),
        (f"{some(':B')} rdfs:subClassOf :A .", []),
        (
            ":p rdfs:domain [ owl:unionOf (:A :B) ] ; rdfs:range xsd:int .",
            ["domain_member p A", "domain_member p B", "range p int"],
        ),
        (":p owl:inverseOf :q .", ["inverse p q", "inverse q p"]),
        (":a skos:broader :b . :b skos:narrower :c .", ["parent a b", "parent c b"]),
        (":a :of :b . :of rdfs:subPropertyOf skos:narrower .", ["parent b a", "asserted a of b"]),
        (":a <http://purl.org/iso25964/skos-thes#broaderGeneric> :b .", ["parent a b"]),
        (":i a :A ; :p :j . :j a :A .", ["type i A", "type j A", "asserted i p j"]),
        (":A a owl:Class ; :note :B . :B a owl:Class .", []),
    ],
)
def test_axioms_become_edges(turtle, expected):
    assert facts(read(turtle)) == {tuple(fact.split()) for fact in expected}


def test_kinds_are_as_declared_or_else_as_used():
    ontology = read("""
        :Both a owl:Class, owl:NamedIndividual ; rdfs:subClassOf :Undeclared .
        :age rdfs:range xsd:int . :years rdfs:subPropertyOf :size . :size a owl:DatatypeProperty .
        :knows a rdf:Property . :nick a rdf:Property . :ann a :Person ; :nick "A" .
        :Topic rdfs:subClassOf skos:Concept . :art a :Topic, owl:NamedIndividual .
        :scheme a skos:ConceptScheme, owl:NamedIndividual .
        oio:ObsoleteClass a owl:Class . rdfs:label a owl:AnnotationProperty .
    """)
    assert kinds(ontology) == {
        "Both": Kind.CLASS | Kind.INDIVIDUAL,
        **dict.fromkeys(["Undeclared", "Person", "Topic"], Kind.CLASS),
        **dict.fromkeys(["age", "years", "size", "nick"], Kind.DATA_PROPERTY),
        "knows": Kind.OBJECT_PROPERTY,
        "ann": Kind.INDIVIDUAL,
        "art": Kind.CONCEPT,
        "int": Kind.DATATYPE,
    }


_XL = "<http://www.w3.org/2008/05/skos-xl#{}>".format
_NCIT = "<http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#{}>".format


@pytest.mark.parametrize(
    ("turtle", "scope"),
    [
        (':A skos:prefLabel " x\\n" .', Scope.LABEL),
        (':A skos:altLabel "x" .', Scope.EXACT),
        (':A skos:hiddenLabel "x" .', Scope.RELATED),
        (
            f':A {_XL("prefLabel")} :l . :l a {_XL("Label")} ; {_XL("literalForm")} "x" .',
            Scope.LABEL,
        ),
        (':A oio:hasRelatedSynonym :s . :s a oio:Synonym ; rdfs:label "x" .', Scope.RELATED),
        (':A oio:hasNarrowSynonym [ rdfs:label "x" ] .', Scope.NARROW),
        (':A rdfs:label "x", "" ; oio:hasExactSynonym "x" .', Scope.LABEL),
        (
            ':A :title "x" . :title rdfs:subPropertyOf [ rdfs:subPropertyOf rdfs:label ] .',
            Scope.LABEL,
        ),
        (':A skos:altLabel "x" . skos:altLabel rdfs:subPropertyOf rdfs:label .', Scope.EXACT),
        (':A :Preferred_name "x" .', Scope.LABEL),
        (':A :P1 "x" . :P1 a owl:AnnotationProperty ; rdfs:label "FULL_SYN" .', Scope.EXACT),
        (f':A {_NCIT("P90")} "<n:term-name>x</n:term-name><n:source>y</n:source>" .', Scope.EXACT),
    ],
)
def test_names_come_from_many_properties(turtle, scope):
    ontology = read(":A a owl:Class . " + turtle)
    assert names(ontology) == [("x", scope)]
    assert not ontology.is_kind(Kind.INDIVIDUAL).any()


def test_no_name_is_invented():
    assert names(read(':A a owl:Class ; :fileName "a.png" ; rdfs:comment "Words." .')) == []


def test_english_comes_first():
    ontology = read(':A a owl:Class ; rdfs:label "Arm"@de, "upper limb"@EN-gb, "bras"@fr .')
    assert ontology.names.language.tolist() == ["en-gb", "de", "fr"]
    assert ontology.labels[0] == "upper limb"


def test_cross_references():
    ontology = read("""
        :A a owl:Class ; oio:hasDbXref "X:1", [ rdfs:label "X:2" ] ;
            skos:exactMatch obo:UBERON_3, <http://example.com/4> ; skos:broadMatch :B .
    """)
    assert ontology.xrefs.of(0) == ["X:1", "X:2", "UBERON:3", "http://example.com/4"]
    assert len(ontology) == 1


def test_ways_to_deprecate():
    ontology = read("""
        :A a owl:Class ; owl:deprecated "1"^^xsd:boolean . :B a owl:DeprecatedClass .
        :C rdfs:subClassOf oio:ObsoleteClass . :D a owl:Class ; owl:deprecated false .
        :Merged a owl:Class ; owl:deprecated true ; obo:IAO_0000231 obo:IAO_0000227 .
    """)
    assert ontology.deprecated.tolist() == [True, True, True, False]


def test_nothing_to_read_is_said_in_words():
    with pytest.raises(OntorankError, match="holds no classes"):
        read(": a owl:Ontology .")


def test_a_list_that_loops_ends():
    ontology = read(":A owl:unionOf _:a . _:a rdf:first :B ; rdf:rest _:b . _:b rdf:rest _:b .")
    assert facts(ontology) == {("union_member", "A", "B")}


def test_only_the_disjoint_groups_that_fit_are_kept(monkeypatch):
    monkeypatch.setattr(axioms, "MAX_DISJOINT_PAIRS", 4)
    group = "[] a owl:AllDisjointClasses ; owl:members ({}) .".format
    with pytest.warns(OntorankWarning, match="group of 3"):
        ontology = read(group(":A :B") + group(":C :D :E"))
    assert facts(ontology) == {("disjoint", "A", "B"), ("disjoint", "B", "A")}


@pytest.mark.parametrize("logical", [False, True])
@pytest.mark.parametrize("suffix", [".ttl", ".owl"])
def test_what_ontorank_wrote_does_not_come_back(tmp_path, logical, suffix):
    source, result = tmp_path / "source.ttl", tmp_path / f"result{suffix}"
    source.write_text(
        PREFIXES + ': a owl:Ontology . :Bare a owl:Class . :Knee a owl:Class ; rdfs:label "knee" ; '
        "skos:exactMatch <http://example.com/curated> ."
    )
    other = rdflib.Graph().parse(
        format="turtle",
        data=PREFIXES + "<http://b.org/#Bare> a owl:Class . <http://b.org/#Knee> a owl:Class .",
    )
    links = ontorank.align(source, other)
    assert len(links) == 2
    links.write(result, source=source, logical=logical)
    assert "b.org" in result.read_text()
    assert load(result) == load(source)
    assert load(result).xrefs.text.tolist() == ["http://example.com/curated"]


_NODES = st.sampled_from([f"urn:{name}" for name in "abcd"])
_TEXT_ROWS = st.tuples(
    _NODES,
    st.sampled_from([LABEL, OBO_IN_OWL + "hasExactSynonym", OBO_IN_OWL + "hasBroadSynonym"]),
    st.text("ab ", max_size=2),
    st.sampled_from(["", "en", "de", "DE"]),
)
_PARENT_ROWS = st.tuples(_NODES, st.just(SUBCLASS_OF), _NODES, st.none())


@given(st.lists(_TEXT_ROWS | _PARENT_ROWS, max_size=40), st.randoms())
def test_names_are_distinct_and_independent_of_the_order_of_triples(rows, random):
    rows += [(f"urn:{name}", TYPE, OWL + "Class", None) for name in "abcd"]
    ontology = interpret(Triples.from_rows(rows), "", "")
    assert ontology == interpret(Triples.from_rows(random.sample(rows * 2, 2 * len(rows))), "", "")

    closest = {}
    for subject, predicate, text, language in rows:
        if language is not None and text.strip():
            scope = 0 if predicate == LABEL else 1 if "Exact" in predicate else 4
            key = subject, text.strip(), language.lower()
            closest[key] = min(scope, closest.get(key, scope))
    got = ontology.names
    found = zip(ontology.iris[got.owner], got.text, got.language, got.scope, strict=True)
    assert sorted(found) == sorted((*key, scope) for key, scope in closest.items())


def test_definitions_that_are_equivalent_in_a_circle_all_belong_to_the_class():
    restrictions = "".join(f"_:{n} owl:onProperty :p ; owl:someValuesFrom :{n} . " for n in "XYZ")
    circle = "_:Y owl:equivalentClass _:X, _:Z . _:Z owl:equivalentClass _:X ."
    ontology = read(f":A owl:equivalentClass _:X . {restrictions} {circle}")
    assert facts(ontology) == {("some", "A", "p", filler) for filler in "XYZ"}
