"""Looks genes up by the names that an annotation file gives them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ontorank.adapters.links import Terms
from ontorank.adapters.lookup import UNKNOWN, Finder, fold, group
from ontorank.adapters.numeric.arrays import Bools, Ints, strings
from ontorank.similarity.annotations import Annotations


class GeneFinder(Finder):
    """Finds a gene by identifier, accession or symbol, if it has terms to be compared by."""

    noun = "gene"

    def __init__(self, annotations: Annotations, has_terms: Bools, aspect: str | None) -> None:
        super().__init__()
        self.ids, self.symbols = annotations.ids, annotations.symbols
        self._has_terms, self._aspect = has_terms, aspect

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
        return sorted(set(self._by_any_case.get(fold(text), [])))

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
