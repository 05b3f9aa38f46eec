"""What the benchmarks share: the data's place, timing of whole commands, and Markdown tables."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("ONTORANK_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"
CACHE = ROOT / "build" / "benchmarks"
ONTORANK = str(Path(sys.executable).with_name("ontorank"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def run_once(command: Sequence[object]) -> Cost:
    """Wall time, and the peak resident memory of the command's largest process."""
    with tempfile.NamedTemporaryFile("r") as report:
        # Through GNU time: a direct child would inherit this process's peak.
        timed = ["time", "--format=%M", f"--output={report.name}", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{' '.join(timed[3:])} failed: {done.stderr[-2000:]}")
        return Cost(seconds, int(report.read()) / 1024)


def side_by_side(
    commands: Mapping[str, Sequence[object]], repeats: int = 3, fresh: Path | None = None
) -> dict[str, Cost]:
    """Each command's median cost. They take turns, so that a busy moment falls on all alike.

    The file `fresh` is removed before each round, since ontorank reads a file that it replaces.
    """
    for folder in ("adapters", "plugin", "ontologies"):  # as pip does for an installed package
        compileall.compile_dir(ROOT / folder, quiet=2)
    rounds = []
    for _ in range(repeats):
        if fresh:
            fresh.unlink(missing_ok=True)
        rounds.append({name: run_once(command) for name, command in commands.items()})
    return {
        name: Cost(*map(statistics.median, zip(*(costs[name] for costs in rounds), strict=True)))
        for name in commands
    }


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
