"""Where a command's links go: standard output, `-o` and `--into`."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontorank.adapters.links import Links


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", action="append", default=[], metavar="FILE")
    parser.add_argument("--into", metavar="FILE|URL")


def check_outputs(arguments: Namespace, inputs: Iterable[object], source: object = None) -> None:
    pass


def emit(links: Links, arguments: Namespace, source: object = None) -> None:
    from ontorank.adapters.writers.display import terminal_lines
    from ontorank.adapters.writers.tsv import write_tsv

    for path in arguments.output:
        with open(path, "wb") as stream:
            stream.writelines(write_tsv(links))
    if arguments.output:
        return
    if sys.stdout.isatty():
        sys.stdout.writelines(terminal_lines(links, shutil.get_terminal_size().columns))
    else:
        sys.stdout.buffer.writelines(write_tsv(links))
