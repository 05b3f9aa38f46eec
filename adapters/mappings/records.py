"""From mapping records to links.

Each format is first read into a table of records: its headings are the names of SSSOM's slots,
and its identifiers are whole. What the cells mean is then decided here, once for all formats.
"""

import re
from collections.abc import Mapping

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links, Predicate, Provenance, Verdict, number_terms
from ontorank.adapters.numeric.arrays import Floats, Ints, numbered
from ontorank.adapters.tables.table import Table

COLUMNS = ("subject_id", "predicate_id", "object_id")
LABELS = ("subject_label", "object_label")
MAPPINGS = Provenance("align", "")
"""The provenance of links whose file says what relation they state."""

SIGNS = {"=": Predicate.EXACT_MATCH, "<": Predicate.BROAD_MATCH, ">": Predicate.NARROW_MATCH}
"""How the Alignment format writes its main relations."""

RELATIONS = SIGNS | {iri.casefold(): predicate for iri, predicate in terms.PREDICATE_OF.items()}
"""The predicate that each sign or IRI stands for, in lower case."""
RELATIONS |= dict.fromkeys(("equivalence", "?"), Predicate.EXACT_MATCH)
RELATIONS |= {f"{terms.RDFS}sub{kind}of": Predicate.BROAD_MATCH for kind in ("class", "property")}

_VERDICTS = {verdict.name.lower(): verdict for verdict in Verdict}
_JUDGING_SLOTS = "predicate_id", "verdict", "predicate_modifier", "mapping_justification", "comment"
_OTHER = len(Predicate)


def as_records(source: object, columns: Mapping[str, list[str]]) -> Table:
    """Make a table of records from its columns."""
    return Table(source, list(columns), list(columns.values()), [], "\t")


def links_of_records(
    records: Table, scores: Floats | None = None, provenance: Provenance = MAPPINGS
) -> Links:
    """Return the links that records state, and warn of those with other predicates."""
    blank = [""] * len(records)
    first, relations, second, *labels = (records.column(n) or blank for n in (*COLUMNS, *LABELS))
    subjects, subject_index = number_terms(first, labels[0])
    objects, object_index = number_terms(second, labels[1])
    is_pair = np.ones(len(records), dtype=bool)
    for side, index in (subjects, subject_index), (objects, object_index):
        side.ids[:] = list(map(terms.as_identifier, side.ids))
        is_pair &= ((side.ids != "") & (side.ids != terms.SSSOM + "NoTermFound"))[index]
    spellings, codes = numbered(relations)
    predicates = np.array([RELATIONS.get(s.casefold(), _OTHER) for s in spellings], np.uint8)[codes]
    if others := np.count_nonzero(is_pair & (predicates == _OTHER)):
        warn(f"{records.source}: left out {others:,} rows with other predicates")
    scores = _scores(records) if scores is None else scores
    ends = subjects, objects, subject_index, object_index
    links = Links(*ends, predicates, scores, provenance, verdicts=_verdicts(records))
    return links.take(is_pair & (predicates != _OTHER))


def _scores(records: Table) -> Floats:
    """Return each record's confidence, or else its similarity, or else a score under `other`."""
    others = records.column("other") or [""] * len(records)
    scores = records.numbers(
        [m[1] if (m := re.search(r"\bscore=([-+.\de]+)", c)) else "" for c in others]
    )
    for name in "score", "semantic_similarity_score", "similarity_score", "confidence":
        if cells := records.column(name):
            given = records.numbers(cells)
            scores = np.where(np.isnan(given), scores, given)
    return scores


def _verdicts(records: Table) -> Ints | None:
    cells = (records.column(slot) or [""] * len(records) for slot in _JUDGING_SLOTS)
    distinct, codes = numbered(list(zip(*cells, strict=True)))
    verdicts = np.array([_verdict(records.source, *row) for row in distinct], dtype=np.uint8)
    return verdicts[codes] if verdicts.any() else None


def _verdict(
    source: object, relation: str, verdict: str, modifier: str, justification: str, comment: str
) -> Verdict:
    if verdict.casefold() not in ("", *_VERDICTS):
        raise InputError(source, f"the verdict {verdict[:80]!r} is none of {', '.join(_VERDICTS)}")
    if modifier.casefold() not in ("", "not"):
        raise InputError(source, f"the predicate_modifier {modifier[:80]!r} is not `Not`")
    if modifier or verdict:
        return Verdict.REJECTED if modifier else _VERDICTS[verdict.casefold()]
    if justification.casefold().endswith(("manualmappingcuration", "humancurated")):
        return Verdict.UNSURE if comment == "unsure" else Verdict.ACCEPTED
    return Verdict.UNSURE if relation == "?" else Verdict.NONE
