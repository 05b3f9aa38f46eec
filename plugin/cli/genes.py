"""`ontorank genes`, and the inputs of `ontorank train genes`."""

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
    add("annotations", help=comparing.ANNOTATIONS_HELP)
    comparing.add_question_options(parser, "gene")
    add(
        "--measure",
        metavar="M",
        help="bma (best-match average), max, simgic or learned (default: learned for a genome in "
        "all three aspects of GO, otherwise bma)",
    )
    add("--term-measure", metavar="M", help="what bma and max compare terms by (default: lin)")
    comparing.add_space_options(parser)
    add_output_options(parser)


def run(arguments: Namespace) -> None:
    from ontorank.similarity.genes.compare import gene_matrix, genes

    files = arguments.ontology, arguments.annotations
    links = partial(genes, *files, term_measure=arguments.term_measure)
    matrix = partial(gene_matrix, *files, term_measure=arguments.term_measure)
    comparing.answer(arguments, links, matrix)


def add_training_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ontology", help=comparing.ONTOLOGY_HELP)
    parser.add_argument("annotations", help=comparing.ANNOTATIONS_HELP)
    parser.add_argument("examples", help=comparing.EXAMPLES_HELP)
    parser.add_argument("--aspect", metavar="A", help="BP, MF, CC or another OBO namespace")
    comparing.add_space_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.similarity.training import gene_examples

    return gene_examples(comparing.training_space(arguments), arguments.examples, arguments.aspect)
