"""The features of a text and a term: the aligner's comparison of names, and what a text adds.

Between two ontologies a difference counts the same either way. A typed text often says more than
its term does, and seldom less, so here each side's left-over words have features of their own.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    group_max,
    pair_keys,
    run_starts,
    split_keys,
    unit_vectors,
)
from ontorank.adapters.numeric.sparse import column_counts, from_entries, paired_dots, values_at
from ontorank.adapters.ontology import Scope
from ontorank.adapters.text.notation import MINUS, Role
from ontorank.alignment.features.graph import best_other
from ontorank.alignment.features.names import NameComparison
from ontorank.alignment.features.phrases import TWO_SIDED, in_words
from ontorank.alignment.names.word_links import Bond
from ontorank.term_mapping.analysis import TextAnalysis
from ontorank.term_mapping.readings import Reading, is_set_phrase
from ontorank.term_mapping.search import TermIndex, TextCandidates, dense_dots
from ontorank.term_mapping.spelling import NEW
from ontorank.term_mapping.terms import Origin

_IF_CONFLICTING = 0.45  # just below the usual cut-off
_CLEAR_LEAD = 0.3
_RIVALLED = "promise", "likeness", "term_cosine", "meaning", "longest_within", "text_explained"
_MANY = 20  # Counts of children or names are scaled so that this many give 1.
_SHORTEST_CUT = 3  # letters of a word that is cut short, as in "sup. temporal gyrus"
_SCENE_SETTING = """text_length text_known text_new_words_left label_length initials within children
    grandchildren mentions ancestors_fit read_without_remarks
    read_dictionary_synonym""".split()

_SIDE = """covered nearly_covered explained all_linked words_left rarest_left heaviest_left
    head_left meaning_covered"""
_EVIDENCE = {
    "words that only the text has": " ".join(f"text_{name}" for name in _SIDE.split())
    + " text_new_words_left first_word_left last_word_left first_phrase_left within",
    "words that only the name has": " ".join(f"name_{name}" for name in _SIDE.split()),
    in_words("other_sign"): """text_number_left text_letter_left text_sign_left name_number_left
        name_letter_left name_sign_left""",
    in_words("negation"): "text_opposed name_opposed text_negation_left name_negation_left",
    in_words("same_text"): "letters_alike same_letters same_spelling respaced corrected",
    in_words("same_words"): "words_cosine promise likeness",
    in_words("names_encoded"): "term_cosine whole_text_cosine",
    in_words("supplied_by_synonyms"): "text_in_synonyms text_in_ancestors",
    in_words("linked_by_abbreviation"): "initials",
    in_words("synonym"): "is_label narrow_name broad_name obsolete_term_name",
    in_words("labels_alike"): """label_letters_alike label_encoded text_in_label label_in_text
        label_length""",
    "another term that has this very name": "label_of_a_rival name_of_a_rival",
    in_words("more_equal_names"): "second_name",
    in_words("behind_a_rival"): "share_of_promise children_fit descendants_fit ancestors_fit "
    + " ".join(f"{score}_{way}" for score in _RIVALLED for way in ("behind", "ahead")),
    "how much of the text was read": "share_unread set_phrase_cut "
    + " ".join(f"read_{kind.name.lower()}" for kind in Reading),
    "how general and how well known the term is": """children grandchildren mentions name_count
        references property""",
    "how familiar the text is to the ontology": "text_known text_length",
}
PHRASES = {name: phrase for phrase, names in _EVIDENCE.items() for name in names.split()}
"""The kind of evidence, in plain words, of each feature that the aligner does not have."""


def two_sided(names: Sequence[str]) -> set[str]:
    """Return the features that may count either way. More of any other never lowers a score."""
    return {*TWO_SIDED, *_SCENE_SETTING} & set(names)


class TextComparison(NameComparison):
    """Compares the texts `first[i]` with the names `second[i]`."""

    _analysis: TextAnalysis

    def text_features(self) -> dict[str, Floats]:
        return self._side("text", True) | self._side("name", False) | self._places()

    @cached_property
    def contradicts(self) -> Bools:
        """Whether text and name say opposite things, as CD4+ and CD4- do."""
        left_over, words = self._left_over, self._analysis.names.words
        is_plus, is_minus = (np.array([w == sign for w in words], bool) for sign in ("+", MINUS))
        sign = (1 * is_plus - is_minus)[left_over.word] * np.where(left_over.in_source, 1, -1)
        typed, named = (
            left_over.total(sign * side) for side in (left_over.in_source, ~left_over.in_source)
        )
        are_signs_swapped = self._moves.marks & self._agree(self._names.bag_keys)
        are_signs_swapped &= self._names.bags[self._first] @ (is_plus | is_minus) > 0
        # A name without the sign must not hide that its term's other names have the opposite one.
        signs = self._analysis.vocabulary.exact_words @ (1.0 * is_plus - is_minus)
        is_hidden = (named == 0) & (typed * signs[self._lexicon.owner[self._second]] < 0)
        return (typed * named > 0) | are_signs_swapped | is_hidden

    @cached_property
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
        return are_marks_replaced | is_told | self._moves.marks | self._differ_in_case

    def _side(self, side: str, is_text: bool) -> dict[str, Floats]:
        """Describe what only the text has, or what only the name has."""
        left_over, vocabulary = self._left_over, self._analysis.vocabulary
        is_own = left_over.in_source == is_text
        is_left = is_own & left_over.is_unlinked
        is_word = is_left & (left_over.role == Role.WORD)
        weight = vocabulary.name_weights[self._first if is_text else self._second].clip(min=1e-9)
        weights = vocabulary.weights[left_over.word] * is_own
        words = left_over.total(is_word)
        features = {
            "covered": 1 - left_over.total(weights * (1 - left_over.link)) / weight,
            "nearly_covered": 1 - left_over.total(weights * (1 - self._nearness)) / weight,
            "explained": 1 - left_over.total(weights * (1 - left_over.excuse)) / weight,
            "all_linked": 1 - left_over.largest(is_left),
            "words_left": -words / (words + 2),
            "rarest_left": -left_over.largest(is_word * vocabulary.idf[left_over.word]),
            "heaviest_left": -left_over.largest(is_own * (1 - self._nearness) * self._salience),
            "head_left": -left_over.largest(is_word & left_over.is_head),
            "opposed": -left_over.largest(is_left & (left_over.bonds & Bond.OPPOSITE > 0)),
            **{
                f"{role.name.lower()}_left": -left_over.largest(is_left & (left_over.role == role))
                for role in (Role.NUMBER, Role.LETTER, Role.SIGN, Role.NEGATION)
            },
        }
        salient = self._names.bags @ self._word_salience
        lost = left_over.total(is_own * (1 - self._nearness) * self._salience)
        own = salient[self._first if is_text else self._second]
        features["meaning_covered"] = 1 - lost / own.clip(min=1e-9)
        if is_text:
            is_new = self._analysis.names.known[left_over.word] == NEW
            features["new_words_left"] = left_over.total(is_word & is_new) / np.maximum(words, 1)
            features["in_synonyms"] = left_over.total(weights * left_over.in_other_name) / weight
            features["in_ancestors"] = left_over.total(weights * left_over.in_context) / weight
        return {f"{side}_{name}": values for name, values in features.items()}

    def _places(self) -> dict[str, Floats]:
        """Describe where in the text the name's words stand."""
        names, left_over = self._names, self._left_over
        ids, starts = names.tokens.ids, names.tokens.starts
        is_left = left_over.in_source & left_over.is_unlinked
        text = self._first[left_over.pair]
        # The first phrase ends at a comma, a bracket or "of".
        phrase, owner = names.phrase, names.tokens.text_numbers
        is_leading = phrase == phrase[starts[owner]]
        leading = from_entries(owner[is_leading], ids[is_leading], names.bags.shape)
        return {
            "first_word_left": -left_over.largest(is_left & (ids[starts[text]] == left_over.word)),
            "last_word_left": -left_over.largest(
                is_left & (ids[starts[text + 1] - 1] == left_over.word)
            ),
            "first_phrase_left": -left_over.largest(
                is_left & (values_at(leading, text, left_over.word) > 0)
            ),
        }

    @cached_property
    def _word_salience(self) -> Floats:
        """How much each word says, by the length of its vector in the encoder."""
        lengths = np.linalg.norm(self._analysis.word_vectors, axis=1)
        return lengths / (lengths + 1)

    @cached_property
    def _salience(self) -> Floats:
        return self._word_salience[self._left_over.word]

    @cached_property
    def _nearness(self) -> Floats:
        """How near each left-over word is to one that is left over on the other side."""
        left_over, vocabulary = self._left_over, self._analysis.vocabulary
        rows = left_over.facing
        keys, inverse = np.unique(pair_keys(*left_over.word[rows]), return_inverse=True)
        typed, named = split_keys(keys)
        vectors = unit_vectors(self._analysis.word_vectors.copy())
        near = dense_dots(vectors, typed, vectors, named).clip(0, 1)
        shared = (vocabulary.characters[typed] != vocabulary.characters[named]).argmax(axis=1)
        is_cut = (shared == vocabulary.letters[typed]) & (shared >= _SHORTEST_CUT)
        near = np.maximum(near, np.float32(0.8) * is_cut)
        near[np.maximum(*self._names.roles[[typed, named]]) >= Role.LETTER] = 0
        nearest = group_max(rows.ravel(), np.tile(near[inverse], 2), len(left_over.word))
        return np.maximum(nearest, left_over.link)


class TermFeatures:
    """Describes the candidates that an index has found."""

    def __init__(self, index: TermIndex) -> None:
        self._whole, task = index.analysis, index.analysis.lexicon.task
        ontology, lexicon = task.source, index.analysis.lexicon
        counts = {
            "children": column_counts(task.parents),
            "grandchildren": column_counts(task.parents @ task.parents),
            "mentions": column_counts(task.above) - column_counts(task.parents),
            "name_count": np.bincount(lexicon.owner, minlength=task.size).clip(min=1) - 1,
            "references": np.bincount(ontology.xrefs.owner, minlength=task.size),
        }
        self._standing = {
            name: np.minimum(np.log1p(count) / np.log1p(_MANY), 2) for name, count in counts.items()
        }
        self._standing["property"] = -1.0 * task.is_property

    def of(self, found: TextCandidates) -> tuple[dict[str, Floats], Floats]:
        """Return the candidates' features, and the highest probability that each may get."""
        text, term, readings = found.text, found.term, found.readings
        label = self._whole.lexicon.first_name[term]
        rows, places = np.unique([found.name, label], return_inverse=True)
        analysis = TextAnalysis(self._whole, readings.texts, found.vectors, rows)
        name, label = places.reshape(2, -1) + len(readings.texts)
        # A text that differs from a name only in its spacing is compared as that name.
        keys = analysis.names.sequence_keys
        is_respaced = (found.evidence["same_letters"] > 0) & (keys[found.reading] != keys[name])
        names = TextComparison(analysis, np.where(is_respaced, name, found.reading), name)
        features = names.features() | names.text_features() | found.evidence
        del features["scope"], features["name_cosine"], features["other_language"]
        features["same_text"] *= ~is_respaced
        features["respaced"] = -1.0 * is_respaced
        for kind in list(Reading)[Reading.WITHOUT_ASIDES :]:
            features[f"read_{kind.name.lower()}"] = -1.0 * (readings.kind[found.reading] == kind)
        features |= self._spelling(analysis, found.reading, name, label)
        features |= {kind: values[term] for kind, values in self._standing.items()}
        for origin in Origin:
            features[f"{origin.name}_name".lower()] = -1.0 * (
                analysis.lexicon.marks[name] & origin > 0
            )
        features["is_label"] = 1.0 * (analysis.lexicon.scope[name] == Scope.LABEL)
        features["likeness"] = names.likeness
        # A reading that is one term's very name is not meant for another that only resembles it.
        for scope, exact in ("label", features["is_label"]), ("name", 1):
            is_exact = features["same_spelling"] * exact
            rival = group_max(found.reading, is_exact, len(readings.texts))[found.reading]
            features[f"{scope}_of_a_rival"] = is_exact - rival
        wholes = run_starts(readings.owner).tolist()
        is_phrase = np.array([is_set_phrase(readings.texts[whole]) for whole in wholes])[text]
        is_cut = (features["text_all_linked"] < 1) | (features["share_unread"] < 0)
        is_cut &= features["read_dictionary_synonym"] == 0
        features["set_phrase_cut"] = -1.0 * (is_phrase & is_cut)
        features |= self._rivalry(text, term, features)
        features["no_match"] = -np.ones(len(text))
        has_digits = np.array([any(map(str.isdigit, readings.texts[w])) for w in wholes])[text]
        is_unread = has_digits & (readings.kind[found.reading] != Reading.WHOLE)
        conflicts = names.conflicts | (is_unread & (features["name_number_left"] < 0))
        conflicts |= is_respaced & analysis.lexicon.differ_in_case(found.reading, name)
        conflicts |= (features["set_phrase_cut"] < 0) & (features["text_head_left"] < 0)
        ceiling = np.where(conflicts, _IF_CONFLICTING, 1) * ~names.contradicts
        return {kind: values.astype(np.float32) for kind, values in features.items()}, ceiling

    def _spelling(
        self, analysis: TextAnalysis, text: Ints, name: Ints, label: Ints
    ) -> dict[str, Floats]:
        """Compare letter by letter, and describe the text itself and the term's label."""
        names, vocabulary = analysis.names, analysis.vocabulary
        folded = np.array([t.casefold() for t in analysis.lexicon.text.tolist()], dtype=object)
        weighted, weights = names.bags * vocabulary.weights, vocabulary.name_weights.clip(min=1e-9)
        in_label = paired_dots(weighted.tocsr(), text, names.bags.minimum(1), label)
        slips = np.array([spelling.slips for spelling in names.spellings], np.intp)
        known = names.bags @ (vocabulary.weights * (names.known != NEW))
        vectors = analysis.name_vectors(np.arange(len(names)))

        def ratio(other: Ints, scorer: object) -> Floats:
            return process.cpdist(folded[text], folded[other], scorer=scorer) / 100  # type: ignore

        return {
            "letters_alike": ratio(name, fuzz.ratio),
            "label_letters_alike": ratio(label, fuzz.ratio),
            "label_encoded": dense_dots(vectors, text, vectors, label),
            "text_in_label": np.minimum(in_label / weights[text], 1),
            "label_in_text": np.minimum(in_label / weights[label], 1),
            "label_length": -names.lengths[label] / (names.lengths[label] + 4),
            "corrected": -np.minimum(names.written.sums(slips[names.written.ids]), 3)[text] / 3,
            "text_known": (known / weights)[text],
            "text_length": (names.lengths / (names.lengths + 4))[text],
        }

    def _rivalry(self, text: Ints, term: Ints, features: dict[str, Floats]) -> dict[str, Floats]:
        """Describe how a term stands against the text's other candidates."""
        within = features["text_covered"] * features["name_all_linked"]
        scores = {name: features[name] for name in ("promise", "likeness", "term_cosine")}
        scores |= {"meaning": features["text_meaning_covered"] * features["name_meaning_covered"]}
        scores |= {"longest_within": within, "text_explained": features["text_explained"]}
        for name in scores.keys() - {"promise"}:
            scores[name] = scores[name] * (1 + features["share_unread"] / 2)
        found = {}
        for name, values in scores.items():
            lead = values - best_other(text, values)
            found[f"{name}_behind"] = lead.clip(-2 * _CLEAR_LEAD, 0)
            found[f"{name}_ahead"] = lead.clip(0, _CLEAR_LEAD)

        # A text that fits several siblings alike means what they have in common.
        task, promise = self._whole.lexicon.task, features["promise"]
        shape = int(text.max()) + 1, task.size
        closeness = np.exp((promise - group_max(text, promise, shape[0])[text]) / 0.15)
        closeness /= np.bincount(text, closeness)[text]
        fitting = from_entries(text, term, shape, closeness)
        return found | {
            "share_of_promise": closeness,
            "children_fit": values_at(fitting @ task.parents, text, term),
            "descendants_fit": values_at(fitting @ task.three_above, text, term),
            "ancestors_fit": paired_dots(fitting, text, task.three_above, term),
        }
