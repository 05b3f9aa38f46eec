"""A user's sheet with its terms added, and the rule for replacing an earlier one."""

import filecmp
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from ontorank.adapters.errors import OutputError
from ontorank.adapters.runtime.files import atomic_write
from ontorank.adapters.tables.display import aligned_lines, printable
from ontorank.adapters.tables.text_sheet import SheetSurvey, TextSheet, write_rows, written_text
from ontorank.adapters.tables.workbooks import write_workbook_rows
from ontorank.adapters.writers.earlier_results import ADVICE
from ontorank.adapters.writers.overwriting import has_content
from ontorank.term_mapping.answers import Answers
from ontorank.term_mapping.examples import is_computed
from ontorank.term_mapping.sheet_paths import ADDED_COLUMNS, check_sheet_path

_ROWS_PER_PAGE = 1000


class MappedSheet:
    """The rows are read again each time that they are written, and are never all in memory."""

    def __init__(self, sheet: TextSheet, survey: SheetSurvey, answers: Answers) -> None:
        self.sheet, self.answers, self._survey = sheet, answers, survey
        self.row_counts = np.array([survey.counts[text] for text in answers.texts])
        self._titles = len(sheet.top) - bool(sheet.header)

    def summary(self) -> str:
        counts, answers = self.row_counts, self.answers
        mapped, doubtful = counts[answers.is_mapped].sum(), counts[answers.is_doubtful].sum()
        unmapped, empty = counts.sum() - mapped - doubtful, self._survey.counts[""]
        line = f"{mapped:,} rows mapped, {doubtful:,} doubtful, {unmapped:,} unmapped"
        return line + f", {empty:,} empty" * bool(empty)

    def content(self, suffix: str) -> Iterator[bytes]:
        cells = self._cells()
        if suffix == ".xlsx":
            return iter([write_workbook_rows(self._rows(cells), self._titles)])
        added = "".join(cell for row in cells.values() for cell in row if isinstance(cell, str))
        is_ascii = self._survey.is_ascii and added.isascii()
        return write_rows(self._rows(cells), suffix, self.sheet.separator, is_ascii)

    def terminal_lines(self, width: int) -> Iterator[str]:
        """Yield the rows in aligned columns. A long table has its header again now and then."""
        rows = islice(self._rows(self._cells()), self._titles, None)
        header: list[str] = []
        for name in map(printable, map(written_text, next(rows))):
            while name in header:
                name += " "
            header.append(name)
        while page := list(islice(rows, _ROWS_PER_PAGE)):
            columns = [list(map(written_text, cells)) for cells in zip(*page, strict=True)]
            yield from aligned_lines(dict(zip(header, columns, strict=True)), width)

    def _cells(self) -> dict[str, list[Any]]:
        return dict(zip(self.answers.texts, map(list, self.answers.cells()), strict=True))

    def _rows(self, cells: dict[str, list[Any]]) -> Iterator[list[Any]]:
        sheet, width = self.sheet, self._survey.width
        *titles, header = sheet.top or [[]]
        if not sheet.header:
            titles = sheet.top
            header = ["text" if at == sheet.place else f"column_{at + 1}" for at in range(width)]
        names = self.answers.headings(sheet.header, sheet.text(header))
        yield from titles
        yield [*header, *[""] * (width - len(header)), *names]
        empty = [None] * len(names)
        for row in sheet.rows():
            yield row + [""] * (width - len(row)) + cells.get(sheet.text(row), empty)

    def write(self, paths: Sequence[Path], force: bool, drafts: ExitStack) -> None:
        """Write each file as a draft, which takes its place when `drafts` closes."""
        for path in dict.fromkeys(paths):
            draft = drafts.enter_context(atomic_write(path))
            draft.writelines(self.content(path.suffix.lower()))
            draft.flush()
            if force or not has_content(path) or filecmp.cmp(path, draft.name, shallow=False):
                continue
            check_sheet_path(path, (), force)  # It may have been saved while the job ran.
            if path.suffix.lower() != ".xlsx" and (work := self._lost(path, Path(draft.name))):
                shown = "".join(filter(str.isprintable, work[:200]))
                raise OutputError(
                    f"{path}: holds someone's work ({shown}), which would be lost; {ADVICE}"
                )

    def _lost(self, path: Path, draft: Path) -> str:
        """Describe something in an earlier result that a person put there, and the draft lacks."""
        old, new = TextSheet(path, ADDED_COLUMNS[0]), TextSheet(draft, ADDED_COLUMNS[0])
        width, place = self._survey.width, self.sheet.place
        for before, now in zip_longest(old.header, new.header):
            is_ranked = before and before.rpartition("_")[0].endswith(ADDED_COLUMNS)
            if before and before != now and not (is_ranked and now is None):
                return f"the column {before}"
        if old.top[:-1] != new.top[:-1]:
            return "the rows above the header"
        own_rows = {hash(tuple(row[:width])) for row in new.rows()}
        answers, scores, blank = set(), [], set()
        for row in filter(any, old.rows()):
            if hash(tuple(row[:width])) not in own_rows or any(row[len(old.header) :]):
                return f"the row {' '.join(row)}"
            answers.add(tuple(old.text(row, at) for at in (place, *range(width, len(new.header)))))
        for text, *cells in sorted(answers):
            for at in range(0, len(cells), len(ADDED_COLUMNS)):
                part = cells[at : at + len(ADDED_COLUMNS)]
                if any(part) and not is_computed(self.answers.terms, text, *part):
                    return f"the term for {text}"
            if cells[0]:
                scores.append(float(cells[2].replace(",", ".")))
            else:
                blank.add(text)
        # The earlier cut-off let its lowest score through, so a higher one was cleared by hand.
        least = min(scores, default=1.0)
        now = zip(self.answers.texts, self.answers.score[:, 0].round(3).tolist(), strict=True)
        return next((f"no term for {t}" for t, score in now if score >= least and t in blank), "")
