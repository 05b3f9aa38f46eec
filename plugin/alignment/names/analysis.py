"""Everything that is prepared once about two ontologies' names, for comparing any two of them."""

from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import Floats, Ints, numbered, ranked, unit_vectors
from ontorank.adapters.numeric.sparse import values_at
from ontorank.adapters.runtime.blocks import together
from ontorank.adapters.text.notation import MINUS
from ontorank.adapters.vectors.encoder import word_vectors
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.names.substitutions import WordSubstitutions
from ontorank.alignment.names.vocabulary import Vocabulary
from ontorank.alignment.names.word_links import WordLinks

IN_PARENT, FURTHER_UP = 0.8, 0.6
"""How far a word goes without saying if a parent has it, or if a further ancestor does."""

_SPOKEN = {"+": "positive", MINUS: "negative"}


class NameAnalysis:
    """`same` has a row for each pair of entities that are known to be the same."""

    def __init__(self, names: NameSequences, same: Ints) -> None:
        self.names, self.lexicon = names, names.lexicon
        # Comparing names needs no more of the task than this, so the rest need not travel.
        task = self.lexicon.task
        self._parents, self._above, self._two_above = task.parents, task.above, task.two_above
        _, vectors = together(
            partial(self._count_words, same),
            partial(token_vectors, [*names.words, *names.written.vocabulary]),
        )
        self.word_vectors, self._written_vectors = np.split(vectors, [len(names.words)])

    def _count_words(self, same: Ints) -> None:
        thing_of = self.lexicon.task.merged_numbers(same)
        self.substitutions = WordSubstitutions(self.names, thing_of)
        self.vocabulary = Vocabulary(self.names)
        self.links = WordLinks(self.vocabulary, self.substitutions)

    def name_vectors(self, rows: Ints) -> Floats:
        """Return the encoder's unit vector for each of the listed names."""
        return unit_vectors(self._written_bags[rows] @ self._written_vectors)

    def in_names(self, entities: Ints, words: Ints) -> Floats:
        """Return 1 where the entity has the word in any of its names."""
        return values_at(self.vocabulary.entity_words, entities, words)

    def in_context(self, entities: Ints, words: Ints) -> Floats:
        """Tell how far each entity's ancestors supply the word."""
        parents, named = self._parents, self.vocabulary.exact_words
        others, rows = ranked(entities)
        further = self._two_above[others] + parents[others] @ parents @ parents
        # One product serves both distances, since no count of further ancestors is infinite.
        counts = values_at((further + np.inf * self._above[others]) @ named, rows, words)
        return np.where(np.isinf(counts), IN_PARENT, FURTHER_UP * (counts > 0)).astype(np.float32)

    @cached_property
    def _written_bags(self) -> csr_array:
        return self.names.written.matrix(counts=True)


def token_vectors(tokens: list[str]) -> Floats:
    """Return the encoder's vector of each token. Of the signs, only plus and minus have one."""
    words, numbers = numbered([_SPOKEN.get(token, token) for token in tokens])
    is_word = np.array([word[0].isalnum() for word in words], np.float32)
    return (word_vectors(words) * is_word[:, np.newaxis])[numbers]
