"""The tokens that are left over between two names, and how far each can be explained away."""

import numpy as np

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    expand_ranges,
    group_max,
    group_sum,
    join,
)
from ontorank.adapters.numeric.sparse import entry_rows, values_at
from ontorank.adapters.runtime.blocks import cached_unshared
from ontorank.adapters.text.notation import Role
from ontorank.alignment.names.analysis import NameAnalysis
from ontorank.alignment.names.word_links import Bond

LINKED = 0.5
"""A link this strong makes two words the same for all counting."""

_MOST_WORD_PAIRS = 100
_ACRONYM = 0.85
_IN_OTHER_NAME, _DOMAIN_WIDE = 0.6, 0.6
_DOMAIN_WIDE_SHARE = 0.15
_FEW_LEFT_OVER = 4


class Differences:
    """One row for each token that one name of a pair has more often than the other, by pair."""

    def __init__(self, analysis: NameAnalysis, first: Ints, second: Ints) -> None:
        self._analysis, self._count = analysis, len(first)
        names = analysis.names
        difference = names.bags[first] - names.bags[second]
        self.pair: Ints = entry_rows(difference)
        self.word: Ints = difference.indices
        self.role: Ints = names.roles[self.word]
        self.in_source: Bools = difference.data > 0
        self.own_name: Ints = np.where(self.in_source, first[self.pair], second[self.pair])
        self.other_name: Ints = np.where(self.in_source, second[self.pair], first[self.pair])
        self.is_repeat: Bools = values_at(names.bags, self.other_name, self.word) > 0
        self.is_head: Bools = names.heads[self.own_name] == self.word
        self._starts = difference.indptr

        sides = np.flatnonzero(self.in_source), np.flatnonzero(~self.in_source)
        left, right = join(self.pair[sides[0]], self.pair[sides[1]], _MOST_WORD_PAIRS)
        self.facing: Ints = np.stack([sides[0][left], sides[1][right]])
        """The rows of each two tokens that are left over on opposite sides of one pair."""
        self._left, self._right = self.facing
        strength, bonds = analysis.links.between(self.word[self._left], self.word[self._right])
        # A numeral follows its noun, so the X of "X chromosome" is a letter.
        is_first = names.tokens.ids[names.tokens.starts[self.own_name]] == self.word
        is_letter = is_first & (self.role == Role.LETTER)
        is_no_numeral = (bonds == Bond.NOTATION) & (is_letter[self._left] | is_letter[self._right])
        strength[is_no_numeral] = bonds[is_no_numeral] = 0
        self.link: Floats = _ACRONYM * self._are_in_acronym().astype(np.float32)
        """How surely the other name has this token in another form."""
        self.bonds: Ints = (self.link > 0) * np.int32(Bond.ABBREVIATION)
        """The `Bond` flags of the token with any that is left over in the other name."""
        for rows in (self._left, self._right):
            np.maximum.at(self.link, rows, strength.astype(np.float32))
            np.bitwise_or.at(self.bonds, rows, bonds)
        self.is_unlinked: Bools = self.link < LINKED

    def largest(self, values: Floats | Bools) -> Floats:
        """Return each pair's largest value, or 0 if nothing is left over."""
        return group_max(self.pair, values.astype(np.float32), self._count)

    def total(self, values: Floats | Bools) -> Floats:
        """Return the sum of each pair's values."""
        return group_sum(self.pair, values, self._count)

    def on_each_side(self, values: Floats | Bools) -> tuple[Floats, Floats]:
        """Return the smaller and the larger of the two names' sums."""
        sums = self.total(values * self.in_source), self.total(values * ~self.in_source)
        return np.minimum(*sums), np.maximum(*sums)

    @cached_unshared
    def idf(self) -> Floats:
        """Each token's IDF. A head counts as rare, since it says what kind of thing is named."""
        return np.where(self.is_head, 1, self._analysis.vocabulary.idf[self.word])

    @cached_unshared
    def excuse(self) -> Floats:
        """How far each token is accounted for. Only a link accounts for a mark or a repeat."""
        unsaid = np.max([self.in_context, _IN_OTHER_NAME * self.in_other_name, self.spread], axis=0)
        return np.maximum(self.link, unsaid * ((self.role <= Role.FUNCTION) & ~self.is_repeat))

    @cached_unshared
    def contrasts(self) -> Floats:
        """For each pair, how often an ontology tells entities apart by just these words."""
        substitutions, left, right = self._analysis.substitutions, self._left, self._right
        few = np.diff(self._starts)[self.pair[left]] <= _FEW_LEFT_OVER
        swapped = few & self.is_unlinked[left] & self.is_unlinked[right]
        counts = substitutions.contrast_counts(self.word[left[swapped]], self.word[right[swapped]])
        return group_max(self.pair[left[swapped]], counts, self._count)

    @cached_unshared
    def added_contrasts(self) -> Floats:
        """For each pair, how often one label is another label plus a word that is added here."""
        fewer, more = self.on_each_side(self.is_unlinked)
        added = self.is_unlinked & ((fewer == 0) & (more <= _FEW_LEFT_OVER))[self.pair]
        return self.largest(added * self._analysis.substitutions.addition_counts[self.word])

    @cached_unshared
    def in_context(self) -> Floats:
        """How far the other entity's ancestors supply the word: "masseter" under "muscle"."""
        owners = self._analysis.lexicon.owner[self.other_name]
        return self._analysis.in_context(owners, self.word)

    @cached_unshared
    def in_other_name(self) -> Floats:
        """1 where the other entity has the word in another of its names."""
        owners = self._analysis.lexicon.owner[self.other_name]
        return self._analysis.in_names(owners, self.word)

    @cached_unshared
    def spread(self) -> Floats:
        """How far a modifier goes without saying, because much of its ontology has it.

        A head never does: a kidney cell is no kidney, however many cells there are.
        """
        shares = self._analysis.vocabulary.shares[(~self.in_source) * 1, self.word]
        return _DOMAIN_WIDE * np.minimum(shares / _DOMAIN_WIDE_SHARE, 1) * ~self.is_head

    def _are_in_acronym(self) -> Bools:
        """Find a word in capitals, and the run of words in the other name that spells it out."""
        vocabulary, tokens = self._analysis.vocabulary, self._analysis.names.tokens
        words, initials = vocabulary.words, vocabulary.characters[:, 0]
        found = np.zeros(len(self.word), dtype=bool)
        rows = np.flatnonzero(vocabulary.is_acronym[self.word])
        # Each run of the other name's words that is as long as the acronym is tried.
        length, other = vocabulary.letters[self.word[rows]], self.other_name[rows]
        runs = np.maximum(tokens.starts[other + 1] - tokens.starts[other] - length + 1, 0)
        which, start = expand_ranges(tokens.starts[other], runs)
        begins_right = (vocabulary.letters[tokens.ids[start]] > 1) & (length[which] > 1)
        for step in (0, 1):
            spelt = initials[tokens.ids[np.minimum(start + step, len(tokens.ids) - 1)]]
            begins_right &= spelt == vocabulary.characters[self.word[rows[which]], step]
        for row, at in zip(
            rows[which[begins_right]].tolist(), start[begins_right].tolist(), strict=True
        ):
            acronym = words[self.word[row]]
            ids = tokens.ids[at : at + len(acronym)].tolist()
            if "".join(words[i][0] for i in ids) == acronym:
                pair_rows = range(*self._starts[self.pair[row] : self.pair[row] + 2])
                spelt_out = [r for r in pair_rows if self.word[r] in ids]
                if len(spelt_out) == len(acronym):
                    found[[row, *spelt_out]] = True
        return found
