"""What `similar` and `genes` share: their options, and the way from those to the output."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OntorankError
from ontorank.cli.inputs import add_input_options, adder
from ontorank.cli.output import check_outputs, emit

if TYPE_CHECKING:
    from ontorank.adapters.links import Links
    from ontorank.adapters.tables.matrix import Matrix
    from ontorank.similarity.terms import TermSpace

ONTOLOGY_HELP = "a file, URL, endpoint or bundled name"
ANNOTATIONS_HELP = "a GAF file, or a table of entity and term"
EXAMPLES_HELP = "a table of pairs with a rating, or of queries with their expected neighbours"

_SPACE_OPTIONS = ("relations", "exclude_evidence", "keep", "information", "imports")


def add_question_options(parser: ArgumentParser, noun: str) -> None:
    add = adder(parser)
    add(
        "names ...",
        f"one: its neighbours; several: all their pairs; none: every {noun}'s neighbours",
        metavar=noun.upper(),
    )
    add("--list FILE", f"read the {noun}s from a file, one a line", type=Path)
    add("--pairs FILE", "a table whose first two columns are the pairs to score")
    add("--top N", f"list each {noun}'s N nearest (default: 10)", type=int)
    add("--matrix", "write a square table, as TSV or with -o as .npy")
    add("--clusters K", f"cut the {noun}s into K clusters, as a table", type=int)
    add("--aspect A", "BP, MF, CC or another OBO namespace (default: all)")
    add("--model FILE", "a model from `ontorank train`, for the measure `learned`")


def add_space_options(parser: ArgumentParser) -> None:
    add = adder(parser, "the hierarchy and the annotations")
    add(
        "--relations LIST ...",
        "the edges to follow, with Wang's weights (default: is_a=0.8,part_of=0.6)",
    )
    add(
        "--exclude-evidence CODES ...",
        "drop the rows with these evidence codes too, such as IEA,IBA",
    )
    add("--keep NOT,ND ...", "keep rows that are dropped by default")
    add(
        "--information {genes,rows,hierarchy}",
        "what information content counts (default: distinct genes, or else the hierarchy)",
        default=None,
    )
    add_input_options(parser)


def training_space(arguments: Namespace) -> TermSpace:
    """Prepare the ontology and the annotations that `train similar` or `train genes` names."""
    from ontorank.similarity.terms import TermSpace

    return TermSpace(arguments.ontology, arguments.annotations, **_space_options(arguments))


def _space_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in _SPACE_OPTIONS if (value := getattr(arguments, name))}


def answer(
    arguments: Namespace,
    links: Callable[..., Links],
    matrix: Callable[..., Matrix],
    other_inputs: tuple[object, ...] = (),
) -> None:
    """Call `links` or `matrix`, whichever the options ask for, and write the result."""
    if arguments.names and arguments.list:
        raise OntorankError("give names or --list, not both")
    names = arguments.list or arguments.names or None
    files = "ontology", "annotations", "list", "pairs", "model"
    inputs = [*(getattr(arguments, name) for name in files), *other_inputs]
    options = _space_options(arguments)
    options |= {name: getattr(arguments, name) for name in ("measure", "aspect", "model")}
    is_matrix = arguments.matrix or any(path.lower().endswith(".npy") for path in arguments.output)
    if arguments.clusters is not None:
        if is_matrix or not all(path.lower().endswith(".tsv") for path in arguments.output):
            raise OntorankError("clusters go to standard output or to a .tsv, without --matrix")
        _check_matrix(arguments, inputs)
        _emit_clusters(matrix(names, **options), arguments.clusters, arguments.output)
    elif is_matrix:
        _check_matrix(arguments, inputs)
        _emit_matrix(matrix(names, **options), arguments.output)
    else:
        check_outputs(arguments, inputs, arguments.ontology)
        found = links(names, pairs=arguments.pairs, top=arguments.top, **options)
        emit(found, arguments, arguments.ontology)


def _check_matrix(arguments: Namespace, inputs: list[object]) -> None:
    from ontorank.adapters.tables.matrix import check_matrix_path
    from ontorank.adapters.writers.overwriting import check_output

    if arguments.pairs or arguments.into or arguments.top is not None:
        raise OntorankError("a matrix or clusters cannot be combined with --pairs, --top or --into")
    for path in arguments.output:
        check_matrix_path(path)
        check_output(Path(path), inputs)


def _emit_matrix(matrix: Matrix, paths: list[str]) -> None:
    for path in paths:
        matrix.write(path)
    sys.stdout.buffer.writelines(matrix.row_names() if paths else matrix.tsv())


def _emit_clusters(matrix: Matrix, count: int, paths: list[str]) -> None:
    from ontorank.adapters.runtime.files import atomic_write
    from ontorank.similarity.clustering import clusters

    table = b"".join(matrix.row_names(clusters(matrix.scores, count)))
    for path in paths:
        with atomic_write(path) as stream:
            stream.write(table)
    if not paths:
        sys.stdout.buffer.write(table)
