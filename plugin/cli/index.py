"""`ontorank index`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ontorank.adapters.errors import OntorankError, OutputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="text, JSON Lines or CSV, or a folder of them")
    add("--field", metavar="NAME", help="the field or column to read (default: text, or else all)")
    add(
        "--images",
        action="append",
        metavar="DIR",
        help="instead of a corpus, save the visual models of these pictures; may repeat",
    )
    add("-o", "--output", required=True, metavar="FILE", help="for --corpus, or --images, later")


def run(arguments: Namespace) -> None:
    if bool(arguments.corpus) == bool(arguments.images):
        raise OntorankError("give either a corpus or --images")
    _spare_inputs(Path(arguments.output), arguments.corpus or arguments.images)
    if arguments.corpus:
        from ontorank.adapters.evidence.index import save_index

        save_index(arguments.corpus, arguments.output, arguments.field)
    else:
        from ontorank.relatedness.visual import visual_models

        visual_models(arguments.images).save(arguments.output)


def _spare_inputs(output: Path, inputs: list[str]) -> None:
    from ontorank.adapters.evidence.index import is_index
    from ontorank.adapters.writers.targets import check_output

    check_output(output, inputs)
    if output.exists() and not is_index(output) and output.suffix != ".npz":
        for source in map(Path, inputs):
            if output.resolve().is_relative_to(source.resolve()):
                raise OutputError(f"{output}: is part of the input; choose another name")
