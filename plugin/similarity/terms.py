"""An ontology and its annotations, prepared once for any number of comparisons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder, fold, some
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct_pairs
from ontorank.adapters.numeric.measure import Measure, score_pairs
from ontorank.adapters.numeric.sparse import from_entries
from ontorank.adapters.ontology import Ontology, Scope
from ontorank.adapters.readers.load import Imports, OntologySource, load
from ontorank.adapters.runtime import parallel
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.associations import Associations, read_associations
from ontorank.similarity.genes.annotations import Annotations
from ontorank.similarity.measures.ancestor import BestAncestor, shared_part
from ontorank.similarity.measures.registry import MEASURES
from ontorank.similarity.relations import (
    DEFAULT_RELATIONS,
    PROPERTIES,
    THINGS,
    Relations,
    hierarchy_of,
    namespaces,
    realms,
    weighted_edges,
)

_OFTEN, _CELLS_KEPT = 100, 20_000_000
GO_ASPECTS = {
    "biological_process": ("bp", "p", "process"),
    "molecular_function": ("mf", "f", "function"),
    "cellular_component": ("cc", "c", "component"),
}


class TermSpace:
    """Give one to `similar` or `genes` in place of an ontology, to prepare it only once.

    `information` says what information content counts: distinct `genes`, annotation `rows` with
    their repeats, or the terms of the `hierarchy`. `keep` may name NOT and ND. `imports` and
    `labels_only` are `load`'s.
    """

    def __init__(
        self,
        ontology: OntologySource,
        annotations: PathLike | None = None,
        *,
        relations: Relations = DEFAULT_RELATIONS,
        exclude_evidence: Iterable[str] = (),
        keep: Iterable[str] = (),
        information: str | None = None,
        imports: Imports = "local",
        labels_only: bool = False,
    ) -> None:
        information = information or ("hierarchy" if annotations is None else "genes")
        self._counted = choose(information, ("genes", "rows", "hierarchy"), "count")
        if annotations is None and (exclude_evidence or keep or self._counted != "hierarchy"):
            raise OntorankError("options that choose or count annotations need a file of them")
        with _reading(annotations) as rows:
            self.ontology: Ontology = load(ontology, imports=imports, labels_only=labels_only)
            self.aspect_names, self.aspect_of = namespaces(self.ontology)
            self.realm_of = realms(self.ontology, self.aspect_of)
            self.relations = weighted_edges(self.ontology, relations)
            edges = self.relations.values()
            self.hierarchy: Hierarchy = hierarchy_of(self.ontology, edges, self.realm_of)
            self.finder = CurrentTermFinder(self.ontology)
            self.annotations = None
            if rows:
                by_label = CurrentTermFinder(self.ontology, Scope.LABEL)
                with working("reading the annotations"):
                    self.annotations = Annotations(rows(), by_label, exclude_evidence, keep)
        self._measures: dict[str, Measure] = {}

    @classmethod
    def of(
        cls,
        source: OntologySource | TermSpace,
        annotations: PathLike | None,
        needs_text: bool,
        **options: Any,
    ) -> TermSpace:
        if not isinstance(source, TermSpace):
            options.setdefault("labels_only", not needs_text)
            return cls(source, annotations, **options)
        if annotations is not None or options:
            raise OntorankError("a TermSpace has its annotations and options; give them to it")
        return source

    def __repr__(self) -> str:
        genes = f", {len(self.annotations):,} genes" if self.annotations else ""
        return f"<TermSpace: {np.count_nonzero(self.is_term):,} terms{genes}>"

    def measure(self, name: str) -> Measure:
        name = choose(name, MEASURES, "measure")
        if name not in self._measures:
            self._measures[name] = MEASURES[name](self)
        return self._measures[name]

    def ancestry_of(self, measure: Measure) -> BestAncestor:
        """What picks a pair's best common ancestor: the measure if it has a way, or else Lin."""
        return measure if isinstance(measure, BestAncestor) else self.lin

    def score(
        self, first: Collection[str], second: Collection[str], measure: str = "lin"
    ) -> Floats:
        """The scores of listed pairs, with NaN and no warning for an unknown term."""
        numbers = self.finder.get_all(first), self.finder.get_all(second)
        return score_pairs(self.measure(measure), *numbers)

    def scorer(self, measure: str = "lin") -> Callable[[str, str], float]:
        """A function of one pair, for callers that cannot gather their pairs first."""
        chosen, everyone = self.measure(measure), np.arange(len(self.ontology))
        # A term that keeps coming back, like the constant in a filter, is scored against all.
        asked: Counter[int] = Counter()
        rows: dict[int, Floats] = {}

        def score(first: str, second: str) -> float:
            pair = self.finder.get(first), self.finder.get(second)
            if UNKNOWN in pair:
                return np.nan
            for term, other in (pair, pair[::-1]):
                asked[term] += 1
                if asked[term] == _OFTEN and len(everyone) * len(rows) < _CELLS_KEPT:
                    rows[term] = chosen.block(everyone, everyone[[term]])
                if term in rows:
                    return rows[term].item(other)
            return chosen.pairs(np.array(pair[:1]), np.array(pair[1:])).item()

        return score

    def aspect_named(self, aspect: str | None) -> tuple[str, ...]:
        """The OBO namespace that is meant, by its name or GO's short one; none for all."""
        if aspect is None or fold(aspect) == "all":
            return ()
        wanted = next((name for name, short in GO_ASPECTS.items() if fold(aspect) in short), aspect)
        found = tuple(name for name in self.aspect_names[1:] if fold(name) == fold(wanted))
        if not found:
            known = some(self.aspect_names[1:]) or "none"
            raise OntorankError(f"unknown aspect {aspect!r}; the ontology has {known}")
        return found

    def in_aspect(self, aspect: str | None) -> Bools:
        """The current terms of one aspect, or of all."""
        places = [self.aspect_names.index(name) for name in self.aspect_named(aspect)]
        return self.is_term & np.isin(self.aspect_of, places) if places else self.is_term

    @cached_property
    def is_term(self) -> Bools:
        """Datatypes are none, nor is owl:Thing, which is there only as a restriction's filler."""
        return ~self.ontology.deprecated & self.ontology.is_kind(THINGS | PROPERTIES)

    @cached_property
    def depth(self) -> Floats:
        return self.hierarchy.depth.astype(np.float64)

    @cached_property
    def lin(self) -> BestAncestor:
        return BestAncestor(self.hierarchy, self.information, shared_part)

    @cached_property
    def annotated(self) -> csr_array:
        """Genes by entities: 1 for each direct annotation, however often it is repeated."""
        assert self.annotations is not None
        shape = len(self.annotations), len(self.ontology)
        return from_entries(*distinct_pairs(self.annotations.genes, self.annotations.terms), shape)

    @cached_property
    def gene_ancestors(self) -> csr_array:
        return self.ancestors_of(self.annotated)

    def ancestors_of(self, sets: csr_array) -> csr_array:
        """The lowest ancestors, as in `Hierarchy.lowest`, of each row's entities together."""
        nodes = (sets.data, self.hierarchy.node_of[sets.indices], sets.indptr)
        return self.hierarchy.lowest_of_sets(csr_array(nodes, (sets.shape[0], len(self.hierarchy))))

    @cached_property
    def information(self) -> Floats:
        """For each node, −ln of the share of its realm that lies at or below it."""
        hierarchy = self.hierarchy
        realm = np.zeros(len(hierarchy), dtype=np.intp)
        realm[hierarchy.node_of] = self.realm_of
        size = int(realm.max(initial=0)) + 1

        def count(entities: Ints) -> tuple[Ints, Ints]:
            below = hierarchy.count_below(hierarchy.lowest[hierarchy.node_of[entities]])
            return below, np.bincount(self.realm_of[entities], minlength=size)[realm]

        below, totals = count(np.flatnonzero(self.is_term))
        if self.annotations and self._counted != "hierarchy":
            genes, terms = self.annotations.genes, self.annotations.terms
            if self._counted == "rows":
                used, everyone = count(terms)
            else:
                used = hierarchy.count_below(self.gene_ancestors)
                in_realm = distinct_pairs(self.realm_of[terms], genes)[0]
                everyone = np.bincount(in_realm, minlength=size)[realm]
            # A realm without any annotation keeps the counts of its hierarchy.
            below, totals = np.where(everyone > 0, [used, everyone], [below, totals])
        return np.log(np.maximum(totals, 1) / np.maximum(below, 1))


def choose(name: str, choices: Collection[str], what: str) -> str:
    """The choice of that name, in any letter case and with `_` for `-`."""
    if (key := name.strip().casefold().replace("_", "-")) not in choices:
        raise OntorankError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
    return key


def _reading(path: PathLike | None) -> AbstractContextManager[Callable[[], Associations] | None]:
    """Another process reads the annotations, if it can be had cheaply, while this one loads."""
    if path is None:
        return nullcontext()
    read = partial(read_associations, path)
    return parallel.started(read) if parallel.can_fork() else nullcontext(read)
