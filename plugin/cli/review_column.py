"""`ontorank review` for a column: choose each distinct text's term on a local web page."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ontorank.adapters.errors import OutputError
from ontorank.cli.inputs import adder
from ontorank.cli.map import add_column_arguments, opened_column
from ontorank.cli.reviewing import (
    SUFFIX,
    add_page_options,
    file_stem,
    serve,
    shell_line,
    shell_word,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_column_arguments(parser, with_examples=False)
    adder(parser)(
        "--decisions FILE", f"the SSSOM file to go on from (default: TABLE-ONTOLOGY{SUFFIX})"
    )
    add_page_options(parser)


def run(arguments: Namespace) -> None:
    from ontorank.adapters.mappings.decision_file import DecisionFile
    from ontorank.adapters.writers.overwriting import check_output
    from ontorank.reports.page import short_name

    inputs = [arguments.table, *arguments.ontology]
    file = DecisionFile(
        arguments.decisions
        or "-".join(file_stem(short_name(n)) for n in inputs).lstrip("-") + SUFFIX
    )
    if not file.path.name.lower().endswith(".sssom.tsv"):
        raise OutputError(f"{file.path}: decisions are SSSOM, so the name must end in .sssom.tsv")
    check_output(file.path, inputs)
    with opened_column(arguments) as (ranker, _, survey):
        from ontorank.term_mapping.review import ColumnReview
        from ontorank.web.column_review import MAX_REQUEST_BYTES, column_review_routes

        review = ColumnReview(ranker, survey.counts, file)
    command = _map_command(arguments, file.path.absolute())
    routes = column_review_routes(review, f"Review {short_name(arguments.table)}", command)
    serve(routes, MAX_REQUEST_BYTES, arguments, str(file.path))
    if file.path.exists():
        print(f"\nThe decisions are saved. To write the table:\n{command}", file=sys.stderr)


def _map_command(arguments: Namespace, decisions: Path) -> str:
    """Return the `map` command with this review's inputs and options, to run from any folder."""
    options = [("--column", arguments.column), ("--min-confidence", arguments.min_confidence)]
    options += [("--under", term) for term in arguments.under]
    options += [("--sheet", name) for _, name in arguments.table_choices]
    options += [("--imports", arguments.imports)] * (arguments.imports != "local")
    suffix = ".xlsx" if arguments.table.lower().endswith(".xlsx") else ".csv"
    output = decisions.with_name(f"{file_stem(Path(arguments.table).name)}.mapped{suffix}")
    options += ("--examples", decisions), ("-o", output)
    given = [str(word) for option in options if option[1] is not None for word in option]
    inputs = map(shell_word, [arguments.table, *arguments.ontology])
    return shell_line(["ontorank", "map", *inputs, *given])
