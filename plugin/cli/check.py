"""`ontorank check`: what is wrong with a mapping set."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections import Counter

from ontorank.adapters.errors import InputError
from ontorank.cli.align import add_task_arguments, task_options
from ontorank.cli.findings import finding_line
from ontorank.cli.inputs import adder


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("mappings", "SSSOM, the Alignment format, triples, or a table of pairs")
    add_task_arguments(parser)
    add("--model FILE", "a model from `ontorank train align`")
    add("--json", "print one JSON object")


def run(arguments: Namespace) -> None:
    options = task_options(arguments)
    from ontorank.curation.check import check

    findings = check(arguments.mappings, model=arguments.model, **options)
    errors = [finding.kind for finding in findings if finding.severity == "error"]
    doubts = [finding.kind for finding in findings if finding.severity == "doubt"]
    if arguments.json:
        rows = [finding._asdict() for finding in findings]
        print(
            json.dumps({"errors": len(errors), "doubts": len(doubts), "findings": rows}, indent=2)
        )
    else:
        for finding in findings:
            print(finding_line(arguments.mappings, finding))
        print(f"Errors: {_tally(errors)}. Doubts: {_tally(doubts)}.", flush=True)
    if errors:
        can_follow = not {"merged", "replaced"}.isdisjoint(errors)
        advice = "; `ontorank align --update` moves SSSOM rows to the new terms" * can_follow
        raise InputError(arguments.mappings, "did not pass the check" + advice)


def _tally(kinds: list[str]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in Counter(kinds).items()) or "none"
