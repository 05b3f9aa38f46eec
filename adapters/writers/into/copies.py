"""Keeping a copy of a source ontology in step with that source.

A copy carries a stamp, the fingerprint of the statements that it was made from. The stamp is an
`ontorank:copiedFrom` annotation, since editors keep those.
"""

import re

from ontorank.adapters.errors import OutputError, warn
from ontorank.adapters.iris.link_vocabulary import OWN, VERSIONED
from ontorank.adapters.writers.into.quads import Quads, fingerprint, lacking, renumbered
from ontorank.adapters.writers.ownership import Change
from ontorank.adapters.writers.triples import ANNOTATION_PROPERTY, ONTOLOGY, TYPE, Triple, described

_COPY, _COPIED_FROM = f"<{VERSIONED}copy>", f"<{OWN}copiedFrom>"
_STAMP = re.compile(rf'\n(<[^>]*>) {_COPIED_FROM} "((\d{{1,15}}):\w+)?'.encode())


def stamped(change: Change, existing: list[Triple], stamp: str | None) -> Change:
    """Add the stamp to a change, in place of any earlier one. A source itself gets none."""
    old = [triple for triple in existing if triple[:2] == (_COPY, _COPIED_FROM)]
    new = (_COPY, _COPIED_FROM, f'"{stamp}"')
    if stamp is None or old == [new]:
        return change
    added = [new] if old else [(_COPIED_FROM, TYPE, ANNOTATION_PROPERTY), new]
    return Change([*change.remove, *described(old)], [*change.add, *described(added)])


def brought_up_to_date(earlier: Quads, source: Quads, name: str) -> Quads:
    """Return an earlier result with whatever has changed in its source since."""
    match = _STAMP.search(b"\n" + earlier.text)
    if match and match[1] != _COPY.encode():
        raise OutputError(f"{name}: written by a newer ontorank; upgrade to write to it")
    if not match or not match[2]:
        raise not_a_copy(name)
    stamp, length = match[2].decode(), int(match[3])
    if stamp == fingerprint(source.text):
        return earlier
    if not _is_same_ontology(source.text, earlier.text):
        raise not_a_copy(name)
    prefixes = {**source.prefixes, **earlier.prefixes}
    if stamp == fingerprint(earlier.text[:length]):  # the copied part is as we left it
        return Quads(source.text + renumbered(earlier.text[length:], b"e"), prefixes)
    warn(f"{name} and its source have both been edited; it now has every statement of either")
    return Quads(earlier.text + renumbered(lacking(source.text, earlier.text), b"s"), prefixes)


def check_is_copy(existing: list[Triple], stamp: str | None, name: str) -> None:
    """Refuse a file that was not made from this very version of the source."""
    stamps = [value.strip('"') for *about, value in existing if about == [_COPY, _COPIED_FROM]]
    if not stamps:
        raise not_a_copy(name)
    if stamps != [stamp]:
        raise OutputError(
            f"{name} was made from another source, or another version of it; choose a new name"
        )


def not_a_copy(name: object) -> OutputError:
    return OutputError(
        f"{name} exists, and is neither the source nor an earlier result for it; choose a new name"
    )


def _is_same_ontology(source: bytes, copy: bytes) -> bool:
    """Tell whether a copy has the source's ontology IRI, if any, and at least half its subjects.

    The IRI alone is not enough, since editors give new ontologies the same default one.
    """
    names = _subjects(source, f"{TYPE} {ONTOLOGY}")
    subjects = _subjects(source) - names
    is_mostly_there = 2 * len(subjects & _subjects(copy)) >= len(subjects)
    return is_mostly_there and names <= _subjects(copy, f"{TYPE} {ONTOLOGY}")


def _subjects(text: bytes, said: str = "") -> set[bytes]:
    return set(re.findall(f"^(<[^>]*>) {said}".encode(), text, re.MULTILINE))
