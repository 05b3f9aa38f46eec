"""`ontorank train JOB`: the job's module makes the examples, and the learner does the rest."""

import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.runtime.progress import working
from ontorank.cli.cluster import add_cluster_option
from ontorank.cli.inputs import (
    add_dimensions_option,
    add_input_options,
    add_table_options,
    adder,
    load_inputs,
)

# Each has a module here with `add_training_arguments(parser)` and `training_examples(arguments)`.
JOBS = {
    "align": "a matcher, from accepted and rejected mappings",
    "similar": "a measure of term similarity, from rated pairs or expected neighbours",
    "genes": "a measure of gene similarity, from rated pairs",
    "relate": "a measure of relatedness, from rated pairs",
}
_COSTS = [10.0, 100.0, 1000.0, 10000.0]
_EPSILONS = [0.0, 0.1]


def add_arguments(parser: ArgumentParser) -> None:
    jobs = parser.add_subparsers(title="jobs", dest="job", metavar="JOB", required=True)
    for name, summary in JOBS.items():
        job = jobs.add_parser(name, help=summary, description=f"Train {summary}.")
        import_module(f"ontorank.cli.{name}").add_training_arguments(job)
        _add_learner_options(job)
    summary = "the paper's f, for `similar` or `align` with `--method paper`"
    paper = jobs.add_parser("paper", help=summary, description=f"Train {summary}.")
    add = adder(paper)
    add("source", "an ontology: a file, URL, endpoint or bundled name")
    add("[target]", "a second one, for `align`")
    kinds = "labelled terms, ordered pairs or mappings (default: labels from the hierarchy)"
    add("--examples FILE", kinds)
    add_dimensions_option(paper)
    add_input_options(paper)
    _add_learner_options(paper, for_paper=True)


def _add_learner_options(parser: ArgumentParser, for_paper: bool = False) -> None:
    add = adder(parser)
    add("-o --output MODEL", "the file to write", required=True)
    add("--json", "print the report as JSON")
    add_cluster_option(parser)
    add_table_options(parser)
    add = adder(parser, "the learner")
    kernel, loss = ("gaussian", "two-sided") if for_paper else ("linear", "one-sided")
    kernels = "linear", "gaussian", "polynomial", *["heat"] * for_paper
    add("--kernel", f"(default: {kernel})", choices=kernels, default=kernel)
    add("--C -C LIST", "costs to try (default: 10,100,1000,10000)", type=_numbers)
    residuals = "free residuals to try, as shares of the labels' range (default: 0,0.1)"
    add("--epsilon LIST", residuals, type=_numbers)
    sides = f"two-sided also charges for too wide a gap (default: {loss})"
    add("--loss {one-sided,two-sided}", sides, default=loss)
    add("--gamma", "the kernel's scale (default: from the data)", type=float)
    add("--degree", "of the polynomial (default: 3)", type=int, default=3)
    add("--folds", "of cross-validation; 0 for none (default: 5)", type=int, default=5)


def run(arguments: Namespace) -> None:
    from ontorank.adapters.writers.overwriting import check_output
    from ontorank.learning.model_file import is_model_file

    _check_options(arguments)
    refusal = "exists and is not a model, so it is left alone"
    check_output(Path(arguments.output), (), is_model_file, refusal)
    model = _train(arguments)
    model.save(arguments.output)
    report = {"job": model.job, "trained_on": model.trained_on, **model.training}
    if arguments.json:
        print(json.dumps(report | {"held_out": model.held_out}))
        return
    print(f"Trained on {model.trained_on}: {report['rows']:,} rows")
    print("Kernel {kernel}, {0} loss, C = {C:g}, ε = {epsilon:g}".format(arguments.loss, **report))
    if figures := dict(model.held_out):
        print(f"Held out, over {figures.pop('folds')} folds:")
    for name, value in figures.items():
        print(f"  {name.replace('_', ' '):<20}{value:7.3f}")
    method = " --method paper" * (arguments.job == "paper")
    print(f"Use it with: ontorank {model.job} ...{method} --model {arguments.output}")


def _train(arguments: Namespace) -> Any:
    """Return the trained model: a `PaperModel` for the job `paper`, and otherwise a `Model`."""
    from ontorank.learning.solver.kernels import KernelChoice
    from ontorank.learning.training import train

    kernel = KernelChoice(arguments.kernel, arguments.gamma, arguments.degree)
    options: dict[str, Any] = {"C": _COSTS, "epsilon": _EPSILONS} if arguments.folds else {}
    learn: Callable[..., Any]
    if arguments.job == "paper":
        from ontorank.paper.examples import paper_examples
        from ontorank.paper.graph import Graph
        from ontorank.paper.model import train_paper

        graph = Graph(*load_inputs(arguments, *filter(None, [arguments.source, arguments.target])))
        labels = paper_examples(graph, arguments.examples, arguments.dimensions)
        learn = partial(train_paper, graph, labels)
        if arguments.dimensions > 1:
            options = {}  # Held-out accuracy favours a loose fit, which blurs the neighbours.
    else:
        examples = import_module(f"ontorank.cli.{arguments.job}").training_examples(arguments)
        learn = partial(train, examples)
        if examples.is_binary and arguments.loss == "one-sided":
            options["epsilon"] = 0.0  # With one margin throughout, ε only acts as another C would.
    options |= {name: given for name in ("C", "epsilon") if (given := getattr(arguments, name))}
    with working("training"):
        is_two_sided = arguments.loss == "two-sided"
        return learn(two_sided=is_two_sided, kernel=kernel, folds=arguments.folds, **options)


def _numbers(text: str) -> list[float]:
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of numbers such as 0.1,1,10") from None
    if not all(0 <= value < math.inf for value in values):
        raise ArgumentTypeError(f"{text!r} holds a negative or infinite number")
    return values


def _check_options(arguments: Namespace) -> None:
    if arguments.folds < 0 or arguments.folds == 1:
        raise OntorankError("--folds must be 2 or more, or 0 for no cross-validation")
    if not arguments.folds and max(len(arguments.C or ()), len(arguments.epsilon or ())) > 1:
        raise OntorankError("choosing among several values of C or ε takes --folds 2 or more")
    if arguments.degree < 1 or not (arguments.gamma is None or 0 < arguments.gamma < math.inf):
        raise OntorankError("--degree and --gamma must be positive")
    if arguments.gamma and arguments.kernel in ("linear", "heat"):
        raise OntorankError(f"the {arguments.kernel} kernel has no gamma")
