"""The IRIs, predicates, scores and justifications with which RDF and SSSOM state links."""

from collections import Counter
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes, namespace_of
from ontorank.adapters.links import Links, Predicate, Terms, Verdict
from ontorank.adapters.numeric.arrays import Floats, Ints, Strings, strings
from ontorank.adapters.ontology import Kind
from ontorank.adapters.tables.columns import used

# The predicate and the declaration of a logical exact match, by the first kind that both ends have.
_LOGICAL_KINDS = {
    Kind.CLASS: (terms.EQUIVALENT_CLASS, terms.OWL + "Class"),
    Kind.CONCEPT: (terms.PREDICATE_IRIS[Predicate.EXACT_MATCH], ""),
    Kind.OBJECT_PROPERTY: (terms.EQUIVALENT_PROPERTY, terms.OWL + "ObjectProperty"),
    Kind.DATA_PROPERTY: (terms.EQUIVALENT_PROPERTY, terms.OWL + "DatatypeProperty"),
    Kind.INDIVIDUAL: (terms.SAME_AS, terms.OWL + "NamedIndividual"),
}

_MEASURED = (Predicate.SIMILAR, Predicate.RELATED)


class Claim(NamedTuple):
    """The way in which a link is stated, which many rows have in common."""

    predicate: str
    entity_type: str  # what a logical predicate needs both sides to be declared as
    score_property: str
    justification: str
    verdict: Verdict


def writable(links: Links, *verdicts: Verdict) -> Links:
    """Select the rows with one of the verdicts. A similarity without a score is left out."""
    unscored = np.isin(links.predicates, _MEASURED) & ~np.isfinite(links.scores)
    unscored &= links.judged(Verdict.NONE)
    if unscored.any():
        warn(f"{unscored.sum():,} of {len(links):,} pairs have no score; only plain TSV lists them")
    return links.take(~unscored & links.judged(*verdicts))


def claims_of(links: Links, logical: bool) -> tuple[list[Claim], Ints]:
    """Return the distinct claims, and each row's number among them."""
    kinds = links.subjects.kinds[links.subject_index] & links.objects.kinds[links.object_index]
    verdicts = np.zeros_like(kinds) if links.verdicts is None else links.verdicts
    shape = (len(Predicate), 1 << len(Kind), len(Verdict))
    codes = np.ravel_multi_index((links.predicates, kinds * logical, verdicts), shape)
    distinct = used(codes, 0)
    # Rounding may leave a cosine a hair outside; writers clip it.
    bounded = not np.any(np.abs(links.scores[np.isfinite(links.scores)] - 0.5) > 0.5 + 1e-6)
    claims = [
        _claim(Predicate(int(predicate)), int(kind), Verdict(int(verdict)), bounded)
        for predicate, kind, verdict in zip(*np.unravel_index(distinct, shape), strict=True)
    ]
    return claims, np.searchsorted(distinct, codes)


def predicate_iri(predicate: Predicate, kinds: int) -> tuple[str, str]:
    """Return a predicate's IRI, and the type that both ends must be declared as, if any.

    An exact match between entities that share one of the `Kind` flags `kinds` is a logical axiom.
    """
    logical = (pair for kind, pair in _LOGICAL_KINDS.items() if kinds & kind)
    plain = terms.PREDICATE_IRIS[predicate], ""
    return next(logical, plain) if predicate == Predicate.EXACT_MATCH else plain


def _claim(predicate: Predicate, kinds: int, verdict: Verdict, bounded: bool) -> Claim:
    iri, entity_type = predicate_iri(predicate, kinds)
    if predicate in _MEASURED:
        score, how = terms.SIMILARITY_SCORE, "SemanticSimilarityThresholdMatching"
    else:
        score, how = terms.CONFIDENCE, "CompositeMatching"
    justification = terms.MANUAL_CURATION if verdict else terms.SEMAPV + how
    return Claim(iri, entity_type, score if bounded else terms.RAW_SCORE, justification, verdict)


def scores_of(links: Links, claims: list[Claim]) -> Floats:
    """Return the scores to write: NaN unless finite, and within [0, 1] unless they are raw."""
    finite = np.where(np.isfinite(links.scores), links.scores, np.nan)
    return finite if any(c.score_property == terms.RAW_SCORE for c in claims) else finite.clip(0, 1)


def iris_of(side: Terms, index: Ints) -> Strings:
    """Return an IRI for each term that the index uses, and None for the others."""
    numbers, prefixes = used(index, len(side.ids)), Prefixes(side.prefixes)
    iris = np.empty(len(side.ids), dtype=object)
    known = zip(side.ids[numbers].tolist(), side.kinds[numbers].tolist(), strict=True)
    iris[numbers] = strings([_iri(id_, kind, prefixes) for id_, kind in known])
    return iris


def _iri(identifier: str, kind: int, prefixes: Prefixes) -> str:
    if kind or terms.looks_like_iri(identifier):
        return terms.legal_iri(identifier)
    if iri := prefixes.expand(identifier):
        return terms.legal_iri(iri)
    return terms.NAMED + quote(identifier, safe="", errors="replace")


def job_of(links: Links) -> str:
    """Return the IRI of a job, which is the same for the same command, inputs and terms."""
    job = links.provenance
    source = job.source or _commonest_namespace(links.subjects)
    target = job.target or (_commonest_namespace(links.objects) if job.command == "align" else "")
    return f"{terms.VERSIONED}job:{digest(job.command, source, target, *sorted(set(job.terms)))}"


def digest(*parts: str) -> str:
    """Hash some texts to 24 hex digits. Stored links hold these, so they must never change."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


def _commonest_namespace(side: Terms) -> str:
    counts = Counter(namespace_of(iri) for iri in side.ids.tolist() if terms.looks_like_iri(iri))
    return max(sorted(counts), key=counts.__getitem__, default="")
