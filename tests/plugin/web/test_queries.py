"""The served SPARQL: its results beside Oxigraph's, its errors, and its page."""

import pyoxigraph
import pytest
import requests

from ontorank.web.queries import QueryService
from ontorank.web.query_page import query_page_routes
from ontorank.web.server import Server
from tests.browser import NARROW
from tests.small_task import HOSTILE, SOURCE_IRI, write_small_task

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

PREFIXES = f"PREFIX : <{SOURCE_IRI}> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "


def serving(*sources):
    service = QueryService(list(map(str, sources)), timeout=60)
    routes = {**query_page_routes(service, ["s.ttl"]), ("POST", "/sparql"): service}
    return Server(routes, max_bytes=1 << 20)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_small_task(tmp_path_factory.mktemp("task"))[0]


@pytest.fixture(scope="module")
def url(source):
    with serving(source) as server:
        yield server.url


@pytest.mark.parametrize(
    "query",
    [
        "CONSTRUCT WHERE { ?s rdfs:subClassOf ?o } ORDER BY ?s LIMIT 2",
        "CONSTRUCT WHERE { ?s rdfs:subClassOf ?o; rdfs:label ?l . ?o rdfs:label ?m }",
        "CONSTRUCT WHERE { ?s rdfs:subClassOf ?o } VALUES ?o { :C0001 }",
        "CONSTRUCT WHERE {}",
        "CONSTRUCT {} WHERE { ?s ?p ?o }",
        "SELECT ?s { ?s ?p ?o } VALUES ?s {}",
        "SELECT ?s { ?s ?p ?o } VALUES (?s ?p) {}",
        "SELECT ?s { ?s a ?o } VALUES () {}",
        "SELECT * { ?s a ?o } VALUES () { () () }",
        "SELECT * { VALUES () { () () } ?s a ?o }",
        "SELECT ?s { { SELECT ?s { ?s a ?o } VALUES ?s {} } UNION { ?s rdfs:subClassOf :C0001 } }",
        "SELECT ?s { ?s a ?o FILTER NOT EXISTS { VALUES ?s {} } }",
        "SELECT (COUNT(*) AS ?n) { VALUES ?s {} }",
        "SELECT ?o (COUNT(*) AS ?n) { ?s :none ?o } GROUP BY ?o",
        "SELECT (COUNT(*) AS ?n) { ?s :none ?o }",
        "SELECT ?o { ?s rdfs:subClassOf ?o } GROUP BY ?o",
        "SELECT ?o (COUNT(*) AS ?n) { ?s rdfs:subClassOf ?o } GROUP BY ?o HAVING(COUNT(*) > 2)",
        "SELECT (COUNT(*) AS ?n) { SELECT ?o { ?s :none ?o } GROUP BY ?o }",
        "SELECT ?k (COUNT(?s) AS ?n) { ?s a ?o OPTIONAL { ?s :none ?k } } GROUP BY ?k",
    ],
)
def test_valid_queries_that_rdflib_gets_wrong_give_what_oxigraph_does(url, source, query):
    store = pyoxigraph.Store()
    store.load(path=source)
    expected = store.query(PREFIXES + query)
    reply = requests.post(f"{url}/sparql", {"query": query, "default-graph-uri": ""})
    assert reply.ok, reply.text
    if query.startswith("CONSTRUCT"):
        found = pyoxigraph.parse(reply.content, pyoxigraph.RdfFormat.N_TRIPLES)
        assert {quad.triple for quad in found} == set(expected)
    else:
        found = pyoxigraph.parse_query_results(reply.content, pyoxigraph.QueryResultsFormat.JSON)
        names = expected.variables
        rows = [sorted(str([row[n] for n in names]) for row in side) for side in (found, expected)]
        assert rows[0] == rows[1]


@pytest.mark.parametrize(
    ("query", "word", "advice"),
    [
        ("SELCT * { ?s ?p ?o }", "SELCT", "did you mean SELECT?"),
        ("SELECT * {\n\t?s ?p ?o .\n\tFILTR(?o > 1) }", "FILTR", "line 3, column 2"),
        ("SELECT * { ?s ?p ?o OPTIONAL { ?o ?q ?r FILTER(STRLN(?r) > 1) } }", "STRLN", "STRLEN?"),
        ('SELECT * { ?s ?p "\\u00e9" ?a ?b ?c }', "?a", "not expected"),
        ("SELECT * { ?s ?p ?o } LIMIT ten", "ten", "not expected"),
        ("SELECT * { ?s ?p ?o ", "", "ends too soon"),
        ("# rdsf: is wrong\nSELECT * { ?s rdsf:label ?o }", "rdsf:", "line 2, column 15"),
        ("SELECT (ontorank:similar(1, 2) AS ?s) {}", "similar", "no function"),
        ("SELECT (ontorank:similarity(:C0001, :C0002, 'linn') AS ?s) {}", "linn", "choose from"),
        ("SELECT * { ?s ?p ?o FILTER(REGEX(STR(?o), 'a(')) }", "a(", "regular expression"),
        ("INSERT DATA { :a :b :c }", "INSERT", "read-only"),
    ],
)
def test_an_error_points_at_its_word(url, query, word, advice):
    reply = requests.post(f"{url}/sparql", {"query": query})
    cause, line, marks = reply.text.splitlines()
    assert (reply.status_code, line[marks.index("^") : len(marks)].strip()) == (400, word)
    assert advice in cause


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        ("similarity('camra', :C0002)", "unknown term 'camra'; near matches: "),
        ("bestMatch(:C0099)", "C0099"),
        ("relatedness(:C0001, :β)", "\\u03b2"),
        ("bestMatch(:C0001, 'urn:none:')", "nothing was found"),
        ("similarity(:C0001, :C0002)", None),
    ],
)
def test_a_function_without_a_result_gives_a_hint(url, call, hint):
    reply = requests.post(f"{url}/sparql", {"query": f"SELECT (ontorank:{call} AS ?x) {{}}"})
    assert hint in reply.headers["Ontorank-Hint"] if hint else "Ontorank-Hint" not in reply.headers


def run(tab, query):
    tab.fill("#query", query)
    tab.click("#run")
    tab.wait("body[aria-busy=false]")


def test_the_page_shows_labels_hints_and_the_wrong_word(visit, url):
    with visit(f"{url}/", NARROW) as tab:
        run(tab, "SELECT ?s ?x { VALUES ?s { :C0006 } BIND(ontorank:bestMatch('camra') AS ?x) }")
        assert tab.texts("#list td") == [f"{HOSTILE} :C0006", "unbound"]
        assert "(camera)" in tab.text(".hint")
        assert tab.texts("img") == [] and tab.fits()
        run(tab, query := "SELECT * { ?s ?p '𝛽' FILTR(?s) }")
        assert tab.text("#message mark") == "FILTR"
        assert tab.get("#query", "selectionStart") == query.index("FILTR") + 1  # in UTF-16


def test_every_example_has_a_result(visit, url):
    with visit(f"{url}/") as tab:
        titles = tab.texts("#examples button")
        assert len(titles) == 5
        for title in titles:
            tab.click("#examples button", title)
            tab.wait("body[aria-busy=false]")
            assert tab.texts("#message p") == [], title
            assert tab.texts("#list td") and "unbound" not in tab.texts("#list td"), title
