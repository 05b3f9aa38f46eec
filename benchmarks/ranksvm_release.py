"""RankSVM on all pairs of 100,000 × 50 rows with noisy real labels, beside another release.

    python -m benchmarks.ranksvm_release [PYTHON]...

Each PYTHON is the interpreter of an environment that has another release of ontorank.
"""

import os
import statistics
import subprocess
import sys

from benchmarks.harness import print_table

_FIT = """
import os, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
import numpy as np
from ontorank import RankSVM

random = np.random.default_rng(0)
rows = random.normal(size=(100_000, 50))
merits = rows @ random.normal(size=50)
labels = merits + merits.std() * random.normal(size=len(rows))
start = time.perf_counter()
ranker = RankSVM().fit(rows, labels)
print(time.perf_counter() - start, np.corrcoef(ranker.predict(rows), merits)[0, 1])
"""


def fit(python: str, cores: int) -> list[float]:
    """Return the seconds of one fit, and the correlation of its scores with the true merits."""
    return list(map(float, subprocess.check_output([python, "-P", "-c", _FIT, str(cores)]).split()))


if __name__ == "__main__":
    pythons, table = [sys.executable, *sys.argv[1:]], []
    for cores in sorted({1, len(os.sched_getaffinity(0))}):
        rounds = [[fit(python, cores) for python in pythons] for _ in range(3)]
        seconds = [statistics.median(run[0] for run in runs) for runs in zip(*rounds, strict=True)]
        for python, spent, (_, correlation) in zip(pythons, seconds, rounds[0], strict=True):
            table.append([python, cores, spent, spent / seconds[0], f"{correlation:.5f}"])
    print_table(["Python", "Cores", "Seconds", "Times as long as the first", "Correlation"], table)
