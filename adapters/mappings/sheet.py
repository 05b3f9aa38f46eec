"""An SSSOM table that is edited in place, so that all the rest of it stays as it was."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.link_vocabulary import PREDICATE_IRIS, looks_like_iri
from ontorank.adapters.iris.prefixes import Prefixes, contract_iri
from ontorank.adapters.links import Links, Predicate, Terms
from ontorank.adapters.mappings import sssom
from ontorank.adapters.mappings.records import (
    COLUMNS,
    LABELS,
    RELATIONS,
    SOURCE_VERSIONS,
    SOURCES,
    TOOL,
    as_records,
    links_of_records,
)
from ontorank.adapters.mappings.sssom_metadata import metadata_of
from ontorank.adapters.runtime.files import atomic_write
from ontorank.adapters.tables.cells import separator_of
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.writers.triples import literal

Row: TypeAlias = dict[str, str]
"""A row's cells by their headings, without the empty ones."""

PROVENANCE = (
    *SOURCES,
    *SOURCE_VERSIONS,
    "subject_match_field",
    "object_match_field",
    *TOOL,
)
"""The slots that say where a row comes from, which a set may state once for all its rows."""

_HOLDS_CURIES = re.compile(r".*_(?:id|justification|source|match_field)")
_CURIE_MAP = re.compile(
    r"^(#+ *)curie_map:[ \t,;]*(?:\r\n|\r|\n)(?:(?=\"?(\1 +)\S))?", re.MULTILINE
)
_NO_PREFIXES = Prefixes({})
_SUBJECT_ID = re.compile(r"subject[\W_]+id", re.IGNORECASE)


class Sheet:
    """SSSOM text, cut into records that join up again exactly as they were.

    A record's place is its number, where the header is 0.
    """

    def __init__(self, text: str, source: Path) -> None:
        sssom.check_no_conflict_marks(text, source)
        lines = io.StringIO(text, newline="").readlines()
        start = next((at for at, line in enumerate(lines) if _is_header(line)), None)
        if start is None:
            raise InputError(source, f"not SSSOM: it needs the columns {', '.join(COLUMNS)}")
        self.source = source
        self.preamble, lines = "".join(lines[:start]), lines[start:]
        self.metadata = metadata_of(sssom.sssom_table(self.preamble + lines[0], source), source)
        self.prefixes = self.metadata.prefixes
        self._growing: dict[Prefixes, Prefixes] = {}  # copies that prefer another sheet's names
        self.separator = separator_of(lines[0])
        self.newline = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
        if not lines[-1].endswith(("\r", "\n")):
            lines[-1] += self.newline
        self.lines: list[str] = []
        self.cells: list[list[str]] = []
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.separator != "\t"
        )
        start = 0
        try:
            for cells in reader:
                self.lines.append("".join(lines[start : reader.line_num]))
                self.cells.append(cells)
                start = reader.line_num
        except csv.Error as error:
            raise InputError(source, f"not a table: {error}") from None
        self._names = list(map(heading, self.cells[0]))

    def __str__(self) -> str:
        return self.preamble + "".join(self.lines)

    def emptied(self) -> "Sheet":
        """Return a sheet with this one's metadata and header, and no rows."""
        return Sheet(self.preamble + self.lines[0], self.source)

    def row(self, place: int) -> Row:
        cells = self.cells[place]
        names = self._names + [f"column {n}" for n in range(len(self._names), len(cells))]
        return {name: cell for name, cell in zip(names, cells, strict=False) if cell}

    def rows(self) -> list[Row]:
        return list(map(self.row, range(1, len(self.cells))))

    def links(self) -> Links:
        """Return a link for each row that names two entities, with that row's own labels.

        A predicate that means nothing to ontorank is given as `Predicate.RELATED`. The `details`
        have each row's `place`, and the `line` of the text at which it begins.
        """
        records = sssom.sssom_records(sssom.sssom_table(str(self), self.source), self.metadata)
        places = [at for at, cells in enumerate(self.cells) if at and _holds_data(cells)]
        if len(places) != len(records):
            raise InputError(self.source, "its rows are unclear; look for a stray quotation mark")
        columns = dict(zip(records.header, records.columns, strict=True))
        is_pair = list(map(all, zip(columns["subject_id"], columns["object_id"], strict=True)))
        columns = {slot: list(compress(cells, is_pair)) for slot, cells in columns.items()}
        columns["predicate_id"] = [
            iri if iri.casefold() in RELATIONS else PREDICATE_IRIS[Predicate.RELATED]
            for iri in columns["predicate_id"]
        ]
        links = links_of_records(as_records(self.source, columns))
        subjects, objects = (
            Terms.plain(side.ids[index].tolist(), columns.get(slot, [""] * len(links)))
            for side, index, slot in zip(
                (links.subjects, links.objects),
                (links.subject_index, links.object_index),
                LABELS,
                strict=True,
            )
        )
        ends = np.cumsum([len(re.findall("\r\n|\r|\n", t)) for t in (self.preamble, *self.lines)])
        place, each = np.array(list(compress(places, is_pair)), np.intp), np.arange(len(links))
        details = {**links.details, "place": place, "line": ends[place] + 1}
        links = replace(links, subjects=subjects, objects=objects, details=details)
        return replace(links, subject_index=each, object_index=each)

    def change(self, place: int, changes: Row) -> None:
        """Set some cells of a record, and add the columns that they need."""
        for name, text in changes.items():
            if text:
                self.add_column(name)
        cells = self.cells[place]
        cells += [""] * (len(self._names) - len(cells))
        cells[: len(self._names)] = map(changes.get, self._names, cells)
        self.lines[place] = self._line(cells)

    def append(self, row: Row) -> None:
        self.lines.append("")
        self.cells.append([])
        self.change(len(self.cells) - 1, row)

    def delete(self, places: Collection[int]) -> None:
        is_kept = [at not in places for at in range(len(self.lines))]
        self.lines = list(compress(self.lines, is_kept))
        self.cells = list(compress(self.cells, is_kept))

    def remove(self, rows: list[Row]) -> bool:
        """Take out the last copy of each row, and tell whether all were there."""
        wanted, places = Counter(frozenset(row.items()) for row in rows), set()
        for at, row in reversed(list(enumerate(self.rows(), 1))):
            if wanted[key := frozenset(row.items())]:
                wanted[key] -= 1
                places.add(at)
        self.delete(places)
        return not wanted.total()

    def adopted(self, row: Row, other: "Sheet") -> Row:
        """Return another sheet's row with this sheet's prefixes, and declare any that is new."""
        return {
            name: "|".join(self.own_curie(curie, other.prefixes) for curie in text.split("|"))
            if _HOLDS_CURIES.fullmatch(name)
            else text
            for name, text in row.items()
        }

    def with_provenance(self, row: Row, other: "Sheet") -> Row:
        """Return another sheet's row with what it must say here of its origin, and no more."""
        ours, theirs = self.metadata.defaults, other.metadata.defaults
        row = {slot: theirs[slot] for slot in PROVENANCE if slot in theirs} | row
        for slot in set(PROVENANCE) - set(self._names):
            # A set may have a name of its own for an ontology, such as `infores:cl`.
            if slot in ours and (slot in SOURCES or ours[slot] == row.get(slot)):
                row.pop(slot, None)
        return row

    def own_curie(self, curie: str, theirs: Prefixes = _NO_PREFIXES) -> str:
        """Respell an IRI, or another sheet's CURIE, with this sheet's prefixes.

        With no curie_map to add a prefix to, the whole IRI is returned, unless other rows use the
        OBO prefix without declaring it.
        """
        iri = theirs.expand(curie) or curie
        if not looks_like_iri(iri):
            return iri
        if not (grown := self._growing.get(theirs)):
            grown = self._growing[theirs] = Prefixes(self.prefixes.namespaces, theirs.namespaces)
        curie = grown.compress(iri)
        if (prefix := curie.partition(":")[0]) in self.prefixes.namespaces:
            return curie
        if not (found := _CURIE_MAP.search(self.preamble)):
            short = contract_iri(iri)
            return short if short.partition(":")[0] in self._undeclared_prefixes else iri
        indent = found[2] or found[1] + "  "
        self.prefixes = self.metadata.prefixes = Prefixes(grown.namespaces)
        self._growing = {theirs: grown}
        entry = f"{indent}{prefix}: {literal(grown.namespaces[prefix])}{self.newline}"
        self.preamble = self.preamble[: found.end()] + entry + self.preamble[found.end() :]
        return curie

    def save(self, before: str) -> None:
        """Replace the file, whose text was `before`."""
        # A spreadsheet that saved another encoding knows UTF-8 only by its mark.
        is_plain = not before or self.source.read_bytes() == before.encode()
        with atomic_write(self.source) as stream:
            stream.write(str(self).encode("utf-8" if is_plain else "utf-8-sig"))

    @cached_property
    def _undeclared_prefixes(self) -> set[str]:
        if self.metadata.has_prefixes:
            return set()
        ids = (row.get(slot, "") for row in self.rows() for slot in ("subject_id", "object_id"))
        return {curie.strip().partition(":")[0] for curie in ids}

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator).writerow(cells)
        return line.getvalue().removesuffix("\r\n") + self.newline

    def add_column(self, name: str) -> None:
        """Add a column if it is missing. Each row gets the set's value, which it then overrides."""
        if name in self._names:
            return
        width = max(map(len, self.cells))
        shared = self.metadata.defaults.get(name, "") if name in PROVENANCE else ""
        for at, cells in enumerate(self.cells):
            if cells:
                more = [""] * (width - len(cells)) + [shared * _holds_data(cells) if at else name]
                self.lines[at] = self.lines[at].rstrip("\r\n") + self._line(["", *more])
                cells += more
        self._names = list(map(heading, self.cells[0]))


def is_sheet(text: str) -> bool:
    """Tell whether the first line that speaks of a subject_id is the header of an SSSOM table."""
    lines = io.StringIO(text, newline="") if _SUBJECT_ID.search(text) else ()
    return _is_header(next((x for x in lines if _SUBJECT_ID.search(x) and x[0] != "#"), ""))


def _is_header(line: str) -> bool:
    names = [heading(cell) for cell in re.split(r"[\t,;|]", line)]
    return not line.lstrip('"').startswith("#") and sssom.is_sssom_header(names)


def _holds_data(cells: list[str]) -> bool:
    return any(map(str.strip, cells)) and not cells[0].strip().startswith("# ")
