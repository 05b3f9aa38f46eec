"""`ontorank melt`: the aligner as MELT calls a command, with the Alignment format as its output."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from ontorank.cli.inputs import add_input_options, adder, load_inputs


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("source", "MELT's ${source}")
    add("target", "MELT's ${target}")
    add("[known]", "MELT's ${inputAlignment}: mappings to start from")
    add_input_options(parser)


def run(arguments: Namespace) -> None:
    source, target = load_inputs(arguments, arguments.source, arguments.target)
    from ontorank.adapters.readers.locations import local_path
    from ontorank.web.melt import fetch, match

    with TemporaryDirectory(prefix="ontorank-") as folder:
        known = arguments.known or None
        known = known and (local_path(known) or fetch(known, Path(folder, "inputAlignment")))
        sys.stdout.buffer.write(match(source, target, known))
