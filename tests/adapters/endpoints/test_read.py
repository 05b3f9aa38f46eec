import re
from itertools import count

import pytest
import requests
from SPARQLWrapper import SPARQLWrapper
from werkzeug import Response

from ontorank import load
from ontorank.adapters.endpoints import read as endpoint_pages
from ontorank.adapters.errors import InputError, ServiceError
from ontorank.adapters.runtime.files import read_bytes
from ontorank.ontologies import BUNDLED
from tests import sparql_servers as servers
from tests.needs import need
from tests.sample_links import mappings

PREFIXES = """
@prefix : <http://example.org/t#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
AWKWARD = (
    PREFIXES
    + r"""
:Knie rdfs:label "Knie \"ä\"\t\\ 膝 🦵\nzwei"@de-CH ; a owl:Class .
<http://example.org/t#é> rdfs:subClassOf :Knie ; owl:deprecated true .
[ owl:intersectionOf ( :Knie [ owl:onProperty :of ; owl:someValuesFrom :Leg ] ) ]
    owl:equivalentClass :LegKnee .
[] a owl:AllDisjointClasses ; owl:members ( :Knie :Leg :Arm ) .
:Leg owl:equivalentClass :Arm .
[] a owl:Axiom ; <urn:ontorank:job> <urn:ontorank:v1:job:0> ; owl:annotatedSource :Leg ;
    owl:annotatedProperty owl:equivalentClass ; owl:annotatedTarget :Arm .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
:Arm oio:hasExactSynonym "UL" . :ada a :Arm ; :born 1815 ; :home [ :city "London" ] .
[] a owl:Axiom ; owl:annotatedSource :Arm ; owl:annotatedProperty oio:hasExactSynonym ;
    owl:annotatedTarget "UL" ; oio:hasSynonymType :ABBREVIATION .
:Limb rdfs:subClassOf [ owl:intersectionOf ( [ owl:unionOf ( :Leg [ owl:unionOf ( :Arm ) ] ) ] ) ] .
"""
)


def large(size):
    """More labels, and more triples in restrictions, than Virtuoso puts in one reply."""
    lines = [f':c{n} a owl:Class ; rdfs:label "class {n}" .' for n in range(size)]
    lines += [
        f":c{n} rdfs:subClassOf [ owl:onProperty :p{n % 7} ; owl:someValuesFrom :c{n // 2} ] ."
        for n in range(1, size // 2)
    ]
    return PREFIXES + "\n".join(lines)


def from_text(turtle, tmp_path):
    (tmp_path / "file.ttl").write_text(turtle, encoding="utf-8")
    return load(tmp_path / "file.ttl")


@pytest.fixture(scope="module")
def oxigraph():
    need(servers.OXIGRAPH, "Oxigraph's server")
    with servers.oxigraph() as store:
        store.add("urn:robot", BUNDLED["humanoid-a"].read_bytes())
        store.add("urn:other", BUNDLED["humanoid-b"].read_bytes())
        yield store


@pytest.fixture(scope="module")
def virtuoso():
    need(servers.VIRTUOSO, "Virtuoso")
    with servers.virtuoso() as store:
        store.add("urn:robot", BUNDLED["humanoid-a"].read_bytes())
        assert load(store.url) == load("humanoid-a"), "its own graphs are no part of the ontology"
        store.add("urn:other", BUNDLED["humanoid-b"].read_bytes())
        yield store


@pytest.fixture(params=["oxigraph", "virtuoso"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("name", ["awkward", "large"])
def test_an_endpoint_gives_what_the_file_gives(store, name, tmp_path):
    turtle = AWKWARD if name == "awkward" else large(10_500)
    store.add(f"urn:{name}", turtle.encode())
    assert load(f"{store.url}#graph=urn:{name}") == from_text(turtle, tmp_path)


@pytest.mark.parametrize("name", ["protege/pizza-rdfxml.owl", "go/small/go-nucleus.owl"])
def test_real_ontologies(store, shared, name, monkeypatch):
    monkeypatch.setattr(endpoint_pages, "PAGE_TRIPLES", 400)
    store.add(f"urn:{name}", servers.as_ntriples(read_bytes(shared / "data" / name)))
    ontology = load(f"{store.url}#graph=urn:{name}", imports="none")
    assert ontology == load(shared / "data" / name, imports="none")


def test_graphs_are_merged_and_a_triple_in_both_counts_once(store, tmp_path):
    halves = [PREFIXES + f":a a owl:Class . :{name} rdfs:subClassOf :a ." for name in "bc"]
    for number, half in enumerate(halves):
        store.add(f"urn:half{number}", half.encode())
    merged = load(f"{store.url}#graph=urn:half0&graph=urn:half1")
    assert merged == from_text("".join(halves), tmp_path)


def test_a_graph_that_is_missing_or_not_chosen_is_said_with_the_choices(store):
    with pytest.raises(InputError, match=r"has no graph urn:robt; it has .*urn:robot"):
        load(f"{store.url}#graph=urn:robot&graph=urn:robt")
    with pytest.raises(InputError, match=r"add #graph=IRI .*urn:other, .*urn:robot"):
        load(store.url)


def test_the_default_graph_comes_before_the_only_named_one():
    need(servers.OXIGRAPH, "Oxigraph's server")
    with servers.oxigraph() as store:
        with pytest.raises(InputError, match="holds no triples"):
            load(store.url)
        store.add("urn:robot", BUNDLED["humanoid-a"].read_bytes())
        assert load(store.url) == load("humanoid-a")
        mappings("Arm").write(f"{store.url}#graph=urn:links")
        assert load(store.url) == load("humanoid-a"), "a graph of results is no second ontology"
        store.add("urn:links", BUNDLED["humanoid-b"].read_bytes())
        with pytest.raises(InputError, match="choose a graph"):
            load(store.url)
        store.add(None, BUNDLED["humanoid-b"].read_bytes())
        assert load(store.url) == load("humanoid-b")


def capping(most, status=200):
    """Cuts replies in silence, and numbers the blank nodes of each reply from 0."""

    def meddle(request, forward):
        reply = forward()
        if "CONSTRUCT" not in request.form["query"]:
            rows = reply.json
            del rows["results"]["bindings"][max(most, 1) :]
            return Response(reply.json_module.dumps(rows), mimetype=reply.mimetype)
        lines = reply.get_data(as_text=True).splitlines(keepends=True)
        labels, fresh = {}, count()
        text = re.sub(
            r"_:\w+", lambda m: labels.setdefault(m[0], f"_:b{next(fresh)}"), "".join(lines[:most])
        )
        return Response(text, status if len(lines) > most else 200, mimetype=reply.mimetype)

    return meddle


@pytest.mark.parametrize(("most", "status"), [(30, 200), (100, 206)])
def test_a_cap_or_a_partial_reply_only_makes_the_pages_smaller(oxigraph, most, status):
    with servers.proxy(oxigraph, capping(most, status)) as url:
        assert load(f"{url}#graph=urn:robot") == load("humanoid-a")


@pytest.mark.parametrize("most", [0, 1])
def test_a_cap_that_no_page_fits_is_an_error(oxigraph, most):
    with (
        servers.proxy(oxigraph, capping(most)) as url,
        pytest.raises(ServiceError, match=r"gave \d+ of \d+ triples"),
    ):
        load(f"{url}#graph=urn:robot")


@pytest.mark.parametrize("switch", ["infer", "includeInferred"])
def test_a_reasoning_store_is_asked_for_the_asserted_triples(oxigraph, switch, tmp_path):
    asserted = PREFIXES + ":a rdfs:subClassOf :b . :b rdfs:subClassOf :c ."
    inferred = asserted + ":a rdfs:subClassOf :c ."
    oxigraph.add("urn:asserted", asserted.encode())
    oxigraph.add("urn:inferred", inferred.encode())

    def reasoning(request, _):
        query = request.form["query"]
        if request.values.get(switch) != "false":
            query = query.replace("urn:asserted", "urn:inferred")
        reply = requests.post(
            oxigraph.url, {"query": query}, headers={"Accept": request.headers["Accept"]}
        )
        return Response(reply.content, content_type=reply.headers["Content-Type"])

    with servers.proxy(oxigraph, reasoning) as url:
        assert load(f"{url}#graph=urn:asserted") == from_text(asserted, tmp_path)
        wrapper = SPARQLWrapper(url, defaultGraph="urn:asserted")
        wrapper.addParameter(switch, "true")
        assert load(wrapper) == from_text(inferred, tmp_path) != from_text(asserted, tmp_path)


def test_a_store_without_named_graphs_or_unknown_parameters_is_read():
    def strict(request, forward):
        request.get_data()  # kept for `forward`
        is_refused = "GRAPH" in request.form["query"] or len(request.form) > 1
        return Response("not supported", 400) if is_refused else forward()

    need(servers.OXIGRAPH, "Oxigraph's server")
    with servers.oxigraph() as store, servers.proxy(store, strict) as url:
        store.add(None, BUNDLED["humanoid-a"].read_bytes())
        assert load(url) == load("humanoid-a")


def test_commands_take_an_endpoint(oxigraph, cli):
    sides = (f"{oxigraph.url}#graph=urn:{name}" for name in ("robot", "other"))
    outcome = cli("align", *sides)
    assert outcome.status == 0
    assert outcome.out == cli("align", "humanoid-a", "humanoid-b").out
