"""`ontorank map`, and what `explain` and `review` share with it when they are given a column."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ontorank.adapters.errors import InputError, OutputError
from ontorank.cli.inputs import add_input_options, add_sheet_option, adder, load_inputs
from ontorank.cli.output import show

if TYPE_CHECKING:
    from ontorank.adapters.tables.text_sheet import SheetSurvey, TextSheet
    from ontorank.term_mapping.ranker import TermRanker
    from ontorank.term_mapping.sheet_result import MappedSheet

_SHEETS = (".csv", ".tsv", ".xlsx")
_SSSOM = ".sssom.tsv"


def add_column_arguments(parser: ArgumentParser, with_examples: bool = True) -> None:
    """Add the arguments that mapping, explaining and reviewing a column all take."""
    add = adder(parser)
    add("table", "CSV, TSV, .xlsx, a list with one text on each line, or - for standard input")
    add("ontology", "a file, URL, endpoint or bundled name", nargs="+")
    add("--column HEADING", "the column of texts, by heading or by number from 1")
    add_sheet_option(add)
    add("--under TERM ...", "offer only this term and those below it; may repeat")
    add("--min-confidence P", "the least probability of a term (default: 0.5)", type=float)
    if with_examples:
        add("--examples FILE", "an earlier result, corrected, or the decisions of a review")
    add_input_options(parser)


def add_arguments(parser: ArgumentParser) -> None:
    add_column_arguments(parser)
    adder(parser)("--top N", "give each text its N likeliest terms", type=int, default=1)
    add = adder(parser, "output (standard output by default)")
    add(
        "-o --output FILE ...",
        "your rows with their terms as .csv, .tsv or .xlsx, the mappings as .sssom.tsv or as "
        "triples (.ttl .owl .nt .jsonld), or a report as .html; may repeat",
    )
    add("--force", "let -o replace a file that is not an unedited result of ontorank")


@contextmanager
def opened_column(arguments: Namespace) -> Iterator[tuple[TermRanker, TextSheet, SheetSurvey]]:
    """Yield the ranker, taught by any examples, with the user's sheet and a count of its texts."""
    with _rereadable(arguments.table) as path:
        ontologies = load_inputs(
            arguments,
            *arguments.ontology,
            meanwhile=lambda: import_module("ontorank.term_mapping.mapper"),
        )
        from ontorank.adapters.tables.text_sheet import TextSheet
        from ontorank.term_mapping.examples import read_answers
        from ontorank.term_mapping.mapper import check_options
        from ontorank.term_mapping.ranker import TermRanker
        from ontorank.term_mapping.ranking import shipped_model
        from ontorank.term_mapping.terms import OfferedTerms

        check_options(getattr(arguments, "top", 1), arguments.min_confidence)
        ranker = TermRanker(OfferedTerms(ontologies, arguments.under), shipped_model())
        name = "standard input" if arguments.table == "-" else arguments.table
        sheet = TextSheet(path, arguments.column, lambda t: ranker.answers([t]).is_mapped[0], name)
        survey = sheet.survey()
        if examples := getattr(arguments, "examples", None):
            column = sheet.text(sheet.header) or sheet.place + 1
            ranker = ranker.taught(read_answers(examples, column, ranker.terms))
        yield ranker, sheet, survey


@contextmanager
def _rereadable(name: str) -> Iterator[Path]:
    """Yield the file, or a copy of what a pipe holds, since the rows are read more than once."""
    if name != "-" and not Path(name).exists():
        raise InputError(name, "No such file or directory")
    if name != "-" and (Path(name).is_file() or Path(name).is_dir()):
        yield Path(name)
        return
    if name == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("standard input", "nothing is piped in")
    with TemporaryDirectory(prefix="ontorank-") as folder, ExitStack() as files:
        piped = sys.stdin.buffer if name == "-" else files.enter_context(Path(name).open("rb"))
        with Path(folder, "input").open("wb") as copy:
            shutil.copyfileobj(piped, copy)
        yield Path(folder, "input")


def run(arguments: Namespace) -> None:
    from ontorank.adapters.writers.targets import Targets, WriteOptions

    names = [name.lower() for name in arguments.output]
    if any(name.endswith(".rdf") for name in names):
        raise OutputError("the Alignment format needs two ontologies; write .sssom.tsv or .ttl")
    sheets = [
        Path(given)
        for given, name in zip(arguments.output, names, strict=True)
        if name.endswith(_SHEETS) and not name.endswith(_SSSOM)
    ]
    others = [name for name in arguments.output if Path(name) not in sheets]
    targets = Targets(others, None, WriteOptions(force=arguments.force))
    piped = "/dev/stdin" if arguments.table == "-" else arguments.table
    inputs = [piped, *arguments.ontology, arguments.examples]
    targets.check(inputs)
    from ontorank.term_mapping.sheet_paths import check_sheet_path

    for path in sheets:
        check_sheet_path(path, inputs, arguments.force)
    with opened_column(arguments) as (ranker, sheet, survey), ExitStack() as drafts:
        from ontorank.term_mapping.sheet_result import MappedSheet

        answers = ranker.answers(survey.texts, arguments.top, arguments.min_confidence)
        result = MappedSheet(sheet, survey, answers)
        result.write(sheets, arguments.force, drafts)
        if others:
            targets.write(answers.links(result))
        if not arguments.output:
            _print(result)
    print(f"ontorank: {result.summary()}", file=sys.stderr)
    if sys.stderr.isatty() and arguments.output:
        print(f"ontorank: wrote {', '.join(arguments.output)}", file=sys.stderr)
    if sys.stderr.isatty() and (answers.is_doubtful & ~answers.is_shown[:, 0]).any():
        advice = "--top 3 shows the doubtful rows' terms, and `ontorank review` asks about them"
        print(f"ontorank: {advice}", file=sys.stderr)


def _print(result: MappedSheet) -> None:
    if sys.stdout.isatty():
        show(result.terminal_lines)
    else:
        sys.stdout.buffer.writelines(result.content(".tsv"))
    sys.stdout.flush()
