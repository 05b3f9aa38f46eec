"""Keeping the relative IRIs of an RDF file relative, in its own statements and in its links."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ontorank.adapters.iris.link_vocabulary import OWN, PREDICATE_OF
from ontorank.adapters.iris.local_files import (
    LOCAL_FILE,
    is_on_this_computer,
    reference,
    warn_of_path,
)
from ontorank.adapters.links import LinkCounts
from ontorank.adapters.readers.syntaxes.documents import Document, Syntax
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.into.edits import edited
from ontorank.adapters.writers.into.quads import Quads, default_graph
from ontorank.adapters.writers.ownership import Change, plan_change
from ontorank.adapters.writers.triples import Description, LinkTriples, Triple

LOCAL = f"<{LOCAL_FILE}"
"""How a term begins that names a file of this computer."""

_ELSEWHERE = "http://elsewhere.invalid/"  # a base to parse with, which is never fetched
_PROBE = f"<{OWN}base>"
_IN_LINKS = {rdf.SOURCE, rdf.TARGET, *(f"<{iri}>" for iri in PREDICATE_OF)}


def relative_iris(document: Document) -> set[str]:
    """Return the IRIs that a document spells relative to its own location."""
    here, there = (Quads.of(document._replace(base=b)).iris() for b in (document.base, _ELSEWHERE))
    return {iri for iri, other in zip(here, there, strict=True) if iri != other}


class Relocatable:
    """An RDF file whose links, or whose own statements, name files of this computer."""

    def __init__(self, document: Document, quads: Quads) -> None:
        self._location = document.base
        self._base = _base_at_end(document, quads)
        self.iris = relative_iris(document)
        statements = (t for t in default_graph(quads.text) if t[1] not in _IN_LINKS)
        named = {term for triple in statements for term in triple if term.startswith(LOCAL)}
        # What the author spelled in full is a name like any other, and stays when the file moves.
        self._fixed = named - {f"<{iri}>" for iri in self.iris}
        self._absolute: dict[str, str] = {}

    def plan_change(self, links: LinkTriples, existing: list[Triple]) -> tuple[Change, Change]:
        """Return the change with absolute IRIs, and the same change as the file is to spell it.

        Links are compared and hashed in relative form, so they are still known after a move.
        """
        # Release 0.1.0 hashed and wrote them in full. Those that are decided again make way.
        old = plan_change(replace(links, assertions=()), existing).remove
        old = [d for d in old if any(self._relative(t) != t for t in rdf.flattened([d]))]
        gone = set(rdf.flattened(old))
        relative = replace(
            links,
            declarations=list(map(self._relative, links.declarations)),
            assertions=[a._replace(triple=self._relative(a.triple)) for a in links.assertions],
            decides=lambda triple: links.decides(_mapped(triple, self._in_full)),
        )
        change = plan_change(relative, (self._relative(t) for t in existing if t not in gone))
        remove, add = (_respelled(part, self._in_full) for part in (change.remove, change.add))
        unlinked = {triple for triple in gone if triple[1][1:-1] in PREDICATE_OF}
        again = len(unlinked.intersection(rdf.flattened(add)))
        added, changed, removed, kept = change.counts
        counts = LinkCounts(added - again, changed + again, removed + len(unlinked) - again, kept)
        in_file = [*old, *self.spelled(remove, self._base)], self.spelled(add, self._base)
        return Change([*old, *remove], add, counts), Change(*in_file, counts)

    def spelled(self, part: Iterable[Description], base: str) -> list[Description]:
        """Spell the IRIs that move with the file relative to a base, as far as they can be."""

        def spell(term: str) -> str:
            if not self._moves(term):
                return term
            if (short := reference(term[1:-1], base)) == term[1:-1]:
                warn_of_path(short)
            return f"<{short}>"

        return _respelled(part, spell)

    def _moves(self, term: str) -> bool:
        """Tell whether a term is an IRI that came from a relative one, here or in another file."""
        return (
            term.startswith(LOCAL) and term not in self._fixed and is_on_this_computer(term[1:-1])
        )

    def _relative(self, triple: Triple) -> Triple:
        def relative(term: str) -> str:
            if not self._base or not self._moves(term):
                return term
            self._absolute[short := f"<{reference(term[1:-1], self._location)}>"] = term
            return short

        return _mapped(triple, relative)

    def _in_full(self, term: str) -> str:
        return self._absolute.get(term, term)


def _base_at_end(document: Document, quads: Quads) -> str:
    """Return the base of lines that are added to a document, or "" unless that is a local file."""
    if document.syntax in (Syntax.N_TRIPLES, Syntax.N_QUADS):
        return ""
    probe = Change([], [(_PROBE, [(rdf.JOB, "<#>")])])
    data = edited(document.data, document.syntax, quads.prefixes, probe) or document.data
    triples = default_graph(Quads.of(document._replace(data=data)).text)
    return next((o[1:-1] for s, _, o in triples if s == _PROBE and o.startswith(LOCAL)), "")


def _mapped(triple: Triple, spell: Callable[[str], str]) -> Triple:
    return spell(triple[0]), triple[1], spell(triple[2])


def _respelled(part: Iterable[Description], spell: Callable[[str], str]) -> list[Description]:
    return [(spell(subject), [(p, spell(value)) for p, value in pairs]) for subject, pairs in part]
