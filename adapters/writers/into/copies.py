"""Keeping a copy of a source ontology in step with that source.

A copy carries a stamp, the fingerprint of the statements that it was made from. The stamp is an
`ontorank:copiedFrom` annotation, since editors keep those.
"""

import re
from contextlib import suppress
from pathlib import Path

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.iris.link_vocabulary import OWN, VERSIONED
from ontorank.adapters.iris.local_files import reference, warn_of_path
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax, as_document
from ontorank.adapters.runtime.files import file_iri
from ontorank.adapters.writers.into import edits, relative
from ontorank.adapters.writers.into.comments import Comment, comments_in, lacking, with_comments
from ontorank.adapters.writers.into.quads import (
    TURTLE_FAMILY,
    LossError,
    Quads,
    converted,
    default_graph,
    fingerprint,
    renumbered,
)
from ontorank.adapters.writers.into.sources import SourceFile
from ontorank.adapters.writers.ownership import Change
from ontorank.adapters.writers.triples import ANNOTATION_PROPERTY, ONTOLOGY, TYPE, Triple, described

_COPY, _COPIED_FROM = f"<{VERSIONED}copy>", f"<{OWN}copiedFrom>"
_STAMP = re.compile(rf'\n(<[^>]*>) {_COPIED_FROM} "((\d{{1,15}}):\w+)?'.encode())


def stamped(change: Change, existing: list[Triple], stamp: str | None) -> Change:
    """Add the stamp to a change, in place of any earlier one. A source itself gets none."""
    old = [triple for triple in existing if triple[:2] == (_COPY, _COPIED_FROM)]
    new = (_COPY, _COPIED_FROM, f'"{stamp}"')
    if stamp is None or old == [new]:
        return change
    added = [new] if old else [(_COPIED_FROM, TYPE, ANNOTATION_PROPERTY), new]
    return Change(
        [*change.remove, *described(old)], [*change.add, *described(added)], change.counts
    )


class RdfSource:
    """A source in an RDF syntax, and the copy of it at `path`."""

    def __init__(self, file: SourceFile, path: Path) -> None:
        self.file, self.path, self.quads = file, path, Quads.of(file.document)
        self.location = file_iri(path)

    def stamp(self) -> str:
        return fingerprint(self._portable(self.quads.text))

    def comments(self) -> list[Comment]:
        return comments_in(self.file.text, self.file.document.syntax)

    def document_of(self, text: bytes) -> Document:
        """Read a text as if it were the copy."""
        return as_document(text, str(self.path), self.location)

    def copy(self, syntax: Syntax) -> tuple[bytes, Quads]:
        """Return the text of a new copy, and its statements."""
        document, text = self.file.document, self.file.text
        folder = document.base.rpartition("/")[0]
        may_be_relative = any(f"<{s}".encode() in self.quads.text for s in ("file:", f"{folder}/"))
        is_relative = may_be_relative and relative.relative_iris(document)
        if syntax == document.syntax and not is_relative:
            return text, self.quads
        if syntax == document.syntax and syntax in TURTLE_FAMILY:
            base = reference(document.base, self.location)
            if base.startswith("file:"):
                warn_of_path(base)
            return f"@base <{base}> .\n".encode() + text, self.quads
        text = self.afresh(self.quads, syntax, is_relative or set())
        return text, self.quads._replace(prefixes={})

    def afresh(self, quads: Quads, syntax: Syntax, relative_iris: set[str]) -> bytes:
        """Write statements in a syntax, followed by the source's comments."""
        references = {iri: reference(iri, self.location) for iri in relative_iris}
        text = converted(quads, syntax, references)
        if references and (path := re.search(rb"file:///[^\s<>\"]+", text)):
            warn_of_path(path[0].decode())
        return with_comments(text, syntax, [Comment(c.text, b"") for c in self.comments()])

    def check_no_comment_is_lost(self, text: bytes, syntax: Syntax, in_place: bool) -> None:
        """Raise LossError if a text that is to be written afresh has comments of its own."""
        if own := lacking(comments_in(text, syntax), [] if in_place else self.comments()):
            raise LossError(
                "another tool has laid out its links anew, and replacing them would drop its "
                f"comments, such as {own[0].text[:60]!r}"
            )

    def updated(self, earlier: SourceFile) -> tuple[bytes, Quads]:
        """Return an earlier result with whatever has changed in the source since."""
        before, syntax = Quads.of(earlier.document), earlier.document.syntax
        match = _STAMP.search(b"\n" + before.text)
        if match and match[1] != _COPY.encode():
            raise OutputError(f"{self.path}: written by a newer ontorank; upgrade to write to it")
        if not match or not match[2]:
            raise not_a_copy(self.path)
        stamp, length = match[2].decode(), int(match[3])
        # Release 0.1.0 took the fingerprint with the path of the source's folder in it.
        if stamp == self.stamp() or stamp == fingerprint(self.quads.text):
            return earlier.text, before
        if not _is_same_ontology(self.quads.text, before.text):
            raise not_a_copy(self.path)
        forms = (self._portable(before.text)[:length], before.text[:length])
        if (copied := next((text for text in forms if fingerprint(text) == stamp), None)) is None:
            raise OutputError(
                f"{self.path} and its source have both been changed, and a statement that was "
                "deleted from one would come back; choose a new name, or use it as the source"
            )
        later = b"".join(before.text.splitlines(keepends=True)[copied.count(b"\n") :])
        whole = renumbered(self.quads.text + renumbered(later, b"e"), b"b")
        with suppress(InputError):
            text = self._spliced(earlier, before, default_graph(later)[0])
            if text and (after := Quads.of(self.document_of(text))).text == whole:
                return text, after
        self.check_no_comment_is_lost(earlier.text, syntax, in_place=False)
        relative_iris = set().union(
            *map(relative.relative_iris, [self.file.document, earlier.document])
        )
        after = Quads(whole, {**self.quads.prefixes, **before.prefixes})
        return self.afresh(after, syntax, relative_iris), after._replace(prefixes={})

    def _spliced(self, earlier: SourceFile, before: Quads, first_added: Triple) -> bytes | None:
        """Join a new copy, the lines that follow the earlier one, and its other comments."""
        syntax = earlier.document.syntax
        later = edits.lines_from(first_added, earlier.text, syntax, before.prefixes)
        if later is None:
            return None
        text, quads = self.copy(syntax)
        used = {n: iri for n, iri in before.prefixes.items() if f"{n}:".encode() in later}
        known = [*comments_in(text, syntax), *comments_in(later, syntax)]
        text = with_comments(text, syntax, lacking(comments_in(earlier.text, syntax), known))
        return edits.appended(text, syntax, edits.declared(used, quads.prefixes, syntax) + later)

    def _portable(self, text: bytes) -> bytes:
        """Leave the path of the source's folder out of statements, so that the folder can move."""
        folder = self.file.document.base.rpartition("/")[0]
        return text.replace(f"<{folder}/".encode(), b"<") if folder.startswith("file:") else text


def stamps_in(triples: list[Triple]) -> list[str]:
    return [value.strip('"') for *about, value in triples if about == [_COPY, _COPIED_FROM]]


def check_is_copy(stamps: list[str], stamp: str | None, name: str) -> None:
    """Refuse a file whose stamps do not show that it was made from this version of the source."""
    if not stamps:
        raise not_a_copy(name)
    if stamps != [stamp]:
        raise OutputError(
            f"{name} was made from another source, or another version of it; choose a new name"
        )


def not_a_copy(name: object) -> OutputError:
    return OutputError(
        f"{name} exists, and is neither the source nor an earlier result for it; choose a new name"
    )


def _is_same_ontology(source: bytes, copy: bytes) -> bool:
    """Tell whether a copy has the source's ontology IRI, if any, and at least half its subjects.

    The IRI alone is not enough, since editors give new ontologies the same default one.
    """
    names = _subjects(source, f"{TYPE} {ONTOLOGY}")
    subjects = _subjects(source) - names
    is_mostly_there = 2 * len(subjects & _subjects(copy)) >= len(subjects)
    return is_mostly_there and names <= _subjects(copy, f"{TYPE} {ONTOLOGY}")


def _subjects(text: bytes, said: str = "") -> set[bytes]:
    return set(re.findall(f"^(<[^>]*>) {said}".encode(), text, re.MULTILINE))
