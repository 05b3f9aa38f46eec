"""The built-in WordNet 3.0, as a lexicon and as a source of hit counts.

`python -m benchmarks.rebuild_wordnet` makes the arrays. Each is unpacked when first used.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Ints, expand_ranges
from ontorank.adapters.numeric.sparse import from_entries, present, values_at
from ontorank.adapters.text.folding import plain_words
from ontorank.adapters.text.plurals import PLURAL_ENDINGS

ARRAYS = Path(__file__).with_name("wordnet.npz")
NOUN, VERB, ADJECTIVE = range(3)  # adverbs are 3

# The regular endings of morphy(7WN), and what takes their place.
_ENDINGS = {
    NOUN: PLURAL_ENDINGS,
    VERB: (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    ADJECTIVE: (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
}
_RULES = [(part, *rule) for part, rules in _ENDINGS.items() for rule in rules]
_ANY_ENDING = tuple(ending for _, ending, _ in _RULES)


def spelling(text: str) -> str:
    """Return a word or phrase as `WordNet.words` has it: in plain lower case, single-spaced."""
    return " ".join(plain_words(text))


@dataclass(frozen=True)
class RaggedArray:
    """A list of numbers for each row. Row i is `values[starts[i] : starts[i + 1]]`."""

    starts: Ints
    values: Ints

    def of(self, rows: Ints) -> tuple[Ints, Ints]:
        """Lay the rows' lists end to end, and return each item's place in `rows` and its value.

        Row -1 has an empty list.
        """
        lengths = np.where(rows < 0, 0, self.starts[rows + 1] - self.starts[rows])
        which, places = expand_ranges(self.starts[rows], lengths)
        return which, self.values[places]

    def matrix(self, width: int) -> csr_array:
        """Return a matrix with 1 in each row at the columns that its list holds."""
        data = np.ones(len(self.values), np.float32)
        shape = (len(self.starts) - 1, width)
        return csr_array((data, self.values, self.starts), shape=shape, copy=True)


def _stored_lists(name: str) -> cached_property[RaggedArray]:
    """Return an attribute of WordNet that unpacks the lists of this name when first used."""

    def unpack(self: WordNet) -> RaggedArray:
        starts = np.concatenate([[0], np.cumsum(self._array(f"{name}_lengths"))])
        # Stored as planes of bytes, which pack far better than whole numbers.
        low, middle, high = self._array(name).astype(np.int32)
        return RaggedArray(starts.astype(np.int32), low | middle << 8 | high << 16)

    return cached_property(unpack)


class WordNet:
    """WordNet with numbered words (phrases too) and synonym sets. An unknown word is -1."""

    senses = _stored_lists("senses")
    """Each word's synonym sets: nouns, verbs, adjectives, adverbs, each commonest first."""
    hypernyms = _stored_lists("hypernyms")
    """Each synonym set's parents, or the classes of which it is an instance."""
    neighbours = _stored_lists("neighbours")
    """The higher-numbered synonym sets to which each is linked in any other way."""
    derivations = _stored_lists("derivations")
    """The words that each word derives from, gives rise to or pertains to: renal, kidney."""
    antonyms = _stored_lists("antonyms")
    """Each word's opposites, in any of its senses."""
    definitions = _stored_lists("definitions")
    """The lemmas in each synonym set's definition, in alphabetical order."""
    examples = _stored_lists("examples")
    """The further lemmas in each synonym set's examples of use."""

    def __init__(self, arrays: Path | BinaryIO = ARRAYS) -> None:
        self._arrays = arrays
        # Each step of a comparison asks about the same names.
        self._lemma_of = lru_cache(1 << 18)(lambda text: self._lemma(spelling(text)))

    def _array(self, name: str) -> Ints:
        with ZipFile(self._arrays) as arrays, arrays.open(f"{name}.npy") as stream:
            return np.lib.format.read_array(stream)

    def _lines(self, name: str) -> list[str]:
        return self._array(name).tobytes().decode().split("\n")

    @cached_property
    def words(self) -> list[str]:
        """All words, sorted. Those that occur only in glosses have no senses."""
        return self._lines("words")

    @cached_property
    def sense_counts(self) -> Ints:
        """For each of `senses.values`, how often the tagged texts use the word in that sense."""
        return self._array("sense_counts")

    @cached_property
    def parts_of_speech(self) -> Ints:
        """Each synonym set's part of speech."""
        return self._array("parts_of_speech")

    @cached_property
    def stems(self) -> Ints:
        """For each word, the first word that has the same Snowball stem."""
        return np.arange(len(self.words)) - self._array("stems")

    @cached_property
    def irregular(self) -> dict[str, list[tuple[int, str]]]:
        """Each irregular form's parts of speech and base forms."""
        bases: dict[str, list[tuple[int, str]]] = {}
        for line in self._lines("irregular"):
            form, part, base = line.split("\t")
            bases.setdefault(form, []).append((int(part), base))
        return bases

    def find(self, texts: Iterable[str]) -> Ints:
        """Return the number of each word or phrase as written, apart from case and punctuation."""
        return np.array([self._number(spelling(text)) for text in texts], dtype=np.int32)

    def lemmas(self, texts: Iterable[str]) -> Ints:
        """Return the number of each text's base form, such as "vertebra" for "vertebrae"."""
        return np.fromiter(map(self._lemma_of, texts), np.int32)

    def usual_parts(self, words: Ints) -> Ints:
        """Return the part of speech that each word most often has, or -1 if it has no sense."""
        usages = self._usages.reshape(-1, 4)[words]
        return np.where((words >= 0) & usages.any(axis=1), usages.argmax(axis=1), -1)

    def _number(self, word: str) -> int:
        place = bisect_left(self.words, word)
        return place if place < len(self.words) and self.words[place] == word else -1

    def _lemma(self, word: str) -> int:
        own = self._number(word)
        bases = self.irregular.get(word, [])
        if not bases and len(word) > 3 and word.endswith(_ANY_ENDING) and not word.endswith("ss"):
            bases = [(p, word[: -len(end)] + new) for p, end, new in _RULES if word.endswith(end)]
        if not bases:
            return own
        # A word with senses of its own yields only to a commoner singular: bones, but building.
        best, most = own, sum(self._usage(own, part) for part in range(4))
        stands_alone = most > 0
        for part, base in bases:
            if part == NOUN or not stands_alone:
                number = self._number(base)
                if (usage := self._usage(number, part)) > most:
                    best, most = number, usage
        return best

    def _usage(self, word: int, part: int) -> int:
        return self._usages.item(4 * word + part) if word >= 0 else 0

    @cached_property
    def _usages(self) -> Ints:
        """For word w and part of speech p, item 4w + p is its senses plus their tagged uses."""
        starts = self.senses.starts
        words = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        cells = 4 * words + self.parts_of_speech[self.senses.values]
        return np.bincount(cells, self.sense_counts + 1, 4 * len(self.words)).astype(np.int32)


@cache
def wordnet() -> WordNet:
    """Return the built-in WordNet, which the whole process shares."""
    return WordNet()


EXAMPLE_WEIGHT = 0.5
"""What a word in an example of use counts for, beside one in a definition."""


class Glosses:
    """WordNet as a `HitSource`, in which a document is a synonym set with its gloss.

    A phrase is counted only if WordNet lists it, since no sentences are shipped.
    """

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

    def synonyms(self, concepts: Sequence[Concept]) -> list[Concept]:
        """Return for each concept all words that share a sense with one of its names."""
        words = csr_array((self.senses @ (self.lemmas(concepts) @ self.senses).T).T)
        rows = np.split(words.indices, words.indptr[1:-1])
        return [tuple(self.lexicon.words[word] for word in row.tolist()) for row in rows]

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
