"""Names as a sentence-transformers model sees them, for retrieval and for ranking."""

from collections.abc import Iterator

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.numeric.retrieval import nearest_dense
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.tokens import split_words
from ontorank.adapters.vectors.embeddings import embed
from ontorank.alignment.candidates.proposals import NamePairs, both_ways, in_order
from ontorank.alignment.names.lexicon import Lexicon

_PAIRS_PER_BLOCK = 1 << 14


class Meanings:
    def __init__(self, lexicon: Lexicon, model: str) -> None:
        self._lexicon = lexicon
        names = np.flatnonzero(lexicon.is_matchable)
        texts, text_of = numbered([_as_prose(text) for text in lexicon.text[names].tolist()])
        self._vectors = embed(texts, model)
        self._row = np.zeros(len(lexicon), dtype=np.intp)
        self._row[names] = text_of
        # Models differ in the cosine that they give to unrelated texts: from 0.1 to 0.8.
        self._chance = min(float(np.square(self._vectors.mean(axis=0)).sum()), 0.9) if texts else 0

    def near_names(self, is_open: Bools, count: int) -> Iterator[NamePairs]:
        for asking, offered in both_ways(self._lexicon, is_open):
            queries, items = (self._vectors[self._row[names]] for names in (asking, offered))
            rows, columns, _ = nearest_dense(queries, items, count)
            yield in_order(asking[rows], offered[columns])

    def likeness(self, first: Ints, second: Ints) -> Floats:
        """0 for names no nearer than chance, and 1 for the same name."""
        cosines = np.zeros(len(first))
        for block in row_blocks(len(first), _PAIRS_PER_BLOCK):
            one, other = (self._vectors[self._row[names[block]]] for names in (first, second))
            cosines[block] = np.einsum("ij,ij->i", one, other)
        return np.clip((cosines - self._chance) / (1 - self._chance), 0, 1)


def _as_prose(name: str) -> str:
    """Identifiers are split into words. Other names keep their accents, which models read."""
    is_identifier = name.isascii() and " " not in name
    return " ".join(split_words(name)) if is_identifier else name.replace("_", " ").lower()
