"""The page on which a column's texts are reviewed, and the JSON that it asks for."""

from collections.abc import Callable
from typing import Any

from ontorank.adapters.ontology import Relation
from ontorank.reports.page import asset, page
from ontorank.term_mapping.answers import TermMatch
from ontorank.term_mapping.review import ColumnReview
from ontorank.web.server import Fields, PageHandler, Routes, html_response, page_routes

MAX_REQUEST_BYTES = 1 << 20

_MOST_PARENTS = 4


def column_review_routes(review: ColumnReview, title: str, command: str) -> Routes:
    """Return the routes of a review. `command` is the line that writes the mapped table."""
    ontology = review.ranker.terms.ontology

    def described(match: TermMatch) -> dict[str, Any]:
        term, edges = ontology.index[str(match.iri)], ontology.edges[Relation.PARENT]
        return match._asdict() | {
            "definition": " ".join(ontology.definitions.of(term)[:1]),
            "parents": ontology.labels[edges[edges[:, 0] == term, 1][:_MOST_PARENTS]].tolist(),
        }

    def state(text: str | None = None) -> dict[str, Any]:
        queue = review.queue()
        text = text or next(iter(queue), None)
        return {
            "text": text,
            "rows": review.rows[text] if text else 0,
            "options": list(map(described, review.options(text))) if text else [],
            "doubtful": len(review.doubts.intersection(queue)),
            "open": len(queue),
            "command": command,
        }

    def after(act: Callable[[Fields], str | None]) -> PageHandler:
        return lambda fields: state(act(fields))

    html = page(title, asset("column_review.html"), "controls", "column_review")
    routes: dict[tuple[str, str], PageHandler] = {
        ("GET", "/"): lambda _: html_response(html),
        ("GET", "/next"): lambda _: state(),
        ("GET", "/search"): lambda f: list(map(described, review.options(f["text"].strip()))),
        ("POST", "/accept"): after(lambda f: review.decide(f["text"], f["term"] or "?")),
        ("POST", "/none"): after(lambda f: review.decide(f["text"], None)),
        ("POST", "/skip"): after(lambda f: review.skip(f["text"])),
        ("POST", "/undo"): after(lambda _: review.undo()),
    }
    return page_routes(routes)
