"""Train the shipped relatedness model, on MEN alone: python -m benchmarks.rebuild_relatedness"""

from dataclasses import replace
from functools import cache

from benchmarks.rated_pairs import EMBEDDINGS, rated, scorer_with, wikipedia_index
from ontorank.learning.examples import Examples
from ontorank.learning.training import train
from ontorank.relatedness.features import rated_examples
from ontorank.relatedness.scorer import HEDGED, SHIPPED_MODEL, ConceptComparison, Scorer

TRAINED_ON = "MEN (Bruni, Tran and Baroni), with paragraphs of Wikipedia and all-MiniLM-L6-v2"


@cache
def men_examples() -> Examples:
    men = rated("men3000")
    concepts, numbers = Scorer().concepts(men.first + men.second)
    scorer = scorer_with(corpus=wikipedia_index(), embeddings=EMBEDDINGS)
    features = ConceptComparison(scorer, concepts).judge(*numbers.reshape(2, -1)).features
    return replace(rated_examples(features, men.ratings, TRAINED_ON), settings={HEDGED: True})


if __name__ == "__main__":
    model = train(men_examples())
    model.save(SHIPPED_MODEL)
    print(dict(zip(model.feature_names, model.weights.round(2).tolist(), strict=True)))
