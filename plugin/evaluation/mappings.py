"""Precision, recall and F1 of mappings, by the rules of the OAEI."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from ontorank.adapters.links import Links, Verdict

_NOT_SCORED = ("http://www.geneontology.org/formats/oboInOwl", "http://www.w3.org/2002/07/owl#")


class MappingCounts(NamedTuple):
    correct: int
    found: int
    expected: int

    @classmethod
    def total(cls, tasks: Iterable["MappingCounts"]) -> "MappingCounts":
        """Add up the counts of several tasks, as the Conference track is scored."""
        return cls(*map(sum, zip(*tasks, strict=True)))

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.found + self.expected) if self.correct else 0.0


def score_mappings(result: Links, reference: Links) -> MappingCounts:
    """Count each equivalence once. Those that the reference doubts count neither way."""
    expected = _pairs(reference.equivalences())
    doubted = _pairs(reference.take(reference.judged(Verdict.UNSURE))) - expected
    found = _pairs(result.equivalences()) - doubted
    return MappingCounts(len(found & expected), len(found), len(expected))


def is_scored(pair: tuple[str, str]) -> bool:
    return not any(iri.startswith(_NOT_SCORED) for iri in pair)


def _pairs(links: Links) -> set[frozenset[str]]:
    """Return the pairs unescaped and unordered, since tools differ in both respects."""
    return {frozenset(map(unquote, pair)) for pair in links.pairs() if is_scored(pair)}
