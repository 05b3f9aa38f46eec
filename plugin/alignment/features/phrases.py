"""The aligner's features by the kind of evidence that they give, in plain words."""

# Each phrase must fit whichever sign its evidence takes.
_EVIDENCE = {
    "how far the names' words agree": """all_words_explained shared_weight same_words linked_share
        explained_share weakest_link weakest_excuse""",
    "spelling, case and plurals": "same_text other_plural other_case",
    "nearness in the name encoder": """names_encoded differences_encoded labels_encoded
        entities_encoded""",
    "numbers, letters and signs that differ": """other_number extra_number other_letter
        extra_letter other_sign other_ordinal""",
    "opposites, negations and look-alike words": """negation opposite_words other_prefix
        look_alike_words other_function_word extra_function_word""",
    "what the dictionary says of the words that differ": """other_meaning derived_other_meaning
        other_entry sibling_words adjective_for_noun""",
    "words that only one name has": """replaced_words added_words rarest_left_over
        modifier_left_over left_over_in_use""",
    "the head words": "head_left_over other_head head_in_other_form closing_adjective",
    "words that go without saying": """supplied_by_ancestors supplied_by_synonyms
        widespread_left_over""",
    "words that stand for each other": """known_synonyms linked_by_notation linked_by_derivation
        linked_by_stem linked_by_root linked_by_sense linked_by_listing linked_by_typing_error
        linked_by_abbreviation""",
    "order and repeats": """turned_round moved_words moved_marks shifted_marks exchanged_words
        rotated swapped_words swapped_head moved_across_and moved_across_preposition
        moved_across_hyphen repeated_word""",
    "what this difference means in the two ontologies": """contrasting_words contrasting_addition
        recurring_difference refuted_difference""",
    "how telling the compared names are": """synonym related_synonym abbreviation ambiguous_name
        end_of_iri aside_dropped namesakes name_length symbol_for_a_name""",
    "the labels themselves": """labels_alike labels_other_number labels_extra_number
        labels_other_sign labels_opposed labels_contrast labels_clash label_within_label""",
    "several names in common": "more_equal_names",
    "the languages of the names": "other_language languages_disagree",
    "the definitions": "definitions_alike both_defined",
    "cross-references, values and other outside evidence": """outside_evidence evidence_elsewhere
        conflicting_values""",
    "nearness in the embedding model": "embedding embedding_ahead",
    "parents and ancestors": """matched_parents other_parents a_matched_ancestor matched_ancestors
        other_ancestors partner_of_a_parent""",
    "children, parts and properties": "a_matched_child matched_children other_children",
    "kinds, domains and ranges": """other_kind properties matched_domains other_domains
        matched_ranges other_ranges""",
    "standing against its rivals": """behind_a_rival ahead_of_rivals ahead_of_all_rivals
        best_of_its_rivals taken_elsewhere encoded_lead distinctive_words""",
    "how alike the two ontologies are": "overlap labels_vary anchors room_for_paraphrase",
    "the bar that every match must clear": "no_match",
}
_PHRASE_OF = {name: phrase for phrase, names in _EVIDENCE.items() for name in names.split()}

TWO_SIDED = {
    *("no_match", "properties", "name_length", "overlap", "labels_vary"),
    *("turned_round", "moved_words", "rotated"),
    *(name for name in _PHRASE_OF if name.startswith("linked_by_")),
}
"""The features that only set the scene. More of any other never makes a match less likely."""


def in_words(feature: str) -> str:
    """Return the kind of evidence that a feature gives. Related features share one phrase."""
    return _PHRASE_OF.get(feature, feature.replace("_", " "))
