"""Annotations and declarations as lines of Functional syntax and OWL/XML, with full IRIs."""

from collections.abc import Sequence
from html import escape

from ontorank.adapters.iris.link_vocabulary import PREDICATE_OF
from ontorank.adapters.writers.triples import DOUBLE, TYPE, Description, Pair, Triple, text_of


def functional(description: Description) -> str:
    (subject, predicate, value), annotations = _as_axiom(description)
    if predicate == TYPE:
        return f"Declaration(AnnotationProperty({subject}))\n"
    if _is_implied(predicate, annotations):
        return ""
    notes = "".join(f"Annotation({name} {note}) " for name, note in annotations)
    return f"AnnotationAssertion({notes}{predicate} {subject} {value})\n"


def owl_xml(description: Description) -> str:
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
    subject, pairs = description
    if len(pairs) == 1:
        return (subject, *pairs[0]), ()
    _, (_, source), (_, predicate), (_, target), *annotations = pairs
    return (source, predicate, target), annotations


def _is_implied(predicate: str, annotations: Sequence[Pair]) -> bool:
    """RDF states a link and then annotates it. Here the annotated axiom is the whole of it."""
    return not annotations and predicate[1:-1] in PREDICATE_OF


def _property(term: str) -> str:
    return f'<AnnotationProperty IRI="{escape(text_of(term))}"/>'


def _value(term: str) -> str:
    if term[0] == "<":
        return f"<IRI>{escape(text_of(term))}</IRI>"
    datatype = f' datatypeIRI="{DOUBLE[3:-1]}"' if term.endswith(DOUBLE) else ""
    return f"<Literal{datatype}>{escape(text_of(term))}</Literal>"
