"""`ontorank evaluate`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from math import isnan


def add_arguments(parser: ArgumentParser) -> None:
    formats = "SSSOM, the Alignment format, triples, or a table of pairs"
    parser.add_argument("result", metavar="RESULT", help=formats)
    parser.add_argument("reference", metavar="REFERENCE", help="in any of the same formats")
    parser.add_argument(
        "--task",
        choices=("mappings", "rankings", "ratings"),
        help="F1; P@N, Hits@N, MRR and NDCG; or correlations and Compat (default: by the content)",
    )
    parser.add_argument(
        "--at",
        type=_cutoffs,
        default="1,3,5,10",
        metavar="N,N",
        help="the ranks at which rankings are scored (default: %(default)s)",
    )
    parser.add_argument(
        "--scale",
        type=float,
        metavar="TOP",
        help="the top of the rating scale, for Compat (default: the nearest usual one)",
    )
    parser.add_argument(
        "--drop-individuals",
        nargs=2,
        default=(),
        metavar=("SOURCE", "TARGET"),
        help="leave out mappings of these ontologies' individuals, as the Conference track does",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> None:
    from ontorank.evaluation.evaluate import evaluate

    measures = evaluate(
        arguments.result,
        arguments.reference,
        task=arguments.task,
        cutoffs=arguments.at,
        scale=arguments.scale,
        drop_individuals=arguments.drop_individuals,
    )
    if arguments.json:
        print(json.dumps({name: None if isnan(x) else x for name, x in measures.items()}, indent=2))
        return
    for name, value in measures.items():
        shown = (
            "undefined" if isnan(value) else f"{value:.4f}" if isinstance(value, float) else value
        )
        print(f"{name:<9}\t{shown}")


def _cutoffs(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and int(word) > 0 for word in words):
        raise ArgumentTypeError("give whole numbers from 1 up, such as 1,5,10")
    return tuple(map(int, words))
