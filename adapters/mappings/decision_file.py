"""An SSSOM file that reviews add rows to, and that other people and programs may edit too."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontorank.adapters.errors import InputError, OntorankWarning, OutputError
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.mappings import sssom
from ontorank.adapters.mappings.sheet import Row, Sheet
from ontorank.adapters.mappings.sssom_metadata import metadata_of
from ontorank.adapters.mappings.sssom_writer import write_sssom
from ontorank.adapters.runtime.files import PathLike, locked, read_text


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
        new = Sheet(written, self.path)
        with self._locked():
            text = self._text()
            sheet = Sheet(text, self.path) if text else new.emptied()
            for row in (rows := [sheet.adopted(row, new) for row in new.rows()]):
                sheet.append(row)
            after, before, added = (self._links(t).pairs() for t in (str(sheet), text, written))
            if after != before + added:
                raise InputError(self.path, "a new row would be lost to an unpaired quotation mark")
            sheet.save(text)
        return rows

    def remove(self, rows: list[Row]) -> bool:
        """Take out the last copy of each row, or none if someone has changed one of them."""
        with self._locked():
            text = self._text()
            if not text:
                return False
            sheet = Sheet(text, self.path)
            if is_whole := sheet.remove(rows):
                sheet.save(text)
        return is_whole

    def _text(self) -> str:
        text = read_text(self.path) if self.path.exists() else ""
        return text if text.strip() else ""

    def _links(self, text: str) -> Links:
        if not text:
            return Links.from_rows([], Provenance("", ""))
        table = sssom.sssom_table(text, self.path)
        return sssom.sssom_links(table, metadata_of(table, self.path))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the lock. What is odd in the file was warned of when the review began."""
        with locked(self.path), warnings.catch_warnings(action="ignore", category=OntorankWarning):
            yield
