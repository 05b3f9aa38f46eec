"""Find the command, run it, and end every failure with one line and an exit status."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from ontorank.adapters.errors import OntorankError, OntorankWarning
from ontorank.adapters.runtime.process import tune_interpreter, tune_numpy
from ontorank.adapters.runtime.progress import line_cleared
from ontorank.adapters.tables.choices import choosing
from ontorank.adapters.version import VERSION
from ontorank.cli.cluster import add_cluster_option, on_cluster
from ontorank.cli.ending import standard_streams, stopping_cleanly
from ontorank.cli.inputs import add_table_options, names_a_column

# Each is a module of this package, with `add_arguments(parser)` and `run(arguments)`.
COMMANDS = {
    "align": "map the entities of one ontology to those of another",
    "map": "find the term of an ontology for each text in a column",
    "check": "find obsolete terms, contradictions and unlikely rows in mappings",
    "similar": "score or rank similar terms within an ontology",
    "genes": "score or rank genes by their annotations",
    "reduce": "group the redundant terms of an enrichment result",
    "relate": "score how related concepts are, from text and pictures",
    "index": "index a corpus for `relate`",
    "explain": "say why two entities, or a text and a term, were mapped or were not",
    "train": "fit a model to your own examples",
    "evaluate": "score a result against a reference",
    "info": "say what an ontology holds",
    "review": "accept and reject mappings on a local page",
    "serve": "run the matcher and the SPARQL functions as a web service",
    "melt": "run as a matcher for MELT, the OAEI's harness",
}

_RUN_ON_A_CLUSTER = ("align", "map", "similar", "genes", "relate", "index")
_TAKE_A_COLUMN = ("explain", "review")  # in place of the source ontology
_READ_TABLES = (
    "align",
    "similar",
    "genes",
    "reduce",
    "relate",
    "explain",
    "evaluate",
    "check",
    "review",
    "index",
)

# A shell reports 141 for a command that died of SIGPIPE.
_FAILED, _MISUSED, _PIPE_CLOSED = 1, 2, 141


class _StoreOnce(argparse.Action):
    """Store an option's value, and refuse a second one, which would replace it unnoticed."""

    is_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if option_string and self.is_given and values != getattr(namespace, self.dest):
            parser.error(f"{option_string} is given twice, and takes one value")
        self.is_given = True
        setattr(namespace, self.dest, values)


class _CommandParser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        for name in (None, "store"):
            self.register("action", name, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"ontorank: error: {message} (see `{self.prog} --help`)\n")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        sys.stdout.flush()  # --help may meet a closed pipe too
        super().exit(status, message)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = _CommandParser(prog="ontorank", description=import_module("ontorank").__doc__)
    parser.add_argument("--version", action="version", version=f"ontorank {VERSION}")
    parser.set_defaults(cluster=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:  # the others' imports would only slow the start
            if name in _TAKE_A_COLUMN:
                command.epilog = f"For a column of texts, see `ontorank {name} TABLE.csv --help`."
            is_column = name in _TAKE_A_COLUMN and names_a_column(words[1:])
            module = import_module(f"ontorank.cli.{name}{'_column' * is_column}")
            module.add_arguments(command)
            if name in _RUN_ON_A_CLUSTER:
                add_cluster_option(command)
            if name in _READ_TABLES and not is_column:
                add_table_options(command)
            command.set_defaults(run=module.run)
            if name != "train":  # argparse cannot intermix where there are commands within
                return command.parse_intermixed_args(words[1:], argparse.Namespace(cluster=None))
    return parser.parse_args(words or ["--help"])


def _say(level: str, message: object) -> None:
    with line_cleared(), suppress(OSError):  # a message that nobody reads is no reason to stop
        print(f"ontorank: {level}:", *str(message).split(), file=sys.stderr)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", message)


def main(words: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `words`, run the process's own."""
    if words is not None:
        return _run(words)
    tune_interpreter()
    with stopping_cleanly(), standard_streams():
        return _run(sys.argv[1:], owns_process=True)


def _run(words: Sequence[str], owns_process: bool = False) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", OntorankWarning)
            warnings.showwarning = _show_warning
            arguments = _parse(words)
            if owns_process:
                tune_numpy()
            with on_cluster(arguments.cluster), choosing(getattr(arguments, "table_choices", [])):
                arguments.run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OntorankError as error:
        _say("error", error)
    except MemoryError:
        _say("error", "out of memory")
    except OSError as error:
        _say("error", ": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
    else:
        return 0
    return _FAILED
