"""`ontorank serve` and `ontorank melt`, called as MELT and other stores call them."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest
import requests
from rdflib import Graph
from werkzeug import Response

import ontorank
from ontorank.adapters.readers.locations import local_path
from ontorank.ontologies import BUNDLED
from ontorank.web.matcher import MatchService
from ontorank.web.queries import QueryService
from ontorank.web.server import Server
from tests import sparql_servers
from tests.needs import need

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

FILES = {"source": BUNDLED["humanoid-a"], "target": BUNDLED["humanoid-b"]}
UPLOADS = {name: path.read_bytes() for name, path in FILES.items()}
ADDRESSES = {name: f"file:{path}" for name, path in FILES.items()}  # as Java spells them
SCORE = '<urn:ontorank:similarity>(obo:GO_0006281, obo:GO_0006302, "lin")'
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def alignment(*pairs):
    cells = "".join(
        f'<map><Cell><entity1 rdf:resource="{a}"/><entity2 rdf:resource="{b}"/>'
        "<relation>=</relation><measure>1.0</measure></Cell></map>"
        for a, b in pairs
    )
    space = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
    return f'<rdf:RDF xmlns="{space}" xmlns:rdf="{RDF}"><Alignment>{cells}</Alignment></rdf:RDF>'


def pairs_in(xml):
    return [
        tuple(cell.find(f"{{*}}entity{n}").get(f"{{{RDF}}}resource") for n in "12")
        for cell in ElementTree.fromstring(xml).findall(".//{*}Cell")
    ]


@pytest.fixture(scope="module")
def expected():
    return ontorank.align("humanoid-a", "humanoid-b").pairs()


@pytest.fixture(scope="module")
def url():
    command = [sys.executable, "-m", "ontorank", "serve", "go-excerpt", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[1].removesuffix("/match")
        finally:
            process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 0


@contextmanager
def serving(route):
    with Server({("POST", "/"): route, ("GET", "/"): route}, max_bytes=1 << 20) as server:
        yield server.url


@pytest.fixture
def bystander():
    """A server that gives an ontology, and the requests that reached it."""
    seen = []
    with serving(lambda request: seen.append(request.path) or Response(UPLOADS["target"])) as url:
        yield f"{url}/", seen


def test_uploads_in_chunks_give_the_alignment(url, expected):
    files = UPLOADS | {"inputAlignment": alignment(), "parameters": "{}"}
    form = requests.Request("POST", url, files=files).prepare()
    headers = {"Content-Type": form.headers["Content-Type"]}
    reply = requests.post(f"{url}/match", iter([form.body]), headers=headers)
    assert pairs_in(reply.content) == expected


def test_the_input_alignment_is_kept(url):
    pair = "http://example.org/humanoid-a#Steel", "http://example.org/humanoid-b#HB_0001"
    reply = requests.post(f"{url}/match", files=UPLOADS | {"inputAlignment": alignment(pair)})
    assert pair in pairs_in(reply.content)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"source": b"x"}, "the form has no target"),
        (UPLOADS | {"target": b"<html/>"}, "target: "),
        (UPLOADS | {"inputAlignment": alignment(("urn:a", "urn:b"))}, "inputAlignment: maps other"),
    ],
)
def test_a_bad_form_is_said_in_words(url, files, cause):
    reply = requests.post(f"{url}/match", files=files)
    assert (reply.status_code, reply.text[: len(cause)]) == (400, cause)


def test_by_default_no_path_or_url_is_opened(url, bystander, tmp_path):
    elsewhere, seen = bystander
    for target in ADDRESSES["target"], str(FILES["target"]), str(tmp_path / "none"), elsewhere:
        reply = requests.post(
            f"{url}/match", {"target": target}, files={"source": UPLOADS["source"]}
        )
        assert (reply.status_code, "--allow-" in reply.text) == (403, True)
    importer = f"""<urn:o> <http://www.w3.org/2002/07/owl#imports> <{elsewhere}>,
        <{FILES["target"].as_uri()}> ."""
    reply = requests.post(f"{url}/match", files=UPLOADS | {"target": importer})
    assert (reply.status_code, "holds no classes" in reply.text, seen) == (400, True, [])


def test_with_leave_addresses_give_the_address_of_the_alignment(expected, bystander, tmp_path):
    with serving(MatchService(tmp_path, [FILES["source"].parent], urls=True)) as url:
        for target in ADDRESSES["target"], bystander[0]:
            reply = requests.post(url, ADDRESSES | {"target": target})
            assert pairs_in(local_path(reply.text).read_bytes()) == expected


def test_relative_iris_follow_a_url_and_are_refused_in_an_upload(tmp_path):
    knee = "<#Knee> a <http://www.w3.org/2002/07/owl#Class> ."
    with (
        serving(lambda _: Response(knee)) as elsewhere,
        serving(MatchService(tmp_path, urls=True)) as url,
    ):
        named = requests.post(url, {"source": f"{elsewhere}/"}, files={"target": UPLOADS["target"]})
        uploaded = requests.post(url, files=UPLOADS | {"source": knee})
    assert [source for source, _ in pairs_in(named.content)] == [f"{elsewhere}/#Knee"]
    assert (uploaded.status_code, "@base" in uploaded.text) == (400, True)


def test_leave_for_a_folder_ends_at_its_edge(tmp_path):
    folder = tmp_path / "open"
    folder.mkdir()
    (tmp_path / "open-not.ttl").write_bytes(UPLOADS["source"])
    (folder / "link.ttl").symlink_to(FILES["source"])
    with serving(MatchService(tmp_path, [folder])) as url:
        for name in "link.ttl", "../open-not.ttl", "%2E%2E/open-not.ttl", "%00":
            address = f"{folder.as_uri()}/{name}"
            assert requests.post(url, {"source": address, "target": address}).status_code == 403


def test_the_command_prints_what_melt_collects(cli, tmp_path):
    for name in "ab":
        label = '<http://www.w3.org/2000/01/rdf-schema#label> "knee"'
        owl_class = "<http://www.w3.org/2002/07/owl#Class>"
        (tmp_path / f"{name} .ttl").write_text(f"<urn:{name}:膝> a {owl_class}; {label} .", "utf-8")
    outcome = cli("melt", *((tmp_path / f"{name} .ttl").as_uri() for name in "ab"))
    # MELT knows an alignment by its first line, and joins the others without line ends.
    first, *others = outcome.out.splitlines()
    assert first.startswith("<?xml") and outcome.out.isascii()
    assert pairs_in(f"{first}\n{''.join(others)}".encode()) == [("urn:a:膝", "urn:b:膝")]


def lin():
    return ontorank.similar(
        "go-excerpt", pairs=[("GO:0006281", "GO:0006302")], measure="lin"
    ).scores[0]


def test_each_way_to_send_a_query(url):
    query = f"SELECT ({SCORE} AS ?s) {{}}"
    direct = {"Content-Type": "application/sparql-query"}
    for reply in (
        requests.get(f"{url}/sparql", {"query": query}),
        requests.post(f"{url}/sparql", {"query": query}),
        requests.post(f"{url}/sparql", query, headers=direct),
    ):
        [row] = reply.json()["results"]["bindings"]
        assert float(row["s"]["value"]) == pytest.approx(lin())


def test_the_reply_is_in_the_format_asked_for(url):
    def ask(query, accept):
        return requests.post(f"{url}/sparql", {"query": query}, headers={"Accept": accept}).text

    pattern = "{ obo:GO_0006281 rdfs:label ?name }"
    assert ask(f"SELECT * {pattern}", "text/csv").splitlines() == ["name", "DNA repair"]
    assert "<boolean>true" in ask(f"ASK {pattern}", "application/sparql-results+xml")
    assert len(Graph().parse(data=ask(f"CONSTRUCT WHERE {pattern}", "*/*"), format="turtle")) == 1


@pytest.mark.parametrize(
    ("clause", "rows"),
    [
        ("FILTER(false)", 0),
        ("FILTER(0)", 0),
        ("FILTER(true)", 1),
        ("FILTER(?name = 'DNA repair')", 1),
        ("OPTIONAL { ?s ?p ?o FILTER(false) }", 1),
        ("VALUES ?name {}", 0),
        ("VALUES (?name ?other) {}", 0),
        ("VALUES () { () }", 1),
        ("VALUES ?name { 'DNA repair' }", 1),
    ],
)
def test_constant_filters_and_empty_values_mean_what_the_standard_says(url, clause, rows):
    query = f"SELECT ?name {{ obo:GO_0006281 rdfs:label ?name {clause} }}"
    assert (
        len(requests.get(f"{url}/sparql", {"query": query}).json()["results"]["bindings"]) == rows
    )


def test_another_store_calls_the_functions(url):
    need(sparql_servers.OXIGRAPH, "Oxigraph's server")
    query = f"""PREFIX obo: <http://purl.obolibrary.org/obo/>
        SELECT ?s {{ SERVICE <{url}/sparql> {{ BIND({SCORE} AS ?s) }} }}"""
    with sparql_servers.oxigraph() as store:
        reply = requests.post(store.url, {"query": query}, headers={"Accept": "text/csv"})
    assert float(reply.text.split()[1]) == pytest.approx(lin())


def test_the_server_is_an_endpoint_that_ontorank_reads():
    queries = QueryService(["humanoid-a"], timeout=60)
    with serving(queries) as url:
        assert ontorank.load(f"sparql+{url}") == ontorank.load("humanoid-a")


@pytest.mark.parametrize(
    ("field", "text", "status"),
    [
        ("query", "SELECT * { SERVICE <URL> { ?s ?p ?o } }", 403),
        ("query", "ASK { FILTER EXISTS { { SELECT * { service silent <URL> {} } } } }", 403),
        ("query", "SELECT (EXISTS { SERVICE <URL> {} } AS ?x) {}", 403),
        ("query", "SELECT * FROM <URL> { ?s ?p ?o }", 403),
        ("query", "CONSTRUCT FROM NAMED <URL> WHERE { ?s ?p ?o }", 403),
        ("query", "LOAD <URL>", 400),
        ("query", "CLEAR ALL", 400),
        ("query", "SELECT * { ?s unknown:p ?o }", 400),
        ("query", "ASK " + "{" * 2000 + "}" * 2000, 400),
        ("query", 'SELECT * { GRAPH <URL> { ?s ?p "SERVICE" } }', 200),
        ("update", "LOAD <URL>", 403),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_query_reaches_nothing_and_changes_nothing(url, bystander, field, text, status):
    elsewhere, seen = bystander
    reply = requests.post(f"{url}/sparql", {field: text.replace("URL", elsewhere)})
    assert (reply.status_code, seen) == (status, [])


def test_an_endless_query_is_stopped():
    with serving(QueryService(["humanoid-a"], timeout=0.2)) as url:
        query = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
        assert requests.post(url, {"query": query}).status_code == 503
