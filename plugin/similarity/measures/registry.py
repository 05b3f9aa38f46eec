"""The measures of terms, by name."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.numeric.arrays import Floats, Ints
from ontorank.adapters.numeric.measure import Measure, ratio
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.vectors.vertex import vertex_vectors
from ontorank.comparison.names import choose
from ontorank.similarity.annotations import Annotations, information_content
from ontorank.similarity.measures import ties
from ontorank.similarity.measures.ancestor import (
    BestAncestor,
    LevelsApart,
    jiang_conrath,
    resnik,
    shared_part,
)
from ontorank.similarity.measures.google_kl import GoogleKl
from ontorank.similarity.measures.overlap import Cosine, Jaccard, Wang
from ontorank.similarity.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontorank.learning.model import Model

HIERARCHICAL = ("resnik", "lin", "jiang-conrath", "wang", "wu-palmer", "jaccard")
"""These measures read no text, and give 0 to terms of different aspects."""
TERM_FEATURES = (*HIERARCHICAL, "cosine", "google-kl")
MEASURES = (*TERM_FEATURES, "learned")
SHIPPED_TERM_MODEL = Path(__file__).with_name("terms.json")


def measure_name(measure: str | None, model: object, choices: Collection[str]) -> str | None:
    """Return the measure that was asked for, either by its name or by giving a model."""
    name = measure and choose(measure, choices, "measure")
    if model is not None and name not in (None, "learned"):
        raise OntorankError(f"a model is for the measure 'learned', not for {name!r}")
    return name if model is None else "learned"


class TermMeasures:
    """Builds each measure of one taxonomy's terms on first use, and keeps it."""

    def __init__(self, taxonomy: Taxonomy, annotations: Annotations | None, counted: str) -> None:
        self.taxonomy, self.annotations, self.counted = taxonomy, annotations, counted
        self._built: dict[str, Measure] = {}

    @cached_property
    def information(self) -> Floats:
        """The information content of each node of the hierarchy."""
        return information_content(self.taxonomy, self.annotations, self.counted)

    @cached_property
    def lin(self) -> BestAncestor:
        return BestAncestor(self.taxonomy.hierarchy, self.information, shared_part)

    def named(self, name: str) -> Measure:
        name = choose(name, MEASURES, "measure")
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def feature(self, name: str) -> Measure:
        """Return a measure for use in a model. Resnik's has no bound, so it is scaled to [0, 1]."""
        if name != "resnik":
            return self.named(name)
        scaled = ratio(self.information, self.information.max())
        return BestAncestor(self.taxonomy.hierarchy, scaled, resnik)

    def learned(self, source: PathLike | Model) -> Measure:
        """Return the measure that a model from `ontorank train similar` defines."""
        from ontorank.learning.model import load_model
        from ontorank.similarity.measures.learned import Learned

        model = load_model(source, "similar", TERM_FEATURES)
        trained_with = model.settings.get("annotations")
        if trained_with is not None and trained_with != (self.annotations is not None):
            way = "with" if trained_with else "without"
            raise InputError(
                "model", f"it was trained {way} annotations, and must be used {way} them"
            )
        return Learned(model, self.feature)

    def ancestry_of(self, measure: Measure) -> BestAncestor:
        """Return what picks a pair's best common ancestor: the measure if it can, or else Lin's."""
        return measure if isinstance(measure, BestAncestor) else self.lin

    def neighbours(self, measure: Measure, aspect: str | None, queries: Ints, count: int) -> Scored:
        """Rank properties among properties, and other terms among other terms."""
        taxonomy = self.taxonomy
        # These two would otherwise score every pair across partitions, only to find 0.
        is_local = isinstance(measure, Wang | Jaccard)
        families = taxonomy.partition_of if is_local else taxonomy.is_property
        top = TopN(measure, count, LevelsApart(self.ancestry_of(measure)))
        items = np.flatnonzero(taxonomy.in_aspect(aspect))
        is_hierarchical = is_local or isinstance(measure, BestAncestor)
        if is_hierarchical and len(queries) * len(items) <= ties.MOST_CELLS:
            partitions = taxonomy.partition_of
            return ties.top_with_ties_broken(top, self._label_cosine, queries, items, partitions)
        return top.top_in_families(queries, items, families)

    @cached_property
    def _label_cosine(self) -> Measure:
        """The cosine without synonyms and definitions, which not every question loads."""
        return Cosine(vertex_vectors(self.taxonomy.ontology, labels_only=True))

    def _build(self, name: str) -> Measure:
        hierarchy = self.taxonomy.hierarchy
        match name:
            case "lin":
                return self.lin
            case "resnik" | "jiang-conrath":
                formula = resnik if name == "resnik" else jiang_conrath
                return BestAncestor(hierarchy, self.information, formula)
            case "wu-palmer":
                return BestAncestor(hierarchy, hierarchy.depth.astype(np.float64), shared_part)
            case "wang" | "jaccard":
                return Wang(hierarchy) if name == "wang" else Jaccard(hierarchy)
            case "cosine":
                return Cosine(vertex_vectors(self.taxonomy.ontology))
            case "google-kl" if self.annotations is not None:
                return GoogleKl(self.lin, self.annotations.matrix, self.annotations.ancestors)
            case "google-kl":
                from ontorank.similarity.measures.textual import TextualGoogleKl

                return TextualGoogleKl(self.taxonomy.ontology)
        return self.learned(SHIPPED_TERM_MODEL)
