"""An annotation file's rows that count, and the information content that they give to terms."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import InputError, OntorankError, warn
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder, some
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct_pairs, strings
from ontorank.adapters.numeric.sparse import from_entries
from ontorank.adapters.ontology import Scope
from ontorank.adapters.tables.associations import Associations
from ontorank.similarity.taxonomy import Taxonomy, listed

# https://geneontology.org/docs/guide-go-evidence-codes/
_GO_EVIDENCE = (
    "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP IBA IBD IKR IRD ISS ISO ISA ISM IGC RCA TAS NAS "
    "IC ND IEA"
)


class Annotations:
    """All genes of a file. The arrays `genes` and `terms` hold the rows that pass the filters."""

    def __init__(
        self,
        rows: Associations,
        taxonomy: Taxonomy,
        exclude_evidence: Iterable[str] = (),
        keep: Iterable[str] = (),
    ) -> None:
        self.ids, self.symbols, self.aliases = rows.genes.values, rows.symbols, rows.aliases
        self._taxonomy, finder = taxonomy, CurrentTermFinder(taxonomy.ontology, Scope.LABEL)
        entities = finder.get_all(rows.terms.values)[rows.terms.codes]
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

    @cached_property
    def matrix(self) -> csr_array:
        """Genes by entities, with 1 for each direct annotation, however often it is repeated."""
        shape = len(self), len(self._taxonomy.ontology)
        return from_entries(*distinct_pairs(self.genes, self.terms), shape)

    @cached_property
    def ancestors(self) -> csr_array:
        """Each gene's terms and their ancestors, in the form of `Hierarchy.lowest`."""
        return self._taxonomy.ancestors_of(self.matrix)


def _wanted_rows(
    rows: Associations, exclude_evidence: Iterable[str], keep: Iterable[str]
) -> tuple[Bools, list[str]]:
    """Mark the rows that pass the filters, and count in words each kind that does not."""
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


def information_content(
    taxonomy: Taxonomy, annotations: Annotations | None, counted: str
) -> Floats:
    """Return for each node −ln of the share of its partition that lies at or below it.

    `counted` says what the share is of: "genes", annotation "rows", or the "hierarchy"'s terms.
    """
    hierarchy, partition_of = taxonomy.hierarchy, taxonomy.partition_of
    partition = np.zeros(len(hierarchy), dtype=np.intp)
    partition[hierarchy.node_of] = partition_of
    size = int(partition.max(initial=0)) + 1

    def count(entities: Ints) -> tuple[Ints, Ints]:
        below = hierarchy.count_below(hierarchy.lowest[hierarchy.node_of[entities]])
        return below, np.bincount(partition_of[entities], minlength=size)[partition]

    below, totals = count(np.flatnonzero(taxonomy.is_term))
    if annotations and counted != "hierarchy":
        if counted == "rows":
            used, everyone = count(annotations.terms)
        else:
            used = hierarchy.count_below(annotations.ancestors)
            in_partition = distinct_pairs(partition_of[annotations.terms], annotations.genes)[0]
            everyone = np.bincount(in_partition, minlength=size)[partition]
        # A partition without any annotation keeps the counts of its hierarchy.
        below, totals = np.where(everyone > 0, [used, everyone], [below, totals])
    return np.log(np.maximum(totals, 1) / np.maximum(below, 1))
