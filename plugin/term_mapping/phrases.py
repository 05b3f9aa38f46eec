"""The features that `map` adds to the aligner's, by the kind of evidence that they give."""

from collections.abc import Sequence

from ontorank.alignment.features.phrases import TWO_SIDED, in_words
from ontorank.term_mapping.readings import Reading

_SIDE = "nearly_covered meaning_covered all_linked rarest_left heaviest_left head_left".split()
_RIVALLED = """promise likeness term_cosine whole_text_cosine meaning longest_within whole_letters
    named described""".split()
_EVIDENCE = {
    "words that only the text has": " ".join(f"text_{name}" for name in _SIDE)
    + """ text_covered text_explained text_new_words_left first_word_left last_word_left within
        needed_word_missing""",
    "words that only the name has": " ".join(f"name_{name}" for name in _SIDE)
    + " own_word_unsaid own_head_unsaid constant_word_unsaid",
    in_words("other_head"): "usual_head_missing usual_head_found",
    in_words("other_sign"): """text_number_left text_letter_left text_sign_left name_number_left
        name_letter_left name_sign_left""",
    "a difference that tells two things apart": "conflict clash",
    in_words("same_text"): """letters_alike whole_letters_alike same_start same_end same_letters
        same_spelling corrected""",
    in_words("same_words"): "words_cosine promise likeness",
    in_words("names_encoded"): "term_cosine whole_text_cosine",
    "the term's synonyms, definition and parents": "text_in_names text_described parent_cosine",
    in_words("linked_by_abbreviation"): "initials",
    in_words("synonym"): "is_label other_origin",
    in_words("labels_alike"): """label_letters_alike label_encoded text_in_label label_in_text
        label_length is_its_label""",
    "another term that has this very name": "name_of_a_rival label_of_a_rival",
    in_words("more_equal_names"): "second_name",
    in_words("behind_a_rival"): """share_of_promise ties tie_by_name_meaning_covered
        tie_by_label_in_text tie_by_descendants tie_by_name_count """
    + " ".join(f"{score}_{way}" for score in _RIVALLED for way in ("behind", "ahead")),
    "its relatives among the rivals": "children_fit descendants_fit ancestors_fit ancestor_will_do",
    "how much of the text was read": "share_unread set_phrase_cut "
    + " ".join(f"read_{kind.name.lower()}" for kind in Reading),
    "how general and how well known the term is": """children descendants ancestors name_count
        definition_length property""",
    "how familiar the text is to the ontology": "text_known text_length",
}
_SCENE_SETTING = """text_length text_known text_new_words_left label_length initials within children
    descendants ancestors ancestors_fit ties parent_cosine definition_length usual_head_found
    read_without_remarks read_dictionary_synonym""".split()

PHRASES = {name: phrase for phrase, names in _EVIDENCE.items() for name in names.split()}
"""The kind of evidence, in plain words, of each feature that the aligner does not have."""


def two_sided(names: Sequence[str]) -> set[str]:
    """Return the features that may count either way. More of any other never lowers a score."""
    return {*TWO_SIDED, *_SCENE_SETTING} & set(names)
