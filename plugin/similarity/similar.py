"""Similar terms within one ontology."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Provenance, Terms
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.readers.load import OntologySource
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.matrix import Matrix
from ontorank.similarity.comparison import Comparison, Names, Pairs, measure_name
from ontorank.similarity.measures.ancestor import LevelsApart
from ontorank.similarity.measures.overlap import Jaccard, Wang
from ontorank.similarity.measures.registry import HIERARCHICAL, MEASURES
from ontorank.similarity.relations import is_property
from ontorank.similarity.terms import TermSpace, choose

if TYPE_CHECKING:
    from ontorank.learning.model import Model


def similar(
    ontology: OntologySource | TermSpace,
    terms: Names = None,
    *,
    pairs: Pairs = None,
    top: int | None = None,
    measure: str | None = None,
    annotations: PathLike | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    method: str = "default",
    examples: PathLike | None = None,
    **options: Any,
) -> Links:
    """Score `pairs`, or all pairs among several `terms`, or rank each term's `top` neighbours.

    Without terms, every term is ranked. The measure is Lin's, or `learned` if a model is given.
    `aspect` narrows the neighbours, and what "every term" means. `options` are `TermSpace`'s.
    """
    name = _measure_name(measure, model, method, examples, annotations or aspect)
    needs_text = name not in HIERARCHICAL or terms is not None or pairs is not None
    space = TermSpace.of(ontology, annotations, needs_text, **options)
    return _comparison(space, name, aspect, model, examples).links(terms, pairs, top)


def term_matrix(
    ontology: OntologySource | TermSpace,
    terms: Names = None,
    *,
    measure: str | None = None,
    annotations: PathLike | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    method: str = "default",
    examples: PathLike | None = None,
    **options: Any,
) -> Matrix:
    """Every one of the terms against every other, in the order given."""
    name = _measure_name(measure, model, method, examples, annotations or aspect)
    needs_text = name not in HIERARCHICAL or terms is not None
    space = TermSpace.of(ontology, annotations, needs_text, **options)
    return _comparison(space, name, aspect, model, examples).matrix(terms)


def term_neighbours(
    space: TermSpace, measure: Measure, aspect: str | None, queries: Ints, count: int
) -> Scored:
    """Properties are ranked among properties, and other terms among other terms."""
    # These two would otherwise go through every pair across aspects, only to find 0.
    families = (
        space.realm_of if isinstance(measure, Wang | Jaccard) else is_property(space.ontology)
    )
    ranking = TopN(measure, count, LevelsApart(space.ancestry_of(measure)))
    return ranking.top_in_families(queries, np.flatnonzero(space.in_aspect(aspect)), families)


def _measure_name(
    measure: str | None, model: object, method: str, examples: object, narrowed: object
) -> str:
    if choose(method, ("default", "paper"), "method") == "paper":
        if measure or narrowed:
            raise OntorankError("the paper's method takes no measure, annotations or aspect")
        return "paper"
    if examples is not None:
        raise OntorankError("examples are for the paper's method; `train` fits a model to them")
    return measure_name(measure, model, MEASURES) or "lin"


def _comparison(
    space: TermSpace,
    name: str,
    aspect: str | None,
    model: PathLike | Model | None,
    examples: PathLike | None,
) -> Comparison:
    measure: Measure
    if name == "paper":
        from ontorank.paper.graph import Graph
        from ontorank.paper.method import PaperMeasure, paper_values

        graph = Graph(space.ontology)
        measure = paper = PaperMeasure(graph, paper_values(graph, examples, model))
    elif model is not None:
        from ontorank.similarity.measures.learned import learned_terms

        measure = learned_terms(space, model)
    else:
        measure = space.measure(name)
    ontology = space.ontology
    everyone = space.in_aspect(aspect) & ~ontology.imported
    things = everyone & ~is_property(ontology)
    return Comparison(
        space,
        Terms.of(ontology),
        space.finder,
        np.flatnonzero(things if things.any() else everyone),
        measure,
        paper.neighbours if name == "paper" else partial(term_neighbours, space, measure, aspect),
        Provenance("similar", name, ontology.iri, terms=space.aspect_named(aspect)),
    )
