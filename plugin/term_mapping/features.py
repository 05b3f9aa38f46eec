"""The features of a text and a term: of the two names, of the term, and of its rivals."""

import re
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Postfix, Prefix

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    group_max,
    group_sum,
    ranked,
    run_starts,
    strings,
)
from ontorank.adapters.numeric.sparse import (
    column_counts,
    entry_rows,
    from_entries,
    present,
    row_entries,
    scaled_rows,
    values_at,
)
from ontorank.adapters.ontology import Scope
from ontorank.alignment.names.analysis import IN_PARENT
from ontorank.alignment.names.one_side import OntologyAnalysis, TextAnalysis
from ontorank.alignment.names.typed_words import NEW
from ontorank.term_mapping.comparison import SIGNS, TextComparison
from ontorank.term_mapping.readings import Reading, is_set_phrase
from ontorank.term_mapping.rivals import rivalry
from ontorank.term_mapping.search import TermIndex, TextCandidates, dense_dots
from ontorank.term_mapping.terms import Origin

_MANY = 20  # Counts of children or names are scaled so that this many give 1.
_NOT_SPELT = re.compile(r"[\W_]+")


class TermFeatures:
    """Describes the candidates that an index has found."""

    def __init__(self, index: TermIndex) -> None:
        self._index, self._whole = index, index.analysis
        whole, lexicon, task = self._whole, self._whole.lexicon, self._whole.lexicon.task
        names, words = whole.names, whole.vocabulary.exact_words
        name_counts = np.bincount(lexicon.owner, minlength=task.size).clip(min=1)
        self._standing = _standing(whole, name_counts)
        self._signs = words @ np.array([SIGNS.get(word, 0) for word in names.words], np.float32)

        owners = from_entries(lexicon.owner, np.arange(len(lexicon)), (task.size, len(lexicon)))
        self._in_share_of_names = shares = scaled_rows(
            owners @ present(names.bags.copy()), 1 / name_counts
        )
        shares.sort_indices()
        # A word that synonyms seldom do without is one that a text cannot do without either.
        has_synonyms, size = (name_counts > 1)[entry_rows(shares)], len(names.words)
        kept = np.bincount(shares.indices, shares.data * has_synonyms, size)
        self._need = (kept + 0.7) / (np.bincount(shares.indices, has_synonyms, size) + 1)
        heads = np.bincount(names.heads[names.heads >= 0], minlength=size)
        self._headship = heads / (column_counts(names.bags) + 1)

    def of(self, found: TextCandidates) -> tuple[dict[str, Floats], Bools]:
        """Return the candidates' features, and whether each contradicts its text."""
        text, term, readings = found.text, found.term, found.readings
        rows, places = ranked(np.append(found.name, self._whole.lexicon.first_name[term]))
        analysis = TextAnalysis(self._whole, readings.texts, found.vectors, rows)
        name, label = places.reshape(2, -1) + len(readings.texts)
        wholes = run_starts(readings.owner)
        # A text that differs from a name only in its spacing is compared as that name.
        keys, kind = analysis.names.sequence_keys, readings.kind[found.reading]
        is_respaced = (found.evidence["same_letters"] > 0) & (keys[found.reading] != keys[name])
        names = TextComparison(analysis, np.where(is_respaced, name, found.reading), name)
        features = names.features() | names.text_features() | found.evidence
        del features["scope"], features["name_cosine"], features["other_language"]
        features["same_text"] *= ~is_respaced
        for way in list(Reading)[Reading.WITHOUT_ASIDES :]:
            features[f"read_{way.name.lower()}"] = -1.0 * (kind == way)
        features |= _spelling(analysis, wholes[text], found.reading, name, label)
        features |= self._words_of_term(analysis, wholes[text], term)
        features |= self._words_unsaid(analysis, names, term)
        features |= {way: values[term] for way, values in self._standing.items()}
        features["other_origin"] = -1.0 * (analysis.lexicon.marks[name] & int(sum(Origin)) > 0)
        features["is_label"] = 1.0 * (analysis.lexicon.scope[name] == Scope.LABEL)
        features["likeness"] = names.likeness
        above = self._whole.lexicon.task.above
        row, places = row_entries(above, term)
        cosines = self._index.cosines(found.vectors, wholes[text[row]], above.indices[places])
        features["parent_cosine"] = group_max(row, cosines, len(term))
        # A reading that is one term's very name is not meant for another that only resembles it.
        typed, labels = (analysis.lexicon.text[rows].tolist() for rows in (found.reading, label))
        features["is_its_label"] = 1.0 * np.array(list(map(_is_label_or_plural, typed, labels)))
        for what, own in ("name", features["same_spelling"]), ("label", features["is_its_label"]):
            rival = group_max(found.reading, own, len(readings.texts))
            features[f"{what}_of_a_rival"] = own - rival[found.reading]

        whole_texts = [readings.texts[whole] for whole in wholes.tolist()]
        is_cut = (features["text_all_linked"] < 1) | (features["share_unread"] < 0)
        is_cut &= np.array(list(map(is_set_phrase, whole_texts)))[text] & (
            kind != Reading.DICTIONARY_SYNONYM
        )
        features["set_phrase_cut"] = -1.0 * is_cut
        has_digits = np.array([any(map(str.isdigit, whole)) for whole in whole_texts])[text]
        conflicts = has_digits & (kind != Reading.WHOLE) & (features["name_number_left"] < 0)
        other_case = analysis.lexicon.differ_in_case(found.reading, name)
        # A phrase in small letters says nothing by its case.
        is_cased = np.array([not (whole.islower() and " " in whole) for whole in whole_texts])
        other_case &= (is_respaced | names.are_equal) & is_cased[text]
        features["other_case"] = -1.0 * other_case
        conflicts |= other_case
        conflicts |= is_cut & (features["text_head_left"] < 0)
        features["conflict"] = -1.0 * (conflicts | names.conflicts)
        features["clash"] = -1.0 * names.clash
        features |= rivalry(self._whole.lexicon.task, text, term, features)
        features["no_match"] = -np.ones(len(text))
        return features, names.contradicts(self._signs[term])

    def _words_of_term(self, analysis: TextAnalysis, text: Ints, term: Ints) -> dict[str, Floats]:
        """Look for the whole text's words in all that the ontology says of the term."""
        names, vocabulary = analysis.names, analysis.vocabulary
        row, places = row_entries(names.bags, text)
        word = names.bags.indices[places]
        shares = (
            vocabulary.weights[word] * names.bags.data[places] / vocabulary.name_weights[text[row]]
        )
        is_named = analysis.in_names(term[row], word) > 0
        is_described = is_named | (analysis.in_context(term[row], word) > 0)
        need, headship = (
            names.of_words(column, 0)[word] for column in (self._need, self._headship)
        )
        return {
            "text_in_names": group_sum(row, shares * is_named, len(term)),
            "text_described": group_sum(row, shares * is_described, len(term)),
            "needed_word_missing": -group_max(row, need * ~is_named, len(term)),
            "usual_head_missing": -group_max(row, headship * ~is_named, len(term)),
            "usual_head_found": group_max(row, headship * is_named, len(term)),
        }

    def _words_unsaid(
        self, analysis: TextAnalysis, names: TextComparison, term: Ints
    ) -> dict[str, Floats]:
        """Tell how much the name's words that the text lacks matter to the term."""
        row, word, is_head = names.name_words_left()
        known, weights = analysis.names.known[word], analysis.vocabulary.weights[word]
        is_inherited = analysis.in_context(term[row], word) >= IN_PARENT
        in_names = values_at(self._in_share_of_names, term[row], known)
        return {
            "own_word_unsaid": -group_max(row, weights * ~is_inherited, len(term)),
            "own_head_unsaid": -group_max(row, 1.0 * (is_head & ~is_inherited), len(term)),
            "constant_word_unsaid": -group_max(row, in_names, len(term)),
        }


def _standing(whole: OntologyAnalysis, name_counts: Ints) -> dict[str, Floats]:
    """Describe how general and how well known each term is."""
    task = whole.lexicon.task
    counts = {
        "children": column_counts(task.parents),
        "descendants": column_counts(task.three_above),
        "ancestors": np.diff(task.three_above.indptr),
        "name_count": name_counts - 1,
        "definition_length": np.diff(whole.defining.indptr),
    }
    found = {name: np.minimum(np.log1p(n) / np.log1p(_MANY), 2) for name, n in counts.items()}
    return found | {"property": -1.0 * task.is_property}


def _is_label_or_plural(text: str, label: str) -> bool:
    """Tell whether a text is a label that is no symbol, as it stands or in its regular plural."""
    text, label = text.casefold(), label.casefold()
    plurals = label + "s", label + "es", label.removesuffix("y") + "ies"
    return len(label) > 2 and (text == label or text in plurals)


def _spelling(
    analysis: TextAnalysis, whole: Ints, text: Ints, name: Ints, label: Ints
) -> dict[str, Floats]:
    """Compare letter by letter, and describe the text itself and the term's label."""
    names, vocabulary = analysis.names, analysis.vocabulary
    letters = strings([_NOT_SPELT.sub("", t.casefold()) for t in analysis.lexicon.text.tolist()])
    weights = np.maximum(vocabulary.name_weights, 1e-9)
    row, places = row_entries(names.bags, label)
    word = names.bags.indices[places]
    is_typed = values_at(names.bags, text[row], word) > 0
    in_label = np.bincount(row, vocabulary.weights[word] * is_typed, len(label))
    slips = np.array([spelling.slips for spelling in names.spellings], np.intp)
    known = names.bags @ (vocabulary.weights * (names.known != NEW))
    vectors = analysis.name_vectors(np.arange(len(names)))

    def alike(one: Ints, other: Ints, scorer: Any) -> Floats:
        return process.cpdist(letters[one], letters[other], scorer=scorer)

    return {
        "letters_alike": alike(text, name, fuzz.ratio) / 100,
        "whole_letters_alike": alike(whole, name, fuzz.ratio) / 100,
        "label_letters_alike": alike(text, label, fuzz.ratio) / 100,
        "same_start": alike(text, name, Prefix.normalized_similarity),
        "same_end": alike(text, name, Postfix.normalized_similarity),
        "label_encoded": dense_dots(vectors, text, vectors, label),
        "text_in_label": in_label / weights[text],
        "label_in_text": in_label / weights[label],
        "label_length": -names.lengths[label] / (names.lengths[label] + 4),
        "corrected": -np.minimum(names.written.sums(slips[names.written.ids]), 3)[text] / 3,
        "text_known": (known / weights)[text],
        "text_length": (names.lengths / (names.lengths + 4))[text],
    }
