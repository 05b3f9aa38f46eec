"""The few hundred entities that may be a term's most related, found without modelling the others.

A full score needs a model of each side's contexts, and modelling a large ontology takes seconds.
Here each entity gets a rough score from a few products of a sparse matrix and a vector.
"""

from collections.abc import Sequence

import numpy as np

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.sparse import column_counts, row_sums, shares, weigh_columns
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.text.idf import idf
from ontorank.relatedness.text.entity_contexts import EntityContexts
from ontorank.relatedness.text.textual_kl import context_lifts, gloss_contexts

# The weights of the signs' roots. They were chosen to find the exact lists of some terms of GO of
# 2019, Uberon, EFO and QUDT.
_CONTEXT, _NAME_CONTEXT, _NAME_NEARBY, _NAME_IN_TEXT, _MEETING, _IN_AXIOM = 8, 7, 4, 2.5, 2, 3
_SYNONYM = 10
_CONCEPTS_AT_ONCE = 16


def shortlists(
    contexts: EntityContexts, concepts: Sequence[Concept], items: Ints, size: int
) -> Ints:
    """Return a row for each concept, of the `size` items with the best rough scores."""
    guess, rows = _RoughScores(contexts), []
    for block in row_blocks(len(concepts), _CONCEPTS_AT_ONCE):
        order = np.argsort(-guess(concepts[block])[items].T, kind="stable")
        rows.append(items[np.sort(order[:, :size])])
    return np.concatenate(rows)


class _RoughScores:
    def __init__(self, contexts: EntityContexts) -> None:
        self._contexts, self._source = contexts, contexts.source
        uses = column_counts(contexts.in_texts)
        self._uses = np.maximum(uses, 1).astype(np.float32)[:, None]
        rarity = idf(uses, self._source.document_count())
        self._name_words = shares(weigh_columns(contexts.in_names, rarity))
        # Whatever mentions an entity has its rarest word, so that word stands for the mentions.
        self._rarest_words = shares(weigh_columns(contexts.in_names, rarity**3))

    def __call__(self, concepts: Sequence[Concept]) -> Floats:
        """Return a matrix of entities by concepts."""
        contexts, source, texts = self._contexts, self._source, self._contexts.in_texts
        found = source.find([*concepts, *gloss_contexts().source.synonyms(concepts)])
        named, mentioned = (part[: len(concepts)] for part in found)
        meets = source.documents(named, mentioned).T.toarray()
        # This is the part of the KL distance that is linear in the entity's own context.
        alike = contexts.own @ context_lifts(contexts, concepts).T.toarray()
        nearby = (texts.T @ meets) / np.sqrt(self._uses * np.maximum(meets.sum(axis=0), 1))
        signs = [
            (_CONTEXT, (alike + contexts.links @ alike) / (1 + row_sums(contexts.links))[:, None]),
            (_NAME_CONTEXT, self._rarest_words @ (texts.T @ alike / self._uses)),
            (_NAME_NEARBY, self._rarest_words @ nearby),
            (_NAME_IN_TEXT, self._name_words @ (shares(named) @ texts).T.toarray()),
            (_MEETING, meets),
            (_IN_AXIOM, (named @ (source.parents + source.others)).T.toarray() > 0),
            (_SYNONYM, found[0][len(concepts) :].T.toarray()),
        ]
        return np.sum([weight * np.sqrt(sign, dtype=np.float32) for weight, sign in signs], axis=0)
