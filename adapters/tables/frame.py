"""Links as a pandas frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ontorank.adapters.errors import OutputError
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.numeric.arrays import strings

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(links: Links) -> DataFrame:
    try:
        from pandas import DataFrame
    except ImportError:
        raise OutputError("a data frame needs pandas: pip install pandas") from None
    columns: dict[str, Any] = {
        "subject_id": links.subjects.ids[links.subject_index],
        "object_id": links.objects.ids[links.object_index],
        "score": links.scores,
        "subject_label": links.subjects.labels[links.subject_index],
        "object_label": links.objects.labels[links.object_index],
        "predicate": strings([p.name.lower() for p in Predicate])[links.predicates],
    }
    if links.verdicts is not None:
        columns["verdict"] = strings([v.name.lower() for v in Verdict])[links.verdicts]
    return DataFrame(columns | dict(links.details))
