"""The genes of an annotation file, with the rows that count and the terms that they mean."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError, warn
from ontorank.adapters.links import Terms
from ontorank.adapters.lookup import UNKNOWN, Finder, TermFinder, fold, group, some
from ontorank.adapters.numeric.arrays import Bools, Ints, strings
from ontorank.adapters.tables.associations import Associations
from ontorank.similarity.relations import listed

# https://geneontology.org/docs/guide-go-evidence-codes/
_GO_EVIDENCE = (
    "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP IBA IBD IKR IRD ISS ISO ISA ISM IGC RCA TAS NAS "
    "IC ND IEA"
)


class Annotations:
    """Every gene of a file, and as `genes` and `terms` the rows that are kept."""

    def __init__(
        self,
        rows: Associations,
        terms: TermFinder,
        exclude_evidence: Iterable[str] = (),
        keep: Iterable[str] = (),
    ) -> None:
        self.ids, self.symbols = rows.genes.values, rows.symbols
        entities = terms.get_all(rows.terms.values)[rows.terms.codes]
        kept, dropped = _wanted_rows(rows, exclude_evidence, keep)
        if (unknown := kept & (entities == UNKNOWN)).any():
            names = Counter(rows.terms.codes[unknown].tolist()).most_common()
            examples = some((rows.terms.values[name] for name, _ in names), 3)
            dropped.append(f"{unknown.sum():,} with an unknown or obsolete term ({examples})")
        kept &= ~unknown
        if not kept.any():
            raise InputError(rows.source, f"no annotation is left: {', '.join(dropped)}")
        if dropped:
            warn(f"{rows.source}: of {len(kept):,} rows, dropped {', '.join(dropped)}")
        self.genes: Ints = rows.genes.codes[kept]
        self.terms: Ints = entities[kept]

    def __len__(self) -> int:
        return len(self.ids)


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


def _wanted_rows(
    rows: Associations, exclude_evidence: Iterable[str], keep: Iterable[str]
) -> tuple[Bools, list[str]]:
    """The rows that pass the filters, and a count of each kind that does not."""
    excluded, spared = ({c.upper() for c in listed(codes)} for codes in (exclude_evidence, keep))
    if excluded and not any(rows.evidence.values):
        raise InputError(rows.source, "has no evidence codes, so none can be excluded")
    if strange := excluded - {*_GO_EVIDENCE.split(), *rows.evidence.values}:
        raise OntorankError(f"unknown evidence code {some(sorted(strange))}")
    if spared - {"NOT", "ND"}:
        raise OntorankError("only NOT and ND rows are dropped by default, and can be kept")
    kept = ~rows.negated | ("NOT" in spared)
    counts = {"NOT": np.count_nonzero(~kept)}
    for code in sorted(excluded | ({"ND"} - spared)):
        with_code = kept & (strings(rows.evidence.values) == code)[rows.evidence.codes]
        counts[code] = np.count_nonzero(with_code)
        kept &= ~with_code
    return kept, [f"{count:,} {kind}" for kind, count in counts.items() if count]
