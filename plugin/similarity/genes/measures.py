"""The measures of genes by name."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Bools
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.sparse import weigh_columns
from ontorank.adapters.runtime.files import PathLike
from ontorank.similarity.genes.annotations import GeneFinder
from ontorank.similarity.genes.best_match import GENE_TILE, BestMatch, Maximum
from ontorank.similarity.measures.overlap import Overlap
from ontorank.similarity.measures.registry import HIERARCHICAL
from ontorank.similarity.terms import GO_ASPECTS, TermSpace

if TYPE_CHECKING:
    from ontorank.learning.model import Model

GENE_MEASURES = ("bma", "max", "simgic", "learned")

_GENOME = 1000  # genes in each aspect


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
        if name == "learned":
            from ontorank.similarity.genes.features import learned_genes

            return learned_genes(self, model)
        if name == "simgic":
            return for_genes(Overlap(self.space.hierarchy, self.lowest, self.space.information))
        parts = self.by_realm if term_measure in HIERARCHICAL else [self.terms]
        return (BestMatch if name == "bma" else Maximum)(self.space.measure(term_measure), parts)

    def is_genome_in_go(self) -> bool:
        return all(
            aspect in self.space.aspect_names
            and np.count_nonzero(self.terms @ self.space.in_aspect(aspect)) >= _GENOME
            for aspect in GO_ASPECTS
        )

    @cached_property
    def by_realm(self) -> list[csr_array]:
        realm_of = self.space.realm_of
        used = np.unique(realm_of[self.terms.indices]).tolist() or [0]
        return [_in_columns(self.terms, realm_of == realm) for realm in used]

    @cached_property
    def lowest(self) -> csr_array:
        return self.space.ancestors_of(self.terms)


def for_genes(measure: Measure) -> Measure:
    """Sized like the best-match average, with which it may be combined, and always exact."""
    measure.tile, measure.precision, measure.most_cells = GENE_TILE, np.float32, np.inf
    return measure


def _in_columns(matrix: csr_array, kept: Bools) -> csr_array:
    cut = weigh_columns(matrix, kept.astype(np.float32))
    cut.eliminate_zeros()
    return cut
