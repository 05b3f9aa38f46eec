"""Writing links to any target: files in the format of their suffix, graphs, and endpoints."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontorank.adapters.errors import OutputError
from ontorank.adapters.links import Links
from ontorank.adapters.mappings import alignment_format
from ontorank.adapters.mappings.sssom import write_sssom
from ontorank.adapters.readers.locations import is_web_url, local_path
from ontorank.adapters.runtime.files import PathLike, atomic_write, open_bytes, read_bytes
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.link_table import write_tsv
from ontorank.adapters.writers import rdf_syntaxes
from ontorank.adapters.writers.overwriting import check_output
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.renderers import RENDERERS
from ontorank.adapters.writers.triples import LinkTriples, described
from ontorank.ontologies import BUNDLED

_LAYOUTS = {
    ".ttl": rdf_syntaxes.TURTLE,
    ".owl": rdf_syntaxes.RDF_XML,
    ".nt": rdf_syntaxes.N_TRIPLES,
    ".jsonld": rdf_syntaxes.JSON_LD,
}
SUFFIXES = (".sssom.tsv", ".rdf", *_LAYOUTS, ".tsv", ".html")
_HEADS = {".rdf": alignment_format.HEAD} | {suffix: to.head for suffix, to in _LAYOUTS.items()}
_ONTOLOGY = re.compile(rb"owl[:#;](?:Ontology|Class)\b|<Ontology\s+xml|Ontology[(:]|:copiedFrom")


@dataclass(frozen=True)
class Targets:
    """The places that one run writes to, and how."""

    files: Sequence[PathLike] = ()  # each gets the links alone, in the format of its suffix
    into: Any = None  # a file that gets the source too, or an endpoint
    source: Any = None
    logical: bool = False
    import_source: bool = False

    def check(self, inputs: Iterable[object] = ()) -> None:
        """Raise now the errors that would otherwise come after the work."""
        if any(map(is_web_url, self.files)):  # not shown, since it may hold a password
            raise OutputError("-o takes a file; use --into for an endpoint")
        paths = [_path(file) for file in self.files]
        suffixes = [suffix_of(path) for path in paths]
        if self.import_source and (self.source is None or _LAYOUTS.keys().isdisjoint(suffixes)):
            raise OutputError(
                "importing the source needs an ontology, and -o with a file of triples"
            )
        if self.import_source:
            from ontorank.adapters.writers.into.sources import check_is_file

            check_is_file(self.source)
        inputs = list(inputs)
        for path in paths:
            check_output(path, [self.source, *inputs])
            if _is_anothers_rdf(path) and _ONTOLOGY.search(read_bytes(path)):
                raise OutputError(
                    f"{path}: this is an ontology, which -o would replace by the links alone; "
                    "use --into, or choose a new name"
                )
        if self._into_endpoint:
            from ontorank.adapters.endpoints.write import check_endpoint

            check_endpoint(self.into)
        elif self.into is not None:
            from ontorank.adapters.writers.into.into import check_into

            into = _path(self.into)
            if into.resolve() in (path.resolve() for path in paths):
                raise OutputError(f"{into}: named by both -o and --into")
            check_into(into, self.source, inputs)

    @working("writing")
    def write(self, links: Links) -> str | None:
        """Write to every target. No file takes its place before all are complete.

        Returns the name of the graph, if the links went into an endpoint.
        """
        contents = {_path(file): self._content(links, _path(file)) for file in self.files}
        if self.into is not None and not self._into_endpoint:
            from ontorank.adapters.writers.into.into import with_links

            into, triples = _path(self.into), LinkTriples.of(links, self.logical)
            contents[into] = iter([with_links(triples, into, self.source)])
        with ExitStack() as drafts:
            for path, chunks in contents.items():
                draft = drafts.enter_context(atomic_write(path))
                draft.writelines(chunks)
                draft.flush()
                os.fsync(draft.fileno())  # some file systems report a full disk no sooner
            if self._into_endpoint:
                from ontorank.adapters.endpoints.write import write_endpoint

                return write_endpoint(links, self.into, self.logical)
        return None

    @property
    def _into_endpoint(self) -> bool:
        return self.into is not None and (is_web_url(self.into) or not _is_path(self.into))

    def _content(self, links: Links, path: Path) -> Iterator[bytes]:
        suffix = suffix_of(path)
        if suffix == ".sssom.tsv":
            return write_sssom(links, self.logical)
        if suffix == ".tsv":
            return write_tsv(links)
        if suffix == ".rdf":
            return alignment_format.write_alignment(links)
        if suffix in RENDERERS:
            return iter([RENDERERS[suffix](links).encode(errors="replace")])
        triples = LinkTriples.of(links, self.logical)
        if self.import_source:
            from ontorank.adapters.writers.into.sources import SourceFile

            file = SourceFile.of(self.source)
            change = plan_change(triples, file.property_declarations())
            return _LAYOUTS[suffix].write([file.imported_as(triples.job), *change.add])
        return _LAYOUTS[suffix].write(described(triples.declarations), triples.assertions)


def write(links: Links, target: Any, source: Any, logical: bool, import_source: bool) -> None:
    """Carry out `Links.write`, which documents the arguments."""
    # Classes are known by name, so that a library is not imported only to be ruled out.
    kinds = {f"{cls.__module__.partition('.')[0]}.{cls.__name__}" for cls in type(target).__mro__}
    if kinds & {"rdflib.Graph", "owlready2.Ontology", "owlready2.World"}:
        from ontorank.adapters.writers.graphs import write_owlready2, write_rdflib

        write_graph = write_rdflib if "rdflib.Graph" in kinds else write_owlready2
        write_graph(LinkTriples.of(links, logical), target)
        return
    if not _is_path(target) and not kinds & {"SPARQLWrapper.SPARQLWrapper", "ontorank.Endpoint"}:
        raise OutputError(
            f"cannot write to a {type(target).__name__}: give a path, a graph or a URL"
        )
    if not _is_path(target) or is_web_url(target) or (source is not None and not import_source):
        targets = Targets(into=target, source=source, logical=logical)
    elif _is_anothers_rdf(_path(target)):  # links do not know the paths of their inputs
        raise OutputError(
            f"{target} exists, and holds more than links; to add to it, give `source=` too"
        )
    else:
        targets = Targets([target], None, source, logical, import_source)
    targets.check()
    targets.write(links)


def suffix_of(path: Path) -> str:
    """Return the suffix that picks a file's format, or raise OutputError."""
    for suffix in SUFFIXES:
        if path.name.lower().endswith(suffix):
            return suffix
    raise OutputError(f"{path}: the suffix picks the format, and is one of {', '.join(SUFFIXES)}")


def _is_anothers_rdf(path: Path) -> bool:
    """Tell whether a file with an RDF suffix holds something that `-o` did not write."""
    if not path.is_file() or not (head := _HEADS.get(suffix_of(path), "").encode()):
        return False
    with open_bytes(path) as stream:
        return stream.read(len(head)) not in (b"", head)


def _path(target: PathLike) -> Path:
    if (path := local_path(Path(target) if target in BUNDLED else target)) is None:
        raise OutputError(f"{target!r} cannot be the name of a file")
    return path


def _is_path(target: object) -> bool:
    return isinstance(target, str | os.PathLike)
