"""What a source of hit counts answers, be it a local index or a search service."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from ontorank.adapters.numeric.arrays import Ints

Concept: TypeAlias = tuple[str, ...]
"""A concept's names, its label first. A document holds it if it holds any of them as a phrase."""


class HitSource(Protocol):
    """Counts of documents. A source that cannot count raises an error; it never answers 0."""

    def document_count(self) -> int:
        """How many documents the source holds."""

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        """For each concept, how many documents hold it."""

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        """For each i, how many documents hold both concepts[first[i]] and concepts[second[i]]."""
