"""Where a command's links go: standard output, `-o` and `--into`."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from ontorank.adapters.errors import OutputError, warn
from ontorank.cli.inputs import adder

if TYPE_CHECKING:
    from ontorank.adapters.links import Links
    from ontorank.adapters.mappings.set_options import SetOptions
    from ontorank.adapters.writers.targets import Targets


def add_output_options(parser: ArgumentParser) -> None:
    add = adder(parser, "output (standard output by default)")
    add(
        "-o --output FILE ...",
        "write the links alone; may repeat. The suffix picks the format: .sssom.tsv, .rdf "
        "(Alignment format), .ttl .owl .nt .jsonld (triples), .tsv .csv .xlsx (tables), .html",
    )
    add(
        "--into FILE|URL",
        "save the source with the links in it, or write them to a SPARQL endpoint",
    )
    add("--force", "let -o replace a file that is not an unedited result of ontorank")
    add("--logical", "write owl:equivalentClass and its kin in place of skos:exactMatch")
    add("--import-source", "make each -o file of triples an ontology that imports the source")
    add("--accepted-only", "write only what a person accepted")
    add = adder(parser, "SSSOM")
    add("--prefix-map FILE", "your prefixes, as YAML or JSON")
    add("--license URL", "the licence of the mapping set")
    add("--set-id IRI", "the identifier of the mapping set")
    add("--creator ORCID|NAME ...", "who publishes the mapping set; may repeat")


def set_options(arguments: Namespace) -> SetOptions:
    """Return what the arguments say of a mapping set."""
    from ontorank.adapters.mappings.set_options import SetOptions

    given = arguments.prefix_map, arguments.license, arguments.set_id, arguments.creator
    return SetOptions.of(*given)


def check_outputs(arguments: Namespace, inputs: Iterable[object], source: object = None) -> None:
    """Refuse bad outputs before the work. `inputs` and `source` are as typed, or None."""
    _targets(arguments, source).check([*inputs, arguments.prefix_map])
    updated = getattr(arguments, "update", None)
    if arguments.accepted_only and not (updated or getattr(arguments, "examples", None)):
        raise OutputError("--accepted-only needs a file of verdicts, given with --examples")
    has_set = any(name.lower().endswith(".sssom.tsv") for name in arguments.output)
    is_described = arguments.license or arguments.set_id or arguments.creator
    if is_described and not (has_set or updated):
        raise OutputError("--license, --set-id and --creator need a file that ends in .sssom.tsv")


def emit(links: Links, arguments: Namespace, source: object = None) -> None:
    """Write links where the arguments say, or else to standard output."""
    noun = "mappings" if links.provenance.command == "align" else "links"
    if arguments.accepted_only:
        from ontorank.adapters.writers.claims import accepted

        links = accepted(links)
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
            show(partial(terminal_lines, links))
    else:
        from ontorank.adapters.iris.local_files import without_folders
        from ontorank.adapters.tables.link_table import write_tsv

        sys.stdout.buffer.writelines(write_tsv(without_folders(links)))


def show(lines: Callable[[int], Iterable[str]]) -> None:
    """Print on the terminal the lines that a function makes for its width."""
    fitted = lines(shutil.get_terminal_size().columns)
    sys.stdout.buffer.writelines(line.encode(sys.stdout.encoding, "replace") for line in fitted)


def _targets(arguments: Namespace, source: object) -> Targets:
    from ontorank.adapters.writers.targets import Targets, WriteOptions

    flags = arguments.logical, arguments.import_source, arguments.force
    options = WriteOptions(source, *flags, of_set=set_options(arguments))
    return Targets(arguments.output, arguments.into, options)
