"""A list of terms or genes: one a line, all on one line, or a column of a table."""

import re
from collections.abc import Callable
from itertools import zip_longest

from ontorank.adapters.errors import InputError
from ontorank.adapters.runtime.files import PathLike, read_text

# Not every word that ends in "id": BID is a gene, and an acid may be a term.
_HEADING = re.compile(
    r"(?i)[\w .]*(?:gene|protein|term|symbol|accession|name|label)s?|x"
    r"|(?:[\w .]*(?:[ _.]|gene|protein|term|go|entrez|uniprot))?(?:id|iri)s?"
)
_SAMPLE_ROWS, _TITLE_ROWS, _MOST_COLUMNS = 200, 10, 50


def read_names(path: PathLike, is_known: Callable[[str], bool]) -> list[str]:
    """Read the names. Since labels hold commas, lines are cut so that most names are known."""
    lines = [line for line in read_text(path).splitlines() if line.strip(",; \t")]
    lines = [line for line in lines if not line.lstrip('" ').startswith("#")]
    readings: list[list[str]] = []
    if len(lines) == 1 and not is_known(lines[0].strip()):
        readings += (_cells(lines[0], marks) for marks in ("\t;,", "\t;, "))
    for mark in "\n\t;,":
        rows = (_cells(line, mark)[:_MOST_COLUMNS] for line in lines)
        readings += map(list, zip_longest(*rows, fillvalue=""))
    best = max(readings, key=lambda cells: sum(map(is_known, cells[:_SAMPLE_ROWS])), default=[])
    names = [name for name in best if name]
    first = next((at for at, name in enumerate(names) if is_known(name)), None)
    if first is None:
        raise InputError(path, "holds no known name")
    headers = [at for at in range(min(first, _TITLE_ROWS)) if _HEADING.fullmatch(names[at][:80])]
    return names[headers[-1] + 1 :] if headers else names


def _cells(line: str, marks: str) -> list[str]:
    cell = rf'[{marks}] *+(?:"([^"]*+)" *(?![^{marks}])|([^{marks}]*+))'
    found = re.findall(cell, marks[0] + line)
    return [(quoted or bare).strip() for quoted, bare in found]
