"""The words in which two names differ, and how far each of them can be explained away."""

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, expand_ranges, group_max, join
from ontorank.adapters.numeric.sparse import entry_rows, present, values_at
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.substitutions import Frames
from ontorank.alignment.names.word_links import WordLinks

_MOST_WORD_PAIRS = 100
_INITIAL, _ACRONYM = 0.7, 0.85
_IN_PARENT, _FURTHER_UP, _IN_OTHER_NAME, _DOMAIN_WIDE = 0.8, 0.6, 0.6, 0.6
_DOMAIN_WIDE_SHARE = 0.15
LINKED = 0.5
"""A link this strong makes two words the same for all counting."""


class Differences:
    """One row for each word that one name of a pair has and the other lacks, sorted by pair."""

    def __init__(
        self, lexicon: Lexicon, frames: Frames, links: WordLinks, first: Ints, second: Ints
    ) -> None:
        self._lexicon = lexicon
        difference = lexicon.bags[first] - lexicon.bags[second]
        self.pair: Ints = entry_rows(difference)
        self.word: Ints = difference.indices
        self.in_source: Bools = difference.data > 0
        self._other_name = np.where(self.in_source, second[self.pair], first[self.pair])
        self._starts = difference.indptr

        sides = np.flatnonzero(self.in_source), np.flatnonzero(~self.in_source)
        left, right = join(self.pair[sides[0]], self.pair[sides[1]], _MOST_WORD_PAIRS)
        left, right = sides[0][left], sides[1][right]
        strength = np.maximum(
            values_at(links.strengths, self.word[left], self.word[right]),
            _INITIAL * self._are_initial_and_word(self.word[left], self.word[right]),
        )
        best = (group_max(side, strength, len(self.word)) for side in (left, right))
        self.link: Floats = np.maximum(np.maximum(*best), _ACRONYM * self._are_in_acronym())
        """How surely the other name has this word in another form."""
        self.excuse: Floats = np.max([self.link, self._in_context(), self._goes_unsaid()], axis=0)

        # An opposite has often the same root or the same neighbours, so no link excuses it.
        opposed = values_at(links.opposites, self.word[left], self.word[right]) > 0
        is_number = lexicon.is_number[self.word] & (self.link < LINKED)
        opposed |= is_number[left] & is_number[right]
        few = np.diff(self._starts)[self.pair[left]] <= 4
        alone = few & (self.link[left] < LINKED) & (self.link[right] < LINKED)
        counts = np.where(opposed, np.inf, 0)
        counts[alone] += frames.contrast_counts(self.word[left[alone]], self.word[right[alone]])
        self.contrasts: Floats = group_max(self.pair[left], counts, len(first))
        """Per pair: how often a word of each name tells entities apart.

        It is infinite for opposites, for two numbers, and for a negation in just one name.
        """
        self.contrasts[self.pair[lexicon.is_negation[self.word] & (self.link < LINKED)]] = np.inf

    def _are_initial_and_word(self, one: Ints, other: Ints) -> Bools:
        initials, letters = self._lexicon.initials, self._lexicon.letters
        return (initials[one] == initials[other]) & ((letters[one] == 1) != (letters[other] == 1))

    def _are_in_acronym(self) -> Bools:
        """A word in capitals, and the run of words in the other name whose initials it is."""
        lexicon, tokens = self._lexicon, self._lexicon.tokens
        found = np.zeros(len(self.word), dtype=bool)
        rows = np.flatnonzero(lexicon.is_acronym[self.word])
        # Each run of the other name's words that is as long as the acronym.
        length, other = lexicon.letters[self.word[rows]], self._other_name[rows]
        runs = np.maximum(tokens.starts[other + 1] - tokens.starts[other] - length + 1, 0)
        which, start = expand_ranges(tokens.starts[other], runs)
        begins_right = (
            lexicon.initials[tokens.ids[start]] == lexicon.initials[self.word[rows[which]]]
        )
        which, start = which[begins_right], start[begins_right]
        for row, at in zip(rows[which].tolist(), start.tolist(), strict=True):
            acronym = lexicon.words[self.word[row]]
            ids = tokens.ids[at : at + len(acronym)].tolist()
            if "".join(lexicon.words[i][0] for i in ids) == acronym:
                pair_rows = range(*self._starts[self.pair[row] : self.pair[row] + 2])
                spelt_out = [r for r in pair_rows if self.word[r] in ids]
                if len(spelt_out) == len(acronym):
                    found[[row, *spelt_out]] = True
        return found

    def _in_context(self) -> Floats:
        """How far what lies above the other entity supplies it: "masseter" under "muscle"."""
        lexicon, task = self._lexicon, self._lexicon.task
        others, rows = np.unique(lexicon.owner[self._other_name], return_inverse=True)
        words = lexicon.exact_words
        further = task.two_above[others] + task.parents[others] @ task.parents @ task.parents
        near = _IN_PARENT * present(task.above[others] @ words)
        return values_at(near.maximum(_FURTHER_UP * present(further @ words)), rows, self.word)

    def _goes_unsaid(self) -> Floats:
        """The other entity has the word in another name, or its whole domain shares the word."""
        lexicon = self._lexicon
        in_other_name = values_at(lexicon.entity_words, lexicon.owner[self._other_name], self.word)
        spread = np.minimum(
            lexicon.shares[(~self.in_source) * 1, self.word] / _DOMAIN_WIDE_SHARE, 1
        )
        return np.maximum(_IN_OTHER_NAME * in_other_name, _DOMAIN_WIDE * spread)
