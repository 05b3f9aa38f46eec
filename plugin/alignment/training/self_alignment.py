"""Alignment tasks with a known answer, made from any one ontology.

A part of the ontology is copied twice. Each copy lacks some entities, and one copy renames some.
The wrong candidates are then the hard ones: siblings, parents, and twins that differ in one mark.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import (
    Kind,
    NameMark,
    Ontology,
    Relation,
    Scope,
)
from ontorank.adapters.text.tokens import split_words
from ontorank.alignment.task import Task
from ontorank.alignment.training.copies import (
    CopiedEntity,
    CopiedName,
    as_ontology,
    spanning_forest,
)
from ontorank.alignment.training.renaming import Surroundings, marked_twin, twin, variant

SIZES = (12, 12, 25, 25, 25, 60, 60, 150, 400, 1000, 2500)
"""The numbers of entities in a round of tasks. Users bring small ontologies as well as large."""

_DERIVED_SHARE = 0.12  # of the tasks
_MOST_SYNONYMS = 6
_MOST_INDIVIDUALS = 500
_PROPERTIES = Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY
_SYNONYM_SHARE = 0.8  # of the renamings, where the entity has a synonym
_COINCIDENCE_SHARE = 0.18  # of the entities without a partner, in a task with that coincidence


def self_alignments(
    ontology: Ontology, sizes: Sequence[int] = SIZES, seed: int = 0
) -> Iterator[tuple[Task, Ints]]:
    """Yield a task of about each size, with the rows of (source, target) that are right."""
    forest = spanning_forest(ontology)
    order = list(forest)
    signatures = np.concatenate([ontology.edges[Relation.DOMAIN], ontology.edges[Relation.RANGE]])
    for number, size in enumerate(sizes if order else ()):
        random = Random(f"{seed + number} {len(order)}")
        start = random.randrange(max(len(order) - size, 0) + 1)
        part = set(order[start : start + size])
        # The branches need their ancestors, and properties their domains and ranges.
        for needed in [
            order[start],
            *signatures[np.isin(signatures[:, 0], list(part)), 1].tolist(),
        ]:
            while needed in forest:
                part.add(needed)
                needed = forest[needed]
        yield _Copies(ontology, sorted(part), forest, random).task()


class _Copies:
    """Two copies of some entities. How far they drift apart is drawn anew for each task."""

    def __init__(
        self, ontology: Ontology, part: list[int], forest: dict[int, int], random: Random
    ) -> None:
        self.ontology, self.forest, self.random = ontology, forest, random
        self.labels = {entity: _as_words(ontology.labels[entity]) for entity in part}
        self.sides: tuple[dict[int, CopiedEntity], dict[int, CopiedEntity]] = {}, {}
        self.same: list[int] = []
        renamed = random.choice([0, 0, 0.03, 0.15, 0.4, 0.6, 0.8])
        twinned = random.choice([0.04, 0.1, 0.3] if renamed < 0.1 else [0.04, 0.1])
        marked = random.choice([0, 0.15, 0.3])
        missing = [random.choice([0.05, 0.2, 0.35, 0.5]) for _ in self.sides]
        if random.random() < 0.25:  # Ontologies of one field often have little in common.
            missing = [0.7, 0.7]
        self.synonyms_kept = [random.choice([0, 0, 0.4, 1]) for _ in self.sides]
        labels, parents = list(self.labels.values()), set(map(forest.get, part))
        # One side may name the cells, parts or diseases of all that the other side names.
        head = random.choice(labels).split()[-1]
        derived = random.choice([0.3, 0.7, 0.97]) if random.random() < _DERIVED_SHARE else 0
        for entity, label in self.labels.items():
            around = Surroundings(random, self.labels.get(forest[entity], ""), labels)
            # Inner classes are what two ontologies most often have in common.
            exposure = 0.5 + min(missing) / 2 if entity in parents else 1
            sides = [side for side in (0, 1) if random.random() > exposure * missing[side]]
            is_derived = head not in label and random.random() < derived
            draw = random.random() / exposure
            if len(sides) == 2 and (is_derived or draw < twinned + marked):
                change = twin if draw < twinned else marked_twin
                twins = (label, f"{label} {head}") if is_derived else change(label, around)
                for copy, name in zip(self.sides, twins, strict=True):
                    copy[entity] = CopiedEntity([CopiedName(name)], ontology.kinds[entity])
                self.sides[1][entity].is_twin = True
                continue
            names = (label, label)
            if random.random() < renamed:
                names = self._two_names(entity, around)
            for side in sides:
                self.sides[side][entity] = self._copy_of(entity, side, names[side])
            self.same += [entity] * (len(sides) == 2)
        additions = self._identifiers, self._languages, self._other_kinds, self._abbreviations
        for addition in (*additions, self._homonyms, self._years):
            if random.random() < 0.2:
                addition()

    def task(self) -> tuple[Task, Ints]:
        one, other = (as_ontology(self.ontology, c, self.forest, self.random) for c in self.sides)
        task = Task(one, other)
        source, target = (np.searchsorted(list(copy), self.same) for copy in self.sides)
        return task, np.column_stack([source, target + task.first_target]).astype(np.intp)

    def _two_names(self, entity: int, around: Surroundings) -> tuple[str, str]:
        label = self.labels[entity]
        synonyms = [
            name.text
            for name in self._synonyms(entity)
            if name.scope == Scope.EXACT and not name.marks and not name.text.isupper()
        ]
        if synonyms and self.random.random() < _SYNONYM_SHARE:
            return label, self.random.choice(synonyms)
        return variant(label, around) if self.random.random() < 0.6 else (label, label)

    def _synonyms(self, entity: int) -> list[CopiedName]:
        names, rows = self.ontology.names, self.ontology.names.rows_of(entity)
        return [
            CopiedName(names.text[row], names.scope[row], marks=names.marks[row])
            for row in range(rows.start, rows.stop)
            if names.scope[row] > Scope.LABEL
            and names.language[row].partition("-")[0] in ("", "en")
        ][:_MOST_SYNONYMS]

    def _copy_of(self, entity: int, side: int, label: str) -> CopiedEntity:
        others = [CopiedName(self.labels[entity], Scope.EXACT), *self._synonyms(entity)]
        kept = [
            n for n in others if n.text != label and self.random.random() < self.synonyms_kept[side]
        ]
        return CopiedEntity([CopiedName(label), *kept], self.ontology.kinds[entity])

    def _strangers(self) -> Iterator[tuple[CopiedEntity, CopiedEntity]]:
        """Yield a few pairs of entities that are not the same, most of them without a partner."""
        same = set(self.same)
        lone = (
            [e for e in copy if e not in same or self.random.random() < 0.2] for copy in self.sides
        )
        sources, targets = lone
        for source, target in zip(sources, self.random.sample(targets, len(targets)), strict=False):
            if source != target and self.random.random() < _COINCIDENCE_SHARE:
                yield self.sides[0][source], self.sides[1][target]

    def _partners(self, share: float) -> Iterator[tuple[int, CopiedEntity, CopiedEntity]]:
        for entity in self.same:
            if self.random.random() < share:
                yield entity, self.sides[0][entity], self.sides[1][entity]

    def _identifiers(self) -> None:
        """Give partners one identifier, which may be all they share, and strangers one code."""
        for entity, one, other in self._partners(self.random.choice([0.1, 0.4])):
            one.xrefs = other.xrefs = [f"ID:{entity + 10000}"]
            if self.random.random() < 0.4:
                other.names = [CopiedName(self.random.choice(["", f"{entity:x}zq"]))]
        for number, (one, other) in enumerate(self._strangers()):
            one.xrefs, other.xrefs = ([*e.xrefs, f"CODE:{number // 2}"] for e in (one, other))

    def _languages(self) -> None:
        """Add a second language, in which strangers can have one name, and tags that differ."""
        for copy in self.sides:
            for made in copy.values():
                made.names = [name._replace(language="en") for name in made.names]
                if self.random.random() < 0.5:
                    made.names.append(CopiedName(made.names[0].text[::-1], language="xx"))
        for entity in sorted((self.sides[0].keys() & self.sides[1].keys()) - set(self.same)):
            first, second = (copy[entity].names for copy in self.sides)
            if self.random.random() < 0.5:  # The second language does not tell these twins apart.
                first[1:] = second[1:] = [CopiedName(first[0].text[::-1], language="xx")]
        for _, _, other in self._partners(_COINCIDENCE_SHARE / 3):
            other.names = [other.names[0]._replace(language="yy")]
        for one, other in self._strangers():
            other.names.append(CopiedName(one.names[0].text, language="xx"))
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
                one.names.append(CopiedName(initials, Scope.EXACT))
                other.names.append(one.names[-1])
            else:
                other.names.append(
                    CopiedName(one.names[0].text, Scope.EXACT, marks=NameMark.AMBIGUOUS)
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


def _as_words(label: str) -> str:
    """Spell an identifier such as "hasPart" as words, so that it can be changed word by word."""
    return " ".join(split_words(label)) if label.isalpha() else label.replace("_", " ")
