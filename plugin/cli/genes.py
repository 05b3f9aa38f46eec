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
        "--profile TERM",
        "rank the genes or diseases for these terms, or for a file of them",
        nargs="+",
    )
    add("--profiles FILE", "the same for each profile of a table of names and terms, or a GMT file")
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
    profile = comparing.names_or_file(arguments.profile)
    options = {name: getattr(arguments, name) for name in ("term_measure", "profiles")}
    links = partial(genes, *files, profile=profile, **options)
    matrix = partial(gene_matrix, *files, profile=profile, **options)
    comparing.answer(arguments, links, matrix, (profile, arguments.profiles))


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
