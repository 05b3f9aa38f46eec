"""The Alignment format, read as XML by local names: many public files are not valid RDF/XML."""

from math import nan
from xml.etree.ElementTree import Element, ParseError, fromstring

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris.link_vocabulary import PREDICATE_OF, as_identifier
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml

SIGNS = {
    "=": Predicate.EXACT_MATCH,
    "equivalence": Predicate.EXACT_MATCH,
    "?": Predicate.EXACT_MATCH,
    "<": Predicate.BROAD_MATCH,
    ">": Predicate.NARROW_MATCH,
}
_RELATIONS = SIGNS | {iri.casefold(): predicate for iri, predicate in PREDICATE_OF.items()}


def parse_alignment(data: bytes, source: str) -> Links:
    """From UTF-8."""
    try:
        root = fromstring(plain_xml(data, source)[0])
    except ParseError as error:
        raise InputError(source, f"not well-formed XML: {error}") from None
    base = root.get("{http://www.w3.org/XML/1998/namespace}base", "")
    cells = [_children(element) for element in root.iter() if _name(element.tag) == "cell"]
    rows = [row for cell in cells if (row := _link(cell, base, source))]
    if len(rows) < len(cells):
        warn(f"{source}: left out {len(cells) - len(rows):,} cells that are no simple mappings")
    return Links.from_rows(rows, Provenance("align", ""))


def _link(cell: dict[str, Element], base: str, source: object) -> Link | None:
    subject, object_ = _entity(cell.get("entity1"), base), _entity(cell.get("entity2"), base)
    relation = _text(cell.get("relation")).casefold() or "="
    if not (subject and object_ and relation in _RELATIONS):
        return None
    measure = _text(cell.get("measure", cell.get("score")))
    try:
        score = float(measure or nan)
    except ValueError:
        raise InputError(source, f"the measure {measure[:80]!r} is not a number") from None
    verdict = Verdict.UNSURE if relation == "?" else Verdict.NONE
    subject, object_ = as_identifier(subject), as_identifier(object_)
    return Link(subject, _RELATIONS[relation], object_, score, "", "", verdict)


def _entity(element: Element | None, base: str) -> str:
    if element is None:
        return ""
    for holder in (element, *element):  # EDOAL names the entity on a child
        for key, value in holder.attrib.items():
            if _name(key) in ("resource", "about"):
                return value.strip() if ":" in value else base.partition("#")[0] + value.strip()
    return _text(element)


def _children(element: Element) -> dict[str, Element]:
    return {_name(child.tag): child for child in element}


def _name(tag: str) -> str:
    return tag.rpartition("}")[2].casefold()


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
