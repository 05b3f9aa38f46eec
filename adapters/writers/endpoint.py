"""Links into a named graph of a SPARQL endpoint: staged in batches, then swapped in at once."""

from collections.abc import Iterator
from typing import Any

from ontorank.adapters.endpoint import Endpoint
from ontorank.adapters.errors import OutputError, ServiceError
from ontorank.adapters.link_vocabulary import VERSIONED
from ontorank.adapters.links import Links
from ontorank.adapters.progress import progress
from ontorank.adapters.readers.endpoint_pages import Part, Pattern, named_part, read_pages
from ontorank.adapters.sparql import Connection, iri_term, keep_backslashes, split_service
from ontorank.adapters.writers.claims import digest
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.triples import (
    ANNOTATION_PROPERTY,
    JOB,
    TYPE,
    Description,
    Triple,
    Triples,
    flattened,
)

_TRIPLES_PER_UPDATE = 1000  # Virtuoso takes about twice as many
_TRIPLES_PER_UPLOAD = 50_000
_GRAPH_STORES = ("/store", "/data", "/sparql-graph-crud", "/sparql-graph-crud-auth")


def check_endpoint(target: Any) -> None:
    """Fail now, before the work, where writing would fail."""
    _Target(Endpoint.of(target))


def write_endpoint(links: Links, target: Any, logical: bool = False) -> str:
    """Replace what the same job wrote before, and return the name of the graph."""
    triples = Triples.of(links, logical)
    store = _Target(Endpoint.of(target))
    graph = store.graph or triples.job
    change = plan_change(triples, store.triples_of(graph))
    # Named after the job, so that a rerun clears what an interrupted run left.
    stage = f"{VERSIONED}staging:{digest(graph, triples.job)}"
    old, new = f"{stage}:old", f"{stage}:new"
    store.drop(old, new)
    if change.remove or change.add:
        store.fill(old, change.remove)
        store.swap(graph, old, new, store.fill(new, change.add))
        store.drop(old, new)
    return graph


class _Target:
    def __init__(self, endpoint: Endpoint) -> None:
        if len(endpoint.graphs) > 1:
            raise OutputError(f"{endpoint}: name one graph to write to, or none")
        self.graph = endpoint.graphs[0] if endpoint.graphs else ""
        self._name = endpoint.url
        self._connection = Connection(endpoint)
        self._connection.exists("?s ?p ?o")  # so that an unreachable server fails only once
        if self.graph and self._is_foreign(self.graph):
            raise OutputError(
                f"{endpoint}: this graph holds triples that ontorank did not write; "
                "name a new graph, or none"
            )
        self._update_url = self._find_update_service(endpoint)

    def _is_foreign(self, graph: str) -> bool:
        dataset = f"FROM {iri_term(graph)}"
        is_marked = self._connection.exists(
            f"?s {TYPE} {ANNOTATION_PROPERTY} FILTER(?s = {JOB})", dataset
        )
        return not is_marked and self._connection.exists("?s ?p ?o", dataset)

    def _find_update_service(self, endpoint: Endpoint) -> str:
        """The first of the usual places that accepts an update which changes nothing."""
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
                self._connection.update(candidate, f"DROP SILENT GRAPH <{VERSIONED}staging:none>")
            except ServiceError as error:
                failures.append(str(error).removeprefix(f"{self._name}: "))
            else:
                return candidate
        cause = next((failure for failure in failures if "HTTP 401" in failure), failures[0])
        raise OutputError(f"{self._name}: takes no update (#update=URL names the service): {cause}")

    def triples_of(self, graph: str) -> Iterator[Triple]:
        has_blank = "isBlank(?s) || isBlank(?o)"
        named = named_part(f"?s ?p ?o FILTER(!({has_blank}))")
        anonymous = Part([Pattern(f"?s ?p ?o FILTER({has_blank})", key='""')])
        for part in (named, anonymous):
            for page in read_pages(self._connection, f"FROM <{graph}>", part):
                yield from ((str(s), str(p), str(o)) for s, p, o, _ in page)

    def drop(self, *graphs: str) -> None:
        for graph in graphs:
            self._connection.update(self._update_url, f"DROP SILENT GRAPH <{graph}>")

    def fill(self, graph: str, descriptions: list[Description]) -> int:
        """Put triples in an empty graph, and return how many it then holds."""
        triples = list(dict.fromkeys(flattened(descriptions)))
        by_upload = split_service(self._name)[1] in _GRAPH_STORES
        size = _TRIPLES_PER_UPLOAD if by_upload else _TRIPLES_PER_UPDATE
        starts = range(0, len(triples), size)
        for start in progress(starts, f"writing to {self._name}", len(starts)):
            text = "".join(f"{s} {p} {o} .\n" for s, p, o in triples[start : start + size])
            if by_upload:
                self._connection.post_triples(graph, text.encode())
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

    def swap(self, graph: str, old: str, new: str, new_count: int) -> None:
        """One operation, so one transaction. Unlike MOVE, it is harmless when sent twice."""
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
