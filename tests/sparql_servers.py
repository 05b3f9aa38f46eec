"""Real SPARQL servers on loopback, and a proxy that makes one of them misbehave."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyoxigraph
import requests
from requests.auth import HTTPDigestAuth
from werkzeug import Response

from ontorank.web.server import Server

OXIGRAPH = shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph")
VIRTUOSO = shutil.which("virtuoso-t")
VIRTUOSO_LOGIN = ("dba", "dba")  # that of every new database


class Store(NamedTuple):
    url: str  # takes queries
    graph_store: str
    login: tuple[str, str] | None = None

    def add(self, graph, turtle):
        """To a named graph, or to the default graph if that is None."""
        reply = requests.post(
            self.graph_store,
            params={"graph": graph} if graph else "default",
            data=turtle,
            headers={"Content-Type": "text/turtle"},
            auth=self.login and HTTPDigestAuth(*self.login),
        )
        reply.raise_for_status()

    def quads(self, condition="true"):
        """The (graph, subject, predicate, object) of named graphs, as plain strings."""
        query = f"SELECT * {{ GRAPH ?g {{ ?s ?p ?o }} FILTER({condition}) }}"
        headers = {"Accept": "application/sparql-results+json"}
        reply = requests.post(self.url, {"query": query}, headers=headers)
        assert "X-SPARQL-MaxRows" not in reply.headers
        rows = reply.json()["results"]["bindings"]
        return {tuple(row[name]["value"] for name in "gspo") for row in rows}


def as_ntriples(data, syntax=pyoxigraph.RdfFormat.RDF_XML):
    quads = pyoxigraph.parse(data, syntax, lenient=True)
    return pyoxigraph.serialize((q.triple for q in quads), format=pyoxigraph.RdfFormat.N_TRIPLES)


def _free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def _running(command, url, folder=None):
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        try:
            deadline = time.monotonic() + 120
            while not _answers(url):
                assert process.poll() is None and time.monotonic() < deadline, command
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def _answers(url):
    try:
        return requests.get(url, {"query": "ASK {}"}, timeout=60).ok
    except requests.ConnectionError:
        return False


@contextmanager
def oxigraph(*arguments):
    address = f"127.0.0.1:{_free_ports(1)[0]}"
    store = Store(f"http://{address}/query", f"http://{address}/store")
    with _running([OXIGRAPH, "serve", "--bind", address, *arguments], store.url):
        yield store


@contextmanager
def virtuoso():
    """With the row cap of the settings that Virtuoso ships."""
    sql, http = (f"127.0.0.1:{port}" for port in _free_ports(2))
    store = Store(f"http://{http}/sparql", f"http://{http}/sparql-graph-crud-auth", VIRTUOSO_LOGIN)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "virtuoso.ini").write_text(
            "[Database]\nDatabaseFile = virtuoso.db\n"
            f"[Parameters]\nServerPort = {sql}\nDisableUnixSocket = 1\nNumberOfBuffers = 10000\n"
            f"[HTTPServer]\nServerPort = {http}\nServerThreads = 8\n"
            "[SPARQL]\nResultSetMaxRows = 10000\n"
        )
        with _running([VIRTUOSO, "+foreground"], store.url, folder):
            yield store


@contextmanager
def proxy(store, meddle):
    """The query URL of a server that answers with `meddle(request, forward)`."""
    base = store.url.rpartition("/")[0]

    def route(request):
        def forward():
            headers = {name: request.headers.get(name) for name in ("Accept", "Content-Type")}
            url = base + request.full_path
            reply = requests.request(request.method, url, data=request.get_data(), headers=headers)
            kind = reply.headers.get("Content-Type")
            return Response(reply.content, reply.status_code, content_type=kind)

        return meddle(request, forward)

    routes = {("POST", path): route for path in ("/query", "/update", "/store")}
    routes |= {(method, "/store"): route for method in ("GET", "PUT", "DELETE")}
    with Server(routes, max_bytes=1 << 30) as server:
        yield f"{server.url}/query"
