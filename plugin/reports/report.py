"""The HTML report of any links, which is what an output named `*.html` gets."""

from typing import Any

from ontorank.adapters.links import Links
from ontorank.adapters.tables.display import html_table
from ontorank.reports.page import page

_MOST_ROWS = 50_000


def report(links: Any) -> str:
    """Return the job's own page if the links carry its workings, and otherwise a plain table."""
    if not isinstance(links, Links):
        from ontorank.reports.reduction import reduction_page

        return reduction_page(links)
    workings: Any = links.workings
    command = links.provenance.command
    if workings is not None and command == "align":
        from ontorank.reports.alignment_report import alignment_report

        return alignment_report(workings, links)
    if workings is not None and command == "map":
        from ontorank.reports.mapped_texts import mapped_texts_report

        return mapped_texts_report(workings)
    if workings is not None and command in ("similar", "genes"):
        from ontorank.reports.similarity import similarity_report

        return similarity_report(links, workings)
    return page(f"Result of {command}", f'<div class="wide">{html_table(links, _MOST_ROWS)}</div>')


def figures(reduction: Any) -> str:
    """Return the figures of a result of `reduce`, which is what an output named `*.svg` gets."""
    from ontorank.reports.reduction import reduction_figures

    return reduction_figures(reduction)
