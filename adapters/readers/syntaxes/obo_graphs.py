"""OBO Graphs JSON is read as the triples of the OWL that it stands for."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.prefixes import Prefixes
from ontorank.adapters.iris.vocabulary import (
    BLANK,
    COMMENT,
    DEFINITION,
    LABEL,
    OBO_IN_OWL,
    OBSOLESCENCE_REASON,
    OWL,
    RDFS,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
    SYNONYM_TYPE,
    TYPE,
)
from ontorank.adapters.readers.interpret.triples import Need, Row, Triples
from ontorank.adapters.readers.syntaxes.documents import Document
from ontorank.adapters.readers.syntaxes.limits import check_json

_NODE_TYPES = {
    "CLASS": OWL + "Class",
    "INDIVIDUAL": OWL + "NamedIndividual",
    "OBJECT": OWL + "ObjectProperty",
    "DATA": OWL + "DatatypeProperty",
    "ANNOTATION": OWL + "AnnotationProperty",
    "PROPERTY": OWL + "ObjectProperty",
}
_EDGES = {
    "is_a": SUBCLASS_OF,
    "subPropertyOf": SUBPROPERTY_OF,
    "inverseOf": OWL + "inverseOf",
    "type": TYPE,
}
_expand = Prefixes({}).expand_obo


def read_obo_graphs(document: Document, need: Need) -> Triples:
    check_json(document.data, document.source)
    try:
        graphs = json.loads(document.data)["graphs"]
        blanks = (f"{BLANK}{number}" for number in count())
        return Triples.from_rows(row for graph in graphs for row in _rows(graph, blanks))
    except ValueError as error:
        raise InputError(document.source, f"not valid JSON: {error}") from None
    except KeyError as error:
        raise InputError(document.source, f"not valid OBO Graphs JSON: no {error}") from None
    except (TypeError, AttributeError):
        cause = "not valid OBO Graphs JSON: a value has the wrong type"
        raise InputError(document.source, cause) from None


def _iri(identifier: str) -> str:
    return _expand(_text(identifier))


def _text(value: str) -> str:
    """Replace lone surrogates, which JSON can spell but no output could hold."""
    return value if value.isascii() else value.encode(errors="replace").decode()


def _rows(graph: dict[str, Any], blanks: Iterator[str]) -> Iterator[Row]:
    def restrict(subject: str, relation: str, filler: str, quantifier: str) -> Iterator[Row]:
        blank = next(blanks)
        yield _iri(subject), SUBCLASS_OF, blank, None
        yield blank, OWL + "onProperty", _iri(relation), None
        yield blank, OWL + quantifier, _iri(filler), None

    if graph.get("id"):
        yield _iri(graph["id"]), TYPE, OWL + "Ontology", None
    nodes = _all(graph, "nodes")
    # Older files say PROPERTY alone, and an annotation property shows only by its use.
    annotating = {
        value["pred"] for node in nodes for value in _all(node.get("meta"), "basicPropertyValues")
    }
    annotating |= {
        edge["sub"]
        for edge in _all(graph, "edges")
        if edge["pred"] == "subPropertyOf" and edge["obj"].startswith(OBO_IN_OWL)
    }
    for node in nodes:
        kind = node.get("propertyType") or node.get("type")
        if kind == "PROPERTY" and (node["id"] in annotating or node["id"] == DEFINITION):
            kind = "ANNOTATION"
        if kind in _NODE_TYPES:
            yield _iri(node["id"]), TYPE, _NODE_TYPES[kind], None
        yield from _annotations(node)
        yield from _synonym_types(node, blanks)

    others = {node["id"] for node in nodes if node.get("type") in ("INDIVIDUAL", "PROPERTY")}
    for edge in _all(graph, "edges"):
        subject, predicate, target = edge["sub"], edge["pred"], edge["obj"]
        if predicate in _EDGES or subject in others:
            yield _iri(subject), _EDGES.get(predicate) or _iri(predicate), _iri(target), None
        else:
            yield from restrict(subject, predicate, target, "someValuesFrom")
    for axiom in _all(graph, "logicalDefinitionAxioms"):
        defined = axiom["definedClassId"]
        for genus in _all(axiom, "genusIds"):
            yield _iri(defined), SUBCLASS_OF, _iri(genus), None
        for part in _all(axiom, "restrictions"):
            yield from restrict(defined, part["propertyId"], part["fillerId"], "someValuesFrom")
    for axiom in _all(graph, "equivalentNodesSets"):
        for other in axiom["nodeIds"][1:]:
            yield _iri(axiom["nodeIds"][0]), OWL + "equivalentClass", _iri(other), None
    for axiom in _all(graph, "domainRangeAxioms"):
        for bound in ("domain", "range"):
            for target in _all(axiom, f"{bound}ClassIds"):
                yield _iri(axiom["predicateId"]), RDFS + bound, _iri(target), None
        for edge in _all(axiom, "allValuesFromEdges"):
            yield from restrict(edge["sub"], edge["pred"], edge["obj"], "allValuesFrom")


def _annotations(node: dict[str, Any]) -> Iterator[Row]:
    iri, meta = _iri(node["id"]), node.get("meta") or {}
    texts = [
        (LABEL, node.get("lbl")),
        (DEFINITION, (meta.get("definition") or {}).get("val")),
        (OWL + "deprecated", "true" if meta.get("deprecated") else None),
        *((COMMENT, comment) for comment in _all(meta, "comments")),
        *((OBO_IN_OWL + "hasDbXref", xref.get("val")) for xref in _all(meta, "xrefs")),
        *(
            (_expand(synonym.get("pred", "hasRelatedSynonym"), OBO_IN_OWL), synonym["val"])
            for synonym in _all(meta, "synonyms")
        ),
    ]
    for value in _all(meta, "basicPropertyValues"):
        predicate = _iri(value["pred"])
        if predicate == OBSOLESCENCE_REASON or (
            predicate.endswith("Match") and "//" in value["val"]
        ):
            yield iri, predicate, _iri(value["val"]), None
        else:
            texts.append((predicate, value.get("val")))
    yield from ((iri, predicate, _text(text), "") for predicate, text in texts if text)


def _synonym_types(node: dict[str, Any], blanks: Iterator[str]) -> Iterator[Row]:
    for synonym in _all(node.get("meta"), "synonyms"):
        if synonym.get("synonymType"):
            axiom = next(blanks)
            yield axiom, OWL + "annotatedSource", _iri(node["id"]), None
            yield axiom, OWL + "annotatedTarget", _text(synonym["val"]), ""
            yield axiom, SYNONYM_TYPE, _iri(synonym["synonymType"]), None


def _all(holder: dict[str, Any] | None, key: str) -> list[Any]:
    """Return the items of a list that may be absent or null, without its own nulls."""
    return [item for item in (holder or {}).get(key) or () if item is not None]
