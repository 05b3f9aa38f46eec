"""Every table of speed, with the peers beside it."""

import subprocess
import sys

PARTS = (
    "commands",
    "alignment speed",
    "review speed",
    "similarity pairs speed top",
    "relatedness speed",
    "ranksvm",
    "reading",
    "writing",
    "sparql",
)

for part in PARTS:
    print(f"## {part}\n", flush=True)
    subprocess.run([sys.executable, "-m", *f"benchmarks.{part}".split()], check=True)
