"""The names of a lexicon as sequences of tokens, with their hashes and their head words."""

from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Bools,
    Ints,
    distinct_pairs,
    numbered,
    ranked,
    run_starts,
    strings,
)
from ontorank.adapters.numeric.sparse import row_entries
from ontorank.adapters.text.notation import BREAK, PREPOSITIONS, Role, role_of, tokenize_names
from ontorank.adapters.text.spelling import (
    normal_spellings,
    singulars,
    split_compounds,
    uninflected,
)
from ontorank.adapters.text.tokens import Tokens
from ontorank.alignment.names.lexicon import Lexicon

# These turn a name round without adding to it: "fracture of femur", "artery, renal".
_TURNS = ("of", BREAK)
_EMPTY = ("the", "an", "is", "has")
_CONVERSE = -2  # the voice of "parent of", beside 1 for "has parent" and -1 for "is parent"


class NameSequences:
    """Each name as it is written, and in its normal spelling without empty words.

    The normal form makes variants comparable. Only the written form makes two names the same.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        # Two releases of an ontology share most of their names, so each text is read only once.
        self.texts, text_of = numbered(lexicon.text.tolist())
        self.written: Tokens = tokenize_names(self.texts).take(text_of)
        written = self.written
        bases = self._singulars()
        normal = _without_articles(self._normal_form(bases))
        is_turn, dropped = _are(normal, _TURNS), (*_TURNS, *_EMPTY)
        tokens = normal.rewritten([[] if word in dropped else [word] for word in normal.vocabulary])
        self.tokens: Tokens = tokens
        self.words: list[str] = tokens.vocabulary
        self.roles: Ints = np.array(list(map(role_of, self.words)), dtype=np.int8)
        self.phrase: Ints = np.cumsum(is_turn, dtype=np.int32)[~_are(normal, dropped)]
        """A number for each token, which rises within a name at each "of", comma and bracket."""
        self.turns: Ints = normal.sums(is_turn)
        self.bags: csr_array = tokens.matrix(counts=True)
        self.lengths: Ints = np.diff(self.tokens.starts)
        self.is_matchable: Bools = lexicon.task.is_matchable[lexicon.owner] & (self.lengths > 0)

        self.word_keys: Ints = random_keys(len(self.words))
        self.bag_keys: Ints = tokens.sums(self.word_keys[tokens.ids])
        """An order-independent hash of each name: the sum of its words' random keys.

        Subtracting one word's key gives the hash of the name without that word.
        """
        self.sequence_keys: Ints = _sequence_keys(tokens)
        self.written_keys: Ints = _sequence_keys(written)
        is_plural = strings(bases) != strings(written.vocabulary)
        self.plurals: Ints = written.sums(is_plural[written.ids])

    def __len__(self) -> int:
        return len(self.lengths)

    def _normal_form(self, singulars: list[str]) -> Tokens:
        """Return the names in their normal spelling, given each written word's singular."""
        return split_compounds(self.written.rewritten(normal_spellings(singulars)))

    def _singulars(self) -> list[str]:
        """Return each written word's singular, by the rules of the language that it is used in."""
        words, lexicon = self.written.vocabulary, self.lexicon
        bases: dict[str, str] = {}
        if len(lexicon.languages) > 2:
            language, word = distinct_pairs(
                lexicon.language[self.written.text_numbers], self.written.ids
            )
            is_english = np.bincount(word, language == 1) > 0
            for number, tag in enumerate(lexicon.languages[2:], 2):
                used = word[(language == number) | (language == 0)]
                own = {words[n] for n in word[(language == number) & ~is_english[word]].tolist()}
                found = uninflected([words[n] for n in used.tolist()], tag)
                bases |= {form: base for form, base in found.items() if form in own}
        return [bases.get(word, base) for word, base in zip(words, singulars(words), strict=True)]

    def are_comparable(self, first: Ints, second: Ints) -> Bools:
        """Rule out a property's converse, and two names that were both made from other text.

        An abbreviation or the end of an IRI stands for its own entity's label, so it counts only
        where the other name has the very same words.
        """
        lexicon = self.lexicon
        comparable = self._voices[first] * self._voices[second] >= 0
        comparable &= (self._voices[first] == _CONVERSE) == (self._voices[second] == _CONVERSE)
        is_weak = lexicon.is_abbreviation | lexicon.is_from_iri
        needs_equal_words = is_weak[first] | is_weak[second]
        comparable &= ~needs_equal_words | (self.bag_keys[first] == self.bag_keys[second])
        comparable &= ~(lexicon.is_from_iri[first] & lexicon.is_from_iri[second])
        return comparable & ~(lexicon.is_trimmed[first] & lexicon.is_trimmed[second])

    def has_any(self, rows: Ints, words: frozenset[str]) -> Bools:
        """Tell which of the listed names have one of the words."""
        row, places = row_entries(self.bags, rows)
        used, word = ranked(self.bags.indices[places])
        is_listed = np.array([self.words[number] in words for number in used.tolist()], dtype=bool)
        return np.bincount(row, is_listed[word], len(rows)) > 0

    @cached_property
    def heads(self) -> Ints:
        """Each name's head: its last word before any preposition, "of" or comma, or else -1."""
        tokens, names = self.tokens, self.tokens.text_numbers
        clause = self.phrase + np.cumsum(_are(tokens, PREPOSITIONS))
        places = np.flatnonzero(self.roles[tokens.ids] == Role.WORD)
        first_clause = np.zeros(len(self), dtype=clause.dtype)
        firsts = places[run_starts(names[places])]
        first_clause[names[firsts]] = clause[firsts]
        places = places[clause[places] == first_clause[names[places]]]
        lasts = places[np.diff(names[places], append=-1) != 0]
        heads = np.full(len(self), -1)
        heads[names[lasts]] = tokens.ids[lasts]
        return heads

    @cached_property
    def namesakes(self) -> Ints:
        """For each name, how many other entities of its ontology have it too."""
        _, name = np.unique(self.sequence_keys + self.lexicon.in_target, return_inverse=True)
        return np.bincount(distinct_pairs(name, self.lexicon.owner)[0])[name] - 1

    @cached_property
    def _voices(self) -> Ints:
        """Which way a property's name reads: "has parent", "is parent" or "parent of"."""
        voices = np.zeros(len(self), dtype=np.int8)
        written, task = self.written, self.lexicon.task
        names = np.flatnonzero(task.is_property[self.lexicon.owner] & (self.lengths > 0))
        first = written.ids[written.starts[names]].tolist()
        last = written.ids[written.starts[names + 1] - 1].tolist()
        voices[names] = [
            _CONVERSE
            if written.vocabulary[end] in ("of", "by")
            else {"has": 1, "is": -1}.get(written.vocabulary[start], 0)
            for start, end in zip(first, last, strict=True)
        ]
        return voices


def _without_articles(tokens: Tokens) -> Tokens:
    """Turn the "a" of "has a name" into "the", which is dropped. Elsewhere it is a letter."""
    is_article = _are(tokens, ("a",))
    is_article[1:] &= _are(tokens, _EMPTY)[:-1]
    is_article[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = False
    ids = np.where(is_article, len(tokens.vocabulary), tokens.ids)
    return Tokens([*tokens.vocabulary, "the"], ids, tokens.starts)


def random_keys(count: int, seed: int = 0) -> Ints:
    """Return odd 62-bit numbers, from which hashes of sets and sequences are made."""
    # Seeding takes longer than all the hashing for a few names, so the first keys are kept.
    return _first_keys(max(count.bit_length(), 8), seed)[:count]


@cache
def _first_keys(bits: int, seed: int) -> Ints:
    return np.random.default_rng(seed).integers(1 << 62, size=1 << bits) | 1


def _sequence_keys(tokens: Tokens) -> Ints:
    lengths = np.diff(tokens.starts)
    places = np.arange(len(tokens.ids)) - np.repeat(tokens.starts[:-1], lengths)
    place_keys = random_keys(int(lengths.max(initial=0)), seed=1)
    return tokens.sums(random_keys(len(tokens.vocabulary))[tokens.ids] * place_keys[places])


def _are(tokens: Tokens, words: tuple[str, ...] | frozenset[str]) -> Bools:
    return np.array([word in words for word in tokens.vocabulary], dtype=bool)[tokens.ids]
