"""The SPARQL and Graph Store protocols. A request ends in a complete answer or in an error."""

import base64
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

import pyoxigraph
import requests
from requests.auth import HTTPDigestAuth

from ontorank.adapters.endpoints.address import Endpoint
from ontorank.adapters.errors import InputError, ServiceError
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

Answer = TypeVar("Answer")
_Reader: TypeAlias = Callable[[requests.Response], Answer]

_DEFAULT_TIMEOUT_SECONDS = 300
_ROWS = "application/sparql-results+json"
_TRIPLES = "application/n-triples, text/turtle;q=0.9"
# RDF4J, GraphDB and Blazegraph add inferred triples unless told not to. Those would make every
# ancestor of a class its parent.
_ASSERTED_ONLY = {"infer": "false", "includeInferred": "false"}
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
    """Spell an IRI for use in a query, or raise InputError if it cannot stand in one."""
    if not is_writable(iri):
        raise InputError(repr(iri), "not an absolute IRI")
    return f"<{iri}>"


def is_writable(iri: str) -> bool:
    """Tell whether an IRI is absolute, and free of the characters that SPARQL forbids in one."""
    return bool(re.fullmatch(r'[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*', iri))


def keep_backslashes(terms: str) -> str:
    r"""Protect the text \u in literals from being read as a Unicode escape.

    A SPARQL parser may expand \u before anything else, even where the backslash is itself escaped.
    """
    return terms.replace(r"\\u", r"\\\u0075").replace(r"\\U", r"\\\u0055")


def split_service(url: str) -> tuple[str, str]:
    """Split a URL before the last step of its path, such as "/sparql"."""
    base, _, service = url.rstrip("/").rpartition("/")
    return (base, f"/{service}") if urlsplit(base).netloc else (url.rstrip("/"), "")


class Connection:
    """Requests to one endpoint, with its credentials and parameters.

    They are not sent through SPARQLWrapper, which lets credentials follow redirects, and whose
    Digest support changes urllib for the whole process.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        base, service = split_service(endpoint.url)
        self.url = base + _QUERY_SERVICES[service] if service in _QUERY_SERVICES else endpoint.url
        has_chosen = any(name in _ASSERTED_ONLY for name, _ in endpoint.parameters)
        self._defaults = {} if has_chosen else _ASSERTED_ONLY
        self._has_answered = False
        self._credentials = _Credentials(endpoint)
        secrets, timeout = self._credentials.secrets, endpoint.timeout or _timeout()
        self._client = Client(endpoint.url, secrets=secrets, timeout=timeout)
        self._client.session.hooks["response"].append(_refuse_virtuoso_error)

    def select(self, query: str) -> list[dict[str, str]]:
        return self._query(query, _ROWS, _read_rows)

    def count(self, pattern: str, dataset: str = "") -> int:
        query = f"SELECT (COUNT(*) AS ?n) {dataset} WHERE {{ {pattern} }}"
        return self._query(query, _ROWS, _read_count)

    def exists(self, pattern: str, dataset: str = "") -> bool:
        return bool(self.select(f"SELECT * {dataset} WHERE {{ {pattern} }} LIMIT 1"))

    def construct(self, template: str, pattern: str, dataset: str) -> list[pyoxigraph.Quad]:
        """Return the triples of the reply. A server may cut it short, so the caller counts them."""
        query = f"CONSTRUCT {{ {template} }} {dataset} WHERE {{ {pattern} }}"
        return self._query(query, _TRIPLES, _read_triples)

    def update(self, url: str, update: str) -> None:
        """Send an update. It is retried after a passing failure, so it must be safe to repeat."""
        self._send("POST", url, {"update": update}, {"Accept": _ROWS}, _check_whole)

    def get_graph(self, graph: str) -> list[pyoxigraph.Quad]:
        """Fetch a graph by the Graph Store protocol. A graph that does not exist is empty."""
        headers = {"Accept": _TRIPLES}
        return self._send("GET", self.endpoint.url, None, headers, _read_graph, ("graph", graph))

    def send_graph(self, method: str, graph: str, triples: bytes = b"") -> None:
        """POST or PUT N-Triples to a graph, or DELETE it, by the Graph Store protocol."""
        headers = {"Content-Type": "text/turtle; charset=utf-8"}
        self._send(method, self.endpoint.url, triples, headers, _check_whole, ("graph", graph))

    def _query(self, query: str, accept: str, read: _Reader[Answer]) -> Answer:
        form = {"query": query, **self._defaults}  # posted, since Virtuoso fails on a long URL
        try:
            answer = self._send("POST", self.url, form, {"Accept": accept}, read)
        except ServiceError as error:
            if self._has_answered or not self._defaults or "HTTP 400" not in str(error):
                raise
            self._defaults = {}  # a strict server refuses parameters that it does not know
            return self._query(query, accept, read)
        self._has_answered = True
        return answer

    def _send(
        self,
        method: str,
        url: str,
        body: Any,
        headers: dict[str, str],
        read: _Reader[Answer],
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
                raise RefusalError(f"HTTP {reply.status_code} {reply.reason}: {_first_line(reply)}")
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


class _Credentials:
    """A login or token from the URL or the environment.

    It goes only to a server that asks for it, since a command may name a public endpoint too.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        user, password, token, host = (
            os.environ.get(f"ONTORANK_SPARQL_{name}", "")
            for name in ("USER", "PASSWORD", "TOKEN", "HOST")
        )
        addresses = map(urlsplit, filter(None, (endpoint.url, endpoint.update_url)))
        host = host.strip().lower().split("://")[-1].partition("/")[0]
        is_right_host = all(host in ("", each.hostname, each.netloc.lower()) for each in addresses)
        self._login = endpoint.login or ((user, password) if user and is_right_host else None)
        self._token = token.strip() if is_right_host and not endpoint.login else ""
        if not re.fullmatch(r"[ -~]*", self._token):
            raise InputError("ONTORANK_SPARQL_TOKEN", "holds characters that no token has")
        self._basic = base64.b64encode(":".join(self._login or ()).encode()).decode()
        self._chosen: dict[str, Any] = {}
        # Some servers never ask, and show less to an anonymous client. A named host gets its token.
        self._unasked = self._header_auth() if host and self._token else None
        # Any of these may be a key, but to hide each "1" or "true" would garble the messages.
        hidden = [value for _, value in endpoint.parameters + endpoint.headers if len(value) > 5]
        self.secrets = [self._login[1] if self._login else "", self._basic, self._token, *hidden]

    def for_url(self, url: str) -> Any:
        """Return the `auth` for a request to `url`, or None while it is to be anonymous."""
        return self._chosen.get(url, self._unasked)

    def answer(self, url: str, challenge: requests.Response) -> bool:
        """Choose credentials that suit a server's challenge, and tell whether there are any."""
        schemes = challenge.headers.get("WWW-Authenticate", "").lower()
        if self._login and "digest" in schemes:
            self._chosen[url] = HTTPDigestAuth(*self._login)
        elif self._token or self._login:
            self._chosen[url] = self._header_auth(prefer_login="basic" in schemes)
        return url in self._chosen

    def advice(self, url: str) -> str:
        """Say what the user can do about being refused at `url`."""
        if self.for_url(url):
            return "the credentials were not accepted"
        return "set ONTORANK_SPARQL_USER and ONTORANK_SPARQL_PASSWORD, or ONTORANK_SPARQL_TOKEN"

    def _header_auth(self, prefer_login: bool = False) -> Any:
        is_basic = self._login and (prefer_login or not self._token)
        value = f"Basic {self._basic}" if is_basic else f"Bearer {self._token}"

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = value
            return request

        return sign


class _ChallengeError(Exception):
    """The server asked for credentials, and the request is to be sent again with them."""


def _timeout() -> float:
    text = os.environ.get("ONTORANK_SPARQL_TIMEOUT") or _DEFAULT_TIMEOUT_SECONDS
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise InputError("ONTORANK_SPARQL_TIMEOUT", "not a positive number of seconds")


def _first_line(reply: requests.Response) -> str:
    """Return the first line of a server's error. The rest may quote the whole query."""
    if "html" in reply.headers.get("Content-Type", ""):
        return "a web page"
    return reply.text.strip().partition("\n")[0]


def _refuse_virtuoso_error(reply: requests.Response, **_: Any) -> None:
    # Virtuoso answers 500 to lasting faults too. Only a deadlock, state 40001, is worth a retry.
    if reply.status_code == 500 and re.match(r"Virtuoso (?!40001)", reply.text):
        raise RefusalError(_first_line(reply))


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
    syntax, base = pyoxigraph.RdfFormat.TURTLE, reply.url.partition("?")[0]
    try:
        return list(pyoxigraph.parse(reply.content, syntax, base_iri=base, lenient=True))
    except SyntaxError:
        raise BusyError("the reply was cut short, or is not Turtle") from None
