"""Pair features that describe how two names differ.

A feature is 0 where it has nothing to say, and is signed so that more means a likelier match.
"""

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, unit_vectors
from ontorank.adapters.numeric.sparse import from_entries
from ontorank.adapters.ontology import Scope
from ontorank.adapters.runtime.blocks import cached_unshared
from ontorank.adapters.text.notation import CONJUNCTIONS, PREPOSITIONS, Role
from ontorank.adapters.text.spelling import has_ordinal
from ontorank.alignment.features.dictionary import dictionary_features
from ontorank.alignment.names.analysis import NameAnalysis
from ontorank.alignment.names.differences import LINKED, Differences
from ontorank.alignment.names.order import Moves, moves
from ontorank.alignment.names.word_links import Bond

# These shape the first guess only. The ranker learns its own weights for the same evidence.
_TRUST_BY_SCOPE = np.array([1, 0.95, 0.85])
_TRUST_IF = {"rewritten": 0.98, "trimmed": 0.9, "foreign": 0.9, "doubtful": 0.8, "clashing": 0.7}
_LONGEST_SYMBOL = 3
_FORMS = Bond.DERIVATION | Bond.STEM | Bond.ROOT | Bond.LOOK_ALIKE
_LINKING_BONDS = {
    "linked_by_notation": Bond.NOTATION,
    "linked_by_derivation": Bond.DERIVATION,
    "linked_by_stem": Bond.STEM,
    "linked_by_root": Bond.ROOT,
    "linked_by_sense": Bond.SENSE,
    "linked_by_listing": Bond.LISTED,
    "linked_by_typing_error": Bond.TYPING_ERROR,
    "linked_by_abbreviation": Bond.ABBREVIATION,
}


class NameComparison:
    """Compares the names `first[i]` and `second[i]`, and computes each result on first use."""

    def __init__(self, analysis: NameAnalysis, first: Ints, second: Ints) -> None:
        self._analysis, self._first, self._second = analysis, first, second
        self._names, self._lexicon = analysis.names, analysis.lexicon
        self._left_over = Differences(analysis, first, second)
        self.are_named: Bools = np.minimum(*self._both(self._names.lengths)) > 0
        self.are_equal: Bools = self._agree(self._names.sequence_keys)
        """The names have the same tokens in the same order, in their normal spelling."""

    @cached_unshared
    def likeness(self) -> Floats:
        """A first guess from 0 to 1, by which names and rivals are picked before any ranking."""
        left_over, lexicon = self._left_over, self._lexicon
        likeness = (1 - self._share(1 - left_over.excuse) + self._all_words_explained) / 2
        likeness *= self.are_named & (self._share(1 - left_over.link) < 0.9)
        cases = {
            "rewritten": ~self._agree(self._names.written_keys),
            "trimmed": np.logical_or(*self._both(lexicon.is_trimmed)),
            "foreign": lexicon.are_foreign(self._first, self._second),
            "doubtful": np.any(
                [*self._both(lexicon.is_abbreviation), *self._both(lexicon.is_doubtful)], axis=0
            ),
            "clashing": self.clash,
        }
        for case, holds in cases.items():
            likeness[holds] *= _TRUST_IF[case]
        return likeness * np.multiply(*(_TRUST_BY_SCOPE[s] for s in self._both(lexicon.scope)))

    @cached_unshared
    def clash(self) -> Bools:
        """Whether the names differ in a mark, a negation, an opposite, a repeat, order or case."""
        left_over = self._left_over
        is_clash = left_over.is_unlinked & (left_over.role >= Role.NEGATION)
        is_clash |= (left_over.bonds & Bond.OPPOSITE > 0) | left_over.is_repeat
        moved = self._moves.marks | (self._moves.words & np.equal(*self._both(self._names.turns)))
        return (left_over.largest(is_clash) > 0) | moved | self._differ_in_case

    @cached_unshared
    def cosine(self) -> Floats:
        """The cosine of the names in the name encoder."""
        rows = np.flatnonzero(~self._agree(self._names.written_keys))
        cosine = self.are_named.astype(np.float32)
        vectors = (self._analysis.name_vectors(side[rows]) for side in (self._first, self._second))
        cosine[rows] = np.einsum("ij,ij->i", *vectors)
        return cosine

    @cached_unshared
    def difference_keys(self) -> Ints:
        """A hash of the unlinked tokens that are left over on each side, or 0 if there are none."""
        left_over, keys = self._left_over, np.zeros(len(self._first), dtype=np.int64)
        signs = np.where(left_over.in_source, 1, -1) * left_over.is_unlinked
        np.add.at(keys, left_over.pair, signs * self._names.word_keys[left_over.word])
        return keys

    def features(self) -> dict[str, Floats]:
        """Return every feature of the names. All are 0 where an entity has no name."""
        groups = self._agreement(), self._marks, self._words(), self._order(), self._standing()
        return {
            name: (values * self.are_named).astype(np.float32)
            for group in groups
            for name, values in group.items()
        }

    def dictionary_features(self) -> dict[str, Floats]:
        """Return what the dictionary says about the words that differ."""
        vocabulary = self._analysis.vocabulary
        return dictionary_features(vocabulary, self._left_over, self._first, self._second)

    def label_features(self) -> dict[str, Floats]:
        """Return the features of two entities' labels, which a shared synonym must not hide."""
        left_over, marks = self._left_over, self._marks
        fewer, more = left_over.on_each_side(self._unexcused_idf)
        contrasts = left_over.contrasts + left_over.added_contrasts
        features = {
            "labels_encoded": self.cosine,
            "labels_other_number": np.minimum(marks["other_number"], marks["other_letter"]),
            "labels_extra_number": np.minimum(marks["extra_number"], marks["extra_letter"]),
            "labels_other_sign": marks["other_sign"],
            "labels_opposed": np.minimum(marks["negation"], marks["opposite_words"]),
            "labels_contrast": -_saturating(contrasts),
            "labels_clash": -1.0 * self.clash,
            "label_within_label": -np.minimum(more, 1) * (fewer == 0),
        }
        return {
            name: (values * self.are_named).astype(np.float32) for name, values in features.items()
        }

    def _agreement(self) -> dict[str, Floats]:
        left_over, names = self._left_over, self._names
        variants = self._analysis.substitutions.variant_counts(self._first, self._second)
        contrasts = left_over.contrasts + left_over.added_contrasts
        return {
            "all_words_explained": self._all_words_explained,
            "shared_weight": np.minimum(self._weight * (1 - self._share(1.0)) / 3, 1),
            "same_text": 1.0 * (self._agree(names.written_keys) & ~self._differ_in_case),
            "same_words": 1.0 * self._agree(names.bag_keys),
            "linked_share": 1 - self._share(1 - left_over.link),
            "explained_share": 1 - self._share(1 - left_over.excuse),
            "weakest_link": 1 - left_over.largest(1 - left_over.link),
            "weakest_excuse": 1 - left_over.largest(1 - left_over.excuse),
            "names_encoded": self.cosine,
            "differences_encoded": self._cosine_of_differences(),
            "contrasting_words": np.minimum(-_saturating(left_over.contrasts), -0.9 * self.clash),
            "contrasting_addition": -_saturating(left_over.added_contrasts),
            "recurring_difference": variants / (variants + contrasts + 1),
            "other_plural": -1.0 * np.not_equal(*self._both(names.plurals)),
            "other_case": -1.0 * self._differ_in_case,
            "other_ordinal": -1.0 * self._differ_as_ordinals(),
        }

    @cached_unshared
    def _marks(self) -> dict[str, Floats]:
        left_over = self._left_over
        features: dict[str, Floats] = {}
        for role in (Role.NUMBER, Role.LETTER, Role.FUNCTION):
            fewer, more = left_over.on_each_side(left_over.is_unlinked & (left_over.role == role))
            name = "function_word" if role == Role.FUNCTION else role.name.lower()
            features |= {f"other_{name}": -1.0 * (fewer > 0), f"extra_{name}": -1.0 * (more > 0)}
        flags = {
            "other_sign": left_over.is_unlinked & (left_over.role == Role.SIGN),
            "negation": left_over.is_unlinked & (left_over.role == Role.NEGATION),
            "repeated_word": left_over.is_repeat,
            "opposite_words": left_over.bonds & Bond.OPPOSITE > 0,
            "other_prefix": left_over.bonds & Bond.PREFIX > 0,
            "look_alike_words": left_over.bonds & Bond.LOOK_ALIKE > 0,
        }
        return features | {name: -left_over.largest(flag) for name, flag in flags.items()}

    def _words(self) -> dict[str, Floats]:
        left_over, names, uses = self._left_over, self._names, self._analysis.vocabulary.uses
        is_word = left_over.is_unlinked & (left_over.role == Role.WORD)
        is_head = left_over.is_head
        fewer, more = left_over.on_each_side(is_word)
        heads = self._both(names.heads)
        rows = np.flatnonzero((heads[0] != heads[1]) & (np.minimum(*heads) >= 0))
        other_head, other_form = np.zeros((2, len(fewer)))
        strength, bonds = self._analysis.links.between(heads[0][rows], heads[1][rows])
        other_head[rows] = strength < LINKED
        other_form[rows] = (bonds & _FORMS > 0) & (bonds & (Bond.SENSE | Bond.LISTED) == 0)
        is_swapped = self._moves.words & np.equal(*self._both(names.turns))
        used_there = uses[left_over.in_source * 1, left_over.word]
        supplied = left_over.total(is_word * left_over.in_context) / np.maximum(fewer + more, 1)
        in_synonyms = left_over.total(is_word * left_over.in_other_name) / np.maximum(
            fewer + more, 1
        )
        return {
            "replaced_words": -_saturating(fewer),
            "added_words": -_saturating(more - fewer),
            "rarest_left_over": -left_over.largest(self._unexcused_idf),
            "modifier_left_over": -left_over.largest(is_word * ~is_head * (1 - left_over.excuse)),
            "head_left_over": -left_over.largest(is_word * is_head * (1 - left_over.in_context)),
            "other_head": -other_head,
            "head_in_other_form": -other_form,
            "swapped_words": -1.0 * is_swapped,
            "swapped_head": -other_head * is_swapped * (self._marks_in_names == 0),
            "supplied_by_ancestors": supplied,
            "supplied_by_synonyms": in_synonyms,
            "widespread_left_over": left_over.total(is_word * left_over.spread)
            / np.maximum(fewer + more, 1),
            "left_over_in_use": -left_over.largest(is_word * _saturating(used_there / 2)),
            **{
                name: left_over.largest(left_over.bonds & bond > 0)
                for name, bond in _LINKING_BONDS.items()
            },
        }

    def _order(self) -> dict[str, Floats]:
        moved, names = self._moves, self._names
        rows = np.flatnonzero(moved.words)
        texts = (self._lexicon.text[side[rows]].tolist() for side in (self._first, self._second))
        are_hyphenated = np.zeros(len(moved.words))
        are_hyphenated[rows] = [
            "-" in one and "-" in other for one, other in zip(*texts, strict=True)
        ]

        def both_have(words: frozenset[str]) -> Floats:
            found = np.zeros(len(moved.words))
            has = names.has_any(np.append(self._first[rows], self._second[rows]), words)
            found[rows] = has.reshape(2, -1).all(axis=0)
            return found

        return {
            "turned_round": 1.0 * moved.turned,
            "moved_words": -1.0 * moved.words,
            "moved_marks": -1.0 * moved.marks,
            "shifted_marks": -1.0 * moved.shifted_marks,
            "exchanged_words": -1.0 * moved.exchanged,
            "rotated": 1.0 * moved.rotated,
            "moved_across_and": both_have(CONJUNCTIONS),
            "moved_across_preposition": -both_have(PREPOSITIONS | {"/"}),
            "moved_across_hyphen": -are_hyphenated,
        }

    def _standing(self) -> dict[str, Floats]:
        """Describe what the two names are to their entities, whatever they say."""
        lexicon = self._lexicon
        shorter = np.minimum(*self._both(lexicon.lengths))
        flags = {
            "synonym": lexicon.scope > Scope.LABEL,
            "related_synonym": lexicon.scope > Scope.EXACT,
            "abbreviation": lexicon.is_abbreviation,
            "ambiguous_name": lexicon.is_doubtful,
            "end_of_iri": lexicon.is_from_iri,
            "aside_dropped": lexicon.is_trimmed,
        }
        return {name: -np.mean(self._both(flag), axis=0) for name, flag in flags.items()} | {
            "namesakes": -_saturating(np.add(*self._both(self._names.namesakes))),
            "other_language": -1.0 * lexicon.are_foreign(self._first, self._second),
            "name_length": _saturating(shorter / 10) - 0.6,
            "symbol_for_a_name": -1.0 * ((shorter <= _LONGEST_SYMBOL) & ~self.are_equal),
        }

    def _differ_as_ordinals(self) -> Bools:
        """Find names that are equal but that one counts and the other orders: two, 2nd floor."""
        texts, names = self._lexicon.text, self._names
        rows = np.flatnonzero(self.are_equal)
        rows = rows[texts[self._first[rows]] != texts[self._second[rows]]]
        rows = rows[
            names.roles[names.tokens.ids[names.tokens.starts[self._first[rows]]]] == Role.NUMBER
        ]
        differ = np.zeros(len(self._first), dtype=bool)
        pairs = zip(texts[self._first[rows]], texts[self._second[rows]], strict=True)
        differ[rows] = [has_ordinal(one) != has_ordinal(other) for one, other in pairs]
        return differ

    def _cosine_of_differences(self) -> Floats:
        """Compare what is left over in one name with what is left over in the other."""
        left_over, vectors = self._left_over, self._analysis.word_vectors
        is_replaced = left_over.on_each_side(np.ones(len(left_over.pair)))[0] > 0
        rows, shape = np.cumsum(is_replaced)[left_over.pair] - 1, (is_replaced.sum(), len(vectors))
        sides = (
            unit_vectors(from_entries(rows[kept], left_over.word[kept], shape) @ vectors)
            for side in (left_over.in_source, ~left_over.in_source)
            for kept in [side & is_replaced[left_over.pair]]
        )
        cosines = np.zeros(len(is_replaced))
        cosines[is_replaced] = np.einsum("ij,ij->i", *sides).clip(min=0)
        return cosines

    @cached_unshared
    def _marks_in_names(self) -> Floats:
        return self._names.bags[self._first] @ (self._names.roles >= Role.LETTER)

    @cached_unshared
    def _moves(self) -> Moves:
        return moves(self._names, self._first, self._second)

    @cached_unshared
    def _differ_in_case(self) -> Bools:
        return self._lexicon.differ_in_case(self._first, self._second) & self.are_equal

    @cached_unshared
    def _all_words_explained(self) -> Floats:
        left_over = self._left_over
        # Even a word with no excuse costs less if it is common.
        idf = left_over.idf
        return np.exp(left_over.total(np.log(np.maximum(left_over.excuse, 0.4 * (1.3 - idf)))))

    @cached_unshared
    def _unexcused_idf(self) -> Floats:
        left_over = self._left_over
        return left_over.idf * (1 - left_over.excuse) * left_over.is_unlinked

    @cached_unshared
    def _weight(self) -> Floats:
        return np.maximum(np.add(*self._both(self._analysis.vocabulary.name_weights)), 1e-9)

    def _share(self, of_each_token: Floats | float) -> Floats:
        """Return the share of both names' weight that these parts of the left-over tokens have."""
        weights = self._analysis.vocabulary.weights[self._left_over.word]
        return self._left_over.total(of_each_token * weights) / self._weight

    def _both(self, column: Ints | Floats | Bools) -> tuple[np.ndarray, np.ndarray]:
        return column[self._first], column[self._second]

    def _agree(self, keys: Ints) -> Bools:
        return np.equal(*self._both(keys)) & self.are_named


def _saturating(counts: Floats | Ints) -> Floats:
    """Map 0, 1, 2… to 0, 1/2, 2/3…, since each further case says less than the one before."""
    return counts / (counts + 1)
