"""Genes as sets of terms, and the classic measures of such sets."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.numeric.arrays import Bools
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.sparse import weigh_columns
from ontorank.similarity.genes.best_match import GENE_TILE, BestMatch, Maximum
from ontorank.similarity.genes.finder import GeneFinder
from ontorank.similarity.measures.overlap import Overlap
from ontorank.similarity.measures.registry import HIERARCHICAL
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace

_GENOME = 1000  # this many genes in each aspect make a genome


class Profiles:
    """Holds each gene's terms in one aspect, or in all, as a matrix of genes by entities."""

    def __init__(self, space: TermSpace, aspect: str | None = None) -> None:
        if space.annotations is None:
            raise OntorankError("comparing genes needs a file of annotations")
        self.space = space
        self.terms = _in_columns(space.annotations.matrix, space.taxonomy.in_aspect(aspect))
        self.has_terms: Bools = np.diff(self.terms.indptr) > 0
        self.finder = GeneFinder(space.annotations, self.has_terms, aspect)

    def measure(self, name: str, term_measure: str = "lin") -> Measure:
        """Return the measure "bma", "max" or "simgic" of the genes."""
        measures = self.space.measures
        if name == "simgic":
            return for_genes(
                Overlap(self.space.taxonomy.hierarchy, self.lowest, measures.information)
            )
        parts = self.by_partition if term_measure in HIERARCHICAL else [self.terms]
        return (BestMatch if name == "bma" else Maximum)(measures.named(term_measure), parts)

    def is_genome_in_go(self) -> bool:
        return all(
            aspect in self.space.taxonomy.aspect_names
            and np.count_nonzero(self.terms @ self.space.taxonomy.in_aspect(aspect)) >= _GENOME
            for aspect in GO_ASPECTS
        )

    @cached_property
    def by_partition(self) -> list[csr_array]:
        """The genes' terms, split into one matrix for each partition."""
        partition_of = self.space.taxonomy.partition_of
        used = np.unique(partition_of[self.terms.indices]).tolist() or [0]
        return [_in_columns(self.terms, partition_of == partition) for partition in used]

    @cached_property
    def lowest(self) -> csr_array:
        """Each gene's terms and their ancestors, in the form of `Hierarchy.lowest`."""
        return self.space.taxonomy.ancestors_of(self.terms)


def for_genes(measure: Measure) -> Measure:
    """Give a measure the tiles and precision of the best-match average, so that they combine."""
    measure.tile, measure.precision, measure.most_cells = GENE_TILE, np.float32, np.inf
    return measure


def _in_columns(matrix: csr_array, kept: Bools) -> csr_array:
    cut = weigh_columns(matrix, kept.astype(np.float32))
    cut.eliminate_zeros()
    return cut
