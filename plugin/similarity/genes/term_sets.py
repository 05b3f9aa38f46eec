"""Genes as sets of terms: how they are looked up, and their classic measures."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from ontorank.adapters.errors import OntorankError, warn
from ontorank.adapters.links import Terms
from ontorank.adapters.lookup import UNKNOWN, Finder, fold, group, name_of, some
from ontorank.adapters.numeric.arrays import Bools, Ints, strings
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.sparse import weigh_columns
from ontorank.similarity.annotations import Annotations
from ontorank.similarity.measures.best_match import GENE_TILE, BestMatch, Maximum
from ontorank.similarity.measures.overlap import Overlap
from ontorank.similarity.measures.registry import HIERARCHICAL
from ontorank.similarity.taxonomy import GO_ASPECTS
from ontorank.similarity.terms import TermSpace

_GENOME = 1000  # this many genes in each aspect make a genome


class TermSets:
    """Holds each gene's terms in one aspect, or in all, as a matrix of genes by entities.

    The rows of any `profiles` follow those of the genes. They add nothing to information content.
    """

    def __init__(
        self, space: TermSpace, aspect: str | None = None, profiles: csr_array | None = None
    ) -> None:
        if space.annotations is None:
            raise OntorankError("comparing genes needs a file of annotations")
        self.space = space
        self.terms = _in_columns(space.annotations.matrix, space.taxonomy.in_aspect(aspect))
        self.has_terms: Bools = np.diff(self.terms.indptr) > 0
        self.gene_count = len(self.has_terms)
        if profiles is not None:
            self.terms = vstack([self.terms, profiles], format="csr")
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


class GeneFinder(Finder):
    """Finds a gene by identifier, accession, symbol or alias, if it has terms to be compared by."""

    noun = "gene"

    def __init__(self, annotations: Annotations, has_terms: Bools, aspect: str | None) -> None:
        super().__init__()
        self.ids, self.symbols = annotations.ids, annotations.symbols
        self._aliases, self._has_terms, self._aspect = annotations.aliases, has_terms, aspect

    @cached_property
    def names(self) -> Terms:
        databases = {gene.partition(":")[0] for gene in self.ids if ":" in gene and "/" not in gene}
        prefixes = {name: f"https://bioregistry.io/{name}:" for name in sorted(databases)}
        if "UniProtKB" in prefixes:
            prefixes["UniProtKB"] = "http://purl.uniprot.org/uniprot/"
        kinds = np.zeros(len(self.ids), dtype=np.uint8)
        return Terms(strings(self.ids), strings(self.symbols), kinds, prefixes)

    def meanings(self, text: str) -> list[int]:
        if found := self._by_identifier.get(text) or self._by_symbol.get(text):
            return found
        folded = fold(text)
        return sorted(set(self._by_any_case.get(folded) or self._by_alias.get(folded, [])))

    def get_all(self, texts: Collection[str]) -> Ints:
        """Also warn of aliases, since one may be the symbol of a gene that the file lacks."""
        numbers = super().get_all(texts)
        known = (
            name_of(text).strip() for text in dict.fromkeys(texts) if self.get(text) != UNKNOWN
        )
        rest = (n for n in known if n not in self._by_identifier and n not in self._by_symbol)
        if aliases := [name for name in rest if fold(name) not in self._by_any_case]:
            taken = some((f"{name} for {self.describe(self.get(name))}" for name in aliases), 10)
            warn(f"took the alias{'es' * (len(aliases) > 1)} {taken}")
        return numbers

    def problem(self, text: str) -> str:
        if len(found := self.meanings(text.strip())) != 1:
            return super().problem(text)
        where = f" in {self._aspect}" if self._aspect else ""
        return f"{self.describe(found[0])} has no annotation that counts{where}"

    def spellings(self) -> tuple[Sequence[str], Ints]:
        return [*self.ids, *self._accessions, *self.symbols], np.tile(np.arange(len(self.ids)), 3)

    def describe(self, number: int) -> str:
        gene, symbol = self.ids[number], self.symbols[number]
        return gene if symbol == gene else f"{gene} ({symbol})"

    def _only_meaning(self, text: str) -> int:
        gene = super()._only_meaning(text)
        return gene if gene != UNKNOWN and self._has_terms[gene] else UNKNOWN

    @cached_property
    def _accessions(self) -> list[str]:
        return [gene.partition(":")[2] or gene for gene in self.ids]

    @cached_property
    def _by_identifier(self) -> dict[str, list[int]]:
        accessions = group(self._accessions, range(len(self.ids)))
        return accessions | {gene: [number] for number, gene in enumerate(self.ids)}

    @cached_property
    def _by_symbol(self) -> dict[str, list[int]]:
        return group(self.symbols, range(len(self.ids)))

    @cached_property
    def _by_any_case(self) -> dict[str, list[int]]:
        names, genes = self.spellings()
        return group(map(fold, names), genes.tolist())

    @cached_property
    def _by_alias(self) -> dict[str, list[int]]:
        listed = (self._aliases.get(gene, "").strip('"').split("|") for gene in self.ids)
        named = [(fold(name), gene) for gene, names in enumerate(listed) for name in names if name]
        return group((name for name, _ in named), (gene for _, gene in named))
