"""Rows that someone has corrected or deleted in a table, which has no place for a checksum.

The rows keep their computed scores, and so such an edit shows beside a new result of the same job.
Nothing shows once the inputs, and with them the scores, have changed.
"""

from collections.abc import Iterator
from math import inf
from pathlib import Path

from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.links import Predicate
from ontorank.adapters.runtime.files import file_iri, read_bytes
from ontorank.adapters.tables.headings import Column
from ontorank.adapters.tables.table import read_table
from ontorank.adapters.tables.writer import GROUP_COLUMNS

_DIGITS = 7  # a spreadsheet saves about nine of a score's digits

_Row = tuple[str, ...]


def corrected_mappings(path: Path, draft: Path) -> Iterator[str]:
    """Describe the mappings in `path` that someone has changed by hand, or has deleted."""
    old, new = _mappings(path), _mappings(draft)
    if old.keys().isdisjoint(new):  # another job, whose scores may be equal by chance
        return
    originals = {part for row in new.keys() - old.keys() for part in _parts(row, new[row])}
    for row in sorted(old.keys() - new.keys()):
        if not originals.isdisjoint(_parts(row, old[row])):
            yield f"the corrected row {' '.join(map(contract_iri, row))}"
    if old.items() <= new.items():
        # A higher threshold, or a run without subsumptions, leaves rows out too.
        lowest = {row[1]: old[row] for row in sorted(old, key=old.__getitem__, reverse=True)}
        for row in sorted(new.keys() - old.keys()):
            if new[row] > lowest.get(row[1], inf):
                yield f"what looks like the deletion of {' '.join(map(contract_iri, row))}"


def _mappings(path: Path) -> dict[_Row, float]:
    from ontorank.adapters.mappings.read import parse_mappings

    links = parse_mappings(read_bytes(path), str(path), file_iri(path))
    return {
        (link.subject, link.predicate.name.lower(), link.object): round(link.score, _DIGITS)
        for link in links
        if link.predicate not in (Predicate.SIMILAR, Predicate.RELATED)
    }


def _parts(row: _Row, score: float) -> list[tuple[object, ...]]:
    """Return what is left of a mapping after a change to each one of its three cells."""
    return [(score, place, *row[:place], *row[place + 1 :]) for place in range(len(row))]


def corrected_groups(path: Path, draft: Path) -> Iterator[str]:
    """Describe the rows of a reduced enrichment table that have been changed by hand."""
    old, new = _groups(path), _groups(draft)
    changed = [row for row in old if row not in new]
    # Another enrichment result differs in most of its rows, or in their number.
    if len(old) == len(new) and 2 * len(changed) <= len(old):
        yield from (f"the row {' '.join(row)}" for row in changed)
    leader_of: dict[str, str] = {}
    for row, (group, leader, label, score, mark) in old.items():
        _, new_leader, new_label, new_score, new_mark = new.get(row, [""] * len(GROUP_COLUMNS))
        is_recomputed = (leader, score) != (new_leader, new_score)
        is_moved = leader_of.setdefault(group, leader) != leader
        if is_moved or (not is_recomputed and (label, mark) != (new_label, new_mark)):
            yield f"the group of {' '.join(row)}"


def _groups(path: Path) -> dict[_Row, _Row]:
    """Return the cells that `reduce` added to each of the user's rows."""
    table = read_table(path, [Column(GROUP_COLUMNS[0])])
    if tuple(table.header[-len(GROUP_COLUMNS) :]) != GROUP_COLUMNS:
        return {}
    rows = zip(*table.columns, strict=True)
    return {row[: -len(GROUP_COLUMNS)]: row[-len(GROUP_COLUMNS) :] for row in rows}
