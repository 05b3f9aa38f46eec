"""Pairs of names that are worth comparing, found without looking at all pairs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.numeric.arrays import (
    Bools,
    Ints,
    distinct_pairs,
    join,
    numbered,
    place_in_run,
)
from ontorank.adapters.numeric.retrieval import nearest
from ontorank.adapters.numeric.sparse import (
    from_largest,
    heaviest,
    row_entries,
    unit_rows,
    weigh_columns,
)
from ontorank.adapters.ontology import Scope
from ontorank.alignment.names.analysis import NameAnalysis
from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.sequences import NameSequences, random_keys

_MOST_PAIRS_PER_NAME = 400
_LINKED_WORD_SHARE = 0.8
# A common word gains links with every synonym, so widening names by all would be quadratic.
_MOST_LINKS = 20
_LEAST_COSINE = 0.35
_FEW_NAMES = 2000
_LONGEST_WORDNET_PHRASE = 3
# A sixth of retrieval's usual effort moves F1 by about 0.001 on Anatomy, FMA-NCI and GO.
nearest_sparse = partial(nearest, budget=500, spare=2)


def same_words(names: NameSequences) -> Ints:
    """Return rows of a source's and a target's name that have the same words, in any order."""
    rows = np.flatnonzero(names.is_matchable)
    pairs = rows[_join_sides(names.lexicon, rows, names.bag_keys[rows])]
    return pairs[names.are_comparable(*pairs.T)]


def anchors(names: NameSequences, pairs: Ints) -> tuple[Ints, Bools]:
    """Return the pairs of entities whose equal names leave no doubt, and who needs no search.

    Only labels that are written alike spare their entities the search for other candidates.
    """
    lexicon, task = names.lexicon, names.lexicon.task
    is_weak = lexicon.is_abbreviation | lexicon.is_doubtful | lexicon.is_trimmed
    is_sure = np.equal(*names.sequence_keys[pairs.T]) & ~np.logical_or(*is_weak[pairs.T])
    pairs = pairs[is_sure & ~lexicon.differ_in_case(*pairs.T) & ~lexicon.are_foreign(*pairs.T)]
    owners = lexicon.owner[pairs]
    are_labels = np.maximum(*lexicon.scope[pairs.T]) == Scope.LABEL
    are_labels &= np.equal(*task.family[owners.T])
    found = [unambiguous(owners[are_labels & np.equal(*names.written_keys[pairs.T])])]
    is_settled = np.bincount(found[0].ravel(), minlength=task.size) > 0
    is_taken = is_settled.copy()
    for kept in (are_labels, np.ones(len(pairs), dtype=bool)):
        found.append(unambiguous(owners[kept & ~np.logical_or(*is_taken[owners.T])]))
        is_taken[found[-1]] = True
    return np.concatenate(found), is_settled


def unambiguous(pairs: Ints) -> Ints:
    """Return the distinct pairs whose two entities are in no other pair."""
    pairs = np.column_stack(distinct_pairs(*pairs.T))
    return pairs[(np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)]


def namesakes_by_parent(names: NameSequences, same: Ints) -> Ints:
    """Pair the names that many entities share, where their parents are among the `same`."""
    lexicon, task = names.lexicon, names.lexicon.task
    rows = np.flatnonzero(names.is_matchable & (names.namesakes > 0))
    thing_of = task.merged_numbers(same)
    owners, above = lexicon.owner[rows], task.above
    which, places = row_entries(above, owners)
    keys = names.bag_keys[rows[which]] + random_keys(task.size, 2)[thing_of[above.indices[places]]]
    return rows[which][_join_sides(lexicon, rows[which], keys)]


def near_names(
    analysis: NameAnalysis, is_open: Bools, count: int, everyone: bool
) -> Iterator[Ints]:
    """For each name of an open entity, find the other side's names that share the most words.

    The side with fewer open names asks first. If the other has twice as many, only the entities
    that were found ask back, for their rivals, unless `everyone` is to have candidates.
    """
    names, owner = analysis.names, analysis.lexicon.owner
    vectors = unit_rows(weigh_columns(names.bags, analysis.vocabulary.weights))
    itself = eye_array(len(names.words), dtype=np.float32, format="csr")
    widening = itself + _LINKED_WORD_SHARE * heaviest(analysis.links.strengths, _MOST_LINKS)
    is_found, asked = np.zeros(len(is_open), dtype=bool), np.zeros(len(is_open), dtype=np.intp)
    for asking, offered in sorted(both_ways(names, is_open), key=lambda sides: len(sides[0])):
        opposite = asked[owner[offered]].max()
        if opposite and len(asking) > 2 * opposite + _FEW_NAMES and not everyone:
            asking = asking[is_found[owner[asking]]]
        rows, columns, cosines = nearest_sparse(vectors[asking] @ widening, vectors[offered], count)
        near = cosines > _LEAST_COSINE
        asked[owner[asking]], is_found[owner[offered[columns[near]]]] = len(asking), True
        yield in_order(asking[rows[near]], offered[columns[near]])


def both_ways(names: NameSequences, is_open: Bools) -> Iterator[tuple[Ints, Ints]]:
    """Yield the names of one side's open entities with the other side's names that may match."""
    lexicon = names.lexicon
    is_property = lexicon.task.is_property[lexicon.owner]
    for alike in (names.is_matchable & is_property, names.is_matchable & ~is_property):
        for side in (~lexicon.in_target, lexicon.in_target):
            asking = np.flatnonzero(alike & side & is_open[lexicon.owner])
            offered = np.flatnonzero(alike & ~side)
            if len(asking) and len(offered):
                yield asking, offered


def in_order(one: Ints, other: Ints) -> Ints:
    """Return rows of pairs with the source first, whose numbers are the lower ones."""
    return np.column_stack([np.minimum(one, other), np.maximum(one, other)])


def wordnet_synonyms(analysis: NameAnalysis, is_open: Bools) -> csr_array:
    """Return names by names, with 1 where two share their commonest sense and less for others."""
    names, lexicon = analysis.names, analysis.lexicon
    is_short = (
        is_open[lexicon.owner] & (names.lengths > 0) & (names.lengths <= _LONGEST_WORDNET_PHRASE)
    )
    rows = np.flatnonzero(is_short & (names.bags @ (analysis.vocabulary.wordnet_entries < 0) == 0))
    texts, text_of = numbered(lexicon.text[rows].tolist())
    which, senses = wordnet().senses.of(wordnet().find(texts)[text_of])
    rows, rank = rows[which], place_in_run(which)
    places = _join_sides(lexicon, rows, senses.astype(np.int64) * 2)
    closeness = 1 / (1 + rank[places].sum(axis=1) / 4)
    return from_largest(rows[places[:, 0]], rows[places[:, 1]], (len(lexicon),) * 2, closeness)


def _join_sides(lexicon: Lexicon, rows: Ints, keys: Ints) -> Ints:
    """Return rows of the places in `rows` of a source's and a target's name with one key.

    A key that very many names share is left out.
    """
    keys = keys + lexicon.task.is_property[lexicon.owner[rows]]
    sources = np.flatnonzero(~lexicon.in_target[rows])
    targets = np.flatnonzero(lexicon.in_target[rows])
    left, right = join(keys[sources], keys[targets], _MOST_PAIRS_PER_NAME)
    return np.column_stack([sources[left], targets[right]])
