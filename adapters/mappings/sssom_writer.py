"""Links as SSSOM 1.0 TSV, with the metadata at its top."""

import re
from collections.abc import Iterator

import numpy as np

from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.numeric.arrays import strings
from ontorank.adapters.tables.columns import numbers, texts
from ontorank.adapters.tables.tsv import cell, table
from ontorank.adapters.version import VERSION
from ontorank.adapters.writers.claims import (
    claims_of,
    iris_of,
    job_of,
    namespace_of,
    scores_of,
    writable,
)
from ontorank.adapters.writers.triples import literal

_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# The `sssom` package drops a CURIE with such characters, and escaping them would change the IRI.
_UP_TO_LAST_UNFIT = re.compile(r".*(?:[^ -~]|[][#]|%(?![0-9A-Fa-f]{2}))")


def write_sssom(links: Links, logical: bool = False) -> Iterator[bytes]:
    job = job_of(links)
    links = writable(links, *Verdict)
    claims, claim_index = claims_of(links, logical)
    scores = scores_of(links, claims)
    curie = _Curies({**links.objects.prefixes, **links.subjects.prefixes})
    subjects = iris_of(links.subjects, links.subject_index)
    objects = iris_of(links.objects, links.object_index)
    columns = {
        "subject_id": texts(subjects, links.subject_index, curie),
        "subject_label": texts(links.subjects.labels, links.subject_index, cell),
        "predicate_id": texts([claim.predicate for claim in claims], claim_index, curie),
    }
    if links.verdicts is not None:
        modifiers = ["Not" if claim.verdict == Verdict.REJECTED else "" for claim in claims]
        columns["predicate_modifier"] = texts(modifiers, claim_index)
    columns |= {
        "object_id": texts(objects, links.object_index, curie),
        "object_label": texts(links.objects.labels, links.object_index, cell),
        "mapping_justification": texts([c.justification for c in claims], claim_index, curie),
    }
    score_properties = strings([claim.score_property for claim in claims])
    for iri in (terms.CONFIDENCE, terms.SIMILARITY_SCORE):
        if iri in score_properties:
            own = np.where((score_properties == iri)[claim_index], scores, np.nan)
            columns[iri.removeprefix(terms.SSSOM)] = numbers(own)
    if terms.SIMILARITY_SCORE in score_properties or terms.RAW_SCORE in score_properties:
        columns["similarity_measure"] = texts([links.provenance.method], claim_index * 0, cell)
    if terms.RAW_SCORE in score_properties:
        digits = numbers(scores)
        columns["other"] = lambda block: [d and b"score=" + d for d in digits(block)]
    if links.judged(Verdict.UNSURE).any():
        comments = ["unsure" if claim.verdict == Verdict.UNSURE else "" for claim in claims]
        columns["comment"] = texts(comments, claim_index)
    yield _metadata(links, job, curie.prefix_of)
    yield from table(len(links), columns)


def _metadata(links: Links, job: str, prefix_of: dict[str, str]) -> bytes:
    method = "".join(filter(str.isprintable, links.provenance.method))
    description = f"ontorank {links.provenance.command} ({method})"
    lines = [
        "curie_map:",
        *sorted(f"  {prefix}: {literal(namespace)}" for namespace, prefix in prefix_of.items()),
        f"mapping_set_id: {job}",
        # A comma or a semicolon would start a new cell in a spreadsheet.
        f"mapping_set_description: {literal(re.sub('[,;]', '', description))}",
        f"license: {terms.SSSOM}license/unspecified",
        "mapping_tool: ontorank",
        f'mapping_tool_version: "{VERSION}"',
    ]
    return "".join(f"#{line}\n" for line in lines).encode()


class _Curies:
    """Shortens IRIs, with the ontology's own prefixes where it has any, and notes those used."""

    def __init__(self, declared: dict[str, str]) -> None:
        self._declared = {iri: name for name, iri in declared.items() if _PREFIX.fullmatch(name)}
        self.prefix_of = {iri: name for name, iri in terms.PREFIXES.items()}
        self._taken = {name.casefold() for name in terms.PREFIXES}
        self._last = ""
        # YAML would take these for values.
        self._taken |= {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

    def __call__(self, iri: str) -> str:
        local = iri.removeprefix(self._last)
        if local != iri and local.isascii() and local.isdigit():  # most terms, and quick to see
            return f"{self.prefix_of[self._last]}:{local}"
        namespace = namespace_of(iri)
        if unfit := _UP_TO_LAST_UNFIT.match(iri, len(namespace)):
            namespace = iri[: unfit.end()]
        if namespace not in self.prefix_of:
            self.prefix_of[namespace] = self._new_prefix(namespace)
        self._last = namespace
        return f"{self.prefix_of[namespace]}:{iri[len(namespace) :]}"

    def _new_prefix(self, namespace: str) -> str:
        path = re.sub(r"\.(owl|rdf|ttl|obo|urdf)\b", "", namespace).replace("-", "_")
        names = [name.rstrip("_") for name in _PREFIX.findall(path)] or ["ns"]
        wish = name = self._declared.get(namespace, names[-1])
        if name.casefold() in self._taken:
            name = f"{wish}{len(self.prefix_of)}"
        while name.casefold() in self._taken:
            name += "_"
        self._taken.add(name.casefold())
        return name
