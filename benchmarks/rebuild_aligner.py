"""Train the aligner's shipped models: `python -m benchmarks.rebuild_aligner [--embeddings]`."""

import sys

from benchmarks.tracks import embedding_model_without, model_without
from ontorank.alignment.ranking import MODELS

if __name__ == "__main__":
    if "--embeddings" in sys.argv[1:]:
        embedding_model_without().save(MODELS / "embeddings.json")
    else:
        model_without().save(MODELS / "default.json")
