"""Evidence apart from their names that two entities are the same, and how far it can be trusted."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontorank.adapters.iris.prefixes import contract_iri
from ontorank.adapters.iris.vocabulary import OBO
from ontorank.adapters.numeric.arrays import Floats, Ints, distinct_pairs, join, numbered, pair_keys
from ontorank.adapters.ontology import Ontology, Relation, Scope
from ontorank.alignment.candidates.proposals import in_order, same_words, unambiguous
from ontorank.alignment.features.graph import Matches
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import INDIVIDUALS, NO_PAIRS, Task

_NEARLY_SURE = 0.95
_MOST_PAIRS_PER_BRIDGE = 4
_SHORTEST_DEFINITION = 25  # characters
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
# A long serial number or an address names one thing. A short code often names a category.
_SPECIFIC = re.compile(r"^https?:|(?!(\d)\1+$)(?<!\d)\d{5}")
_SCHEME = re.compile(r".*[/#]|[^:]*")


class Bridge(NamedTuple):
    """Rows of (source, target), and the chance for each that this evidence is right."""

    pairs: Ints
    trust: Floats


NO_BRIDGE = Bridge(NO_PAIRS, np.zeros(0))


def shared_identifiers(task: Task, anchors: Ints) -> Bridge:
    """Find the pairs that have one cross-reference, or of which one refers to the other.

    An identifier that several entities of a side carry names a topic, not an entity.
    """
    stated = task.edges(Relation.EQUIVALENT)
    stated = stated[np.isin(stated[:, 1], task.shared)]
    citing = np.concatenate([stated[:, 0], task.numbers(lambda side: side.xrefs.owner)])
    if not len(citing):
        return NO_BRIDGE
    cited = np.concatenate([task.iris[stated[:, 1]], task.joined(lambda side: side.xrefs.text)])
    citing, cited = citing[task.is_matchable[citing]], cited[task.is_matchable[citing]]
    distinct, keys = numbered(cited.tolist())
    short = [contract_iri(text) if text.startswith("http") else text for text in distinct]
    identifiers, folded = numbered(map(str.lower, short))
    shared = _Shared.of(task, folded[keys], citing)
    texts = [identifiers[key] for key in shared.keys.tolist()]
    schemes = numbered([_SCHEME.findall(text)[0] for text in texts])[1]
    is_specific = np.array([bool(_SPECIFIC.search(text)) for text in texts], dtype=bool)
    trust = shared.trust(Matches(task, anchors), schemes, prior=0.8 * is_specific, unopposed=0.25)
    trust[[text.startswith(_CITATIONS) for text in texts]] = 0

    iris = [
        text if text.startswith(("http", "urn:")) else OBO + text.replace(":", "_", 1)
        for text in distinct
    ]
    source, target = (
        np.array([side.index.get(iri, -1) for iri in iris], dtype=np.intp)[keys]
        for side in (task.source, task.target)
    )
    named = np.where(task.in_target[citing], source, target + task.first_target * (target >= 0))
    direct = in_order(citing, named)[(named >= 0) & task.is_matchable[named]]
    pairs = np.concatenate([shared.pairs, unambiguous(direct)])
    return _one_to_one(pairs, np.append(trust, np.full(len(pairs) - len(trust), _NEARLY_SURE)))


def shared_definitions(task: Task, anchors: Ints) -> Bridge:
    """Find the pairs that have one definition word for word, as a renamed or borrowed term has."""
    if not len(task.source.definitions) or not len(task.target.definitions):
        return NO_BRIDGE
    owners = task.numbers(lambda side: side.definitions.owner)
    is_kept = task.is_matchable[owners]
    texts, keys = numbered(task.joined(lambda side: side.definitions.text)[is_kept].tolist())
    shared = _Shared.of(task, keys, owners[is_kept])
    # A short text may be a placeholder. One that several entities of a side have is no evidence.
    is_long = np.fromiter(map(len, texts), np.intp, len(texts))[shared.keys] >= _SHORTEST_DEFINITION
    shared = _Shared._make(column[shared.is_single & is_long] for column in shared)
    kinds = np.zeros(len(shared.keys), np.intp)
    return _one_to_one(shared.pairs, shared.trust(Matches(task, anchors), kinds, 0.5, 0.25))


def through_assertions(task: Task, known: Ints) -> Bridge:
    """Find individuals that are the one value, or the one subject, of a known pair's property.

    The same joint has one child link in each robot, whatever the two call it.
    """
    thing_of = task.merged_numbers(known)
    subjects, properties, objects = task.numbers(lambda side: side.assertions).T
    given, sought = np.concatenate([subjects, objects]), np.concatenate([objects, subjects])
    roles = np.concatenate([2 * thing_of[properties], 2 * thing_of[properties] + 1])
    shared = _Shared.of(task, pair_keys(roles, thing_of[given]), sought)
    role = np.unique(shared.keys >> 32, return_inverse=True)[1]
    trust = shared.trust(Matches(task, known), role, prior=0.0, unopposed=0.0)
    is_free = task.is_matchable & (task.family == INDIVIDUALS)
    is_free[known] = False
    return _one_to_one(shared.pairs, trust * is_free[shared.pairs].all(axis=1))


def through_backgrounds(task: Task, backgrounds: Sequence[Ontology]) -> Bridge:
    """Find the pairs that are both one entity of a third ontology, by name or by identifier."""
    found = [NO_PAIRS]
    for background in backgrounds:
        sources, targets = (_in_background(side, background) for side in (task.source, task.target))
        left, right = join(sources[:, 1], targets[:, 1], _MOST_PAIRS_PER_BRIDGE)
        found.append(np.column_stack([sources[left, 0], targets[right, 0] + task.first_target]))
    pairs = np.concatenate(found)
    pairs = pairs[task.is_matchable[pairs].all(axis=1)]
    return Bridge(pairs, np.full(len(pairs), _NEARLY_SURE))


class _Shared(NamedTuple):
    """The keys that both sides use, each with one of its carriers on either side."""

    keys: Ints
    pairs: Ints
    is_single: np.ndarray  # Each side has only that one carrier.

    @classmethod
    def of(cls, task: Task, keys: Ints, carriers: Ints) -> "_Shared":
        values, inverse = np.unique(keys, return_inverse=True)
        numbers, carriers = distinct_pairs(inverse, carriers)
        sides = task.in_target[carriers] * 1
        counts = np.bincount(2 * numbers + sides, minlength=2 * len(values)).reshape(-1, 2)
        pairs = np.zeros((len(values), 2), dtype=np.intp)
        pairs[numbers, sides] = carriers
        kept = counts.all(axis=1)
        return cls(values[kept], pairs[kept], counts[kept].max(axis=1) == 1)

    def trust(self, known: Matches, kinds: Ints, prior: Floats | float, unopposed: float) -> Floats:
        """Judge each key by how the other keys of its kind agree with the `known` matches.

        One that is neither confirmed nor contradicted counts as `unopposed` confirmations.
        """

        def others(flags: np.ndarray) -> Floats:
            return np.bincount(kinds, flags)[kinds] - flags

        confirmed, contradicted = known.hold(*self.pairs.T), known.claim(*self.pairs.T)
        good = others(self.is_single * np.where(confirmed, 1, unopposed * ~contradicted))
        bad = others(2.0 * (contradicted & self.is_single) + ~self.is_single)
        return self.is_single * np.minimum((good + prior) / (good + bad + 1), _NEARLY_SURE)


def _one_to_one(pairs: Ints, trust: Floats) -> Bridge:
    """Drop the pairs whose entities are bridged elsewhere too."""
    pairs, trust = pairs[trust > 0], trust[trust > 0]
    kept = np.isin(pair_keys(*pairs.T), pair_keys(*unambiguous(pairs).T))
    return Bridge(pairs[kept], trust[kept])


def _in_background(ontology: Ontology, background: Ontology) -> Ints:
    task = Task(ontology, background, match_imports=True)
    return np.unique(np.concatenate(list(_sure_pairs(task))), axis=0) - [0, task.first_target]


def _sure_pairs(task: Task) -> Iterator[Ints]:
    lexicon = Lexicon(task)
    names = NameSequences(lexicon)
    pairs = same_words(names)
    is_sure = (lexicon.scope <= Scope.EXACT) & ~lexicon.is_abbreviation & ~lexicon.is_doubtful
    pairs = pairs[(is_sure & ~lexicon.is_trimmed)[pairs].all(axis=1)]
    named = lexicon.owner[pairs[np.equal(*names.sequence_keys[pairs.T])]]
    identified = shared_identifiers(task, unambiguous(named))
    yield from (named, identified.pairs[identified.trust > 0.5], task.shared)
