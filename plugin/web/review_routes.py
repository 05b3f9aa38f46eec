"""The review's page, and the JSON that it asks for. Entities travel as IRIs."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from threading import Lock
from typing import Any

from werkzeug import Request, Response

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Verdict
from ontorank.alignment.results import mappings
from ontorank.alignment.review.explanation import Entity
from ontorank.alignment.review.session import Answer, Pair, Review
from ontorank.reports.alignment_report import alignment_report
from ontorank.reports.page import asset, page, short_name
from ontorank.web.review_cases import Cases
from ontorank.web.server import Routes

MAX_REQUEST_BYTES = 1 << 16

_DOUBTFUL = 0.2
_Fields = Mapping[str, str]


def review_routes(review: Review) -> Routes:
    desk, lock = _Desk(review), Lock()

    def respond(handler: Callable[[_Fields], Any], request: Request) -> Response:
        with lock:
            reply = handler(request.values)
        if isinstance(reply, str):
            return Response(reply.encode(errors="replace"), mimetype="text/html")
        return Response(json.dumps(reply, default=asdict), mimetype="application/json")

    handlers: dict[tuple[str, str], Callable[[_Fields], Any]] = {
        ("GET", "/"): desk.page,
        ("GET", "/report"): desk.report,
        ("GET", "/next"): lambda _: desk.state(),
        ("GET", "/search"): desk.search,
        ("GET", "/case"): desk.case,
        ("POST", "/accept"): desk.accept,
        ("POST", "/reject"): desk.reject,
        ("POST", "/skip"): desk.skip,
        ("POST", "/undo"): desk.undo,
    }
    return {route: partial(respond, handler) for route, handler in handlers.items()}


class _Desk:
    def __init__(self, review: Review) -> None:
        self.review, self.task = review, review.ranking.candidates.task
        self.answers: list[Answer] = []
        self.cases = Cases(review.ranking.candidates)

    def page(self, _: _Fields) -> str:
        title = f"Review {short_name(self.task.source)} and {short_name(self.task.target)}"
        return page(title, asset("review.html"), "explanation", "review")

    def report(self, _: _Fields) -> str:
        return alignment_report(self.review.ranking, mappings(self.review.ranking))

    def search(self, fields: _Fields) -> list[Entity]:
        beside = self._entity(fields, "source") if "source" in fields else None
        return [Entity.of(self.task, e) for e in self.cases.search(fields["text"], beside)]

    def case(self, fields: _Fields) -> dict[str, Any]:
        if "target" in fields:
            return self.state(self._pair(fields))
        return self.state(self.cases.pair_for(self.review.ranking, self._entity(fields, "source")))

    def accept(self, fields: _Fields) -> dict[str, Any]:
        displaced = self._pair(fields, "rejected_") if "rejected_source" in fields else None
        rejected = {displaced: Verdict.REJECTED} if displaced else {}
        self.answers.append(self.review.decide(rejected | {self._pair(fields): Verdict.ACCEPTED}))
        return self.state()

    def reject(self, fields: _Fields) -> dict[str, Any]:
        self.answers.append(self.review.decide({self._pair(fields): Verdict.REJECTED}))
        return self.state()

    def skip(self, fields: _Fields) -> dict[str, Any]:
        self.answers.append(self.review.skip(self._pair(fields)))
        return self.state()

    def undo(self, _: _Fields) -> dict[str, Any]:
        if not self.answers:
            raise OntorankError("nothing to undo")
        self.review.undo(answer := self.answers.pop())
        return self.state(answer.pair)

    def state(self, pair: Pair | None = None) -> dict[str, Any]:
        """The counts, and the case of a pair: by default the first in the queue."""
        ranking, (queue, doubt) = self.review.ranking, self.review.queue()
        if pair is None and len(queue):
            pair = int(queue[0, 0]), int(queue[0, 1])
        return {
            "file": self.review.file.path.name,
            "accepted": len(ranking.decisions.accepted),
            "rejected": len(ranking.decisions.rejected),
            "proposed": len(ranking.chosen),
            "doubtful": int((doubt > _DOUBTFUL).sum()),
            "canUndo": bool(self.answers),
            "options": self.cases.options(ranking, pair) if pair else [],
        }

    def _pair(self, fields: _Fields, prefix: str = "") -> Pair:
        return self._entity(fields, "source", prefix), self._entity(fields, "target", prefix)

    def _entity(self, fields: _Fields, side: str, prefix: str = "") -> int:
        iri, task = fields[prefix + side], self.task
        ontology, first = (task.source, 0) if side == "source" else (task.target, task.first_target)
        if iri not in ontology.index:
            raise OntorankError(f"the {side} has no {iri[:200]}; is this page from another review?")
        return ontology.index[iri] + first
