"""From mapping records to links.

Each format is first read into a table of records: its headings are the names of SSSOM's slots,
and its identifiers are whole. What the cells mean is then decided here, once for all formats.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links, Predicate, Provenance, Verdict, number_terms
from ontorank.adapters.mappings.verdicts import verdicts_of
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, Strings, numbered
from ontorank.adapters.tables.table import Table

COLUMNS = ("subject_id", "predicate_id", "object_id")
LABELS = ("subject_label", "object_label")
SOURCES = ("subject_source", "object_source")
SCORES = ("confidence", "similarity_score", "semantic_similarity_score", "score")
"""The slots that may hold a record's score, the preferred one first."""
REVIEW = ("verdict", "reviewer_agreement", "reviewer_id", "reviewer_label", "predicate_modifier")
ORIGIN = (terms.JUSTIFICATION, "match_type", "mapping_tool")
TOOL = ("mapping_tool", "mapping_tool_version")
PEOPLE = ("author_id", "author_label", "reviewer_id", "reviewer_label")
SPECIES_PREDICATE = "cross_species_predicate"
ATTRIBUTION = (*TOOL, *PEOPLE, SPECIES_PREDICATE)
"""The columns of `Links.details` that say who made a record and what they claimed, to pass on."""
_PLAIN_SLOTS = (*COLUMNS, *LABELS, *SOURCES, *SCORES, *REVIEW, *ORIGIN, "comment", "other")
SLOTS = tuple(dict.fromkeys([*_PLAIN_SLOTS, *TOOL, *PEOPLE]))
"""All the headings that mean something here."""

SOURCE_VERSIONS = ("subject_source_version", "object_source_version")
MOVE_NOTES = re.compile(r"(?:; )?ontorank: \S+ was (?:merged into|replaced by) ([^\s;]+)")
"""The notes that an update adds to a row's `comment` when it moves the row to a new term."""

OWN_TOOL = "ontorank"
MAPPINGS = Provenance("align", "")
"""The provenance of links whose file says what relation they state."""

SIGNS = {"=": Predicate.EXACT_MATCH, "<": Predicate.BROAD_MATCH, ">": Predicate.NARROW_MATCH}
"""How the Alignment format writes its main relations."""
DENIALS = ("%", "!=", "≠", f"{terms.OWL}differentfrom", f"{terms.OWL}disjointwith")
"""The relations which say that two entities are not equivalent. "%" is the Alignment format's."""
CROSS_SPECIES = {
    Predicate.EXACT_MATCH: terms.SEMAPV + "crossSpeciesExactMatch",
    Predicate.BROAD_MATCH: terms.SEMAPV + "crossSpeciesBroadMatch",
    Predicate.NARROW_MATCH: terms.SEMAPV + "crossSpeciesNarrowMatch",
    Predicate.CLOSE_MATCH: terms.SEMAPV + "crossSpeciesCloseMatch",
}
"""The predicates with which sets map one species' anatomy to another's, or to a general one."""
RELATIONS = (
    SIGNS
    | dict.fromkeys(("equivalence", "?", *DENIALS), Predicate.EXACT_MATCH)
    | {"close": Predicate.CLOSE_MATCH, "related": Predicate.RELATED_MATCH}
    | {iri.casefold(): predicate for iri, predicate in terms.PREDICATE_OF.items()}
    | {iri.casefold(): predicate for predicate, iri in CROSS_SPECIES.items()}
    | {f"{terms.RDFS}sub{kind}of": Predicate.BROAD_MATCH for kind in ("class", "property")}
)
"""The predicate that each sign or IRI, in lower case, stands for."""

# Before version 0.9.1, SSSOM had these values of `match_type` in place of justifications.
_MATCH_TYPES = {
    "Lexical": "LexicalMatching",
    "Logical": "LogicalReasoning",
    "HumanCurated": "ManualMappingCuration",
    "Complex": "CompositeMatching",
    "Unspecified": "UnspecifiedMatching",
    "SemanticSimilarity": "SemanticSimilarityThresholdMatching",
}
_JUSTIFICATION_OF = {
    spelling.casefold(): terms.SEMAPV + name
    for former, name in _MATCH_TYPES.items()
    for spelling in (former, name)
}
_OWN_JUSTIFICATIONS = (_JUSTIFICATION_OF["complex"], _JUSTIFICATION_OF["semanticsimilarity"])
_OTHER = len(Predicate)


def as_records(source: object, columns: Mapping[str, list[str]]) -> Table:
    """Make a table of records from its columns."""
    return Table(source, list(columns), list(columns.values()))


def links_of_records(
    records: Table,
    scores: Floats | None = None,
    provenance: Provenance = MAPPINGS,
    listed_as: str = terms.UNSPECIFIED,
) -> Links:
    """Return the links that records state, with their verdicts, and warn of those left out.

    Records that have no verdicts, no justification and no scores but 1 are a plain list. They are
    accepted, with the justification `listed_as`. A record that names `sssom:NoTermFound` stays, as
    a rejected link. The `details` hold the slots that a later step needs.
    """
    blank = [""] * len(records)
    first, second, *labels = (records.column(n) or blank for n in (*COLUMNS[::2], *LABELS))
    subjects, subject_index = number_terms(first, labels[0])
    objects, object_index = number_terms(second, labels[1])
    is_pair, is_denial = np.ones(len(records), dtype=bool), np.zeros(len(records), dtype=bool)
    for side, index in (subjects, subject_index), (objects, object_index):
        if terms.NAMED in "".join(side.ids):
            side.ids[:] = list(map(terms.as_identifier, side.ids))
        is_pair &= (side.ids != "")[index]
        is_denial |= (side.ids == terms.NO_TERM_FOUND)[index]
    relations = _each(records, "predicate_id", str.casefold)
    predicates = _each(records, "predicate_id", lambda r: RELATIONS.get(r.casefold(), _OTHER), int)
    is_denial |= np.isin(relations, DENIALS)

    scores = _scores(records) if scores is None else scores
    justifications = justifications_of(records)
    verdicts = verdicts_of(records, justifications, is_denial)
    verdicts[(relations == "?") & (verdicts == Verdict.NONE)] = Verdict.UNSURE
    _settle_unjudged(records, verdicts, justifications, scores, listed_as)
    details = {slot: _each(records, slot, str) for slot in SOURCES if is_denial.any()}
    details |= _attribution(records, verdicts)
    if justifications.any():
        details[terms.JUSTIFICATION] = justifications
    if records.column(*SCORES[1:3]):  # A similarity must not come back as a confidence.
        details["confidence"] = records.numbers(records.column("confidence") or blank)

    is_known = is_pair & (predicates != _OTHER)
    _report_left_out(records, is_pair, is_known)
    ends = subjects, objects, subject_index, object_index
    given = verdicts if verdicts[is_known].any() else None
    links = Links(*ends, predicates.astype(np.uint8), scores, provenance, details, verdicts=given)
    return links if is_known.all() else links.take(is_known)


def _attribution(records: Table, verdicts: Ints) -> dict[str, Strings]:
    """Return those columns of `ATTRIBUTION` that say anything but that ontorank made a record."""
    found = {slot: _each(records, slot, str) for slot in (*TOOL, *PEOPLE) if slot in records.header}
    is_own = _each(records, "mapping_tool", OWN_TOOL.__eq__, bool)
    for slot, cells in found.items():
        if slot in TOOL:
            cells[is_own] = ""
        elif slot.startswith("reviewer"):  # Written without a verdict, one would seem to accept.
            cells[verdicts == Verdict.NONE] = ""
    spellings = {iri.casefold(): iri for iri in CROSS_SPECIES.values()}
    found[SPECIES_PREDICATE] = _each(
        records, "predicate_id", lambda p: spellings.get(p.casefold(), "")
    )
    return {slot: cells for slot, cells in found.items() if any(cells)}


def justifications_of(records: Table) -> Strings:
    """Return the IRI of each record's justification, or "" where it has none."""

    def iri_of(cell: str) -> str:
        name = re.split(r"[:/#]", cell)[-1]
        if name.casefold() in _JUSTIFICATION_OF or not cell:
            return _JUSTIFICATION_OF.get(name.casefold(), "")
        if re.fullmatch(r"(?:semapv:)?[A-Za-z]+(?:Matching|Review|Chaining|Inversion)", cell):
            return terms.SEMAPV + name
        return terms.legal_iri(cell) if terms.looks_like_iri(cell) else terms.UNSPECIFIED

    slot = terms.JUSTIFICATION if terms.JUSTIFICATION in records.header else "match_type"
    return _each(records, slot, iri_of)


def _settle_unjudged(
    records: Table, verdicts: Ints, justifications: Strings, scores: Floats, listed_as: str
) -> None:
    """Accept a plain list, and leave a justification only on what ontorank did not propose."""
    is_own = _each(records, "mapping_tool", OWN_TOOL.__eq__, bool)
    justifications[is_own & np.isin(justifications, _OWN_JUSTIFICATIONS)] = ""
    if "verdict" in records.header or "reviewer_agreement" in records.header:
        return  # Here a record without a verdict is one that nobody has come to yet.
    is_bare = (verdicts == Verdict.NONE) & ~is_own
    is_bare &= np.isin(justifications, ("", terms.UNSPECIFIED))
    is_by_tool = _each(records, "mapping_tool", bool, bool)[is_bare].any()
    if not is_by_tool and np.all(np.isnan(scores[is_bare]) | (scores[is_bare] == 1)):
        verdicts[is_bare] = Verdict.ACCEPTED
        justifications[is_bare & (justifications == "")] = listed_as
    else:
        justifications[is_bare] = terms.UNSPECIFIED


def _scores(records: Table) -> Floats:
    """Return each record's confidence, or else its similarity, or else a score under `other`."""
    scores = np.full(len(records), np.nan)
    columns = [records.column(name) for name in SCORES]
    if others := records.column("other"):
        columns.append(
            [m[1] if (m := re.search(r"\bscore=([-+.\de]+)", c)) else "" for c in others]
        )
    for cells in filter(None, columns):
        scores = np.where(np.isnan(scores), records.numbers(cells), scores)
    return scores


def _report_left_out(records: Table, is_pair: Bools, is_known: Bools) -> None:
    problems = []
    if unnamed := np.count_nonzero(~is_pair):
        problems.append(f"{unnamed:,} rows that do not name two entities")
    if len(others := np.flatnonzero(is_pair & ~is_known)):
        relation = (records.column("predicate_id") or [""])[others[0]]
        problems.append(f"{len(others):,} rows with other predicates, such as {relation[:80]!r}")
    if problems and not is_known.any():
        raise InputError(records.source, f"holds no mappings, only {' and '.join(problems)}")
    if problems:
        warn(f"{records.source}: left out {' and '.join(problems)}")


def _each(
    records: Table, slot: str, meaning: Callable[[str], object], dtype: type = object
) -> NDArray[Any]:
    """Return the meaning of each cell of a slot, working it out once for each distinct cell."""
    if not (cells := records.column(slot)):
        return np.full(len(records), meaning(""), dtype=dtype)
    distinct, codes = numbered(cells)
    return np.array(list(map(meaning, distinct)), dtype=dtype)[codes]
