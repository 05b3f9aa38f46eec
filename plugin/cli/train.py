"""`ontorank train JOB`: the job's module makes the examples, and the learner does the rest."""

from __future__ import annotations

import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.runtime.progress import working
from ontorank.cli.cluster import add_cluster_option
from ontorank.cli.inputs import add_input_options, load_inputs

if TYPE_CHECKING:
    from ontorank.learning.model import Model
    from ontorank.paper.model import PaperModel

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
    paper.add_argument("source", help="an ontology: a file, URL, endpoint or bundled name")
    paper.add_argument("target", nargs="?", help="a second one, for `align`")
    paper.add_argument(
        "--examples",
        metavar="FILE",
        help="labelled terms, ordered pairs or mappings (default: labels from the hierarchy)",
    )
    add_input_options(paper)
    _add_learner_options(paper, for_paper=True)


def _add_learner_options(parser: ArgumentParser, for_paper: bool = False) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_cluster_option(parser)
    group = parser.add_argument_group("the learner")
    group.add_argument(
        "--kernel",
        choices=("linear", "gaussian", "polynomial", *["heat"] * for_paper),
        default="gaussian" if for_paper else "linear",
        help="(default: %(default)s)",
    )
    group.add_argument(
        "--C", "-C", type=_numbers, metavar="LIST", help="costs to try (default: 10,100,1000,10000)"
    )
    group.add_argument(
        "--epsilon",
        type=_numbers,
        metavar="LIST",
        help="free residuals to try, as shares of the labels' range (default: 0,0.1)",
    )
    group.add_argument(
        "--loss",
        choices=("one-sided", "two-sided"),
        default="two-sided" if for_paper else "one-sided",
        help="two-sided also charges for too wide a gap (default: %(default)s)",
    )
    group.add_argument("--gamma", type=float, help="the kernel's scale (default: from the data)")
    group.add_argument("--degree", type=int, default=3, help="of the polynomial (default: 3)")
    group.add_argument(
        "--folds", type=int, default=5, help="of cross-validation; 0 for none (default: 5)"
    )


def run(arguments: Namespace) -> None:
    _check_options(arguments)
    _check_output(arguments.output)
    model = _train_paper(arguments) if arguments.job == "paper" else _train(arguments)
    model.save(arguments.output)
    report = {"job": model.job, "trained_on": model.trained_on, **model.training}
    if arguments.json:
        print(json.dumps(report | {"held_out": model.held_out}))
    else:
        print(*_report_lines(model, report, arguments), sep="\n")


def _train(arguments: Namespace) -> Model:
    from ontorank.learning.training import train

    examples = import_module(f"ontorank.cli.{arguments.job}").training_examples(arguments)
    # With one margin throughout, a one-sided ε only does what another C would.
    is_idle = examples.is_binary and arguments.loss == "one-sided"
    with working("training"):
        return train(examples, **_learner_options(arguments, [0.0] if is_idle else _EPSILONS))


def _train_paper(arguments: Namespace) -> PaperModel:
    from ontorank.paper.examples import paper_examples
    from ontorank.paper.graph import Graph
    from ontorank.paper.training import train_paper

    graph = Graph(*load_inputs(arguments, *filter(None, [arguments.source, arguments.target])))
    examples = paper_examples(graph, arguments.examples)
    with working("training"):
        return train_paper(graph, examples, **_learner_options(arguments, _EPSILONS))


def _learner_options(arguments: Namespace, epsilons: list[float]) -> dict[str, Any]:
    from ontorank.learning.solver.kernels import KernelChoice

    kernel = KernelChoice(arguments.kernel, arguments.gamma, arguments.degree)
    options = {"kernel": kernel, "folds": arguments.folds}
    if arguments.folds:
        options |= {"C": _COSTS, "epsilon": epsilons}
    given = {"C": arguments.C, "epsilon": arguments.epsilon}
    options |= {name: values for name, values in given.items() if values}
    return options | {"two_sided": arguments.loss == "two-sided"}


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


def _check_output(output: str) -> None:
    """Before the work. Only a model may be replaced, so a slip cannot cost an input."""
    from ontorank.adapters.writers.overwriting import check_output
    from ontorank.learning.model_file import is_model_file

    check_output(Path(output), (), is_model_file, "exists and is not a model, so it is left alone")


def _report_lines(
    model: Model | PaperModel, report: dict[str, Any], arguments: Namespace
) -> Iterator[str]:
    yield f"Trained on {model.trained_on}: {report['rows']:,} rows"
    yield "Kernel {kernel}, {loss} loss, C = {C:g}, ε = {epsilon:g}".format(
        **report, loss=arguments.loss
    )
    if figures := dict(model.held_out):
        yield f"Held out, over {figures.pop('folds')} folds:"
        yield from (
            f"  {name.replace('_', ' '):<20}{value:7.3f}" for name, value in figures.items()
        )
    method = " --method paper" * (arguments.job == "paper")
    yield f"Use it with: ontorank {model.job} ...{method} --model {arguments.output}"
