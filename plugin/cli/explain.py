"""`ontorank explain`: the evidence for and against one pair of entities."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ontorank.cli.align import (
    add_ranking_arguments,
    add_task_arguments,
    ranking_options,
    task_options,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    parser.add_argument("term", help="an entity of either ontology: an IRI, a CURIE or a label")
    parser.add_argument(
        "other",
        nargs="?",
        help="one of the other ontology (default: its partner or best candidate)",
    )
    parser.add_argument(
        "--examples", metavar="MAPPINGS", help="accepted and rejected mappings, as for `align`"
    )
    add_ranking_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> None:
    options = task_options(arguments) | ranking_options(arguments)
    from ontorank.alignment.review.explanation import explain

    found = explain(
        term=arguments.term, other=arguments.other, examples=arguments.examples, **options
    )
    print(json.dumps(asdict(found), indent=2) if arguments.json else found)
