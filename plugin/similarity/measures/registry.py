"""The measures of terms, by name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ontorank.adapters.numeric.measure import Measure
from ontorank.similarity.measures.ancestor import BestAncestor, jiang_conrath, resnik, shared_part
from ontorank.similarity.measures.cosine import Cosine
from ontorank.similarity.measures.google_kl import GoogleKl
from ontorank.similarity.measures.overlap import Jaccard, Wang

if TYPE_CHECKING:
    from ontorank.similarity.terms import TermSpace


def _cosine(space: TermSpace) -> Measure:
    from ontorank.adapters.vectors.vertex import vertex_vectors

    return Cosine(vertex_vectors(space.ontology))


def _google_kl(space: TermSpace) -> Measure:
    if space.annotations is None:
        from ontorank.similarity.measures.textual import TextualGoogleKl

        return TextualGoogleKl(space.ontology)
    return GoogleKl(space.lin, space.annotated, space.gene_ancestors)


def _learned(space: TermSpace) -> Measure:
    from ontorank.similarity.measures.learned import learned_terms

    return learned_terms(space)


HIERARCHICAL = ("resnik", "lin", "jiang-conrath", "wang", "wu-palmer", "jaccard")
"""These read no text, and give 0 to terms of different aspects."""

MEASURES: dict[str, Callable[[TermSpace], Measure]] = {
    "resnik": lambda space: BestAncestor(space.hierarchy, space.information, resnik),
    "lin": lambda space: space.lin,
    "jiang-conrath": lambda space: BestAncestor(space.hierarchy, space.information, jiang_conrath),
    "wang": lambda space: Wang(space.hierarchy),
    "wu-palmer": lambda space: BestAncestor(space.hierarchy, space.depth, shared_part),
    "jaccard": lambda space: Jaccard(space.hierarchy),
    "cosine": _cosine,
    "google-kl": _google_kl,
    "learned": _learned,
}
