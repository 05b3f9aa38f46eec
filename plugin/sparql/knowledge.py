"""What the SPARQL functions compute from a graph, kept until the graph changes."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from rdflib import Graph, Literal
from rdflib.graph import ReadOnlyGraphAggregate

from ontorank.adapters.errors import OntorankWarning
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.iris.prefixes import namespace_of
from ontorank.adapters.lookup import UNKNOWN, TermFinder, group
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.ontology import Ontology, Texts
from ontorank.adapters.readers.interpret.interpret import NoEntitiesError
from ontorank.adapters.readers.load import load
from ontorank.relatedness.concepts import concepts_of_entities, in_language

if TYPE_CHECKING:
    from ontorank.relatedness.entities import EntityComparison
    from ontorank.relatedness.scorer import Scorer
    from ontorank.similarity.terms import TermSpace
    from ontorank.term_mapping.mapper import TermMapper

SomeTexts = TypeVar("SomeTexts", bound=Texts)

_MOST_MAPPERS = 8  # each holds the graph's names, prepared for one branch
_NODES_PER_CALL = 200  # a batch costs as much as this many nodes, however small it is

# By store, then by graph. Nothing in here refers to a store, so it goes when its store does.
_KNOWN: WeakKeyDictionary[Any, dict[Any, tuple[Any, Knowledge]]] = WeakKeyDictionary()


def knowledge_of(graph: Graph) -> Knowledge:
    """Return the graph's `Knowledge`, made anew if the graph has changed.

    rdflib does not signal changes, so the content is compared with a copy of it.
    """
    known = _KNOWN.setdefault(graph.store, {})
    name = None if hasattr(graph, "quads") else graph.identifier
    content = _content(graph), dict(graph.namespaces())
    if name not in known or known[name][0] != content:
        try:
            ontology = load(graph, imports="none")
        except NoEntitiesError:
            ontology = None
        known[name] = content, Knowledge(ontology)
    return known[name][1]


def _content(graph: Graph) -> Any:
    if isinstance(graph, ReadOnlyGraphAggregate):  # its own store is empty
        return list(map(_content, graph.graphs))
    # rdflib's own store keeps sets of triples, which are copied and compared far faster than its
    # public methods can list them. The name is private, so rdflib's version is capped and tested.
    sets = getattr(graph.store, "_Memory__contextTriples", None)
    if sets is not None:
        return {context: triples.copy() for context, triples in sets.items() if context}
    return [quad[:3] for quad in graph.quads()] if hasattr(graph, "quads") else list(graph)


class Knowledge:
    """Answers the functions' calls. An unknown term gets the score NaN, or the match None."""

    def __init__(self, ontology: Ontology | None) -> None:
        self._ontology = ontology
        self._mappings: dict[tuple[str, str], dict[str, str]] = {}
        self._mappers: dict[str, TermMapper] = {}
        self._asked = 0

    def similarity(self, first: Sequence[Any], second: Sequence[Any], *measure: str) -> Floats:
        if self._ontology is None:
            return np.full(len(first), np.nan)
        return self._space.score(list(map(str, first)), list(map(str, second)), *measure)

    def relatedness(self, first: Sequence[Any], second: Sequence[Any]) -> Floats:
        """Score pairs of nodes. An IRI stands for an entity, and a literal for its own words."""
        nodes, numbers = numbered([*first, *second])
        pairs = numbers.reshape(2, -1)
        is_text = np.array([isinstance(node, Literal) for node in nodes])
        entities = np.full(len(nodes), UNKNOWN)
        if self._ontology is not None:
            iris = [str(node) for node, text in zip(nodes, is_text, strict=True) if not text]
            entities[~is_text] = self._finder.get_all(iris)

        scores = np.full(len(first), np.nan)
        # Modelling every entity takes seconds on GO, so it waits until a quarter were asked for.
        self._asked += len(nodes) + _NODES_PER_CALL
        pays = self._ontology is not None and 4 * self._asked > len(self._ontology)
        of_entities = (entities[pairs] != UNKNOWN).all(axis=0) & pays
        if of_entities.any():
            scores[of_entities] = self._entities.judge(*entities[pairs[:, of_entities]]).scores
        rest = (is_text | (entities != UNKNOWN))[pairs].all(axis=0) & ~of_entities
        if rest.any():
            from ontorank.relatedness.scorer import ConceptComparison

            used, sides = np.unique(pairs[:, rest], return_inverse=True)
            concepts = self._concepts([nodes[n] for n in used.tolist()], entities[used])
            distinct, numbers = numbered(concepts)
            places = numbers[sides.reshape(2, -1)]
            scores[rest] = ConceptComparison(self._scorer, distinct).judge(*places).scores
        return scores

    def best_match(self, term: str, namespace: str | None = None) -> str | None:
        """Return the aligner's choice within a namespace, or without one the most similar term."""
        if self._ontology is None or (entity := self._finder.get(term)) == UNKNOWN:
            return None
        iri = self._ontology.iris[entity]
        if namespace is None:
            return self._nearest.get(iri)
        sides = namespace_of(iri), namespace
        if sides not in self._mappings:
            self._mappings[sides] = _align_namespaces(self._ontology, *sides)
        return self._mappings[sides].get(iri)

    def mapped(self, calls: Sequence[Sequence[Any]]) -> list[str | None]:
        """Return the term for each text, which may be followed by the branch to keep to."""
        from ontorank.term_mapping.mapper import TermMapper, map_terms

        found: list[str | None] = [None] * len(calls)
        branches = (str(call[1]) if len(call) > 1 else "" for call in calls)
        for under, places in group(branches, range(len(calls))).items():
            if self._ontology is None or (under and not self.knows(under)):
                continue
            if under not in self._mappers:
                if len(self._mappers) >= _MOST_MAPPERS:
                    del self._mappers[next(iter(self._mappers))]
                self._mappers[under] = TermMapper(self._ontology, under=[under] if under else [])
            matches = map_terms([str(calls[at][0]) for at in places], self._mappers[under])
            for at, match in zip(places, matches, strict=True):
                found[at] = match.iri
        return found

    def knows(self, term: str) -> bool:
        return self._ontology is not None and self._finder.get(term) != UNKNOWN

    def problem(self, term: str) -> str:
        """Say why a term is not known, with its near matches."""
        return "the graph has no terms" if self._ontology is None else self._finder.problem(term)

    def _concepts(self, nodes: Sequence[Any], entities: Ints) -> list[Concept]:
        """Return each node as a concept: an entity's names, or else the node's own words."""
        words, numbers = self._scorer.concepts(list(map(str, nodes)))
        concepts = [words[number] for number in numbers.tolist()]
        if len(places := np.flatnonzero(entities != UNKNOWN)):
            named = concepts_of_entities(self._in_english, entities[places])
            for place, concept in zip(places.tolist(), named, strict=True):
                concepts[place] = concept
        return concepts

    @cached_property
    def _finder(self) -> TermFinder:
        assert self._ontology is not None
        return TermFinder(self._ontology)

    @cached_property
    def _in_english(self) -> Ontology:
        """The ontology with the names that `relate` compares by default."""
        return in_language(self._finder.ontology)

    @cached_property
    def _space(self) -> TermSpace:
        from ontorank.similarity.terms import TermSpace

        return TermSpace(self._finder.ontology)

    @cached_property
    def _nearest(self) -> dict[str, str]:
        from ontorank.similarity.similar import similar

        return dict(similar(self._space, top=1).pairs())

    @cached_property
    def _scorer(self) -> Scorer:
        from ontorank.relatedness.scorer import Scorer

        return Scorer([] if self._ontology is None else [self._in_english])

    @cached_property
    def _entities(self) -> EntityComparison:
        from ontorank.relatedness.entities import EntityComparison

        everyone = np.arange(len(ontology := self._in_english))
        return EntityComparison(ontology, everyone, ontology, everyone, self._scorer)


def _align_namespaces(ontology: Ontology, source: str, target: str) -> dict[str, str]:
    """Align two namespaces of one ontology, and return each source IRI's best partner."""
    from ontorank.alignment.aligner import align

    in_target = np.array([iri.startswith(target) for iri in ontology.iris])
    in_source = np.array([namespace_of(iri) == source for iri in ontology.iris]) & ~in_target
    if not in_source.any() or not in_target.any():
        return {}
    with warnings.catch_warnings(action="ignore", category=OntorankWarning):
        links = align(_part(ontology, in_source), _part(ontology, in_target))
    return {link.subject: link.object for link in sorted(links, key=lambda link: link.score)}


def _part(ontology: Ontology, kept: Bools) -> Ontology:
    """Return the ontology of the kept entities, with the statements that mention no others."""
    number = np.cumsum(kept, dtype=np.int32) - 1

    def rows(edges: Ints) -> Ints:
        return number[edges[kept[edges].all(axis=1)]]

    def texts(whole: SomeTexts) -> SomeTexts:
        columns = {f.name: getattr(whole, f.name)[kept[whole.owner]] for f in fields(whole)}
        return replace(whole, **columns | {"owner": number[columns["owner"]]})

    changes: dict[str, Any] = {"edges": {name: rows(e) for name, e in ontology.edges.items()}}
    for field in fields(ontology):
        column = getattr(ontology, field.name)
        if isinstance(column, Texts):
            changes[field.name] = texts(column)
        elif isinstance(column, np.ndarray):
            changes[field.name] = column[kept] if column.ndim == 1 else rows(column)
    return replace(ontology, **changes)
