"""Finding the terms that people typed in one set of links among those of another."""

from dataclasses import replace

import numpy as np

from ontorank.adapters.iris.link_vocabulary import looks_like_iri
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.lookup import UNKNOWN, ListFinder, find_in_either


def respelled(links: Links, like: Links) -> Links:
    """Return the links with the identifiers of `like` in place of CURIEs, labels or capitals."""
    if all(map(looks_like_iri, (*links.subjects.ids, *links.objects.ids))):
        return links
    left, right = ListFinder(like.subjects), ListFinder(like.objects)
    subjects = _respelled(links.subjects, left, right)
    return replace(links, subjects=subjects, objects=_respelled(links.objects, right, left))


def _respelled(terms: Terms, own_side: ListFinder, other_side: ListFinder) -> Terms:
    numbers, ids = find_in_either([own_side, other_side], terms.ids), terms.ids.copy()
    known = np.concatenate([own_side.terms.ids, other_side.terms.ids])
    ids[numbers != UNKNOWN] = known[numbers[numbers != UNKNOWN]]
    return replace(terms, ids=ids)
