"""The triples that ontorank wrote are left out, so that a rerun sees what the first run saw."""

import numpy as np

from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, MANUAL_CURATION, SSSOM, VERDICT
from ontorank.adapters.iris.vocabulary import ONTORANK, OWL, TYPE
from ontorank.adapters.numeric.arrays import Ints, distinct, pair_keys, strings
from ontorank.adapters.readers.interpret.axioms import both_ways, follow
from ontorank.adapters.readers.interpret.triples import Triples, is_among

_LOGICAL = (OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs")


def drop_own_triples(triples: Triples) -> None:
    """Remove each triple that ontorank wrote, unless a person accepted it."""
    job = ONTORANK + "job"
    axioms = np.concatenate([triples.pairs(job)[:, 0], triples.texts(job).owner])
    if not len(axioms):
        return
    sources, properties, targets = (
        triples.pairs(f"{OWL}annotated{part}") for part in ("Source", "Property", "Target")
    )
    justified = triples.pairs(SSSOM + JUSTIFICATION)
    is_curated = justified[:, 1] == triples.numbers.get(MANUAL_CURATION, -1)
    accepted = np.concatenate([justified[is_curated, 0], triples.texts(VERDICT).owner])
    properties = properties[is_among(properties[:, 0], axioms[~is_among(axioms, accepted)])]
    nodes = strings(list(triples.numbers))
    equated = []
    for node in distinct(properties[:, 1]):
        predicate = nodes[node]
        chosen = sources[is_among(sources[:, 0], properties[properties[:, 1] == node, 0])]
        written = follow(chosen[:, ::-1], targets)
        if predicate in _LOGICAL:  # an editor may save an equivalence the other way round
            equated.append(written)
            written = both_ways(written)
        stated = triples.pairs(predicate)
        triples.links[predicate] = [stated[~is_among(pair_keys(*stated.T), pair_keys(*written.T))]]
    if equated:
        _drop_declarations(triples, np.concatenate(equated), axioms)


def _drop_declarations(triples: Triples, equated: Ints, axioms: Ints) -> None:
    """Remove the bare declaration that was written for the foreign end of each equivalence."""
    mentions = np.zeros(len(triples.numbers), dtype=np.int64)
    for predicate in triples.links:
        pairs = triples.pairs(predicate)
        np.add.at(mentions, pairs[~is_among(pairs[:, 0], axioms)], 1)
    mentions[triples.texts(*triples.literals).owner] += 1
    is_bare = mentions[equated] <= 1
    foreign = np.where(is_bare[:, 1], equated[:, 1], equated[:, 0])[is_bare.any(axis=1)]
    types = triples.pairs(TYPE)
    triples.links[TYPE] = [types[~is_among(types[:, 0], foreign)]]
