"""`ontorank.explain`, which says why two entities are mapped, or are not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ontorank.adapters.errors import OntorankError, UnknownTermError
from ontorank.adapters.links import Links
from ontorank.adapters.lookup import TermFinder
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Ontology, Scope
from ontorank.adapters.readers.load import OntologySource, load_all
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.display import printable
from ontorank.alignment.aligner import rank
from ontorank.alignment.limits import Words
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.evidence import NONE, RELATIONS, PairEvidence, Status
from ontorank.alignment.task import Task
from ontorank.learning.model import Model

SCOPES = tuple("label" if s == Scope.LABEL else f"{s.name.lower()} synonym" for s in Scope)


@dataclass(frozen=True)
class Entity:
    iri: str
    label: str

    @classmethod
    def of(cls, task: Task, number: int) -> Entity:
        return cls(task.iris[number], task.labels[number])


@dataclass(frozen=True)
class Name:
    text: str
    scope: str  # "label", "exact synonym" and so on


@dataclass(frozen=True)
class Neighbour:
    """A mapping that lies in the same direction from both entities."""

    relation: str
    source: Entity
    target: Entity


@dataclass(frozen=True)
class Share:
    """The part that one feature has in a pair's score."""

    feature: str
    meaning: str
    points: float  # what it adds to the score, or takes from it
    share: float  # of all the points for and against, with its own sign


@dataclass(frozen=True)
class Rival:
    """Another candidate for one of the two entities."""

    source: Entity
    target: Entity
    confidence: float


@dataclass(frozen=True)
class Explanation:
    """What became of a pair, and why. It prints as a few lines of plain words."""

    source: Entity
    target: Entity
    status: Status
    reason: str  # why it is not proposed
    confidence: float | None  # None for a pair that the ranker has not scored
    names: tuple[Name, ...]  # the source's and the target's that agree best
    bridge: str  # other evidence that makes those names count as alike
    neighbours: tuple[Neighbour, ...]
    shares: tuple[Share, ...]  # from the most in favour to the most against
    runner_up: Rival | None

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        confidence = "" if self.confidence is None else f", confidence {self.confidence:.2f}"
        yield f"{_both(self)}: {self.status}{confidence}"
        yield from (f"  {line}" for line in (self.source.iri, self.target.iri, self.reason) if line)
        if self.names:
            yield ""
            yield "Names: " + " and ".join(f"“{name.text}” ({name.scope})" for name in self.names)
        if self.bridge:
            yield f"  They count as alike because {self.bridge}"
        yield "Neighbours:" if self.neighbours else "Neighbours: none are mapped to each other"
        yield from (f"  {neighbour.relation}: {_both(neighbour)}" for neighbour in self.neighbours)
        if self.shares:
            yield f"Score: {sum(share.points for share in self.shares):+.2f}"
        visible = (share for share in self.shares if round(share.points, 2))
        yield from (f"  {s.points:+6.2f} {s.share:+5.0%}  {s.meaning}" for s in visible)
        rival = self.runner_up
        yield f"Runner-up: {_both(rival)}, {rival.confidence:.2f}" if rival else "Runner-up: none"


def explain(
    source: OntologySource,
    target: OntologySource,
    term: str,
    other: str | None = None,
    *,
    background: OntologySource | Sequence[OntologySource] = (),
    examples: PathLike | Links | None = None,
    embeddings: str | None = None,
    model: PathLike | Model | None = None,
    min_confidence: float | None = None,
    repair: bool = True,
    match_imports: bool = False,
    under: Words = (),
    namespace: Words = (),
    kind: Words = (),
) -> Explanation:
    """Say why an entity has its partner or has none, or how it compares with another.

    Parameters
    ----------
    source, target : path, URL, graph, bundled name or Ontology
        The two ontologies.
    term : str
        An entity of either ontology, by IRI, CURIE or label. The source is tried first.
    other : str, optional
        An entity of the other ontology. The default is the partner of `term`, or else its best
        candidate.
    background, examples, embeddings, model, min_confidence, repair, match_imports : optional
        The options of `align`. Give the same ones to explain the same mappings.
    under, namespace, kind : str or list of str, optional
        The limits of `align`, likewise.

    Returns
    -------
    Explanation
        The pair's status and confidence, and the evidence for and against it. It prints as text.

    Examples
    --------
    >>> import ontorank
    >>> why = ontorank.explain("humanoid-a", "humanoid-b", "knee joint")
    >>> print(why.status)
    proposed
    """
    backgrounds = background if isinstance(background, list | tuple) else [background]
    source, target, *backgrounds = load_all([source, target, *backgrounds])
    named = _find(source, target, [term] if other is None else [term, other])
    ranked = partial(
        rank,
        examples=examples,
        background=backgrounds,
        embeddings=embeddings,
        model=model,
        min_confidence=min_confidence,
        repair=repair,
        match_imports=match_imports,
        under=under,
        namespace=namespace,
        kind=kind,
    )
    ranking = ranked(source, target)
    task = ranking.candidates.task
    for entity in named:
        if not task.is_wanted[entity]:
            raise OntorankError(f"“{task.labels[entity]}” {_why_left_out(task, entity)}")
    pair = (min(named), max(named)) if other is not None else best_pair(ranking, named[0])
    if pair is None:
        label = task.labels[named[0]]
        raise OntorankError(f"nothing resembles “{label}”; name another term to compare it with")
    if not task.may_match(*np.array([pair]).T)[0]:
        raise OntorankError("a property matches only a property of its own kind")
    pairs = np.array([pair])
    found = next(explanations(ranking, pairs))
    if found.confidence is not None:
        return found
    # `align` never scored this pair, so its fate there stands, whatever it scores here.
    scored = next(explanations(ranked(source, target, wanted=pairs), pairs))
    return replace(found, confidence=scored.confidence, names=scored.names, shares=scored.shares)


def explanations(ranking: Ranking, pairs: Ints) -> Iterator[Explanation]:
    """Explain each row of (source, target), numbered as in the task."""
    task, lexicon = ranking.candidates.task, ranking.candidates.lexicon
    evidence = PairEvidence(ranking, pairs)

    def entities(numbers: Ints) -> tuple[Entity, Entity]:
        return Entity.of(task, numbers[0]), Entity.of(task, numbers[1])

    for at, rival in enumerate(evidence.runners_up):
        names = evidence.names[at][evidence.names[at] != NONE]
        neighbours = evidence.neighbours[evidence.neighbours[:, 0] == at]
        runner_up = None
        if rival != NONE:
            both = entities(ranking.candidates.pairs[rival])
            runner_up = Rival(*both, float(ranking.confidence[rival]))
        yield Explanation(
            *entities(pairs[at]),
            Status(evidence.statuses[at]),
            evidence.reasons[at],
            None if evidence.rows[at] == NONE else float(evidence.confidence[at]),
            tuple(Name(lexicon.text[name], SCOPES[lexicon.scope[name]]) for name in names),
            evidence.bridges[at],
            tuple(Neighbour(RELATIONS[row[1]], *entities(row[2:])) for row in neighbours),
            _shares(evidence, at),
            runner_up,
        )


def _shares(evidence: PairEvidence, at: int) -> tuple[Share, ...]:
    """Return a share for each kind of evidence, named after the feature that weighs most in it."""
    (phrases, kind), names = evidence.kinds, evidence.ranking.model.feature_names
    leading = {kind[f]: names[f] for f in np.argsort(np.abs(evidence.feature_points[at]))}
    points = evidence.points[at].tolist()
    total = sum(map(abs, points))
    return tuple(
        Share(leading[number], phrases[number], points[number], points[number] / total)
        for number in np.argsort(points)[::-1].tolist()
        if abs(points[number]) > 1e-9
    )


def best_pair(ranking: Ranking, entity: int) -> tuple[int, int] | None:
    """Pair an entity with its partner, or with one that was ruled out, or its best candidate."""
    pairs = ranking.candidates.pairs
    rows = np.flatnonzero((pairs == entity).any(axis=1))
    rows = rows[np.argsort(-ranking.confidence[rows], kind="stable")]
    decisions = ranking.decisions
    for options in decisions.same, pairs[ranking.chosen], decisions.different, pairs[rows]:
        if len(own := options[(options == entity).any(axis=1)]):
            return int(own[0, 0]), int(own[0, 1])
    return None


def _find(source: Ontology, target: Ontology, terms: list[str]) -> list[int]:
    """Number one term from each side. The first is taken for the source's if that fits."""
    finders, offsets = (TermFinder(source), TermFinder(target)), (0, len(source))
    for order in (0, 1), (1, 0):
        sides = list(zip(order, terms, strict=False))
        if all(finders[side].meanings(term.strip()) for side, term in sides):
            return [finders[side].find(term) + offsets[side] for side, term in sides]
    for term in terms:
        if not any(finder.meanings(term.strip()) for finder in finders):
            here, there = (finder.problem(term) for finder in finders)
            raise UnknownTermError(f"in the source, {here}. In the target, {there}")
    raise UnknownTermError("both terms are from one ontology; give one from each")


def _why_left_out(task: Task, entity: int) -> str:
    if task.could_match[entity]:
        return "lies outside the limits of --under, --namespace or --kind"
    if entity in task.shared:
        return "has the same IRI in both ontologies, so it needs no mapping"
    if task.joined(lambda side: side.imported)[entity]:
        return "comes from an import, and is matched only with --match-imports"
    return "is obsolete, or of a kind that is not matched"


def _both(pair: Explanation | Neighbour | Rival) -> str:
    return f"“{pair.source.label}” = “{pair.target.label}”"
