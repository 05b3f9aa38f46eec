"""Families of entity kinds. An entity is only ever matched with another of its own family."""

import numpy as np

from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Kind

FAMILIES = (Kind.CLASS | Kind.CONCEPT, Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY, Kind.INDIVIDUAL)
LEFT_OUT = -1


def families_of(kinds: Ints) -> Ints:
    """Return the first family that each set of `Kind` flags belongs to, or else LEFT_OUT."""
    is_member = [kinds & int(family) != 0 for family in FAMILIES]
    return np.select(is_member, range(len(FAMILIES)), LEFT_OUT)
