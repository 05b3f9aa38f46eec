"""The aligner's features in plain words. Each phrase must fit whichever sign its feature takes."""

_WORDS = {
    "all_words_explained": "how far every word is accounted for",
    "shared_weight": "how rare the shared words are",
    "contrasting_words": "words that tell other entities apart",
    "known_synonyms": "WordNet or other evidence equates the names",
    "same_text": "the very same spelling",
    "labels_alike": "likeness of the labels themselves",
    "more_equal_names": "several names in common",
    "embedding": "nearness in the embedding model",
    "embedding_ahead": "embedding nearness, against its rivals",
    "matched_parents": "parents that match",
    "a_matched_ancestor": "an ancestor that matches",
    "other_ancestors": "their ancestors match elsewhere",
    "a_matched_child": "a child, part or property that matches",
    "behind_a_rival": "a rival fits better",
    "ahead_of_rivals": "standing against its rivals",
    "recurring_difference": "other pairs differ in the same words",
    "overlap": "how much the two ontologies overlap",
    "no_match": "the bar that every match must clear",
}


def in_words(feature: str) -> str:
    return _WORDS.get(feature, feature.replace("_", " "))
