"""Graphs that are already parsed are read here: rdflib's, and owlready2's store or its file."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import BLANK
from ontorank.adapters.numeric.arrays import Ints, distinct, strings
from ontorank.adapters.readers.interpret.triples import Row, Triples, rows_by_key

# Every world has an anonymous ontology, which is not the user's.
_ALL_CONTEXTS = "SELECT c FROM ontologies WHERE iri != 'http://anonymous/'"


def read_rdflib(graph: Any) -> Triples:
    triples = Triples.from_rows(_rdflib_rows(graph))
    triples.prefixes = {prefix: str(namespace) for prefix, namespace in graph.namespaces()}
    return triples


def _rdflib_rows(graph: Any) -> Iterator[Row]:
    from rdflib import BNode, Literal

    # Exact types are compared, since `isinstance` is slow on rdflib's abstract classes.
    marks: defaultdict[type, str] = defaultdict(str, {BNode: BLANK})
    # A dataset is read by its quads, since its triples are those of the default graph alone.
    for s, p, o, *_ in graph.quads((None, None, None)) if hasattr(graph, "quads") else graph:
        subject = marks[type(s)] + str(s)
        if type(o) is Literal:
            yield subject, str(p), str(o), o.language or ""
        else:
            yield subject, str(p), marks[type(o)] + str(o), None


def read_owlready(source: Any) -> tuple[Triples, list[Triples]]:
    """Return the triples of a world or an ontology, and those of each ontology that it imports."""
    database = source.graph.db
    if not hasattr(source, "base_iri"):
        return _read_quadstore(database), []
    imported = [o for o in source.indirectly_imported_ontologies() if o is not source]
    main, *others = (_read_quadstore(database, o.graph.c) for o in (source, *imported))
    return main, others


def read_quadstore_file(path: Path) -> Triples:
    try:
        with closing(sqlite3.connect(path.absolute().as_uri() + "?mode=ro", uri=True)) as database:
            return _read_quadstore(database)
    except sqlite3.Error as error:
        raise InputError(path, f"cannot be read as owlready2's store: {error}") from None


def _read_quadstore(database: sqlite3.Connection, context: int | None = None) -> Triples:
    """Read the ontology with owlready2's number `context`, or else all of the store's."""
    within = f"WHERE c IN ({_ALL_CONTEXTS if context is None else context})"
    links: Ints = np.fromiter(database.execute(f"SELECT p, s, o FROM objs {within}"), "3i8")
    literals = database.execute(
        "SELECT p, s, CAST(o AS TEXT), CASE WHEN d LIKE '@%' THEN substr(d, 2) ELSE '' END "
        f"FROM datas {within} AND o IS NOT NULL"
    ).fetchall()
    keys: Ints = np.fromiter((row[:2] for row in literals), "2i8")
    texts, languages = (strings([row[column] for row in literals]) for column in (2, 3))

    iri_of = dict(database.execute("SELECT storid, iri FROM resources"))
    used = distinct(np.concatenate([links, keys], axis=None))
    triples = Triples()
    numbers = triples.number([iri_of.get(n) or f"{BLANK}{n}" for n in used.tolist()])
    for predicate, rows in rows_by_key(links[:, 0]):
        triples.add_links(iri_of[predicate], *numbers[np.searchsorted(used, links[rows, 1:].T)])
    for predicate, rows in rows_by_key(keys[:, 0]):
        owners = numbers[np.searchsorted(used, keys[rows, 1])]
        triples.add_literals(iri_of[predicate], owners, texts[rows], languages[rows])
    return triples
