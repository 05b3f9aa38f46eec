"""Read-only SPARQL over the ontologies that the server was started with."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from rdflib import Dataset
from rdflib.plugins.sparql import CUSTOM_EVALS
from rdflib.plugins.stores.memory import Memory
from rdflib.query import Result
from werkzeug import Request, Response, exceptions

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.readers.as_rdflib import add_source
from ontorank.sparql import hook
from ontorank.sparql.algebra import NAMESPACE
from ontorank.sparql.functions import collecting_hints
from ontorank.web.query_text import QueryError, function_error, prepare, span_of

Reply = TypeVar("Reply")

MAX_QUERY_CHARACTERS = 1_000_000
_LONGEST_HEADER = 500  # characters; clients and proxies refuse long headers
_ROW_FORMATS = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
}
_GRAPH_FORMATS = {
    "text/turtle": "nt",  # valid Turtle too, and rdflib's own Turtle cuts numbers short
    "application/n-triples": "nt",
    "application/rdf+xml": "xml",
}


class _TimedStore(Memory):
    """A store with a deadline. rdflib cannot stop a query, but long ones keep reading."""

    deadline = math.inf

    def triples(self, *pattern: Any, **options: Any) -> Any:
        if time.monotonic() > self.deadline:
            raise exceptions.ServiceUnavailable("the query ran past the server's --timeout")
        return super().triples(*pattern, **options)


class QueryService:
    """Holds the served graph, and answers the SPARQL protocol's requests when it is called."""

    def __init__(self, sources: Iterable[str], timeout: float) -> None:
        self._store = _TimedStore()
        self.dataset = Dataset(self._store, default_union=True)
        for source in sources:
            add_source(self.dataset.graph("urn:x-rdflib:default"), source)
        self.prefixes = {**dict(self.dataset.namespaces()), "ontorank": NAMESPACE}
        self._timeout = timeout
        self._one_at_a_time = threading.Lock()  # rdflib's parser is not safe in threads
        CUSTOM_EVALS.setdefault("ontorank", hook.evaluate)

    def __call__(self, request: Request) -> Response:
        def serialised(result: Result) -> Response:
            formats = _ROW_FORMATS if result.graph is None else _GRAPH_FORMATS
            offered = [kind for kind in formats if kind != "text/csv" or result.type == "SELECT"]
            kind = request.accept_mimetypes.best_match(offered, offered[0])
            return Response(result.serialize(format=formats[kind], encoding="utf-8"), mimetype=kind)

        response, hints = self.run(request, serialised)
        for hint in hints:  # The formats of results have no place for them.
            response.headers.add(
                "Ontorank-Hint", hint[:_LONGEST_HEADER].encode("unicode_escape").decode()
            )
        return response

    def run(self, request: Request, read: Callable[[Result], Reply]) -> tuple[Reply, list[str]]:
        """Run a request's query. Return what `read` makes of it, and why functions gave nothing."""
        text = _query_of(request)
        with self._one_at_a_time, collecting_hints() as hints:
            self._store.deadline = time.monotonic() + self._timeout
            try:
                return read(self.dataset.query(prepare(text, self.prefixes))), hints
            except exceptions.HTTPException:
                raise
            except OntorankError as error:
                raise function_error(str(error), text) from None
            except RecursionError:
                raise QueryError("the query is too long or too deeply nested", text, None) from None
            except re.error as error:
                cause = f"a regular expression is not valid: {error.msg}"
                raise QueryError(cause, text, span_of(error.pattern, text)) from None
            except Exception as error:  # rdflib raises all kinds
                cause = f"rdflib, which runs the queries, cannot evaluate this one ({error})"
                raise QueryError(cause, text, None) from None


def _query_of(request: Request) -> str:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        raise exceptions.Forbidden("this server is read-only")
    graphs = (request.values.getlist(f"{kind}-graph-uri") for kind in ("default", "named"))
    if any(name.strip() for names in graphs for name in names):  # Forms send empty fields.
        raise exceptions.BadRequest("this server has only its default graph")
    is_direct = request.mimetype == "application/sparql-query"
    text = request.get_data(as_text=True) if is_direct else request.values.get("query", "")
    if not text.strip():
        raise exceptions.BadRequest("the request has no query")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise exceptions.BadRequest(f"past the limit of {MAX_QUERY_CHARACTERS:,} characters")
    return text
