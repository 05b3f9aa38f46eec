"""The interface of a source of hit counts, be it a local index or a search service."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from ontorank.adapters.numeric.arrays import Ints

Concept: TypeAlias = tuple[str, ...]
"""A concept's names, its label first. A document holds it if it holds any of them as a phrase."""


class HitSource(Protocol):
    """A source of document counts. One that cannot count raises an error, and never answers 0."""

    def document_count(self) -> int:
        """Return how many documents the source holds."""

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        """Return how many documents hold each concept."""

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        """Return how many documents hold both `concepts[first[i]]` and `concepts[second[i]]`."""
