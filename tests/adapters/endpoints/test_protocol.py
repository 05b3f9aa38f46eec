"""Addresses, credentials, redirects and retries, against small servers on loopback."""

import hashlib
import threading
import urllib.request
from contextlib import contextmanager

import pytest
from SPARQLWrapper import SPARQLWrapper
from werkzeug import Response

from ontorank.adapters.endpoints.address import Endpoint, as_endpoint
from ontorank.adapters.endpoints.protocol import Connection, iri_term
from ontorank.adapters.errors import InputError, ServiceError
from ontorank.adapters.runtime import http
from ontorank.web.server import Server

SECRET = "s3cr3t-w0rd"
SEVEN = '{"results": {"bindings": [{"n": {"type": "literal", "value": "7"}}]}}'


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(http, "ATTEMPTS", 2)
    monkeypatch.setitem(http.Client.__init__.__kwdefaults__, "first_wait", 0)


def seven(request=None):
    return Response(SEVEN, mimetype="application/sparql-results+json")


@contextmanager
def serving(answer):
    """A server's URL, and the Authorization header of each request that it gets."""
    seen = []

    def route(request):
        seen.append(request.headers.get("Authorization"))
        return answer(request)

    with Server({("POST", "/sparql"): route, ("GET", "/sparql"): route}, max_bytes=9999) as server:
        yield f"{server.url}/sparql", seen


def count(source):
    return Connection(as_endpoint(source)).count("?s ?p ?o")


def guarded(scheme):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def answer(request):
        given = request.authorization
        if given and given.type == scheme.lower():
            if scheme == "Digest":
                own = md5("me", "r", SECRET), "n", given.nc, given.cnonce, "auth"
                is_right = given.response == md5(*own, md5("POST", given.uri))
            else:
                is_right = SECRET in (given.token, given.password)
            if is_right:
                return seven()
        challenge = f'{scheme} realm="r", nonce="n", qop="auth"'
        return Response(status=401, headers={"WWW-Authenticate": challenge})

    return answer


def set_credentials(monkeypatch, scheme, secret=SECRET):
    if scheme != "Bearer":
        monkeypatch.setenv("ONTORANK_SPARQL_USER", "me")
    monkeypatch.setenv(f"ONTORANK_SPARQL_{'TOKEN' if scheme == 'Bearer' else 'PASSWORD'}", secret)


@pytest.mark.parametrize(
    ("text", "url", "graphs"),
    [
        ("http://example.org/ds/sparql", "http://example.org/ds/sparql", ()),
        ("HTTPS://example.org/query/", "https://example.org/query/", ()),
        ("http://example.org/repositories/go", "http://example.org/repositories/go", ()),
        ("sparql+http://example.org/ds", "http://example.org/ds", ()),
        ("http://u:p@example.org/sparql?key=k", "http://example.org/sparql", ()),
        ("http://example.org/ds?default-graph-uri=urn%3Aa", "http://example.org/ds", ("urn:a",)),
        (
            "http://example.org/ds#graph=http://example.org/a?b&c%20#&graph=<urn:d>",
            "http://example.org/ds",
            ("http://example.org/a?b&c%20#", "urn:d"),
        ),
    ],
)
def test_addresses_of_endpoints(text, url, graphs):
    endpoint = as_endpoint(text)
    assert (endpoint.url, endpoint.graphs) == (url, graphs)


@pytest.mark.parametrize(
    "text",
    [
        "sparql",
        "data/query",
        "http://example.org/go.owl",
        "http://example.org/ontology#",
        "http://example.org/repositories/go.owl",
        "http://example.org/sparql?query=DESCRIBE%20%3Curn:a%3E",
    ],
)
def test_addresses_of_files(text):
    assert as_endpoint(text) is None


@pytest.mark.parametrize("iri", ["urn:a> } DROP ALL #", "urn:a b", "urn:a\\u003E", "name", ""])
def test_a_graph_name_stays_data(iri):
    with pytest.raises(InputError, match="not an absolute IRI"):
        iri_term(iri)


@pytest.mark.parametrize("scheme", ["Basic", "Digest", "Bearer"])
def test_credentials_come_from_the_environment(monkeypatch, scheme):
    with serving(guarded(scheme)) as (url, _):
        with pytest.raises(ServiceError, match=r"401.*set ONTORANK_SPARQL_USER"):
            count(url)
        set_credentials(monkeypatch, scheme, "wrong")
        with pytest.raises(ServiceError, match="not accepted"):
            count(url)
        set_credentials(monkeypatch, scheme)
        assert count(url) == 7
    assert urllib.request._opener is None


def test_credentials_come_from_a_url_or_a_sparqlwrapper_and_are_not_shown():
    with serving(guarded("Digest")) as (url, _):
        wrapper = SPARQLWrapper(url, defaultGraph="urn:g")
        wrapper.setCredentials("me", SECRET)
        for source in wrapper, url.replace("//", f"//me:{SECRET}@"):
            assert count(source) == 7
            assert SECRET not in f"{Endpoint.of(source)} {Endpoint.of(source)!r}"
    assert Endpoint.of(wrapper).graphs == ("urn:g",)


@pytest.mark.parametrize("scheme", ["Basic", "Bearer"])
def test_a_public_endpoint_gets_no_credentials(monkeypatch, scheme):
    set_credentials(monkeypatch, scheme)
    with serving(seven) as (url, seen):
        assert count(url) == 7
    assert seen == [None]


def test_credentials_can_be_tied_to_one_host(monkeypatch):
    set_credentials(monkeypatch, "Bearer")
    with serving(guarded("Bearer")) as (own, seen), serving(guarded("Bearer")) as (other, unseen):
        monkeypatch.setenv("ONTORANK_SPARQL_HOST", own.split("/")[2])
        assert count(own) == 7
        with pytest.raises(ServiceError, match="401"):
            count(other)
    assert (seen, unseen) == ([f"Bearer {SECRET}"], [None])


def test_an_update_service_on_another_host_is_another_endpoint(monkeypatch):
    set_credentials(monkeypatch, "Bearer")
    with serving(seven) as (own, _), serving(guarded("Bearer")) as (other, seen):
        monkeypatch.setenv("ONTORANK_SPARQL_HOST", own.split("/")[2])
        with pytest.raises(ServiceError, match="401"):
            Connection(as_endpoint(f"{own}#update={other}")).update(other, "DROP GRAPH <urn:g>")
    assert seen == [None]


@pytest.mark.parametrize("mark", "/?#")
def test_a_password_that_breaks_the_url_is_not_shown(mark):
    with pytest.raises(InputError, match="percent-encoded") as error:
        as_endpoint(f"http://me:{SECRET}{mark}x@example.org/sparql")
    assert SECRET not in str(error.value)


@pytest.mark.parametrize("scheme", ["Basic", "Digest", "Bearer"])
@pytest.mark.parametrize("status", [302, 307])
def test_credentials_follow_no_redirect(monkeypatch, scheme, status):
    set_credentials(monkeypatch, scheme)
    with serving(seven) as (elsewhere, seen):

        def redirect(request):
            reply = guarded(scheme)(request)
            moved = Response(status=status, headers={"Location": elsewhere})
            return moved if reply.status_code == 200 else reply

        with serving(redirect) as (url, _), pytest.raises(ServiceError, match="redirects to"):
            count(url)
    assert not seen


@pytest.mark.parametrize("scheme", ["Basic", "Bearer"])
def test_a_server_that_quotes_the_credentials_is_not_quoted(monkeypatch, scheme):
    set_credentials(monkeypatch, scheme)

    def quote(request):
        if not request.authorization:
            return guarded(scheme)(request)
        return Response(f"{request.headers['Authorization']} {request.args['key']}", 400)

    with serving(quote) as (url, _), pytest.raises(ServiceError) as error:
        count(f"{url}?key=l0ng-k3y")
    assert str(error.value).endswith(f"{scheme} *** ***")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(status=503), "HTTP 503"),
        (Response(SEVEN.replace("7", "3"), 206), "partial answer"),
        (Response(SEVEN.replace("7", "3"), headers={"X-SQL-State": "S1TAT"}), "partial answer"),
        (Response(SEVEN[:30], mimetype="application/sparql-results+json"), "cut short"),
    ],
)
def test_a_passing_failure_is_retried_and_a_lasting_one_named(reply, cause):
    replies = [reply, seven(), reply, reply]
    with serving(lambda _: replies.pop(0)) as (url, _):
        assert count(url) == 7
        with pytest.raises(ServiceError, match=cause):
            count(url)


def test_a_web_page_is_no_endpoint():
    with (
        serving(lambda _: Response("<html>", mimetype="text/html")) as (url, _),
        pytest.raises(ServiceError, match="does not answer as a SPARQL endpoint"),
    ):
        count(url)


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setenv("ONTORANK_SPARQL_TIMEOUT", "0.05")
    done = threading.Event()
    with serving(lambda _: done.wait(30) and seven()) as (url, _):
        with pytest.raises(ServiceError, match="no answer in time"):
            count(url)
        done.set()
