"""How deep and how large an input may be. The limits of size are in `files`."""

MAX_NESTING = 200
"""Levels of elements, brackets or class expressions. Public ontologies stay under 40."""
MAX_ATTRIBUTES = 2000
"""Attributes of one XML element, namespaces included."""
MAX_ENTITY_GROWTH = 20
"""How many times its own size an XML document may become once its entities are replaced."""
MAX_DISJOINT_PAIRS = 2_000_000
"""Edges from axioms that make a whole group disjoint. Beyond it the largest groups are left out."""
MAX_UNFOLDED = 10_000_000
"""Edges from one step of unfolding class expressions, which may share their parts."""

TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"
TOO_MANY = f"its class expressions unfold past the limit of {MAX_UNFOLDED:,} edges"


class LimitError(Exception):
    """Raised where the input's name is not known, and reported where it is."""
