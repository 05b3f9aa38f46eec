"""What rdflib loads with its SPARQL engine, in every program. So this module imports nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

NAMESPACE = "urn:ontorank:"
LOOK_AHEAD = "OntorankLookAhead"

_OPERATORS = {"Filter", "Extend", "OrderBy", "AggregateJoin", "LeftJoin", "Join"}


class Uses(NamedTuple):
    """Where an operator meets our functions."""

    calls: list[Any]  # in its own expressions, innermost first
    tests: list[Any]  # the patterns of its EXISTS that call `relatedness`
    in_joined: bool  # whether it needs `relatedness` for a pattern that it matches once per row


def evaluate(context: Any, part: Any) -> Any:
    """Take over an operator that calls our functions. NotImplementedError leaves it to rdflib."""
    if part.name in _OPERATORS:
        # An operator may be evaluated once per row, so it is searched once and the result kept.
        notes = vars(part)
        if "ontorank" not in notes:
            notes["ontorank"] = _uses(part)
        if notes["ontorank"]:
            from ontorank.sparql.functions import with_look_ahead

            return with_look_ahead(context, part, notes["ontorank"])
    elif part.name == LOOK_AHEAD:
        from ontorank.sparql.functions import look_ahead

        return look_ahead(context, part)
    raise NotImplementedError


def _uses(part: Any) -> Uses | None:
    grouping = part.p.expr if part.name == "AggregateJoin" else None
    nodes = list(_nodes([part.expr, part.A, grouping]))
    is_by_row = part.name == "LeftJoin" or (part.name == "Join" and part.lazy)
    uses = Uses(
        [node for node in nodes if _function(node).startswith(NAMESPACE)],
        [node.graph for node in nodes if _relates(vars(node).get("graph"))],
        is_by_row and _relates([part.expr, part.p2]),
    )
    return uses if any(uses) else None


def _relates(tree: Any) -> bool:
    """Whether it calls `relatedness`, and may be matched twice: it asks no other server."""
    nodes = list(_nodes(tree))
    return all(node.name != "ServiceGraphPattern" for node in nodes) and any(
        _function(node) == NAMESPACE + "relatedness" or _relates(vars(node).get("graph"))
        for node in nodes
    )


def _function(node: Any) -> str:
    return str(dict.get(node, "iri"))


def _nodes(tree: Any) -> Iterator[Any]:
    """Innermost first, without data, and without the patterns of EXISTS."""
    if isinstance(tree, list):
        for item in tree:
            yield from _nodes(item)
    elif isinstance(tree, dict) and hasattr(tree, "name"):
        yield from _nodes([v for key, v in dict.items(tree) if key not in ("graph", "res")])
        yield tree
