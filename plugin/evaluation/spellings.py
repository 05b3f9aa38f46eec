"""Finding a result's terms in a reference that people typed."""

import re
from dataclasses import replace

from ontorank.adapters.arrays import strings
from ontorank.adapters.link_vocabulary import looks_like_iri
from ontorank.adapters.links import Links, Terms
from ontorank.adapters.ontology import local_name


def respelled(reference: Links, like: Links) -> Links:
    """The reference in the result's identifiers, where it has CURIEs, labels or capitals."""
    typed = (*reference.subjects.ids, *reference.objects.ids)
    if all(map(looks_like_iri, typed)):
        return reference
    subjects, objects = _ids_by_spelling(like.subjects), _ids_by_spelling(like.objects)
    return replace(
        reference,
        subjects=_respelled(reference.subjects, objects | subjects),
        objects=_respelled(reference.objects, subjects | objects),
    )


def _respelled(terms: Terms, ids: dict[str, str]) -> Terms:
    found = [ids.get(term) or ids.get(_plain(term), term) for term in terms.ids]
    return replace(terms, ids=strings(found))


def _ids_by_spelling(terms: Terms) -> dict[str, str]:
    """Later ways win: a label, an accession without its prefix, a local name, the identifier."""
    ids = {_plain(label): id_ for id_, label in zip(terms.ids, terms.labels, strict=True)}
    ids |= {_plain(id_.rpartition(":")[2]): id_ for id_ in terms.ids}
    ids |= {_plain(local_name(id_) if looks_like_iri(id_) else id_): id_ for id_ in terms.ids}
    return ids | {id_: id_ for id_ in terms.ids}


def _plain(term: str) -> str:
    return re.sub(r"[\s_:]+", " ", term.casefold())
