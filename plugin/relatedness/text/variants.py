"""Finds the word of some ontologies that an unknown word is a misspelling or a form of."""

from collections.abc import Sequence

from ontorank.adapters.numeric.retrieval import nearest_dense
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.text.tokens import tokenize
from ontorank.adapters.vectors.encoder import encode

SHORTEST_VARIANT = 6
"""One changed letter makes a shorter word into too many others."""
LEAST_COSINE = 0.8
"""In the name encoder, misspellings lie above this, and words from other fields below it."""


def known_variants(words: Sequence[str], ontologies: Sequence[Ontology]) -> dict[str, str]:
    """Return the nearest word in the ontologies' names, for each word that has a very near one."""
    words = [word for word in words if len(word) >= SHORTEST_VARIANT and word.isalpha()]
    if not words:
        return {}
    names = [name for ontology in ontologies for name in (*ontology.labels, *ontology.names.text)]
    known = [word for word in tokenize(list(dict.fromkeys(names))).vocabulary if word.isalpha()]
    found = zip(*nearest_dense(encode(words), encode(known), 1), strict=True)
    return {words[row]: known[column] for row, column, cosine in found if cosine >= LEAST_COSINE}
