"""Train the shipped `learned` measures: `python -m benchmarks.rebuild_similarity`."""

from benchmarks import proteins, rated_terms
from ontorank.similarity.genes.features import SHIPPED_GENE_MODEL
from ontorank.similarity.measures.registry import SHIPPED_TERM_MODEL
from ontorank.similarity.terms import TermSpace


def main() -> None:
    space = TermSpace(rated_terms.nouns())
    rated_terms.fit(rated_terms.rated(space, rated_terms.TRAINING_SET)).save(SHIPPED_TERM_MODEL)
    proteins.fit_general(proteins.targets()).save(SHIPPED_GENE_MODEL)


if __name__ == "__main__":
    main()
