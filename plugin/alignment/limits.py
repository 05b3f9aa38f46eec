"""The part of two ontologies that a user wants mapped: some branches, namespaces or kinds."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.errors import OntorankError, UnknownTermError
from ontorank.adapters.iris.prefixes import Prefixes, contract_iri, namespace_of
from ontorank.adapters.lookup import CurrentTermFinder, fold, some
from ontorank.adapters.numeric.arrays import Bools, numbered
from ontorank.adapters.ontology import Kind, Ontology

Words: TypeAlias = str | Sequence[str]

KINDS = {
    "class": Kind.CLASS | Kind.CONCEPT,
    "property": Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY,
    "object-property": Kind.OBJECT_PROPERTY,
    "data-property": Kind.DATA_PROPERTY,
    "individual": Kind.INDIVIDUAL,
}


class Limits(NamedTuple):
    """Limits on the entities to map. An entity must meet one value of each limit that is set.

    A term or a namespace limits each side that has it, and leaves the other side whole.
    """

    under: Words = ()
    namespace: Words = ()
    kind: Words = ()

    def regions(self, sides: Sequence[Ontology], is_candidate: Sequence[Bools]) -> Bools:
        """Mark the entities of both sides that lie in the wanted branches and namespaces.

        A side has a branch or a namespace only if one of its candidates for mapping lies there.
        """
        inside = [np.ones(len(side), dtype=bool) for side in sides]
        for words, members_of in (self.under, _branch), (self.namespace, _namespace):
            found = [members_of(sides, word) for word in _listed(words)]
            for word, members in zip(_listed(words), found, strict=True):
                if not any((m & c).any() for m, c in zip(members, is_candidate, strict=True)):
                    raise OntorankError(f"{word!r} holds no entity that can be mapped")
            for side, members_here in enumerate(zip(*found, strict=True)):
                if ((union := np.any(members_here, axis=0)) & is_candidate[side]).any():
                    inside[side] &= union
        return np.concatenate(inside)

    def of_kind(self, ontology: Ontology) -> Bools:
        """Mark the entities of the wanted kinds."""
        wanted = Kind(0)
        for word in _listed(self.kind):
            if word not in KINDS:
                raise OntorankError(f"the kind {word!r} is none of {', '.join(KINDS)}")
            wanted |= KINDS[word]
        return ontology.is_kind(wanted) if wanted else np.ones(len(ontology), dtype=bool)


NO_LIMITS = Limits()


def _listed(words: Words) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def _branch(sides: Sequence[Ontology], term: str) -> list[Bools]:
    """Mark, on each side, a term with its subclasses, parts and instances."""
    from ontorank.similarity.taxonomy import DEFAULT_RELATIONS, Taxonomy

    finders = [CurrentTermFinder(side) for side in sides]
    if not any(finder.knows(term.strip()) for finder in finders):
        here, there = (finder.problem(term) for finder in finders)
        raise UnknownTermError(f"in the source, {here}. In the target, {there}")
    return [
        Taxonomy(side, DEFAULT_RELATIONS).in_aspect(side.iris[finder.find(term)])
        if finder.knows(term.strip())
        else np.zeros(len(side), dtype=bool)
        for side, finder in zip(sides, finders, strict=True)
    ]


def _namespace(sides: Sequence[Ontology], name: str) -> list[Bools]:
    """Mark, on each side, the entities with a prefix, the start of an IRI or an OBO namespace."""
    members, known, prefix = [], set(), fold(name.removesuffix(":"))
    for side in sides:
        namespaces, namespace = numbered(map(namespace_of, side.iris.tolist()))
        usual = [contract_iri(iri + "0").removesuffix(":0") for iri in namespaces]
        is_member = np.array([fold(word) == prefix for word in usual], dtype=bool)[namespace]
        start = Prefixes(side.prefixes).expand(name.removesuffix(":") + ":") or name
        if ":" in start:
            is_member |= [iri.startswith(start) for iri in side.iris.tolist()]
        aspects = side.namespaces
        for aspect in set(aspects.text):
            if fold(aspect) == prefix:
                is_member[aspects.owner[aspects.text == aspect]] = True
        members.append(is_member)
        known |= {*aspects.text}
        known |= {iri if ":" in word else word for iri, word in zip(namespaces, usual, strict=True)}
    if not any(is_member.any() for is_member in members):
        raise OntorankError(f"unknown namespace {name!r}; there are {some(sorted(known), 20)}")
    return members
