"""People's ratings of word pairs, as pairs of terms in WordNet's hierarchy of nouns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.harness import DATA
from ontorank.adapters.evidence.wordnet.database import NOUN, wordnet
from ontorank.adapters.numeric.arrays import Floats, join
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.interpret.triples import Row, Triples
from ontorank.adapters.tables.pairs import read_rated_pairs
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.learning.training import train
from ontorank.similarity.measures.registry import TERM_FEATURES
from ontorank.similarity.terms import TermSpace
from ontorank.similarity.training import feature_matrix

TRAINING_SET = "men3000"
# What `google-kl` reads depends on whether there are annotations, so no one weight would fit it.
FEATURES = tuple(name for name in TERM_FEATURES if name != "google-kl")

_SYNSET = "urn:synset:{:06d}".format
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_DEFINITION = "http://www.w3.org/2004/02/skos/core#definition"


class Rated(NamedTuple):
    pairs: list[frozenset[str]]
    ratings: Floats  # in [0, 1]
    features: Floats


def nouns() -> Ontology:
    return interpret(Triples.from_rows(_noun_rows()), "WordNet", "rows")


def rated(space: TermSpace, name: str) -> Rated:
    """The pairs of nouns. People rate words by their closest senses, so those stand for them."""
    first, second, ratings = read_rated_pairs(DATA / f"relatedness/pairs/{name}.tsv")
    words, index = wordnet(), space.ontology.index
    sides = []
    for texts in (first, second):
        pair, synsets = words.senses.of(words.lemmas(texts))
        terms = np.array([index.get(_SYNSET(synset), -1) for synset in synsets.tolist()])
        sides.append((pair[terms >= 0], terms[terms >= 0]))
    left, right = join(sides[0][0], sides[1][0], most=10_000)
    features = feature_matrix(
        space.measures.feature, FEATURES, sides[0][1][left], sides[1][1][right]
    )
    closest = best_per_row(sides[0][0][left], features.mean(axis=1), 1)
    kept = sides[0][0][left[closest]]
    pairs = [frozenset((first[at].lower(), second[at].lower())) for at in kept]
    return Rated(pairs, ratings[kept] / ratings.max(), features[closest])


def fit(examples: Rated) -> Model:
    origin = "people's ratings of noun pairs in MEN (Bruni et al. 2014), on WordNet 3.0"
    labelled = examples.features, examples.ratings
    return train(Examples("similar", FEATURES, *labelled, trained_on=origin, nonnegative=FEATURES))


def _noun_rows() -> Iterator[Row]:
    words = wordnet()
    synsets = np.flatnonzero(words.parts_of_speech == NOUN)
    for at, parent in zip(*words.hypernyms.of(synsets), strict=True):
        yield _SYNSET(synsets[at]), f"{_RDFS}subClassOf", _SYNSET(parent), None
    for word, synset in zip(*words.senses.of(np.arange(len(words.words))), strict=True):
        if words.parts_of_speech[synset] == NOUN:
            yield _SYNSET(synset), f"{_RDFS}label", words.words[word], ""
    starts, lemmas = words.definitions.starts, words.definitions.values
    for synset in synsets.tolist():
        text = " ".join(words.words[lemma] for lemma in lemmas[starts[synset] : starts[synset + 1]])
        yield _SYNSET(synset), _DEFINITION, text, ""
