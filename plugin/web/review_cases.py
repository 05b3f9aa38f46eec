"""What the review's page shows of a pair, and its search for entities."""

from functools import cached_property
from typing import Any

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.lookup import fold
from ontorank.adapters.numeric.arrays import Ints, Strings, strings
from ontorank.adapters.ontology import Kind, Relation, local_name
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.explanation import Entity, best_pair, explanations
from ontorank.alignment.review.statements import Pair

_MOST_OTHERS = 4
_MOST_LISTED = 60
_MOST_FOUND = 9


class Cases:
    """Describes the pairs of one alignment task for the page, and searches its entities."""

    def __init__(self, candidates: Candidates) -> None:
        self._task, self._lexicon = candidates.task, candidates.lexicon

    def options(self, ranking: Ranking, pair: Pair) -> list[dict[str, Any]]:
        """Describe a pair, the decided pairs of its entities, and their best other candidates."""
        candidates, decided = ranking.candidates, ranking.decisions.pairs
        rows = np.flatnonzero((candidates.pairs == pair).any(axis=1))
        rows = rows[np.argsort(-ranking.confidence[rows], kind="stable")]
        rows = rows[~ranking.decisions.rule_out(candidates)[rows]]
        rows = rows[~candidates.are_among(np.vstack([decided, pair]))[rows]][:_MOST_OTHERS]
        decided = decided[(decided == pair).any(axis=1)][:_MOST_LISTED]
        others = np.concatenate([decided, candidates.pairs[rows]])
        pairs = list(dict.fromkeys([pair, *map(tuple, others.tolist())]))
        return [
            {"why": why, "source": self._profile(source), "target": self._profile(target)}
            for (source, target), why in zip(
                pairs, explanations(ranking, np.array(pairs)), strict=True
            )
        ]

    def pair_for(self, ranking: Ranking, source: int) -> Pair:
        """Pair an entity with its partner or best candidate, or else the nearest label."""
        if pair := best_pair(ranking, source):
            return pair
        if nearest := self.search(self._task.labels[source], source, least=0):
            return source, nearest[0]
        raise OntorankError("the target has nothing of this kind")

    def search(self, text: str, beside: int | None, least: int = 60) -> list[int]:
        """Find source entities by name or, given one as `beside`, its possible partners."""
        from rapidfuzz import fuzz, process

        task = self._task
        is_offered = task.is_wanted & (task.in_target == (beside is not None))
        if beside is None:
            is_offered &= np.isin(task.family, task.family[task.is_matchable & task.in_target])
        else:
            is_offered &= task.family == task.family[beside]
        names, owners = self._names
        rows = np.flatnonzero(is_offered[owners])
        typed = _folded(local_name(text) if "://" in text else text)
        scores = process.cdist([typed], names[rows], scorer=fuzz.ratio)[0]
        # Names that hold all the typed words come first, then those that are merely near.
        has_words = np.ones(len(rows), dtype=bool)
        for word in typed.split():
            has_words[has_words] = [word in name for name in names[rows[has_words]]]
        scores += 100 * has_words
        best = np.argsort(-scores, kind="stable")[: 10 * _MOST_FOUND]
        return list(dict.fromkeys(owners[rows[best[scores[best] >= least]]].tolist()))[:_MOST_FOUND]

    @cached_property
    def _names(self) -> tuple[Strings, Ints]:
        texts = [*self._lexicon.text, *map(local_name, self._task.iris)]
        owners = np.concatenate([self._lexicon.owner, np.arange(self._task.size)])
        return strings(list(map(_folded, texts))), owners

    def _profile(self, number: int) -> dict[str, Any]:
        task = self._task
        side, first = (
            (task.target, task.first_target) if task.in_target[number] else (task.source, 0)
        )
        entity = number - first

        def listed(title: str, numbers: Ints) -> dict[str, Any]:
            shown = [Entity.of(task, other + first) for other in numbers[:_MOST_LISTED]]
            return {"title": title, "entities": shown, "more": len(numbers) - len(shown)}

        def ends(*relations: Relation, start: int = 0) -> Ints:
            edges = np.concatenate([side.edges[relation] for relation in relations])
            return edges[edges[:, start] == entity, 1 - start]

        stated = np.concatenate([side.existentials, side.assertions])
        stated = stated[stated[:, 0] == entity]
        others = [
            listed("Domain", ends(Relation.DOMAIN, Relation.DOMAIN_MEMBER)),
            listed("Range", ends(Relation.RANGE, Relation.RANGE_MEMBER)),
            *(
                listed(side.labels[along], stated[stated[:, 1] == along, 2])
                for along in np.unique(stated[:, 1])[:_MOST_LISTED].tolist()
            ),
        ]
        names = dict.fromkeys(side.names.of(entity))
        kinds = (str(kind.name) for kind in Kind(int(side.kinds[entity])))
        return {
            "kind": ", ".join(kinds).lower().replace("_", " "),
            "synonyms": [name for name in names if name != side.labels[entity]],
            "definitions": side.definitions.of(entity) or side.comments.of(entity),
            "parents": listed("Parents", ends(Relation.PARENT, Relation.TYPE)),
            "children": listed("Children", ends(Relation.PARENT, Relation.TYPE, start=1)),
            "others": [other for other in others if other["entities"]],
        }


def _folded(name: str) -> str:
    """Fold a name so that GO:0000001 equals the end of its IRI."""
    return fold(name.replace(":", " "))
