"""The name that the two ends of a mapping share, which lets a curator accept many rows at once."""

import re
from typing import NamedTuple

from ontorank.adapters.iris.vocabulary import LABEL, OBO_IN_OWL, SKOS
from ontorank.adapters.links import Links
from ontorank.adapters.ontology import Kind, Ontology, Scope
from ontorank.adapters.text.folding import single_spaced, split_camel_case

_FIELDS = [LABEL, *(f"{OBO_IN_OWL}has{scope.name.title()}Synonym" for scope in list(Scope)[1:])]
_CONCEPT_FIELDS = [SKOS + "prefLabel", SKOS + "altLabel", *_FIELDS[2:]]
# The case of a symbol is part of it: "Co" is not "CO", and "Pax6" is not "pax6".
_CAPITALISED_WORD = re.compile(r"\b[A-Z][a-z]{2,}\b")


class SharedName(NamedTuple):
    """A name, and the IRI of the kind of name that it is on each side, under SSSOM's headings."""

    subject_match_field: str = ""
    object_match_field: str = ""
    match_string: str = ""


class _EntityNames:
    """The names of one ontology's entities."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._starts = ontology.names.owner.searchsorted(range(len(ontology) + 1)).tolist()
        self._fields = [
            _CONCEPT_FIELDS if kinds & _CONCEPT else _FIELDS for kinds in ontology.kinds.tolist()
        ]

    def names(self, entity: int) -> list[tuple[str, int, str]]:
        """List each name with its scope and language, the closest in meaning first."""
        names, rows = self._ontology.names, slice(*self._starts[entity : entity + 2])
        columns = (column[rows].tolist() for column in (names.text, names.scope, names.language))
        return list(zip(*columns, strict=True)) or [(self._ontology.labels[entity], _LOCAL, "")]

    def field(self, entity: int, scope: int) -> str:
        return "" if scope == _LOCAL else self._fields[entity][scope]


_CONCEPT = int(Kind.CONCEPT)
_LOCAL = -1  # the scope of an IRI's local name, which stands in for a missing label


def shared_names(links: Links) -> list[SharedName] | None:
    """Return each row's closest shared name, or None unless the links join two ontologies."""
    if links.subjects.ontology is None or links.objects.ontology is None:
        return None
    sides = _EntityNames(links.subjects.ontology), _EntityNames(links.objects.ontology)
    pairs = zip(links.subject_index.tolist(), links.object_index.tolist(), strict=True)
    return [_shared_name(*sides, *pair) for pair in pairs]


def _shared_name(
    source: _EntityNames, target: _EntityNames, subject: int, object_: int
) -> SharedName:
    ours, theirs = source.names(subject), target.names(object_)
    if ours[0] == theirs[0]:
        ours, theirs = ours[:1], theirs[:1]
    scopes_of: dict[str, list[tuple[int, str]]] = {}
    for text, scope, language in theirs:
        scopes_of.setdefault(_plain(text), []).append((scope, language[:2]))
    shared = [
        (max(scope, other), scope, other, text)
        for text, scope, language in ours
        if "|" not in text  # SSSOM would read two names
        for other, other_language in scopes_of.get(_plain(text), ())
        if not language or other_language in ("", language[:2])
    ]
    if not shared:
        return SharedName()
    _, scope, other, text = min(shared)
    return SharedName(source.field(subject, scope), target.field(object_, other), text)


def _plain(name: str) -> str:
    spaced = single_spaced(name if name.islower() else split_camel_case(name))
    return spaced if spaced.islower() else _CAPITALISED_WORD.sub(lambda w: w[0].lower(), spaced)
