"""Measure the shipped name encoder on names that it never saw, beside character trigrams.

    python -m benchmarks.encoder_quality

A synonym is looked up among all labels of its source. The figure is the share of synonyms whose
nearest label is their own. HPO is no source of the encoder at all.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.encoder_examples import (
    LIFE_SCIENCES,
    Concept,
    misspelt,
    ontology_concepts,
    read_sources,
)
from benchmarks.harness import print_table
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.tokens import split_words
from ontorank.adapters.vectors.encoder import encode

QUERIES = 1000  # for each test


class Lookup(NamedTuple):
    """Texts to look up, each one's right label, and the labels to choose from."""

    queries: Sequence[str]
    answers: Sequence[str]
    labels: Sequence[str]


def lookups(sources: Mapping[str, list[Concept]]) -> Iterator[tuple[str, Lookup]]:
    """Yield the name and the content of each test."""
    random = Random(0)
    hpo = [
        c._replace(held_out=True) for c in ontology_concepts(LIFE_SCIENCES / "hp.obo.xz", random)
    ]
    tested = {name: sources[name] for name in ("Uberon", "Mondo", "GO", "WordNet")} | {"HPO": hpo}
    for name, concepts in tested.items():
        labels = dict.fromkeys(concept.names[0] for concept in concepts)
        pairs = [
            (synonym, concept.names[0])
            for concept in concepts
            if concept.held_out
            for synonym in concept.names[1:]
            if synonym not in labels
            and set(split_words(synonym)) != set(split_words(concept.names[0]))
        ]
        queries, answers = zip(*random.sample(pairs, min(QUERIES, len(pairs))), strict=True)
        yield f"{name}, unseen synonyms", Lookup(queries, answers, list(labels))
    labels = [concept.names[0] for concept in hpo]
    answers = random.sample([label for label in labels if len(label.split()) < 3], QUERIES)
    queries = [
        " ".join(misspelt(word, random) if len(word) > 4 else word for word in label.split())
        for label in answers
    ]
    yield "HPO, a typo in each long word", Lookup(queries, answers, labels)


def share_right(lookup: Lookup, vectorize: Callable[[list[str]], Any]) -> float:
    """Return the share of queries whose nearest label is the right one."""
    vectors = vectorize([*lookup.queries, *lookup.labels])
    queries, labels = vectors[: len(lookup.queries)], vectors[len(lookup.queries) :].T
    nearest = []
    for block in row_blocks(len(lookup.queries), 200):
        cosines = queries[block] @ labels
        nearest += (cosines.toarray() if issparse(cosines) else cosines).argmax(axis=1).tolist()
    return float(np.mean(np.array(lookup.labels, object)[nearest] == np.array(lookup.answers)))


def report(sources: Mapping[str, list[Concept]]) -> None:
    """Print the table of all tests."""
    trigrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    print_table(
        ["Test", "Trigrams", "Encoder"],
        (
            [name, share_right(lookup, trigrams.fit_transform), share_right(lookup, encode)]
            for name, lookup in lookups(sources)
        ),
    )


if __name__ == "__main__":
    report(read_sources(Random(0)))
