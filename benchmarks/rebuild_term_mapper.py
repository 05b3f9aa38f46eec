"""Train the model that `ontorank map` ships with: `python -m benchmarks.rebuild_term_mapper`."""

from benchmarks.text_tasks import model_without
from ontorank.term_mapping.ranking import MODEL

if __name__ == "__main__":
    model_without().save(MODEL)
