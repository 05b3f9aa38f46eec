"""The SPARQL protocol: queries and updates that end in a whole answer or in an error."""

import math
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

import pyoxigraph
import requests
from SPARQLWrapper import POST, SPARQLWrapper

from ontorank.adapters.endpoints.address import Endpoint
from ontorank.adapters.endpoints.credentials import Credentials
from ontorank.adapters.errors import InputError
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

Answer = TypeVar("Answer")

_DEFAULT_TIMEOUT_SECONDS = 300
_ROWS = "application/sparql-results+json"
_TRIPLES = "application/n-triples, text/turtle;q=0.9"
# The services that Oxigraph, Fuseki, Virtuoso and RDF4J keep beside the one that takes queries.
_QUERY_SERVICES = {
    "/update": "/query",
    "/store": "/query",
    "/data": "/query",
    "/statements": "",
    "/sparql-graph-crud": "/sparql",
    "/sparql-graph-crud-auth": "/sparql-auth",
}


def iri_term(iri: str) -> str:
    """An IRI as it may stand in a query."""
    if not is_writable(iri):
        raise InputError(repr(iri), "not an absolute IRI")
    return f"<{iri}>"


def is_writable(iri: str) -> bool:
    return bool(re.fullmatch(r'[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*', iri))


def keep_backslashes(terms: str) -> str:
    r"""SPARQL may read \u before anything else, even where the backslash is itself escaped."""
    return terms.replace(r"\\u", r"\\\u0075").replace(r"\\U", r"\\\u0055")


def split_service(url: str) -> tuple[str, str]:
    """A URL's last step, such as "/sparql", and what comes before it."""
    base, _, service = url.rstrip("/").rpartition("/")
    return (base, f"/{service}") if urlsplit(base).netloc else (url.rstrip("/"), "")


class Connection:
    """SPARQLWrapper words each request, and `Client` sends it.

    SPARQLWrapper's own sending lets credentials follow redirects, and its Digest support changes
    urllib for the whole process.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        base, service = split_service(endpoint.url)
        self.url = base + _QUERY_SERVICES[service] if service in _QUERY_SERVICES else endpoint.url
        self._credentials = Credentials(endpoint)
        self._client = Client(
            endpoint.url, secrets=self._credentials.secrets, timeout=endpoint.timeout or _timeout()
        )
        self._client.session.hooks["response"].append(_refuse_virtuoso_error)

    def select(self, query: str) -> list[dict[str, str]]:
        return self._send_sparql(self.url, query, _ROWS, _read_rows)

    def count(self, pattern: str, dataset: str = "") -> int:
        query = f"SELECT (COUNT(*) AS ?n) {dataset} WHERE {{ {pattern} }}"
        return self._send_sparql(self.url, query, _ROWS, _read_count)

    def exists(self, pattern: str, dataset: str = "") -> bool:
        return bool(self.select(f"SELECT * {dataset} WHERE {{ {pattern} }} LIMIT 1"))

    def construct(self, query: str) -> list[pyoxigraph.Quad]:
        """The triples of the reply, which may be too few. The caller has counted them."""
        return self._send_sparql(self.url, query, _TRIPLES, _read_triples)

    def update(self, url: str, update: str) -> None:
        """For an update that is safe to repeat."""
        self._send_sparql(url, update, _ROWS, _check_whole)

    def get_graph(self, graph: str) -> list[pyoxigraph.Quad]:
        """By the Graph Store protocol. A graph that does not exist is empty."""
        headers = {"Accept": _TRIPLES}
        return self._send("GET", self.endpoint.url, None, headers, _read_graph, ("graph", graph))

    def send_graph(self, method: str, graph: str, triples: bytes = b"") -> None:
        """POST or PUT N-Triples, or DELETE, by the Graph Store protocol."""
        headers = {"Content-Type": "text/turtle; charset=utf-8"}
        self._send(method, self.endpoint.url, triples, headers, _check_whole, ("graph", graph))

    def _send_sparql(
        self, url: str, text: str, accept: str, read: Callable[[requests.Response], Answer]
    ) -> Answer:
        wrapper = SPARQLWrapper(url)
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(text)
        request = wrapper._createRequest()
        headers = {"Content-Type": request.get_header("Content-type", ""), "Accept": accept}
        return self._send("POST", url, request.data, headers, read)

    def _send(
        self,
        method: str,
        url: str,
        body: Any,
        headers: dict[str, str],
        read: Callable[[requests.Response], Answer],
        *parameters: tuple[str, str],
    ) -> Answer:
        auth = self._credentials.for_url(url)

        def check_and_read(reply: requests.Response) -> Answer:
            if reply.status_code in (401, 403):
                if auth is None and self._credentials.answer(url, reply):
                    raise _ChallengeError
                advice = self._credentials.advice(url)
                raise RefusalError(f"HTTP {reply.status_code} {reply.reason}; {advice}")
            is_absent_graph = reply.status_code == 404 and method in ("GET", "DELETE")
            if not reply.ok and not is_absent_graph:
                raise RefusalError(f"HTTP {reply.status_code} {reply.reason}: {_gist(reply)}")
            return read(reply)

        try:
            return self._client.request(
                method,
                url,
                check_and_read,
                data=body,
                headers=headers | dict(self.endpoint.headers),
                params=self.endpoint.parameters + parameters,
                auth=auth,
            )
        except _ChallengeError:
            return self._send(method, url, body, headers, read, *parameters)


class _ChallengeError(Exception):
    """The server asked for credentials, and the request is to be sent again with them."""


def _timeout() -> float:
    text = os.environ.get("ONTORANK_SPARQL_TIMEOUT") or _DEFAULT_TIMEOUT_SECONDS
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError("ONTORANK_SPARQL_TIMEOUT", "not a positive number of seconds")


def _gist(reply: requests.Response) -> str:
    """The server's own words, without the query that it may quote after them."""
    if "html" in reply.headers.get("Content-Type", ""):
        return "a web page"
    return reply.text.strip().partition("\n")[0]


def _refuse_virtuoso_error(reply: requests.Response, **_: Any) -> None:
    # Its status is 500 for a lasting fault too. State 40001, a deadlock, does pass.
    if reply.status_code == 500 and re.match(r"Virtuoso (?!40001)", reply.text):
        raise RefusalError(_gist(reply))


def _check_whole(reply: requests.Response) -> None:
    if reply.status_code == 206 or "X-SQL-State" in reply.headers:
        raise BusyError("the server ran out of time and gave a partial answer")


def _read_rows(reply: requests.Response) -> list[dict[str, str]]:
    _check_whole(reply)
    try:
        rows = reply.json()["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in rows]
    except (ValueError, LookupError, TypeError, AttributeError):
        if "json" in reply.headers.get("Content-Type", ""):
            raise BusyError("the reply was cut short") from None
        raise RefusalError("does not answer as a SPARQL endpoint") from None


def _read_count(reply: requests.Response) -> int:
    match _read_rows(reply):
        case [{"n": count}] if count.isdecimal():
            return int(count)
    raise RefusalError("gave no number for a COUNT")


def _read_graph(reply: requests.Response) -> list[pyoxigraph.Quad]:
    _check_whole(reply)
    return _read_triples(reply) if reply.ok else []


def _read_triples(reply: requests.Response) -> list[pyoxigraph.Quad]:
    syntax = pyoxigraph.RdfFormat.TURTLE
    try:
        return list(
            pyoxigraph.parse(
                reply.content, syntax, base_iri=reply.url.partition("?")[0], lenient=True
            )
        )
    except SyntaxError:
        raise BusyError("the reply was cut short, or is not Turtle") from None
