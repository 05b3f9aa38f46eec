"""Similar terms within one ontology."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Provenance, Terms
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.readers.load import Imports, OntologySource
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.associations import AssociationSource
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.measured import MeasuredComparison
from ontorank.comparison.names import NamePairs, Names, Sets, choose
from ontorank.similarity.measures.registry import HIERARCHICAL, MEASURES, measure_name
from ontorank.similarity.sets import Question
from ontorank.similarity.taxonomy import DEFAULT_RELATIONS, Relations
from ontorank.similarity.terms import SpaceOptions, TermSpace

if TYPE_CHECKING:
    from ontorank.learning.model import Model


def similar(
    ontology: OntologySource | TermSpace,
    terms: Names | None = None,
    *,
    pairs: NamePairs | None = None,
    top: int | None = None,
    against: Names | None = None,
    sets: Sets | None = None,
    combine: str | None = None,
    measure: str | None = None,
    annotations: AssociationSource | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    method: str = "default",
    examples: PathLike | None = None,
    dimensions: int = 1,
    relations: Relations = DEFAULT_RELATIONS,
    exclude_evidence: Iterable[str] = (),
    keep: Iterable[str] = (),
    information: str | None = None,
    imports: Imports = "local",
) -> Links:
    """Score how alike terms of one ontology are, or list each term's nearest terms.

    Parameters
    ----------
    ontology : TermSpace, Ontology or any source that `load` takes
        The ontology.
    terms : str, iterable of str, data frame or pathlib.Path, optional
        One term, whose neighbours are listed, or several, of which all pairs are scored. A `Path`
        is a file that lists them. By default, every term's neighbours are listed.
    pairs : iterable of pairs, data frame or path, optional
        The pairs to score, in place of `terms`.
    top : int, optional
        The number of neighbours to list for each term, even of several. The default is 10.
    against : str, iterable of str, data frame or pathlib.Path, optional
        A second list. Each of the first is scored with each of it, or with its `top` best.
    sets : dict of lists, data frame or path, optional
        Named sets of terms, such as a GMT file. The sets are then compared in place of terms.
    combine : {"bma", "max"}, optional
        How two sets get one score: by the best-match average (the default), or the best pair.
        With `against`, it makes the two lists two sets.
    measure : str, optional
        "lin" (the default), "resnik", "jiang-conrath", "wang", "wu-palmer", "jaccard", "cosine",
        "google-kl" or "learned".
    annotations : path, data frame or dict, optional
        Annotations, from which information content is counted.
    aspect : str, optional
        "BP", "MF", "CC", any OBO namespace, or a term with all below it.
        It narrows the neighbours, and "every term".
    model : path or Model, optional
        A model from `ontorank train similar`, for the measure "learned".
    method : {"default", "paper"}
        With "paper", one learned number per term replaces the measure.
    examples : path, optional
        Labelled terms or ordered pairs, from which the paper's method learns.
    dimensions : int, default 1
        How many numbers per term the paper's method learns. More than one is our addition.
    relations, exclude_evidence, keep, information, imports
        As for `TermSpace`.

    Returns
    -------
    Links
        The scored pairs. Neighbours are listed best first.

    Examples
    --------
    >>> import ontorank
    >>> [link.object_label for link in ontorank.similar("go-excerpt", "DNA repair", top=1)]
    ['DNA damage response']
    """
    question = Question(terms, against, sets, combine, pairs, top)
    name = _measure_name(measure, model, method, examples, dimensions, [annotations, aspect])
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    space = options.space(
        ontology, annotations, name in HIERARCHICAL and question.labels_only(), aspect
    )
    return question.links(_comparison(space, name, aspect, model, examples, dimensions))


def term_matrix(
    ontology: OntologySource | TermSpace,
    terms: Names | None = None,
    *,
    against: Names | None = None,
    sets: Sets | None = None,
    combine: str | None = None,
    measure: str | None = None,
    annotations: AssociationSource | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    method: str = "default",
    examples: PathLike | None = None,
    dimensions: int = 1,
    relations: Relations = DEFAULT_RELATIONS,
    exclude_evidence: Iterable[str] = (),
    keep: Iterable[str] = (),
    information: str | None = None,
    imports: Imports = "local",
) -> Matrix:
    """Score each of the terms with each other one.

    Parameters
    ----------
    ontology, against, sets, combine, measure, annotations, aspect, model
        As for `similar`.
    method, examples, dimensions
        As for `similar`.
    terms : iterable of str, data frame or pathlib.Path, optional
        The rows, in order, and without `against` the columns too.
        By default, every term.
    relations, exclude_evidence, keep, information, imports
        As for `TermSpace`.

    Returns
    -------
    Matrix
        The scores, with the terms' identifiers and labels.

    Examples
    --------
    >>> import ontorank
    >>> ontorank.term_matrix("go-excerpt", ["DNA repair", "nucleus"]).scores.tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    name = _measure_name(measure, model, method, examples, dimensions, [annotations, aspect])
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    question = Question(terms, against, sets, combine)
    space = options.space(
        ontology, annotations, name in HIERARCHICAL and question.labels_only(), aspect
    )
    return question.matrix(_comparison(space, name, aspect, model, examples, dimensions))


def _measure_name(
    measure: str | None,
    model: object,
    method: str,
    examples: object,
    dimensions: int,
    narrowing: list[object],
) -> str:
    if choose(method, ("default", "paper"), "method") == "paper":
        if measure or any(given is not None for given in narrowing):
            raise OntorankError("the paper's method takes no measure, annotations or aspect")
        return "paper"
    if examples is not None:
        raise OntorankError("examples are for the paper's method; `train` fits a model to them")
    if dimensions != 1:
        raise OntorankError("dimensions are for the paper's method")
    return measure_name(measure, model, MEASURES) or "lin"


def _comparison(
    space: TermSpace,
    name: str,
    aspect: str | None,
    model: PathLike | Model | None,
    examples: PathLike | None,
    dimensions: int,
) -> MeasuredComparison:
    ontology, taxonomy, measures = space.ontology, space.taxonomy, space.measures
    measure: Measure
    if name == "paper":
        from ontorank.paper.graph import Graph
        from ontorank.paper.method import paper_measure

        measure = paper = paper_measure(Graph(ontology), examples, model, dimensions)
    else:
        measure = measures.named(name) if model is None else measures.learned(model)
    everyone = taxonomy.in_aspect(aspect) & ~ontology.imported
    things = everyone & ~taxonomy.is_property
    return MeasuredComparison(
        Terms.of(ontology),
        space.finder,
        np.flatnonzero(things if things.any() else everyone),
        np.flatnonzero(taxonomy.in_aspect(aspect)),
        Provenance("similar", name, ontology.iri, terms=taxonomy.aspect_named(aspect)),
        measure,
        paper.neighbours if name == "paper" else partial(measures.neighbours, measure, aspect),
        space,
    )
