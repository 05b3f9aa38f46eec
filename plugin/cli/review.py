"""`ontorank review`: accept and reject an alignment's mappings on a local web page."""

import re
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from threading import Thread

from ontorank.cli import align
from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    align.add_task_arguments(parser)
    add = adder(parser)
    add(
        "--decisions FILE",
        "the SSSOM file to go on from and add to (default: SOURCE-TARGET.decisions.sssom.tsv)",
    )
    align.add_ranking_arguments(parser)
    add("--port", "on 127.0.0.1 (default: a free one)", type=int, default=0)
    add("--no-browser", "only print the page's address")


def run(arguments: Namespace) -> None:
    from ontorank.adapters.mappings.decision_file import DecisionFile
    from ontorank.adapters.writers.overwriting import check_output
    from ontorank.alignment.aligner import rank
    from ontorank.alignment.review.session import Review
    from ontorank.reports.page import short_name
    from ontorank.web.review_routes import MAX_REQUEST_BYTES, review_routes
    from ontorank.web.server import Server

    options = align.task_options(arguments) | align.ranking_options(arguments)
    stems = (_stem(short_name(options[side])) for side in ("source", "target"))
    file = DecisionFile(arguments.decisions or f"{'-'.join(stems)}.decisions.sssom.tsv")
    check_output(file.path, [arguments.source, arguments.target, *arguments.background])
    review = Review(rank(**options, examples=file.path if len(file.read()) else None), file)
    with Server(review_routes(review), max_bytes=MAX_REQUEST_BYTES, port=arguments.port) as server:
        print(f"Review at {server.url}/ until Ctrl-C", file=sys.stderr)
        print(f"Decisions go to {file.path}", file=sys.stderr, flush=True)
        if not arguments.no_browser:
            # A browser in the terminal would not return until it is closed.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.wait()
    if decided := len(review.ranking.decisions):
        advice = f"`ontorank align` applies them with --examples {file.path}"
        print(f"\n{decided:,} decisions are saved; {advice}", file=sys.stderr)


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", re.sub(r"(?<=.)\.\w+(\.gz|\.xz|\.bz2)?$", "", name))[:80]
