"""An SSSOM file that reviews add rows to, and that other people and programs may edit too."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from ontorank.adapters.errors import InputError, OntorankWarning, OutputError
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.mappings import sssom
from ontorank.adapters.mappings.records import COLUMNS
from ontorank.adapters.mappings.sssom_metadata import metadata_of
from ontorank.adapters.mappings.sssom_writer import write_sssom
from ontorank.adapters.runtime.files import PathLike, atomic_write, locked, read_text
from ontorank.adapters.tables.cells import separator_of
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.writers.triples import literal

Row: TypeAlias = dict[str, str]
"""A row's cells by their headings, without the empty ones."""

_CURIE_COLUMNS = (*COLUMNS, "mapping_justification")
_CURIE_MAP = re.compile(
    r"^(#+ *)curie_map:[ \t,;]*(?:\r\n|\r|\n)(?:(?=\"?(\1 +)\S))?", re.MULTILINE
)


class DecisionFile:
    """A review's file. Each change reads it afresh under a lock, and is on disk on return."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        if self.path.suffix.lower() not in ((".tsv", ".csv") if self.path.exists() else (".tsv",)):
            raise OutputError(f"{path}: decisions are SSSOM, so the name must end in .tsv")

    def read(self) -> Links:
        """Return the mappings that the file holds now, which are none if it is missing."""
        return self._links(self._text())

    def add(self, links: Links) -> list[Row]:
        """Append the links, and return the rows that `remove` would take out again."""
        written = b"".join(write_sssom(links)).decode()
        new = _Sheet(written, self.path)
        with self._locked():
            text = self._text()
            sheet = _Sheet(text or new.preamble + new.lines[0], self.path)
            for row in (rows := new.rows()):
                row.update({n: sheet.own_curie(row[n], new.prefixes) for n in _CURIE_COLUMNS})
                sheet.append(row)
            after, before, added = (self._links(t).pairs() for t in (str(sheet), text, written))
            if after != before + added:
                raise InputError(self.path, "a new row would be lost to an unpaired quotation mark")
            self._save(sheet, text)
        return rows

    def remove(self, rows: list[Row]) -> bool:
        """Take out the last copy of each row, or none if someone has changed one of them."""
        with self._locked():
            text = self._text()
            sheet = _Sheet(text, self.path)
            if is_whole := sheet.remove(rows):
                self._save(sheet, text)
        return is_whole

    def _text(self) -> str:
        text = read_text(self.path) if self.path.exists() else ""
        return text if text.strip() else ""

    def _links(self, text: str) -> Links:
        if not text:
            return Links.from_rows([], Provenance("", ""))
        table = sssom.sssom_table(text, self.path)
        return sssom.sssom_links(table, metadata_of(table, self.path))

    def _save(self, sheet: "_Sheet", before: str) -> None:
        # A spreadsheet that saved another encoding knows UTF-8 only by its mark.
        is_plain = not before or self.path.read_bytes() == before.encode()
        with atomic_write(self.path) as stream:
            stream.write(str(sheet).encode("utf-8" if is_plain else "utf-8-sig"))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the lock. What is odd in the file was warned of when the review began."""
        with locked(self.path), warnings.catch_warnings(action="ignore", category=OntorankWarning):
            yield


class _Sheet:
    """SSSOM text, cut into records that join up again exactly as they were."""

    def __init__(self, text: str, source: Path) -> None:
        lines = io.StringIO(text, newline="").readlines()
        start = next((at for at, line in enumerate(lines) if _is_header(line)), 0)
        self.preamble, lines = "".join(lines[:start]), lines[start:] or [""]
        head = sssom.sssom_table(self.preamble + lines[0], source)
        self.prefixes = metadata_of(head, source).prefixes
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

    def __str__(self) -> str:
        return self.preamble + "".join(self.lines)

    def rows(self) -> list[Row]:
        names = list(map(heading, self.cells[0]))
        names += [f"column {n}" for n in range(len(names), max(map(len, self.cells)))]
        return [
            {name: cell for name, cell in zip(names, cells, strict=False) if cell}
            for cells in self.cells[1:]
        ]

    def append(self, row: Row) -> None:
        for name in row:
            if name not in map(heading, self.cells[0]):
                self._add_column(name)
        cells = [row.get(heading(name), "") for name in self.cells[0]]
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator).writerow(cells)
        self.lines.append(line.getvalue().removesuffix("\r\n") + self.newline)
        self.cells.append(cells)

    def remove(self, rows: list[Row]) -> bool:
        wanted = Counter(frozenset(row.items()) for row in rows)
        for at, row in reversed(list(enumerate(self.rows(), 1))):
            if wanted[key := frozenset(row.items())]:
                wanted[key] -= 1
                del self.lines[at], self.cells[at]
        return not wanted.total()

    def own_curie(self, curie: str, theirs: Prefixes) -> str:
        """Respell another sheet's CURIE with this sheet's prefixes, and declare any that is new.

        With no curie_map to add a prefix to, the whole IRI is returned.
        """
        iri = theirs.expand(curie) or curie
        grown = Prefixes(self.prefixes.namespaces, preferred=theirs.namespaces)
        curie = grown.compress(iri)
        if (prefix := curie.partition(":")[0]) in self.prefixes.namespaces:
            return curie
        if not (found := _CURIE_MAP.search(self.preamble)):
            return iri
        self.prefixes, indent = grown, found[2] or found[1] + "  "
        entry = f"{indent}{prefix}: {literal(grown.namespaces[prefix])}{self.newline}"
        self.preamble = self.preamble[: found.end()] + entry + self.preamble[found.end() :]
        return curie

    def _add_column(self, name: str) -> None:
        width = max(map(len, self.cells))
        for at, cells in enumerate(self.cells):
            if cells:
                more = [""] * (width - len(cells)) + ["" if at else name]
                record = self.lines[at].rstrip("\r\n")
                self.lines[at] = self.separator.join([record, *more]) + self.newline
                cells += more


def _is_header(line: str) -> bool:
    names = [heading(cell) for cell in re.split(r"[\t,;|]", line)]
    return not line.lstrip('"').startswith("#") and sssom.is_sssom_header(names)
