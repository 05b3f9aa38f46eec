"""The review's page, and the JSON that it asks for.

Several tabs may show one review. Each keeps the numbers of its own answers, to undo them, and
sends the `revision` of the decisions that it shows, so that it overrides none unawares.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from werkzeug import Response

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.links import Verdict
from ontorank.alignment.results import mappings
from ontorank.alignment.review.explanation import Entity
from ontorank.alignment.review.session import Answer, Review
from ontorank.alignment.review.statements import Pair
from ontorank.reports.alignment_report import alignment_report
from ontorank.reports.page import asset, page, short_name
from ontorank.web.review_cases import Cases
from ontorank.web.review_lists import listed_mappings, side_effects
from ontorank.web.server import Fields, PageHandler, Routes, html_response, page_routes

MAX_REQUEST_BYTES = 1 << 24  # enough for a selection of a million pairs

_DOUBTFUL = 0.2  # An open pair counts as doubtful above this chance of an error.
_DOWNLOADS = ("mappings.sssom.tsv", "mappings.rdf", "mappings.ttl")


def review_routes(review: Review, command: Callable[[], str] = str) -> Routes:
    """Return the routes of a review. `command` gives the line that writes the final mappings."""
    handlers = _Handlers(review, command)
    routes: dict[tuple[str, str], PageHandler] = {
        ("GET", "/"): handlers.page,
        ("GET", "/report"): handlers.report,
        ("GET", "/next"): handlers.next,
        ("GET", "/search"): handlers.search,
        ("GET", "/case"): handlers.case,
        ("GET", "/list"): handlers.list_mappings,
        ("POST", "/accept"): partial(handlers.decide, Verdict.ACCEPTED),
        ("POST", "/reject"): partial(handlers.decide, Verdict.REJECTED),
        ("POST", "/skip"): handlers.skip,
        ("POST", "/undo"): handlers.undo,
        **{("GET", f"/{name}"): partial(handlers.download, name) for name in _DOWNLOADS},
    }
    return page_routes(routes)


class _DecisionLog:
    """Numbers the states of the decisions, and knows in which one each entity's last changed."""

    def __init__(self) -> None:
        self.revision = 0
        self.verdicts: dict[Pair, Verdict] = {}
        self._changes: dict[int, tuple[int, Pair]] = {}

    def update(self, review: Review) -> None:
        decisions = review.ranking.decisions
        now = dict.fromkeys(decisions.rejected, Verdict.REJECTED)
        now |= dict.fromkeys(map(tuple, decisions.same.tolist()), Verdict.ACCEPTED)
        now = {pair: verdict for pair, verdict in now.items() if pair not in decisions.stated}
        if changed := now.items() ^ self.verdicts.items():
            self.revision, self.verdicts = self.revision + 1, now
            self._changes |= {end: (self.revision, pair) for pair, _ in changed for end in pair}

    def changed_since(self, revision: int, pairs: list[Pair]) -> Pair | None:
        """Return a pair that was decided or undone since, and has an entity of these pairs."""
        changes = (self._changes.get(end) for pair in pairs for end in pair)
        return next((change[1] for change in changes if change and change[0] > revision), None)


class _Handlers:
    """One pair travels as two IRIs, and a selection of many as the entities' numbers."""

    def __init__(self, review: Review, command: Callable[[], str]) -> None:
        self._review, self._command, self._task = review, command, review.ranking.candidates.task
        self._cases, self._log = Cases(review.ranking.candidates), _DecisionLog()
        self._answers: list[Answer] = []
        self._log.update(review)

    def page(self, _: Fields) -> Response:
        title = f"Review {short_name(self._task.source)} and {short_name(self._task.target)}"
        scripts = "controls", "table", "explanation", "review_case", "review_list", "review"
        return html_response(page(title, asset("review.html"), *scripts))

    def report(self, _: Fields) -> Response:
        self._refresh()
        return html_response(alignment_report(self._review.ranking, mappings(self._review.ranking)))

    def download(self, name: str, _: Fields) -> Response:
        self._refresh()
        with TemporaryDirectory(prefix="ontorank-") as folder:
            mappings(self._review.ranking).write(Path(folder, name))
            headers = {"Content-Disposition": f"attachment; filename={name}"}
            return Response(Path(folder, name).read_bytes(), headers=headers)

    def next(self, _: Fields) -> dict[str, Any]:
        self._refresh()
        return self._state()

    def search(self, fields: Fields) -> list[Entity]:
        beside = self._entity(fields, "source") if "source" in fields else None
        return [Entity.of(self._task, e) for e in self._cases.search(fields["text"], beside)]

    def case(self, fields: Fields) -> dict[str, Any]:
        self._refresh()
        if "target" in fields:
            return self._state(self._pair(fields))
        source = self._entity(fields, "source")
        return self._state(self._cases.pair_for(self._review.ranking, source))

    def list_mappings(self, _: Fields) -> dict[str, Any]:
        self._refresh()
        return {"revision": self._log.revision, **listed_mappings(self._review.ranking)}

    def decide(self, verdict: Verdict, fields: Fields) -> dict[str, Any]:
        """Save a verdict on one pair or on a selection, unless another tab got there first."""
        self._refresh()
        pairs = self._selection(fields["pairs"]) if "pairs" in fields else [self._pair(fields)]
        verdicts = dict.fromkeys(pairs, verdict)
        if "rejected_source" in fields:
            verdicts = {self._pair(fields, "rejected_"): Verdict.REJECTED} | verdicts
        verdicts = {p: given for p, given in verdicts.items() if self._log.verdicts.get(p) != given}
        seen = _number(fields.get("revision", self._log.revision))
        if changed := self._log.changed_since(seen, list(verdicts)):
            now = self._log.verdicts.get(changed, Verdict.NONE)
            return self._state(pairs[0]) | {"meanwhile": self._described({changed: now})}
        if not verdicts:
            return self._state()
        before = self._review.ranking
        reply = self._answered(self._review.decide(verdicts))
        return reply | {"effects": side_effects(before, self._review.ranking, list(verdicts))}

    def skip(self, fields: Fields) -> dict[str, Any]:
        return self._answered(self._review.skip(self._pair(fields)))

    def undo(self, fields: Fields) -> dict[str, Any]:
        if (number := _number(fields["answer"])) not in range(len(self._answers)):
            raise OntorankError("nothing to undo")
        answer = self._answers[number]
        self._review.undo(answer)
        verdicts = answer.verdicts or {answer.pair: Verdict.NONE}
        return self._state(answer.pair) | {"verdicts": self._described(verdicts)}

    def _answered(self, answer: Answer) -> dict[str, Any]:
        self._answers.append(answer)
        verdicts = self._described(answer.verdicts or {answer.pair: Verdict.NONE})
        return self._state() | {"answer": len(self._answers) - 1, "verdicts": verdicts}

    def _described(self, verdicts: dict[Pair, Verdict]) -> list[dict[str, Any]]:
        """Return, for each kind of verdict, how many pairs got it and the last of them."""
        last, given = {v: pair for pair, v in verdicts.items()}, list(verdicts.values())
        return [
            {
                "verdict": verdict.name.lower(),
                "count": given.count(verdict),
                "source": Entity.of(self._task, source),
                "target": Entity.of(self._task, target),
            }
            for verdict, (source, target) in sorted(last.items())
        ]

    def _refresh(self) -> None:
        self._review.refresh()
        self._log.update(self._review)

    def _state(self, pair: Pair | None = None) -> dict[str, Any]:
        """Return the counts, and the case of a pair: by default the first in the queue."""
        self._log.update(self._review)
        ranking, (queue, doubt) = self._review.ranking, self._review.queue()
        if pair is None and len(queue):
            pair = int(queue[0, 0]), int(queue[0, 1])
        return {
            "revision": self._log.revision,
            "file": self._review.file.path.name,
            "command": self._command(),
            "accepted": len(ranking.decisions.accepted.keys() - ranking.decisions.stated),
            "rejected": len(ranking.decisions.rejected - ranking.decisions.stated),
            "proposed": len(ranking.chosen),
            "doubtful": int((doubt > _DOUBTFUL).sum()),
            "options": self._cases.options(ranking, pair) if pair else [],
        }

    def _selection(self, text: str) -> list[Pair]:
        numbers, task = list(map(_number, text.split())), self._task
        pairs = list(zip(numbers[::2], numbers[1::2], strict=False))
        if not pairs or not all(s < task.first_target <= t < task.size for s, t in pairs):
            raise OntorankError("the selection is empty, or is not of this review's pairs")
        return pairs

    def _pair(self, fields: Fields, prefix: str = "") -> Pair:
        return self._entity(fields, "source", prefix), self._entity(fields, "target", prefix)

    def _entity(self, fields: Fields, side: str, prefix: str = "") -> int:
        iri, task = fields[prefix + side], self._task
        ontology, first = (task.source, 0) if side == "source" else (task.target, task.first_target)
        if iri not in ontology.index:
            raise OntorankError(f"the {side} has no {iri[:200]}; is this page from another review?")
        return ontology.index[iri] + first


def _number(field: object) -> int:
    if not (text := str(field)).isdecimal() or len(text) > 12:
        raise OntorankError(f"{text[:20]!r} is not a number")
    return int(text)
