"""`ontorank explain` for a column: the evidence for and against one text's term."""

import json
from argparse import ArgumentParser, Namespace

from ontorank.cli.inputs import adder
from ontorank.cli.map import add_column_arguments, opened_column


def add_arguments(parser: ArgumentParser) -> None:
    add_column_arguments(parser)
    add = adder(parser)
    add("text", "a text of the column, or any other")
    add("[term]", "an identifier or a label (default: the text's likeliest term)")
    add("--json", "print one JSON object")


def run(arguments: Namespace) -> None:
    # argparse gives the last word to `text`, and all before it to the ontologies.
    if len(arguments.ontology) > 1 and not _is_source(arguments.ontology[-1]):
        arguments.text, arguments.term = arguments.ontology.pop(), arguments.text
    with opened_column(arguments) as (ranker, _, _):
        from ontorank.term_mapping.explanation import explained

        found = explained(ranker, arguments.text.strip(), arguments.term, arguments.min_confidence)
    print(json.dumps(found.as_json(), indent=2) if arguments.json else found)


def _is_source(word: str) -> bool:
    from ontorank.adapters.readers.locations import is_file, is_web_url, local_path

    return is_web_url(word) or ((path := local_path(word)) is not None and is_file(path))
