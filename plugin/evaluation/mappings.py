"""Precision, recall and F1 of mappings, by the rules of the OAEI."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from ontorank.adapters.iris.link_vocabulary import NO_TERM_FOUND
from ontorank.adapters.links import Links, Verdict

_Pair: TypeAlias = frozenset[str]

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


def score_mappings(result: Links, reference: Links, is_partial: bool = False) -> MappingCounts:
    """Count each equivalence once. Those that the reference doubts count neither way."""
    found, expected = _counted(result, reference, is_partial)
    return MappingCounts(len(found & expected), len(found), len(expected))


def unshared_mappings(result: Links, reference: Links, is_partial: bool) -> tuple[Links, Links]:
    """Return the equivalences that count and that only the result has, and only the reference."""
    found, expected = _counted(result, reference, is_partial)
    return _rows_of(result, found - expected), _rows_of(reference, expected - found)


def _counted(result: Links, reference: Links, is_partial: bool) -> tuple[set[_Pair], set[_Pair]]:
    """Return the equivalences of each side that count.

    A partial reference speaks only of the pairs that it lists, and of the entities to which it
    gives a partner, or `sssom:NoTermFound`.
    """
    expected = _pairs(reference.equivalences())
    doubted = _pairs(reference.take(reference.judged(Verdict.UNSURE))) - expected
    found = _pairs(result.equivalences()) - doubted
    if is_partial:
        listed = _pairs(reference)
        settled = set[str]().union(*expected, *(pair for pair in listed if NO_TERM_FOUND in pair))
        found = {pair for pair in found if pair in listed or not settled.isdisjoint(pair)}
    return found, expected


def _rows_of(links: Links, pairs: set[_Pair]) -> Links:
    """Return the first equivalence of each pair."""
    links, row_of = links.equivalences(), dict[_Pair, int]()
    for row, pair in enumerate(map(_unordered, links.pairs())):
        if pair in pairs:
            row_of.setdefault(pair, row)
    return links[list(row_of.values())]


def is_scored(pair: tuple[str, str]) -> bool:
    return not any(iri.startswith(_NOT_SCORED) for iri in pair)


def _pairs(links: Links) -> set[_Pair]:
    return {_unordered(pair) for pair in links.pairs() if is_scored(pair)}


def _unordered(pair: tuple[str, str]) -> _Pair:
    """Return a pair unescaped and unordered, since tools differ in both respects."""
    return frozenset(map(unquote, pair))
