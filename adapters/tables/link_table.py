"""Links as a table for scripts and spreadsheets."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris.prefixes import UsualPrefixes
from ontorank.adapters.links import Links, Predicate, Terms, Verdict
from ontorank.adapters.numeric.arrays import Ints, strings
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.writer import Values, write_table

if TYPE_CHECKING:
    from pandas import DataFrame


def link_columns(links: Links, complete: bool = False) -> dict[str, Values]:
    """Lay links out by heading, the pair first, so that a result is also a table of pairs.

    Unless the table is to be `complete`, labels and predicates that say nothing are left out.
    """
    sides = {
        terms: (terms.ids.tolist(), terms.labels.tolist())
        for terms in {links.subjects, links.objects}
    }
    subject_ids, subject_labels = sides[links.subjects]
    object_ids, object_labels = sides[links.objects]
    columns: dict[str, Values] = {
        "subject_id": Coded(subject_ids, links.subject_index),
        "object_id": Coded(object_ids, links.object_index),
        "score": links.scores,
    }
    if complete or has_labels(links.subjects) or has_labels(links.objects):
        columns["subject_label"] = Coded(subject_labels, links.subject_index)
        columns["object_label"] = Coded(object_labels, links.object_index)
    if complete or links.provenance.command == "align":
        columns["predicate"] = Coded([p.name.lower() for p in Predicate], links.predicates)
    if links.verdicts is not None:
        columns["verdict"] = Coded([v.name.lower() for v in Verdict], links.verdicts)
    return columns | dict(links.details)


def write_tsv(links: Links) -> Iterator[bytes]:
    return write_table(link_columns(links))


def data_frame(links: Links) -> "DataFrame":
    columns = link_columns(links, complete=True)
    columns["subject_curie"] = curie_column(links.subjects, links.subject_index)
    columns["object_curie"] = curie_column(links.objects, links.object_index)
    return as_frame(columns)


def as_frame(columns: Mapping[str, Values]) -> "DataFrame":
    return frame_class()(
        {n: strings(c.values)[c.codes] if isinstance(c, Coded) else c for n, c in columns.items()}
    )


def frame_class() -> "type[DataFrame]":
    try:
        from pandas import DataFrame
    except ImportError:
        raise OutputError("a data frame needs pandas: pip install pandas") from None
    return DataFrame


def curies_of(ids: Iterable[str], *prefixes: Mapping[str, str]) -> list[str]:
    """Shorten IRIs by the declared or the usual prefixes. Anything else stays as it is."""
    return list(map(UsualPrefixes(*prefixes).curie, ids))


def curie_column(terms: Terms, index: Ints, *preferred: Mapping[str, str]) -> Coded:
    used, codes = np.unique(index, return_inverse=True)
    return Coded(curies_of(terms.ids[used], *preferred, terms.prefixes), codes)


def has_labels(terms: Terms) -> bool:
    return any(label and label != id_ for id_, label in zip(terms.ids, terms.labels, strict=True))
