"""`ontorank align`, and its part of `ontorank train`."""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OntorankError
from ontorank.cli.inputs import add_dimensions_option, add_input_options, adder, load_inputs
from ontorank.cli.output import add_output_options, check_outputs, emit, set_options

if TYPE_CHECKING:
    from ontorank.adapters.links import Links
    from ontorank.adapters.ontology import Ontology
    from ontorank.learning.examples import Examples


def add_task_arguments(parser: ArgumentParser, needs_target: bool = True) -> None:
    """Add the arguments that aligning, explaining, reviewing and training all take."""
    add = adder(parser)
    add("source", "an ontology: a file, URL, endpoint or bundled name")
    add("target" if needs_target else "[target]", "the ontology to map it to")
    add = adder(parser, "evidence")
    bridging = "bridge the two through this one's synonyms and cross-references; may repeat"
    add("--background ONTOLOGY ...", bridging)
    add("--embeddings MODEL", "add a sentence-transformers model, by name or folder")
    add("--match-imports", "also match entities that come from imports")
    add_input_options(parser)


def task_options(arguments: Namespace, check: Callable[[], None] = lambda: None) -> dict[str, Any]:
    """Load the ontologies, and return the task's arguments as keywords of `align` and `rank`.

    The function `check` is called as soon as the reading has begun.
    """

    def meanwhile() -> None:
        check()
        import_module("ontorank.alignment.aligner").preload()

    names = arguments.source, arguments.target, *arguments.background
    source, target, *background = load_inputs(arguments, *names, meanwhile=meanwhile)
    return {
        "source": source,
        "target": target,
        "background": background,
        "embeddings": arguments.embeddings,
        "match_imports": arguments.match_imports,
    }


def add_ranking_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("--model FILE", "a model from `ontorank train align`")
    add("--min-confidence P", "the least confidence (default: 0.4)", type=float)
    add("--no-repair", "keep mappings that make a class unsatisfiable")
    add = adder(parser, "limits on what is mapped (each may repeat)")
    add("--under TERM ...", "only this term and what lies below it, on each side that has it")
    add("--namespace NAME ...", "only this prefix, IRI beginning or OBO namespace, likewise")
    add("--kind KIND ...", "only class, property, object-property, data-property or individual")


def ranking_options(arguments: Namespace) -> dict[str, Any]:
    return {
        "model": arguments.model,
        "min_confidence": arguments.min_confidence,
        "repair": not arguments.no_repair,
        "under": arguments.under,
        "namespace": arguments.namespace,
        "kind": arguments.kind,
    }


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add = adder(parser)
    add("--top N", "list up to N candidates for each source entity", type=int)
    add("--examples MAPPINGS", "accepted and rejected mappings to keep and learn from")
    add("--update FILE", "bring this SSSOM file up to date in place, or create it")
    add_ranking_arguments(parser)
    add("--subsumptions", "add skos:broadMatch and skos:narrowMatch")
    add("--measure {learned,google-kl}", "google-kl maps by relatedness alone (default: learned)")
    add("--method {default,paper}", "paper ranks candidates by one learned number per vertex")
    add_dimensions_option(parser)
    add_output_options(parser)


def run(arguments: Namespace) -> None:
    inputs = [arguments.source, arguments.target, *arguments.background]
    examples = arguments.examples or arguments.update
    outputs = (Path(name).resolve() for name in arguments.output)
    if arguments.update and Path(arguments.update).resolve() in outputs:
        raise OntorankError("--update writes that file itself, so leave out -o")
    read = [*inputs, examples, arguments.model]
    check = partial(check_outputs, arguments, read, arguments.source)
    if arguments.update:
        check()
    options = _update(arguments) if arguments.update else task_options(arguments, check)
    if arguments.update and not (arguments.output or arguments.into):
        return
    from ontorank.alignment.aligner import align

    if arguments.accepted_only or arguments.update:  # such a set is meant to hold proposals too
        warnings.filterwarnings("ignore", ".*: nobody has judged ")
    links = align(
        **options,
        **ranking_options(arguments),
        top=arguments.top,
        examples=examples,
        subsumptions=arguments.subsumptions,
        measure=arguments.measure,
        method=arguments.method,
        dimensions=arguments.dimensions,
    )
    emit(links, arguments, arguments.source)


def _update(arguments: Namespace) -> dict[str, Any]:
    """Update the mapping set and print the summary. Return `task_options`, for further outputs."""
    from ontorank.alignment.aligner import align
    from ontorank.cli.findings import summary_lines
    from ontorank.curation.update import SetFile

    others = {"--examples": arguments.examples, "--top": arguments.top is not None}
    others |= {"--method": arguments.method != "default", "--dimensions": arguments.dimensions != 1}
    others["--measure"] = arguments.measure != "learned"
    if not (arguments.output or arguments.into):
        others["--accepted-only without -o or --into"] = arguments.accepted_only
        others["--logical without -o or --into"] = arguments.logical
    if given := [name for name, value in others.items() if value]:
        raise OntorankError(f"--update takes no {' and no '.join(given)}")
    file, of_set = SetFile(arguments.update), set_options(arguments)
    options = task_options(arguments)
    keywords = options | ranking_options(arguments) | {"subsumptions": arguments.subsumptions}

    def aligned(source: Ontology, target: Ontology, examples: Links | None) -> Links:
        given: dict[str, Any] = {"source": source, "target": target, "examples": examples}
        return align(**keywords | given)

    summary = file.update(options["source"], options["target"], aligned, of_set)
    print(*summary_lines(arguments.update, summary), sep="\n")
    return options


def add_training_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser, needs_target=False)
    add = adder(parser)
    add("[mappings]", "accepted and rejected mappings: SSSOM or Alignment format")
    add("--complete", "these are all the mappings: any other is wrong")


def training_examples(arguments: Namespace) -> Examples:
    from ontorank.alignment.training.own_model import examples_from

    if arguments.complete and not arguments.mappings:
        raise OntorankError("--complete describes the mappings, which follow the two ontologies")
    names = list(filter(None, [arguments.source, arguments.target]))
    loaded = load_inputs(arguments, *names, *arguments.background)
    examples = examples_from(
        loaded[: len(names)],
        arguments.mappings,
        is_complete=arguments.complete,
        backgrounds=loaded[len(names) :],
        embeddings=arguments.embeddings,
        match_imports=arguments.match_imports,
    )
    origins = [arguments.mappings] if arguments.mappings else names
    return replace(examples, trained_on=" and ".join(Path(name).name for name in origins))
