"""`ontorank genes`, and the inputs of `ontorank train genes`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from ontorank.cli import comparing
from ontorank.cli.inputs import adder
from ontorank.cli.output import add_output_options

if TYPE_CHECKING:
    from ontorank.learning.examples import Examples


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", comparing.ONTOLOGY_HELP)
    add("annotations", comparing.ANNOTATIONS_HELP)
    comparing.add_question_options(parser, "gene")
    add(
        "--measure M",
        "bma (best-match average), max, simgic or learned (default: learned for a genome in "
        "all three aspects of GO, otherwise bma)",
    )
    add("--term-measure M", "what bma and max compare terms by (default: lin)")
    comparing.add_space_options(parser)
    add_output_options(parser)


def run(arguments: Namespace) -> None:
    from ontorank.similarity.genes.compare import gene_matrix, genes

    files = arguments.ontology, arguments.annotations
    links = partial(genes, *files, term_measure=arguments.term_measure)
    matrix = partial(gene_matrix, *files, term_measure=arguments.term_measure)
    comparing.answer(arguments, links, matrix)


def add_training_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", comparing.ONTOLOGY_HELP)
    add("annotations", comparing.ANNOTATIONS_HELP)
    add("examples", comparing.EXAMPLES_HELP)
    add("--aspect A", "BP, MF, CC or another OBO namespace")
    comparing.add_space_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.similarity.training import gene_examples

    return gene_examples(comparing.training_space(arguments), arguments.examples, arguments.aspect)
