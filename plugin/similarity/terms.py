"""An ontology and its annotations, prepared once for any number of comparisons."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from functools import partial
from string import digits
from typing import Any, NamedTuple

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder
from ontorank.adapters.numeric.arrays import Floats, strings
from ontorank.adapters.numeric.measure import score_pairs
from ontorank.adapters.readers.load import Imports, OntologySource, load
from ontorank.adapters.readers.locations import is_file, local_path
from ontorank.adapters.runtime import parallel
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.associations import AssociationSource, read_associations
from ontorank.comparison.names import choose
from ontorank.similarity.annotations import Annotations
from ontorank.similarity.measures.registry import TermMeasures
from ontorank.similarity.taxonomy import (
    DEFAULT_RELATIONS,
    Relations,
    Taxonomy,
    needs_look_up,
    relation_weights,
)

_IDENTIFIER = re.compile(r"[A-Za-z][\w.]*+:\S*\d")


class TermSpace:
    """An ontology and its annotations, prepared for comparing terms or genes.

    Give it to `similar`, `genes` and their kin in place of the ontology, to prepare it only once.

    Parameters
    ----------
    ontology : Ontology or any source that `load` takes
        The ontology.
    annotations : path, data frame or dict, optional
        A GAF file, a table of entities and their terms, or a dict of each entity's terms.
    relations : str, iterable of str or mapping, default ("is_a", "part_of")
        The edges of the hierarchy, each with an optional weight for Wang's measure: "is_a=0.7".
    exclude_evidence : iterable of str
        The evidence codes whose annotations are dropped.
    keep : iterable of {"NOT", "ND"}
        The annotations to keep, of those that are dropped by default.
    information : {"genes", "rows", "hierarchy"}, optional
        What information content counts: distinct genes (the default with annotations), the rows of
        the annotations with their repeats, or the terms themselves (the default without).
    imports
        As for `load`.
    labels_only : bool or collection of str, default False
        As for `load`. Given the only names that will be looked up, it holds if all are identifiers.

    Examples
    --------
    >>> import ontorank
    >>> space = ontorank.TermSpace("go-excerpt")
    >>> space.score(["DNA repair"], ["double-strand break repair"], "wang").round(2)
    array([0.93])
    """

    def __init__(
        self,
        ontology: OntologySource,
        annotations: AssociationSource | None = None,
        *,
        relations: Relations = DEFAULT_RELATIONS,
        exclude_evidence: Iterable[str] = (),
        keep: Iterable[str] = (),
        information: str | None = None,
        imports: Imports = "local",
        labels_only: bool | Collection[str] = False,
    ) -> None:
        information = information or ("hierarchy" if annotations is None else "genes")
        counted = choose(information, ("genes", "rows", "hierarchy"), "count")
        if annotations is None and (exclude_evidence or keep or counted != "hierarchy"):
            raise OntorankError("options that choose or count annotations need a file of them")
        with ExitStack() as stack:
            read = None if annotations is None else partial(read_associations, annotations)
            # Where it is cheap, another process reads the annotations while this one loads.
            rows = (
                stack.enter_context(parallel.started(read))
                if read and parallel.can_fork()
                else read
            )
            self.finder = _finder_in(ontology, imports, labels_only)
            self.ontology = self.finder.ontology
            self.taxonomy = Taxonomy(self.ontology, relations, self.finder)
            self.annotations = None
            if rows:
                _ = self.taxonomy.hierarchy  # built while the other process may still be reading
                with working("reading the annotations"):
                    self.annotations = Annotations(rows(), self.taxonomy, exclude_evidence, keep)
        self.measures = TermMeasures(self.taxonomy, self.annotations, counted)
        self.prepared: dict[object, Any] = {}  # what a job keeps for its next question

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"prepared": {}}

    def __repr__(self) -> str:
        genes = f", {len(self.annotations):,} genes" if self.annotations else ""
        return f"<TermSpace: {np.count_nonzero(self.taxonomy.is_term):,} terms{genes}>"

    def score(
        self, first: Collection[str], second: Collection[str], measure: str = "lin"
    ) -> Floats:
        """Score pairs of terms, without building `Links`.

        Parameters
        ----------
        first, second : collections of str, of equal length
            The two terms of each pair.
        measure : str
            The name of a measure, as for `similar`.

        Returns
        -------
        numpy.ndarray
            The scores. A pair with an unknown term gets NaN, and no warning.
        """
        numbers = self.finder.get_all(first), self.finder.get_all(second)
        return score_pairs(self.measures.named(measure), *numbers)


class SpaceOptions(NamedTuple):
    """The keywords that a function passes on to the `TermSpace` that it prepares."""

    relations: Relations = DEFAULT_RELATIONS
    exclude_evidence: Iterable[str] = ()
    keep: Iterable[str] = ()
    information: str | None = None
    imports: Imports = "local"

    def space(
        self,
        source: OntologySource | TermSpace,
        annotations: AssociationSource | None,
        labels_only: bool | Collection[str] = False,
        aspect: str | None = None,
    ) -> TermSpace:
        """Prepare the source, unless it is prepared already."""
        if not isinstance(source, TermSpace):
            options = self._replace(relations=relation_weights(self.relations))  # read only once
            labels_only = not needs_look_up(aspect, options.relations) and labels_only
            return TermSpace(source, annotations, **options._asdict(), labels_only=labels_only)
        if annotations is not None or self != SpaceOptions():
            raise OntorankError("a TermSpace has its annotations and options; give them to it")
        return source


def _finder_in(
    source: OntologySource, imports: Imports, labels_only: bool | Collection[str]
) -> CurrentTermFinder:
    """Load an ontology, and without its text unless one of the names may be a synonym."""
    if isinstance(labels_only, bool) or not labels_only:
        has_no_text = labels_only not in (False, None)  # an empty list has no name to look up
        return CurrentTermFinder(load(source, imports=imports, labels_only=has_no_text))
    path = local_path(source)  # only a file is sure to be there for a second reading
    if path and is_file(path) and all(map(_IDENTIFIER.fullmatch, labels_only)):
        finder = CurrentTermFinder(load(source, imports=imports, labels_only=True))
        # An identifier of another vocabulary may be a synonym, and a mistyped one of its own not.
        names, is_found = strings(list(labels_only)), finder.get_all(labels_only) != UNKNOWN
        lacking = {name.rstrip(digits) for name in names[~is_found]}
        own = (name.rstrip(digits) for name in names[is_found] if name[-4:].isdecimal())
        if not lacking or lacking.issubset(own):
            return finder
    return CurrentTermFinder(load(source, imports=imports))
