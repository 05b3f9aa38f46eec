"""`ontorank similar`, and the inputs of `ontorank train similar`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from ontorank.cli import comparing
from ontorank.cli.inputs import add_dimensions_option, adder
from ontorank.cli.output import add_output_options

if TYPE_CHECKING:
    from ontorank.learning.examples import Examples


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", comparing.ONTOLOGY_HELP)
    comparing.add_question_options(parser, "term")
    add(
        "--measure M",
        "lin (the default), resnik, jiang-conrath, wang, wu-palmer, jaccard, cosine, "
        "google-kl or learned",
    )
    add("--annotations GAF", comparing.ANNOTATIONS_HELP)
    add("--method {default,paper}", "paper: one learned number per term, in place of a measure")
    add("--examples FILE", "labelled terms or ordered pairs, for --method paper")
    add_dimensions_option(parser)
    comparing.add_space_options(parser)
    add_output_options(parser)


def run(arguments: Namespace) -> None:
    from ontorank.similarity.similar import similar, term_matrix

    names = "annotations", "method", "examples", "dimensions"
    options = {name: getattr(arguments, name) for name in names}
    links = partial(similar, arguments.ontology, **options)
    matrix = partial(term_matrix, arguments.ontology, **options)
    comparing.answer(arguments, links, matrix, (arguments.examples,))


def add_training_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", comparing.ONTOLOGY_HELP)
    add("examples", comparing.EXAMPLES_HELP)
    add("--annotations GAF", comparing.ANNOTATIONS_HELP)
    comparing.add_space_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.similarity.training import term_examples

    return term_examples(comparing.training_space(arguments), arguments.examples)
