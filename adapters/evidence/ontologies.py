"""Ontologies as a source of hit counts: a document is an entity, with its text and its axioms."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from ontorank.adapters.evidence.corpus.segments import (
    MAX_CHARACTERS,
    Phrases,
    Segment,
    documents_of,
)
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Bools, Ints, distinct
from ontorank.adapters.numeric.sparse import from_entries, present, values_at
from ontorank.adapters.ontology import Ontology, Relation, Scope
from ontorank.adapters.runtime.blocks import map_blocks
from ontorank.adapters.text.folding import split_camel_case
from ontorank.adapters.text.index_keys import word_keys

_PARENTS = (Relation.PARENT, Relation.TYPE)
_SPARE_REMEMBERED = 100_000  # concepts, beyond one for each entity


class IndexedTexts(NamedTuple):
    """A segment in which each document is one name, definition or comment of an entity."""

    segment: Segment
    owners: Ints
    is_exact_name: Bools


class OntologyDocuments:
    """A `HitSource` whose documents are the entities of some ontologies, numbered end to end.

    A concept occurs in each entity whose names, definitions or comments hold it as a phrase, and in
    each entity whose axioms refer to an entity that the concept names.
    """

    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        self.parents = csr_array(block_diag([o.matrix(*_PARENTS) for o in ontologies], "csr"))
        self.others = csr_array(block_diag([_other_axioms(o) for o in ontologies], "csr"))
        self._referrers = csr_array((self.parents + self.others).T)
        firsts = np.cumsum([0, *map(len, ontologies)])
        self._texts = list(chain.from_iterable(map(_indexed, ontologies, firsts)))
        self._found = dict[Concept, int](), *self._search([])

    def document_count(self) -> int:
        return self.parents.shape[0]

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        return np.diff(self.documents(*self.find(concepts)).indptr)

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        documents = self.documents(*self.find(concepts))
        # An entity holds few concepts, so the whole product is small.
        return values_at(csr_array(documents @ documents.T), first, second).astype(np.int64)

    def find(self, concepts: Sequence[Concept]) -> tuple[csr_array, csr_array]:
        """Return concepts by the entities that they name, and by those whose text holds them."""
        # Each step of a comparison asks about the same concepts, and a search costs the most.
        row_of, named, mentioned = self._found
        if new := [concept for concept in dict.fromkeys(concepts) if concept not in row_of]:
            if len(row_of) > self.document_count() + _SPARE_REMEMBERED:
                return self._search(concepts)
            row_of = row_of | dict(zip(new, count(len(row_of))))
            parts = zip((named, mentioned), self._search(new), strict=True)
            named, mentioned = (vstack(both, format="csr") for both in parts)
            self._found = row_of, named, mentioned  # at once, since threads share it
        rows = np.fromiter(map(row_of.__getitem__, concepts), np.intp, len(concepts))
        return named[rows], mentioned[rows]

    def _search(self, concepts: Sequence[Concept]) -> tuple[csr_array, csr_array]:
        phrases = Phrases(concepts)
        found: list[Ints] = [np.zeros((3, 0), np.intp)]
        for segment, owners, is_exact_name in self._texts if len(phrases.keys) else ():
            which, places = segment.find(phrases)
            starts, _, ends = segment.surroundings(places)
            texts = segment.documents_at(places)
            is_name = is_exact_name[texts] & (ends - starts == phrases.lengths[which])
            found.append(np.stack([phrases.concepts[which], owners[texts], is_name]))
        rows, entities, is_name = np.concatenate(found, axis=1)
        shape, names = (len(concepts), self.document_count()), np.flatnonzero(is_name)
        named = from_entries(rows[names], entities[names], shape)
        return present(named), present(from_entries(rows, entities, shape))

    def words(self) -> tuple[csr_array, csr_array]:
        """Return entities by the words of their exact names, and by the words of all their text."""
        keys = distinct(np.concatenate([np.zeros(0, "u8"), *(t.segment.keys for t in self._texts)]))
        shape = self.document_count(), len(keys)

        def of_segment(texts: IndexedTexts) -> tuple[csr_array, csr_array]:
            segment, owners, is_exact_name = texts
            columns = np.searchsorted(keys, segment.keys).astype(np.int32)[segment.words]
            parts = np.ones(len(columns), "f4"), columns, segment.document_starts.astype(np.int32)
            words = csr_array(parts, shape=(len(owners), len(keys)))
            owned = from_entries(owners, np.arange(len(owners)), (shape[0], len(owners)))
            return present(owned[:, is_exact_name] @ words[is_exact_name]), present(owned @ words)

        in_names = in_texts = from_entries(keys[:0], keys[:0], shape)
        for names, texts in map_blocks(of_segment, self._texts, what="indexing", local=True):
            in_names, in_texts = in_names + names, in_texts + texts
        return present(in_names), present(in_texts)

    def documents(self, named: csr_array, mentioned: csr_array) -> csr_array:
        """Return concepts by the entities in which they occur, from what `find` gave."""
        return present(mentioned + named @ self._referrers)


def entity_paragraphs(ontology: Ontology) -> Iterator[str]:
    """Yield a line for each entity: its own text, and the labels of those that its axioms name."""
    owners, _, texts = _texts_of(ontology)
    subjects, objects = (ontology.matrix(*_PARENTS) + _other_axioms(ontology)).nonzero()
    texts += map(split_camel_case, ontology.labels[objects])
    paragraphs: list[list[str]] = [[] for _ in range(len(ontology))]
    for owner, text in zip(chain(owners.tolist(), subjects.tolist()), texts, strict=True):
        paragraphs[owner].append(text)
    return (" ".join(paragraph).replace("\n", " ") for paragraph in paragraphs)


def _texts_of(ontology: Ontology) -> tuple[Ints, Bools, list[str]]:
    """Return each name, definition and comment, with its owner and whether it is an exact name."""
    names, prose = ontology.names, (ontology.definitions, ontology.comments)
    unlabelled = np.setdiff1d(np.arange(len(ontology)), names.owner[names.scope == Scope.LABEL])
    owners = np.concatenate([unlabelled, names.owner, *(part.owner for part in prose)])
    is_exact_name = np.arange(len(owners)) < len(unlabelled)
    is_exact_name[len(unlabelled) :][: len(names)] = names.scope <= Scope.EXACT
    texts = list(map(split_camel_case, chain(ontology.labels[unlabelled], names.text)))
    return owners, is_exact_name, [*texts, *chain.from_iterable(part.text for part in prose)]


def _indexed(ontology: Ontology, first_entity: int) -> list[IndexedTexts]:
    owners, is_exact_name, texts = _texts_of(ontology)
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    cuts = np.flatnonzero(np.diff(ends // MAX_CHARACTERS, prepend=-1, append=-1))

    def index(rows: slice) -> IndexedTexts | None:
        lines = "\n".join(texts[rows])
        if len(lines) > 2 * MAX_CHARACTERS or lines.count("\n") >= rows.stop - rows.start:
            lines = "\n".join(text[:MAX_CHARACTERS].replace("\n", " ") for text in texts[rows])
        keys, lengths = word_keys(lines)
        if not len(keys):
            return None
        of_documents = rows.start + documents_of(lengths)[0]
        segment = Segment.of_words(keys, lengths)
        return IndexedTexts(
            segment, first_entity + owners[of_documents], is_exact_name[of_documents]
        )

    blocks = list(starmap(slice, pairwise(cuts.tolist())))
    return list(filter(None, map_blocks(index, blocks, what="indexing", local=True)))


def _other_axioms(ontology: Ontology) -> csr_array:
    """Return entities by the entities that their axioms name, other than as parents or types.

    Disjointness is left out, since it is stated of all siblings, and of branches far apart.
    """
    relations = (r for r in Relation if r not in (*_PARENTS, Relation.DISJOINT))
    rows = np.concatenate([ontology.existentials, ontology.universals, ontology.assertions])
    return ontology.matrix(*relations, rows[:, [0, 2]], rows[:, [0, 1]])
