"""Changing a file's own text, so that its comments, order and layout stay as they were."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from ontorank.adapters.iris.link_vocabulary import PREDICATE_OF, PREFIXES
from ontorank.adapters.readers.syntaxes.documents import Syntax
from ontorank.adapters.writers.into.abbreviations import Abbreviations
from ontorank.adapters.writers.into.quads import TURTLE_FAMILY, LossError
from ontorank.adapters.writers.ownership import Change
from ontorank.adapters.writers.rdf_syntaxes import JSON_LD, N_TRIPLES, TURTLE, embedded_rdf_xml
from ontorank.adapters.writers.triples import DOUBLE, TYPE, Description, Pair, Triple, text_of

# The tag or bracket that closes a document. Only comments may follow it.
_ENDS = {
    Syntax.RDF_XML: re.compile(rb"</(?:[\w.-]+:)?RDF\s*>(?>\s|<!--.*?-->)*+\Z", re.DOTALL),
    Syntax.OWL_XML: re.compile(rb"</Ontology\s*>(?>\s|<!--.*?-->)*+\Z", re.DOTALL),
    Syntax.FUNCTIONAL: re.compile(rb"\)[ \t]*+(?>\s|(?<=\s)#.*)*+\Z"),
}
# What is added and removed as a whole: a line, or the lines of one of our axioms in RDF/XML.
_ENTRY = re.compile(
    rb'[ \t]*<rdf:Description rdf:about="urn:ontorank:[^>]*>\s*\n(?:[ \t]+<[^/].*\n)+'
    rb"[ \t]*</rdf:Description>[ \t]*\r?\n|[^\r\n]*(?:\r\n?|\n)|.+"
)
_INDENTATION = re.compile(rb"\r?\n[ \t]*")


def edited(
    data: bytes, syntax: Syntax, prefixes: Mapping[str, str], change: Change
) -> bytes | None:
    """Apply a change to a file's text by removing and adding whole lines.

    Returns None if a line that must go is no longer spelled as we wrote it.
    """
    if syntax == Syntax.JSON_LD:
        return _edited_json(data, change)
    line, names = _LINES[syntax], Abbreviations(data, syntax, prefixes)
    if change.remove:
        if (rest := _without(data, "".join(map(line, change.remove)).encode(), names)) is None:
            return None
        data = rest
    if not change.add:
        return data

    new = names.shorten("".join(map(line, change.add)))
    used = {name: iri for name, iri in PREFIXES.items() if re.search(rf"[ ^]{name}:", new)}
    return appended(data, syntax, declared(used, prefixes, syntax) + new.encode())


def _without(data: bytes, unwanted: bytes, names: Abbreviations) -> bytes | None:
    """Remove some entries from a text, or return None unless all of them are there."""

    def normalised(entry: bytes) -> str:
        return names.in_full(_INDENTATION.sub(b"", entry.strip()).decode(errors="replace"))

    # Whatever comes before the first mention of ontorank is the author's.
    start = data.rfind(b"\n", 0, data.find(b"ontorank")) + 1
    entries = [(entry, normalised(entry)) for entry in _ENTRY.findall(data, start)]
    doomed = set(map(normalised, _ENTRY.findall(unwanted)))
    if not doomed.issubset(form for _, form in entries):
        return None
    return data[:start] + b"".join(entry for entry, form in entries if form not in doomed)


def declared(wanted: Mapping[str, str], bound: Mapping[str, str], syntax: Syntax) -> bytes:
    """Declare the wanted prefixes that are not yet bound, if the syntax is Turtle or TriG."""
    unbound = [pair for pair in wanted.items() if pair not in bound.items()]
    lines = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in unbound)
    return lines.encode() if syntax in TURTLE_FAMILY else b""


def appended(data: bytes, syntax: Syntax, lines: bytes) -> bytes:
    """Add lines after a document's last statement, with the line ends that it has."""
    end = _end_of(data, syntax)
    if lines and not data.endswith(b"\n", 0, end):
        lines = b"\n" + lines
    if b"\r\n" in data[:1000]:
        lines = re.sub(rb"(?<!\r)\n", b"\r\n", lines)
    return b"".join((data[:end], lines, data[end:]))


def lines_from(
    first: Triple, data: bytes, syntax: Syntax, prefixes: Mapping[str, str]
) -> bytes | None:
    """Return the lines from one that we wrote to the last statement, or None if it is not there."""
    if syntax not in _LINES:
        return None
    line = _LINES[syntax]((first[0], [first[1:]])).strip()
    spellings = line, Abbreviations(data, syntax, prefixes).shorten(line)
    start = max(data.rfind(spelling.encode()) for spelling in spellings)
    return data[start : _end_of(data, syntax)].rstrip() + b"\n" if start >= 0 else None


def _end_of(data: bytes, syntax: Syntax) -> int:
    if syntax not in _ENDS:
        return len(data)
    if not (closing := _ENDS[syntax].search(data)):
        raise LossError(f"its {syntax} is not laid out in a way that we can edit")
    return closing.start()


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
    """Make a JSON-LD node that resets the context, so the document's terms do not apply to it."""
    return {"@context": None, **json.loads(JSON_LD.line(description).lstrip(","))}


def _functional(description: Description) -> str:
    """Spell an annotation or a declaration as a line of Functional syntax, with full IRIs."""
    (subject, predicate, value), annotations = _as_axiom(description)
    if predicate == TYPE:
        return f"Declaration(AnnotationProperty({subject}))\n"
    if _is_implied(predicate, annotations):
        return ""
    notes = "".join(f"Annotation({name} {note}) " for name, note in annotations)
    return f"AnnotationAssertion({notes}{predicate} {subject} {value})\n"


def _owl_xml(description: Description) -> str:
    """Spell an annotation or a declaration as a line of OWL/XML, in ASCII and with full IRIs."""
    (subject, predicate, value), annotations = _as_axiom(description)
    if predicate == TYPE:
        line = f"<Declaration>{_property(subject)}</Declaration>\n"
    elif _is_implied(predicate, annotations):
        line = ""
    else:
        notes = "".join(
            f"<Annotation>{_property(p)}{_value(v)}</Annotation>" for p, v in annotations
        )
        content = notes + _property(predicate) + _value(subject) + _value(value)
        line = f"<AnnotationAssertion>{content}</AnnotationAssertion>\n"
    return line.encode("ascii", "xmlcharrefreplace").decode()


def _as_axiom(description: Description) -> tuple[Triple, Sequence[Pair]]:
    """Split a description into the triple that it states or annotates, and the annotations."""
    subject, pairs = description
    if len(pairs) == 1:
        return (subject, *pairs[0]), ()
    _, (_, source), (_, predicate), (_, target), *annotations = pairs
    return (source, predicate, target), annotations


def _is_implied(predicate: str, annotations: Sequence[Pair]) -> bool:
    """Tell whether this is the bare triple of a link, which needs no line of its own.

    RDF states a link and then annotates it. In OWL's syntaxes the annotated axiom says both.
    """
    return not annotations and predicate[1:-1] in PREDICATE_OF


def _property(term: str) -> str:
    return f'<AnnotationProperty IRI="{escape(text_of(term))}"/>'


def _value(term: str) -> str:
    if term[0] == "<":
        return f"<IRI>{escape(text_of(term))}</IRI>"
    datatype = f' datatypeIRI="{DOUBLE[3:-1]}"' if term.endswith(DOUBLE) else ""
    return f"<Literal{datatype}>{escape(text_of(term))}</Literal>"


_LINES: dict[Syntax, Callable[[Description], str]] = {
    Syntax.TURTLE: TURTLE.line,
    Syntax.TRIG: TURTLE.line,
    Syntax.N_TRIPLES: N_TRIPLES.line,
    Syntax.N_QUADS: N_TRIPLES.line,
    Syntax.RDF_XML: embedded_rdf_xml,
    Syntax.FUNCTIONAL: _functional,
    Syntax.OWL_XML: _owl_xml,
}
