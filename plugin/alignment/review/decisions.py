"""What a person has said of some pairs, and the training examples that follow from it."""

from dataclasses import dataclass, field

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.links import Links, Predicate, Verdict
from ontorank.adapters.lookup import UNKNOWN, find_mapped
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, distinct
from ontorank.adapters.runtime.files import PathLike
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.task import NO_PAIRS, Task
from ontorank.learning.examples import Examples

_CONVERSE = {
    Predicate.BROAD_MATCH: Predicate.NARROW_MATCH,
    Predicate.NARROW_MATCH: Predicate.BROAD_MATCH,
}
_MAPPINGS = set(Predicate) - {Predicate.SIMILAR, Predicate.RELATED}


@dataclass(frozen=True)
class Decisions:
    """The accepted and the rejected pairs of (source, target), numbered as in the task."""

    accepted: dict[tuple[int, int], Predicate] = field(default_factory=dict)
    rejected: frozenset[tuple[int, int]] = frozenset()

    @classmethod
    def of(cls, task: Task, examples: Links, name: object = "examples") -> "Decisions":
        """Read mappings that run either way. Of two verdicts on one pair, the later stands."""
        accepted: dict[tuple[int, int], Predicate] = {}
        rejected: set[tuple[int, int]] = set()
        pairs, is_backward = find_mapped(examples, task.source, task.target)
        strangers = []
        for link, (source, target), backward in zip(
            examples, pairs.tolist(), is_backward, strict=True
        ):
            if link.verdict == Verdict.UNSURE or link.predicate not in _MAPPINGS:
                continue
            if UNKNOWN in (source, target):
                strangers.append(f"{link.subject} and {link.object}")
                continue
            pair = source, target + task.first_target
            predicate = (
                _CONVERSE.get(link.predicate, link.predicate) if backward else link.predicate
            )
            if link.verdict != Verdict.REJECTED:
                accepted[pair] = predicate
                rejected.discard(pair)
            elif predicate == Predicate.EXACT_MATCH:
                rejected.add(pair)
                if accepted.get(pair) == predicate:
                    del accepted[pair]
        if strangers and not accepted and not rejected:
            raise InputError(name, f"maps other ontologies than these two, such as {strangers[0]}")
        if strangers:
            warn(
                f"{name}: left out {len(strangers):,} mappings of entities that these ontologies "
                f"do not have, such as {strangers[0]}"
            )
        return cls(accepted, frozenset(rejected))

    def __len__(self) -> int:
        return len(self.accepted) + len(self.rejected)

    @property
    def same(self) -> Ints:
        """The pairs that were accepted as equivalent, one to a row."""
        return _rows([p for p, how in self.accepted.items() if how == Predicate.EXACT_MATCH])

    @property
    def different(self) -> Ints:
        """The pairs that were rejected, or accepted as less than equivalent, one to a row."""
        looser = [p for p, how in self.accepted.items() if how != Predicate.EXACT_MATCH]
        return _rows([*self.rejected, *looser])

    @property
    def pairs(self) -> Ints:
        """All the decided pairs, one to a row."""
        return np.concatenate([self.same, self.different])

    def rule_out(self, candidates: Candidates) -> Bools:
        """Find the candidates that are known not to be equivalent."""
        return candidates.are_among(self.different)

    def examples(self, candidates: Candidates, features: dict[str, Floats]) -> Examples:
        """The judged pairs, and as wrong the rivals of the accepted ones."""
        is_known = candidates.are_among(self.pairs)
        is_known |= np.isin(candidates.sources, self.same) | np.isin(candidates.targets, self.same)
        return _ranking_examples(candidates, features, candidates.are_among(self.same), is_known)


def read_decisions(task: Task, examples: PathLike | Links | None) -> Decisions:
    """Return all that has been decided about a task, with or without a file of examples."""
    if examples is None or isinstance(examples, Links):
        return Decisions() if examples is None else Decisions.of(task, examples)
    from ontorank.adapters.mappings.read import read_mappings

    return Decisions.of(task, read_mappings(examples), examples)


def reference_examples(candidates: Candidates, right: Ints, doubted: Ints = NO_PAIRS) -> Examples:
    """From a complete reference. One with no properties, say, tells nothing about properties."""
    family = candidates.task.family
    is_covered = np.isin(family[candidates.sources], family[right]) | (not len(right))
    is_known = is_covered & ~candidates.are_among(doubted)
    return _ranking_examples(
        candidates, candidates.plain_features, candidates.are_among(right), is_known
    )


def _ranking_examples(
    candidates: Candidates, features: dict[str, Floats], is_right: Bools, is_known: Bools
) -> Examples:
    """Each entity's known candidates as one ranking, with "no match" as one more, all zeros."""
    rows = np.tile(np.flatnonzero(is_known), 2)
    groups = np.concatenate([candidates.sources[is_known], candidates.targets[is_known]])
    entities = distinct(groups)
    matrix = np.column_stack(list(features.values()))
    return Examples(
        "align",
        list(features),
        np.vstack([matrix[rows], np.zeros((len(entities), len(features)))]),
        np.concatenate([is_right[rows], ~np.isin(entities, groups[is_right[rows]])]),
        np.concatenate([groups, entities]),
        nonnegative=list(features),
        no_match=True,
    )


def _rows(pairs: list[tuple[int, int]]) -> Ints:
    return np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2)
