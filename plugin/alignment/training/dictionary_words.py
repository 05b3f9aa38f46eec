"""Everyday words for made-up names: synonyms, and words that are near but mean something else."""

from functools import cache
from random import Random

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import ADJECTIVE, NOUN, RaggedArray, wordnet
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.vectors.encoder import encode

_SIBLINGS_TRIED = 6


def some_noun(random: Random) -> str:
    """Return a word or phrase that is in everyday use as a noun."""
    return wordnet().words[random.choice(_everyday_nouns())]


def synonym(word: str, random: Random) -> str:
    """Return a word whose main sense is this word's, or else the word itself."""
    return _one_of(_meaning(_main_sense(word)), word, random)


def sibling(word: str, random: Random) -> str:
    """Return the word for another thing of the same kind, or else the word itself.

    Of a few such words it is the nearest in the name encoder, which is the hardest to tell apart.
    """
    parents = wordnet().hypernyms.of(_main_sense(word))[1]
    words = _of_other_meaning(word, _meaning(_hyponyms()[parents].indices))
    tried = [wordnet().words[n] for n in random.sample(words, min(len(words), _SIBLINGS_TRIED))]
    if not tried:
        return word
    vectors = encode([word, *tried])
    return tried[int(np.argmax(vectors[1:] @ vectors[0]))]


def part_of_compound(word: str, random: Random) -> str:
    """Return a part of a phrase that names another thing, as "bus" or "stop" of "bus stop"."""
    parts = word.split()
    entries = wordnet().find([" ".join(some) for some in (parts[1:], parts[:-1], parts[::-1])])
    return _one_of(_of_other_meaning(word, entries[entries >= 0].tolist()), word, random)


def some_compound(random: Random) -> str:
    """Return a phrase that the dictionary lists as a noun."""
    return random.choice(_compounds())


def derived_noun(word: str, random: Random) -> str:
    """Return a noun of the same family for another thing, as "biologist" is for "biology"."""
    return _one_of(_of_other_meaning(word, _family(word, NOUN)), word, random)


def derived_adjective(word: str, random: Random) -> str:
    """Return the adjective of a noun, as "renal" is for "kidney", or else the word itself."""
    return _one_of(_family(word, ADJECTIVE), word, random)


def _family(word: str, part: int) -> list[int]:
    """Return the words of one part of speech that are one or two derivations from a noun."""
    entry = wordnet().find([word])
    if wordnet().usual_parts(entry)[0] != NOUN:
        return []
    family = wordnet().derivations.of(entry)[1]
    if part == NOUN:
        family = np.append(family, wordnet().derivations.of(family)[1])
    return family[wordnet().usual_parts(family) == part].tolist()


def _of_other_meaning(word: str, others: list[int]) -> list[int]:
    own = wordnet().senses.of(wordnet().find([word]))[1]
    which, senses = wordnet().senses.of(np.array(others, np.intp))
    return np.delete(others, which[np.isin(senses, own)]).tolist()


def _one_of(words: list[int], default: str, random: Random) -> str:
    others = [text for word in words if (text := wordnet().words[word]) != default.lower()]
    return random.choice(others) if others else default


def _main_sense(word: str) -> Ints:
    """Return the commonest sense of a noun, or no sense for any other word."""
    entry = wordnet().find([word])
    return wordnet().senses.of(entry[wordnet().usual_parts(entry) == NOUN])[1][:1]


def _meaning(senses: Ints) -> list[int]:
    """Return the nouns whose main sense is one of these."""
    return _nouns_by_sense()[senses].indices.tolist()


@cache
def _everyday_nouns() -> list[int]:
    words = np.arange(len(wordnet().words))
    is_used = np.bincount(wordnet().senses.of(words)[0], wordnet().sense_counts, len(words)) > 0
    return words[is_used & (wordnet().usual_parts(words) == NOUN)].tolist()


@cache
def _compounds() -> list[str]:
    return [word for number in _everyday_nouns() if " " in (word := wordnet().words[number])]


@cache
def _nouns_by_sense() -> csr_array:
    senses, words = wordnet().senses, np.arange(len(wordnet().words))
    is_noun = wordnet().usual_parts(words) == NOUN
    main = RaggedArray(np.append(0, np.cumsum(is_noun)), senses.values[senses.starts[:-1][is_noun]])
    return _inverted(main)


@cache
def _hyponyms() -> csr_array:
    return _inverted(wordnet().hypernyms)


def _inverted(senses: RaggedArray) -> csr_array:
    return csr_array(senses.matrix(len(wordnet().parts_of_speech)).T)
