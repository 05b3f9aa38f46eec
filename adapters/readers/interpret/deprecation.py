"""Vocabularies retire their terms in many ways: by a flag, a status, a successor or a parent."""

import re

import numpy as np

from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import (
    BLANK,
    DCTERMS,
    LABEL,
    NCIT,
    OWL,
    REPLACED_BY,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
)
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, distinct
from ontorank.adapters.ontology import name_letters
from ontorank.adapters.readers.interpret.triples import Triples, is_among

# These speak of a term, whatever it stands for. Other properties go by their names, and do not
# count on individuals: an athlete's status may be "retired", and a ship may be replaced.
_STANDARD = (
    REPLACED_BY,
    DCTERMS + "isReplacedBy",
    "http://schema.org/supersededBy",
    "https://schema.org/supersededBy",
    "http://www.w3.org/2003/06/sw-vocab-status/ns#term_status",
    "http://purl.org/linked-data/registry#status",
)
_NCIT_STATUS = tuple(namespace + "P310" for namespace in NCIT)
_SUCCESSOR = "(is|term)?(replaced|superseded|superceded)by"
_FLAG = "(is)?(deprecated|obsolete)"
_STATUS = "(has)?(term|concept)?status"
_RETIRED = "(status)?(deprecated|obsolete|superseded|retired|withdrawn|archaic)(concept)?"
_BIN = "(deprecated|obsolete|retired)(class|concept|term|(object|data)?property)(e?s)?"


def replacements(triples: Triples, is_individual: Bools) -> Ints:
    """Return (retired term, successor) rows. OBO may name the successor by a CURIE literal."""
    owner, text, _ = triples.texts(REPLACED_BY)
    iris = map(Prefixes(triples.prefixes).expand_obo, map(str.strip, text))
    successors = np.array([triples.numbers.get(iri, -1) for iri in iris], dtype=np.int32)
    found = [np.column_stack([owner, successors])[successors >= 0]]
    for predicate in _called(triples, _SUCCESSOR, REPLACED_BY):
        rows = triples.pairs(predicate)
        found.append(rows if predicate in _STANDARD else rows[~is_individual[rows[:, 0]]])
    rows = np.concatenate(found)
    return rows[rows[:, 0] != rows[:, 1]]


def deprecated_nodes(triples: Triples, nodes: Strings, is_individual: Bools) -> Ints:
    """Return the nodes that are marked as retired, apart from those that have a successor."""
    owner, text, _ = triples.texts(*_called(triples, _FLAG))
    is_set = np.array([value.strip().lower() in ("true", "1") for value in text], dtype=bool)
    found = [
        owner[is_set],
        triples.instances(OWL + "DeprecatedClass", OWL + "DeprecatedProperty"),
        _filed_as_retired(triples, nodes),
    ]
    for predicate in _called(triples, _STATUS, *_NCIT_STATUS):
        owner, text, _ = triples.texts(predicate)
        links = triples.pairs(predicate)
        statuses = [*text, *nodes[links[:, 1]]]
        retired = {status for status in set(statuses) if _reads(status, _RETIRED)}
        marked = np.append(owner, links[:, 0])[np.array([s in retired for s in statuses], bool)]
        found.append(marked if predicate in _STANDARD else marked[~is_individual[marked]])
    return np.concatenate(found)


def _filed_as_retired(triples: Triples, nodes: Strings) -> Ints:
    """Return the roots that are named like ObsoleteClass, and all that lies under them."""
    found = []
    labels = triples.texts(LABEL)
    for predicate in (SUBCLASS_OF, SUBPROPERTY_OF):
        children, parents = triples.pairs(predicate).T
        tops = [triples.numbers.get(OWL + top, -1) for top in ("Thing", "topObjectProperty")]
        is_root = np.zeros(len(nodes), dtype=bool)
        is_root[parents] = True
        is_root[children[~is_among(parents, tops)]] = False
        # Restrictions are parents too, and by far the most of these.
        is_root[triples.pairs(OWL + "onProperty")[:, 0]] = False
        owner, text, _ = labels.take(is_root[labels.owner])
        names = [*zip(nodes[owner], text, strict=True), *((iri, iri) for iri in nodes[is_root])]
        bins = [iri for iri, name in names if not iri.startswith(BLANK) and _reads(name, _BIN)]
        found += triples.under(predicate, *bins)
    return distinct(triples.number(found))


def _called(triples: Triples, pattern: str, *others: str) -> list[str]:
    """Return the predicates in use whose names match the pattern, and any of the others."""
    used = triples.links.keys() | triples.literals.keys()
    return sorted(iri for iri in used if iri in others or _reads(iri, pattern))


def _reads(name: str, pattern: str) -> bool:
    return re.fullmatch(pattern, name_letters(name)) is not None
