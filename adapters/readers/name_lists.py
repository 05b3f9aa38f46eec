"""A list of terms or genes: one a line, or the first column of a table."""

import csv
import re
from collections.abc import Callable

from ontorank.adapters.errors import InputError
from ontorank.adapters.files import PathLike, read_text

_HEADING = re.compile(r"(?i)[\w .]*(?:gene|protein|term|symbol|accession|name|id|iri|label)s?|x")


def read_names(path: PathLike, is_known: Callable[[str], bool]) -> list[str]:
    """Labels hold commas and spaces, so a line is cut only if it is not a name as it stands."""
    lines = [line for line in map(str.strip, read_text(path).splitlines()) if line.strip(",;")]
    lines = [line for line in lines if not line.lstrip('"').startswith("#")]
    if len(lines) == 1 and not is_known(lines[0]):  # typed on one line
        lines = [cell.strip() for cell in re.findall(r' *"[^"]*"|[^,;\t]+', lines[0])]
    names = [name for line in lines if (name := _first_cell(line, is_known))]
    above = next((at for at, name in enumerate(names[:10]) if is_known(name)), 0)
    headers = [at for at in range(above) if _HEADING.fullmatch(names[at])]
    if not names:
        raise InputError(path, "holds no names")
    return names[headers[-1] + 1 :] if headers else names


def _first_cell(line: str, is_known: Callable[[str], bool]) -> str:
    if is_known(line) or len(line) > csv.field_size_limit():
        return line
    cells = [next(csv.reader([line], delimiter=mark))[0].strip() for mark in "\t;,"]
    return next(filter(is_known, cells), min(cells, key=len))
