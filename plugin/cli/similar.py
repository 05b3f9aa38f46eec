"""`ontorank similar`, and the inputs of `ontorank train similar`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from ontorank.cli import comparing
from ontorank.cli.output import add_output_options

if TYPE_CHECKING:
    from ontorank.learning.examples import Examples


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ontology", help=comparing.ONTOLOGY_HELP)
    comparing.add_question_options(parser, "term")
    add(
        "--measure",
        metavar="M",
        help="lin (the default), resnik, jiang-conrath, wang, wu-palmer, jaccard, cosine, "
        "google-kl or learned",
    )
    add("--annotations", metavar="GAF", help=comparing.ANNOTATIONS_HELP)
    add(
        "--method",
        choices=("default", "paper"),
        default="default",
        help="paper: one learned number per term, in place of a measure",
    )
    add("--examples", metavar="FILE", help="labelled terms or ordered pairs, for --method paper")
    comparing.add_space_options(parser)
    add_output_options(parser)


def run(arguments: Namespace) -> None:
    from ontorank.similarity.similar import similar, term_matrix

    options = {name: getattr(arguments, name) for name in ("annotations", "method", "examples")}
    links = partial(similar, arguments.ontology, **options)
    matrix = partial(term_matrix, arguments.ontology, **options)
    comparing.answer(arguments, links, matrix, (arguments.examples,))


def add_training_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ontology", help=comparing.ONTOLOGY_HELP)
    parser.add_argument("examples", help=comparing.EXAMPLES_HELP)
    parser.add_argument("--annotations", metavar="GAF", help=comparing.ANNOTATIONS_HELP)
    comparing.add_space_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.similarity.training import term_examples

    return term_examples(comparing.training_space(arguments), arguments.examples)
