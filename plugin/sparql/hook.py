"""The entry point that rdflib loads with its SPARQL engine in every program, so it stays light."""

from typing import Any

from ontorank.sparql.algebra import LOOK_AHEAD, uses_in

_OPERATORS = {"Filter", "Extend", "OrderBy", "AggregateJoin", "LeftJoin", "Join"}


def evaluate(context: Any, part: Any) -> Any:
    """Take over an operator that calls our functions. NotImplementedError leaves it to rdflib."""
    if part.name in _OPERATORS:
        # An operator may be evaluated once per row, so it is searched once and the result kept.
        notes = vars(part)
        if "ontorank" not in notes:
            notes["ontorank"] = uses_in(part)
        if notes["ontorank"]:
            from ontorank.sparql.functions import with_look_ahead

            return with_look_ahead(context, part, notes["ontorank"])
    elif part.name == LOOK_AHEAD:
        from ontorank.sparql.functions import look_ahead

        return look_ahead(context, part)
    raise NotImplementedError
