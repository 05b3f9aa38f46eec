"""The measures of genes by name, and the features of the learned one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.arrays import Bools, Ints
from ontorank.adapters.errors import OntorankError
from ontorank.adapters.files import PathLike
from ontorank.adapters.vectors.sparse import column_counts, present, unit_rows, weigh_columns
from ontorank.similarity.annotations import GeneFinder
from ontorank.similarity.best_match import GENE_TILE, BestMatch, Maximum
from ontorank.similarity.cosine import Cosine
from ontorank.similarity.measure import Measure
from ontorank.similarity.overlap import Cover, Overlap
from ontorank.similarity.terms import TermSpace

if TYPE_CHECKING:
    from ontorank.learning.model import Model

GENE_MEASURES = ("bma", "max", "simgic", "learned")

# These give 0 to terms of different aspects, so each aspect can be matched on its own.
_WITHIN_ASPECTS = ("resnik", "lin", "jiang-conrath", "wang", "wu-palmer", "jaccard")


class Profiles:
    """Each gene's terms in one aspect, or in all."""

    def __init__(self, space: TermSpace, aspect: str | None = None) -> None:
        if space.annotations is None:
            raise OntorankError("comparing genes needs a file of annotations")
        self.space = space
        self.terms = _in_columns(space.annotated, space.in_aspect(aspect))
        self.has_terms: Bools = np.diff(self.terms.indptr) > 0
        self.finder = GeneFinder(space.annotations, self.has_terms, aspect)

    def measure(
        self, name: str, term_measure: str = "lin", model: PathLike | Model | None = None
    ) -> Measure:
        if name == "simgic":
            return self.feature(name)
        if name == "learned":
            from ontorank.learning.model import load_model
            from ontorank.similarity.learned import ROOT, SHIPPED_GENE_MODEL, Learned

            known = [*FEATURES, *(ROOT + feature for feature in FEATURES)]
            return Learned(load_model(model or SHIPPED_GENE_MODEL, "genes", known), self.feature)
        parts = self.by_realm if term_measure in _WITHIN_ASPECTS else [self.terms]
        return (BestMatch if name == "bma" else Maximum)(self.space.measure(term_measure), parts)

    def feature(self, name: str) -> Measure:
        measure = FEATURES[name](self)
        measure.tile, measure.precision, measure.most_cells = GENE_TILE, np.float32, np.inf
        return measure

    @cached_property
    def by_realm(self) -> list[csr_array]:
        realm_of = self.space.realm_of
        used = np.unique(realm_of[self.terms.indices]).tolist() or [0]
        return [_in_columns(self.terms, realm_of == realm) for realm in used]

    @cached_property
    def lowest(self) -> csr_array:
        return self.space.ancestors_of(self.terms)

    def scaled_resnik(self) -> Measure:
        from ontorank.similarity.learned import term_feature

        return term_feature(self.space, "resnik")

    def words(self, with_definitions: bool) -> csr_array:
        """Genes by the stems in their terms' labels."""
        from ontorank.adapters.vectors.sparse import from_entries
        from ontorank.adapters.vectors.words import numbered, stems, tokenize

        ontology = self.space.ontology
        is_used = column_counts(self.terms) > 0
        owners: Ints = np.flatnonzero(is_used)
        texts = ontology.labels[owners].tolist()
        if with_definitions:
            defined = is_used[ontology.definitions.owner]
            owners = np.concatenate([owners, ontology.definitions.owner[defined]])
            texts += ontology.definitions.text[defined].tolist()
        tokens = tokenize(texts)
        known, stem_of = numbered(stems(tokens.vocabulary))
        shape = len(ontology), len(known)
        return present(
            self.terms @ from_entries(owners[tokens.text_numbers], stem_of[tokens.ids], shape)
        )


def _in_columns(matrix: csr_array, kept: Bools) -> csr_array:
    cut = weigh_columns(matrix, kept.astype(np.float32))
    cut.eliminate_zeros()
    return cut


def _by_rarity(uses: csr_array) -> Cosine:
    rarity = np.log((np.count_nonzero(np.diff(uses.indptr)) + 1) / (column_counts(uses) + 0.5))
    return Cosine(unit_rows(weigh_columns(uses, rarity)))


def _ancestor_cosine(genes: Profiles) -> Cosine:
    ancestors = genes.space.hierarchy.ancestors(genes.lowest)
    return Cosine(unit_rows(weigh_columns(ancestors, genes.space.information)))


# Each is a share of what two genes have in common. None counts a gene's annotations.
FEATURES: dict[str, Callable[[Profiles], Measure]] = {
    "bma": lambda genes: genes.measure("bma"),
    "bma-resnik": lambda genes: BestMatch(genes.scaled_resnik(), genes.by_realm),
    "max-resnik": lambda genes: Maximum(genes.scaled_resnik(), genes.by_realm),
    "simgic": lambda genes: Overlap(genes.space.hierarchy, genes.lowest, genes.space.information),
    "cover": lambda genes: Cover(genes.space.hierarchy, genes.lowest, genes.space.information),
    "ancestors": _ancestor_cosine,
    "terms": lambda genes: _by_rarity(genes.terms),
    "labels": lambda genes: _by_rarity(genes.words(with_definitions=False)),
    "definitions": lambda genes: _by_rarity(genes.words(with_definitions=True)),
}
