"""`ontorank.reduce`: the groups of redundant terms in an enrichment result."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError, warn
from ontorank.adapters.lookup import UNKNOWN, some
from ontorank.adapters.numeric.arrays import Floats, Ints, numbered
from ontorank.adapters.readers.load import Imports, OntologySource
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.associations import AssociationSource
from ontorank.adapters.tables.cells import is_frame
from ontorank.adapters.tables.enrichment import EnrichmentSource, read_enrichment
from ontorank.comparison.names import choose
from ontorank.similarity.measures.registry import MEASURES
from ontorank.similarity.reduction.grouping import leaders_of, regulated
from ontorank.similarity.reduction.result import Reduction, TermGroups
from ontorank.similarity.taxonomy import DEFAULT_RELATIONS, REGULATION, Relations
from ontorank.similarity.terms import SpaceOptions, TermSpace

DEFAULT_SIMILARITY = 0.7  # as in REVIGO


def reduce(
    ontology: OntologySource | TermSpace,
    table: EnrichmentSource,
    *,
    similarity: float = DEFAULT_SIMILARITY,
    measure: str = "lin",
    annotations: AssociationSource | None = None,
    relations: Relations | None = None,
    exclude_evidence: Iterable[str] = (),
    keep: Iterable[str] = (),
    information: str | None = None,
    imports: Imports = "local",
) -> Reduction:
    """Group the redundant terms of an enrichment result, each group under its best p-value.

    Parameters
    ----------
    ontology : TermSpace, Ontology or any source that `load` takes
        The ontology that the terms are from.
    table : path, data frame, dict or iterable of str
        An enrichment tool's table, a dict from terms to p-values, or terms with the best first.
    similarity : float
        A term joins a group if it is at least this similar to the group's representative. A lower
        value gives fewer and wider groups.
    measure : str
        Any measure of `similar` but "resnik", which is not on a scale from 0 to 1.
    relations : str, iterable of str or mapping, optional
        As for `TermSpace`, but the default includes GO's three `regulates` relations.
    annotations, exclude_evidence, keep, information, imports
        As for `TermSpace`.

    Returns
    -------
    Reduction
        The table's rows, each with its group.

    Examples
    --------
    >>> import ontorank
    >>> p_values = {"DNA repair": 1e-3, "double-strand break repair": 1e-8, "nucleus": 0.01}
    >>> ontorank.reduce("go-excerpt", p_values).groups.tolist()
    [1, 1, 2]
    """
    if not 0 < similarity <= 1:
        raise OntorankError(f"the similarity {similarity} must be above 0 and at most 1")
    name = choose(measure, [name for name in MEASURES if name != "resnik"], "measure for reduce")
    if relations is None:
        relations = (
            DEFAULT_RELATIONS
            if isinstance(ontology, TermSpace)
            else (*DEFAULT_RELATIONS, REGULATION)
        )
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    space = options.space(ontology, annotations)
    rows = read_enrichment(table, cache(space.finder.meanings))
    term_of_row = space.finder.get_all(rows.terms)
    if unknown := [
        text for text, term in zip(rows.terms, term_of_row, strict=True) if term == UNKNOWN
    ]:
        if len(unknown) == len(rows.terms):
            raise InputError(rows.table.source, space.finder.problem(unknown[0]))
        names = some(map(repr, dict.fromkeys(unknown)), 3)
        count = f"{len(unknown):,} of {len(rows.terms):,} rows"
        warn(f"{count} are in no group ({names}); the first: {space.finder.problem(unknown[0])}")
    with working("grouping"):
        groups = _grouped(space, name, term_of_row, rows.significance, similarity)
    frame = table if is_frame(table) and len(table) == len(rows.terms) else None
    return Reduction(rows, term_of_row, groups, space, name, similarity, frame)


def _grouped(
    space: TermSpace, measure: str, term_of_row: Ints, significance: Floats, least: float
) -> TermGroups:
    taxonomy, known = space.taxonomy, np.flatnonzero(term_of_row != UNKNOWN)
    terms, significance = term_of_row[known], significance[known]
    # Of equal p-values the more general term is the better. Rows without any keep their order.
    depth = taxonomy.hierarchy.depth[taxonomy.hierarchy.node_of[terms]]
    has_p = ~np.isnan(significance)
    order = np.lexsort((terms * has_p, depth * has_p, -significance))
    order = order[np.sort(np.unique(terms[order], return_index=True)[1])]
    terms, significance = terms[order], significance[order]
    # A regulation is compared as the process that it regulates, so that the two stay together.
    compared = regulated(taxonomy)[terms]
    leader, scores = np.arange(len(terms)), np.ones(len(terms))
    for aspect in np.unique(taxonomy.partition_of[terms]):
        within = np.flatnonzero(taxonomy.partition_of[terms] == aspect)
        distinct, unit = numbered(compared[within].tolist())
        first = within[np.unique(unit, return_index=True)[1]]
        leads, score = leaders_of(space.measures.named(measure), np.array(distinct), least)
        leader[within], scores[within] = first[leads[unit]], score[unit]
    return TermGroups(terms, compared, significance, leader, scores)
