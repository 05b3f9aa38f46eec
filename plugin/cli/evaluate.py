"""`ontorank evaluate`."""

import json
import sys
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
    add("--partial", "count a mapping only if the reference speaks of it or of one of its entities")
    add("--differences", "list the mappings that only one of the two has, instead of measures")
    add("--json", "print one JSON object")


def run(arguments: Namespace) -> None:
    from ontorank.evaluation.evaluate import evaluate

    if arguments.differences:
        _print_differences(arguments)
        return
    measures = evaluate(
        arguments.result,
        arguments.reference,
        task=arguments.task,
        cutoffs=arguments.at,
        scale=arguments.scale,
        drop_individuals=arguments.drop_individuals,
        partial=arguments.partial,
    )
    if arguments.json:
        print(json.dumps({name: None if isnan(x) else x for name, x in measures.items()}, indent=2))
        return
    for name, value in measures.items():
        shown = f"{value:.4f}" if isinstance(value, float) else value
        heading = f"{name:<11}" if sys.stdout.isatty() else f"{name}\t"
        print(f"{heading}{'undefined' if isnan(value) else shown}")


def _print_differences(arguments: Namespace) -> None:
    from ontorank.adapters.tables.escaping import cell
    from ontorank.evaluation.evaluate import differences

    sides = differences(
        arguments.result, arguments.reference, arguments.drop_individuals, arguments.partial
    )
    header = "subject_id", "object_id", "only_in", "subject_label", "object_label", "confidence"
    rows = []
    for side, links in zip(("result", "reference"), sides, strict=True):
        for link in links:
            labels = link.subject_label, link.object_label
            score = None if isnan(link.score) else link.score
            rows.append((link.subject, link.object, side, *labels, score))
    rows.sort(key=lambda row: row[:2])  # A wrong partner then stands beside the right one.
    if arguments.json:
        found = [dict(zip(header, row, strict=True)) for row in rows]
        print(json.dumps({"differences": found}, indent=2))
        return
    for row in header, *rows:
        print(*(cell("" if value is None else str(value)) for value in row), sep="\t")


def _cutoffs(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and int(word) > 0 for word in words):
        raise ArgumentTypeError("give whole numbers from 1 up, such as 1,5,10")
    return tuple(map(int, words))
