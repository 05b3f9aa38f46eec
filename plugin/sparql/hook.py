"""What rdflib loads with its SPARQL engine, in every program. So this module imports nothing."""

from collections.abc import Iterator
from typing import Any

NAMESPACE = "urn:ontorank:"
LOOK_AHEAD = "OntorankLookAhead"

# The operators that evaluate expressions, and the operand whose rows they evaluate them on.
OPERANDS = {"Filter": "p", "Extend": "p", "OrderBy": "p", "AggregateJoin": "p", "LeftJoin": "p2"}


def evaluate(context: Any, part: Any) -> Any:
    """Take over an operator that calls our functions. NotImplementedError leaves it to rdflib."""
    if part.name in OPERANDS:
        # An operator may be evaluated once per row, so it is searched once and the result kept.
        notes = vars(part)
        if "ontorank_calls" not in notes:
            grouping = part.p.expr if part.name == "AggregateJoin" else None
            notes["ontorank_calls"] = list(_calls([part.expr, part.A, grouping]))
        if notes["ontorank_calls"]:
            from ontorank.sparql.functions import with_look_ahead

            return with_look_ahead(context, part, notes["ontorank_calls"])
    elif part.name == LOOK_AHEAD:
        from ontorank.sparql.functions import look_ahead

        return look_ahead(context, part)
    raise NotImplementedError


def _calls(node: Any) -> Iterator[Any]:
    """Our calls in an expression, innermost first. The pattern of an EXISTS has its own turn."""
    if isinstance(node, list):
        for item in node:
            yield from _calls(item)
    elif isinstance(node, dict):
        yield from _calls([value for key, value in dict.items(node) if key != "graph"])
        if str(dict.get(node, "iri")).startswith(NAMESPACE):
            yield node
