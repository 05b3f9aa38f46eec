"""Similar genes, or anything else that is annotated with terms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.adapters.readers.load import OntologySource
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.matrix import Matrix
from ontorank.similarity.comparison import Comparison, Names, Pairs, measure_name
from ontorank.similarity.genes.measures import GENE_MEASURES, Profiles
from ontorank.similarity.measures.registry import HIERARCHICAL, MEASURES
from ontorank.similarity.terms import TermSpace, choose

if TYPE_CHECKING:
    from ontorank.learning.model import Model


def genes(
    ontology: OntologySource | TermSpace,
    annotations: PathLike | None = None,
    genes: Names = None,
    *,
    pairs: Pairs = None,
    top: int | None = None,
    measure: str | None = None,
    term_measure: str | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    **options: Any,
) -> Links:
    """Score `pairs`, or all pairs among several `genes`, or rank each gene's `top` neighbours.

    Without genes, every annotated gene is ranked. The measure is `learned` for a genome in all
    three aspects of GO, and otherwise `bma` over Lin's scores. `options` are `TermSpace`'s.
    """
    names = _measure_names(measure, term_measure, model)
    space = TermSpace.of(ontology, annotations, _needs_text(*names), **options)
    return _comparison(space, *names, aspect, model).links(genes, pairs, top)


def gene_matrix(
    ontology: OntologySource | TermSpace,
    annotations: PathLike | None = None,
    genes: Names = None,
    *,
    measure: str | None = None,
    term_measure: str | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    **options: Any,
) -> Matrix:
    """Every one of the genes against every other, in the order given."""
    names = _measure_names(measure, term_measure, model)
    space = TermSpace.of(ontology, annotations, _needs_text(*names), **options)
    return _comparison(space, *names, aspect, model).matrix(genes)


def _measure_names(
    measure: str | None, term_measure: str | None, model: object
) -> tuple[str | None, str]:
    name = measure_name(measure, model, GENE_MEASURES)
    if term_measure is None:
        return name, "lin"
    if name not in (None, "bma", "max"):
        raise OntorankError(f"a term measure is for bma and max, not for {name}")
    return name or "bma", choose(term_measure, MEASURES, "term measure")


def _needs_text(measure: str | None, term_measure: str) -> bool:
    return measure in (None, "learned") or term_measure not in HIERARCHICAL


def _comparison(
    space: TermSpace,
    name: str | None,
    term_measure: str,
    aspect: str | None,
    model: PathLike | Model | None,
) -> Comparison:
    profiles = Profiles(space, aspect)
    # Only there has the shipped model been shown to beat the best-match average.
    name = name or ("learned" if profiles.is_genome_in_go() else "bma")
    measure = profiles.measure(name, term_measure, model)
    finder = profiles.finder
    everyone = np.flatnonzero(profiles.has_terms)
    if not len(everyone):
        raise OntorankError(f"no gene has an annotation in {aspect}")
    method = f"{name}-{term_measure}" if name in ("bma", "max") else name
    return Comparison(
        space,
        finder.names,
        finder,
        everyone,
        measure,
        lambda queries, count: TopN(measure, count).top(queries, everyone),
        Provenance("genes", method, space.ontology.iri, terms=space.aspect_named(aspect)),
    )
