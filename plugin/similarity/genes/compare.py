"""Similar genes, or anything else that is annotated with terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.adapters.readers.load import Imports, OntologySource
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.base import check_question
from ontorank.comparison.measured import MeasuredComparison
from ontorank.comparison.names import NamePairs, Names, choose
from ontorank.similarity.genes.profiles import Profiles
from ontorank.similarity.measures.registry import HIERARCHICAL, MEASURES, measure_name
from ontorank.similarity.taxonomy import DEFAULT_RELATIONS, Relations
from ontorank.similarity.terms import SpaceOptions, TermSpace

if TYPE_CHECKING:
    from ontorank.learning.model import Model

GENE_MEASURES = ("bma", "max", "simgic", "learned")


def genes(
    ontology: OntologySource | TermSpace,
    annotations: PathLike | None = None,
    genes: Names | None = None,
    *,
    pairs: NamePairs | None = None,
    top: int | None = None,
    measure: str | None = None,
    term_measure: str | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    relations: Relations = DEFAULT_RELATIONS,
    exclude_evidence: Iterable[str] = (),
    keep: Iterable[str] = (),
    information: str | None = None,
    imports: Imports = "local",
) -> Links:
    """Score how alike genes are by their annotations, or list each gene's nearest genes.

    Parameters
    ----------
    ontology : TermSpace, Ontology or any source that `load` takes
        The ontology that the annotations use.
    annotations : path, optional
        A GAF file, or a table of entities and their terms. A `TermSpace` has its own.
    genes : str, iterable of str or pathlib.Path, optional
        One gene, whose neighbours are listed, or several, of which all pairs are scored. A `Path`
        is a file that lists them. By default, every annotated gene's neighbours are listed.
    pairs : iterable of pairs, data frame or path, optional
        The pairs to score, in place of `genes`.
    top : int, optional
        The number of neighbours to list for each gene, even of several. The default is 10.
    measure : {"bma", "max", "simgic", "learned"}, optional
        The default is "learned" for a genome in all three aspects of GO, and otherwise "bma".
    term_measure : str, optional
        The measure of `similar` by which "bma" and "max" compare terms. The default is "lin".
    aspect : str, optional
        "BP", "MF", "CC" or any OBO namespace. Only its terms count.
    model : path or Model, optional
        A model from `ontorank train genes`, for the measure "learned".
    relations, exclude_evidence, keep, information, imports
        As for `TermSpace`.

    Returns
    -------
    Links
        The scored pairs. Neighbours are listed best first.

    Examples
    --------
    >>> import ontorank, pathlib
    >>> _ = pathlib.Path("a.csv").write_text("XPA,DNA repair\\nXPC,DNA repair\\nTBP,DNA binding")
    >>> ontorank.genes("go-excerpt", "a.csv", "XPA", top=1).pairs()
    [('XPA', 'XPC')]
    """
    check_question(genes, pairs, top)
    name, by = _measure_names(measure, term_measure, model)
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    space = options.space(ontology, annotations, _needs_text(name, by))
    return _comparison(space, name, by, aspect, model).answer(genes, pairs, top)


def gene_matrix(
    ontology: OntologySource | TermSpace,
    annotations: PathLike | None = None,
    genes: Names | None = None,
    *,
    measure: str | None = None,
    term_measure: str | None = None,
    aspect: str | None = None,
    model: PathLike | Model | None = None,
    relations: Relations = DEFAULT_RELATIONS,
    exclude_evidence: Iterable[str] = (),
    keep: Iterable[str] = (),
    information: str | None = None,
    imports: Imports = "local",
) -> Matrix:
    """Score each of the genes with each other one.

    Parameters
    ----------
    ontology, annotations, measure, term_measure, aspect, model
        As for `genes`.
    genes : iterable of str or pathlib.Path, optional
        The rows and columns, in order. By default, every annotated gene.
    relations, exclude_evidence, keep, information, imports
        As for `TermSpace`.

    Returns
    -------
    Matrix
        The scores, with the genes' identifiers and symbols.

    Examples
    --------
    >>> import ontorank, pathlib
    >>> _ = pathlib.Path("a.csv").write_text("XPA,DNA repair\\nTBP,DNA binding")
    >>> ontorank.gene_matrix("go-excerpt", "a.csv").scores.tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    name, by = _measure_names(measure, term_measure, model)
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    space = options.space(ontology, annotations, _needs_text(name, by))
    return _comparison(space, name, by, aspect, model).matrix(genes)


def _measure_names(
    measure: str | None, term_measure: str | None, model: object
) -> tuple[str | None, str]:
    """Return the measure of genes, or None for the default, and the measure of terms."""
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
) -> MeasuredComparison:
    profiles = Profiles(space, aspect)
    everyone = np.flatnonzero(profiles.has_terms)
    if not len(everyone):
        raise OntorankError(f"no gene has an annotation in {aspect}")
    # Only there has the shipped model been shown to beat the best-match average.
    name = name or ("learned" if profiles.is_genome_in_go() else "bma")
    measure: Measure
    if name == "learned":
        from ontorank.similarity.genes.features import learned_genes

        measure = learned_genes(profiles, model)
    else:
        measure = profiles.measure(name, term_measure)
    method = f"{name}-{term_measure}" if name in ("bma", "max") else name
    named = space.taxonomy.aspect_named(aspect)
    return MeasuredComparison(
        profiles.finder.names,
        profiles.finder,
        everyone,
        everyone,
        Provenance("genes", method, space.ontology.iri, terms=named, aspect="".join(named)),
        measure,
        lambda queries, count: TopN(measure, count).top(queries, everyone),
        space,
    )
