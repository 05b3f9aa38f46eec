"""The IRIs, predicates, scores and justifications with which RDF and SSSOM state links."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from ontorank.adapters.errors import OutputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.iris.prefixes import Prefixes, UsualPrefixes, namespace_of
from ontorank.adapters.links import Links, Predicate, Terms, Verdict
from ontorank.adapters.numeric.arrays import Floats, Ints, Strings, numbered, strings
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
COMPUTED = (
    terms.SEMAPV + "CompositeMatching",
    terms.SEMAPV + "SemanticSimilarityThresholdMatching",
)
"""The justification of a mapping that ontorank computed, and that of a similarity."""
_ALMOST_SURE = 0.99  # a guess is never rounded up to 1


class Claim(NamedTuple):
    """The way in which a link is stated, which many rows have in common."""

    predicate: str
    entity_type: str  # what a logical predicate needs both sides to be declared as
    score_property: str
    justification: str
    verdict: Verdict

    @property
    def needs_verdict(self) -> bool:
        """Whether a person's acceptance or doubt must be stated beside the justification."""
        is_implied = self.justification == terms.MANUAL_CURATION
        return self.verdict in (Verdict.ACCEPTED, Verdict.UNSURE) and not is_implied


class DecidedPairs:
    """The links that a run could have written, by the IRIs of their ends and predicate."""

    def __init__(self, links: Links, logical: bool) -> None:
        self._links, self._logical = links, logical

    def holds(self, subject: str, predicate: str, object_: str) -> bool:
        subjects, objects = self._kinds
        if subject not in subjects or object_ not in objects:
            return False
        scope = self._links.scope
        possible = scope.predicates if scope else self._rows.get((subject, object_), ())
        kinds = subjects[subject] & objects[object_] if self._logical else 0
        return any(predicate_iri(Predicate(p), kinds)[0] == predicate for p in possible)

    @cached_property
    def _kinds(self) -> tuple[dict[str, int], dict[str, int]]:
        """The kind of each term that could be a subject, and of each that could be an object."""
        links = self._links
        first, second = (
            links.scope[1:3] if links.scope else (links.subject_index, links.object_index)
        )
        kinds = _kind_of(links.subjects, first), _kind_of(links.objects, second)
        for side, kind_of in zip((links.subjects, links.objects), kinds, strict=True):
            # A run that decides on a term also decides on those that were merged into it.
            for former, heir in former_iris(side).items():
                if heir in kind_of:
                    kind_of.setdefault(former, kind_of[heir])
        return kinds

    @cached_property
    def _rows(self) -> dict[tuple[str, str], list[int]]:
        """The predicates of each pair that has a row."""
        links, rows = self._links, defaultdict(list)
        subjects = iris_of(links.subjects, links.subject_index)[links.subject_index]
        objects = iris_of(links.objects, links.object_index)[links.object_index]
        for subject, object_, predicate in zip(subjects, objects, links.predicates, strict=True):
            rows[subject, object_].append(predicate)
        return rows


def _kind_of(side: Terms, index: Ints) -> dict[str, int]:
    numbers = used(index, len(side.ids))
    return dict(zip(iris_of(side, numbers)[numbers], side.kinds[numbers].tolist(), strict=True))


def former_iris(side: Terms) -> dict[str, str]:
    """Return the IRI of each term that was merged into another, with the IRI of that heir."""
    if side.ontology is None:
        return {}
    expand, usual = Prefixes(side.prefixes).expand_obo, UsualPrefixes(side.prefixes)
    alt_ids, heir_of = side.ontology.alt_ids, {}
    for curie, heir in zip(alt_ids.text, side.ids[alt_ids.owner], strict=True):
        prefix, namespace = usual.split(heir) or ("", "")
        is_like_heir = prefix and curie.startswith(prefix + ":")
        heir_of[namespace + curie[len(prefix) + 1 :] if is_like_heir else expand(curie)] = heir
    return {former: heir for former, heir in heir_of.items() if former not in side.ontology.index}


def writable(links: Links, *verdicts: Verdict) -> Links:
    """Select the rows with one of the verdicts. A similarity without a score is left out."""
    unscored = np.isin(links.predicates, _MEASURED) & ~np.isfinite(links.scores)
    unscored &= links.judged(Verdict.NONE)
    if unscored.any():
        warn(f"{unscored.sum():,} of {len(links):,} pairs have no score; only plain TSV lists them")
    return links.take(~unscored & links.judged(*verdicts))


def accepted(links: Links) -> Links:
    """Select the rows that a person accepted. Their scope stays, so earlier proposals make way."""
    if not (is_accepted := links.judged(Verdict.ACCEPTED)).any():
        raise OutputError(
            "nobody has accepted any of these links; give a file with verdicts as the examples"
        )
    return links.take(is_accepted)


def with_short_confidences(links: Links) -> Links:
    """Round the confidences that ontorank computed, so that a slight change alters no line."""
    is_own = ~np.isin(links.predicates, _MEASURED) & links.judged(Verdict.NONE)
    is_own &= links.details.get(terms.JUSTIFICATION, np.array("")) == ""
    short = np.minimum(links.scores.round(2), np.where(links.scores < 1, _ALMOST_SURE, np.inf))
    return replace(links, scores=np.where(is_own, short, links.scores))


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
    index: Ints = np.searchsorted(distinct, codes)
    if (own := links.details.get(terms.JUSTIFICATION)) is not None:
        variants, index = numbered(list(zip(index.tolist(), own, strict=True)))
        claims = [
            claims[n]._replace(justification=iri or claims[n].justification) for n, iri in variants
        ]
    return claims, index


def predicate_iri(predicate: Predicate, kinds: int) -> tuple[str, str]:
    """Return a predicate's IRI, and the type that both ends must be declared as, if any.

    An exact match between entities that share one of the `Kind` flags `kinds` is a logical axiom.
    """
    logical = (pair for kind, pair in _LOGICAL_KINDS.items() if kinds & kind)
    plain = terms.PREDICATE_IRIS[predicate], ""
    return next(logical, plain) if predicate == Predicate.EXACT_MATCH else plain


def _claim(predicate: Predicate, kinds: int, verdict: Verdict, bounded: bool) -> Claim:
    iri, entity_type = predicate_iri(predicate, kinds)
    score = terms.SIMILARITY_SCORE if predicate in _MEASURED else terms.CONFIDENCE
    justification = terms.MANUAL_CURATION if verdict else COMPUTED[predicate in _MEASURED]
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


def mapping_set_of(job: str) -> str:
    """Return the identifier of a job's mapping set, in the form of those that `sssom` makes up."""
    return f"{terms.SSSOM}mappings/{job.rpartition(':')[2]}"


def digest(*parts: str) -> str:
    """Hash some texts to 24 hex digits. Stored links hold these, so they must never change."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


def _commonest_namespace(side: Terms) -> str:
    counts = Counter(namespace_of(iri) for iri in side.ids.tolist() if terms.looks_like_iri(iri))
    return max(sorted(counts), key=counts.__getitem__, default="")
