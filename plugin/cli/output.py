"""Where a command's links go: standard output, `-o` and `--into`."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ontorank.adapters.errors import warn

if TYPE_CHECKING:
    from ontorank.adapters.links import Links
    from ontorank.adapters.writers.targets import Targets


def add_output_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output (standard output by default)")
    group.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the links alone; may repeat. The suffix picks the format: .sssom.tsv, .rdf "
        "(Alignment format), .ttl .owl .nt .jsonld (triples), .tsv .csv .xlsx (tables), .html",
    )
    group.add_argument(
        "--into",
        metavar="FILE|URL",
        help="save the source with the links in it, or write them to a SPARQL endpoint",
    )
    group.add_argument(
        "--force",
        action="store_true",
        help="let -o replace a file that is not an unedited result of ontorank",
    )
    group.add_argument(
        "--logical",
        action="store_true",
        help="write owl:equivalentClass and its kin in place of skos:exactMatch",
    )
    group.add_argument(
        "--import-source",
        action="store_true",
        help="make each -o file of triples an ontology that imports the source",
    )


def check_outputs(arguments: Namespace, inputs: Iterable[object], source: object = None) -> None:
    """Refuse bad outputs before the work. `inputs` and `source` are as typed, or None."""
    _targets(arguments, source).check(inputs)


def emit(links: Links, arguments: Namespace, source: object = None) -> None:
    """Write links where the arguments say, or else to standard output."""
    noun = "mappings" if links.provenance.command == "align" else "links"
    if not len(links):
        warn(f"no {noun} were found")
    if arguments.output or arguments.into:
        written = _targets(arguments, source).write(links)
        if arguments.output and sys.stderr.isatty():
            where = ", ".join(arguments.output)
            print(f"ontorank: wrote {len(links):,} {noun} to {where}", file=sys.stderr)
        if written:
            where = f"the graph <{written.graph}>" if written.graph else arguments.into
            added, changed, removed, kept = written.counts
            summary = f"{added:,} {noun} added, {changed:,} changed, {removed:,} removed"
            summary += f"; kept {kept:,} more that someone has accepted or edited" * bool(kept)
            print(f"ontorank: {where}: {summary}", file=sys.stderr)
    elif sys.stdout.isatty():
        from ontorank.adapters.tables.display import terminal_lines

        if len(links):
            lines = terminal_lines(links, shutil.get_terminal_size().columns)
            sys.stdout.buffer.writelines(x.encode(sys.stdout.encoding, "replace") for x in lines)
    else:
        from ontorank.adapters.tables.link_table import write_tsv

        sys.stdout.buffer.writelines(write_tsv(links))


def _targets(arguments: Namespace, source: object) -> Targets:
    from ontorank.adapters.writers.targets import Targets, WriteOptions

    options = WriteOptions(source, arguments.logical, arguments.import_source, arguments.force)
    return Targets(arguments.output, arguments.into, options)
