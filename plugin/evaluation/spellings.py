"""Finding a result's terms in a reference that people typed."""

import re

from ontorank.adapters.links import Links
from ontorank.adapters.ontology import local_name


class Spellings:
    """A term goes by its identifier, its CURIE or its label, in any letter case."""

    def __init__(self, result: Links) -> None:
        self._sides = [
            dict(zip(terms.ids.tolist(), terms.labels.tolist(), strict=True))
            for terms in (result.subjects, result.objects)
        ]
        self._ids = [_ids_by_spelling(labels) for labels in self._sides]

    def pairs_of(self, reference: Links) -> list[tuple[str, str]]:
        """The reference's pairs in the result's identifiers, where it has them."""
        subjects = [self._find(term, 0) for term in reference.subjects.ids.tolist()]
        objects = [self._find(term, 1) for term in reference.objects.ids.tolist()]
        rows = zip(reference.subject_index.tolist(), reference.object_index.tolist(), strict=True)
        return [(subjects[subject], objects[object_]) for subject, object_ in rows]

    def _find(self, term: str, side: int) -> str:
        if "://" in term or term in self._sides[side] or term in self._sides[1 - side]:
            return term
        plain = _plain(term)
        return self._ids[side].get(plain) or self._ids[1 - side].get(plain) or term


def _ids_by_spelling(labels: dict[str, str]) -> dict[str, str]:
    by_label = {_plain(label): id_ for id_, label in labels.items()}
    return by_label | {_plain(local_name(id_) if "://" in id_ else id_): id_ for id_ in labels}


def _plain(term: str) -> str:
    return re.sub(r"[\s_:]+", " ", term.casefold())
