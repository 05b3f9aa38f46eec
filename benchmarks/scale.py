"""How aligning grows with the task, and what ten million entities would cost on a cluster.

python -m benchmarks.scale [growth | share | cluster] [--copies N]

`share` and `cluster` need `pip install '.[cluster]'` and Linux. docs/cluster.md explains the model.
"""

import filecmp
import os
import re
import tempfile
import time
import warnings
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ontorank
from benchmarks.awkward_tasks import many_languages, near_equal_synonyms
from benchmarks.grown_task import grow
from benchmarks.harness import CACHE, DATA, ONTORANK, print_table, run_once, side_by_side
from benchmarks.tracks import CHEBI, Case, folder_of
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import local_name
from ontorank.adapters.runtime.files import open_bytes
from ontorank.evaluation.mappings import score_mappings
from tests.dask_cluster import Cluster

TEN_MILLION = 10_000_000
CORES = (2, 16, 128)


class Run(NamedTuple):
    size: int
    words: Sequence[object]


class Job(NamedTuple):
    name: str
    suffix: str
    small: Run
    large: Run
    at_ten_million: float = TEN_MILLION


class Usage(NamedTuple):
    """Wall time, processor time, and the peak memory of one process."""

    wall_seconds: float
    client_seconds: float
    scheduler_seconds: float
    workers_seconds: float
    client_megabytes: float
    scheduler_megabytes: float
    worker_megabytes: float


def task_of(copies: int) -> Path:
    original, folder = folder_of("go/2019-2026"), CACHE / f"go-{copies}"
    if copies == 1:
        return original
    if not folder.exists():
        grow(original, folder.with_suffix(".part"), copies)
        folder.with_suffix(".part").rename(folder)
    return folder


def alignment(copies: int) -> Run:
    files = [task_of(copies) / name for name in ("source.owl", "target.owl")]
    return Run(sum(file.read_bytes().count(b"<owl:Class ") for file in files), ["align", *files])


def growth(copies: int, scratch: Path) -> None:
    """Align tasks of three shapes, each at two sizes, and compare the costs."""

    def rows() -> Iterator[Sequence[object]]:
        shapes = {
            "{:,} near-equal synonyms a class": (near_equal_synonyms, 300, 3000),
            "{:,} concepts in 24 languages": (many_languages, 3000, 30_000),
            "GO x {}": (lambda _, times: alignment(times).words[1:], 1, copies),
        }
        for title, (files_of, *sizes) in shapes.items():
            costs = []
            for size, repeats in zip(sizes, (3, 1), strict=True):
                output, files = scratch / "result.sssom.tsv", files_of(scratch, size)
                command = [ONTORANK, "align", *files, "-o", output]
                costs.append(side_by_side({"": command}, repeats, fresh=output)[""])
                found = read_mappings(output)
                if files_of in (near_equal_synonyms, many_languages):
                    right = sum(local_name(m.subject) == local_name(m.object) for m in found)
                else:
                    right = score_mappings(found, read_mappings(task_of(size) / "reference.rdf"))[0]
                ratios = (f"{new / old:.1f}x" for new, old in zip(costs[-1], costs[0], strict=True))
                yield title.format(size), costs[-1], *ratios, f"{right:,} of {len(found):,}"

    print_table(["Task", "Cost", "Time", "Memory", "Right mappings"], rows())


def processor_seconds(pids: Sequence[int]) -> float:
    import psutil

    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def workers_share(_: int, scratch: Path) -> None:
    """Measure who spends the processor time of aligning, once the ontologies are loaded."""

    def rows(cluster: Cluster) -> Iterator[Sequence[object]]:
        def clocks() -> np.ndarray:
            others = map(processor_seconds, ([cluster.scheduler], cluster.worker_ids()))
            return np.array([time.process_time(), *others])

        with ontorank.cluster(cluster.client):  # so that no import is counted
            ontorank.align("humanoid-a", "humanoid-b")
        for name, top in (("go/2019-2026", None), (CHEBI, None), ("go/2019-2026", 5)):
            sides = Case(name).task.source, Case(name).task.target
            start = time.process_time()
            alone = list(ontorank.align(*sides, top=top))
            seconds, before = time.process_time() - start, clocks()
            with ontorank.cluster(cluster.client):
                links = ontorank.align(*sides, top=top)
            spent = clocks() - before
            if list(links) != alone:
                raise RuntimeError(f"{name}: the cluster's output differs from one machine's")
            title = name + (f", top {top}" if top else "")
            yield title, *map("{:.1f} s".format, (seconds, *spent)), f"{spent[2] / sum(spent):.0%}"

    with closing(Cluster(scratch)) as cluster, warnings.catch_warnings(action="ignore"):
        header = ["Task", "One machine", "Client", "Scheduler", "Workers", "Workers' share"]
        print_table(header, rows(cluster))


def on_cluster(words: Sequence[object], output: Path) -> Usage:
    """With a new scheduler and two workers of one thread each."""

    def peak(pids: Sequence[int]) -> float:
        status = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return max(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) / 1024

    with tempfile.TemporaryDirectory() as folder, closing(Cluster(Path(folder))) as cluster:
        roles = [cluster.scheduler], cluster.worker_ids()
        before = np.array([sum(os.times()[2:4]), *map(processor_seconds, roles)])
        cost = run_once([ONTORANK, *words, "-o", output, "--cluster", cluster.address])
        spent = np.array([sum(os.times()[2:4]), *map(processor_seconds, roles)]) - before
        return Usage(cost.seconds, *spent, cost.megabytes, *map(peak, roles))


def jobs(copies: int, scratch: Path) -> list[Job]:
    corpus, images = DATA / "relatedness" / "wikipedia.jsonl.xz", DATA / "relatedness" / "images"
    with open_bytes(corpus) as stream:
        articles = stream.readlines()
    go, gaf = DATA / "go" / "go-basic-2026-03-25.obo.xz", DATA / "go" / "goa_human.gaf.gz"
    with warnings.catch_warnings(action="ignore"):
        gene_count = len(np.unique(ontorank.TermSpace(go, gaf).annotations.genes))

    def genes(count: int, *asked: str) -> Run:
        return Run(count * gene_count, ["genes", go, gaf, *asked, "--measure", "bma"])

    def index(count: int) -> Run:
        (file := scratch / f"{count}.jsonl").write_bytes(b"".join(articles[:count]))
        return Run(count, ["index", file])

    def pictures(folder: Path) -> Run:
        return Run(len(list(folder.rglob("*.jpg"))), ["index", "--images", folder])

    return [
        Job("align: classes", ".sssom.tsv", alignment(1), alignment(copies)),
        Job("genes: pairs", ".tsv", genes(1, "TP53"), genes(gene_count), TEN_MILLION**2),
        Job("index: articles", ".index", index(len(articles) // 10), index(len(articles))),
        Job("index: pictures", ".npz", pictures(images / "cat"), pictures(images)),
    ]


def measure(job: Job, scratch: Path) -> list[Usage]:
    alone, output = scratch / f"alone{job.suffix}", scratch / f"cluster{job.suffix}"
    run_once([ONTORANK, *job.small.words, "-o", alone])
    small = on_cluster(job.small.words, output)
    if not filecmp.cmp(alone, output, shallow=False):
        raise RuntimeError(f"{job.name}: the cluster's output differs from one machine's")
    return [small, on_cluster(job.large.words, output)]


def cost_model(copies: int, scratch: Path) -> None:
    """A straight line through each job's two runs."""
    measured, times, memories = [], [], []
    for job in jobs(copies, scratch):
        small, large = measure(job, scratch)
        for run, usage in ((job.small, small), (job.large, large)):
            seconds, megabytes = (
                map("{:.1f} s".format, usage[:4]),
                map("{:,.0f} MB".format, usage[4:]),
            )
            measured.append([job.name, f"{run.size:,}", *seconds, *megabytes])
        each = Usage(*np.subtract(large, small).clip(0) / (job.large.size - job.small.size))
        total = Usage(*np.add(large, np.multiply(each, job.at_ten_million - job.large.size)))
        serial = total.client_seconds + total.scheduler_seconds
        hours = (f"{(serial + total.workers_seconds / cores) / 3600:,.2f} h" for cores in CORES)
        times.append([job.name, *(f"{s * 1e6:.4g} µs" for s in each[1:4]), *hours])
        if job.name.startswith("align"):  # the others stream their blocks
            memories.append(["A class", *(f"{m * 1024:.2f} kB" for m in each[4:])])
            memories.append(["Ten million", *(f"{m / 1024:.1f} GB" for m in total[4:])])
    roles = ["Client", "Scheduler", "Workers"]
    peaks = ["Client's peak", "Scheduler's peak", "A worker's peak"]
    print("Measured on a scheduler and two workers: processor time and memory\n")
    print_table(["Job", "Size", "Wall", *roles, *peaks], measured)
    print("Processor time an item, and extrapolated hours for ten million entities\n")
    print_table(["Job", *roles, *(f"{cores} cores" for cores in CORES)], times)
    print("Memory for aligning, extrapolated\n")
    print_table(["", *peaks], memories)


def main() -> None:
    parts = {"growth": growth, "share": workers_share, "cluster": cost_model}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="(default: all)")
    parser.add_argument("--copies", type=int, default=10, help="of the GO task (default: 10)")
    arguments = parser.parse_args()
    if arguments.copies < 2:
        parser.error("--copies must be at least 2")
    with tempfile.TemporaryDirectory() as scratch:
        for part in [arguments.part] if arguments.part else parts:
            parts[part](arguments.copies, Path(scratch))


if __name__ == "__main__":
    main()
