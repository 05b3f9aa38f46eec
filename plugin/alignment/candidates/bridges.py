"""Entities that a shared identifier, a third ontology or their relations show to be the same."""

from collections.abc import Iterator

import numpy as np

from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.numeric.arrays import Ints, join, numbered, pair_keys
from ontorank.adapters.ontology import Ontology, Relation, Scope
from ontorank.alignment.candidates.proposals import equal_names, unambiguous
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.task import INDIVIDUALS, NO_PAIRS, Task

_MOST_PAIRS_PER_BRIDGE = 4
# These name a publication or a person that an entity cites, not the entity.
_CITATIONS = (
    "pmid:",
    "pmc:",
    "pmcid:",
    "doi:",
    "https://doi.org/",
    "isbn",
    "issn",
    "orcid:",
    "goc:",
)


def shared_identifiers(task: Task) -> Ints:
    """Rows of pairs that have one cross-reference, or one of which refers to the other.

    An identifier that several entities of a side carry names a topic, not an entity.
    """
    stated = task.edges(Relation.EQUIVALENT)
    stated = stated[np.isin(stated[:, 1], task.shared)]
    citing = np.concatenate([stated[:, 0], task.numbers(lambda side: side.xrefs.owner)])
    if not len(citing):
        return NO_PAIRS
    cited = np.concatenate([task.iris[stated[:, 1]], task.joined(lambda side: side.xrefs.text)])
    owners = np.concatenate([np.arange(task.size), citing])
    identifiers, keys = numbered([contract_iri(text).lower() for text in [*task.iris, *cited]])
    is_usable = task.is_matchable[owners]
    is_usable &= np.array([not text.startswith(_CITATIONS) for text in identifiers])[keys]
    keys = keys.astype(np.int64) * 8 + task.family[owners]
    sources = np.flatnonzero(is_usable & ~task.in_target[owners])
    targets = np.flatnonzero(is_usable & task.in_target[owners])
    left, right = join(keys[sources], keys[targets], 1)
    return unambiguous(owners[sources[left]], owners[targets[right]])


def through_assertions(task: Task, known: Ints) -> Ints:
    """Rows of individuals that are the one value, or the one subject, of a known pair's property.

    The same joint has one child link in each robot, whatever the two call it.
    """
    thing_of = np.arange(task.size)
    thing_of[known[:, 1]] = known[:, 0]
    subjects, properties, objects = task.numbers(lambda side: side.assertions).T
    found = []
    for given, sought in ((subjects, objects), (objects, subjects)):
        keys = pair_keys(thing_of[given], thing_of[properties])
        sources, targets = ~task.in_target[given], task.in_target[given]
        left, right = join(keys[sources], keys[targets], 1)
        found.append(np.column_stack([sought[sources][left], sought[targets][right]]))
    pairs = np.concatenate(found)
    is_free = task.is_matchable & (task.family == INDIVIDUALS)
    is_free[known] = False
    return unambiguous(*pairs[is_free[pairs].all(axis=1)].T)


def through_background(task: Task, background: Ontology) -> Ints:
    """Rows of pairs that are both the same entity of the background, by name or by identifier."""
    sources, source_bridges = _in_background(task.source, background)
    targets, target_bridges = _in_background(task.target, background)
    left, right = join(source_bridges, target_bridges, _MOST_PAIRS_PER_BRIDGE)
    pairs = np.column_stack([sources[left], targets[right] + task.first_target])
    return pairs[task.is_matchable[pairs].all(axis=1)]


def _in_background(ontology: Ontology, background: Ontology) -> tuple[Ints, Ints]:
    task = Task(ontology, background, match_imports=True)
    pairs = np.unique(np.concatenate(list(_sure_pairs(task))), axis=0)
    return pairs[:, 0], pairs[:, 1] - task.first_target


def _sure_pairs(task: Task) -> Iterator[Ints]:
    lexicon = Lexicon(task)
    names = np.column_stack(equal_names(lexicon)[:2])
    yield lexicon.owner[names[(lexicon.scope[names] <= Scope.EXACT).all(axis=1)]]
    yield shared_identifiers(task)
    yield task.shared
