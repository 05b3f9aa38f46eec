"""Saving a source ontology with a job's links in it."""

import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from itertools import chain
from pathlib import Path

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import LinkCounts, Links
from ontorank.adapters.readers.interpret.triples import Row
from ontorank.adapters.readers.locations import local_path
from ontorank.adapters.readers.syntaxes.documents import Syntax
from ontorank.adapters.readers.syntaxes.parsers import parse
from ontorank.adapters.readers.syntaxes.rdf import FORMATS
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.into import copies, quads
from ontorank.adapters.writers.into.edits import edited
from ontorank.adapters.writers.into.obo import OboFile
from ontorank.adapters.writers.into.quads import LossError, Quads
from ontorank.adapters.writers.into.relative import LOCAL, Relocatable
from ontorank.adapters.writers.into.sources import SourceFile, check_is_file
from ontorank.adapters.writers.overwriting import check_output, has_content, is_same_file
from ontorank.adapters.writers.ownership import Change, plan_change
from ontorank.adapters.writers.rdf_syntaxes import N_TRIPLES
from ontorank.adapters.writers.triples import LinkTriples, Triple

_RDF_SUFFIXES = {
    ".ttl": Syntax.TURTLE,
    ".owl": Syntax.RDF_XML,
    ".rdf": Syntax.RDF_XML,
    ".xml": Syntax.RDF_XML,
    ".nt": Syntax.N_TRIPLES,
    ".jsonld": Syntax.JSON_LD,
    ".trig": Syntax.TRIG,
    ".nq": Syntax.N_QUADS,
}
# These can be added to, but not converted: the triples that we read from them do not say all.
_OWL_SUFFIXES = {
    Syntax.FUNCTIONAL: (".owl", ".ofn"),
    Syntax.OWL_XML: (".owl", ".owx", ".xml"),
    Syntax.OBO: (".obo",),
}
_COMPRESSIONS = {
    ".gz": ("gzip", b"\x1f\x8b"),
    ".xz": ("lzma", b"\xfd7zXZ"),
    ".bz2": ("bz2", b"BZh"),
}
_ADVICE = "use -o FILE.ttl, with --import-source for a separate ontology that imports the source"


def check_into(path: Path, source: object, inputs: Iterable[object]) -> None:
    """Raise the errors that need no parsing, so that they come before the work."""
    in_place = is_same_file(path, source)
    check_output(path, () if in_place else inputs)
    check_is_file(source)
    if has_content(path) and not in_place and b"copiedFrom" not in read_bytes(path):
        raise copies.not_a_copy(path)
    if (local := local_path(source)) and local.is_file():
        _syntax_for(path, SourceFile.of(source))


def with_links(
    links: Links, path: Path, source: object, logical: bool, prefix_map: Mapping[str, str]
) -> tuple[bytes, LinkCounts]:
    """Return what `path` is to hold: the source, or the earlier result there, and the links."""
    triples = LinkTriples.for_source(links, logical)
    file, in_place = SourceFile.of(source), is_same_file(path, source)
    syntax = _syntax_for(path, file)
    earlier = SourceFile.of(path) if has_content(path) and not in_place else None
    if earlier and earlier.document.syntax not in (FORMATS if syntax in FORMATS else [syntax]):
        raise OutputError(f"{path}: its {earlier.document.syntax} cannot be updated; {_ADVICE}")
    try:
        if syntax in FORMATS:
            # In place, relative IRIs are those of the name that the source was read by.
            copy = copies.RdfSource(file, (in_place and file.path) or path)
            data, counts = _as_rdf(triples, copy, earlier, syntax, in_place)
        elif syntax == Syntax.OBO:
            obo = _obo_to_edit(file, earlier, in_place)
            counts, data = obo.write(links, triples, prefix_map), bytes(obo)
        else:
            data, counts = _as_owl(triples, file, earlier, in_place)
    except LossError as error:
        raise OutputError(f"{path}: cannot be saved without loss: {error}; {_ADVICE}") from None
    return _compressed(data, path), counts


def _as_rdf(
    links: LinkTriples,
    source: copies.RdfSource,
    earlier: SourceFile | None,
    syntax: Syntax,
    in_place: bool,
) -> tuple[bytes, LinkCounts]:
    """Edit the text of an RDF file where that is possible, and otherwise write it afresh."""
    if earlier:
        syntax, (text, content) = earlier.document.syntax, source.updated(earlier)
    else:
        text, content = (source.file.text, source.quads) if in_place else source.copy(syntax)
    irrelevant = b"" if _bears_on(source.quads.text, links) else source.quads.text
    existing = quads.default_graph(content.text.removeprefix(irrelevant))
    if rdf.IMPORTS.encode() in content.text:
        existing += source.file.property_declarations()

    ends = chain.from_iterable(link.triple for link in links.assertions)
    has_paths = LOCAL.encode() in content.text or any(end.startswith(LOCAL) for end in ends)
    movable = Relocatable(source.document_of(text), content) if has_paths else None
    changes = (
        movable.plan_change(links, existing) if movable else [plan_change(links, existing)] * 2
    )
    stamp = None if in_place else source.stamp()
    change, spelled = (copies.stamped(each, existing, stamp) for each in changes)
    if result := edited(text, syntax, content.prefixes, spelled):
        return result, change.counts

    source.check_no_comment_is_lost(text, syntax, in_place)
    doomed = set("".join(map(N_TRIPLES.line, change.remove)).encode().splitlines(True))
    kept = b"".join(line for line in content.text.splitlines(True) if line not in doomed)
    prefixes = {**source.quads.prefixes, **content.prefixes}
    text = source.afresh(Quads(kept, prefixes), syntax, movable.iris if movable else set())
    add = movable.spelled(change.add, source.location) if movable else change.add
    return _edited_or_lost(text, syntax, Change([], add)), change.counts


def _as_owl(
    links: LinkTriples, file: SourceFile, earlier: SourceFile | None, in_place: bool
) -> tuple[bytes, LinkCounts]:
    """Edit the text of a file in Functional syntax or OWL/XML, which is never written afresh."""
    # Stored stamps of Functional syntax are those of its text with line feeds.
    text = file.document.data if file.document.syntax == Syntax.FUNCTIONAL else file.text
    stamp = None if in_place else quads.fingerprint(text)
    base = earlier or file
    existing = list(map(_as_triple, parse(base.document).rows()))
    if earlier:
        copies.check_is_copy(copies.stamps_in(existing), stamp, earlier.document.source)
    existing += file.property_declarations()
    change = copies.stamped(plan_change(links, existing), existing, stamp)
    needed = {(link.triple[1], rdf.TYPE, rdf.ANNOTATION_PROPERTY) for link in links.assertions}
    if not needed <= {*existing, *rdf.flattened(change.add)}:
        raise LossError(f"only annotations can be added to {file.document.syntax}")
    return _edited_or_lost(base.text, file.document.syntax, change), change.counts


def _obo_to_edit(file: SourceFile, earlier: SourceFile | None, in_place: bool) -> OboFile:
    """Return the OBO file that gets the links: the source, a new copy, or an earlier one."""
    base = earlier or file
    obo = OboFile(base.text, base.document)
    if earlier:
        copies.check_is_copy(obo.stamps, quads.fingerprint(file.text), earlier.document.source)
    elif not in_place:
        obo.stamp(quads.fingerprint(file.text))
    return obo


def _edited_or_lost(text: bytes, syntax: Syntax, change: Change) -> bytes:
    if (result := edited(text, syntax, {}, change)) is None:
        raise LossError(f"its {syntax} is not laid out in a way that we can edit")
    return result


def _as_triple(row: Row) -> Triple:
    subject, predicate, object_ = (x if x.startswith("_:") else f"<{x}>" for x in row[:3])
    if row[3] is not None:  # a row has no datatype, and only those of scores matter here
        object_ = rdf.literal(row[2]) + (rdf.DOUBLE if predicate in rdf.SCORES else "")
    return subject, predicate, object_


def _bears_on(text: bytes, links: LinkTriples) -> bool:
    """Tell whether statements could affect the change. Those of a source usually cannot."""
    if any(kind != rdf.ANNOTATION_PROPERTY for _, _, kind in links.declarations):
        return True
    names = ["<" + terms.OWN, *(name for name, _, _ in links.declarations)]
    return re.search("|".join(names).encode(), text) is not None


def _syntax_for(path: Path, source: SourceFile) -> Syntax:
    """Return the syntax that a new file's suffix asks for, if the source can be saved in it."""
    name, syntax = source.document.source, source.document.syntax
    if syntax not in FORMATS and syntax not in _OWL_SUFFIXES:
        raise OutputError(f"{name}: {syntax} cannot be saved without loss; {_ADVICE}")
    if has_content(path):
        return syntax
    suffix = (path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path).suffix.lower()
    if syntax in _OWL_SUFFIXES and suffix not in _OWL_SUFFIXES[syntax]:
        raise OutputError(
            f"{name}: {syntax} cannot be converted without loss; "
            f"name the result {' or '.join(_OWL_SUFFIXES[syntax])} to keep that syntax, "
            f"or {_ADVICE}"
        )
    if syntax in FORMATS and suffix not in _RDF_SUFFIXES:
        raise OutputError(f"{path}: --into needs one of the suffixes {', '.join(_RDF_SUFFIXES)}")
    return _RDF_SUFFIXES[suffix] if syntax in FORMATS else syntax


def _compressed(data: bytes, path: Path) -> bytes:
    """Compress data as the file at `path` already is, or as the suffix of a new one says."""
    start = b""
    if path.exists():
        with path.open("rb") as file:
            start = file.read(8)
    for suffix, (module, magic) in _COMPRESSIONS.items():
        if start.startswith(magic) if start else path.suffix.lower() == suffix:
            options = {"compresslevel": 6, "mtime": 0} if module == "gzip" else {}
            return import_module(module).compress(data, **options)
    return data
