"""`ontorank relate`, and the inputs of `ontorank train relate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OntorankError
from ontorank.cli.inputs import add_input_options, load_inputs
from ontorank.cli.output import add_output_options, check_outputs, emit

if TYPE_CHECKING:
    from ontorank.adapters.ontology import Ontology
    from ontorank.learning.examples import Examples


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "terms",
        nargs="*",
        metavar="TERM",
        help="two words or phrases to score, or terms of --ontology to list the --top of",
    )
    add("--pairs", metavar="FILE", help="a table whose first two columns are the pairs to score")
    add("--top", type=int, metavar="N", help="list the N most related concepts (default: 10)")
    add("--explain", action="store_true", help="show each count and distance beside the score")
    add("--model", metavar="FILE", help="a model from `ontorank train relate`")
    add(
        "--method",
        choices=("default", "paper"),
        default="default",
        help="paper: Google distance and visual KL alone, with nothing learned",
    )
    add = _add_evidence_options(parser)
    add(
        "--images",
        action="append",
        metavar="DIR",
        help="a folder per concept, LabelMe files, or models from `ontorank index`; may repeat",
    )
    add(
        "--visual-weight",
        type=float,
        default=0.25,
        metavar="W",
        help="the pictures' share of a score, from 0 to 1 (default: %(default)s)",
    )
    add_input_options(parser)
    add_output_options(parser)


def _add_evidence_options(parser: ArgumentParser) -> Any:
    add = parser.add_argument_group("evidence, beside the built-in WordNet").add_argument
    add(
        "--ontology", metavar="O", help="the ontology that the terms are from; its text is evidence"
    )
    add(
        "--corpus",
        action="append",
        metavar="C",
        help="text, JSON Lines or CSV, a folder of them, or an index; may repeat",
    )
    add("--field", metavar="NAME", help="the corpus's field or column (default: text, or else all)")
    add(
        "--hits",
        metavar="SERVICE",
        help="ask wikipedia[:LANG], pubmed, europepmc, or Elasticsearch at URL/INDEX?field=NAME",
    )
    add("--embeddings", metavar="MODEL", help="a sentence-transformers model, or its folder")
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
    emit(links, arguments, arguments.ontology)


def add_training_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ratings", metavar="RATINGS", help="a table of two terms and a rating")
    _add_evidence_options(parser)
    add_input_options(parser)


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.adapters.tables.pairs import read_rated_pairs
    from ontorank.relatedness.features import rated_examples
    from ontorank.relatedness.relate import Relatedness
    from ontorank.relatedness.scorer import ScorerOptions

    first, second, ratings = read_rated_pairs(arguments.ratings)
    texts = [text for pair in zip(first, second, strict=True) for text in pair]
    options = ScorerOptions(**_evidence(arguments))
    links = Relatedness.of(options, _ontology(arguments), texts, attrgetter("features")).listed(
        texts
    )
    return rated_examples(dict(links.details), ratings, Path(arguments.ratings).name)


def _ontology(arguments: Namespace) -> Ontology | None:
    return load_inputs(arguments, arguments.ontology)[0] if arguments.ontology else None


def _evidence(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("corpus", "field", "hits", "embeddings")}
