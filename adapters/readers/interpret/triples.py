"""Triples held as arrays. Every parser returns them, and an `Ontology` is made from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.iris.vocabulary import BLANK, OWL, RDF, TYPE
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, numbering, run_starts, strings

Row: TypeAlias = tuple[str, str, str, str | None]
"""A triple's subject, predicate and object, and the object's language.

The language is "" for an untagged literal, and None if the object is not a literal. A blank node
is written as "_:" and its label.
"""


class Need(Enum):
    """How much of a document the caller needs. A parser may skip the rest."""

    GRAPH = auto()  # every triple
    ONTOLOGY = auto()  # the triples that `interpret` reads
    LABELS = auto()  # an ontology without synonyms, definitions, comments and xrefs


class Literals(NamedTuple):
    """The literals of some triples, each with the number of its subject as `owner`."""

    owner: Ints
    text: Strings
    language: Strings

    def take(self, rows: Ints | Bools) -> Literals:
        return Literals(self.owner[rows], self.text[rows], self.language[rows])


NO_PAIRS: Ints = np.empty((0, 2), dtype=np.int32)
NO_LITERALS = Literals(NO_PAIRS[:, 0], strings([]), strings([]))


def join_literals(parts: Iterable[Literals]) -> Literals:
    return Literals(*map(np.concatenate, zip(NO_LITERALS, *parts, strict=True)))


def rows_by_key(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Yield each distinct key with the positions that hold it."""
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, run_starts(keys[order]))[1:]:
        yield int(keys[rows[0]]), rows


def is_among(values: Ints, chosen: Ints | Sequence[int]) -> Bools:
    """Return `np.isin(values, chosen)`, without that function's slow import of `numpy.ma`."""
    if not len(chosen):
        return np.zeros(values.shape, dtype=bool)
    ordered = np.sort(chosen)
    return ordered.take(np.searchsorted(ordered, values), mode="clip") == values


@dataclass
class Triples:
    """An RDF graph with numbered nodes, grouped by predicate.

    `links` holds the (subject, object) rows whose object is a node, and `literals` the others.
    """

    numbers: defaultdict[str, int] = field(default_factory=numbering)
    links: dict[str, list[Ints]] = field(default_factory=dict)
    literals: dict[str, list[Literals]] = field(default_factory=dict)
    prefixes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> Triples:
        links: defaultdict[str, list[str]] = defaultdict(list)
        literals: defaultdict[str, list[str]] = defaultdict(list)
        for subject, predicate, value, language in rows:
            if language is None:
                links[predicate] += subject, value
            else:
                literals[predicate] += subject, value, language
        triples = cls()
        for predicate, cells in links.items():
            triples.add_links(predicate, *triples.number(cells).reshape(-1, 2).T)
        for predicate, cells in literals.items():
            triples.add_literals(predicate, triples.number(cells[::3]), cells[1::3], cells[2::3])
        return triples

    def number(self, nodes: Sequence[str]) -> Ints:
        """Return the number of each node, and give the next numbers to those that are new."""
        return np.fromiter(map(self.numbers.__getitem__, nodes), np.int32, len(nodes))

    def new_blanks(self, how_many: int) -> Ints:
        start = len(self.numbers)
        # No syntax allows a space in a blank node's label.
        return self.number([f"{BLANK} {n}" for n in range(start, start + how_many)])

    def add_links(self, predicate: str, subjects: Ints, objects: Ints | str) -> None:
        if len(subjects):
            pairs = np.empty((len(subjects), 2), dtype=np.int32)
            pairs[:, 0] = subjects
            pairs[:, 1] = self.numbers[objects] if isinstance(objects, str) else objects
            self.links.setdefault(predicate, []).append(pairs)

    def add_lists(self, predicate: str, subjects: Ints, members: Ints) -> None:
        """Link each run of equal subjects to a new RDF collection of the members beside it."""
        cells, firsts = self.new_blanks(len(members)), run_starts(subjects)
        rests = np.roll(cells, -1)
        rests[firsts - 1] = self.numbers[RDF + "nil"]
        self.add_links(predicate, subjects[firsts], cells[firsts])
        self.add_links(RDF + "first", cells, members)
        self.add_links(RDF + "rest", cells, rests)

    def add_literals(
        self,
        predicate: str,
        subjects: Ints,
        texts: Sequence[str] | Strings,
        languages: Sequence[str] | Strings | None = None,
    ) -> None:
        if len(subjects):
            tags = np.empty(len(subjects), dtype=object)
            tags[:] = "" if languages is None else languages
            values = texts if isinstance(texts, np.ndarray) else strings(texts)
            self.literals.setdefault(predicate, []).append(Literals(subjects, values, tags))

    def add(self, other: Triples) -> Ints:
        """Add another graph, keeping its blank nodes apart. Return its nodes' new numbers."""
        scope = f" {len(self.numbers)}"
        new = self.number([n + scope if n.startswith(BLANK) else n for n in other.numbers])
        self.add_as(other, new)
        return new

    def add_as(self, other: Triples, new: Ints) -> None:
        """Add another graph, whose nodes have the `new` numbers here."""
        for predicate in other.links:
            self.add_links(predicate, *new[other.pairs(predicate)].T)
        for predicate in other.literals:
            owner, text, language = other.texts(predicate)
            self.add_literals(predicate, new[owner], text, language)
        self.prefixes = other.prefixes | self.prefixes

    def pairs(self, *predicates: str) -> Ints:
        """Return the (subject, object) rows of the predicates."""
        return np.concatenate([NO_PAIRS, *(a for p in predicates for a in self.links.get(p, ()))])

    def texts(self, *predicates: str) -> Literals:
        """Return the literals that are objects of the predicates."""
        return join_literals(part for p in predicates for part in self.literals.get(p, ()))

    def instances(self, *classes: str) -> Ints:
        """Return the nodes that have any of the classes as their `rdf:type`."""
        typed = self.pairs(TYPE)
        return typed[is_among(typed[:, 1], [self.numbers.get(c, -1) for c in classes]), 0]

    def under(self, predicate: str, *roots: str) -> list[str]:
        """Return the roots and their descendants along the predicate, the nearest first."""
        rows = self.pairs(predicate)
        queue = [self.numbers[root] for root in roots if root in self.numbers]
        if not is_among(rows[:, 1], queue).any():
            return list(roots)
        children = defaultdict(list)
        for child, parent in rows.tolist():
            children[parent].append(child)
        for node in queue:
            queue += children.pop(node, ())
        return list(dict.fromkeys([*roots, *self._iris(np.array(queue))]))

    def imports(self) -> list[str]:
        return sorted(set(self._iris(self.pairs(OWL + "imports")[:, 1])))

    def ontology_names(self, with_imported: bool = False) -> list[str]:
        """Return the ontology's IRI, followed by its version IRIs.

        An OWL 1 document also declares the ontologies that it imports, without holding them.
        Those are returned only `with_imported`, or if nothing else is declared.
        """
        declared = self.instances(OWL + "Ontology")
        is_imported = is_among(declared, self.pairs(OWL + "imports")[:, 1])
        versions = self.pairs(OWL + "versionIRI")[:, 1]
        others = declared[is_imported & (with_imported or is_imported.all())]
        return self._iris(np.concatenate([declared[~is_imported], others, versions]))

    def version(self) -> str:
        """Return the ontology's version IRI, or else its `owl:versionInfo`, or else ""."""
        declared = self.instances(OWL + "Ontology")
        own = declared[~is_among(declared, self.pairs(OWL + "imports")[:, 1])]
        iris, notes = self.pairs(OWL + "versionIRI"), self.texts(OWL + "versionInfo")
        found = self._iris(iris[is_among(iris[:, 0], own), 1])
        return min(found or notes.text[is_among(notes.owner, own)].tolist(), default="")

    def rows(self) -> Iterator[Row]:
        nodes = [f"{BLANK}b{n}" if i.startswith(BLANK) else i for i, n in self.numbers.items()]
        for predicate in self.links:
            for subject, target in self.pairs(predicate).tolist():
                yield nodes[subject], predicate, nodes[target], None
        for predicate in self.literals:
            for subject, text, language in zip(*self.texts(predicate), strict=True):
                yield nodes[subject], predicate, text, language

    def _iris(self, numbers: Ints) -> list[str]:
        nodes = list(self.numbers) if len(numbers) else []
        return [nodes[n] for n in numbers.tolist() if not nodes[n].startswith(BLANK)]
