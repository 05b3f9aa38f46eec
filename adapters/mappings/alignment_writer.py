"""Links in the Alignment format, which the OAEI, MELT and LogMap read."""

from collections.abc import Iterator
from html import escape

from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links, Predicate, Verdict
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

_RELATIONS = {
    terms.PREDICATE_IRIS[Predicate.EXACT_MATCH]: "=",
    terms.PREDICATE_IRIS[Predicate.BROAD_MATCH]: "&lt;",
    terms.PREDICATE_IRIS[Predicate.NARROW_MATCH]: "&gt;",
}


def write_alignment(links: Links) -> Iterator[bytes]:
    """The format cannot say that a mapping is wrong, so rejected ones are left out."""
    links = writable(links, Verdict.NONE, Verdict.ACCEPTED, Verdict.UNSURE)
    claims, claim_index = claims_of(links, logical=False)
    digits = numbers(scores_of(links, claims))
    # A measure lies in [0, 1].
    tag = "ontorank:score" if claims and claims[0].score_property == terms.RAW_SCORE else "measure"
    measure = f'      <{tag} rdf:datatype="{terms.XSD}float">%s</{tag}>\n'.encode()

    head = HEAD + f"  <ontorank:tool>ontorank {VERSION}</ontorank:tool>\n"
    job = links.provenance
    for name, iri in ("onto1", job.source), ("onto2", job.target or job.source):
        if terms.looks_like_iri(iri):
            head += f'  <{name}><Ontology rdf:about="{escape(terms.legal_iri(iri))}"/></{name}>\n'
    yield head.encode()
    yield from lay_out(
        len(links),
        b'  <map>\n    <Cell>\n      <entity1 rdf:resource="',
        texts(iris_of(links.subjects, links.subject_index), links.subject_index, escape),
        b'"/>\n      <entity2 rdf:resource="',
        texts(iris_of(links.objects, links.object_index), links.object_index, escape),
        b'"/>\n      <relation>',
        texts(claims, claim_index, _relation),
        b"</relation>\n",
        lambda block: [score and measure % score for score in digits(block)],
        b"    </Cell>\n  </map>\n",
    )
    yield b"</Alignment>\n</rdf:RDF>\n"


def _relation(claim: Claim) -> str:
    if claim.verdict == Verdict.UNSURE:
        return "?"
    return _RELATIONS.get(claim.predicate, claim.predicate)
