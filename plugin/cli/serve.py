"""`ontorank serve`: MELT's `POST /match`, and read-only SPARQL with our functions."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from ontorank.adapters.errors import InputError, warn
from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontologies ...", "what /sparql answers from", metavar="ONTOLOGY")
    add("--host HOST", "the address (default: %(default)s)", default="127.0.0.1")
    add("--port PORT", "0 takes a free one (default: %(default)s)", type=int, default=8080)
    largest = "the largest request, with its uploads (default: %(default)s)"
    add("--max-request MB", largest, type=_positive, default=1000)
    longest = "the longest that a query may run (default: %(default)s)"
    add("--timeout SECONDS", longest, type=_positive, default=120)
    add("--allow-files FOLDER ...", "let requests name files within it; may repeat", type=Path)
    add("--allow-urls", "let requests name URLs for the server to fetch")


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise ArgumentTypeError("must be a positive number")
    return float(text)


def run(arguments: Namespace) -> None:
    for folder in arguments.allow_files:
        if not folder.is_dir():
            raise InputError(folder, "not a folder")

    from ontorank.reports.page import short_name
    from ontorank.web.matcher import MatchService
    from ontorank.web.queries import QueryService
    from ontorank.web.query_page import query_page_routes
    from ontorank.web.server import Routes, Server

    queries = QueryService(arguments.ontologies, arguments.timeout)
    with TemporaryDirectory(prefix="ontorank-") as results:
        matcher = MatchService(Path(results), arguments.allow_files, arguments.allow_urls)
        routes: Routes = {
            **query_page_routes(queries, list(map(short_name, arguments.ontologies))),
            ("POST", "/match"): matcher,
            ("GET", "/sparql"): queries,
            ("POST", "/sparql"): queries,
        }
        limit = int(arguments.max_request * 1e6)
        with Server(routes, max_bytes=limit, host=arguments.host, port=arguments.port) as server:
            if not server.is_local:
                warn("anyone who can reach this address can use the server, with no password")
            print(f"Serving {server.url}/match and {server.url}/sparql", file=sys.stderr)
            print(f"Try queries at {server.url}/", file=sys.stderr)
            server.wait()
