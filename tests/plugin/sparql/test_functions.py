import gc
import subprocess
import sys
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, Dataset, Graph, Literal, Namespace, URIRef
from rdflib.graph import ReadOnlyGraphAggregate
from rdflib.plugins.sparql import CUSTOM_EVALS, prepareQuery

import ontorank
from ontorank.ontologies import BUNDLED
from ontorank.sparql import functions, knowledge
from tests.needs import need_module

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

A = Namespace("http://example.org/humanoid-a#")
B = Namespace("http://example.org/humanoid-b#")
PREFIXES = f"PREFIX o: <urn:ontorank:> PREFIX a: <{A}> PREFIX b: <{B}> "
PREPARED = prepareQuery(PREFIXES + 'SELECT (o:similarity(a:c3, a:c4, "wu-palmer") AS ?s) {}')
JOINTS = "?x rdfs:subClassOf a:RevoluteJoint . ?y rdfs:subClassOf a:Joint"


def robots(*names):
    graph = Graph()
    for name in names:
        graph.parse(BUNDLED[f"humanoid-{name}"])
    return graph


@pytest.fixture(scope="module")
def graph():
    return robots("a")


def rows(graph, query):
    found = graph.query(PREFIXES + query)
    return [tuple(None if term is None else term.toPython() for term in row) for row in found]


def value(graph, expression):
    [(result, _)] = rows(graph, f"SELECT ?v (1 AS ?one) {{ BIND({expression} AS ?v) }}")
    return result


@pytest.mark.parametrize("measure", [None, "wang", "resnik", "cosine"])
def test_similarity_is_that_of_the_library(graph, measure):
    call = f'o:similarity(?x, ?y, "{measure}")' if measure else "o:similarity(?x, ?y)"
    found = rows(graph, f"SELECT ?x ?y ({call} AS ?s) {{ {JOINTS} }}")
    expected = ontorank.similar(graph, pairs=[row[:2] for row in found], measure=measure)
    assert len(found) == 32
    assert [row[2] for row in found] == pytest.approx(expected.scores.tolist())


@pytest.mark.parametrize("call_cost", [-1000, 1000], ids=["those asked", "all entities"])
def test_relatedness_is_that_of_the_library(monkeypatch, call_cost):
    monkeypatch.setattr(knowledge, "_NODES_PER_CALL", call_cost)
    graph = robots("a")
    found = rows(graph, f"SELECT ?x ?y (o:relatedness(?x, ?y) AS ?s) {{ {JOINTS} }}")
    expected = ontorank.relate([row[:2] for row in found], ontology=graph)
    assert [row[2] for row in found] == pytest.approx(expected.scores.tolist())
    [words] = ontorank.relate([("coast", "forest")]).scores
    assert value(Graph(), 'o:relatedness("coast", "forest")') == pytest.approx(words)
    near, far = (value(graph, f'o:relatedness(a:Camera, "{w}")') for w in ("photograph", "cheese"))
    assert near > far


@pytest.mark.parametrize("call_cost", [0, -100])
def test_relatedness_goes_by_english_names(monkeypatch, call_cost):
    monkeypatch.setattr(knowledge, "_NODES_PER_CALL", call_cost)
    graph, bread, ache = Graph(), URIRef("urn:x:1"), URIRef("urn:x:2")
    for term, english, french in (bread, "bread", "pain"), (ache, "pain", "douleur"):
        graph.add((term, RDF.type, OWL.Class))
        graph.add((term, RDFS.label, Literal(english, lang="en")))
        graph.add((term, RDFS.label, Literal(french, lang="fr")))
    [expected] = ontorank.relate([(bread, ache)], ontology=graph).scores
    assert value(graph, f"o:relatedness(<{bread}>, <{ache}>)") == pytest.approx(expected)


def test_best_match_within_a_namespace_is_the_aligners():
    query = "SELECT ?x ?y { ?x a ?kind BIND(o:bestMatch(?x, b:) AS ?y) FILTER(BOUND(?y)) }"
    found = rows(robots("a", "b"), query)
    assert sorted(found) == sorted(ontorank.align("humanoid-a", "humanoid-b").pairs())


def test_best_match_alone_is_the_most_similar_term(graph):
    [nearest] = ontorank.similar(graph, ["knee joint"], top=1)
    assert value(graph, 'o:bestMatch("knee joint")') == nearest.object


@pytest.mark.parametrize(
    "call",
    [
        "o:similarity(a:Arm, a:None)",
        "o:similarity(a:Arm, ?unbound)",
        "o:similarity(a:Arm, 1/0)",
        "o:similarity(a:Arm, BNODE())",
        "o:relatedness(a:Arm, a:None)",
        'o:relatedness("qzxv", "coast")',
        "o:bestMatch(a:None)",
        "o:bestMatch(a:Arm, b:)",
    ],
)
def test_what_is_unknown_is_unbound_and_never_zero(graph, call):
    assert value(graph, call) is None
    assert value(Graph(), call) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('o:similarity(a:Arm, a:Leg, "linn")', "unknown measure"),
        ("o:similarity(a:Arm)", "takes 2 or 3 arguments"),
        ("o:simlarity(a:Arm, a:Leg)", "no function"),
    ],
)
def test_a_mistake_in_the_query_is_raised(graph, call, cause):
    with pytest.raises(ontorank.OntorankError, match=cause):
        value(graph, call)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?x { ROWS FILTER(SCORE > 0.5) }",
        "SELECT ?x { ROWS OPTIONAL { ?x a ?t FILTER(SCORE > 0.5) } FILTER(BOUND(?t)) }",
        "SELECT ?x { ROWS FILTER EXISTS { ?x a ?t FILTER(SCORE > 0.5) } }",
        "SELECT ?x { ROWS } GROUP BY ?x HAVING(MAX(SCORE) > 0.5)",
        "SELECT ?x { { SELECT ?x { ROWS } ORDER BY DESC(SCORE) LIMIT COUNT } }",
        "SELECT ?x { ROWS BIND(SCORE AS ?s) FILTER(?s > 0.5) }",
    ],
)
def test_a_function_may_stand_wherever_an_expression_may(graph, query):
    classes = [str(c) for c in graph.subjects(RDF.type, OWL.Class) if isinstance(c, URIRef)]
    scored = ontorank.similar(graph, pairs=[(c, str(A.Camera)) for c in classes], measure="lin")
    expected = sorted((link.subject,) for link in scored if link.score > 0.5)
    query = query.replace("ROWS", "?x a owl:Class FILTER(isIRI(?x))")
    query = query.replace("SCORE", 'o:similarity(?x, a:Camera, "lin")')
    assert sorted(rows(graph, query.replace("COUNT", str(len(expected))))) == expected != []


def test_an_update_may_call_a_function():
    graph = robots("a")
    graph.update(
        PREFIXES + "INSERT { a:Arm a:s ?s } WHERE { BIND(o:similarity(a:Arm, a:Arm) AS ?s) }"
    )
    assert graph.value(A.Arm, A.s).toPython() == value(robots("a"), "o:similarity(a:Arm, a:Arm)")


def test_pairs_are_scored_in_batches_and_the_graph_read_once(monkeypatch):
    graph, calls = robots("a"), []
    for owner, name in (knowledge, "load"), (knowledge.Knowledge, "similarity"):
        real = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *a, f=real, n=name, **k: calls.append(n) or f(*a, **k)
        )
    for _ in range(2):
        assert rows(graph, f"SELECT ?x {{ {JOINTS} FILTER(o:similarity(?x, ?y) >= 0) }}")
    assert calls == ["load", "similarity", "similarity"]


@pytest.mark.parametrize(
    "pattern",
    [
        "OPTIONAL { ?x rdfs:subClassOf ?y FILTER(SCORE > 0.5) } FILTER(BOUND(?y))",
        "OPTIONAL { ?x rdfs:subClassOf ?y BIND(SCORE AS ?s) } FILTER(?s > 0.5)",
        "{ ?x rdfs:subClassOf ?y FILTER(SCORE > 0.5) }",
        "?x rdfs:subClassOf ?y FILTER EXISTS { ?x a ?t FILTER(SCORE > 0.5) }",
        "OPTIONAL { ?x rdfs:subClassOf ?y FILTER EXISTS { ?x a ?t FILTER(SCORE > 0.5) } } "
        "FILTER(BOUND(?y))",
    ],
)
def test_a_pattern_matched_row_by_row_is_batched_too(graph, monkeypatch, pattern):
    real, sizes = knowledge.Knowledge.relatedness, []
    monkeypatch.setattr(
        knowledge.Knowledge, "relatedness", lambda *a: sizes.append(len(a[1])) or real(*a)
    )

    def found(pattern):
        query = f"SELECT ?x ?y {{ ?x a owl:Class . {pattern} }}"
        return sorted(rows(graph, query.replace("SCORE", "o:relatedness(?x, ?y)")))

    by_row = found(pattern)
    assert len(sizes) == 1
    assert by_row == found("?x rdfs:subClassOf ?y FILTER(SCORE > 0.5)") != []
    monkeypatch.setattr(functions, "_FIRST_BATCH", 2)
    monkeypatch.setattr(functions, "_LARGEST_BATCH", 30)
    assert found(pattern) == by_row


def test_an_aggregate_of_graphs_is_never_stale():
    graph = robots("a")
    both = ReadOnlyGraphAggregate([graph, Graph()])
    call = "o:similarity(a:Arm, a:Camera)"
    before = value(both, call)
    graph.set((A.Arm, RDFS.subClassOf, A.Camera))
    assert before < value(both, call) == value(graph, call)


@pytest.mark.parametrize("store", ["Memory", "SimpleMemory"])
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 3)), min_size=1, max_size=3))
def test_no_edit_leaves_a_stale_score(store, moves):
    graph = Graph(store)
    for n in range(1, 5):
        graph.add((A[f"c{n}"], RDFS.subClassOf, A.c0))
    list(graph.query(PREPARED))
    for child, parent in moves:
        graph.set((A[f"c{child}"], RDFS.subClassOf, A[f"c{parent % child}"]))
        [(score,)] = graph.query(PREPARED)
        fresh = ontorank.similar(graph, pairs=[("c3", "c4")], measure="wu-palmer")
        assert (len(graph), score.toPython()) == (4, pytest.approx(fresh.scores[0]))


def test_a_changed_label_is_seen():
    graph = robots("a")
    assert value(graph, 'o:similarity("pincer", a:Hand)') is None
    graph.set((A.Gripper, RDFS.label, Literal("pincer", lang="en")))
    assert value(graph, 'o:similarity("pincer", a:Hand)') > 0


def test_a_dataset_counts_whole_unless_from_chooses(graph):
    dataset = Dataset()
    for name in "ab":
        dataset.graph(URIRef(f"urn:{name}")).parse(BUNDLED[f"humanoid-{name}"])
    call = '(o:similarity(a:Arm, b:HB_0001, "cosine") AS ?s) (o:similarity(a:Arm, a:Leg) AS ?t)'
    assert None not in rows(dataset, f"SELECT {call} {{}}")[0]
    alone = value(graph, "o:similarity(a:Arm, a:Leg)")
    assert rows(dataset, f"SELECT {call} FROM <urn:a> {{}}") == [(None, alone)]


def test_owlready2s_graph(graph):
    world = need_module("owlready2").World()
    view = world.as_rdflib_graph()
    with world.get_ontology(str(A)):
        for triple in graph.triples((None, RDFS.subClassOf, None)):
            if isinstance(triple[2], URIRef):
                view.add(triple)
    call = 'o:similarity(a:Arm, a:Leg, "wu-palmer")'
    assert value(view, call) == value(graph, call)


def test_a_graph_is_not_kept_alive():
    graph = robots("a")
    value(graph, "o:similarity(a:Arm, a:Leg)")
    store = weakref.ref(graph.store)
    del graph
    gc.collect()
    assert store() is None


def test_other_queries_keep_their_results(graph, monkeypatch):
    query = """
        SELECT ?p (COUNT(?x) AS ?n) {
            ?x rdfs:subClassOf ?p OPTIONAL { ?x rdfs:comment ?c FILTER(STRLEN(?c) > 40) }
            BIND(xsd:string(?p) AS ?name) FILTER NOT EXISTS { ?p a owl:Restriction }
        } GROUP BY ?p ORDER BY ?p
    """
    with_plugin = rows(graph, query)
    monkeypatch.delitem(CUSTOM_EVALS, "ontorank")
    assert rows(graph, query) == with_plugin != []


def test_no_import_is_needed_and_other_queries_load_nothing():
    program = """
import sys, rdflib
graph = rdflib.Graph()
graph.add((rdflib.URIRef("urn:a"), rdflib.RDFS.subClassOf, rdflib.URIRef("urn:b")))
assert len(graph.query("SELECT * { ?s ?p ?o FILTER(isIRI(?s)) }")) == 1
assert "numpy" not in sys.modules
assert graph.query("ASK { FILTER(<urn:ontorank:similarity>(<urn:a>, <urn:a>) > 0) }").askAnswer
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_rdflibs_own_store_is_compared_without_listing_its_triples(monkeypatch):
    """This relies on a private name, and a release without it would make each query slow."""
    graph = Graph().parse(BUNDLED["humanoid-a"])
    known = knowledge.knowledge_of(graph)
    monkeypatch.setattr(graph.store, "triples", None)
    assert knowledge.knowledge_of(graph) is known
