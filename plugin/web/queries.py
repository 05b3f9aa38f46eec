"""Read-only SPARQL over the ontologies that the server was started with."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

from pyparsing import ParseBaseException, ParseResults
from rdflib import Dataset, Literal
from rdflib.plugins.sparql import CUSTOM_EVALS
from rdflib.plugins.sparql.algebra import translateQuery
from rdflib.plugins.sparql.operators import simplify
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.stores.memory import Memory
from werkzeug import Request, Response, exceptions

from ontorank.adapters.readers.as_rdflib import add_source
from ontorank.sparql import hook
from ontorank.sparql.algebra import NAMESPACE

MAX_QUERY_CHARACTERS = 1_000_000
_REACHING_OUT = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}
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
    def __init__(self, sources: Iterable[str], timeout: float) -> None:
        self._store = _TimedStore()
        self._dataset = Dataset(self._store, default_union=True)
        for source in sources:
            add_source(self._dataset.graph("urn:x-rdflib:default"), source)
        self._prefixes = {**dict(self._dataset.namespaces()), "ontorank": NAMESPACE}
        self._timeout = timeout
        self._one_at_a_time = threading.Lock()  # rdflib's parser is not safe in threads
        CUSTOM_EVALS.setdefault("ontorank", hook.evaluate)

    def __call__(self, request: Request) -> Response:
        text = _query_of(request)
        with self._one_at_a_time:
            self._store.deadline = time.monotonic() + self._timeout
            try:
                return self._answer(text, request)
            except exceptions.HTTPException:
                raise
            except ParseBaseException as error:
                place = f"line {error.lineno}, column {error.column}"
                raise exceptions.BadRequest(f"not a SPARQL query, at {place}") from None
            except Exception as error:  # rdflib raises plain ones, for an unknown prefix say
                raise exceptions.BadRequest(str(error) or type(error).__name__) from None

    def _answer(self, text: str, request: Request) -> Response:
        tree = parseQuery(text)
        for node in _nodes(tree):
            if node.name in _REACHING_OUT:
                raise exceptions.Forbidden(f"{_REACHING_OUT[node.name]} is not allowed here")
            if node.name == "GroupGraphPatternSub" and node.part:
                node["part"] = list(_mended(node.part))
        result = self._dataset.query(translateQuery(tree, initNs=self._prefixes))
        formats = _ROW_FORMATS if result.graph is None else _GRAPH_FORMATS
        offered = [kind for kind in formats if kind != "text/csv" or result.type == "SELECT"]
        kind = request.accept_mimetypes.best_match(offered, offered[0])
        return Response(result.serialize(format=formats[kind], encoding="utf-8"), mimetype=kind)


def _query_of(request: Request) -> str:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        raise exceptions.Forbidden("this server is read-only")
    if "default-graph-uri" in request.values or "named-graph-uri" in request.values:
        raise exceptions.BadRequest("this server has only its default graph")
    is_direct = request.mimetype == "application/sparql-query"
    text = request.get_data(as_text=True) if is_direct else request.values.get("query", "")
    if not text.strip():
        raise exceptions.BadRequest("the request has no query")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise exceptions.BadRequest(f"past the limit of {MAX_QUERY_CHARACTERS:,} characters")
    return text


def _mended(parts: Iterable[CompValue]) -> Iterator[CompValue]:
    """Yield a group's parts, rewriting valid ones that rdflib gets wrong.

    It fails on `VALUES` with no rows or no variables, and ignores a lone `FILTER(false)`.
    """
    for part in parts:
        if part.name == "InlineData" and not part.value:
            yield from (CompValue("Filter", expr=Literal(holds)) for holds in (False, True))
        elif part.name == "Filter" and isinstance(simplify(part.expr), Literal):
            yield from (part, CompValue("Filter", expr=Literal(True)))
        elif part.name != "InlineData" or part.var or len(part.value) > 1:
            yield part


def _nodes(node: Any) -> Iterator[CompValue]:
    if isinstance(node, CompValue):
        yield node
        node = list(dict.values(node))
    if isinstance(node, list | ParseResults):
        for child in node:
            yield from _nodes(child)
