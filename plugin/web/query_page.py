"""The page of `ontorank serve`: a query box, examples, and results with their labels."""

import re
from html import escape
from itertools import islice
from typing import Any

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.query import Result
from werkzeug import Request, Response

from ontorank.adapters.iris.link_vocabulary import legal_iri
from ontorank.adapters.ontology import local_name
from ontorank.reports.page import asset, page
from ontorank.web.queries import QueryService
from ontorank.web.query_text import QueryError
from ontorank.web.server import Routes, html_response, json_response

MOST_ROWS = 1000
_SAMPLED_EDGES = 5000  # The examples' term is picked among the children of this many edges.


def query_page_routes(service: QueryService, names: list[str]) -> Routes:
    """Return the routes of the page. `names` are those of the served ontologies."""
    shown = _TermWriter(service)
    examples = "".join(
        f'<button type="button" value="{escape(query)}">{escape(title)}</button>'
        for title, query in example_queries(service.dataset, shown).items()
    )
    served = ", ".join(names) or "no ontology; name one after `ontorank serve`"
    body = asset("query.html").format(served=escape(served), examples=examples)
    html = page("Query with ontorank", body, "controls", "table", "query")

    def answer(request: Request) -> Response:
        try:
            table, hints = service.run(request, shown.table)
        except QueryError as error:
            return json_response({"error": error.cause, "span": error.span})
        return json_response(table | {"hints": hints})

    return {("GET", "/"): lambda _: html_response(html), ("POST", "/table"): answer}


class _TermWriter:
    """Writes the served graph's terms as people read them: by label and by prefixed name."""

    def __init__(self, service: QueryService) -> None:
        self._graph = service.dataset
        self._prefixes = sorted(service.prefixes.items(), key=lambda item: -len(item[1]))

    def name(self, iri: URIRef) -> str:
        """Return an IRI as it can be typed into a query."""
        for prefix, namespace in self._prefixes:
            local = iri.removeprefix(namespace) if iri.startswith(namespace) else ""
            if re.fullmatch(r"([a-z]\w*)?:\w[\w-]*", f"{prefix}:{local}", re.ASCII | re.I):
                return f"{prefix}:{local}"
        return f"<{legal_iri(iri)}>"

    def label(self, iri: URIRef) -> str:
        """Return a label of an IRI, in English or without a language if there is one, or ""."""
        labels = [
            (getattr(text, "language", None) not in (None, "en"), rank, str(text))
            for rank, predicate in enumerate((SKOS.prefLabel, RDFS.label))
            for text in self._graph.objects(iri, predicate)
        ]
        return min(labels)[2] if labels else ""

    def table(self, result: Result) -> dict[str, Any]:
        """Return a result's columns and its first rows. A graph has a row for each triple."""
        if result.type == "ASK":
            return {"columns": ["answer"], "rows": [[self._cell(Literal(result.askAnswer))]]}
        columns = result.vars if result.graph is None else ["subject", "predicate", "object"]
        # Iterating over a result would skip the rows in which nothing is bound.
        found: Any = result.graph
        if found is None:
            found = ([row.get(column) for column in result.vars or ()] for row in result.bindings)
        rows = [list(map(self._cell, row)) for row in islice(found, MOST_ROWS)]
        total = len(result.bindings if result.graph is None else result.graph)
        return {"columns": list(map(str, columns or ())), "rows": rows, "total": total}

    def _cell(self, term: Any) -> dict[str, Any] | None:
        if isinstance(term, URIRef):
            return {"text": self.label(term), "name": self.name(term), "iri": str(term)}
        if isinstance(term, Literal):
            is_number = re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", term) and term.datatype
            note = f"@{term.language}" if term.language else ""
            return {"text": str(term), "name": note, "isNumber": bool(is_number)}
        return {"text": "", "name": f"_:{term}"} if isinstance(term, BNode) else None


def example_queries(graph: Graph, shown: _TermWriter) -> dict[str, str]:
    """Return queries by their titles, each of which has a result on this graph."""
    examples = {}
    for upward in RDFS.subClassOf, SKOS.broader:
        edges = islice(graph.subject_objects(upward), _SAMPLED_EDGES)
        named = [edge for edge in edges if type(edge[0]) is type(edge[1]) is URIRef]
        # Under a root all terms score 0, so a parent with a parent of its own makes a better show.
        inner = [(c, p) for c, p in named if p != OWL.Thing and (p, upward, None) in graph]
        if not named:
            continue
        pair: Any = min(inner or named)
        child, parent = (shown.label(iri) or local_name(iri) for iri in pair)
        term, above, edge = map(shown.name, (*pair, upward))
        examples[f"Terms like “{child}”"] = (
            f"SELECT DISTINCT ?term ?score {{\n  ?term {edge} [] .\n  FILTER(isIRI(?term))\n"
            f"  BIND(ontorank:similarity(?term, {term}) AS ?score)\n  FILTER(BOUND(?score))\n}}\n"
            "ORDER BY DESC(?score) LIMIT 20"
        )
        examples[f"The nearest term to each kind of “{parent}”"] = (
            f"SELECT ?term ?nearest {{\n  ?term {edge} {above} .\n"
            "  BIND(ontorank:bestMatch(?term) AS ?nearest)\n}\nLIMIT 20"
        )
        examples[f"All about “{child}”"] = f"SELECT ?property ?value {{ {term} ?property ?value }}"
        break
    if (None, RDF.type, None) in graph:
        examples["What the graph holds"] = (
            "SELECT ?type (COUNT(*) AS ?count) { ?thing a ?type }\n"
            "GROUP BY ?type ORDER BY DESC(?count)"
        )
    examples["How related some words are"] = (
        'SELECT ?word ?score {\n  VALUES ?word { "shore" "forest" "noon" }\n'
        '  BIND(ontorank:relatedness(?word, "coast") AS ?score)\n}'
    )
    return examples
