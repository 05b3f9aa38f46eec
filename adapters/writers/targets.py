"""Writing links to any target: files in the format of their suffix, graphs, and endpoints."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris.local_files import is_on_this_computer, without_folders
from ontorank.adapters.links import LinkCounts, Links
from ontorank.adapters.mappings.alignment_format import write_alignment
from ontorank.adapters.mappings.review_sheet import sheet_columns
from ontorank.adapters.mappings.set_options import SetOptions
from ontorank.adapters.mappings.sssom_writer import write_mapping_set
from ontorank.adapters.readers.locations import is_web_url, local_path
from ontorank.adapters.runtime.files import PathLike, atomic_write, file_iri, locked, write_to_disk
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.link_table import link_columns
from ontorank.adapters.tables.writer import TABLE_SUFFIXES, write_table
from ontorank.adapters.writers.checksums import with_footer
from ontorank.adapters.writers.claims import accepted, mapping_set_of
from ontorank.adapters.writers.earlier_results import check_nothing_is_lost, check_result_path
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.rdf_syntaxes import LAYOUTS, XML_FOOT, Layout
from ontorank.adapters.writers.renderers import RENDERERS
from ontorank.adapters.writers.triples import LinkTriples, described
from ontorank.ontologies import BUNDLED

SUFFIXES = (".sssom.tsv", ".rdf", *LAYOUTS, *TABLE_SUFFIXES, ".html")


class WriteOptions(NamedTuple):
    """How links are written. `Links.write` documents each field."""

    source: Any = None
    logical: bool = False
    import_source: bool = False
    force: bool = False
    accepted_only: bool = False
    of_set: SetOptions = SetOptions()


class Written(NamedTuple):
    """What became of the links in the file or the endpoint that a run wrote into."""

    counts: LinkCounts
    graph: str = ""  # the name of an endpoint's graph


@dataclass(frozen=True)
class Targets:
    """The places that one run writes to."""

    files: Sequence[PathLike]  # each gets the links alone, in the format of its suffix
    into: Any  # a file that gets the source too, an endpoint, or None
    options: WriteOptions

    def check(self, inputs: Iterable[object] = ()) -> None:
        """Raise now the errors that would otherwise come after the work."""
        if any(map(is_web_url, self.files)):  # not shown, since it may hold a password
            raise OutputError("-o takes a file; use --into for an endpoint")
        source, inputs = self.options.source, list(inputs)
        paths = [_path(file) for file in self.files]
        suffixes = [suffix_of(path) for path in paths]
        if self.options.import_source:
            from ontorank.adapters.writers.into.sources import check_is_file

            if source is None or LAYOUTS.keys().isdisjoint(suffixes):
                raise OutputError(
                    "importing the source needs an ontology, and -o with a file of triples"
                )
            check_is_file(source)
        for path in paths:
            check_result_path(path, [source, *inputs], self.options.force)
        if self._into_endpoint:
            from ontorank.adapters.endpoints.write import check_endpoint

            check_endpoint(self.into)
        elif self.into is not None:
            from ontorank.adapters.writers.into.into import check_into

            into = _path(self.into)
            # Letter case makes no difference on Windows and macOS.
            if str(into.resolve()).casefold() in (str(path.resolve()).casefold() for path in paths):
                raise OutputError(f"{into}: named by both -o and --into")
            check_into(into, source, inputs)

    @working("writing")
    def write(self, links: Links) -> Written | None:
        """Write to every target. No file takes its place before all are complete."""
        source, logical = self.options.source, self.options.logical
        links = accepted(links) if self.options.accepted_only else links
        with ExitStack() as drafts:
            for path in dict.fromkeys(map(_path, self.files)):
                stream = drafts.enter_context(atomic_write(path))
                draft = _filled(stream, self._content(links, path))
                if not self.options.force:
                    check_nothing_is_lost(path, draft)
            if self._into_endpoint:
                from ontorank.adapters.endpoints.write import write_endpoint

                graph, counts = write_endpoint(links, self.into, logical)
                return Written(counts, graph)
            if self.into is None:
                return None
            from ontorank.adapters.writers.into.into import with_links

            into = _path(self.into)
            drafts.enter_context(locked(into))  # from reading the file until it is replaced
            data, counts = with_links(links, into, source, logical, self.options.of_set.prefix_map)
            _filled(drafts.enter_context(atomic_write(into, local_path(source))), [data])
            return Written(counts)

    @property
    def _into_endpoint(self) -> bool:
        return self.into is not None and (is_web_url(self.into) or not _is_path(self.into))

    def _content(self, links: Links, path: Path) -> Iterator[bytes]:
        suffix, options = suffix_of(path), self.options
        if suffix == ".sssom.tsv":
            return write_mapping_set(links, options.logical, options.of_set)
        if suffix in TABLE_SUFFIXES:
            links = without_folders(links)
            if suffix == ".tsv" or links.provenance.command != "align":
                return write_table(link_columns(links), suffix)
            return write_table(sheet_columns(links, options.of_set.prefix_map), suffix)
        if suffix == ".rdf":
            return with_footer(write_alignment(links, file_iri(path)), XML_FOOT)
        if suffix in RENDERERS:
            return iter([RENDERERS[suffix](links).encode(errors="replace")])
        layout, iris = LAYOUTS[suffix], chain(links.subjects.ids, links.objects.ids)
        if options.import_source or any(map(is_on_this_computer, iris)):
            layout = layout.relative_to(file_iri(path))
        return self._triples(links, layout)

    def _triples(self, links: Links, layout: Layout) -> Iterator[bytes]:
        triples = LinkTriples.of(links, self.options.logical)
        if self.options.import_source:
            from ontorank.adapters.writers.into.sources import SourceFile

            file = SourceFile.of(self.options.source)
            change = plan_change(triples, file.property_declarations())
            return layout.write([file.imported_as(triples.job), *change.add])
        are_mappings = links.provenance.command == "align" and triples.assertions
        mapping_set = f"<{mapping_set_of(triples.job)}>" if are_mappings else ""
        return layout.write(described(triples.declarations), triples.assertions, mapping_set)


def write(links: Links, target: Any, options: WriteOptions) -> LinkCounts | None:
    """Carry out `Links.write`."""
    # Classes are known by name, so that a library is not imported only to be ruled out.
    kinds = {f"{cls.__module__.partition('.')[0]}.{cls.__name__}" for cls in type(target).__mro__}
    if kinds & {"rdflib.Graph", "owlready2.Ontology", "owlready2.World"}:
        from ontorank.adapters.writers.graphs import write_owlready2, write_rdflib

        write_graph = write_rdflib if "rdflib.Graph" in kinds else write_owlready2
        links = accepted(links) if options.accepted_only else links
        return write_graph(LinkTriples.of(links, options.logical), target)
    if not _is_path(target) and not kinds & {"SPARQLWrapper.SPARQLWrapper", "ontorank.Endpoint"}:
        raise OutputError(
            f"cannot write to a {type(target).__name__}: give a path, a graph or a URL"
        )
    holds_source = options.source is not None and not options.import_source
    if not _is_path(target) or is_web_url(target) or holds_source:
        targets = Targets((), target, options._replace(import_source=False))
    else:
        targets = Targets([target], None, options)
    ontologies = [side.ontology for side in (links.subjects, links.objects)]
    targets.check([*links.inputs, *(each.source for each in ontologies if each is not None)])
    return written.counts if (written := targets.write(links)) else None


def suffix_of(path: Path) -> str:
    """Return the suffix that picks a file's format, or raise OutputError."""
    for suffix in SUFFIXES:
        if path.name.lower().endswith(suffix):
            return suffix
    raise OutputError(f"{path}: the suffix picks the format, and is one of {', '.join(SUFFIXES)}")


def _filled(draft: BinaryIO, chunks: Iterable[bytes]) -> Path:
    """Write a draft out to the disk, and return where it is."""
    write_to_disk(draft, chunks)
    return Path(draft.name)


def _path(target: PathLike) -> Path:
    if (path := local_path(Path(target) if target in BUNDLED else target)) is None:
        raise OutputError(f"{target!r} cannot be the name of a file")
    return path


def _is_path(target: object) -> bool:
    return isinstance(target, str | os.PathLike)
