"""The aligner's comparison of two names, with what it takes to compare a typed text with one.

Between two ontologies a difference counts the same either way. A typed text often says more than
its term does, and seldom less, so here each side's left-over words have features of their own.
"""

import numpy as np

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    expand_ranges,
    group_max,
    join,
    ranked_pairs,
    unit_vectors,
)
from ontorank.adapters.runtime.blocks import cached_unshared
from ontorank.adapters.text.notation import MINUS, Role
from ontorank.alignment.features.names import NameComparison
from ontorank.alignment.names.one_side import TextAnalysis
from ontorank.alignment.names.typed_words import NEW
from ontorank.alignment.names.word_links import Bond
from ontorank.term_mapping.search import dense_dots

SIGNS = {"+": 1, MINUS: -1}

_SHORTEST_CUT = 3  # letters of a word that is cut short, as in "sup. temporal gyrus"
_MOST_SIGN_PAIRS = 400


class TextComparison(NameComparison):
    """Compares the texts `first[i]` with the names `second[i]`."""

    _analysis: TextAnalysis

    def text_features(self) -> dict[str, Floats]:
        return self._side("text", True) | self._side("name", False) | self._places()

    def contradicts(self, term_signs: Floats) -> Bools:
        """Tell where text and name say opposite things, as CD4+ and CD4- do.

        `term_signs` are above 0 where the term's names have more plus than minus signs.
        """
        left_over, names = self._left_over, self._names
        signs = np.array([SIGNS.get(word, 0) for word in names.words], np.float32)
        typed, named = (
            left_over.total(signs[left_over.word] * side)
            for side in (left_over.in_source, ~left_over.in_source)
        )
        # A name without the sign must not hide that its term's other names have the opposite one.
        found = typed * np.where(named == 0, term_signs, named) < 0
        if signs.any():
            (pair, marker, sign), (_, other, other_sign) = (
                self._markers(side, signs) for side in (self._first, self._second)
            )
            left, right = join(marker, other, _MOST_SIGN_PAIRS)
            agreeing = np.bincount(left, sign[left] == other_sign[right], len(pair))
            found[pair[left[agreeing[left] == 0]]] = True
        return found

    def _markers(self, rows: Ints, signs: Floats) -> tuple[Ints, Ints, Floats]:
        """List the signs: each one's pair, a hash of that and of what it follows, and its value."""
        names, tokens = self._names, self._names.tokens
        pair, place = expand_ranges(tokens.starts[rows], names.lengths[rows])
        pair, place = (side[signs[tokens.ids[place]] != 0] for side in (pair, place))
        before, last = place - tokens.starts[rows[pair]], tokens.ids[place - 1]
        # A number or a letter belongs to the word before it, as in CD4.
        is_mark = (names.roles[last] >= Role.LETTER) & (before > 1)
        marker = names.word_keys[last] * (before > 0)
        marker += 3 * is_mark * names.word_keys[tokens.ids[np.maximum(place - 2, 0)]]
        return pair, marker + pair, signs[tokens.ids[place]]

    @cached_unshared
    def conflicts(self) -> Bools:
        """Whether text and name differ as the names of two things do, by the aligner's rules.

        A mark that only the text has is no conflict, since it may number a sample.
        """
        left_over = self._left_over
        is_left, role = left_over.is_unlinked, left_over.role
        is_mark = is_left & ((role == Role.LETTER) | (role == Role.NUMBER))
        is_telling = (role == Role.NEGATION) | (left_over.bonds & Bond.OPPOSITE > 0)
        is_telling |= (role == Role.SIGN) & ~left_over.in_source
        are_marks_replaced = left_over.on_each_side(is_mark)[0] > 0
        is_told = left_over.largest(is_left & is_telling) > 0
        return are_marks_replaced | is_told | self._moves.marks

    def name_words_left(self) -> tuple[Ints, Ints, Bools]:
        """For each token that the text lacks, return its pair, its word and if it is the head."""
        left_over = self._left_over
        rows = ~left_over.in_source & left_over.is_unlinked
        return left_over.pair[rows], left_over.word[rows], left_over.is_head[rows]

    def _side(self, side: str, is_text: bool) -> dict[str, Floats]:
        """Describe what only the text has, or what only the name has."""
        left_over, vocabulary = self._left_over, self._analysis.vocabulary
        own, is_own = self._first if is_text else self._second, left_over.in_source == is_text
        is_left = is_own & left_over.is_unlinked
        is_word = is_left & (left_over.role == Role.WORD)
        weight = np.maximum(vocabulary.name_weights[own], 1e-9)
        weights, far = vocabulary.weights[left_over.word] * is_own, is_own * (1 - self._nearness)
        lost = far * self._salience[left_over.word]
        salient = np.maximum((self._names.bags @ self._salience)[own], 1e-9)
        features = {
            "nearly_covered": 1 - left_over.total(weights * far) / weight,
            "meaning_covered": 1 - left_over.total(lost) / salient,
            "all_linked": 1 - left_over.largest(is_left),
            "rarest_left": -left_over.largest(is_word * vocabulary.idf[left_over.word]),
            "heaviest_left": -left_over.largest(lost),
            "head_left": -left_over.largest(is_word & left_over.is_head),
            **{
                f"{role.name.lower()}_left": -left_over.largest(is_left & (left_over.role == role))
                for role in (Role.NUMBER, Role.LETTER, Role.SIGN)
            },
        }
        if is_text:
            is_new = self._analysis.names.known[left_over.word] == NEW
            words = np.maximum(left_over.total(is_word), 1)
            features["new_words_left"] = left_over.total(is_word & is_new) / words
            features["covered"] = 1 - left_over.total(weights * (1 - left_over.link)) / weight
            features["explained"] = 1 - left_over.total(weights * (1 - left_over.excuse)) / weight
        return {f"{side}_{name}": values for name, values in features.items()}

    def _places(self) -> dict[str, Floats]:
        """Tell whether the name lacks the text's first word, and whether it lacks its last."""
        left_over, ids, starts = self._left_over, self._names.tokens.ids, self._names.tokens.starts
        is_left, text = left_over.in_source & left_over.is_unlinked, self._first[left_over.pair]
        return {
            f"{end}_word_left": -left_over.largest(is_left & (ids[place] == left_over.word))
            for end, place in (("first", starts[text]), ("last", starts[text + 1] - 1))
        }

    @cached_unshared
    def _salience(self) -> Floats:
        """How much each word says, by the length of its vector in the encoder."""
        lengths = np.linalg.norm(self._analysis.word_vectors, axis=1)
        return lengths / (lengths + 1)

    @cached_unshared
    def _nearness(self) -> Floats:
        """How near each left-over word is to one that is left over on the other side."""
        left_over, vocabulary = self._left_over, self._analysis.vocabulary
        rows = left_over.facing
        typed, named, inverse = ranked_pairs(*left_over.word[rows])
        vectors = unit_vectors(self._analysis.word_vectors.copy())
        near = dense_dots(vectors, typed, vectors, named).clip(0, 1)
        shared = (vocabulary.characters[typed] != vocabulary.characters[named]).argmax(axis=1)
        is_cut = (shared == vocabulary.letters[typed]) & (shared >= _SHORTEST_CUT)
        near = np.maximum(near, np.float32(0.8) * is_cut)
        near[np.maximum(*self._names.roles[[typed, named]]) >= Role.LETTER] = 0
        nearest = group_max(rows.ravel(), np.tile(near[inverse], 2), len(left_over.word))
        return np.maximum(nearest, left_over.link)
