"""Bringing an SSSOM file up to date in place, with all that people have written in it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from ontorank.adapters.errors import InputError, OutputError, warn
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.set_options import SetOptions
from ontorank.adapters.mappings.sheet import Sheet
from ontorank.adapters.mappings.sssom_writer import write_mapping_set
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike, decode, locked
from ontorank.adapters.writers.overwriting import check_output
from ontorank.curation.editor import SetEditor, UpdateSummary

Aligner: TypeAlias = Callable[[Ontology, Ontology, Links | None], Links]
"""A function that maps a source to a target, given some examples."""


class SetFile:
    """A mapping set on disk. It is read at once, so that any later change by others shows."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        if self.path.suffix.lower() not in ((".tsv", ".csv") if self.path.exists() else (".tsv",)):
            raise OutputError(f"{path}: only SSSOM is updated, so the name must end in .tsv")
        check_output(self.path)
        self._data = self._bytes()
        text = decode(self._data or b"", self.path)
        self._text = text if text.strip() else ""
        self._sheet = Sheet(self._text, self.path) if self._text else None

    def update(
        self, source: Ontology, target: Ontology, align: Aligner, options: SetOptions
    ) -> UpdateSummary:
        """Follow merged terms, and bring the proposals up to date."""

        def as_sheet(links: Links) -> Sheet:
            chunks = write_mapping_set(links, options=options, versions_in_rows=True)
            return Sheet(b"".join(chunks).decode(), self.path)

        if self._sheet is None:
            proposed = as_sheet(links := align(source, target, None))
            editor = SetEditor(proposed.emptied(), source, target)
            editor.sheet.add_column("other")
            editor.sheet.add_column("comment")
        else:
            editor = SetEditor(self._sheet, source, target)
            editor.follow_terms()
            with warnings.catch_warnings():
                # The summary says all of that, with the line of each row.
                warnings.filterwarnings("ignore", "examples: ")
                links = align(*editor.sides, editor.examples())
            proposed = as_sheet(links[links.judged(Verdict.NONE)])
            _warn_of_other_metadata(self._sheet, options)
        editor.propose(proposed, links)
        summary = editor.finished()
        if not self._text or summary.has_changes:
            with locked(self.path):
                if self._bytes() != self._data:
                    cause = "has changed during this run, and is left as it is; run it again"
                    raise InputError(self.path, cause)
                editor.sheet.save(self._text)
        return summary

    def _bytes(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None


def _warn_of_other_metadata(sheet: Sheet, options: SetOptions) -> None:
    creators = [iri.rpartition("/")[2] for iri in options.creator_ids]
    for value in options.license, options.set_id, *creators, *options.creator_labels:
        if value not in sheet.preamble:
            warn(f"{sheet.source} keeps its own metadata; to state {value}, edit it there")
