"""`ontorank relate`, and the inputs of `ontorank train relate`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OntorankError
from ontorank.cli.inputs import add_input_options, adder
from ontorank.cli.output import add_output_options, check_outputs, emit, show

if TYPE_CHECKING:
    from ontorank.adapters.links import Links
    from ontorank.adapters.ontology import Ontology
    from ontorank.learning.examples import Examples


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add(
        "terms ...",
        "two words or phrases to score, or terms of --ontology to list the --top of",
        metavar="TERM",
    )
    add("--pairs FILE", "a table whose first two columns are the pairs to score")
    add("--top N", "list the N most related concepts (default: 10)", type=int)
    add("--explain", "show each count and distance beside the score")
    add("--model FILE", "a model from `ontorank train relate`")
    add(
        "--method {default,paper}",
        "paper: Google distance and visual KL alone, with nothing learned",
    )
    add = _add_evidence_options(parser)
    add(
        "--images DIR ...",
        "a folder per concept, LabelMe files, or models from `ontorank index`; may repeat",
    )
    add(
        "--visual-weight W",
        "the pictures' share of a score, from 0 to 1 (default: %(default)s)",
        type=float,
        default=0.25,
    )
    add_input_options(parser)
    add_output_options(parser)


def _add_evidence_options(parser: ArgumentParser) -> Any:
    add = adder(parser, "evidence, beside the built-in WordNet")
    add("--ontology O", "the ontology that the terms are from; it is evidence too")
    add("--language TAG", "which of the ontology's names to use (default: en)", default="en")
    add("--corpus C ...", "text, JSON Lines, CSV or ontologies, a folder, or an index; may repeat")
    add("--field NAME", "the corpus's field or column (default: text, or else all)")
    add(
        "--hits SERVICE",
        "ask wikipedia[:LANG], pubmed, europepmc, or Elasticsearch at URL/INDEX?field=NAME",
    )
    add("--embeddings MODEL", "a sentence-transformers model, its folder, or builtin")
    return add


def run(arguments: Namespace) -> None:
    from ontorank.relatedness.relate import relate

    terms, top = arguments.terms, arguments.top
    is_search = arguments.pairs is None and (top is not None or len(terms) != 2)
    if arguments.pairs is not None and (terms or top is not None):
        raise OntorankError("--pairs takes neither terms nor --top")
    if is_search and not arguments.ontology:
        raise OntorankError("give two words (a phrase in quotes), --pairs FILE, or --ontology O")
    if arguments.into and not arguments.ontology:
        raise OntorankError("--into needs --ontology, whose terms the triples join")
    inputs = [arguments.ontology, arguments.pairs, arguments.model]
    check_outputs(
        arguments, inputs + (arguments.corpus or []) + (arguments.images or []), arguments.ontology
    )
    ontology = _ontology(arguments)
    names = ("images", "visual_weight", "model", "method", "explain")
    options = _evidence(arguments) | {name: getattr(arguments, name) for name in names}
    if is_search:
        links = relate(ontology=ontology, terms=terms or None, top=top, **options)
    else:
        pairs = [terms] if terms else arguments.pairs
        links = relate(pairs, ontology=ontology, strict=bool(terms), **options)
    is_shown = sys.stdout.isatty() and not (arguments.output or arguments.into)
    if arguments.explain and is_shown and len(links):
        show(partial(_explained, links))
    else:
        emit(links, arguments, arguments.ontology)


def _explained(links: Links, width: int) -> Iterator[str]:
    """Yield each pair's score, and below it a line for each source of text."""
    from ontorank.adapters.tables.display import aligned_lines, terminal_lines

    sources = [name.removesuffix("_ngd") for name in links.details if name.endswith("_ngd")]
    prefixes = tuple(f"{source}_" for source in sources)
    parts = dict.fromkeys(n.partition("_")[2] for n in links.details if n.startswith(prefixes))
    further = {name: v for name, v in links.details.items() if not name.startswith(prefixes)}
    for row in range(len(links)):
        yield "\n" * (row > 0)
        yield from terminal_lines(replace(links, details=further).take(slice(row, row + 1)), width)
        known = {name: column[row].item() for name, column in links.details.items()}
        columns = {part: [known.get(prefix + part) for prefix in prefixes] for part in parts}
        yield from ("  " + line for line in aligned_lines({"source": sources, **columns}, width))


def add_training_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ratings", "a table of two terms and a rating", metavar="RATINGS")
    _add_evidence_options(parser)
    add_input_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.adapters.tables.pairs import read_rated_pairs
    from ontorank.comparison.names import paired_names
    from ontorank.relatedness.features import rated_examples
    from ontorank.relatedness.relate import Relatedness
    from ontorank.relatedness.scorer import ScorerOptions

    first, second, ratings = read_rated_pairs(arguments.ratings)
    names = paired_names(zip(first, second, strict=True), None)
    options = ScorerOptions(**_evidence(arguments))
    related = Relatedness.of(options, _ontology(arguments), names.values, attrgetter("features"))
    links = related.listed(names)
    return rated_examples(dict(links.details), ratings, Path(arguments.ratings).name)


def _ontology(arguments: Namespace) -> Ontology | None:
    from ontorank.relatedness.relate import load_beside_wordnet

    return (
        load_beside_wordnet(arguments.ontology, arguments.imports) if arguments.ontology else None
    )


def _evidence(arguments: Namespace) -> dict[str, Any]:
    names = ("language", "corpus", "field", "hits", "embeddings")
    return {name: getattr(arguments, name) for name in names}
