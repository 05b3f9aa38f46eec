"""Endpoints and rdflib: `python -m benchmarks.sparql [endpoint] [functions] [others]`.

Needs Oxigraph's server (`pip install oxigraph`).
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from rdflib import OWL, RDF, RDFS, Graph, URIRef
from rdflib.plugins.sparql import CUSTOM_EVALS, prepareQuery

import ontorank
from benchmarks.harness import CACHE, DATA, ONTORANK, print_table, side_by_side
from ontorank.adapters.runtime.files import read_bytes
from ontorank.ontologies import BUNDLED
from ontorank.sparql.hook import evaluate
from tests.sparql_servers import OXIGRAPH, oxigraph

GO = DATA / "go" / "go-basic-2026-03-25"
HPO = DATA / "life-sciences/ontologies/hp.obo.xz"
ROWS = 20_000
PREFIX = "PREFIX o: <urn:ontorank:> "
PAIR = URIRef("urn:benchmark:pair")

# N-Triples is the syntax that rdflib parses fastest.
CONSTRUCT = """
import sys, rdflib, requests
query = {"query": "CONSTRUCT WHERE { ?s ?p ?o }"}
reply = requests.post(sys.argv[1], query, headers={"Accept": "application/n-triples"})
assert len(rdflib.Graph().parse(data=reply.content, format="nt")) > 1_000_000
"""
FILTERS = {
    "rdflib's own STRLEN, for scale": "STRLEN(STR(?a)) > STRLEN(STR(?b))",
    "similarity": "o:similarity(?a, ?b) > 0.5",
    "relatedness": "o:relatedness(?a, ?b) > 0.5",
    "bestMatch": "o:bestMatch(?a) = ?b",
    "mapTerm": "o:mapTerm(?name) = ?b",
}
OTHERS = {
    "one pattern": "SELECT * { ?s rdfs:subClassOf ?o }",
    "FILTER": 'SELECT * { ?s rdfs:label ?name FILTER(CONTAINS(?name, "repair")) }',
    "OPTIONAL with a FILTER": """
        SELECT * { ?s a owl:Class OPTIONAL { ?s rdfs:subClassOf ?o FILTER(isBlank(?o)) } }""",
    "NOT EXISTS": "SELECT * { ?s a owl:Class FILTER NOT EXISTS { ?o rdfs:subClassOf ?s } }",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def endpoint() -> None:
    database = CACHE / "go.oxigraph"
    if not database.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = database.with_suffix(".part")
        load = [OXIGRAPH, "load", "--location", draft, "--format", "rdf"]
        subprocess.run(load, input=read_bytes(f"{GO}.owl.xz"), check=True, capture_output=True)
        subprocess.run([OXIGRAPH, "optimize", "--location", draft], check=True)
        draft.rename(database)
    with oxigraph("--location", database) as store:
        is_equal = ontorank.load(store.url) == ontorank.load(f"{GO}.owl.xz")
        commands = {
            "ontorank info": [ONTORANK, "info", store.url],
            "one CONSTRUCT parsed by rdflib": [sys.executable, "-c", CONSTRUCT, store.url],
        }
        ours, theirs = side_by_side(commands, repeats=1).values()
    share = ours.seconds / theirs.seconds
    print_table(
        ["All of GO from Oxigraph", *commands, "Share of the time", "Equals the file"],
        [["whole command", ours, theirs, share, "yes" if is_equal else "NO"]],
    )


def with_pairs(graph: Graph, count: int) -> Graph:
    """Distinct random pairs, so that no score is used twice."""
    classes = sorted(set(graph.subjects(RDF.type, OWL.Class)) - set(graph.subjects(OWL.deprecated)))
    for number in random.Random(0).sample(range(len(classes) ** 2), count):
        graph.add((classes[number // len(classes)], PAIR, classes[number % len(classes)]))
    return graph


def functions() -> None:
    CUSTOM_EVALS["ontorank"] = evaluate
    graphs = {
        "humanoid-a, 100 rows": lambda: with_pairs(Graph().parse(BUNDLED["humanoid-a"]), 100),
        f"HPO, {ROWS:,} rows": lambda: with_pairs(
            Graph().parse(data=read_bytes(HPO), format="obo"), ROWS
        ),
    }
    rows = []
    for name, make in graphs.items():
        graph = make()
        for function, condition in FILTERS.items():
            pattern = f"?a <{PAIR}> ?b" + f"; <{RDFS.label}> ?name" * ("?name" in condition)
            query = f"{PREFIX} SELECT (COUNT(*) AS ?n) {{ {pattern} FILTER({condition}) }}"
            run = partial(answer, graph, prepareQuery(query))
            rows.append([name, function, seconds(run), seconds(run)])
    print_table(["Graph", "FILTER", "First query, s", "Next query, s"], rows)


def answer(graph: Graph, query: object) -> int:
    return len(graph.query(query))


def others() -> None:
    graph = Graph().parse(BUNDLED["go-excerpt"], format="obo")
    rows = []
    for name, text in OTHERS.items():
        run = partial(answer, graph, prepareQuery(text, initNs=dict(graph.namespaces())))
        without, plugged = [], []
        for _ in range(25):
            CUSTOM_EVALS.pop("ontorank", None)
            without.append(seconds(run))
            CUSTOM_EVALS["ontorank"] = evaluate
            plugged.append(seconds(run))
        rows.append([name, 1000 * min(without), 1000 * min(plugged), min(plugged) / min(without)])
    print_table(["Other query", "Without the plugin, ms", "With it, ms", "Ratio"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (endpoint, functions, others)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
