"""An alignment as a spreadsheet, with what a curator needs to give each row a verdict."""

from collections.abc import Mapping
from textwrap import shorten
from urllib.parse import unquote

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.shared_names import shared_names
from ontorank.adapters.ontology import Ontology, Relation
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.link_table import curie_column, link_columns
from ontorank.adapters.tables.table import Table
from ontorank.adapters.tables.writer import Values

CONTEXT_COLUMNS = (
    "subject_curie",
    "object_curie",
    "match_string",
    "subject_definition",
    "object_definition",
    "subject_parents",
    "object_parents",
)
"""The columns that follow those of the plain table."""

_LONGEST_CELL = 2000  # characters; far below Excel's limit, and more than anyone reads in a cell


def sheet_columns(links: Links, prefix_map: Mapping[str, str]) -> dict[str, Values]:
    """Lay mappings out as the plain table does, with an empty verdict and then their context."""
    columns = link_columns(links, complete=True)
    verdicts = np.zeros(len(links), dtype=np.uint8) if links.verdicts is None else links.verdicts
    columns["verdict"] = Coded([v.name.lower() if v else "" for v in Verdict], verdicts)
    context: dict[str, Values] = {}
    if (shared := shared_names(links)) is not None:
        context["match_string"] = [name.match_string for name in shared]
    for side, terms, index in (
        ("subject", links.subjects, links.subject_index),
        ("object", links.objects, links.object_index),
    ):
        context[f"{side}_curie"] = curie_column(terms, index, prefix_map)
        if terms.ontology is not None:
            used, codes = np.unique(index, return_inverse=True)
            for name, describe in ("definition", _definitions), ("parents", _parents):
                cells = [_one_line(text) for text in describe(terms.ontology, used.tolist())]
                context[f"{side}_{name}"] = Coded(cells, codes)
    return columns | {name: context[name] for name in CONTEXT_COLUMNS if name in context}


def check_curies_agree(table: Table) -> None:
    """Refuse a sheet in which someone has changed a term in only one of its two columns."""
    for side in "subject", "object":
        ids, curies = (table.column(f"{side}_{form}") or [] for form in ("id", "curie"))
        for id_, curie in zip(ids, curies, strict=False):
            if not unquote(id_).endswith(unquote(curie.split(":", 1)[-1])):
                cause = f"{curie[:80]} in {side}_curie is not {id_[:200]} in {side}_id"
                advice = f"put the right term under {side}_id, and empty the other cell"
                raise InputError(table.source, f"{cause}; {advice}")


def _definitions(ontology: Ontology, entities: list[int]) -> list[str]:
    """Return each entity's definition, or else its comment, in English if there is a choice."""
    best: dict[int, str] = {}
    for texts in ontology.definitions, ontology.comments:
        is_english = np.array([tag[:2] in ("", "en") for tag in texts.language], dtype=bool)
        for rows in np.flatnonzero(is_english)[::-1], np.flatnonzero(~is_english)[::-1]:
            best = dict(zip(texts.owner[rows].tolist(), texts.text[rows], strict=True)) | best
    return [best.get(entity, "") for entity in entities]


def _parents(ontology: Ontology, entities: list[int]) -> list[str]:
    """Return the labels of each entity's parents, or of an individual's classes."""
    labels: dict[int, list[str]] = {entity: [] for entity in entities}
    for relation in Relation.PARENT, Relation.TYPE:
        for child, parent in ontology.edges[relation].tolist():
            if child in labels:
                labels[child].append(ontology.labels[parent])
    # Anatomies often place a term only by what it is part of.
    orphans = {entity for entity, names in labels.items() if not names}
    for entity, property_, filler in ontology.existentials.tolist():
        if entity in orphans:
            labels[entity].append(f"{ontology.labels[property_]} {ontology.labels[filler]}")
    return [" | ".join(sorted(names)) for names in labels.values()]


def _one_line(text: str) -> str:
    return shorten(text, _LONGEST_CELL) if len(text) > _LONGEST_CELL else " ".join(text.split())
