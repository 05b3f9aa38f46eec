"""`ontorank review`: accept and reject an alignment's mappings on a local web page."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING

from ontorank.adapters.errors import InputError
from ontorank.cli.align import (
    add_ranking_arguments,
    add_task_arguments,
    ranking_options,
    task_options,
)
from ontorank.cli.inputs import adder

if TYPE_CHECKING:
    from ontorank.adapters.mappings.decision_file import DecisionFile
    from ontorank.adapters.ontology import Ontology
    from ontorank.web.server import Routes

SUFFIX = ".decisions.sssom.tsv"


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add = adder(parser)
    add("--decisions FILE", f"the SSSOM file to go on from (default: SOURCE-TARGET{SUFFIX})")
    add_ranking_arguments(parser)
    add_page_options(parser)


def add_page_options(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("--port PORT", "on 127.0.0.1 (default: a free one)", type=int, default=0)
    add("--no-browser", "only print the page's address")


def run(arguments: Namespace) -> None:
    from ontorank.adapters.writers.overwriting import check_output
    from ontorank.alignment.aligner import rank
    from ontorank.alignment.review.session import Review
    from ontorank.web.review_routes import MAX_REQUEST_BYTES, review_routes

    options = task_options(arguments) | ranking_options(arguments)
    file, note = _decision_file(arguments.decisions, options["source"], options["target"])
    check_output(file.path, [arguments.source, arguments.target, *arguments.background])
    review = Review(rank(**options, examples=file.path if len(file.read()) else None), file)
    aligning = _align_words(arguments)

    def command() -> str:
        path = file.path.absolute()
        stem = re.sub(r"(\.decisions)?(\.sssom)?\.\w+$", "", path.name)
        examples = ["--examples", str(path)] if review.ranking.decisions.has_verdicts else []
        words = [*aligning, *examples, "-o", str(path.with_name(f"{stem}.final.sssom.tsv"))]
        return shell_line(words)

    serve(review_routes(review, command), MAX_REQUEST_BYTES, arguments, f"{file.path}{note}")
    if review.ranking.decisions.has_verdicts:
        print(f"\nThe decisions are saved. To write the mappings:\n{command()}", file=sys.stderr)


def serve(routes: Routes, max_bytes: int, arguments: Namespace, decisions: str) -> None:
    """Show a review's page until Ctrl-C."""
    from ontorank.web.server import Server

    with (
        Server(routes, max_bytes=max_bytes, port=arguments.port, private=True) as server,
        TemporaryDirectory(prefix="ontorank-") as private_folder,
    ):
        print(f"Review at {server.url}/ until Ctrl-C", file=sys.stderr)
        print(f"Decisions go to {decisions}", file=sys.stderr, flush=True)
        if not arguments.no_browser:
            _open_browser(f"{server.url}/", Path(private_folder))
        server.wait()


def shell_line(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shell_word(value: object) -> str:
    """Spell an argument so that it holds in any folder, and shows no password."""
    text = re.sub(r"(?<=://)[^/]*@", "", str(value))
    return str(Path(text).absolute()) if os.path.lexists(text) else text


def _decision_file(
    name: str | None, source: Ontology, target: Ontology
) -> tuple[DecisionFile, str]:
    """Return the file for these ontologies, and a note if the usual name is taken by others."""
    from ontorank.adapters.lookup import UNKNOWN, find_mapped
    from ontorank.adapters.mappings.decision_file import DecisionFile
    from ontorank.reports.page import short_name

    def maps_these(file: DecisionFile) -> bool:
        return bool((find_mapped(file.read(), source, target)[0] != UNKNOWN).all(axis=1).any())

    stem = f"{file_stem(short_name(source))}-{file_stem(short_name(target))}"
    usual = DecisionFile(name or stem + SUFFIX)
    if not len(usual.read()) or maps_these(usual):
        return usual, ""
    if name:
        cause = "maps other ontologies than these two; give --decisions a new name, or leave it out"
        raise InputError(name, cause)
    numbered = map(DecisionFile, sorted(Path().glob(f"{stem}-[0-9]*{SUFFIX}")))
    fresh = (DecisionFile(f"{stem}-{number}{SUFFIX}") for number in count(2))
    file = next(filter(maps_these, numbered), None) or next(f for f in fresh if not len(f.read()))
    return file, f", since {usual.path} maps other ontologies; --decisions names another file"


def file_stem(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", re.sub(r"(?<=.)\.\w+(\.gz|\.xz|\.bz2)?$", "", name))[:80]


def _align_words(arguments: Namespace) -> list[str]:
    """Return the `align` command with this review's inputs and options, to run from any folder."""
    shared = ArgumentParser()
    add_task_arguments(shared)
    add_ranking_arguments(shared)
    words = ["ontorank", "align", shell_word(arguments.source), shell_word(arguments.target)]
    for name, default in vars(shared.parse_args([arguments.source, arguments.target])).items():
        given, option = getattr(arguments, name), f"--{name.replace('_', '-')}"
        spell = shell_word if name in ("background", "embeddings", "model") else str
        if given != default:
            for value in given if isinstance(given, list) else [given]:
                words += [option] if value is True else [option, spell(value)]
    return words


def _open_browser(url: str, folder: Path) -> None:
    """Open the page by way of a private file, since all users can read a browser's arguments."""
    launcher = folder / "review.html"
    launcher.write_text(
        f'<meta http-equiv="refresh" content="0;url={url}"><a href="{url}">Review</a>'
    )
    # A browser in the terminal would not return until it is closed.
    Thread(target=webbrowser.open, args=[launcher.as_uri()], daemon=True).start()
