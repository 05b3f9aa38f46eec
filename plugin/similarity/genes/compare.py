"""Similar genes, or anything else that is annotated with terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.numeric.neighbours import TopN
from ontorank.adapters.readers.load import Imports, OntologySource
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.associations import AssociationSource
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.base import extended
from ontorank.comparison.measured import MeasuredComparison
from ontorank.comparison.names import NamePairs, Names, Sets, choose
from ontorank.similarity.genes.search import looked_up_profiles, profile_matrix, ranked_for_profiles
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.measures.registry import HIERARCHICAL, MEASURES, measure_name
from ontorank.similarity.sets import Question
from ontorank.similarity.taxonomy import DEFAULT_RELATIONS, Relations
from ontorank.similarity.terms import SpaceOptions, TermSpace

if TYPE_CHECKING:
    from ontorank.learning.model import Model

GENE_MEASURES = ("bma", "max", "simgic", "learned")


def genes(
    ontology: OntologySource | TermSpace,
    annotations: AssociationSource | None = None,
    genes: Names | None = None,
    *,
    pairs: NamePairs | None = None,
    top: int | None = None,
    against: Names | None = None,
    sets: Sets | None = None,
    combine: str | None = None,
    profile: Names | None = None,
    profiles: Sets | None = None,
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
    annotations : path, data frame or dict, optional
        A GAF file, or a table of entities and their terms. A `TermSpace` has its own.
    genes : str, iterable of str, data frame or pathlib.Path, optional
        One gene, whose neighbours are listed, or several, of which all pairs are scored. A `Path`
        is a file that lists them. By default, every annotated gene's neighbours are listed.
    pairs : iterable of pairs, data frame or path, optional
        The pairs to score, in place of `genes`.
    top : int, optional
        The number of neighbours to list for each gene, even of several. The default is 10.
    against : str, iterable of str, data frame or pathlib.Path, optional
        A second list. Each of the first is scored with each of it, or with its `top` best.
    sets : dict of lists, data frame or path, optional
        Named sets of genes, such as a GMT file. The sets are then compared in place of genes.
    combine : {"bma", "max"}, optional
        How two sets get one score: by the best-match average (the default), or the best pair.
        With `against`, it makes the two lists two sets.
    profile : iterable of str, data frame or pathlib.Path, optional
        Terms, such as a patient's phenotypes, for which all genes or the given `genes` are ranked.
        The detail `matches` shows each term's best match.
    profiles : dict of lists, data frame or path, optional
        Many named profiles.
    measure : {"bma", "max", "simgic", "learned"}, optional
        The default is "learned" for a genome in all three aspects of GO, and otherwise "bma".
    term_measure : str, optional
        The measure of `similar` by which "bma" and "max" compare terms. The default is "lin".
    aspect : str, optional
        "BP", "MF", "CC", any OBO namespace, or a term with all below it.
        Only its terms count.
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
    question = Question(genes, against, sets, combine, pairs, top)
    choice = _Choice.of(measure, term_measure, aspect, model)
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    is_search = _check_search(profile, profiles, question)
    space = options.space(ontology, annotations, not (is_search or choice.needs_text()), aspect)
    comparison, term_sets = _comparison(space, choice, profile, profiles)
    if not is_search:
        return question.links(comparison)
    terms = space.measures.named(choice.term_measure)
    return ranked_for_profiles(comparison, term_sets, terms, genes, top)


def gene_matrix(
    ontology: OntologySource | TermSpace,
    annotations: AssociationSource | None = None,
    genes: Names | None = None,
    *,
    against: Names | None = None,
    sets: Sets | None = None,
    combine: str | None = None,
    profile: Names | None = None,
    profiles: Sets | None = None,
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
    ontology, annotations, against, sets, combine, measure, term_measure, aspect, model
        As for `genes`.
    genes : iterable of str, data frame or pathlib.Path, optional
        The rows, in order, and without `against` the columns too. By default, every gene.
    profile, profiles
        As for `genes`. The profiles are then the rows, and the genes the columns.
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
    question = Question(genes, against, sets, combine)
    choice = _Choice.of(measure, term_measure, aspect, model)
    options = SpaceOptions(relations, exclude_evidence, keep, information, imports)
    is_search = _check_search(profile, profiles, question)
    space = options.space(ontology, annotations, not (is_search or choice.needs_text()), aspect)
    comparison, term_sets = _comparison(space, choice, profile, profiles)
    return (
        profile_matrix(comparison, term_sets, genes) if is_search else question.matrix(comparison)
    )


class _Choice(NamedTuple):
    """The way in which genes are to be compared."""

    measure: str | None  # None leaves it to the annotations
    term_measure: str
    aspect: str | None
    model: PathLike | Model | None

    @classmethod
    def of(
        cls,
        measure: str | None,
        term_measure: str | None,
        aspect: str | None,
        model: PathLike | Model | None,
    ) -> _Choice:
        name = measure_name(measure, model, GENE_MEASURES)
        if term_measure is None:
            return cls(name, "lin", aspect, model)
        if name not in (None, "bma", "max"):
            raise OntorankError(f"a term measure is for bma and max, not for {name}")
        return cls(name or "bma", choose(term_measure, MEASURES, "term measure"), aspect, model)

    def needs_text(self) -> bool:
        return self.measure in (None, "learned") or self.term_measure not in HIERARCHICAL


def _check_search(profile: object, profiles: object, question: Question) -> bool:
    """Tell whether profiles are the queries, and refuse what does not go with them."""
    others = question.against, question.sets, question.pairs
    given = sum(query is not None for query in (profile, profiles))
    if given > 1 or (given and any(other is not None for other in others)):
        raise OntorankError("give a profile or profiles, without pairs, sets or a second list")
    return bool(given)


def _comparison(
    space: TermSpace, choice: _Choice, profile: Names | None, profiles: Sets | None
) -> tuple[MeasuredComparison, TermSets]:
    if any(own is not None for own in (profile, profiles, choice.model)):
        return _new_comparison(space, choice, profile, profiles)
    if choice not in space.prepared:
        space.prepared[choice] = _new_comparison(space, choice, None, None)
    return space.prepared[choice]


def _new_comparison(
    space: TermSpace, choice: _Choice, profile: Names | None, profiles: Sets | None
) -> tuple[MeasuredComparison, TermSets]:
    name, term_measure, aspect, model = choice
    titles, queries = looked_up_profiles(space, aspect, profile, profiles)
    sets = TermSets(space, aspect, queries)
    everyone = np.flatnonzero(sets.has_terms)
    if not len(everyone):
        raise OntorankError(f"no gene has an annotation in {aspect}")
    # Only there has the shipped model been shown to beat the best-match average.
    name = name or ("learned" if not titles and sets.is_genome_in_go() else "bma")
    measure: Measure
    if name != "learned":
        measure = sets.measure(name, term_measure)
    elif titles:
        raise OntorankError("a model compares genes; for profiles, choose bma, max or simgic")
    else:
        from ontorank.similarity.genes.features import learned_genes

        measure = learned_genes(sets, model)
    method = f"{name}-{term_measure}" if name in ("bma", "max") else name
    named = space.taxonomy.aspect_named(aspect)
    comparison = MeasuredComparison(
        extended(sets.finder.names, titles, titles),
        sets.finder,
        everyone,
        everyone,
        Provenance("genes", method, space.ontology.iri, terms=named, aspect="".join(named)),
        measure,
        lambda queries, count: TopN(measure, count).top(queries, everyone),
        space,
    )
    return comparison, sets
