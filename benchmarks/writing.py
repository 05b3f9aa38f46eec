"""Each writer on few and on many links, beside rdflib, pandas and sssom.

    python -m benchmarks.writing [--full]

rdflib needs minutes and about 6 GB for 400,000 annotated triples, so it writes 10,000 and its time
is scaled up, which flatters it. `--full` has it write them all.
"""

import logging
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import rdflib
from rdflib import OWL, RDF, SKOS, BNode, Literal, URIRef

from benchmarks.harness import DATA, print_table
from ontorank.adapters.iris.link_vocabulary import OWN, SEMAPV, SSSOM
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.ontology import Kind
from ontorank.adapters.tables.pairs import PairTable
from ontorank.adapters.writers.targets import SUFFIXES

FEW, MANY, TABLE_ROWS, TERM_COUNT = 1500, 400_000, 1_000_000, 40_000
RDFLIB_FORMATS = {".nt": "nt", ".ttl": "turtle", ".owl": "xml", ".jsonld": "json-ld"}
ANATOMY = DATA / "alignment" / "anatomy" / "mouse-human"


def generated(count: int) -> Links:
    """Distinct pairs of terms with GO's kind of IRIs and length of labels."""
    random = np.random.default_rng(0)
    iris = strings([f"http://purl.obolibrary.org/obo/GO_{n:07}" for n in range(TERM_COUNT)])
    labels = strings([f"positive regulation of process {n}" for n in range(TERM_COUNT)])
    terms = Terms(iris, labels, np.full(TERM_COUNT, Kind.CLASS, np.uint8))
    subjects, objects = np.divmod(random.choice(TERM_COUNT**2, count, replace=False), TERM_COUNT)
    predicates = np.full(count, Predicate.EXACT_MATCH, np.uint8)
    provenance = Provenance("align", "benchmark", "urn:source", "urn:target")
    return Links(terms, terms, subjects, objects, predicates, random.random(count), provenance)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def with_rdflib(links: Links, path: Path, source: Path | None = None) -> None:
    """The same annotations but for our checksum, with every constant term made once."""
    graph = rdflib.Graph().parse(source) if source else rdflib.Graph()
    confidence, exact_match = URIRef(SSSOM + "confidence"), SKOS.exactMatch
    annotated_source, annotated_target = OWL.annotatedSource, OWL.annotatedTarget
    shared = [
        (RDF.type, OWL.Axiom),
        (OWL.annotatedProperty, exact_match),
        (URIRef(SSSOM + "mapping_justification"), URIRef(SEMAPV + "CompositeMatching")),
        (URIRef(SSSOM + "similarity_measure"), Literal("benchmark")),
        (URIRef(SSSOM + "mapping_tool"), Literal("rdflib")),
        (URIRef(SSSOM + "mapping_tool_version"), Literal(rdflib.__version__)),
        (URIRef(OWN + "job"), URIRef(OWN + "benchmark")),
    ]
    for link in links:
        subject, object_, axiom = URIRef(link.subject), URIRef(link.object), BNode()
        graph.add((subject, exact_match, object_))
        own = (
            (annotated_source, subject),
            (annotated_target, object_),
            (confidence, Literal(link.score)),
        )
        for pair in (*own, *shared):
            graph.add((axiom, *pair))
    graph.serialize(path, format=RDFLIB_FORMATS[path.suffix], encoding="utf-8")


def with_sssom(links: Links, path: Path) -> None:
    from curies import Converter
    from sssom.util import MappingSetDataFrame
    from sssom.writers import write_table

    converter = Converter.from_prefix_map({"GO": "http://purl.obolibrary.org/obo/GO_"})
    frame = links.to_pandas().drop(columns="predicate").rename(columns={"score": "confidence"})
    for column in "subject_id", "object_id":
        converter.pd_compress(frame, column)
    frame["predicate_id"], frame["mapping_justification"] = (
        "skos:exactMatch",
        "semapv:CompositeMatching",
    )
    write_table(MappingSetDataFrame(frame, converter), path)


def beside(job: str, ours: float, peer: str, theirs: float) -> tuple[str, ...]:
    return job, f"{ours:.3f} s", peer, f"{theirs:.3f} s", f"{theirs / ours:.1f}x"


def main(folder: Path, full: bool) -> None:
    import pandas as pd

    logging.disable()
    few, many, table = generated(FEW), generated(MANY), generated(TABLE_ROWS)
    ours, rows = {}, []
    for suffix in (suffix for suffix in SUFFIXES if suffix not in (".html", ".csv", ".xlsx")):
        path = folder / f"links{suffix}"
        small = seconds(partial(few.write, path), 5)
        ours[suffix] = seconds(partial(many.write, path))
        size = path.stat().st_size / 1e6
        rows.append((suffix, f"{small * 1000:.0f} ms", f"{ours[suffix]:.2f} s", f"{size:.0f} MB"))
        path.unlink()
    print_table(["Format", f"{FEW:,} links", f"{MANY:,} links", "Size"], rows)

    sample = many if full else many.take(slice(10_000))
    peer = "rdflib" if full else f"rdflib, from {len(sample):,}"
    rows = []
    for suffix in RDFLIB_FORMATS:
        theirs = (
            seconds(partial(with_rdflib, sample, folder / f"peer{suffix}")) * MANY / len(sample)
        )
        rows.append(beside(f"{MANY:,} annotated triples, {suffix}", ours[suffix], peer, theirs))

    path, other = folder / "table.tsv", folder / "peer.tsv"
    to_csv = partial(table.to_pandas().to_csv, other, sep="\t", index=False)
    rows.append(
        beside("TSV of 10⁶ rows", seconds(partial(table.write, path)), "pandas", seconds(to_csv))
    )
    path.write_text("".join(f"GO:{s[-7:]}\tGO:{o[-7:]}\n" for s, o in table.pairs()))
    read_csv = partial(pd.read_csv, path, sep="\t", header=None)
    rows.append(
        beside(
            "reading 10⁶ pairs",
            seconds(lambda: PairTable.read(path).names(), 3),
            "pandas",
            seconds(read_csv, 3),
        )
    )

    path, some = folder / "links.sssom.tsv", many.take(slice(10_000))
    written = seconds(partial(some.write, path), 3)
    theirs = seconds(partial(with_sssom, some, other), 3)
    rows.append(beside("SSSOM of 10,000 rows", written, "sssom", theirs))

    links, source = read_mappings(ANATOMY / "reference.rdf"), ANATOMY / "source.owl"
    theirs = seconds(partial(with_rdflib, links, folder / "peer.ttl", source))
    for job in "--into on Anatomy", "the same again":
        into = partial(links.write, folder / "mapped.ttl", source=source)
        rows.append(beside(job, seconds(into), "rdflib", theirs))
    print_table(["Job", "ontorank", "Peer", "Its time", "Ratio"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), "--full" in sys.argv[1:])
