"""`ontorank reduce`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ontorank.cli import comparing
from ontorank.cli.inputs import adder
from ontorank.cli.output import show


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", comparing.ONTOLOGY_HELP)
    add("table", "terms with their p-values, as an enrichment tool saves them, or a list of terms")
    add(
        "--similarity S",
        "how similar a term must be to its representative; lower gives fewer groups (default: 0.7)",
        type=float,
        default=0.7,
    )
    add("--measure M", "a measure of `similar`, but not resnik (default: lin)", default="lin")
    add("--annotations GAF", "count information content from these annotations")
    add(
        "-o --output FILE ...",
        "the rows as .tsv, .csv or .xlsx, a page as .html, or figures as .svg",
    )
    add("--force", "let -o replace a file that is not an unedited result of ontorank")
    comparing.add_space_options(parser, "is_a=0.8,part_of=0.6,any_regulates=0.6")


def run(arguments: Namespace) -> None:
    from ontorank.adapters.writers.earlier_results import check_result_path
    from ontorank.similarity.reduction.reduce import reduce
    from ontorank.similarity.reduction.result import check_reduction_path

    inputs = arguments.ontology, arguments.table, arguments.annotations
    for path in arguments.output:
        check_reduction_path(path)
        check_result_path(Path(path), inputs, arguments.force)
    reduction = reduce(
        arguments.ontology,
        arguments.table,
        similarity=arguments.similarity,
        measure=arguments.measure,
        annotations=arguments.annotations,
        **comparing.space_options(arguments),
    )
    for path in arguments.output:
        reduction.write(path, force=arguments.force)
    if not arguments.output and sys.stdout.isatty():
        show(reduction.terminal_lines)
    elif not arguments.output:
        sys.stdout.buffer.writelines(reduction.content())
    elif sys.stderr.isatty():
        where = ", ".join(arguments.output)
        print(f"ontorank: wrote {reduction.summary()} to {where}", file=sys.stderr)
