"""Changing a file's own text, so that its comments, order and layout stay as they were."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from ontorank.adapters.iris.link_vocabulary import PREFIXES
from ontorank.adapters.readers.syntaxes.documents import Syntax
from ontorank.adapters.writers.into.owl_syntaxes import functional, owl_xml
from ontorank.adapters.writers.ownership import Change
from ontorank.adapters.writers.rdf_syntaxes import JSON_LD, N_TRIPLES, TURTLE, embedded_rdf_xml
from ontorank.adapters.writers.triples import Description

_LINES: dict[Syntax, Callable[[Description], str]] = {
    Syntax.TURTLE: TURTLE.line,
    Syntax.TRIG: TURTLE.line,
    Syntax.N_TRIPLES: N_TRIPLES.line,
    Syntax.N_QUADS: N_TRIPLES.line,
    Syntax.RDF_XML: embedded_rdf_xml,
    Syntax.FUNCTIONAL: functional,
    Syntax.OWL_XML: owl_xml,
}
# What closes a document, at the very end but for comments.
_ENDS = {
    Syntax.RDF_XML: re.compile(rb"</(?:[\w.-]+:)?RDF\s*>(?>\s|<!--.*?-->)*+\Z", re.DOTALL),
    Syntax.OWL_XML: re.compile(rb"</Ontology\s*>(?>\s|<!--.*?-->)*+\Z", re.DOTALL),
    Syntax.FUNCTIONAL: re.compile(rb"\)[ \t]*+(?>\s|(?<=\s)#.*)*+\Z"),
}


def edited(
    data: bytes, syntax: Syntax, prefixes: Mapping[str, str], change: Change
) -> bytes | None:
    """None if what must go is no longer spelled as we wrote it, or there is no place to add to."""
    if syntax == Syntax.JSON_LD:
        return _edited_json(data, change)
    line = _LINES[syntax]
    if change.remove:
        doomed = set("".join(map(line, change.remove)).encode().splitlines())
        lines = data.splitlines(keepends=True)
        if not doomed <= {old.strip() for old in lines}:
            return None
        data = b"".join(old for old in lines if old.strip() not in doomed)
    if not change.add:
        return data

    new = "".join(map(line, change.add))
    if line is TURTLE.line:
        unbound = {name: iri for name, iri in PREFIXES.items() if prefixes.get(name) != iri}
        new = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in unbound.items()) + new
    end = len(data)
    if syntax in _ENDS:
        if not (closing := _ENDS[syntax].search(data)):
            return None
        end = closing.start()
    if not data.endswith(b"\n", 0, end):
        new = "\n" + new
    if b"\r\n" in data[:1000]:
        new = new.replace("\n", "\r\n")
    return b"".join((data[:end], new.encode(), data[end:]))


def _edited_json(data: bytes, change: Change) -> bytes | None:
    document = json.loads(data)
    if isinstance(document, dict) and document.keys() - {"@context"} == {"@graph"}:
        nodes = document["@graph"] = _listed(document["@graph"])
    else:
        nodes = document = _listed(document)
    doomed = {json.dumps(_json_node(description)) for description in change.remove}
    spelled = list(map(json.dumps, nodes))
    if not doomed <= set(spelled):
        return None
    nodes[:] = [node for node, text in zip(nodes, spelled, strict=True) if text not in doomed]
    nodes += map(_json_node, change.add)
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _json_node(description: Description) -> dict[str, Any]:
    """With no context, so that the document's terms and language do not apply."""
    return {"@context": None, **json.loads(JSON_LD.line(description).lstrip(","))}
