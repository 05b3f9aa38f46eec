"""Finds the calls of ontorank's functions in the algebra that rdflib makes of a query."""

from collections.abc import Iterator
from typing import Any, NamedTuple

NAMESPACE = "urn:ontorank:"
LOOK_AHEAD = "OntorankLookAhead"
"""The name of the operator that scores a batch of rows before rdflib asks for each."""


class FunctionUses(NamedTuple):
    """The places in which one operator of a query uses our functions."""

    calls: list[Any]  # in its own expressions, innermost first
    tests: list[Any]  # the patterns of its EXISTS that call `relatedness`
    in_joined: bool  # whether it needs `relatedness` for a pattern that it matches once per row


def uses_in(part: Any) -> FunctionUses | None:
    """Return where an operator uses our functions, or None if it does not."""
    grouping = part.p.expr if part.name == "AggregateJoin" else None
    nodes = list(_nodes([part.expr, part.A, grouping]))
    is_by_row = part.name == "LeftJoin" or (part.name == "Join" and part.lazy)
    uses = FunctionUses(
        [node for node in nodes if _function(node).startswith(NAMESPACE)],
        [node.graph for node in nodes if _relates(vars(node).get("graph"))],
        is_by_row and _relates([part.expr, part.p2]),
    )
    return uses if any(uses) else None


def _relates(tree: Any) -> bool:
    """Return whether a pattern calls `relatedness` and is safe to match twice (has no SERVICE)."""
    nodes = list(_nodes(tree))
    return all(node.name != "ServiceGraphPattern" for node in nodes) and any(
        _function(node) == NAMESPACE + "relatedness" or _relates(vars(node).get("graph"))
        for node in nodes
    )


def _function(node: Any) -> str:
    return str(dict.get(node, "iri"))


def _nodes(tree: Any) -> Iterator[Any]:
    """Yield the nodes innermost first, skipping the rows of VALUES and the patterns of EXISTS."""
    if isinstance(tree, list):
        for item in tree:
            yield from _nodes(item)
    elif isinstance(tree, dict) and hasattr(tree, "name"):
        yield from _nodes([v for key, v in dict.items(tree) if key not in ("graph", "res")])
        yield tree
