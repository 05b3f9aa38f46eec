"""Spelling typed words as an ontology does, through plurals, compounds and typing errors."""

import re
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.lookup import group
from ontorank.adapters.numeric.arrays import Ints, distinct, pair_keys
from ontorank.adapters.text.notation import Role, role_of
from ontorank.adapters.text.spelling import (
    american_spelling,
    normal_spellings,
    singulars,
    split_compounds,
)
from ontorank.adapters.text.tokens import Tokens, split_words
from ontorank.adapters.vectors.encoder import SHORTEST_MISSPELT, are_known
from ontorank.alignment.names.sequences import NameSequences

NEW = -1
"""The number, in the ontology's vocabulary, of a word that only a text has."""

_LETTERS_PER_SLIP = 9  # A word this long may hold a second typing error.
_SHORTEST_PART = 3
_JOINABLE = {Role.WORD, Role.NEGATION, Role.LETTER}
_MIXED_CASE = re.compile(r"\b[A-Z]*+[a-z]++[A-Z][A-Za-z]*+")
_LONG_WORDS = range(12, 60)


class WordSpelling(NamedTuple):
    """What a typed word stands for."""

    singular: str
    tokens: list[str]
    slips: int = 0  # the typing errors that had to be corrected


class OntologyNames(NameSequences):
    """An ontology's names, which remember how each of their words was normalised."""

    def _normal_form(self, singulars: list[str]) -> Tokens:
        # Each word is added as a name of its own, so that its normal form can be read off.
        written, words = self.written, np.arange(len(singulars))
        ids = np.concatenate([written.ids, words])
        starts = np.concatenate([written.starts, written.starts[-1] + words + 1])
        normal = Tokens(written.vocabulary, ids, starts).rewritten(normal_spellings(singulars))
        normal = split_compounds(normal)
        starts = normal.starts[: len(written) + 1]
        self._singular = singulars
        self._spelt = Tokens(normal.vocabulary, normal.ids, normal.starts[len(written) :])
        return Tokens(normal.vocabulary, normal.ids[: starts[-1]], starts)

    def spellings(self, words: list[str]) -> list[WordSpelling]:
        """Return each word's spelling, which depends on the ontology and on no other text."""
        number = self._number_of
        new = [word for word in words if word not in number]
        guessed = dict(zip(new, self._guesses(new), strict=True)) if new else {}
        return [guessed.get(word) or self._known(word) for word in words]

    def look_alike(self, word: str) -> int:
        """Return the number of a word that is a typing error or two away, or else `NEW`."""
        near = self._corrected(word) if len(word) >= SHORTEST_MISSPELT else None
        return self.word_number.get(near.tokens[0], NEW) if near and near.tokens else NEW

    def joined(self, tokens: list[str]) -> list[str]:
        """Join two words that the ontology only writes as one, such as "fore limb"."""
        for at, (one, other) in enumerate(pairwise(tokens)):
            is_word = one + other in self.word_number
            roles = {role_of(one), role_of(other)}
            if is_word and Role.WORD in roles and roles <= _JOINABLE:
                return [*tokens[:at], one + other, *self.joined(tokens[at + 2 :])]
        return tokens

    @cached_property
    def word_number(self) -> dict[str, int]:
        """The number of each word of the normal spelling."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _number_of(self) -> dict[str, int]:
        """The number of each written word, also under its American spelling."""
        written = {word: number for number, word in enumerate(self.written.vocabulary)}
        return {american_spelling(word): number for word, number in written.items()} | written

    def _known(self, word: str) -> WordSpelling:
        number, spelt = self._number_of[word], self._spelt
        ids = spelt.ids[spelt.starts[number] : spelt.starts[number + 1]].tolist()
        singular = self._singular[number]
        is_singular = singular == self.written.vocabulary[number]
        return WordSpelling(word if is_singular else singular, [spelt.vocabulary[i] for i in ids])

    def _guesses(self, words: list[str]) -> list[WordSpelling]:
        forms = list(map(american_spelling, words))
        entries = wordnet().lemmas(words)
        are_real = (entries >= 0) | are_known(words)
        guesses = []
        for word, form, base, is_real in zip(
            words, forms, singulars(forms, self._number_of), are_real.tolist(), strict=True
        ):
            if base in self._number_of:
                guesses.append(
                    WordSpelling(word if base == form else base, self._known(base).tokens)
                )
                continue
            # An ontology may have only the plural, as of a class of compounds.
            if len(form) > _SHORTEST_PART and form[-1] != "s" and f"{form}s" in self._number_of:
                guesses.append(WordSpelling(word, self._known(f"{form}s").tokens))
                continue
            tokens = normal_spellings([word])[0]
            guess = WordSpelling(word, tokens)
            if tokens == [word] and word in self._cut_at_capitals:
                parts = self._cut_at_capitals[word]
                guess = WordSpelling(word, [t for part in parts for t in self._known(part).tokens])
            elif tokens == [word] and word.isalpha() and len(word) >= SHORTEST_MISSPELT:
                guess = self._split(word) or (None if is_real else self._mended(word)) or guess
            guesses.append(guess)
        return guesses

    def _split(self, word: str) -> WordSpelling | None:
        """Split a word whose two parts stand in a row in some name."""
        for cut in range(1, len(word) - _SHORTEST_PART + 1):
            if (first := self.word_number.get(word[:cut])) is None:
                continue
            for rest in (word[cut:], word[cut:].removesuffix("s")):
                if rest in self.word_number:
                    key = first << 32 | self.word_number[rest]
                    if key in self._neighbours[np.searchsorted(self._neighbours, key) :][:1]:
                        return WordSpelling(word, [word[:cut], rest])
        return None

    def _mended(self, word: str) -> WordSpelling | None:
        """Correct an unheard-of word, or else cut it into words, as a systematic name can be."""
        if corrected := self._corrected(word):
            return corrected
        parts = self._parts(word) if len(word) in _LONG_WORDS else []
        return (
            WordSpelling(word, [t for p in parts for t in self._known(p).tokens]) if parts else None
        )

    def _parts(self, word: str, most: int = 4) -> list[str]:
        """Cut a word into at most so many written words, with the longest first."""
        if word in self._number_of:
            return [word]
        for cut in range(len(word) - _SHORTEST_PART - 1, _SHORTEST_PART, -1) if most > 1 else ():
            if word[:cut] in self._number_of and (rest := self._parts(word[cut:], most - 1)):
                return [word[:cut], *rest]
        return []

    def _corrected(self, word: str) -> WordSpelling | None:
        """Find the commonest of the nearest words. People rarely mistype the first letter."""
        most, choices = 1 + (len(word) >= _LETTERS_PER_SLIP), self._by_initial.get(word[0], [])
        found = [
            process.extractOne(form, choices, scorer=OSA.distance, score_cutoff=most)
            for form in dict.fromkeys([word, word.removesuffix("s")])
        ]
        if not (near := min(filter(None, found), key=lambda match: match[1], default=None)):
            return None
        return WordSpelling(word, self._known(near[0]).tokens, int(near[1]))

    @cached_property
    def _cut_at_capitals(self) -> dict[str, list[str]]:
        """The parts of words such as IgE, which a text in one letter case does not show."""
        text = " ".join(name for name in self.texts if not name[1:].islower())
        parts = {word.lower(): split_words(word) for word in sorted(set(_MIXED_CASE.findall(text)))}
        return {w: own for w, own in parts.items() if all(part in self._number_of for part in own)}

    @cached_property
    def _neighbours(self) -> Ints:
        tokens = self.tokens
        in_a_row = np.diff(tokens.text_numbers) == 0
        return distinct(pair_keys(tokens.ids[:-1][in_a_row], tokens.ids[1:][in_a_row]))

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        vocabulary = self.written.vocabulary
        uses = np.bincount(self.written.ids, minlength=len(vocabulary))
        words = [vocabulary[number] for number in np.argsort(-uses, kind="stable").tolist()]
        words = [word for word in words if word.isalpha() and len(word) >= SHORTEST_MISSPELT]
        return group((word[0] for word in words), words)
