"""Finding the terms that people typed in one set of links among those of another."""

import re
from dataclasses import replace

from ontorank.adapters.iris.link_vocabulary import looks_like_iri
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.ontology import local_name


def respelled(links: Links, like: Links) -> Links:
    """The links in the other's identifiers, where they have CURIEs, labels or capitals."""
    if all(map(looks_like_iri, (*links.subjects.ids, *links.objects.ids))):
        return links
    subjects, objects = _ids_by_spelling(like.subjects), _ids_by_spelling(like.objects)
    return replace(
        links,
        subjects=_respelled(links.subjects, objects | subjects),
        objects=_respelled(links.objects, subjects | objects),
    )


def _respelled(terms: Terms, ids: dict[str, str]) -> Terms:
    return replace(terms, ids=strings([_id_for(term, ids) for term in terms.ids]))


def _id_for(term: str, ids: dict[str, str]) -> str:
    if known := ids.get(term) or ids.get(_plain(term)):
        return known
    # A CURIE such as cmt:Paper, whose prefix nothing declares, has its prefix in the IRI.
    prefix, _, local = term.partition(":")
    iri = ids.get(_plain(local), "") if local else ""
    return iri if prefix and looks_like_iri(iri) and _plain(prefix) in _plain(iri) else term


def _ids_by_spelling(terms: Terms) -> dict[str, str]:
    """Later ways win: a label, an accession without its prefix, a local name, the identifier."""
    ids = {_plain(label): id_ for id_, label in zip(terms.ids, terms.labels, strict=True)}
    ids |= {_plain(id_.rpartition(":")[2]): id_ for id_ in terms.ids}
    ids |= {_plain(local_name(id_) if looks_like_iri(id_) else id_): id_ for id_ in terms.ids}
    return ids | {id_: id_ for id_ in terms.ids}


def _plain(term: str) -> str:
    return re.sub(r"[\s_:]+", " ", term.casefold())
