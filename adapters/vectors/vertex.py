"""Each entity as one sparse vector of its text and its place in the graph.

Columns are hashed, so the length is fixed and vectors of different ontologies are comparable.
The first half holds word stems: the entity's names, its definition, and its parents' names.
The second half holds IRIs: the entity itself and what lies above it, fading with distance.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack

from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, Strings, distinct
from ontorank.adapters.numeric.sparse import (
    column_counts,
    from_entries,
    present,
    shares,
    unit_rows,
    weigh_columns,
)
from ontorank.adapters.ontology import Ontology, Relation, Scope
from ontorank.adapters.text.idf import idf
from ontorank.adapters.text.tokens import stems, tokenize

DIMENSIONS = 1 << 20
GRAPH_SHARE = 0.5
"""The part of a cosine that comes from the graph."""

# What a word counts for, beside a word of the entity's label.
_SYNONYM_WEIGHT, _DEFINITION_WEIGHT, _PARENT_NAME_WEIGHT = 0.5, 0.3, 0.3
_STEPS_UP, _FADING = 3, 0.7  # each step up keeps this share of an ancestor's weight


def vertex_vectors(ontology: Ontology, labels_only: bool = False) -> csr_array:
    """Return one unit row per entity, in which rare words and rare ancestors weigh most."""
    counts = vertex_counts(ontology, labels_only=labels_only)
    return weigh(counts, column_idf([counts]))


def upward_edges(ontology: Ontology) -> csr_array:
    """Return the edges from each entity to its parents, classes, domain, range and wholes.

    The targets of all its existential restrictions and assertions count as wholes.
    """
    return ontology.matrix(
        Relation.PARENT,
        Relation.EQUIVALENT,
        Relation.TYPE,
        Relation.DOMAIN,
        Relation.RANGE,
        ontology.existentials[:, [0, 2]],
        ontology.assertions[:, [0, 2]],
    )


def vertex_counts(
    ontology: Ontology, dimensions: int = DIMENSIONS, labels_only: bool = False
) -> csr_array:
    """Return the vertex vectors before they are weighted by IDF."""
    everyone = np.arange(len(ontology))
    text = text_counts(ontology, everyone, dimensions // 2, labels_only)
    up = upward_edges(ontology)
    shape = (len(ontology), dimensions - dimensions // 2)
    place = itself = from_entries(everyone, _hashes(ontology.iris.tolist(), shape[1]), shape)
    mean_of_upper = shares(up)
    for _ in range(_STEPS_UP):
        place = itself + _FADING * mean_of_upper @ place
    return csr_array(hstack([text, place], format="csr"))


def text_counts(
    ontology: Ontology, entities: Ints, columns: int = DIMENSIONS // 2, labels_only: bool = False
) -> csr_array:
    """Return the text half of some entities' vectors, before it is weighted by IDF."""
    names, definitions = ontology.names, ontology.definitions
    up = upward_edges(ontology)[entities]
    is_wanted = np.zeros(len(ontology), dtype=bool)
    is_wanted[entities] = not labels_only  # the entities whose synonyms and definitions count

    def words(owners: Ints, texts: Strings, kept: Ints | Bools) -> csr_array:
        return _hashed_words(owners[kept], texts[kept].tolist(), (len(ontology), columns))

    labelled = distinct(np.concatenate([entities, up.indices]))
    labels = words(np.arange(len(ontology)), ontology.labels, labelled)
    synonyms = words(names.owner, names.text, is_wanted[names.owner] & (names.scope != Scope.LABEL))
    defining = words(definitions.owner, definitions.text, is_wanted[definitions.owner])
    own = labels + _SYNONYM_WEIGHT * synonyms + _DEFINITION_WEIGHT * defining
    return own[entities] + _PARENT_NAME_WEIGHT * present(up @ labels)


def column_names(ontology: Ontology, entity: int) -> dict[int, str]:
    """Return the word or the term that each column of an entity's vertex vector stands for."""
    up, above = upward_edges(ontology), np.array([entity])
    for _ in range(_STEPS_UP):
        above = np.union1d(above, up[above].indices)
    texts = [*ontology.names.of(entity), *ontology.definitions.of(entity)]
    words = tokenize([*texts, *ontology.labels[above]]).vocabulary
    half = DIMENSIONS // 2
    columns = *_hashes(stems(words), half), *half + _hashes(ontology.iris[above].tolist(), half)
    names = *(f"the word “{word}”" for word in words), *ontology.labels[above]
    return dict(zip(map(int, columns), names, strict=True))


def _hashed_words(owners: Ints, texts: Sequence[str], shape: tuple[int, int]) -> csr_array:
    """Return owners by hashed stems, with 1 where any of an owner's texts has the stem."""
    tokens = tokenize(texts)
    columns = _hashes(stems(tokens.vocabulary), shape[1])
    return present(from_entries(owners[tokens.text_numbers], columns[tokens.ids], shape))


def column_idf(counts: Sequence[csr_array]) -> Floats:
    """Return each column's inverse document frequency over the rows of all the matrices."""
    rows = sum(matrix.shape[0] for matrix in counts)
    uses = np.sum([column_counts(matrix) for matrix in counts], axis=0)
    return idf(uses, rows).astype(np.float32)


def weigh(counts: csr_array, weights: Floats, graph_share: float = GRAPH_SHARE) -> csr_array:
    """Weight the columns, and make unit rows in which the graph half has `graph_share`."""
    half = counts.shape[1] // 2
    weighted = weigh_columns(counts, weights)
    text = unit_rows(weighted[:, :half]) * (1 - graph_share) ** 0.5
    place = unit_rows(weighted[:, half:]) * graph_share**0.5
    vectors = unit_rows(csr_array(hstack([text, place], format="csr")))
    vectors.sum_duplicates()
    vectors.eliminate_zeros()
    return vectors


def _hashes(values: Sequence[str], columns: int) -> Ints:
    hashes = (crc32(value.encode(errors="replace")) for value in values)
    return np.fromiter(hashes, np.int64, len(values)) % columns
