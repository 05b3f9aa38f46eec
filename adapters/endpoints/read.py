"""Reading an ontology from a SPARQL endpoint: its predicates are counted, then fetched in turn.

A blank node's label holds for one reply only. So an anonymous expression comes whole, in the same
reply as the triple that ties it to a named entity.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from pyoxigraph import Literal, Quad

from ontorank.adapters.endpoints.address import Endpoint
from ontorank.adapters.endpoints.protocol import Connection, iri_term, is_writable, keep_backslashes
from ontorank.adapters.errors import InputError, ServiceError
from ontorank.adapters.iris.link_vocabulary import OWN, RDFS, SKOS
from ontorank.adapters.iris.vocabulary import OWL, RDF, SUBCLASS_OF, SYNONYM_TYPE
from ontorank.adapters.readers.interpret.triples import Triples
from ontorank.adapters.readers.syntaxes.rdf import from_quads
from ontorank.adapters.runtime.progress import progress

PAGE_TRIPLES = 100_000
_KEY_DIGITS = 6  # the leading hex digits of a key's MD5 hash, which decide its page
_ALL_KEYS = range(16**_KEY_DIGITS)
_PAGE_FILL = 0.8  # pages aim below their limit, since hashes spread unevenly
_MAX_PIECES = 64  # per division, so that a tiny row cap fails after few requests
_REQUESTS_AT_ONCE = 2  # one reply is parsed while the server makes the next
_CENSUS_ROWS = 5000  # below the 10,000 rows at which Virtuoso cuts a reply
_SHOWN_GRAPHS = 10
_VIRTUOSO_SCHEMA = "http://www.openlinksw.com/schemas/virtrdf#"
_VIRTUOSO_GRAPHS = (
    "http://www.openlinksw.com/",
    "http://www.w3.org/ns/ldp#",
    "http://www.w3.org/2002/07/owl#",
    "http://localuriqaserver/",
    "urn:core:services:sparql",
    "urn:activitystreams-owl:map",
)
_SAID_IN_ONTOLOGIES = (
    f"a <{OWL}Ontology>",
    *(f"<{iri}> ?o" for iri in (SUBCLASS_OF, RDFS + "label", SKOS + "prefLabel")),
)
# How an anonymous subject that nothing points to is tied to a named entity.
_PATHS_FROM_ANONYMOUS = {
    OWL + "members": f"<{OWL}members>/<{RDF}first>",
    OWN + "job": f"<{OWN}job> ?job ; <{OWL}annotatedSource>",  # ours, as Protégé saves them
    SYNONYM_TYPE: f"<{SYNONYM_TYPE}> ?type ; <{OWL}annotatedSource>",
    SUBCLASS_OF: f"<{SUBCLASS_OF}>",
    **{OWL + name: f"<{OWL}{name}>" for name in ("equivalentClass", "disjointWith", "imports")},
}


class Pattern(NamedTuple):
    """A graph pattern, each match of which gives one `triple`.

    Matches for which the expression `key` has the same value always come in the same reply.
    """

    where: str
    key: str
    triple: str = "?s ?p ?o"


class Part(NamedTuple):
    """Some of a graph's triples, which are fetched together."""

    patterns: list[Pattern]  # their triples must share no variable
    size: int | None = None  # an upper bound on the number of triples, if one is known


class _Tally(NamedTuple):
    """The number of a predicate's triples that have, or lack, a blank node at each end."""

    predicate: str
    blank_subject: bool
    blank_object: bool
    size: int


def read_endpoint(endpoint: Endpoint) -> Triples:
    connection = Connection(endpoint)
    dataset = " ".join(f"FROM {iri_term(graph)}" for graph in _choose_graphs(connection))
    census = _take_census(connection, dataset)
    parts = [*_anonymous_parts(connection, dataset, census), *_named_parts(census)]

    def read(part: Part) -> list[Triples]:
        return [from_quads(page) for page in read_pages(connection, dataset, part)]

    triples = Triples()
    # Threads of its own: these wait on the server, and hold credentials that must stay here.
    # Unlike an executor's, they do not delay the exit after Ctrl-C or an error.
    with ThreadPool(_REQUESTS_AT_ONCE) as pool:
        for pages in progress(pool.imap(read, parts), f"reading {endpoint.url}", len(parts)):
            for page in pages:
                triples.add(page)
    return triples


def _choose_graphs(connection: Connection) -> tuple[str, ...]:
    """Return the named graphs to read, or none for the default graph.

    Without a choice by the user, the default graph is read if it is usable, and otherwise the only
    named graph.
    """
    endpoint = connection.endpoint
    for graph in endpoint.graphs:
        if not connection.exists("?s ?p ?o", f"FROM {iri_term(graph)}"):
            raise InputError(endpoint.url, f"has no graph {graph}; {_list(_graphs(connection))}")
    if endpoint.graphs:
        return endpoint.graphs
    # Virtuoso's default graph is all of its graphs, with those that describe the server.
    # The probe has no GRAPH, which Blazegraph refuses in triples mode.
    is_virtuoso = connection.exists(f"?s a <{_VIRTUOSO_SCHEMA}QuadMapFormat>")
    if not is_virtuoso and connection.exists("?s ?p ?o"):
        return ()
    graphs = _graphs(connection)
    if len(graphs) > 1:
        results = _result_graphs(connection)
        graphs = [graph for graph in graphs if graph not in results] or graphs
    if len(graphs) > 1:
        raise InputError(endpoint.url, f"add #graph=IRI to choose a graph; {_list(graphs)}")
    if not graphs:
        raise InputError(endpoint.url, "holds no triples")
    return (graphs[0],)


def _graphs(connection: Connection) -> list[str]:
    # Virtuoso 7.2 can take minutes over SELECT DISTINCT ?g, and a moment over this.
    rows = connection.select("SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g")
    graphs = sorted(row["g"] for row in rows if not row["g"].startswith(OWN))
    if _VIRTUOSO_SCHEMA in graphs:
        return [g for g in graphs if not g.startswith(_VIRTUOSO_GRAPHS) and not g.endswith("/DAV/")]
    return graphs


def _result_graphs(connection: Connection) -> set[str]:
    """Find the graphs that hold ontorank's links, and no labels or hierarchy of their own."""
    marked = connection.select(f"SELECT ?g {{ GRAPH ?g {{ <{OWN}job> a ?type }} }}")
    own_content = " UNION ".join(f"{{ ?s {said} }}" for said in _SAID_IN_ONTOLOGIES)
    graphs = {row["g"] for row in marked}
    return {g for g in graphs if not connection.exists(own_content, f"FROM {iri_term(g)}")}


def _list(graphs: list[str]) -> str:
    if not graphs:
        return "it shows no named graphs"
    return "it has " + ", ".join(graphs[:_SHOWN_GRAPHS]) + ", …" * (len(graphs) > _SHOWN_GRAPHS)


def _take_census(connection: Connection, dataset: str) -> list[_Tally]:
    """Count the triples by predicate, and check that the counts add up to the total."""
    total = connection.count("?s ?p ?o", dataset)
    query = (
        f"SELECT ?p ?a ?b (COUNT(*) AS ?n) {dataset} WHERE {{ ?s ?p ?o "
        "BIND(IF(isBlank(?s), 1, 0) AS ?a) BIND(IF(isBlank(?o), 1, 0) AS ?b) } "
        f"GROUP BY ?p ?a ?b ORDER BY ?p ?a ?b LIMIT {_CENSUS_ROWS}"
    )
    census: list[_Tally] = []
    while (counted := sum(tally.size for tally in census)) < total:
        rows = connection.select(f"{query} OFFSET {len(census)}")
        try:
            page = [_Tally(r["p"], r["a"] == "1", r["b"] == "1", int(r["n"])) for r in rows]
        except (KeyError, ValueError):
            page = []
        if not page or not set(census).isdisjoint(page):
            raise ServiceError(f"{connection.endpoint}: told of {counted:,} of {total:,} triples")
        census += page
    return census


def _named_parts(census: list[_Tally]) -> Iterator[Part]:
    with_blanks = {t.predicate for t in census if t.blank_subject or t.blank_object}
    for predicate, blank_subject, blank_object, size in sorted(census, key=lambda t: -t.size):
        if blank_subject or blank_object:
            continue
        where = triple = f"?s <{predicate}> ?o" if is_writable(predicate) else "?s ?p ?o"
        if not is_writable(predicate):
            where += f" FILTER(STR(?p) = {keep_backslashes(str(Literal(predicate)))})"
        if predicate in with_blanks:
            where += " FILTER(!isBlank(?s) && !isBlank(?o))"
        yield named_part(where, triple, size)


def _anonymous_parts(connection: Connection, dataset: str, census: list[_Tally]) -> Iterator[Part]:
    """List the parts that hold restrictions, lists and other anonymous expressions.

    Anonymous annotated axioms, which are most of a large ontology, are asked for only if they
    are ontorank's own or give a synonym's type.
    """
    census = [tally for tally in census if is_writable(tally.predicate)]
    nesting = [t.predicate for t in census if t.blank_subject and t.blank_object]
    steps = "|".join(f"<{p}>" for p in nesting if not p.startswith(OWL + "annotated"))

    def under(before: str, after: str) -> str:
        """Match the triples of the blank node between two patterns, and of those nested in it."""
        entry = f"{before} ?top {after} FILTER(isBlank(?top))"
        # A path is slow on most servers, so ask first whether anything is nested.
        if steps and connection.exists(f"{entry} ?top ?p ?o FILTER(isBlank(?o))", dataset):
            return f"{entry} ?top ({steps})* ?s . ?s ?p ?o FILTER(isBlank(?s))"
        return f"{before} ?s {after} FILTER(isBlank(?s)) ?s ?p ?o"

    for predicate in (t.predicate for t in census if t.blank_object and not t.blank_subject):
        tie = f"?a <{predicate}> ?b"
        ties = Pattern(f"{tie} FILTER(isIRI(?a) && isBlank(?b))", "STR(?a)", tie)
        expressions = Pattern(under(f"?key <{predicate}>", "FILTER(isIRI(?key))"), "STR(?key)")
        yield Part([ties, expressions])
    for predicate in sorted({t.predicate for t in census if t.blank_subject}):
        if path := _PATHS_FROM_ANONYMOUS.get(predicate):
            yield Part([Pattern(under("", f"{path} ?key"), 'IF(isIRI(?key), STR(?key), "")')])


def named_part(where: str, triple: str = "?s ?p ?o", size: int | None = None) -> Part:
    """Make a part of triples without blank nodes, which can be split into pages anywhere."""
    return Part([Pattern(where, "CONCAT(STR(?s), STR(?o))", triple)], size)


def read_pages(connection: Connection, dataset: str, part: Part) -> Iterator[list[Quad]]:
    """Fetch all the triples of a part, a page at a time, or raise ServiceError.

    A page is a range of the keys' hashes, so the server needs neither ORDER BY nor OFFSET.
    """
    template = " . ".join(pattern.triple for pattern in part.patterns)
    variables = " ".join(word for word in template.split() if word.startswith("?"))

    def select(keys: range) -> str:
        groups = (f"{{ {where} {_filter(key, keys)} }}" for where, key, _ in part.patterns)
        return f"SELECT DISTINCT {variables} WHERE {{ {' UNION '.join(groups)} }}"

    def incomplete(got: int, size: int) -> ServiceError:
        return ServiceError(
            f"{connection.endpoint}: gave {got:,} of {size:,} triples, even in the smallest "
            "pages; it cuts its replies, or its data is changing"
        )

    def count(keys: range) -> int:
        return connection.count(select(keys), dataset)

    def fetch(keys: range) -> list[Quad]:
        return connection.construct(template, select(keys), dataset)

    def divided(keys: range, size: int, limit: int) -> Iterator[list[Quad]]:
        """Fetch the `size` triples of the keys, in pages meant to hold fewer than `limit`."""
        shares = min(math.ceil(size / limit / _PAGE_FILL), _MAX_PIECES)
        bounds = sorted({keys.start + len(keys) * n // shares for n in range(shares + 1)})
        pieces = [range(start, stop) for start, stop in pairwise(bounds)]
        pages = [fetch(piece) for piece in pieces]
        sizes = [len(page) for page in pages]
        if sum(sizes) != size or max(sizes) >= limit:
            sizes = [count(piece) for piece in pieces]
        if sum(sizes) < size and sum(sizes) < (size := count(keys)):
            raise incomplete(sum(sizes), size)
        for piece, page, piece_size in zip(pieces, pages, sizes, strict=True):
            yield from completed(piece, page, piece_size)

    def completed(keys: range, page: list[Quad], size: int) -> Iterator[list[Quad]]:
        """Return the page if it has all `size` triples, or else smaller pages in its place."""
        if len(page) >= size:
            return iter([page])
        if not page or len(keys) == 1:
            raise incomplete(len(page), size)
        return divided(keys, size, limit=len(page))

    size = count(_ALL_KEYS) if part.size is None else part.size
    if size > PAGE_TRIPLES:
        return divided(_ALL_KEYS, size, PAGE_TRIPLES)
    page = fetch(_ALL_KEYS) if size else []
    # `part.size` counts a triple once for each graph that has it.
    return completed(_ALL_KEYS, page, size if len(page) >= size else count(_ALL_KEYS))


def _filter(key: str, keys: range) -> str:
    if keys == _ALL_KEYS:
        return ""
    first, last = (f"{bound:0{_KEY_DIGITS}x}" for bound in (keys[0], keys[-1]))
    return f'FILTER(MD5({key}) >= "{first}" && MD5({key}) < "{last}g")'  # g follows all hex digits
