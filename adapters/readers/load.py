"""Every kind of ontology source is loaded through this module."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, get_args

from ontorank.adapters.errors import InputError
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.readers.interpret.interpret import interpret
from ontorank.adapters.readers.interpret.triples import Need, Triples
from ontorank.adapters.readers.locations import is_file, is_web_url, local_path
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax, read_document
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.runtime import parallel
from ontorank.adapters.runtime.blocks import core_count
from ontorank.adapters.runtime.progress import working

if TYPE_CHECKING:
    from rdflib import Graph

    from ontorank.adapters.endpoints.address import Endpoint


class _Owlready(Protocol):
    graph: Any


class _SparqlWrapper(Protocol):
    endpoint: str


OntologySource: TypeAlias = (
    "str | os.PathLike[str] | Ontology | Graph | Endpoint | _Owlready | _SparqlWrapper"
)
Imports: TypeAlias = Literal["local", "network", "none"]

# A smaller file is read sooner than a process starts.
_FORK_BYTES, _SPAWN_BYTES = 300_000, 10_000_000
_KEPT_BYTES = 50_000_000  # To send back such an ontology takes as long as a command's imports.
_SQLITE = b"SQLite format 3\0"


def load(
    source: OntologySource, *, imports: Imports = "local", labels_only: bool = False
) -> Ontology:
    """Read an ontology. Its syntax and any compression are detected from the content.

    Parameters
    ----------
    source : str, path, rdflib.Graph, SPARQLWrapper, or owlready2 ontology or world
        A string may be a path, a URL, a SPARQL endpoint or the name of a bundled example. An
        `Ontology` is returned as it is.
    imports : {"local", "network", "none"}, default "local"
        Where to look for `owl:imports`: in the catalogue and the files beside the source, on the
        web as well, or nowhere.
    labels_only : bool, default False
        Whether to save time by leaving out synonyms, definitions, comments and cross-references.

    Returns
    -------
    Ontology
        The entities, with their text and edges.

    Examples
    --------
    >>> import ontorank
    >>> go = ontorank.load("go-excerpt")
    >>> go.labels[go.index["http://purl.obolibrary.org/obo/GO_0006281"]]
    'DNA repair'
    """
    return load_all([source], imports=imports, labels_only=labels_only)[0]


def load_all(
    sources: Iterable[OntologySource],
    *,
    imports: Imports = "local",
    labels_only: bool = False,
    meanwhile: Callable[[], object] | None = None,
) -> list[Ontology]:
    """Read several sources as `load` does, with large files side by side in other processes.

    This process reads the largest itself, unless it has a function to call `meanwhile` and that
    file is of moderate size.
    """
    if imports not in get_args(Imports):
        raise ValueError(f"imports must be one of {get_args(Imports)}, not {imports!r}")
    sources = list(sources)
    sizes = [_file_size(source) for source in sources]
    # Each file has its share of the cores. A part of a core counts, unless it is small.
    cores = [int(core_count() * size / max(sum(sizes), 1) + 0.75) for size in sizes]
    jobs: list[Callable[[], Ontology]] = [
        partial(_load, source, imports, labels_only, share)
        for source, share in zip(sources, cores, strict=True)
    ]
    by_size = sorted(range(len(sources)), key=lambda number: -sizes[number])
    is_busy = meanwhile and not any(
        size > _KEPT_BYTES and share > 1 for size, share in zip(sizes, cores, strict=True)
    )
    candidates = by_size[0 if is_busy else 1 : core_count()] if core_count() > 1 else []
    elsewhere = [number for number in candidates if _is_worth_a_process(sizes[number])]
    with ExitStack() as running:
        for number in elsewhere:
            jobs[number] = running.enter_context(parallel.started(jobs[number]))
        running.enter_context(working("reading"))
        if meanwhile:
            meanwhile()
        done = {n: jobs[n]() for n in sorted(range(len(jobs)), key=elsewhere.__contains__)}
    return [done[number] for number in range(len(jobs))]


def _load(source: OntologySource, imports: Imports, labels_only: bool, cores: int) -> Ontology:
    if isinstance(source, Ontology):
        return source
    need = Need.LABELS if labels_only else Need.ONTOLOGY
    triples, imported, name, syntax = read_source(source, need, cores)
    if imports == "none":
        imported = []
    elif triples.imports():
        from ontorank.adapters.readers.imports import imported_by

        is_store = not isinstance(syntax, Syntax)  # which may hold several ontologies
        held = [iri for part in (triples, *imported) for iri in part.ontology_names(is_store)]
        imported += imported_by(triples, held, name, local_path(source), imports == "network")
    return interpret(triples, name, syntax, imported, labels_only)


def _is_worth_a_process(size: int) -> bool:
    if parallel.can_fork():
        return size >= _FORK_BYTES
    return size >= _SPAWN_BYTES and parallel.can_spawn()


def _file_size(source: OntologySource) -> int:
    path = local_path(source)
    return path.stat().st_size if path and is_file(path) and not _is_sqlite(path) else 0


def _is_sqlite(path: Path) -> bool:
    if is_file(path):  # a pipe can be read only once
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    return False


def open_document(source: object) -> Document | None:
    """Return the document at a path or a URL, or None for an endpoint, a store or a graph."""
    if path := local_path(source):
        return None if _is_sqlite(path) else read_document(path)

    from ontorank.adapters.endpoints.address import as_endpoint

    if is_web_url(source) and not as_endpoint(source):
        from ontorank.adapters.readers.download import download

        return download(str(source))
    return None


def read_source(
    source: Any, need: Need = Need.GRAPH, cores: int = 1
) -> tuple[Triples, list[Triples], str, str]:
    """Return a source's triples, the imports that came with it, its name, and its syntax."""
    path = local_path(source)
    if document := open_document(source):
        triples = parse(document, need, cores)
        return triples, [], str(source) if path else document.source, document.syntax

    from ontorank.adapters.endpoints.address import as_endpoint
    from ontorank.adapters.readers import graphs

    if path:
        return graphs.read_quadstore_file(path), [], str(source), "owlready2"
    if endpoint := as_endpoint(source):
        from ontorank.adapters.endpoints.read import read_endpoint

        return read_endpoint(endpoint), [], str(endpoint), "SPARQL"
    packages = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "rdflib" in packages and hasattr(source, "triples"):
        return graphs.read_rdflib(source), [], "the rdflib graph", "rdflib"
    if "owlready2" in packages and hasattr(type(source), "get_namespace"):
        name = getattr(source, "base_iri", "the owlready2 world")
        return *graphs.read_owlready(source), name, "owlready2"
    raise InputError(f"a {type(source).__name__}", "not a path, URL, graph or ontology")
