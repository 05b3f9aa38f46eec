"""Writing links into a named graph of a SPARQL endpoint.

They are sent to a staging graph in batches, checked there, and then put in place in one step.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from ontorank.adapters.endpoints.address import Endpoint
from ontorank.adapters.endpoints.protocol import (
    Connection,
    iri_term,
    keep_backslashes,
    split_service,
)
from ontorank.adapters.endpoints.read import Part, Pattern, named_part, read_pages
from ontorank.adapters.errors import OutputError, ServiceError
from ontorank.adapters.iris.link_vocabulary import OWL, VERSIONED
from ontorank.adapters.links import LinkCounts, Links
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.writers.claims import digest
from ontorank.adapters.writers.ownership import Holdings, plan_change
from ontorank.adapters.writers.triples import JOB, LinkTriples, Triple, flattened

_TRIPLES_PER_UPDATE = 1000  # Virtuoso takes about twice as many
_TRIPLES_PER_UPLOAD = 50_000
_GRAPH_STORES = ("/store", "/data", "/sparql-graph-crud", "/sparql-graph-crud-auth")
_STAGING = f"{VERSIONED}staging:"
_NO_GRAPH = f"{_STAGING}none"  # never holds a triple, so probes may drop it


def check_endpoint(target: Any) -> None:
    """Raise an error now, before the work, if the endpoint cannot be written to."""
    _open(Endpoint.of(target))


def write_endpoint(links: Links, target: Any, logical: bool = False) -> tuple[str, LinkCounts]:
    """Write links into a named graph, and return its name and what became of its links."""
    triples, endpoint = LinkTriples.of(links, logical), Endpoint.of(target)
    graph = endpoint.graphs[0] if endpoint.graphs else triples.job
    return graph, _open(endpoint).write(triples, graph)


def _open(endpoint: Endpoint) -> "_UpdateService | _GraphStore":
    """Find the way to write to an endpoint, and refuse a graph that is someone else's."""
    if len(endpoint.graphs) > 1:
        raise OutputError(f"{endpoint}: name one graph to write to, or none")
    graph = iri_term(endpoint.graphs[0])[1:-1] if endpoint.graphs else ""
    connection = Connection(endpoint)
    is_graph_store = split_service(endpoint.url)[1] in _GRAPH_STORES
    if is_graph_store and connection.get_graph(_NO_GRAPH):
        raise OutputError(f"{endpoint.url}: does not keep named graphs apart")
    try:
        store: _UpdateService | _GraphStore = _UpdateService(connection, is_graph_store)
    except (ServiceError, OutputError):
        if not is_graph_store or endpoint.update_url:
            raise
        for method in "PUT", "DELETE":  # shows that we may write, and changes nothing
            connection.send_graph(method, _NO_GRAPH)
        store = _GraphStore(connection)
    if graph and store.is_foreign(graph):
        raise OutputError(
            f"{endpoint}: this graph holds triples that ontorank did not write; "
            "name a new graph, or none"
        )
    return store


class _UpdateService:
    """A server that takes SPARQL Update. With `by_upload`, triples are staged as uploads."""

    def __init__(self, connection: Connection, by_upload: bool) -> None:
        self._connection, self._by_upload = connection, by_upload
        self._name = connection.endpoint.url
        connection.exists("?s ?p ?o")  # so that an unreachable server fails only once
        self._update_url = self._find_update_service(connection.endpoint)

    def is_foreign(self, graph: str) -> bool:
        """Tell whether a graph has triples, and has never been written to by ontorank."""
        dataset = f"FROM <{graph}>"
        marker = f"?s a <{OWL}AnnotationProperty> FILTER(?s = {JOB})"
        is_marked = self._connection.exists(marker, dataset)
        return not is_marked and self._connection.exists("?s ?p ?o", dataset)

    def write(self, triples: LinkTriples, graph: str) -> LinkCounts:
        change = plan_change(triples, self._triples_of(graph))
        # Named after the run, so that a rerun clears what an interrupted one left, and so that
        # runs with different links can write at the same time.
        linked = (" ".join(assertion.triple) for assertion in triples.assertions)
        stage = _STAGING + digest(graph, triples.job, *linked)
        old, new = f"{stage}:old", f"{stage}:new"
        self._drop(old, new)
        if change.remove or change.add:
            self._fill(old, flattened(change.remove))
            self._swap(graph, old, new, self._fill(new, flattened(change.add)))
            self._drop(old, new)
        return change.counts

    def _find_update_service(self, endpoint: Endpoint) -> str:
        """Return the first of the usual URLs that accepts an update which changes nothing."""
        url = self._connection.url
        base, service = split_service(url)
        if endpoint.update_url:
            candidates = [endpoint.update_url]
        elif base.endswith("/repositories"):
            candidates = [f"{base}{service}/statements"]
        elif service == "/query":
            candidates = [f"{base}/update", url]
        elif service == "/sparql":
            candidates = [url, f"{base}/sparql-auth", f"{base}/update"]
        else:
            candidates = [url]
        failures = []
        for candidate in candidates:
            try:
                self._connection.update(candidate, f"DROP SILENT GRAPH <{_NO_GRAPH}>")
            except ServiceError as error:
                failures.append(str(error).removeprefix(f"{self._name}: "))
            else:
                return candidate
        cause = next((failure for failure in failures if "HTTP 401" in failure), failures[0])
        raise OutputError(f"{self._name}: takes no update (#update=URL names the service): {cause}")

    def _triples_of(self, graph: str) -> Iterator[Triple]:
        has_blank = "isBlank(?s) || isBlank(?o)"
        named = named_part(f"?s ?p ?o FILTER(!({has_blank}))")
        anonymous = Part([Pattern(f"?s ?p ?o FILTER({has_blank})", key='""')])
        for part in (named, anonymous):
            for page in read_pages(self._connection, f"FROM <{graph}>", part):
                yield from ((str(s), str(p), str(o)) for s, p, o, _ in page)

    def _drop(self, *graphs: str) -> None:
        for graph in graphs:
            self._connection.update(self._update_url, f"DROP SILENT GRAPH <{graph}>")

    def _fill(self, graph: str, content: Iterable[Triple]) -> int:
        """Put triples in an empty graph, and return how many it then holds."""
        triples = list(dict.fromkeys(content))
        size = _TRIPLES_PER_UPLOAD if self._by_upload else _TRIPLES_PER_UPDATE
        starts = range(0, len(triples), size)
        for start in progress(starts, f"writing to {self._name}", len(starts)):
            text = _n_triples(triples[start : start + size])
            if self._by_upload:
                self._connection.send_graph("POST", graph, text.encode())
            else:
                update = f"INSERT DATA {{ GRAPH <{graph}> {{\n{keep_backslashes(text)}}} }}"
                self._connection.update(self._update_url, update)
        staged = self._connection.count("?s ?p ?o", f"FROM <{graph}>")
        if staged != len(triples):
            raise ServiceError(
                f"{self._name}: kept {staged:,} of {len(triples):,} staged triples; "
                "the earlier result is unchanged"
            )
        return staged

    def _swap(self, graph: str, old: str, new: str, new_count: int) -> None:
        """Take the triples of `old` out of the graph, and put those of `new` in.

        This is one operation, and so one transaction. Unlike MOVE, it is harmless when sent twice.
        """
        update = f"""
            DELETE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}
            INSERT {{ GRAPH <{graph}> {{ ?a ?b ?c }} }}
            WHERE {{ {{ GRAPH <{old}> {{ ?s ?p ?o }} }} UNION {{ GRAPH <{new}> {{ ?a ?b ?c }} }} }}
        """
        self._connection.update(self._update_url, update)
        left, arrived = (
            self._connection.count(f"GRAPH <{stage}> {{ ?s ?p ?o }} GRAPH <{graph}> {{ ?s ?p ?o }}")
            for stage in (old, new)
        )
        if left or arrived < new_count:
            raise ServiceError(f"{self._name}: did not carry out the whole update; write again")


class _GraphStore:
    """A server that offers the Graph Store protocol and no SPARQL Update.

    That protocol can only replace a graph whole, so the graph may hold nothing but what ontorank
    wrote.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection, self._name = connection, connection.endpoint.url

    def is_foreign(self, graph: str) -> bool:
        held = self._triples_of(graph)
        return bool(held) and not any(JOB in triple for triple in held)

    def write(self, triples: LinkTriples, graph: str) -> LinkCounts:
        stage = _STAGING + digest(graph)
        held, staged = self._triples_of(graph), self._triples_of(stage)
        # A graph that a broken PUT has left holds a part of what was staged.
        whole = Holdings(staged).generated() if held <= staged else held
        holdings = Holdings(whole)
        change = holdings.plan_change(triples)
        if change.remove or change.add or whole != held:
            if holdings.generated() != whole:
                raise OutputError(
                    f"{self._name}: {graph} holds triples that ontorank did not write, and "
                    "without SPARQL Update it can only be replaced whole; name a new graph"
                )
            after = whole.difference(flattened(change.remove)).union(flattened(change.add))
            new = sorted(Holdings(after).generated())
            new.sort(key=lambda triple: triple[0] != JOB)  # so a partial graph is known as ours
            for place in stage, graph:
                self._connection.send_graph("PUT", place, _n_triples(new).encode())
                if (kept := len(self._triples_of(place))) != len(new):
                    raise ServiceError(
                        f"{self._name}: {place} kept {kept:,} of {len(new):,} triples"
                    )
        self._connection.send_graph("DELETE", stage)
        return change.counts

    def _triples_of(self, graph: str) -> set[Triple]:
        return {(str(s), str(p), str(o)) for s, p, o, _ in self._connection.get_graph(graph)}


def _n_triples(triples: Iterable[Triple]) -> str:
    return "".join(f"{s} {p} {o} .\n" for s, p, o in triples)
