"""Alignment tasks with a known answer, made from any one ontology.

A part of the ontology is copied twice. Each copy lacks some entities, and one copy renames some.
The wrong candidates are then the hard ones: siblings, parents, and twins that differ in one mark.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ontorank.adapters.families import LEFT_OUT, families_of
from ontorank.adapters.numeric.arrays import Ints, strings
from ontorank.adapters.ontology import (
    Kind,
    NameMark,
    Names,
    Ontology,
    Relation,
    Scope,
    Statements,
    Texts,
)
from ontorank.adapters.text.tokens import split_words
from ontorank.alignment.task import Task
from ontorank.alignment.training.renaming import Surroundings, twin, variant

SIZES = (12, 12, 25, 25, 25, 60, 60, 150, 400, 1000, 2500)
"""The numbers of entities in a round of tasks. Users bring small ontologies as well as large."""

_MOST_SYNONYMS = 6
_MOST_INDIVIDUALS = 500
_PROPERTIES = Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY
_SYNONYM_SHARE = 0.8  # of the renamings, where the entity has a synonym
_COINCIDENCE_SHARE = 0.06


class _CopiedName(NamedTuple):
    text: str
    scope: int = Scope.LABEL
    language: str = ""
    marks: int = 0


@dataclass
class _CopiedEntity:
    """One entity of a copy, as far as it differs from the original."""

    names: list[_CopiedName]
    kind: int
    xrefs: list[str] = field(default_factory=list)
    year: str = ""


def self_alignments(
    ontology: Ontology, sizes: Sequence[int] = SIZES, seed: int = 0
) -> Iterator[tuple[Task, Ints]]:
    """Yield a task of about each size, with the rows of (source, target) that are right."""
    order, parent = _depth_first(ontology)
    for number, size in enumerate(sizes if order else ()):
        random = Random(f"{seed} {number} {len(order)}")
        start = random.randrange(max(len(order) - size, 0) + 1)
        part = set(order[start : start + size])
        signatures = np.concatenate(
            [ontology.edges[Relation.DOMAIN], ontology.edges[Relation.RANGE]]
        )
        needed = [order[start], *signatures[np.isin(signatures[:, 0], list(part)), 1].tolist()]
        for ancestor in needed:
            while ancestor in parent:
                part.add(ancestor)
                ancestor = parent[ancestor]
        yield _Copies(ontology, sorted(part), parent, random).task()


class _Copies:
    """Two copies of some entities. How far they drift apart is drawn anew for each task."""

    def __init__(
        self, ontology: Ontology, part: list[int], parent: dict[int, int | None], random: Random
    ) -> None:
        self.ontology, self.parent, self.random = ontology, parent, random
        self.labels = {entity: _as_words(ontology.labels[entity]) for entity in part}
        self.sides: tuple[dict[int, _CopiedEntity], dict[int, _CopiedEntity]] = {}, {}
        self.same: list[int] = []
        renamed = random.choice([0, 0, 0.03, 0.15, 0.4, 0.6, 0.8])
        twinned = random.choice([0.04, 0.1, 0.3] if renamed < 0.1 else [0.04, 0.1])
        missing = [random.choice([0.05, 0.2, 0.35, 0.5]) for _ in self.sides]
        self.synonyms_kept = [random.choice([0, 0, 0.4, 1]) for _ in self.sides]
        labels, parents = list(self.labels.values()), set(map(parent.get, part))
        for entity, label in self.labels.items():
            around = Surroundings(random, self.labels.get(parent[entity], ""), labels)  # type: ignore[arg-type]
            # Inner classes are what two ontologies most often have in common.
            rarity = 0.5 if entity in parents else 1
            sides = [side for side in (0, 1) if random.random() > rarity * missing[side]]
            if len(sides) == 2 and random.random() < rarity * twinned:
                for copy, name in zip(self.sides, twin(label, around), strict=True):
                    copy[entity] = _CopiedEntity([_CopiedName(name)], ontology.kinds[entity])
                continue
            names = (label, label)
            if random.random() < renamed:
                names = self._two_names(entity, around)
            for side in sides:
                self.sides[side][entity] = self._copy_of(entity, side, names[side])
            self.same += [entity] * (len(sides) == 2)
        additions = self._identifiers, self._languages, self._other_kinds, self._abbreviations
        for addition in (*additions, self._homonyms, self._years, self._habit):
            if random.random() < 0.2:
                addition()

    def task(self) -> tuple[Task, Ints]:
        task = Task(*(self._ontology(side) for side in (0, 1)))
        source, target = (np.searchsorted(list(copy), self.same) for copy in self.sides)
        return task, np.column_stack([source, target + task.first_target]).astype(np.intp)

    def _two_names(self, entity: int, around: Surroundings) -> tuple[str, str]:
        label = self.labels[entity]
        synonyms = [
            name.text
            for name in self._synonyms(entity)
            if name.scope == Scope.EXACT
            and not name.marks
            and not name.text.isupper()
            and len(name.text) > 3
        ]
        if synonyms and self.random.random() < _SYNONYM_SHARE:
            return label, self.random.choice(synonyms)
        return variant(label, around) if self.random.random() < 0.6 else (label, label)

    def _synonyms(self, entity: int) -> list[_CopiedName]:
        names, rows = self.ontology.names, self.ontology.names.rows_of(entity)
        columns = names.text, names.scope, names.language, names.marks
        listed = map(_CopiedName, *(column[rows].tolist() for column in columns))
        is_english = lambda name: name.language.partition("-")[0] in ("", "en")  # noqa: E731
        return [n._replace(language="") for n in listed if n.scope > Scope.LABEL and is_english(n)][
            :_MOST_SYNONYMS
        ]

    def _copy_of(self, entity: int, side: int, label: str) -> _CopiedEntity:
        others = [_CopiedName(self.labels[entity], Scope.EXACT), *self._synonyms(entity)]
        kept = [
            n for n in others if n.text != label and self.random.random() < self.synonyms_kept[side]
        ]
        return _CopiedEntity([_CopiedName(label), *kept], self.ontology.kinds[entity])

    def _strangers(self) -> Iterator[tuple[_CopiedEntity, _CopiedEntity]]:
        """Yield a few pairs of entities that are not the same, most of them without a partner."""
        same = set(self.same)
        lone = (
            [e for e in copy if e not in same or self.random.random() < 0.2] for copy in self.sides
        )
        sources, targets = lone
        for source, target in zip(sources, self.random.sample(targets, len(targets)), strict=False):
            if source != target and self.random.random() < 3 * _COINCIDENCE_SHARE:
                yield self.sides[0][source], self.sides[1][target]

    def _partners(self, share: float) -> Iterator[tuple[int, _CopiedEntity, _CopiedEntity]]:
        for entity in self.same:
            if self.random.random() < share:
                yield entity, self.sides[0][entity], self.sides[1][entity]

    def _identifiers(self) -> None:
        """Give partners one identifier, which may be all they share, and strangers one code."""
        for entity, one, other in self._partners(self.random.choice([0.1, 0.4])):
            one.xrefs = other.xrefs = [f"ID:{entity + 10000}"]
            if self.random.random() < 0.4:
                other.names = [_CopiedName(self.random.choice(["", f"{entity:x}zq"]))]
        for number, (one, other) in enumerate(self._strangers()):
            one.xrefs, other.xrefs = ([*e.xrefs, f"CODE:{number // 2}"] for e in (one, other))

    def _languages(self) -> None:
        """Add a second language, in which strangers can have one name, and tags that differ."""
        for copy in self.sides:
            for made in copy.values():
                made.names = [name._replace(language="en") for name in made.names]
                if self.random.random() < 0.5:
                    made.names.append(_CopiedName(made.names[0].text[::-1], language="xx"))
        for _, _, other in self._partners(_COINCIDENCE_SHARE):
            other.names = [other.names[0]._replace(language="yy")]
        for one, other in self._strangers():
            other.names.append(_CopiedName(one.names[0].text, language="xx"))
            if self.random.random() < 0.5:
                one.names.append(other.names[-1])

    def _other_kinds(self) -> None:
        """Make individuals of some classes, as ontologies that model a thing differently do."""
        for copy in self.sides[1].values():
            if copy.kind == Kind.CLASS and self.random.random() < 0.3:
                copy.kind = Kind.INDIVIDUAL

    def _abbreviations(self) -> None:
        """Give strangers one abbreviation, or one synonym that is marked as ambiguous."""
        for one, other in self._strangers():
            initials = "".join(self.random.choices("ABCDEFGHMPST", k=self.random.randint(2, 4)))
            if self.random.random() < 0.6:
                one.names.append(_CopiedName(initials, Scope.EXACT))
                other.names.append(one.names[-1])
            else:
                other.names.append(
                    _CopiedName(one.names[0].text, Scope.EXACT, marks=NameMark.AMBIGUOUS)
                )

    def _homonyms(self) -> None:
        """Give a stranger another's short name, or only its initial."""
        for one, other in self._strangers():
            name = one.names[0]
            if name.text.isalpha() or one.kind & _PROPERTIES:
                other.names = [name]
            elif self.random.random() < 0.3:
                one.names = [name._replace(text=name.text.split()[-1])]
                other.names = [name._replace(text=name.text.split()[-1][0].upper())]

    def _habit(self) -> None:
        """Begin many of one side's labels with the domain's name, which goes without saying."""
        domain = self.random.choice(list(self.labels.values())).split()[-1][::-1]
        for made in self.sides[0].values():
            if self.random.random() < 0.25:
                made.names[0] = made.names[0]._replace(text=f"{domain} {made.names[0].text}")

    def _years(self) -> None:
        """Make the entities individuals with a year, which alone tells some namesakes apart."""
        if len(self.labels) > _MOST_INDIVIDUALS:
            return
        years = {entity: str(self.random.randint(1850, 2000)) for entity in self.labels}
        for copy, same in zip(self.sides, (years, set(self.same)), strict=True):
            for entity, made in copy.items():
                made.kind = Kind.INDIVIDUAL
                made.year = (
                    years[entity] if entity in same else str(self.random.randint(1850, 2000))
                )
        for one, other in self._strangers():
            other.names = one.names[:1]

    def _ontology(self, side: int) -> Ontology:
        copy, random = self.sides[side], self.random
        entities = np.array(list(copy), dtype=np.intp)
        part = restricted(self.ontology, entities)
        # Two ontologies seldom have one hierarchy, or one wording for their definitions.
        skipped, number = (
            random.choice([0, 0, 0.3, 0.7, 1]),
            dict(zip(copy, range(len(copy)), strict=True)),
        )
        edges = part.edges[Relation.PARENT]
        edges = edges[[random.random() > skipped for _ in edges]]
        for child in np.setdiff1d(np.arange(len(copy)), edges[:, 0]).tolist():
            above = self.parent[int(entities[child])]
            while above is not None and (above not in number or random.random() < skipped / 2):
                above = self.parent[above]
            if above is not None:
                edges = np.vstack([edges, [child, number[above]]])
        defined = np.array([random.random() < 0.4 for _ in copy], bool) & (random.random() < 0.6)
        names = [
            (at, *name)
            for at, made in enumerate(copy.values())
            for name in sorted(made.names, key=lambda n: n.scope)
            if name.text
        ]
        owner, text, scope, language, marks = zip(*names, strict=True) if names else [()] * 5
        xrefs = [(at, xref) for at, made in enumerate(copy.values()) for xref in made.xrefs]
        years = strings([made.year for made in copy.values()])
        dated = int((years != "").sum())
        return replace(
            part,
            iris=strings([f"urn:copy{side}:{entity + 10**8}" for entity in copy]),
            kinds=np.array([made.kind for made in copy.values()], dtype=part.kinds.dtype),
            imported=np.zeros(len(copy), dtype=bool),
            names=Names(
                np.array(owner, np.intp),
                strings(text),
                strings(language),
                np.array(scope, np.intp),
                np.array(marks, np.intp),
            ),
            definitions=_rows_of(part.definitions, defined[part.definitions.owner]),
            comments=_rows_of(part.comments, defined[part.comments.owner]),
            xrefs=Texts(
                np.array([at for at, _ in xrefs], np.intp),
                strings([x for _, x in xrefs]),
                strings([""] * len(xrefs)),
            ),
            values=Statements(
                np.flatnonzero(years != ""),
                years[years != ""],
                strings([""] * dated),
                strings(["urn:year"] * dated),
            ),
            edges={**part.edges, Relation.PARENT: edges, Relation.EQUIVALENT: edges[:0]},
        )


def _as_words(label: str) -> str:
    """Spell an identifier such as "hasPart" as words, so that it can be changed word by word."""
    return (
        label.replace("_", " ")
        if " " in label or "_" in label or not label.isalpha()
        else " ".join(split_words(label))
    )


def _depth_first(ontology: Ontology) -> tuple[list[int], dict[int, int | None]]:
    """Order the named entities so that any run of them is a few whole branches."""
    is_live = (families_of(ontology.kinds) != LEFT_OUT) & ~ontology.deprecated
    live = [
        e for e in np.flatnonzero(is_live).tolist() if any(map(str.isalpha, ontology.labels[e]))
    ]
    edges = np.concatenate(
        [
            ontology.edges[Relation.TYPE],
            ontology.edges[Relation.PARENT],
            ontology.existentials[:0, ::2],
        ]
    )
    chosen, known = dict(ontology.existentials[:, ::2].tolist()) | dict(edges.tolist()), set(live)
    children: defaultdict[int | None, list[int]] = defaultdict(list)
    for entity in live:
        children[chosen.get(entity) if chosen.get(entity) in known else None].append(entity)
    order: list[int] = []
    parent: dict[int, int | None] = {}
    stack: list[tuple[int, int | None]] = [(root, None) for root in children[None]]
    while stack:
        entity, parent[entity] = stack.pop()
        order.append(entity)
        stack += [(child, entity) for child in children[entity]]
    return order, parent


def restricted(ontology: Ontology, entities: Ints) -> Ontology:
    """Return the ontology with only these entities, which are in rising order."""
    number = np.full(len(ontology), -1)
    number[entities] = np.arange(len(entities))

    def cut(value: Any) -> Any:
        if isinstance(value, Texts):
            return _rows_of(replace(value, owner=number[value.owner]), number[value.owner] >= 0)
        if isinstance(value, dict):
            return {key: cut(part) for key, part in value.items()}
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim == 1:
            return value[entities]
        # A restriction is kept for its two ends, even where its property is left behind.
        return number[value[(number[value[:, [0, -1]]] >= 0).all(axis=1)]].clip(min=0)

    parts = {part.name: cut(getattr(ontology, part.name)) for part in fields(ontology)}
    return replace(ontology, **parts)


def _rows_of(texts: Any, kept: np.ndarray) -> Any:
    return replace(texts, **{part.name: getattr(texts, part.name)[kept] for part in fields(texts)})
