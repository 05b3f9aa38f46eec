"""Parts of an ontology, and altered copies of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ontorank.adapters.families import LEFT_OUT, families_of
from ontorank.adapters.numeric.arrays import Bools, Ints, strings
from ontorank.adapters.ontology import Names, Ontology, Relation, Scope, Statements, Texts

NO_PARENT = -1

Table = TypeVar("Table", bound=Texts)


class CopiedName(NamedTuple):
    text: str
    scope: int = Scope.LABEL
    language: str = ""
    marks: int = 0


@dataclass
class CopiedEntity:
    """One entity of a copy, as far as it may differ from the original."""

    names: list[CopiedName]
    kind: int
    xrefs: list[str] = field(default_factory=list)
    year: str = ""
    is_twin: bool = False  # It takes the original's place, but is another thing.


def spanning_forest(ontology: Ontology) -> dict[int, int]:
    """Return one parent of each named entity, depth first, so that any run is a few branches."""
    is_live = (families_of(ontology.kinds) != LEFT_OUT) & ~ontology.deprecated
    live = {
        e for e in np.flatnonzero(is_live).tolist() if any(map(str.isalpha, ontology.labels[e]))
    }
    # Later rows win, so a parent is preferred to a class, and a class to a whole.
    edges = (
        ontology.existentials[:, ::2],
        ontology.edges[Relation.TYPE],
        ontology.edges[Relation.PARENT],
    )
    above = {child: parent for child, parent in np.concatenate(edges).tolist() if parent in live}
    children = defaultdict(list)
    for entity in sorted(live):
        children[above.get(entity, NO_PARENT)].append(entity)
    forest, stack = {}, [(root, NO_PARENT) for root in children[NO_PARENT]]
    while stack:
        entity, forest[entity] = stack.pop()
        stack += [(child, entity) for child in children[entity]]
    return forest


def restricted(ontology: Ontology, entities: Ints) -> Ontology:
    """Return the ontology with only these entities, which are in rising order."""
    number = np.full(len(ontology), -1)
    number[entities] = np.arange(len(entities))

    def cut(value: Any) -> Any:
        if isinstance(value, Texts):
            return rows_kept(replace(value, owner=number[value.owner]), number[value.owner] >= 0)
        if isinstance(value, dict):
            return {key: cut(part) for key, part in value.items()}
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim == 1:
            return value[entities]
        # A restriction is kept for its two ends, even where its property is left behind.
        return number[value[(number[value[:, [0, -1]]] >= 0).all(axis=1)]].clip(min=0)

    return replace(
        ontology, **{part.name: cut(getattr(ontology, part.name)) for part in fields(ontology)}
    )


def rows_kept(texts: Table, kept: Bools) -> Table:
    """Return a table of texts with only some of its rows."""
    return replace(texts, **{part.name: getattr(texts, part.name)[kept] for part in fields(texts)})


def as_ontology(
    original: Ontology, copy: Mapping[int, CopiedEntity], forest: Mapping[int, int], random: Random
) -> Ontology:
    """Give a copy IRIs of its own, and some of the original's edges and definitions.

    Two ontologies seldom have one hierarchy, or one wording for their definitions.
    """
    part, made = restricted(original, np.array(list(copy), dtype=np.intp)), list(copy.values())
    parents = _loosened(part.edges[Relation.PARENT], list(copy), forest, random)
    share_defined, namespace = random.choice([0, 0, 0.4, 0.4, 0.4]), random.getrandbits(32)
    is_defined = np.array([random.random() < share_defined for _ in made], dtype=bool)
    definitions = rows_kept(part.definitions, is_defined[part.definitions.owner])
    # A twin is defined in nearly the original's words, but not word for word.
    texts = zip(definitions.owner.tolist(), definitions.text.tolist(), strict=True)
    reworded = strings([f"A kind of {text}" if made[at].is_twin else text for at, text in texts])
    names = [
        (at, name.text, name.language, name.scope, name.marks)
        for at, entity in enumerate(made)
        for name in sorted(entity.names, key=lambda name: name.scope)
        if name.text
    ]
    return replace(
        part,
        iris=strings([f"urn:copy{namespace}:{entity:09}" for entity in copy]),
        kinds=np.array([entity.kind for entity in made], dtype=part.kinds.dtype),
        imported=np.zeros(len(made), dtype=bool),
        names=_table(Names, names),
        definitions=replace(definitions, text=reworded),
        comments=rows_kept(part.comments, is_defined[part.comments.owner]),
        xrefs=_table(Texts, [(at, xref, "") for at, e in enumerate(made) for xref in e.xrefs]),
        values=_table(
            Statements, [(at, e.year, "", "urn:year") for at, e in enumerate(made) if e.year]
        ),
        edges={**part.edges, Relation.PARENT: parents, Relation.EQUIVALENT: parents[:0]},
    )


def _loosened(edges: Ints, entities: list[int], forest: Mapping[int, int], random: Random) -> Ints:
    """Drop some edges, and hang each entity that is left without a parent under an ancestor."""
    dropped = random.choice([0, 0, 0.3, 0.7, 1])
    kept = [edge for edge in edges.tolist() if random.random() > dropped]
    number = {entity: at for at, entity in enumerate(entities)}
    for child in sorted(set(range(len(entities))) - {child for child, _ in kept}):
        above = forest[entities[child]]
        while above != NO_PARENT and (above not in number or random.random() < dropped / 2):
            above = forest[above]
        if above != NO_PARENT:
            kept.append([child, number[above]])
    return np.array(kept, dtype=np.intp).reshape(-1, 2)


def _table(kind: type[Table], rows: Sequence[tuple[Any, ...]]) -> Table:
    columns: dict[str, Any] = {}
    for at, part in enumerate(fields(kind)):
        values = [row[at] for row in rows]
        columns[part.name] = (
            strings(values) if part.type == "Strings" else np.array(values, np.intp)
        )
    return kind(**columns)
