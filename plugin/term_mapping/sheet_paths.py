"""The files to which a mapped sheet may be written. This is checked before any heavy import."""

from collections.abc import Sequence
from pathlib import Path

from ontorank.adapters.errors import InputError
from ontorank.adapters.tables.text_sheet import TextSheet
from ontorank.adapters.writers.earlier_results import ADVICE, check_result_path
from ontorank.adapters.writers.overwriting import check_output

ADDED_COLUMNS = ("term_id", "term_label", "score", "matched_name")


def check_sheet_path(path: Path, inputs: Sequence[object], force: bool) -> None:
    """Raise OutputError unless `path` is new, empty or an earlier result of `map`, and no input."""
    if path.suffix.lower() == ".xlsx":
        check_result_path(path, inputs, force)
    else:
        refusal = f"exists, and is not a result of `ontorank map`; {ADVICE}"
        check_output(path, inputs, None if force else _is_mapped_sheet, refusal)


def _is_mapped_sheet(path: Path) -> bool:
    try:
        return set(ADDED_COLUMNS) <= set(TextSheet(path, ADDED_COLUMNS[0]).header)
    except InputError:
        return False
