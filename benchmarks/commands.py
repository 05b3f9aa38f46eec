"""Each job through the command line and through Python, on a small input and a large one.

    python -m benchmarks.commands [COMMAND]...

Python's time is that of a second call, with the modules imported but the files read again. The
servers are timed by `benchmarks.review`, and the SPARQL functions by `benchmarks.sparql`.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ontorank
from benchmarks.harness import DATA, ONTORANK, print_table, side_by_side
from ontorank.adapters.runtime.files import read_bytes
from ontorank.ontologies import HUMANOID_REFERENCE

_MAPPINGS = "mappings.sssom.tsv"


class Inputs(NamedTuple):
    sides: tuple[object, object]  # two ontologies to align
    reference: object
    entity: str  # of the first of them
    go: object
    annotations: object
    listed: int  # how many terms, genes or texts a table has
    ratings: Path
    corpus: object


def small() -> Inputs:
    Path("genes.tsv").write_text("RAD51\tGO:0006302\nRAD52\tGO:0006281\nRAD1\tGO:0006289\n")
    Path("corpus.txt").write_text("A car is an automobile.\n\nThe coast is a shore.\n")
    sides, ratings = ("humanoid-a", "humanoid-b"), DATA / "relatedness/pairs/mc30.tsv"
    files = "go-excerpt", "genes.tsv", 20, ratings, "corpus.txt"
    return Inputs(sides, HUMANOID_REFERENCE, "camera", *files)


def large() -> Inputs:
    """ZFA and Uberon, GO of 2019 with yeast's genes, and the rated pairs of MEN."""
    life, text = DATA / "life-sciences", DATA / "relatedness"
    for name in ("zfa", "uberon"):
        Path(f"{name}.obo").write_bytes(read_bytes(life / f"ontologies/{name}.obo.xz"))
    Path("go.obo").write_bytes(read_bytes(DATA / "go/go-basic-2019-10-07.obo.xz"))
    task = ("zfa.obo", "uberon.obo"), life / "references/zfa_uberon.tsv", "heart"
    genes = "go.obo", DATA / "go/goa_yeast.gaf.gz"
    return Inputs(*task, *genes, 2000, text / "pairs/men3000.tsv", text / "wikipedia.jsonl.xz")


def write_tables(inputs: Inputs) -> None:
    """Write what a user would bring: mappings, texts, terms, and an enrichment result."""
    random, space = np.random.default_rng(0), ontorank.TermSpace(inputs.go, inputs.annotations)
    ontorank.align(*inputs.sides).write(_MAPPINGS)
    terms = random.choice(np.flatnonzero(space.taxonomy.in_aspect("BP")), inputs.listed, False)
    curies, labels = list(map(space.finder.curie, terms)), ontorank.load(inputs.sides[0]).labels
    p_values = 10 ** -random.uniform(2, 20, len(terms))
    tables = {
        "texts.tsv": ["text", *random.choice(labels, inputs.listed, False)],
        "terms.txt": curies,
        "genes.txt": space.annotations.ids[: inputs.listed],
        "enriched.tsv": ["term\tp_value", *map("{}\t{}".format, curies, p_values)],
    }
    for name, lines in tables.items():
        Path(name).write_text("\n".join(lines) + "\n")


def jobs(inputs: Inputs) -> Iterator[tuple[str, list[object], Callable[[], object] | None]]:
    """Yield a title, a command's words, and the same job in Python if it has one call."""
    sides, reference, entity, go, gaf, _, ratings, corpus = inputs
    texts, terms, genes = Path("texts.tsv"), Path("terms.txt"), Path("genes.txt")
    typed = texts.read_text().splitlines()[1:]
    yield "info", [go], partial(ontorank.load, go)
    yield "align", [*sides], partial(ontorank.align, *sides)
    yield "align --update", [*sides, "--update", _MAPPINGS], None
    yield "melt", [*sides], None
    yield "explain", [*sides, entity], partial(ontorank.explain, *sides, entity)
    yield "check", [_MAPPINGS, *sides], partial(ontorank.check, _MAPPINGS, *sides)
    yield "evaluate", [_MAPPINGS, reference], partial(ontorank.evaluate, _MAPPINGS, reference)
    yield "train align", ["align", *sides, reference, "--complete", "-o", "align.json"], None
    yield "map", [texts, sides[1]], partial(ontorank.map_terms, typed, sides[1])
    yield "similar TERM", [go, "DNA repair"], partial(ontorank.similar, go, "DNA repair")
    yield "similar --top", [go, "--top", 10], partial(ontorank.similar, go, top=10)
    words = [go, "--list", terms, "-o", "terms.npy"]
    yield "similar --matrix", words, partial(ontorank.term_matrix, go, terms)
    yield "genes GENE", [go, gaf, "RAD51"], partial(ontorank.genes, go, gaf, "RAD51")
    words = [go, gaf, "--list", genes, "-o", "genes.npy"]
    yield "genes --matrix", words, partial(ontorank.gene_matrix, go, gaf, genes)
    yield "reduce", [go, "enriched.tsv"], partial(ontorank.reduce, go, "enriched.tsv")
    yield "reduce -o PAGE", [go, "enriched.tsv", "-o", "groups.html"], None
    yield "index", [corpus, "-o", "corpus.index"], None
    yield "relate --pairs", ["--pairs", ratings], partial(ontorank.relate, ratings)
    words = ["--ontology", go, "DNA repair"]
    yield "relate TERM", words, partial(ontorank.relate, ontology=go, terms="DNA repair")
    yield "train relate", ["relate", ratings, "-o", "relate.json"], None


def costs(prepare: Callable[[], Inputs], chosen: list[str]) -> Iterator[tuple[str, object, str]]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_tables(inputs := prepare())
        for title, words, call in jobs(inputs):
            if (name := title.split()[0]) in chosen or not chosen:
                (command,) = side_by_side({"": [ONTORANK, name, *words]}, repeats=1).values()
                yield f"`{title}`", command, _second_call(call) if call else ""


def _second_call(call: Callable[[], object]) -> str:
    call()
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.2f} s"


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    rows = zip(list(costs(small, sys.argv[1:])), costs(large, sys.argv[1:]), strict=True)
    print_table(
        ["Job", "Small: command", "Python", "Large: command", "Python"],
        ([*first, *second[1:]] for first, second in rows),
    )
