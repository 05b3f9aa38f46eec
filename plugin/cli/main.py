"""Find the command, run it, and end every failure with one line and an exit status."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from ontorank.adapters.errors import OntorankError, OntorankWarning
from ontorank.adapters.version import VERSION

# Each is a module of this package, with `add_arguments(parser)` and `run(arguments)`.
COMMANDS = {
    "align": "map the entities of one ontology to those of another",
    "similar": "score or rank similar terms within an ontology",
    "genes": "score or rank genes by their annotations",
    "relate": "score how related concepts are, from text and pictures",
    "index": "index a corpus for `relate`",
    "explain": "say why two entities were mapped, or were not",
    "train": "fit a model to your own examples",
    "evaluate": "score a result against a reference",
    "info": "say what an ontology holds",
    "review": "accept and reject mappings on a local page",
    "serve": "run the matcher and the SPARQL functions as a web service",
}

_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"ontorank: error: {message} (see `{self.prog} --help`)\n")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="ontorank", description=import_module("ontorank").__doc__)
    parser.add_argument("--version", action="version", version=f"ontorank {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:  # the others' imports would only slow the start
            module = import_module(f"ontorank.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words or ["--help"])


def _say(level: str, message: object) -> None:
    print(f"ontorank: {level}:", *str(message).split(), file=sys.stderr)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", message)


def main(words: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", OntorankWarning)
            warnings.showwarning = _show_warning
            arguments = _parse(sys.argv[1:] if words is None else words)
            arguments.run(arguments)
            sys.stdout.flush()
    except OntorankError as error:
        _say("error", error)
        return _FAILED
    except MemoryError:
        _say("error", "out of memory")
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes standard output again on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        _say("error", error)
        return _FAILED
    return 0
