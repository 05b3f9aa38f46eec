"""Open entities as vertex vectors: their encoded names, and the words of their definitions."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.numeric.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    stable_order,
    unit_vectors,
)
from ontorank.adapters.numeric.neighbours import Scored
from ontorank.adapters.numeric.retrieval import nearest_dense
from ontorank.adapters.numeric.sparse import (
    column_counts,
    from_entries,
    paired_dots,
    present,
    unit_rows,
    weigh_columns,
)
from ontorank.adapters.ontology import Scope
from ontorank.adapters.runtime.blocks import map_blocks, row_blocks
from ontorank.adapters.text.idf import idf
from ontorank.adapters.text.tokens import stems, tokenize
from ontorank.alignment.candidates.proposals import in_order, nearest_sparse
from ontorank.alignment.names.analysis import NameAnalysis

_SYNONYM_WEIGHT = 0.5
_DEFINING = ("definitions", "comments")
_LONGEST_DEFINITION = 300  # characters; what follows is mostly commentary
_LEAST_COSINE = 0.5
_MOST_CELLS = 1 << 26
_PAIRS_IN_CACHE = 1024


class VertexVectors:
    """The vectors of the entities that `is_open` marks. Others have rows of zeros."""

    def __init__(self, analysis: NameAnalysis, is_open: Bools) -> None:
        self._task, lexicon = analysis.lexicon.task, analysis.lexicon
        self._entities = np.flatnonzero(is_open)
        self._row = np.where(is_open, np.cumsum(is_open) - 1, len(self._entities))
        names = np.flatnonzero(is_open[lexicon.owner] & ~lexicon.is_abbreviation)
        weights = np.where(lexicon.scope[names] == Scope.LABEL, 1, _SYNONYM_WEIGHT)
        weights = weights * np.where(lexicon.language[names] > 1, 0.1, 1)  # It knows English best.
        shape = len(self._entities) + 1, len(names)
        owners = from_entries(
            self._row[lexicon.owner[names]], np.arange(len(names)), shape, weights
        )
        self._encoded = unit_vectors(owners @ analysis.name_vectors(names))
        self._defined = self._definition_vectors(is_open)

    def near_entities(self, count: int) -> Iterator[Ints]:
        """Yield rows of pairs that are near in the encoder, or whose definitions are."""
        task, entities = self._task, self._entities
        for alike in (task.is_property[entities], ~task.is_property[entities]):
            sides = (np.flatnonzero(alike & (task.in_target[entities] == side)) for side in (0, 1))
            fewer, more = sorted(sides, key=len)
            if len(fewer):
                yield from self._near_in_encoder(fewer, more, count)
                if self._defined.nnz:
                    found = nearest_sparse(self._defined[fewer], self._defined[more], 1)
                    yield self._pairs(fewer, more, *found)

    def cosines(self, pairs: Ints) -> Floats:
        """Return the cosine of all that the encoder makes of each two entities' names."""
        rows, cosines = self._row[pairs], np.zeros(len(pairs), np.float32)
        both_open = np.flatnonzero(np.maximum(*rows.T) < len(self._entities))
        for block in row_blocks(len(both_open), _PAIRS_IN_CACHE):
            at = both_open[block]
            cosines[at] = np.einsum("ij,ij->i", *self._encoded[rows[at].T])
        return cosines

    def definition_features(self, pairs: Ints) -> dict[str, Floats]:
        """Compare the definitions. Having two counts against a pair, unless they are alike."""
        one, other = self._row[pairs.T]
        has_words = np.diff(self._defined.indptr) > 0
        return {
            "definitions_alike": paired_dots(self._defined, one, self._defined, other),
            "both_defined": -1.0 * (has_words[one] & has_words[other]),
        }

    def _pairs(
        self, asking: Ints, offered: Ints, rows: Ints, columns: Ints, cosines: Floats
    ) -> Ints:
        near = cosines > _LEAST_COSINE
        return in_order(self._entities[asking[rows[near]]], self._entities[offered[columns[near]]])

    def _near_in_encoder(self, asking: Ints, offered: Ints, count: int) -> Iterator[Ints]:
        """Split a large search into cells around sampled rows, so that it is not quadratic."""
        if len(asking) * len(offered) <= _MOST_CELLS:
            found = nearest_dense(self._encoded[asking], self._encoded[offered], count)
            yield self._pairs(asking, offered, *found)
            return
        centres = self._encoded[asking[:: int(np.sqrt(len(asking)))]]
        sides = []
        for rows, probes in ((asking, 3), (offered, 1)):
            which, cell, _ = nearest_dense(self._encoded[rows], centres, probes)
            order = stable_order(cell)
            bounds = np.searchsorted(cell[order], np.arange(1, len(centres)))
            sides.append(np.split(rows[which[order]], bounds))
        cells = [(one, other) for one, other in zip(*sides, strict=True) if len(one) and len(other)]
        blocks = ((self._encoded[one], self._encoded[other]) for one, other in cells)
        nearest = map_blocks(_nearest_in_cell, blocks, count, what="retrieving")
        for (one, other), found in zip(cells, nearest, strict=True):
            yield self._pairs(one, other, *found)

    def _definition_vectors(self, is_open: Bools) -> csr_array:
        """Weigh the stems of each entity's first definition, or else of its first comment.

        The words of its own label are left out, since the names are compared already.
        """
        task = self._task
        tables = [getattr(side, kind) for kind in _DEFINING for side in (task.source, task.target)]
        offsets = [0, task.first_target] * len(_DEFINING)
        owners = np.concatenate([t.owner + at for t, at in zip(tables, offsets, strict=True)])
        rows = np.flatnonzero(is_open[owners])
        rows = rows[np.unique(owners[rows], return_index=True)[1]]
        if len(distinct(task.in_target[owners[rows]])) < 2:
            rows = rows[:0]
        texts = np.concatenate([table.text for table in tables])[rows].tolist()
        labels = task.labels[owners[rows]].tolist()
        tokens = tokenize([*(text[:_LONGEST_DEFINITION] for text in texts), *labels])
        stemmed = tokens.rewritten([[stem] for stem in stems(tokens.vocabulary)]).matrix()
        words = present(stemmed[: len(rows)] > stemmed[len(rows) :])
        weights = idf(column_counts(words), len(rows) + 1, smooth=False)
        shape = len(self._entities) + 1, len(rows)
        placed = from_entries(self._row[owners[rows]], np.arange(len(rows)), shape)
        return placed @ unit_rows(weigh_columns(words, weights))


def _nearest_in_cell(vectors: tuple[Floats, Floats], count: int) -> Scored:
    return nearest_dense(*vectors, count)
