"""The Alignment format, in which the OAEI, MELT and LogMap exchange mappings."""

from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.local_files import is_on_this_computer, reference
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.records import (
    OWN_TOOL,
    SIGNS,
    as_records,
    links_of_records,
)
from ontorank.adapters.readers.syntaxes.mending import absolute
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml
from ontorank.adapters.tables.columns import lay_out, numbers, texts
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.claims import Claim, claims_of, iris_of, scores_of, writable

HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
  xmlns:rdf="{terms.RDF}" xmlns:ontorank="{terms.OWN}">
<Alignment>
  <xml>yes</xml>
  <level>0</level>
  <type>**</type>
"""

_SIGN_OF_CLASS = {
    "EquivRelation": "=",
    "SubsumedRelation": "<",
    "SubsumeRelation": ">",
    "IncompatRelation": "%",
}
_SIGN_OF = {terms.PREDICATE_IRIS[SIGNS[sign]]: escape(sign) for sign in SIGNS}


def parse_alignment(data: bytes, source: str, base: str) -> Links:
    """Read UTF-8 XML by its local names, since many public files are not valid RDF/XML."""
    try:
        root = fromstring(plain_xml(data, source)[0])
    except ParseError as error:
        raise InputError(source, f"not well-formed XML: {error}") from None
    base = root.get("{http://www.w3.org/XML/1998/namespace}base", base)
    cells = [{_name(part.tag): part for part in e} for e in root.iter() if _name(e.tag) == "cell"]
    columns = {
        "subject_id": [_entity(cell.get("entity1"), base) for cell in cells],
        "predicate_id": [_relation(cell.get("relation")) for cell in cells],
        "object_id": [_entity(cell.get("entity2"), base) for cell in cells],
        "score": [_text(cell.get("measure", cell.get("score"))) for cell in cells],
    }
    if root.find(f".//{{{terms.OWN}}}tool") is not None:
        columns["mapping_tool"] = [OWN_TOOL] * len(cells)
        columns[terms.JUSTIFICATION] = [_text(cell.get("justification")) for cell in cells]
    if any("verdict" in cell for cell in cells):
        columns["verdict"] = [_text(cell.get("verdict")) for cell in cells]
    return links_of_records(as_records(source, columns))


def write_alignment(links: Links, base: str = "") -> Iterator[bytes]:
    """Write all but the rejected links, since other tools would take those for mappings.

    The terms of local files are named relative to `base`, the IRI of the file that is written.
    """

    def spelled(iri: str) -> str:
        return escape(reference(iri, base) if is_on_this_computer(iri) else iri)

    links = writable(links, Verdict.NONE, Verdict.ACCEPTED, Verdict.UNSURE)
    claims, claim_index = claims_of(links, logical=False)
    relations = ["?" if c.verdict == Verdict.UNSURE else c.predicate for c in claims]
    # The format's own measure must lie in [0, 1].
    tag = "ontorank:score" if claims and claims[0].score_property == terms.RAW_SCORE else "measure"
    measure = f'      <{tag} rdf:datatype="{terms.XSD}float">'.encode(), f"</{tag}>\n".encode()

    head = HEAD + f"  <ontorank:tool>ontorank {VERSION}</ontorank:tool>\n"
    job = links.provenance
    for name, iri in ("onto1", job.source), ("onto2", job.target or job.source):
        # Genes are scored by an ontology, but are not its entities.
        if terms.looks_like_iri(iri) and job.command != "genes":
            head += f'  <{name}><Ontology rdf:about="{spelled(terms.legal_iri(iri))}"/></{name}>\n'
    yield head.encode()
    yield from lay_out(
        len(links),
        b'  <map>\n    <Cell>\n      <entity1 rdf:resource="',
        texts(iris_of(links.subjects, links.subject_index), links.subject_index, spelled),
        b'"/>\n      <entity2 rdf:resource="',
        texts(iris_of(links.objects, links.object_index), links.object_index, spelled),
        b'"/>\n      <relation>',
        texts([_SIGN_OF.get(relation, relation) for relation in relations], claim_index),
        b"</relation>\n",
        numbers(scores_of(links, claims), *measure),
        texts(claims, claim_index, _acceptance),
        b"    </Cell>\n  </map>\n",
    )
    yield b"</Alignment>\n</rdf:RDF>\n"


def _acceptance(claim: Claim) -> str:
    """Return the extension elements that mark an accepted cell, which the format itself cannot."""
    if claim.verdict != Verdict.ACCEPTED:
        return ""
    return (
        "      <ontorank:verdict>accepted</ontorank:verdict>\n"
        f"      <ontorank:justification>{escape(claim.justification)}</ontorank:justification>\n"
    )


def _relation(element: Element | None) -> str:
    """Return a relation's sign or IRI. The Alignment API also names relations by their classes."""
    text = _entity(element, "")
    return _SIGN_OF_CLASS.get(text.replace("#", ".").rpartition(".")[2], text or "=")


def _entity(element: Element | None, base: str) -> str:
    if element is None:
        return ""
    for holder in (element, *element):  # EDOAL names the entity on a child element.
        for key, value in holder.attrib.items():
            if _name(key) in ("resource", "about"):
                return absolute(value.strip(), base.partition("#")[0])
    return _text(element)


def _name(tag: str) -> str:
    return tag.rpartition("}")[2].casefold()


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
