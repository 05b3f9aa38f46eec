"""Concepts as the names that stand for them, and an ontology as a corpus."""

from collections.abc import Iterator

import numpy as np

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Bools, Ints
from ontorank.adapters.ontology import Ontology, Scope, Texts
from ontorank.adapters.text.folding import single_spaced, split_camel_case


def concepts_of_entities(ontology: Ontology, entities: Ints) -> list[Concept]:
    """Return each entity as a concept: its label, then its other labels and exact synonyms."""
    names = _by_entity(ontology.names, len(ontology), ontology.names.scope <= Scope.EXACT)
    labels = ontology.labels
    return [_concept([labels[entity], *names[entity]]) for entity in entities.tolist()]


def _concept(names: list[str]) -> Concept:
    spellings = dict.fromkeys([*map(split_camel_case, names), *names])
    return tuple(dict.fromkeys(map(plain, spellings)))


def entity_texts(ontology: Ontology) -> Iterator[str]:
    """Yield a paragraph for each entity: its label, definitions, comments and other names."""
    parts = [
        _by_entity(texts, len(ontology))
        for texts in (ontology.definitions, ontology.comments, ontology.names)
    ]
    for label, definitions, comments, names in zip(ontology.labels, *parts, strict=True):
        others = (split_camel_case(name) for name in names if name != label)
        yield " ".join([split_camel_case(label), *definitions, *comments, *others]).replace(
            "\n", " "
        )


def _by_entity(texts: Texts, count: int, kept: Bools | slice = slice(None)) -> list[list[str]]:
    listed = texts.text[kept].tolist()
    starts = np.searchsorted(texts.owner[kept], np.arange(count + 1)).tolist()
    return [listed[starts[entity] : starts[entity + 1]] for entity in range(count)]


def plain(name: str) -> str:
    """Return a name as the sources are asked for it. Unlike case folding, this keeps ß and ς."""
    return single_spaced(name.lower())
