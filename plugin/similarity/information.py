"""Information content: how rare it is to be at or below a term."""

import numpy as np

from ontorank.adapters.numeric.arrays import Floats, Ints, distinct_pairs
from ontorank.similarity.annotations import Annotations
from ontorank.similarity.taxonomy import Taxonomy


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
