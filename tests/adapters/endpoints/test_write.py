from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import requests
from werkzeug import Response

from ontorank.adapters.endpoints import write as endpoint
from ontorank.adapters.endpoints.write import check_endpoint, write_endpoint
from ontorank.adapters.errors import OntorankError, OutputError
from ontorank.adapters.iris.link_vocabulary import OWL
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.ontology import Kind
from tests import sparql_servers as servers
from tests.needs import need
from tests.sample_links import having_seen, of_kind

MATCH = "http://www.w3.org/2004/02/skos/core#exactMatch"
SOURCE = "http://www.w3.org/2002/07/owl#annotatedSource"
NOT_THE_SERVERS = 'STRSTARTS(STR(?g), "urn:")'
_names = count()


def links(numbers, target="urn:b", method="test", subject="urn:a{}", among=range(905)):
    rows = [
        Link(
            subject.format(n),
            Predicate.EXACT_MATCH,
            f"{target}{n}",
            1 / (n + 3),
            "",
            "",
            Verdict.NONE,
        )
        for n in numbers
    ]
    found = Links.from_rows(rows, Provenance("align", method, "urn:a", target))
    return having_seen(found, map(subject.format, among), [f"{target}{n}" for n in among])


def content(store, graph):
    return {quad[1:] for quad in store.quads(f"?g = <{graph}>")}


def matches(store, graph):
    return sorted(o for _, p, o in content(store, graph) if p == MATCH)


@pytest.fixture(scope="module")
def oxigraph():
    need(servers.OXIGRAPH, "Oxigraph's server")
    with servers.oxigraph() as store:
        yield store


@pytest.fixture(scope="module")
def virtuoso():
    need(servers.VIRTUOSO, "Virtuoso")
    with servers.virtuoso() as store:
        yield store


@pytest.fixture(params=["oxigraph", "virtuoso"])
def store(request, monkeypatch):
    for name, value in zip(("USER", "PASSWORD"), servers.VIRTUOSO_LOGIN, strict=True):
        monkeypatch.setenv(f"ONTORANK_SPARQL_{name}", value)
    return request.getfixturevalue(request.param)


@pytest.fixture
def graph():
    return f"urn:result{next(_names)}"


@pytest.mark.parametrize("service", ["url", "graph_store"])
def test_writing_again_replaces_the_job_and_nothing_else(store, service, graph):
    target = f"{getattr(store, service)}#graph={graph}"
    store.add(f"{graph}-theirs", f"<urn:a1> <{MATCH}> <urn:b1> .".encode())
    others = store.quads(NOT_THE_SERVERS)
    write_endpoint(links([1, 2]), target)
    write_endpoint(links([1], target="urn:c"), target)
    once = content(store, graph)
    write_endpoint(links([1, 2]), target)
    assert content(store, graph) == once
    write_endpoint(links([2, 3]), target)
    assert matches(store, graph) == ["urn:b2", "urn:b3", "urn:c1"]
    write_endpoint(links([1, 2]), target)
    assert store.quads(NOT_THE_SERVERS) == others | {(graph, *triple) for triple in once}


@pytest.mark.parametrize("with_update", [True, False])
def test_only_links_that_are_decided_again_go(oxigraph, graph, with_update):
    accepted = replace(links([1]), verdicts=np.array([Verdict.ACCEPTED]))
    runs = accepted, links([2, 3]), links([7], among=[7]), links([3, 4], method="m", among=range(5))
    meddle = (lambda _, forward: forward()) if with_update else graph_store_alone
    with servers.proxy(oxigraph, meddle) as url:
        target = f"{url.replace('query', 'store')}#graph={graph}"
        counts = [write_endpoint(run, target)[1] for run in runs]
    assert counts == [(1, 0, 0, 0), (2, 0, 0, 1), (1, 0, 0, 0), (1, 1, 1, 1)]
    assert matches(oxigraph, graph) == ["urn:b1", "urn:b3", "urn:b4", "urn:b7"]


def test_a_result_past_the_servers_limits(store, graph):
    target = f"{store.url}#graph={graph}"
    write_endpoint(links(range(900)), target)
    write_endpoint(links(range(895, 905)), target)
    write_endpoint(links(range(895, 905)), f"{target}-fresh")
    assert content(store, graph) == content(store, f"{graph}-fresh")
    assert len(matches(store, graph)) == 10


def test_each_job_has_a_graph_of_its_own_by_default(store):
    first, second = (write_endpoint(links([1], target=t), store.url)[0] for t in ("urn:x", "urn:y"))
    assert (matches(store, first), matches(store, second)) == (["urn:x1"], ["urn:y1"])


def test_a_graph_of_someone_elses_is_refused(store, graph):
    store.add(graph, b"<urn:a> a <urn:b> .")
    before = store.quads(NOT_THE_SERVERS)
    for attempt in check_endpoint, lambda target: write_endpoint(links([1]), target):
        with pytest.raises(OutputError, match="triples that ontorank did not write"):
            attempt(f"{store.url}#graph={graph}")
    assert store.quads(NOT_THE_SERVERS) == before


def test_what_a_curator_added_stays(store, graph):
    target = f"{store.url}#graph={graph}"
    write_endpoint(links([1, 2]), target)
    axiom = next(s for s, p, o in content(store, graph) if (p, o) == (SOURCE, "urn:a1"))
    store.add(graph, f'<{axiom}> <urn:note> "checked" . [] <urn:note> "mine" .'.encode())
    write_endpoint(links([3]), target)
    assert matches(store, graph) == ["urn:b1", "urn:b3"]
    assert {o for _, p, o in content(store, graph) if p == "urn:note"} == {"checked", "mine"}


def test_text_and_iris_stay_data(store, graph):
    text = 'x" } } ; DROP ALL ; # \\u0022 \\ é 膝'
    before = store.quads(NOT_THE_SERVERS)
    for _ in range(2):
        write_endpoint(
            links([1], method=text, subject="urn:é> }} {}"), f"{store.url}#graph={graph}"
        )
    assert (text in {o for _, _, o in content(store, graph)}, matches(store, graph)) == (
        True,
        ["urn:b1"],
    )
    assert {quad[0] for quad in store.quads(NOT_THE_SERVERS) - before} == {graph}
    assert before <= store.quads(NOT_THE_SERVERS)


@pytest.mark.parametrize("service", ["query", "store"])
def test_a_write_cut_off_after_any_request_is_all_or_nothing(oxigraph, graph, service, monkeypatch):
    monkeypatch.setattr(endpoint, "_TRIPLES_PER_UPDATE", 25)
    monkeypatch.setattr(endpoint, "_TRIPLES_PER_UPLOAD", 25)
    direct = f"{oxigraph.url}#graph={graph}"
    write_endpoint(links([2, 3, 4]), direct)
    new = oxigraph.quads()
    write_endpoint(links([1, 2]), direct)
    old = content(oxigraph, graph)
    outcomes = set()

    def meddle(request, forward):
        nonlocal left
        left -= request.path != "/query"
        return forward() if left >= 0 else Response("gone", 410)

    with servers.proxy(oxigraph, meddle) as url:
        for allowed in count():
            left = allowed
            try:
                write_endpoint(links([2, 3, 4]), f"{url.replace('query', service)}#graph={graph}")
                break
            except OntorankError:
                outcomes.add(frozenset(content(oxigraph, graph)))
            write_endpoint(links([2, 3, 4]), direct)
            assert oxigraph.quads() == new
            write_endpoint(links([1, 2]), direct)
    assert outcomes == {frozenset(old), frozenset(q[1:] for q in new if q[0] == graph)}


def test_requests_that_arrive_twice_do_no_harm(oxigraph, graph):
    write_endpoint(links([1]), f"{oxigraph.url}#graph={graph}")
    with servers.proxy(oxigraph, lambda _, forward: forward() and forward()) as url:
        write_endpoint(links([2]), f"{url}#graph={graph}")
    assert matches(oxigraph, graph) == ["urn:b2"]


@pytest.mark.parametrize("lost", ["INSERT DATA", "DELETE {"])
def test_an_update_that_the_server_drops_in_silence_is_noticed(oxigraph, graph, lost):
    def meddle(request, forward):
        return Response() if lost in request.form.get("update", "") else forward()

    write_endpoint(links([1]), f"{oxigraph.url}#graph={graph}")
    with (
        servers.proxy(oxigraph, meddle) as url,
        pytest.raises(OntorankError, match=r"staged|whole"),
    ):
        write_endpoint(links([2]), f"{url}#graph={graph}")
    assert matches(oxigraph, graph) == ["urn:b1"]


def graph_store_alone(request, forward):
    return forward() if request.path == "/store" else Response("no such service", 404)


@pytest.mark.parametrize("logical", [False, True])
def test_the_graph_store_protocol_alone_is_enough(oxigraph, graph, logical):
    methods = []

    def meddle(request, forward):
        methods.append(request.method)
        return graph_store_alone(request, forward)

    first, second = (of_kind(links(numbers), Kind.CLASS) for numbers in ([1, 2], [2, 3]))
    write_endpoint(second, f"{oxigraph.url}#graph={graph}-by-update", logical)
    others = oxigraph.quads()
    with servers.proxy(oxigraph, meddle) as url:
        for result in first, second, second:
            methods.clear()
            write_endpoint(result, f"{url.replace('query', 'store')}#graph={graph}", logical)
    assert methods.count("PUT") == 1, "only the empty one that checks access"
    expected = {(graph, *triple) for triple in content(oxigraph, f"{graph}-by-update")}
    assert oxigraph.quads() == others | expected


@pytest.mark.parametrize("theirs", ["<urn:a1> a <urn:Checked> .", "<urn:x> a owl:Class ."])
def test_a_shared_graph_is_never_replaced_whole(oxigraph, graph, theirs):
    write_endpoint(links([1]), f"{oxigraph.url}#graph={graph}")
    oxigraph.add(graph, f"@prefix owl: <{OWL}> . {theirs}".encode())
    before = oxigraph.quads()
    with (
        servers.proxy(oxigraph, graph_store_alone) as url,
        pytest.raises(OutputError, match="only be replaced whole"),
    ):
        write_endpoint(links([2]), f"{url.replace('query', 'store')}#graph={graph}")
    assert oxigraph.quads() == before


@pytest.mark.parametrize("broken", ["staging", "result"])
def test_a_rerun_completes_a_put_of_which_the_server_kept_a_part(oxigraph, graph, broken):
    def meddle(request, forward):
        if request.method == "PUT" and broken in request.args["graph"]:
            part = b"".join(request.get_data().splitlines(keepends=True)[:15])
            headers = {"Content-Type": "text/turtle"}
            requests.put(oxigraph.graph_store, part, params=request.args, headers=headers)
            return Response()
        return graph_store_alone(request, forward)

    def write(numbers, meddle):
        with servers.proxy(oxigraph, meddle) as url:
            write_endpoint(links(numbers), f"{url.replace('query', 'store')}#graph={graph}")

    write([2, 3], graph_store_alone)
    new = oxigraph.quads()
    write([1], graph_store_alone)
    with pytest.raises(OntorankError, match="kept 15 of"):
        write([2, 3], meddle)
    assert oxigraph.quads() != new
    assert (matches(oxigraph, graph) == ["urn:b1"]) == (broken == "staging")
    write([2, 3], graph_store_alone)
    assert oxigraph.quads() == new


def test_a_server_that_ignores_the_graphs_name_is_only_read(oxigraph):
    methods = []

    def meddle(request, _):
        methods.append(request.method)
        return Response("<urn:a> a <urn:b> .", mimetype="text/turtle")

    with servers.proxy(oxigraph, meddle) as url, pytest.raises(OutputError, match="apart"):
        write_endpoint(links([1]), url.replace("query", "store"))
    assert methods == ["GET"]


def test_missing_credentials_are_said_before_the_work(virtuoso):
    with pytest.raises(OutputError, match=r"401.*ONTORANK_SPARQL_USER"):
        check_endpoint(virtuoso.url)


def test_into_on_the_command_line(virtuoso, graph, cli):
    url = virtuoso.url.replace("//", "//{}:{}@".format(*virtuoso.login))
    outcome = cli("align", "humanoid-a", "humanoid-b", "--into", f"{url}#graph={graph}")
    assert outcome.status == 0
    rows = cli("align", "humanoid-a", "humanoid-b").out.splitlines()[1:]
    assert len(matches(virtuoso, graph)) == len(rows) > 0
    assert "dba:" not in outcome.out + outcome.err + str(content(virtuoso, graph))
