"""The built-in source of hit counts: a document is a synonym set of WordNet with its gloss."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.numeric.sparse import from_entries, present, values_at

EXAMPLE_WEIGHT = 0.5
"""What a word in an example of use counts for, beside one in a definition."""


class Glosses:
    """WordNet as a `HitSource`. A phrase counts only if WordNet lists it: no sentences ship."""

    def __init__(self) -> None:
        self.lexicon = lexicon = wordnet()
        words, synsets = len(lexicon.words), len(lexicon.parts_of_speech)
        self.senses = lexicon.senses.matrix(synsets)
        examples = EXAMPLE_WEIGHT * lexicon.examples.matrix(words)
        self.glosses = lexicon.definitions.matrix(words) + examples
        self.mentions = csr_array(self.glosses.T)

    def lemmas(self, concepts: Sequence[Concept]) -> csr_array:
        """Return a matrix of concepts by the words of WordNet that name them."""
        owners = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        lemmas = self.lexicon.lemmas(name for names in concepts for name in names)
        shape = (len(concepts), len(self.lexicon.words))
        return from_entries(owners[lemmas >= 0], lemmas[lemmas >= 0], shape)

    def document_count(self) -> int:
        return self.glosses.shape[0]

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        return np.diff(self._documents(concepts).indptr)

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        documents = self._documents(concepts)
        # Glosses are short, so few concepts ever meet and the whole product is small.
        return values_at(csr_array(documents @ documents.T), first, second).astype(np.int64)

    def _documents(self, concepts: Sequence[Concept]) -> csr_array:
        lemmas = self.lemmas(concepts)
        return present(lemmas @ self.senses + lemmas @ self.mentions)


@cache
def glosses() -> Glosses:
    """Return the built-in source, which the whole process shares."""
    return Glosses()
