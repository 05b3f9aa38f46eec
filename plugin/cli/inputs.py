"""How commands declare their arguments, and the options that most of them share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontorank.adapters.ontology import Ontology

_TABLE_NAME = re.compile(r"-|.*\.(?:csv|tsv|xlsx)(?:\.(?:gz|xz|bz2))?", re.IGNORECASE)
_ONTOLOGY_MARKS = re.compile(
    rb'<\w+:\S+>|<[?\w].*xmlns|<\?xml|<robot|^\[Term\]|^\s*[{[]\s*["{]', re.M
)


def adder(parser: ArgumentParser, group: str | None = None) -> Callable[..., None]:
    """Return a function that adds an argument, given as in a line of usage, with its help.

    `--json` is a flag, `--top N` takes a value, and `--method {default,paper}` one of these, by
    default the first. `--corpus C ...` may repeat. `[other]` may be left out, and `terms ...` is
    any number of words. Further keywords go to argparse.
    """
    target = parser.add_argument_group(group) if group else parser

    def add(usage: str, help: str, **keywords: Any) -> None:
        words = usage.removesuffix(" ...").split()
        if not usage.startswith("-"):
            keywords.setdefault("nargs", {"]": "?", ".": "*"}.get(usage[-1]))
        elif words[-1].startswith("{"):
            keywords["choices"] = words.pop()[1:-1].split(",")
            keywords.setdefault("default", keywords["choices"][0])
        elif not words[-1].startswith("-"):
            keywords["metavar"] = words.pop()
            keywords |= {"action": "append", "default": []} if usage.endswith("...") else {}
        keywords = keywords or {"action": "store_true"}
        target.add_argument(*(word.strip("[]") for word in words), help=help, **keywords)

    return add


def add_dimensions_option(parser: ArgumentParser) -> None:
    numbers = "numbers per vertex for the paper's method; more than 1 is our addition (default: 1)"
    adder(parser)("--dimensions K", numbers, type=int, default=1)


def add_input_options(parser: ArgumentParser) -> None:
    add = adder(parser, "reading ontologies")
    add(
        "--imports {local,network,none}",
        "where to look for owl:imports (default: local, the catalogue and files beside it)",
    )


def add_table_options(parser: ArgumentParser) -> None:
    """Add `--column` and `--sheet`, which the table reader hears of through `tables.choices`."""
    add = adder(parser, "tables that can be read in several ways")
    add(
        "--column ROLE=HEADING ...",
        "the column to read as first, second, rating, name, gene or term, by its heading or, "
        "without a header, its number; may repeat",
        dest="table_choices",
        type=_role_and_heading,
    )
    add_sheet_option(add)


def add_sheet_option(add: Callable[..., None]) -> None:
    add(
        "--sheet NAME ...",
        "the sheet to read in a workbook; may repeat",
        dest="table_choices",
        type=lambda name: ("sheet", name),
    )


def names_a_column(words: Sequence[str]) -> bool:
    """Tell whether a command's first argument is a table or a list, and so is no ontology."""
    pairs = list(zip(["", *words], words, strict=False))
    headings = [word for before, word in pairs if before == "--column"]
    headings += [word.partition("=")[2] for word in words if word.startswith("--column=")]
    is_value = re.compile(r"--(?!json$|no-)[^=]+").fullmatch
    first = next((w for before, w in pairs if w[:2] != "--" and not is_value(before)), "")
    if first.lower().endswith(".txt"):
        with suppress(OSError), Path(first).open("rb") as file:
            return not _ONTOLOGY_MARKS.search(file.read(1 << 16))
    return any("=" not in heading for heading in headings) or bool(_TABLE_NAME.fullmatch(first))


def _role_and_heading(text: str) -> tuple[str, str]:
    role, _, heading = text.partition("=")
    if not role.strip() or not heading.strip():
        raise ArgumentTypeError("give a role and a heading, as in rating=mean")
    return role.strip().lower(), heading


def load_inputs(
    arguments: Namespace, *sources: str, meanwhile: Callable[[], object] | None = None
) -> list[Ontology]:
    """Load the ontologies as the options ask, and call `meanwhile` while they are being read."""
    from ontorank.adapters.readers.load import load_all

    return load_all(sources, imports=arguments.imports, meanwhile=meanwhile)
