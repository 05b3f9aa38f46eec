"""What is known of each word in two ontologies' names: who uses it, and what it weighs."""

import re
from functools import cached_property
from itertools import filterfalse

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.families import LEFT_OUT
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, run_starts
from ontorank.adapters.numeric.sparse import column_counts, from_entries, present
from ontorank.adapters.ontology import Scope
from ontorank.adapters.text.idf import idf
from ontorank.adapters.vectors.encoder import are_known
from ontorank.alignment.names.sequences import NameSequences

_CAPITALS = re.compile("[A-Z][A-Z]+(?![a-rt-z])")
_LEAST_WEIGHT = 0.15
_CHARACTERS_KEPT = 24
# Entities imagined beside the real ones, so that a handful does not look like a whole domain.
_UNSEEN_ENTITIES = 20


class Vocabulary:
    """Columns with one entry for each word of the normal spelling."""

    def __init__(self, names: NameSequences) -> None:
        self.names, self.words = names, names.words
        self.letters: Ints = np.array([len(w) * w.isalpha() for w in self.words], dtype=np.intp)
        self.characters: Ints = character_codes(self.words)
        self.wordnet_entries: Ints = np.full(len(self.words), -1)
        plain = np.flatnonzero(self.letters > 1)
        self.wordnet_entries[plain] = wordnet().find(self.words[word] for word in plain.tolist())

        task, lexicon = names.lexicon.task, names.lexicon
        self.entity_words: csr_array = self._words_of_owners(np.arange(len(names)))
        """Entities by words, with 1 where any of the entity's names has the word."""
        sides = self.entity_words[: task.first_target], self.entity_words[task.first_target :]
        self.uses: Ints = np.stack([column_counts(side) for side in sides])
        """For the source and for the target, how many entities have each word."""
        sizes = np.bincount(task.in_target[task.family != LEFT_OUT], minlength=2)
        self.shares: Floats = self.uses / (sizes[:, np.newaxis] + _UNSEEN_ENTITIES)

        entities = len(run_starts(lexicon.owner)) + 8
        raw = idf(np.maximum(self.uses.sum(axis=0), 2), entities, smooth=False)
        self.idf: Floats = (raw / np.log(entities / 2)).astype(np.float32)
        """Near 0 for a word that all entities have, and 1 for one that each side uses once."""
        self.weights: Floats = self.idf + np.float32(_LEAST_WEIGHT)
        self.name_weights: Floats = names.bags @ self.weights

    @cached_property
    def is_established(self) -> Bools:
        """Whether each word is known from elsewhere or on both sides, and so is no typing error."""
        return (self.wordnet_entries >= 0) | are_known(self.words) | self.uses.all(axis=0)

    @cached_property
    def is_acronym(self) -> Bools:
        """Whether each word is somewhere written in capitals."""
        text = " ".join(filterfalse(str.islower, self.names.texts))
        capitals = {run.lower() for run in set(_CAPITALS.findall(text))}
        return np.array([word in capitals for word in self.words], dtype=bool)

    @cached_property
    def exact_words(self) -> csr_array:
        """Like `entity_words`, for labels and exact synonyms alone."""
        return self._words_of_owners(np.flatnonzero(self.names.lexicon.scope <= Scope.EXACT))

    def _words_of_owners(self, rows: Ints) -> csr_array:
        lexicon = self.names.lexicon
        owners = from_entries(lexicon.owner[rows], rows, (len(lexicon.first_name), len(lexicon)))
        return present(owners @ self.names.bags)


def character_codes(words: list[str]) -> Ints:
    """Return a row of each word's first characters, padded with zeros."""
    padded = np.array(words, dtype=f"<U{_CHARACTERS_KEPT}")
    return padded.view(np.uint32).reshape(len(words), _CHARACTERS_KEPT)
