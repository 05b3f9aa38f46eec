"""`ontorank explain`: the evidence for and against one pair of entities."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ontorank.cli import align
from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    align.add_task_arguments(parser)
    add = adder(parser)
    add("term", "an entity of either ontology: an IRI, a CURIE or a label")
    add("[other]", "one of the other ontology (default: its partner or best candidate)")
    add("--examples MAPPINGS", "accepted and rejected mappings, as for `align`")
    align.add_ranking_arguments(parser)
    add("--json", "print one JSON object")


def run(arguments: Namespace) -> None:
    options = align.task_options(arguments) | align.ranking_options(arguments)
    from ontorank.alignment.review.explanation import explain

    found = explain(
        term=arguments.term, other=arguments.other, examples=arguments.examples, **options
    )
    print(json.dumps(asdict(found), indent=2) if arguments.json else found)
