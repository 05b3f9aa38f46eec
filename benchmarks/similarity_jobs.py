"""One job in go3 or in ontorank's Python API, in a process of its own.

`python similarity_jobs.py TOOL JOB OBO GAF [LIST [OUTPUT]]` prints the seconds after loading.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path


def go3_jobs(obo: str, gaf: str) -> tuple[Callable, Callable]:
    import go3

    go3.load_go_terms(obo)
    counter = go3.build_term_counter(go3.load_gaf(gaf))
    return (
        lambda pairs, first, second, measure: go3.batch_similarity(first, second, measure, counter),
        lambda genes: go3.gene_distance_matrix(genes, "BP", "lin", "bma", counter),
    )


def ontorank_jobs(obo: str, gaf: str, labels_only: bool = False) -> tuple[Callable, Callable]:
    import ontorank

    warnings.simplefilter("ignore")
    space = ontorank.TermSpace(obo, gaf, labels_only=labels_only)
    space.measures.named(
        "lin"
    )  # loading ends with the ancestors and information content, as in go3
    return (
        lambda pairs, first, second, measure: ontorank.similar(space, pairs=pairs, measure=measure),
        lambda genes: ontorank.gene_matrix(space, genes=genes, measure="bma", aspect="BP"),
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(tool: str, job: str, obo: str, gaf: str, *files: str) -> None:
    tools = {
        "go3": go3_jobs,
        "ontorank": ontorank_jobs,
        "labels": partial(ontorank_jobs, labels_only=True),
    }
    score_pairs, score_genes = tools[tool](obo, gaf)
    if job == "load":
        return
    listed = Path(files[0]).read_text().split()
    if job == "genes":
        print(json.dumps({"genes": seconds(partial(score_genes, listed))}))
        return
    first, second = listed[::2], listed[1::2]
    if job == "pairs":
        sides = list(zip(first, second, strict=True)), first, second
        measures = "lin", "resnik", "wang"
        print(json.dumps({m: seconds(partial(score_pairs, *sides, m)) for m in measures}))
    else:  # go3 has no command line; this is the script that its users write
        rows = zip(first, second, score_pairs(None, first, second, job), strict=True)
        with Path(files[1]).open("w") as output:
            output.writelines(f"{a}\t{b}\t{score}\n" for a, b, score in rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
