"""The SPARQL functions. rdflib calls them row by row, so pairs are scored ahead, in batches."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

from rdflib import XSD, Literal, URIRef
from rdflib.plugins.sparql.evaluate import evalPart
from rdflib.plugins.sparql.operators import register_custom_function
from rdflib.plugins.sparql.parserutils import CompValue, value
from rdflib.plugins.sparql.sparql import QueryContext, SPARQLError

from ontorank.adapters.errors import OntorankError
from ontorank.sparql.hook import LOOK_AHEAD, NAMESPACE, OPERANDS
from ontorank.sparql.knowledge import Knowledge, knowledge_of

SIMILARITY, RELATEDNESS, BEST_MATCH = (
    URIRef(NAMESPACE + name) for name in ("similarity", "relatedness", "bestMatch")
)
_ARGUMENT_COUNTS = {SIMILARITY: (2, 3), RELATEDNESS: (2,), BEST_MATCH: (1, 2)}
# Batches start small, so that a LIMIT still ends the work early.
_FIRST_BATCH, _LARGEST_BATCH = 512, 16_384
_MOST_REMEMBERED = 250_000

_Call = tuple[Any, ...]  # a function's IRI, then its arguments


class _Run:
    """One execution of one query. It sees the graph as it is at the first call."""

    def __init__(self, context: QueryContext) -> None:
        dataset: Any = context._dataset
        active: Any = context.graph
        # FROM copies its graphs into a default graph that stands apart from the dataset.
        self._graph = active if dataset is None or active.store is not dataset.store else dataset
        self.scores: dict[_Call, float] = {}

    @classmethod
    def of(cls, context: QueryContext) -> "_Run":
        # The one dictionary that all contexts of an execution share, and no other execution has.
        shared: Any = context.bnodes
        return shared.get(cls) or shared.setdefault(cls, cls(context))

    @cached_property
    def knowledge(self) -> Knowledge:
        return knowledge_of(self._graph)

    def score(self, calls: Iterable[_Call]) -> None:
        if len(self.scores) > _MOST_REMEMBERED:
            self.scores.clear()
        batches = defaultdict(list)
        for call in dict.fromkeys(calls):
            if call not in self.scores:
                batches[call[0], *call[3:]].append(call)
        for (function, *measure), batch in batches.items():
            first, second = [call[1] for call in batch], [call[2] for call in batch]
            if function == RELATEDNESS:
                scores = self.knowledge.relatedness(first, second)
            else:
                scores = self.knowledge.similarity(first, second, *map(str, measure))
            self.scores.update(zip(batch, scores.tolist(), strict=True))


def with_look_ahead(context: QueryContext, part: CompValue, calls: list[CompValue]) -> Any:
    """Have rdflib evaluate a copy of the operator, whose operand's rows pass `look_ahead`."""
    for call in calls:
        _check(call)
    _Run.of(context)  # now, since a GRAPH within will change the context's graph
    copy = part.clone()
    vars(copy).update(vars(part), ontorank_calls=[])
    pairs = [(call.iri, call.expr) for call in calls if call.iri != BEST_MATCH]

    def wrap(name: str, **more: Any) -> None:
        copy[name] = CompValue(LOOK_AHEAD, **part[name], operand=part[name], calls=pairs, **more)

    wrap(OPERANDS[part.name])
    if part.name == "LeftJoin" and any(function == RELATEDNESS for function, _ in pairs):
        # An OPTIONAL is matched anew for each row. To match it twice costs less than tiny batches.
        wrap("p1", optional=part.p2)
    return evalPart(context, copy)


def look_ahead(context: QueryContext, part: CompValue) -> Iterator[Any]:
    run = _Run.of(context)
    rows = iter(evalPart(context, part.operand))
    size = _FIRST_BATCH
    while batch := list(islice(rows, size)):
        coming = batch
        if part.optional:
            joined = (evalPart(context.thaw(row), part.optional) for row in batch)
            coming = list(islice(chain.from_iterable(joined), 4 * size))
        for function, arguments in part.calls:
            run.score(_calls_on(coming, function, arguments))
        yield from batch
        size = min(4 * size, _LARGEST_BATCH)


def _calls_on(rows: list[Any], function: URIRef, arguments: list[Any]) -> Iterator[_Call]:
    for row in rows:
        with suppress(SPARQLError):  # rdflib meets the same error at this row's own turn
            yield function, *_terms([value(row, argument) for argument in arguments])


def _check(call: CompValue) -> None:
    """A mistake in the query itself is raised. As a SPARQL error it would only empty the result."""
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
    run = _Run.of(row.ctx)
    call = expression.iri, *_terms(expression.expr)
    if (score := run.scores.get(call)) is None:
        run.score([call])
        score = run.scores[call]
    if math.isnan(score):
        raise SPARQLError("no score")
    return Literal(score, datatype=XSD.double)


def _best_match(expression: Any, row: Any) -> URIRef:
    match = _Run.of(row.ctx).knowledge.best_match(*map(str, _terms(expression.expr)))
    if match is None:
        raise SPARQLError("no match")
    return URIRef(match)


for _iri in _ARGUMENT_COUNTS:
    register_custom_function(_iri, _best_match if _iri == BEST_MATCH else _score, True, raw=True)
