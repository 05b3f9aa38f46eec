"""The options of every command that reads an ontology."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontorank.adapters.ontology import Ontology


def add_input_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading ontologies")
    group.add_argument(
        "--imports",
        choices=("local", "network", "none"),
        default="local",
        help="where to look for owl:imports (default: local, the catalogue and files beside it)",
    )


def load_inputs(arguments: Namespace, *sources: str, **options: Any) -> list[Ontology]:
    """`options` are those of `load_all`."""
    from ontorank.adapters.readers.load import load_all

    return load_all(sources, imports=arguments.imports, **options)
