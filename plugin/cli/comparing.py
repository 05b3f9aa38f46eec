"""What `similar` and `genes` share: their options, and the way from those to the output."""

from __future__ import annotations

import os
import re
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

_FILE_NAME = re.compile(r"(?i)[^:]*\.(?:txt|[ct]sv|xlsx|gz)|/dev/.+")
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
    add("--against FILE", f"a second list to compare the first with: a file, or {noun}s", nargs="+")
    add("--sets FILE", f"compare sets of {noun}s: a GMT file, or a table of set and member")
    add(
        "--combine {bma,max}",
        "one score for two lists or sets (for sets, bma is the default)",
        default=None,
    )
    add("--top N", f"list each {noun}'s N nearest (default: 10)", type=int)
    add("--matrix", "write a table of rows and columns, as TSV or with -o as .csv, .xlsx or .npy")
    add("--clusters K", f"cut the {noun}s into K clusters, as a table or a page", type=int)
    add(
        "--aspect A",
        "BP, MF, CC, an OBO namespace, HPO's P, I, C, M or H, or a term (default: all)",
    )
    add("--model FILE", "a model from `ontorank train`, for the measure `learned`")


def add_space_options(parser: ArgumentParser, relations: str = "is_a=0.8,part_of=0.6") -> None:
    add = adder(parser, "the hierarchy and the annotations")
    add(
        "--relations LIST ...",
        f"the edges to follow, with Wang's weights (default: {relations})",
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

    return TermSpace(arguments.ontology, arguments.annotations, **space_options(arguments))


def space_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in _SPACE_OPTIONS if (value := getattr(arguments, name))}


def names_or_file(words: list[str] | None) -> list[str] | Path | None:
    """Take a single word for a file if there is such a file, or if it is named like one."""
    if not words or len(words) > 1:
        return words
    is_file = os.path.isfile(words[0])  # noqa: PTH113 - Path's raises on a long label
    return Path(words[0]) if is_file or _FILE_NAME.fullmatch(words[0]) else words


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
    files = "ontology", "annotations", "list", "pairs", "sets", "model"
    against = names_or_file(arguments.against)
    inputs = [*(getattr(arguments, name) for name in files), against, *other_inputs]
    options = space_options(arguments)
    shared = "measure", "aspect", "model", "sets", "combine"
    options |= {name: getattr(arguments, name) for name in shared} | {"against": against}
    is_matrix = arguments.matrix or any(path.lower().endswith(".npy") for path in arguments.output)
    if arguments.clusters is not None:
        if is_matrix:
            raise OntorankError(
                "clusters go to standard output, a table or a page, without --matrix"
            )
        _check_matrix(arguments, inputs)
        _emit_clusters(matrix(names, **options), arguments)
    elif is_matrix:
        _check_matrix(arguments, inputs)
        _emit_matrix(matrix(names, **options), arguments)
    else:
        check_outputs(arguments, inputs, arguments.ontology)
        found = links(names, pairs=arguments.pairs, top=arguments.top, **options)
        emit(found, arguments, arguments.ontology)


def _check_matrix(arguments: Namespace, inputs: list[object]) -> None:
    from ontorank.adapters.tables.matrix import check_matrix_path
    from ontorank.adapters.writers.earlier_results import check_result_path

    if arguments.pairs or arguments.into or arguments.top is not None:
        raise OntorankError("a matrix or clusters cannot be combined with --pairs, --top or --into")
    for path in arguments.output:
        if arguments.clusters is None or not path.lower().endswith(".html"):
            check_matrix_path(path)
        check_result_path(Path(path), inputs, arguments.force)


def _emit_matrix(matrix: Matrix, arguments: Namespace) -> None:
    for path in arguments.output:
        matrix.write(path, force=arguments.force)
    sys.stdout.buffer.writelines(matrix.row_names() if arguments.output else matrix.content())


def _emit_clusters(matrix: Matrix, arguments: Namespace) -> None:
    from ontorank.adapters.writers.earlier_results import write_result
    from ontorank.similarity.clustering import clusters

    if matrix.ids != matrix.column_ids:
        raise OntorankError("clusters are made within one list, not of two lists or of profiles")
    numbers = clusters(matrix.scores, arguments.clusters)
    for path in map(Path, arguments.output):
        if (suffix := path.suffix.lower()) == ".html":
            from ontorank.reports.similarity import clusters_report

            content = iter([clusters_report(matrix, numbers).encode(errors="replace")])
        else:
            content = matrix.row_names(numbers, suffix)
        write_result(path, content, (), arguments.force)
    if not arguments.output:
        sys.stdout.buffer.writelines(matrix.row_names(numbers))
