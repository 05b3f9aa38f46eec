"""The options of every command that reads an ontology."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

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


def load_inputs(
    arguments: Namespace, *sources: str, meanwhile: Callable[[], object] | None = None
) -> list[Ontology]:
    """Load the ontologies as the options ask, and call `meanwhile` while they are being read."""
    from ontorank.adapters.readers.load import load_all

    return load_all(sources, imports=arguments.imports, meanwhile=meanwhile)
