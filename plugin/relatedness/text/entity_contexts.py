"""The contexts of a concept in ontologies: the entities near it, and their words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.ontologies import OntologyDocuments
from ontorank.adapters.numeric.arrays import Floats, Ints, place_in_run
from ontorank.adapters.numeric.sparse import (
    column_counts,
    entry_rows,
    from_entries,
    shares,
    weigh_columns,
)
from ontorank.adapters.text.idf import idf

# What each kind of nearby entity weighs in all, beside the entities that the concept names. These
# constants were chosen as docs/relatedness-method.md describes.
_PARENTS, _GRANDPARENTS, _CHILDREN, _OTHER_AXIOMS, _MENTIONS = 1, 0.5, 0.2, 2, 8
_MOST_OF_A_KIND = 100
_NAME_WORD = 3  # what a word of an entity's name weighs on top of a word of its definition
_IDENTITY_SHARE = 0.1  # of an entity's context, which is the entity itself; the rest is its words
_COMMON_WORD = 3  # a word in more than this many times √N of the N entities is no context


class EntityContexts:
    """A `ContextSource` in which a context is a word or an entity.

    Near a concept are the entities that it names, those joined to them by an axiom in either
    direction, and those whose text mentions it. `links` weighs the entities that axioms put near
    each entity, and `own` holds the contexts that each entity itself gives.
    """

    strength = 0.02
    mixes_words = False  # an entity's own words are among its contexts already

    def __init__(self, source: OntologyDocuments) -> None:
        self.source, count = source, source.document_count()
        parents = _sample(source.parents)
        # A property or a filler that most axioms have says little about any of them.
        weights = idf(column_counts(source.others), count, smooth=False)
        others = shares(weigh_columns(_sample(source.others), weights))
        self.links = (
            _PARENTS * parents
            + _GRANDPARENTS * parents @ parents
            + _CHILDREN * _sample(csr_array(source.parents.T))
            + _OTHER_AXIOMS * (others + _sample(csr_array(source.others.T)))
        )
        self.in_names, self.in_texts = in_names, in_texts = source.words()
        uses = column_counts(in_texts)
        is_context = (uses > 1) & (uses <= _COMMON_WORD * count**0.5)
        words = weigh_columns(in_texts + _NAME_WORD * in_names, is_context * idf(uses, count))
        words.eliminate_zeros()
        identities = _IDENTITY_SHARE * eye_array(count, dtype=np.float32, format="csr")
        self.own = hstack([(1 - _IDENTITY_SHARE) * shares(words), identities], format="csr")
        totals = np.bincount(self.own.indices, self.own.data).astype(float)
        # An entity is the more usual a context, the more axioms lead to it.
        totals[-count:] *= (1 + np.bincount(self.links.indices, self.links.data, count)) / 2
        self.background: Floats = (totals / totals.sum()).astype(np.float32)

    def counts(self, concepts: Sequence[Concept], hits: Ints) -> csr_array:
        named, mentioned = self.source.find(concepts)
        senses = _sample(named)
        near = senses + senses @ self.links + _MENTIONS * _sample(mentioned)
        near.sort_indices()
        return near @ self.own

    def whole_shares(self, hits: Ints) -> Floats:
        return np.sign(hits).astype(np.float32)


def _sample(matrix: csr_array) -> csr_array:
    """Keep an even sample of each row's entries, with equal weights that sum to 1."""
    rows = entry_rows(matrix)
    strides = np.diff(matrix.indptr) // _MOST_OF_A_KIND + 1
    kept = place_in_run(rows) % strides[rows] == 0
    return shares(from_entries(rows[kept], matrix.indices[kept], matrix.shape))
