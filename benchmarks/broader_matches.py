"""Tasks whose broader matches are known, made by taking mapped classes out of real tasks.

Each task is aligned by a model that never saw its field. `--shipped` skips that training, for a
quick check that gives no figure to publish.
"""

import sys
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import ontorank
from benchmarks.harness import print_table
from benchmarks.tracks import case, field_of, model_without, tasks_of
from ontorank.adapters.links import Predicate
from ontorank.adapters.ontology import Relation
from ontorank.alignment.task import CLASSES, Task
from ontorank.alignment.training.copies import restricted

TASKS = (
    "anatomy/mouse-human",
    "life/zfa_cl",
    "life/zfa_ehdaa2",
    "mse/mi-matonto",
    "fields/gsq-cgi-commodities",
    "fields/rice-to",
    "fields/dbpedia-schema",
)
UNSEEN_TASKS = (*tasks_of("largebio"), *tasks_of("dh"), "life/zfa_uberon", "fields/yago-wikidata")
"""These were not looked at while the rules were written."""

_REMOVED_SHARE = 0.3


class Place(NamedTuple):
    """The classes that remain above a removed one, and so above its partner."""

    closest: set[int]
    above: set[int]


def thinned(name: str, side: int) -> tuple[Task, dict[int, Place]]:
    """Remove some mapped classes from one side, and say where their partners then belong.

    A removed class's children move up to its parents.
    """
    whole, right = case(name, None).task, case(name, None).right
    right = right[(whole.family[right] == CLASSES).all(axis=1)]
    right = right[np.random.default_rng(0).random(len(right)) < _REMOVED_SHARE]
    removed = set(right[:, side].tolist())
    parents: dict[int, set[int]] = {entity: set() for entity in range(whole.size)}
    for child, parent in whole.edges(Relation.PARENT).tolist():
        parents[child].add(parent)

    def remaining_above(entity: int, only_closest: bool) -> set[int]:
        seen, waiting = set(), [entity]
        while waiting:
            new = parents[waiting.pop()] - seen
            seen |= new
            waiting += new & removed if only_closest else new
        return seen - removed

    kept = np.setdiff1d(np.arange(whole.size), right[:, side])
    number = {entity: at for at, entity in enumerate(kept.tolist())}
    sides, offset = [whole.source, whole.target], side * whole.first_target
    own = kept[whole.in_target[kept] == side]
    edges = [(child, up) for child in own.tolist() for up in remaining_above(child, True)]
    part = restricted(sides[side], own - offset)
    moved_up = np.searchsorted(own, np.array(edges, np.intp).reshape(-1, 2))
    sides[side] = replace(part, edges={**part.edges, Relation.PARENT: moved_up})
    places = {
        number[pair[1 - side]]: Place(
            *({number[up] for up in remaining_above(pair[side], only)} for only in (True, False))
        )
        for pair in right.tolist()
    }
    return Task(*sides), places


def judged_rows(name: str, side: int) -> list[tuple[float, bool, bool]]:
    """Return each broader match of a known class: its score, if it holds, and if it is closest."""
    task, places = thinned(name, side)
    model = None if "--shipped" in sys.argv else model_without(field_of(name))
    links = ontorank.align(task.source, task.target, subsumptions=True, model=model)
    pairs = np.column_stack([links.subject_index, links.object_index + task.first_target])
    # The classes that lost their partner are on the other side.
    rows = links.predicates == (Predicate.BROAD_MATCH if side else Predicate.NARROW_MATCH)
    upward = pairs[rows] if side else pairs[rows, ::-1]
    return [
        (score, broad in places[narrow].above, broad in places[narrow].closest)
        for (narrow, broad), score in zip(upward.tolist(), links.scores[rows], strict=True)
        if narrow in places and places[narrow].above
    ]


def _table_rows(title: str, names: tuple[str, ...]) -> list[tuple[object, ...]]:
    rows = np.array([row for name in names for side in (0, 1) for row in judged_rows(name, side)])
    bands = {"all": (0, 1), "under 0.7": (0, 0.7), "0.7 to 0.9": (0.7, 0.9), "0.9 up": (0.9, 1)}
    parts = {
        band: rows[(low <= rows[:, 0]) & (rows[:, 0] < high)] for band, (low, high) in bands.items()
    }
    return [(title, band, len(part), *part.mean(axis=0)) for band, part in parts.items()]


if __name__ == "__main__":
    warnings.simplefilter("ignore", ontorank.OntorankWarning)
    print_table(
        ["Tasks", "Score", "Rows", "Mean score", "Broader", "Closest"],
        _table_rows("development", TASKS) + _table_rows("unseen", UNSEEN_TASKS),
    )
