"""The analysis of names, for a few texts beside an ontology that is prepared once.

A `TextAnalysis` holds some texts, followed by those of the ontology's names that they are compared
with. All that is counted over names, such as IDF, is looked up in the ontology's own analysis.
Its cost therefore does not grow with the ontology, and no text changes another's score.
"""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    numbered,
    pair_keys,
    strings,
    unit_vectors,
)
from ontorank.adapters.numeric.sparse import from_entries, present, values_at
from ontorank.adapters.ontology import Ontology, Texts
from ontorank.adapters.text.tokens import Tokens, stems, tokenize
from ontorank.adapters.vectors.encoder import are_known
from ontorank.alignment.names.analysis import FURTHER_UP, IN_PARENT, NameAnalysis, token_vectors
from ontorank.alignment.names.lexicon import Lexicon, capitals_code
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.names.substitutions import WordSubstitutions
from ontorank.alignment.names.typed_words import NEW, OntologyNames
from ontorank.alignment.names.vocabulary import Vocabulary, character_codes
from ontorank.alignment.names.word_links import Bond, WordLinks, dictionary_links
from ontorank.alignment.task import NO_PAIRS, Task

_COLUMNS = "scope", "marks", "is_doubtful", "is_from_iri", "is_trimmed", "language"


class OntologyAnalysis(NameAnalysis):
    """The analysis of an ontology alone. Its entities keep their numbers in the task."""

    names: OntologyNames

    def __init__(self, ontology: Ontology) -> None:
        task = Task(ontology, _nameless_like(ontology), match_imports=True)
        super().__init__(OntologyNames(Lexicon(task)), NO_PAIRS)
        distinct, self.stem = numbered(stems(self.names.words))
        """The number of each word's stem."""
        self.defining: csr_array = _stems_in(ontology.definitions, distinct, task.size)
        """Entities by stems, with 1 where the definition has one."""
        to_stems = from_entries(
            np.arange(len(self.stem)), self.stem, (len(self.stem), len(distinct))
        )
        near = IN_PARENT * present(task.above @ (self.vocabulary.exact_words @ to_stems))
        self.context: csr_array = near.maximum(FURTHER_UP * self.defining)
        """How far each stem goes without saying. A definition stands in for further ancestors."""
        written = self.names.written.vocabulary
        self._written_number = dict(zip(written, range(len(written)), strict=True))

    def written_vectors(self, words: list[str]) -> Floats:
        """Return the `token_vectors`, of which those of the ontology's own words are at hand."""
        numbers = np.array([self._written_number.get(word, NEW) for word in words], np.intp)
        vectors = self._written_vectors[numbers]
        if new := [word for word in words if word not in self._written_number]:
            vectors[numbers == NEW] = token_vectors(new)
        return vectors


def _stems_in(texts: Texts, listed: list[str], entities: int) -> csr_array:
    tokens = tokenize(texts.text.tolist())
    stem = numbered(stems(tokens.vocabulary), listed)[1][tokens.ids]
    kept = stem < len(listed)
    owners = texts.owner[tokens.text_numbers[kept]]
    return present(from_entries(owners, stem[kept], (entities, len(listed))))


def _nameless_like(ontology: Ontology) -> Ontology:
    """Return an ontology of one entity of which nothing is known, which owns all typed texts."""
    changes: dict[str, Any] = {
        "iris": strings([""]),
        "edges": {r: e[:0] for r, e in ontology.edges.items()},
    }
    for name in {field.name for field in fields(Ontology)} - changes.keys():
        part = getattr(ontology, name)
        if isinstance(part, Texts):
            changes[name] = replace(
                part, **{f.name: getattr(part, f.name)[:0] for f in fields(part)}
            )
        elif isinstance(part, np.ndarray):
            changes[name] = part[:0] if part.ndim > 1 else np.zeros(1, part.dtype)
    return replace(ontology, **changes)


class _TextLexicon(Lexicon):
    def __init__(self, whole: Lexicon, texts: Sequence[str], rows: Ints) -> None:
        self.task, self.languages, self._whole, self._rows = whole.task, ["", "en"], whole, rows
        self.text_count = count = len(texts)
        self.text = np.concatenate([strings(texts), whole.text[rows]])
        self.owner = np.concatenate([np.full(count, whole.task.first_target), whole.owner[rows]])
        for name in _COLUMNS:
            column = getattr(whole, name)
            setattr(self, name, np.concatenate([np.zeros(count, column.dtype), column[rows]]))

    @cached_property
    def capitals(self) -> Ints:
        """A text in small letters says nothing by its case, unless it is as short as mm."""
        typed = [
            capitals_code(t) * (len(t) < 3 or not t.islower()) for t in self.text[: self.text_count]
        ]
        return np.concatenate([np.array(typed, np.int8), self._whole.capitals[self._rows]])


class TextSequences(NameSequences):
    """Texts, followed by some of an ontology's names, all in that ontology's spelling."""

    lexicon: _TextLexicon

    def __init__(self, whole: OntologyNames, texts: Sequence[str], rows: Ints) -> None:
        self.whole, self._rows = whole, rows
        super().__init__(_TextLexicon(whole.lexicon, texts, rows))
        self.known: Ints = np.array([whole.word_number.get(w, NEW) for w in self.words], np.intp)
        """Each word's number in the ontology's vocabulary, or `NEW`."""
        # Hashes must agree with the ontology's, in which no key is negative.
        self.word_keys = np.where(self.known == NEW, -self.word_keys, whole.word_keys[self.known])
        self.bag_keys = self.tokens.sums(self.word_keys[self.tokens.ids])

    def _singulars(self) -> list[str]:
        self.spellings = self.whole.spellings(self.written.vocabulary)
        return [spelling.singular for spelling in self.spellings]

    def _normal_form(self, singulars: list[str]) -> Tokens:
        normal = self.written.rewritten([spelling.tokens for spelling in self.spellings])
        count = self.lexicon.text_count
        end = normal.starts[count]
        words = [normal.vocabulary[number] for number in normal.ids[:end].tolist()]
        bounds = pairwise(normal.starts[: count + 1].tolist())
        texts = [self.whole.joined(words[start:stop]) for start, stop in bounds]
        vocabulary, ids = numbered(chain.from_iterable(texts), normal.vocabulary)
        lengths = np.concatenate([[0, *map(len, texts)], np.diff(normal.starts[count:])])
        return Tokens(vocabulary, np.concatenate([ids, normal.ids[end:]]), np.cumsum(lengths))

    def of_words(self, column: np.ndarray, of_new: float) -> np.ndarray:
        """Return a column of the ontology's vocabulary for these words."""
        return np.where(self.known == NEW, column.dtype.type(of_new), column[self.known])

    @cached_property
    def namesakes(self) -> Ints:
        return np.append(np.zeros(self.lexicon.text_count, int), self.whole.namesakes[self._rows])


class _TextVocabulary(Vocabulary):
    def __init__(self, whole: OntologyAnalysis, names: TextSequences) -> None:
        own, new = whole.vocabulary, np.flatnonzero(names.known == NEW)
        self.names, self.words = names, names.words
        self.letters = np.array([len(w) * w.isalpha() for w in self.words], dtype=np.intp)
        self.characters = character_codes(self.words)
        self.wordnet_entries = names.of_words(own.wordnet_entries, -1)
        plain = new[self.letters[new] > 1]
        self.wordnet_entries[plain] = wordnet().find(self.words[word] for word in plain.tolist())
        self.is_established = (self.wordnet_entries >= 0) | (names.known != NEW)
        self.is_established[new] |= are_known([self.words[word] for word in new.tolist()])
        # The texts are the first side, of which nothing is counted.
        self.uses, self.shares = (
            np.stack([np.zeros(len(self.words), counts.dtype), names.of_words(counts[0], 0)])
            for counts in (own.uses, own.shares)
        )
        self.idf = names.of_words(own.idf, 1)
        self.weights = names.of_words(own.weights, own.weights.max())
        self.name_weights = names.bags @ self.weights
        # Abbreviations are often typed in small letters, so any word that is unheard of may be one.
        self.is_acronym = names.of_words(own.is_acronym, True) & (self.letters > 1)


class _TextSubstitutions(WordSubstitutions):
    def __init__(self, whole: WordSubstitutions, names: TextSequences) -> None:
        self._whole, self._known, self.variants = whole, names.known, whole.variants
        self._names, self._head_keys = names, np.append(names.word_keys, 0)[names.heads]
        self.addition_counts = names.of_words(whole.addition_counts, 0)

    def contrast_counts(self, first: Ints, second: Ints) -> Floats:
        one, other, counts = self._known[first], self._known[second], np.zeros(len(first))
        if (old := (one != NEW) & (other != NEW)).any():
            counts[old] = self._whole.contrast_counts(one[old], other[old])
        return counts


class _TextWordLinks(WordLinks):
    def __init__(self, whole: WordLinks, vocabulary: Vocabulary, known: Ints) -> None:
        self._whole, self._vocabulary, self._known = whole, vocabulary, known
        self._forwards = vocabulary.characters
        self._backwards = character_codes([word[::-1] for word in vocabulary.words])

    def listed_between(self, one: Ints, other: Ints) -> tuple[Floats, Ints]:
        first, second = self._known[one], self._known[other]
        is_new: Bools = (first == NEW) | (second == NEW)
        strength, bonds = np.zeros(len(one), np.float32), np.zeros(len(one), np.int32)
        old = ~is_new
        strength[old], bonds[old] = self._whole.listed_between(first[old], second[old])
        if is_new.any():
            keys = pair_keys(np.minimum(one, other), np.maximum(one, other))[is_new]
            listed, strengths, flags = self._of_new_words
            at = np.searchsorted(listed, keys)
            is_listed = listed[at] == keys
            strength[is_new], bonds[is_new] = strengths[at] * is_listed, flags[at] * is_listed
        return strength, bonds

    @cached_property
    def _of_new_words(self) -> tuple[Ints, Floats, Ints]:
        """The sorted keys of the linked pairs of words, with their strengths and bonds."""
        own = self._vocabulary
        # A limit on the size of a family would let one text's words change another's links.
        found = dictionary_links(own.words, own.letters, own.wordnet_entries, len(own.words))
        keys = [pair_keys(np.minimum(a, b), np.maximum(a, b)) for a, b, _ in found.values()]
        listed = np.unique(np.concatenate([*keys, [np.iinfo(np.int64).max]]))
        strengths, bonds = np.zeros(len(listed), np.float32), np.zeros(len(listed), np.int32)
        for (bond, pairs), own_keys in zip(found.items(), keys, strict=True):
            at = np.searchsorted(listed, own_keys)
            bonds[at] |= int(bond)
            if bond != Bond.OPPOSITE:
                np.maximum.at(strengths, at, np.float32(pairs.strength))
        return listed, strengths, bonds


class TextAnalysis(NameAnalysis):
    """Names 0, 1, 2… are the `texts`, and those that follow are the ontology's `rows`."""

    names: TextSequences

    def __init__(
        self, whole: OntologyAnalysis, texts: Sequence[str], text_vectors: Floats, rows: Ints
    ) -> None:
        self._whole = whole
        self.names = names = TextSequences(whole.names, texts, rows)
        self.lexicon, self.vocabulary = names.lexicon, _TextVocabulary(whole, names)
        self.substitutions = _TextSubstitutions(whole.substitutions, names)
        self.links = _TextWordLinks(whole.links, self.vocabulary, names.known)
        self.word_vectors = whole.word_vectors[names.known]
        if len(new := np.flatnonzero(names.known == NEW)):
            self.word_vectors[new] = token_vectors([names.words[word] for word in new.tolist()])
        self._vectors = np.concatenate([text_vectors, whole.name_vectors(rows)])

    def name_vectors(self, rows: Ints) -> Floats:
        return self._vectors[rows]

    def in_names(self, entities: Ints, words: Ints) -> Floats:
        known = self.names.known[words]
        return self._whole.in_names(entities, known) * (known != NEW)

    def in_context(self, entities: Ints, words: Ints) -> Floats:
        whole, known = self._whole, self.names.known[words]
        return values_at(whole.context, entities, whole.stem[known]) * (known != NEW)


def encoded(whole: OntologyAnalysis, texts: TextSequences) -> Floats:
    """Return the encoder's unit vector of each text."""
    return unit_vectors(
        texts.written.matrix(counts=True) @ whole.written_vectors(texts.written.vocabulary)
    )
