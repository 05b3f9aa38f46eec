"""Each job through the command line and through Python, on a small input and a large one.

    python -m benchmarks.commands

Python's time is that of a second call, with the modules imported but the files read again.
"""

import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import ontorank
from benchmarks.harness import DATA, ONTORANK, print_table, side_by_side
from benchmarks.tracks import folder_of
from ontorank.adapters.runtime.files import read_bytes
from ontorank.ontologies import HUMANOID_REFERENCE

Job = tuple[list[object], Callable[[], object] | None]


def jobs(is_large: bool) -> Iterator[Job]:
    """A command's words, and the same job in Python if it has one call. Later jobs use earlier."""
    if is_large:
        task = folder_of("go/2019-2026")
        sides, reference = (task / "source.owl", task / "target.owl"), task / "reference.rdf"
        go, gaf, term = "go.obo", DATA / "go/goa_yeast.gaf.gz", "DNA repair"
        Path(go).write_bytes(read_bytes(DATA / "go/go-basic-2019-10-07.obo.xz"))
        pairs, corpus = (
            DATA / "relatedness/pairs/men3000.tsv",
            DATA / "relatedness/wikipedia.jsonl.xz",
        )
    else:
        sides, reference = ("humanoid-a", "humanoid-b"), HUMANOID_REFERENCE
        go, gaf, term = "go-excerpt", "genes.tsv", "camera"
        Path(gaf).write_text("RAD51\tGO:0006302\nRAD52\tGO:0006281\nRAD1\tGO:0006289\n")
        pairs, corpus = DATA / "relatedness/pairs/mc30.tsv", "corpus.txt"
        Path(corpus).write_text("A car is an automobile.\n\nThe coast is a shore.\n")
    result = "m.sssom.tsv"
    yield ["info", go], lambda: ontorank.load(go)
    yield ["align", *sides, "-o", result], lambda: ontorank.align(*sides).write(result)
    yield ["melt", *sides], None
    yield ["explain", *sides, term], lambda: ontorank.explain(*sides, term)
    yield ["evaluate", result, reference], lambda: ontorank.evaluate(result, reference)
    yield ["train", "align", *sides, reference, "--complete", "-o", "model.json"], None
    yield ["similar", go, "--top", 10], lambda: ontorank.similar(go, top=10)
    yield ["genes", go, gaf, "RAD51", "--top", 10], lambda: ontorank.genes(go, gaf, "RAD51", top=10)
    yield ["index", corpus, "-o", "corpus.index"], None
    yield ["relate", "--pairs", pairs], lambda: ontorank.relate(pairs)


def costs(is_large: bool) -> Iterator[tuple[object, object, str]]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for words, call in jobs(is_large):
            (command,) = side_by_side({"": [ONTORANK, *words]}, repeats=1).values()
            yield f"`{words[0]}`", command, _second_call(call) if call else ""


def _second_call(call: Callable[[], object]) -> str:
    call()
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.2f} s"


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    print_table(
        ["Job", "Small: command", "Python", "Large: command", "Python"],
        (
            [*small, *large[1:]]
            for small, large in zip(list(costs(False)), costs(True), strict=True)
        ),
    )
