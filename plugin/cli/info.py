"""`ontorank info`: what was read from an ontology."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import TYPE_CHECKING, Any

from ontorank.cli.inputs import add_input_options, adder, load_inputs

if TYPE_CHECKING:
    from ontorank.adapters.ontology import Ontology

_KIND_NAMES = {
    "CLASS": "classes",
    "CONCEPT": "concepts",
    "OBJECT_PROPERTY": "object_properties",
    "DATA_PROPERTY": "data_properties",
    "ANNOTATION_PROPERTY": "annotation_properties",
    "INDIVIDUAL": "individuals",
    "DATATYPE": "datatypes",
}
_SHOWN_ITEMS = 8


def add_arguments(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("ontology", "a path, URL, endpoint or bundled name", metavar="ONTOLOGY")
    add("--json", "print JSON, zeros included")
    add_input_options(parser)


def run(arguments: Namespace) -> None:
    (ontology,) = load_inputs(arguments, arguments.ontology)
    facts = _facts(ontology)
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return
    for name, value in facts.items():
        if shown := _shown(value):
            print(f"{name.replace('_', ' '):<23}{shown}")


def _facts(ontology: Ontology) -> dict[str, Any]:
    from ontorank.adapters.ontology import Kind, Relation, Scope

    names = ontology.names
    is_term = ontology.is_kind(Kind.CLASS | Kind.CONCEPT) & ~ontology.deprecated
    is_root = is_term.copy()
    is_root[ontology.edges[Relation.PARENT][:, 0]] = False
    is_unlabelled = ontology.is_kind(~Kind.DATATYPE)
    is_unlabelled[names.owner[names.scope == Scope.LABEL]] = False
    return {
        "source": ontology.source,
        "syntax": ontology.syntax,
        "iri": ontology.iri,
        "imports": list(ontology.imports),
        **{name: int(ontology.is_kind(Kind[kind]).sum()) for kind, name in _KIND_NAMES.items()},
        "deprecated": int(ontology.deprecated.sum()),
        "imported": int(ontology.imported.sum()),
        "roots": int(is_root.sum()),
        "without_a_label": int(is_unlabelled.sum()),
        "labels": int((names.scope == Scope.LABEL).sum()),
        "synonyms": {s.name.lower(): int((names.scope == s).sum()) for s in list(Scope)[1:]},
        "languages": dict(Counter(tag or "none" for tag in names.language).most_common()),
        "definitions": len(ontology.definitions),
        "comments": len(ontology.comments),
        "xrefs": len(ontology.xrefs),
        "alt_ids": len(ontology.alt_ids),
        "namespaces": dict(Counter(ontology.namespaces.text).most_common()),
        "edges": {str(relation): len(rows) for relation, rows in ontology.edges.items()},
        "existentials": len(ontology.existentials),
        "universals": len(ontology.universals),
        "assertions": len(ontology.assertions),
    }


def _shown(value: Any) -> str:
    from ontorank.adapters.tables.display import printable

    if isinstance(value, int):
        return f"{value:,}" if value else ""
    if isinstance(value, dict):
        value = [f"{name} {count:,}" for name, count in value.items() if count]
    if isinstance(value, list):
        value = ", ".join(value[:_SHOWN_ITEMS]) + ", …" * (len(value) > _SHOWN_ITEMS)
    return printable(value)
