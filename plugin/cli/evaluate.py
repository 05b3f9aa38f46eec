"""`ontorank evaluate`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from math import isnan

from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    formats = "SSSOM, the Alignment format, triples, or a table of pairs"
    add = adder(parser)
    add("result", formats, metavar="RESULT")
    add("reference", "in any of the same formats", metavar="REFERENCE")
    add(
        "--task {mappings,rankings,ratings}",
        "F1; P@N, Hits@N, MRR and NDCG; or correlations and Compat (default: by the content)",
        default=None,
    )
    add(
        "--at N,N",
        "the ranks at which rankings are scored (default: %(default)s)",
        type=_cutoffs,
        default="1,3,5,10",
    )
    add(
        "--scale TOP",
        "the top of the rating scale, for Compat (default: the nearest usual one)",
        type=float,
    )
    add(
        "--drop-individuals",
        "leave out mappings of these ontologies' individuals, as the Conference track does",
        nargs=2,
        default=(),
        metavar=("SOURCE", "TARGET"),
    )
    add("--json", "print one JSON object")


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
