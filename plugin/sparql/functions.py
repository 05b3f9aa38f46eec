"""The SPARQL functions. rdflib calls them row by row, so pairs are scored ahead, in batches."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property
from itertools import islice
from typing import Any

from rdflib import XSD, Literal, URIRef
from rdflib.plugins.sparql.evaluate import evalPart
from rdflib.plugins.sparql.operators import register_custom_function
from rdflib.plugins.sparql.parserutils import CompValue, value
from rdflib.plugins.sparql.sparql import QueryContext, SPARQLError

from ontorank.adapters.errors import OntorankError
from ontorank.sparql.algebra import LOOK_AHEAD, NAMESPACE, FunctionUses
from ontorank.sparql.knowledge import Knowledge, knowledge_of

SIMILARITY, RELATEDNESS, BEST_MATCH, MAP_TERM = (
    URIRef(NAMESPACE + name) for name in ("similarity", "relatedness", "bestMatch", "mapTerm")
)
_ARGUMENT_COUNTS = {SIMILARITY: (2, 3), RELATEDNESS: (2,), BEST_MATCH: (1, 2), MAP_TERM: (1, 2)}
# Batches start small, so that a LIMIT still ends the work early.
_FIRST_BATCH, _LARGEST_BATCH = 512, 16_384
_MOST_REMEMBERED = 250_000
_MOST_EXPLAINED = 3  # failed calls per query; each hint searches all names for near matches
_HINTS: ContextVar[list[str] | None] = ContextVar("hints", default=None)

_Call = tuple[Any, ...]  # a function's IRI, then its arguments


class _BatchFullError(Exception):
    """Ends the dry run of a row that makes a whole batch of calls by itself."""


class _Execution:
    """The scores of one execution of a query, which sees the graph as it is at the first call."""

    def __init__(self, context: QueryContext) -> None:
        dataset: Any = None
        with suppress(Exception):  # rdflib raises a plain one if the query is on a single graph
            dataset = context.dataset
        active: Any = context.graph
        # FROM copies its graphs into a default graph that stands apart from the dataset.
        self._graph = active if dataset is None or active.store is not dataset.store else dataset
        self.scores: dict[_Call, float] = {}
        self.terms: dict[_Call, str | None] = {}  # the results of `mapTerm`
        self._noted: list[_Call] | None = None
        self._explained: set[Any] = set()

    @classmethod
    def of(cls, context: QueryContext) -> "_Execution":
        # The one dictionary that all contexts of an execution share, and no other execution has.
        shared: Any = context.bnodes
        return shared.get(cls) or shared.setdefault(cls, cls(context))

    @cached_property
    def knowledge(self) -> Knowledge:
        return knowledge_of(self._graph)

    def dry_run(self, context: QueryContext, pattern: CompValue) -> list[_Call]:
        """Match a pattern, and return its calls of `relatedness` without scoring them."""
        noted: list[_Call] = []
        outer, self._noted = self._noted, noted
        try:
            with suppress(_BatchFullError):
                list(islice(evalPart(context, pattern), _FIRST_BATCH))
        finally:
            self._noted = outer
        return noted

    def score(self, calls: Iterable[_Call]) -> None:
        """Score the calls that are not yet in `scores`, in one batch per function and measure."""
        if len(self.scores) + len(self.terms) > _MOST_REMEMBERED:
            self.scores.clear()
            self.terms.clear()
        batches = defaultdict(list)
        for call in dict.fromkeys(calls):
            if call not in self.scores and call not in self.terms:
                batches[call[0], *call[3:]].append(call)
        if self._noted is not None:
            self._noted += batches.pop((RELATEDNESS,), [])
            if len(self._noted) >= _FIRST_BATCH:
                raise _BatchFullError
        for (function, *measure), batch in batches.items():
            if function == MAP_TERM:
                self.terms.update(
                    zip(batch, self.knowledge.mapped([c[1:] for c in batch]), strict=True)
                )
                continue
            first, second = [call[1] for call in batch], [call[2] for call in batch]
            if function == RELATEDNESS:
                scores = self.knowledge.relatedness(first, second)
            else:
                scores = self.knowledge.similarity(first, second, *map(str, measure))
            self.scores.update(zip(batch, scores.tolist(), strict=True))

    def explain_failure(self, function: URIRef, terms: list[Any]) -> None:
        """Note why a call has no result, if anyone collects hints."""
        if (hints := _HINTS.get()) is None or self._noted is not None:
            return
        # To `relatedness` a string stands for its own words, so it need not be a term.
        named = [term for term in terms if function != RELATEDNESS or isinstance(term, URIRef)]
        named = terms[1:] if function == MAP_TERM else named
        unknown = [term for term in named if not self.knowledge.knows(str(term))]
        for culprit in unknown or [function]:
            if culprit not in self._explained and len(self._explained) < _MOST_EXPLAINED:
                self._explained.add(culprit)
                given = " and ".join(f"“{term}”" for term in terms)
                cause = (
                    self.knowledge.problem(str(culprit))
                    if unknown
                    else f"nothing was found for {given}"
                )
                hints.append(f"{function.removeprefix(NAMESPACE)} has no result: {cause}")


@contextmanager
def collecting_hints() -> Iterator[list[str]]:
    """Yield a list that gets the reasons for the first calls of the block that have no result."""
    hints: list[str] = []
    token = _HINTS.set(hints)
    try:
        yield hints
    finally:
        _HINTS.reset(token)


def with_look_ahead(context: QueryContext, part: CompValue, uses: FunctionUses) -> Any:
    """Have rdflib evaluate a copy of the operator, whose operands' rows pass `look_ahead`."""
    for call in uses.calls:
        _check(call)
    _Execution.of(context)  # now, since a GRAPH within will change the context's graph
    copy = part.clone()
    vars(copy).update(vars(part), ontorank=None)

    def wrap(name: str, calls: list[CompValue], patterns: list[CompValue]) -> None:
        pairs = [(call.iri, call.expr) for call in calls if call.iri != BEST_MATCH]
        ahead = {"operand": part[name], "calls": pairs, "patterns": patterns}
        copy[name] = CompValue(LOOK_AHEAD, **part[name], **ahead)

    if uses.calls or uses.tests:
        wrap("p2" if part.name == "LeftJoin" else "p", uses.calls, uses.tests)
    if uses.in_joined:
        wrap("p1", [], [copy["p2"]])
    return evalPart(context, copy)


def look_ahead(context: QueryContext, part: CompValue) -> Iterator[Any]:
    """Yield an operand's rows, having scored each batch's calls before its first row."""
    execution = _Execution.of(context)
    rows = iter(evalPart(context, part.operand))
    size = _FIRST_BATCH
    while batch := list(islice(rows, size)):
        for function, arguments in part.calls:
            execution.score(_calls_on(batch, function, arguments))
        yield from _after_dry_runs(context, batch, part.patterns) if part.patterns else batch
        size = min(4 * size, _LARGEST_BATCH)


def _after_dry_runs(
    context: QueryContext, rows: list[Any], patterns: list[CompValue]
) -> Iterator[Any]:
    """Yield the rows, having scored the calls that their patterns will make.

    rdflib matches these patterns anew for each row, and matching twice is faster than tiny batches.
    """
    execution = _Execution.of(context)
    batch, calls = [], []
    for row in rows:
        batch.append(row)
        for pattern in patterns:
            calls += execution.dry_run(context.thaw(row), pattern)
        if len(calls) >= _LARGEST_BATCH:
            execution.score(calls)
            yield from batch
            batch, calls = [], []
    execution.score(calls)
    yield from batch


def _calls_on(rows: list[Any], function: URIRef, arguments: list[Any]) -> Iterator[_Call]:
    for row in rows:
        with suppress(SPARQLError):  # rdflib meets the same error at this row's own turn
            yield function, *_terms([value(row, argument) for argument in arguments])


def _check(call: CompValue) -> None:
    """Raise OntorankError for a wrong call. A SPARQL error would only leave the result empty."""
    if call.iri not in _ARGUMENT_COUNTS:
        raise OntorankError(f"no function <{call.iri}>; there are {', '.join(_ARGUMENT_COUNTS)}")
    if len(call.expr or ()) not in (counts := _ARGUMENT_COUNTS[call.iri]):
        raise OntorankError(f"<{call.iri}> takes {' or '.join(map(str, counts))} arguments")


def _terms(arguments: list[Any]) -> list[Any]:
    for argument in arguments:
        if type(argument) is not URIRef and not isinstance(argument, URIRef | Literal):
            raise SPARQLError("neither an IRI nor a literal")
    return arguments


def _score(expression: Any, row: Any) -> Literal:
    execution = _Execution.of(row.ctx)
    call = expression.iri, *_terms(expression.expr)
    if (score := execution.scores.get(call)) is None:
        execution.score([call])
        score = execution.scores.get(call, math.nan)
    if math.isnan(score):
        execution.explain_failure(call[0], list(call[1:3]))
        raise SPARQLError("no score")
    return Literal(score, datatype=XSD.double)


def _best_match(expression: Any, row: Any) -> URIRef:
    execution, terms = _Execution.of(row.ctx), _terms(expression.expr)
    if (match := execution.knowledge.best_match(*map(str, terms))) is None:
        execution.explain_failure(BEST_MATCH, terms[:1])
        raise SPARQLError("no match")
    return URIRef(match)


def _map_term(expression: Any, row: Any) -> URIRef:
    execution, call = _Execution.of(row.ctx), (MAP_TERM, *_terms(expression.expr))
    if call not in execution.terms:
        execution.score([call])
    if (term := execution.terms[call]) is None:
        execution.explain_failure(MAP_TERM, list(call[1:]))
        raise SPARQLError("no term")
    return URIRef(term)


for _iri in _ARGUMENT_COUNTS:
    _function = {BEST_MATCH: _best_match, MAP_TERM: _map_term}.get(_iri, _score)
    register_custom_function(_iri, _function, True, raw=True)
