"""Rebuild the shipped visual background: the trigram counts of a broad set of pictures.

    python -m benchmarks.rebuild_visual_background [FOLDER]

Normalised scores are measured against it, so they all move when its pictures do.
"""

import sys

from benchmarks.harness import DATA
from ontorank.adapters.evidence.pictures.visual_counts import BACKGROUND, write_counts
from ontorank.relatedness.visual.models import pooled, visual_models

if __name__ == "__main__":
    models = visual_models(sys.argv[1:] or [DATA / "relatedness" / "images"])
    whole = pooled(list(models.counts.values()))
    write_counts(BACKGROUND, {"background": whole})
    print(f"{BACKGROUND.name}: {whole.pictures} pictures, {BACKGROUND.stat().st_size:,} bytes")
