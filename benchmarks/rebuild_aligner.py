"""Train both of the aligner's shipped models: `python -m benchmarks.rebuild_aligner`."""

from benchmarks.tracks import embedding_model_without, model_without
from ontorank.alignment.ranking import MODELS

if __name__ == "__main__":
    model_without().save(MODELS / "default.json")
    embedding_model_without().save(MODELS / "embeddings.json")
