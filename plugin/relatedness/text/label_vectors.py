"""Concepts' labels in a sentence-embedding model."""

from collections.abc import Sequence

import numpy as np

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.vectors.embeddings import embed

# A bare word is embedded much by its spelling; in a sentence, by its meaning.
_TEMPLATES = ("a photo of {}", "an article about {}")
# The mean of these is a model's origin. Without it, unrelated words have a cosine of 0.3 in one
# model and 0.8 in another.
_UNRELATED_WORDS = """
    anchor ankle biscuit budget canal chaos copper cousin debate desert diet doubt engine enzyme
    fever fiction gravel harvest history hymn ink jacket justice kettle ladder lizard market
    membrane novel orbit patience prize procedure quarrel radar ritual salary signal soldier
    thunder traffic tulip university velocity village violin weekend wrestling
"""
_PAIRS_PER_BLOCK = 20_000


class LabelVectors:
    """A centred unit vector for each concept's label."""

    def __init__(self, model: str, concepts: Sequence[Concept]) -> None:
        unrelated = _UNRELATED_WORDS.split()
        labels = [*unrelated, *(names[0] for names in concepts)]
        embedded = embed([form.format(label) for form in _TEMPLATES for label in labels], model)
        vectors = embedded.reshape(len(_TEMPLATES), len(labels), -1).sum(axis=0)
        centred = vectors[len(unrelated) :] - vectors[: len(unrelated)].mean(axis=0)
        self._vectors = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)

    def cosines(self, first: Ints, second: Ints) -> Floats:
        """Return the cosine of each pair of concepts."""
        cosines = np.zeros(len(first))
        for rows in row_blocks(len(first), _PAIRS_PER_BLOCK):
            cosines[rows] = np.vecdot(self._vectors[first[rows]], self._vectors[second[rows]])
        return cosines
