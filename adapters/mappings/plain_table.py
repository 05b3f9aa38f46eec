"""Tables of pairs that follow no standard: people's lists, other tools' results, and our TSV."""

import re
from itertools import zip_longest

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import Links, Provenance
from ontorank.adapters.mappings.records import (
    COLUMNS,
    LABELS,
    MAPPINGS,
    ORIGIN,
    OWN_TOOL,
    PEOPLE,
    RELATIONS,
    REVIEW,
    TOOL,
    as_records,
    links_of_records,
)
from ontorank.adapters.mappings.review_sheet import CONTEXT_COLUMNS, check_curies_agree
from ontorank.adapters.mappings.verdicts import verdict_column
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.tables.cells import SAMPLE_ROWS
from ontorank.adapters.tables.headings import RELATION_HEADINGS
from ontorank.adapters.tables.pairs import pair_first, ratings_of
from ontorank.adapters.tables.table import Table

PLAIN_TABLE = Provenance("a table", "")
"""The provenance of pairs that may be mappings, rated pairs or expected neighbours."""

_RELATION_OF = {re.sub(".*[#:/]", "", relation): relation for relation in RELATIONS} | {
    predicate.name.lower().replace("_", ""): iri for predicate, iri in terms.PREDICATE_IRIS.items()
}
_SIGNS = {relation for relation in RELATIONS if len(relation) <= 2}
_NAMES_A_TERM = re.compile(r"\w*(?:label|name|id|iri|uri)_?[12ab]?")
_IN_BRACKETS = re.compile(r"<\w+:\S*>")


def table_links(table: Table) -> Links:
    """Return a table's pairs, with whatever it says of their relations, scores and verdicts."""
    table = pair_first(table)
    check_curies_agree(table)
    slots = {
        n: cells for n in (*LABELS, *REVIEW, *ORIGIN, *TOOL, *PEOPLE) if (cells := table.column(n))
    }
    is_own = table.header[:3] == ["subject_id", "object_id", "score"]
    if is_own:
        tools = slots.get("mapping_tool") or [""] * len(table)
        slots["mapping_tool"] = [tool or OWN_TOOL for tool in tools]
    # Under any other heading, or under none as in LogMap's output, the cells tell.
    unnamed = filter(_holds_relations, table.columns[2:])
    relations = table.column(*RELATION_HEADINGS) or next(unnamed, None)
    provenance = MAPPINGS if is_own or relations is not None else PLAIN_TABLE

    scores = _scores(table)
    # The pair, the relation and SSSOM's own slots are no verdicts.
    taken = [
        relations,
        *map(table.column, CONTEXT_COLUMNS),
        *(cells for name, cells in slots.items() if name != "verdict"),
    ]
    ignored = [0, 1, *(n for n, c in enumerate(table.columns) if any(c is t for t in taken))]
    if (verdicts := verdict_column(table, ignored)) is not None:
        slots["verdict"] = verdicts
    elif not is_own and set(scores.tolist()) == {0, 1}:  # These stand for no and yes.
        slots["verdict"] = ["yes" if score else "no" for score in scores]

    if "verdict" not in slots and not is_own and np.all(np.isnan(scores) | (scores == 1)):
        _warn_of_unread_columns(table, ignored)

    relations = relations or ["related" if is_own else "="] * len(table)
    iris = {cell: _relation(cell, table.source) for cell in dict.fromkeys(relations)}
    first, second = (_identifiers(cells) for cells in table.columns[:2])
    columns = dict(
        zip(COLUMNS, (first, list(map(iris.__getitem__, relations)), second), strict=True)
    )
    listed_as = terms.MANUAL_CURATION if np.isnan(scores).all() else terms.UNSPECIFIED
    return links_of_records(
        as_records(table.source, columns | slots), scores, provenance, listed_as
    )


def _holds_relations(cells: list[str]) -> bool:
    """Tell whether a column holds relations. With only some, the rest are refused when read."""
    words = set(cells[:SAMPLE_ROWS])
    named = sum(word not in _SIGNS and _relation_named(word) != "" for word in words)
    return words <= _SIGNS or 2 * named >= max(len(words - _SIGNS - {""}), 1)


def _warn_of_unread_columns(table: Table, read: list[int]) -> None:
    """A plain list is accepted whole, though a further column may hold someone's objections."""
    for place, (name, cells) in enumerate(zip_longest(table.header, table.columns, fillvalue="")):
        is_known = place in read or _NAMES_A_TERM.fullmatch(name) or set(cells) <= {"", "1", "1.0"}
        if name and not is_known:
            advice = f"if it judges them, add --column verdict={name}"
            warn(f"{table.source}: all rows count as right, whatever {name!r} says; {advice}")


def _scores(table: Table) -> Floats:
    """Return the scores, which a column of verdicts or of reviewers' agreement does not hold."""
    scores = ratings_of(table)
    is_review = table.header[2:] and set(table.header[2:]) <= {*LABELS, *REVIEW}
    return np.full(len(table), np.nan) if scores is None or is_review else scores


def _identifiers(cells: list[str]) -> list[str]:
    if "sssom:NoTermFound" in cells:
        cells = [terms.NO_TERM_FOUND if cell == "sssom:NoTermFound" else cell for cell in cells]
    return [c[1:-1] if c[0] == "<" and _IN_BRACKETS.fullmatch(c) else c for c in cells]


def _relation(cell: str, source: object) -> str:
    """Return the sign or the IRI of a relation, be it `exact_match` or `skos:exactMatch`."""
    if relation := _relation_named(cell):
        return relation
    cause = f"the predicate {cell[:80]!r} is unknown" if cell else "a row has no predicate"
    usual = "exact_match, broad_match, narrow_match, close_match or related_match"
    raise InputError(source, f"{cause}; write {usual}")


def _relation_named(cell: str) -> str:
    name = re.sub(r".*[#:/]|[\s_]", "", cell[:200]).casefold()
    return _RELATION_OF.get(name) or _RELATION_OF.get(name + "match", "")
