"""Concepts as the names that stand for them, in the user's language."""

import re
from dataclasses import fields, replace

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Ints, numbered
from ontorank.adapters.ontology import Ontology, Scope, local_name
from ontorank.adapters.text.folding import plain_words, single_spaced, split_camel_case

ENGLISH = "en"
_WANTED, _UNTAGGED, _ENGLISH, _FOREIGN = range(4)  # the order in which labels are preferred
_WORDS_ONLY = re.compile(r"[^\W\d_]{2,}(?:[ _-][^\W\d_]+)*")


def in_language(ontology: Ontology, language: str = ENGLISH) -> Ontology:
    """Return the ontology with each entity's names cut down to those in one language.

    Untagged names count for any language. An entity with no label in it falls back on English,
    then on the end of its IRI if that is made of words, and then on the labels that it has.
    """
    names, wanted = ontology.names, _primary(language)
    tags, tag_of = numbered(names.language.tolist())
    found = list(map(_primary, tags))
    if wanted != ENGLISH and (not wanted or wanted not in found):
        known = ", ".join(sorted({*found, ENGLISH} - {""}))
        raise InputError("language", f"no name is tagged {language!r}; choose among {known}")
    if set(found) <= {"", ENGLISH}:
        return ontology
    rank_of = {ENGLISH: _ENGLISH, "": _UNTAGGED, wanted: _WANTED}
    ranks = np.array([rank_of.get(tag, _FOREIGN) for tag in found])[tag_of]
    is_label = names.scope == Scope.LABEL
    best = np.full(len(ontology), _FOREIGN)
    np.minimum.at(best, names.owner[is_label], ranks[is_label])
    for entity in np.flatnonzero(best == _FOREIGN).tolist():
        end = local_name(ontology.iris[entity])
        spellings = {"".join(plain_words(name)) for name in (end, ontology.labels[entity])}
        if _WORDS_ONLY.fullmatch(end) and len(spellings) > 1:
            best[entity] = _ENGLISH
    rows = np.lexsort((ranks, names.scope, names.owner))
    rows = rows[(ranks <= np.maximum(best, _UNTAGGED)[names.owner])[rows]]
    kept = {part.name: getattr(names, part.name)[rows] for part in fields(names)}
    return replace(ontology, names=replace(names, **kept))


def _primary(tag: str) -> str:
    """Return the language of a tag such as pt-BR, without its region."""
    return re.split("[-_]", tag.strip().lower())[0]


def concepts_of_entities(ontology: Ontology, entities: Ints) -> list[Concept]:
    """Return each entity as a concept: its label, then its other labels and exact synonyms."""
    names, labels = ontology.names, ontology.labels
    is_exact = names.scope <= Scope.EXACT
    texts = names.text[is_exact].tolist()
    starts = np.searchsorted(names.owner[is_exact], np.arange(len(ontology) + 1)).tolist()
    return [_concept([labels[e], *texts[starts[e] : starts[e + 1]]]) for e in entities.tolist()]


def _concept(names: list[str]) -> Concept:
    spellings = dict.fromkeys([*map(split_camel_case, names), *names])
    return tuple(dict.fromkeys(map(plain, spellings)))


def plain(name: str) -> str:
    """Return a name as the sources are asked for it. Unlike case folding, this keeps ß and ς."""
    return single_spaced(name.lower())
