"""The terms in which links are written as RDF and as SSSOM, and read back."""

import re
from urllib.parse import quote, unquote

from ontorank.adapters.iris import vocabulary
from ontorank.adapters.links import Predicate

RDF, RDFS, OWL = vocabulary.RDF, vocabulary.RDFS, vocabulary.OWL
XSD, SKOS = vocabulary.XSD, vocabulary.SKOS
SSSOM = "https://w3id.org/sssom/"
SEMAPV = "https://w3id.org/semapv/vocab/"
OWN = vocabulary.ONTORANK
PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "sssom": SSSOM,
    "semapv": SEMAPV,
    "ontorank": OWN,
}

FORMAT_VERSION = 1
VERSIONED = f"{OWN}v{FORMAT_VERSION}:"
NAMED = f"{OWN}name:"
"""The namespace of words and accessions, which have no IRI of their own."""

PREDICATE_IRIS = {
    Predicate.EXACT_MATCH: SKOS + "exactMatch",
    Predicate.BROAD_MATCH: SKOS + "broadMatch",
    Predicate.NARROW_MATCH: SKOS + "narrowMatch",
    Predicate.CLOSE_MATCH: SKOS + "closeMatch",
    Predicate.RELATED_MATCH: SKOS + "relatedMatch",
    Predicate.SIMILAR: OWN + "similarTo",
    Predicate.RELATED: OWN + "relatedTo",
}
EQUIVALENT_CLASS, EQUIVALENT_PROPERTY = OWL + "equivalentClass", OWL + "equivalentProperty"
SAME_AS = OWL + "sameAs"
PREDICATE_OF = {iri: predicate for predicate, iri in PREDICATE_IRIS.items()} | {
    EQUIVALENT_CLASS: Predicate.EXACT_MATCH,
    EQUIVALENT_PROPERTY: Predicate.EXACT_MATCH,
    SAME_AS: Predicate.EXACT_MATCH,
}

CONFIDENCE, SIMILARITY_SCORE = SSSOM + "confidence", SSSOM + "similarity_score"
RAW_SCORE = OWN + "score"  # This one takes scores outside SSSOM's range of [0, 1].
SCORE_PROPERTIES = (CONFIDENCE, SIMILARITY_SCORE, RAW_SCORE)
MANUAL_CURATION, UNSPECIFIED = SEMAPV + "ManualMappingCuration", SEMAPV + "UnspecifiedMatching"
MAPPING_SET, NO_TERM_FOUND = SSSOM + "MappingSet", SSSOM + "NoTermFound"
NO_LICENSE = SSSOM + "license/unspecified"
JUSTIFICATION = "mapping_justification"
"""The column of `Links.details` with the IRI of each row's own justification, where it has one."""
VERDICT = OWN + "verdict"
"""The property that marks an accepted link whose justification does not show that it is."""

_IRI_START = re.compile(r"[a-z][a-z0-9+.-]*:/|(?:urn|tag|mailto|info):", re.IGNORECASE)
_NOT_IN_IRIS = re.compile('[\x00-\x20<>"{}|^`\\\\\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]')


def looks_like_iri(text: str) -> bool:
    """Tell an IRI from a CURIE or a word, by its scheme."""
    return _IRI_START.match(text) is not None


def legal_iri(iri: str) -> str:
    """Percent-encode the characters that no IRI may hold, such as spaces."""
    return _NOT_IN_IRIS.sub(lambda illegal: quote(illegal.group(), errors="replace"), iri)


def as_identifier(iri: str) -> str:
    """Return the word or accession that an IRI under `NAMED` stands for, or else the IRI."""
    return unquote(iri.removeprefix(NAMED)) if iri.startswith(NAMED) and iri != NAMED else iri
