"""`ontorank index`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ontorank.adapters.errors import OntorankError
from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("corpus ...", "text, JSON Lines, CSV or ontologies, or a folder of them", metavar="CORPUS")
    add("--field NAME", "the field or column to read (default: text, or else all)")
    add(
        "--images DIR ...",
        "instead of a corpus, save the visual models of these pictures; may repeat",
    )
    add("-o --output FILE", "for --corpus, or --images, later", required=True)


def run(arguments: Namespace) -> None:
    from ontorank.adapters.evidence.corpus.index import is_index, save_index
    from ontorank.adapters.evidence.pictures.visual_counts import is_models
    from ontorank.adapters.writers.overwriting import check_output

    if bool(arguments.corpus) == bool(arguments.images):
        raise OntorankError("give either a corpus or --images")
    output, inputs = Path(arguments.output), arguments.corpus or arguments.images
    # An index may have any name, so `-o *.txt` would otherwise take the place of the first text.
    refusal = "exists, and is not from `ontorank index`; choose another name"
    check_output(output, inputs, lambda path: is_index(path) or is_models(path), refusal)
    if arguments.corpus:
        save_index(inputs, output, arguments.field)
    else:
        from ontorank.relatedness.visual.models import visual_models

        visual_models(inputs).save(output)
