"""How deep and how large an input may be. The limits of size are in `files`."""

MAX_NESTING = 200
"""Levels of elements, brackets or class expressions. Public ontologies stay under 40."""
MAX_ATTRIBUTES = 2000
"""Attributes of one XML element, namespaces included."""
MAX_ENTITY_GROWTH = 20
"""How many times its own size an XML document may become once its entities are replaced."""
MAX_DISJOINT_GROUP = 2000
"""Members of one disjointness axiom, which becomes an edge for each two of them."""

TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"
