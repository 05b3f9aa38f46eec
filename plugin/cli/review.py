"""`ontorank review`: accept and reject an alignment's mappings on a local web page."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ontorank.adapters.errors import InputError
from ontorank.cli.align import (
    add_ranking_arguments,
    add_task_arguments,
    ranking_options,
    task_options,
)
from ontorank.cli.inputs import adder
from ontorank.cli.reviewing import (
    SUFFIX,
    add_page_options,
    file_stem,
    serve,
    shell_line,
    shell_word,
)

if TYPE_CHECKING:
    from ontorank.adapters.mappings.decision_file import DecisionFile
    from ontorank.adapters.ontology import Ontology


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add = adder(parser)
    add("--decisions FILE", f"the SSSOM file to go on from (default: SOURCE-TARGET{SUFFIX})")
    add_ranking_arguments(parser)
    add_page_options(parser)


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
