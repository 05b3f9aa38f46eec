"""Links as annotated triples. Terms are strings, spelled as N-Triples spells them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import NamedTuple, TypeAlias
from urllib.parse import quote
from zlib import crc32

import numpy as np
import orjson

from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.vocabulary import DCTERMS
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.claims import (
    COMPUTED,
    Claim,
    DecidedPairs,
    claims_of,
    digest,
    iris_of,
    job_of,
    scores_of,
    with_short_confidences,
    writable,
)
from ontorank.adapters.writers.cross_references import cross_referenced

Triple: TypeAlias = tuple[str, str, str]
Pair: TypeAlias = tuple[str, str]  # a property and its value
Description: TypeAlias = tuple[str, Sequence[Pair]]  # a subject and what is said of it

TYPE = f"<{terms.RDF}type>"
AXIOM = f"<{terms.OWL}Axiom>"
SOURCE, PROPERTY, TARGET = (f"<{terms.OWL}annotated{x}>" for x in ("Source", "Property", "Target"))
ANNOTATION_PROPERTY = f"<{terms.OWL}AnnotationProperty>"
ONTOLOGY, IMPORTS = f"<{terms.OWL}Ontology>", f"<{terms.OWL}imports>"
JOB, CHECKSUM = f"<{terms.OWN}job>", f"<{terms.OWN}checksum>"
SCORES = tuple(f"<{iri}>" for iri in terms.SCORE_PROPERTIES)
JUSTIFICATION, MEASURE = (
    f"<{terms.SSSOM}mapping_justification>",
    f"<{terms.SSSOM}similarity_measure>",
)
PROVENANCE = (
    JUSTIFICATION,
    MEASURE,
    f"<{terms.SSSOM}mapping_tool>",
    f"<{terms.SSSOM}mapping_tool_version>",
    JOB,
)
VERDICT = f"<{terms.VERDICT}>"
MAPPINGS, MAPPING_SET = f"<{terms.SSSOM}mappings>", f"<{terms.MAPPING_SET}>"
LICENSE = f"<{DCTERMS}license>"
SET_HEADER = (TYPE, MAPPING_SET), (LICENSE, f"<{terms.NO_LICENSE}>")
"""What SSSOM/RDF requires of a mapping set, beside the list of its axioms."""
SET_DECLARATIONS = (
    (MAPPING_SET, TYPE, f"<{terms.OWL}Class>"),
    *((name, TYPE, ANNOTATION_PROPERTY) for name in (LICENSE, MAPPINGS)),
)
DOUBLE = f"^^<{terms.XSD}double>"


class Assertion(NamedTuple):
    """A triple, and the annotations on its owl:Axiom."""

    triple: Triple
    annotations: tuple[Pair, ...]

    def checksum(self) -> str:
        """Hash the link, so that an edit shows even after an editor has renamed the axiom's node.

        The first part hashes the triple alone, so a link that someone has redirected is known.
        """
        triple = " ".join(either_way(self.triple))
        values = [value for _, value in self.annotations]
        return f"{crc32(triple.encode()):08x}-{digest(triple, *values)}"

    def stated(self) -> Description:
        """Describe the bare triple."""
        return self.triple[0], (self.triple[1:],)

    def axiom(self, checksum: str) -> Description:
        """Describe the owl:Axiom. Its IRI comes from its content, so it is never doubled."""
        subject, predicate, object_ = self.triple
        return f"<{terms.VERSIONED}axiom:{checksum}>", (
            (TYPE, AXIOM),
            (SOURCE, subject),
            (PROPERTY, predicate),
            (TARGET, object_),
            *self.annotations,
            (CHECKSUM, f'"{checksum}"'),
        )


@dataclass(frozen=True)
class LinkTriples:
    """The links of one run as RDF."""

    job: str
    declarations: Sequence[Triple]  # without which the rest would not be OWL 2 DL
    assertions: Sequence[Assertion]
    decides: Callable[[Triple], bool]  # whether the run decided on a link, either way
    aspect: str = ""  # ends the job's IRI on each axiom, after a "#"
    cross_referenced: Container[Triple] = ()  # links that the source states in another way

    @classmethod
    def for_source(cls, links: Links, logical: bool) -> LinkTriples:
        """State links as they go into the source's file, whose maintainers read each line."""
        exact_match = f"<{terms.PREDICATE_IRIS[Predicate.EXACT_MATCH]}>"
        stated = {(f"<{s}>", exact_match, f"<{o}>") for s, o in cross_referenced(links)}
        triples = cls.of(with_short_confidences(links), logical, is_brief=True)
        return replace(triples, cross_referenced=stated)

    @classmethod
    def of(cls, links: Links, logical: bool = False, is_brief: bool = False) -> LinkTriples:
        """State each link once. A rejected one is left out, as OWL asserts what it annotates."""
        job, decided = job_of(links), DecidedPairs(links, logical)
        aspect = quote(links.provenance.aspect, safe="")
        tagged = f"{job}#{aspect}" if aspect else job
        links = writable(links, Verdict.NONE, Verdict.ACCEPTED)
        claims, claim_index = claims_of(links, logical)
        predicates = [f"<{claim.predicate}>" for claim in claims]
        shared = [_provenance(claim, links.provenance.method, tagged) for claim in claims]
        shared = list(map(_essentials, claims, shared)) if is_brief else shared
        score_properties = [f"<{claim.score_property}>" for claim in claims]
        assertions: dict[Triple, Assertion] = {}
        types: dict[Triple, None] = {}
        for subject, object_, number, score in zip(
            _terms(iris_of(links.subjects, links.subject_index))[links.subject_index].tolist(),
            _terms(iris_of(links.objects, links.object_index))[links.object_index].tolist(),
            claim_index.tolist(),
            scores_of(links, claims).tolist(),
            strict=True,
        ):
            triple = subject, predicates[number], object_
            scored = () if isnan(score) else ((score_properties[number], double(score)),)
            assertions.setdefault(either_way(triple), Assertion(triple, scored + shared[number]))
            if entity_type := claims[number].entity_type:
                types |= {(side, TYPE, f"<{entity_type}>"): None for side in (subject, object_)}
        soft = [p for p, claim in zip(predicates, claims, strict=True) if not claim.entity_type]
        annotating = (name for pairs in shared for name, _ in pairs)
        properties = [*soft, *score_properties, *annotating, CHECKSUM] if claims else []
        declarations = [(name, TYPE, ANNOTATION_PROPERTY) for name in dict.fromkeys(properties)]

        def decides(triple: Triple) -> bool:
            ways = {triple, triple[::-1]} if triple[1] in _SYMMETRIC else {triple}
            return any(decided.holds(s[1:-1], p[1:-1], o[1:-1]) for s, p, o in ways)

        return cls(job, [*declarations, *types], list(assertions.values()), decides, aspect)

    def supersedes(self, job: str) -> bool:
        """Tell whether an earlier job scored its pairs in the same aspect as this one."""
        # Release 0.1.0 hashed the aspect into the job's IRI, and did not name it.
        return job[1:-1].partition("#")[2] == self.aspect or job == f"<{self.job}>"


def described(triples: Iterable[Triple]) -> Iterator[Description]:
    """Make a description of each triple."""
    return ((triple[0], (triple[1:],)) for triple in triples)


def flattened(descriptions: Iterable[Description]) -> Iterator[Triple]:
    """List the triples of descriptions."""
    return ((subject, *pair) for subject, pairs in descriptions for pair in pairs)


_SYMMETRIC = {
    f"<{iri}>" for iri in (terms.EQUIVALENT_CLASS, terms.EQUIVALENT_PROPERTY, terms.SAME_AS)
}


def either_way(triple: Triple) -> Triple:
    """Put the ends of an equivalence in order, since OWL editors save it in either direction."""
    return triple[::-1] if triple[1] in _SYMMETRIC and triple[2] < triple[0] else triple


def double(score: float) -> str:
    # Six digits survive every serializer and store that we know; rdflib's Turtle keeps seven.
    return f'"{score:.6g}"{DOUBLE}'


def literal(text: str) -> str:
    """Spell text as an N-Triples literal. JSON's escapes are all valid there."""
    return orjson.dumps(text).decode()


def text_of(term: str) -> str:
    """Return the IRI or the literal's text that a term spells."""
    text = term[1 : term.rindex('"')] if term[0] == '"' else term[1:-1]
    return (
        text.encode("ascii", "backslashreplace").decode("unicode_escape") if "\\" in text else text
    )


def _provenance(claim: Claim, method: str, job: str) -> tuple[Pair, ...]:
    printable = "".join(filter(str.isprintable, method))
    names = map(literal, (printable, "ontorank", VERSION))
    pairs = tuple(zip(PROVENANCE, (f"<{claim.justification}>", *names, f"<{job}>"), strict=True))
    return (*pairs, (VERDICT, literal("accepted"))) if claim.needs_verdict else pairs


def _essentials(claim: Claim, provenance: tuple[Pair, ...]) -> tuple[Pair, ...]:
    """Keep the job, a similarity's measure, and what a person or another tool has said."""
    needed = {JOB, VERDICT}
    needed |= {MEASURE} if claim.predicate.startswith(terms.OWN) else set()
    needed |= set() if claim.justification in COMPUTED else {JUSTIFICATION}
    return tuple(pair for pair in provenance if pair[0] in needed)


def is_accepted(annotations: Iterable[Pair]) -> bool:
    """Tell whether a link's annotations say that a person accepted it."""
    curated = JUSTIFICATION, f"<{terms.MANUAL_CURATION}>"
    return any(pair == curated or pair[0] == VERDICT for pair in annotations)


def _terms(iris: np.ndarray) -> np.ndarray:
    return np.array([iri and f"<{iri}>" for iri in iris.tolist()], dtype=object)
