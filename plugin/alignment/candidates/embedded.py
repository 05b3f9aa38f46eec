"""Names as a sentence-transformers model sees them, for retrieval and for ranking."""

from collections.abc import Iterator

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.numeric.retrieval import nearest_dense
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.tokens import split_words
from ontorank.adapters.vectors.embeddings import embed
from ontorank.alignment.candidates.proposals import both_ways, in_order
from ontorank.alignment.names.sequences import NameSequences

_PAIRS_PER_BLOCK = 1 << 14


class NameEmbeddings:
    """The vector that the named `model` gives to each name that can be matched."""

    def __init__(self, names: NameSequences, model: str) -> None:
        self._names = names
        rows = np.flatnonzero(names.is_matchable)
        texts, text_of = numbered([_as_prose(text) for text in names.lexicon.text[rows].tolist()])
        self._vectors = embed(texts, model)
        self._row = np.zeros(len(names), dtype=np.intp)
        self._row[rows] = text_of
        # Models differ in the cosine that they give to unrelated texts: from 0.1 to 0.8.
        self._chance = min(float(np.square(self._vectors.mean(axis=0)).sum()), 0.9) if texts else 0

    def near_names(self, is_open: Bools, count: int) -> Iterator[Ints]:
        """For each name of an open entity, find the nearest names of the other side."""
        for asking, offered in both_ways(self._names, is_open):
            queries, items = (self._vectors[self._row[names]] for names in (asking, offered))
            rows, columns, _ = nearest_dense(queries, items, count)
            yield in_order(asking[rows], offered[columns])

    def likeness(self, pairs: Ints) -> Floats:
        """Return 0 for two names that are no nearer than chance, and 1 for the same name."""
        cosines = np.zeros(len(pairs))
        rows = np.flatnonzero(self._names.is_matchable[pairs].all(axis=1))
        for block in row_blocks(len(rows), _PAIRS_PER_BLOCK):
            vectors = self._vectors[self._row[pairs[rows[block]].T]]
            cosines[rows[block]] = np.einsum("ij,ij->i", *vectors)
        return np.clip((cosines - self._chance) / (1 - self._chance), 0, 1)


def _as_prose(name: str) -> str:
    """Split identifiers into words. Other names keep their accents, which models read."""
    is_identifier = name.isascii() and " " not in name
    return " ".join(split_words(name)) if is_identifier else name.replace("_", " ").lower()
