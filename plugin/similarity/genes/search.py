"""Profiles of terms as queries, such as a patient's phenotypes against all diseases."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import warn
from ontorank.adapters.links import Links
from ontorank.adapters.lookup import some
from ontorank.adapters.numeric.arrays import Ints, Strings, strings
from ontorank.adapters.numeric.measure import Measure, score_pairs
from ontorank.adapters.numeric.neighbours import Scored, TopN
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.numeric.sparse import entry_rows, row_entries
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.tables.matrix import Matrix
from ontorank.comparison.measured import MeasuredComparison
from ontorank.comparison.names import Names, Sets, checked_names, named_sets
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.sets import membership
from ontorank.similarity.terms import TermSpace

_LINKS_AT_ONCE = 2048
_WEAKEST_MATCH = 0.05  # terms that score less share next to nothing but the root


def looked_up_profiles(
    space: TermSpace, aspect: str | None, profile: Names | None, profiles: Sets | None
) -> tuple[list[str], csr_array | None]:
    """Return the names of the profiles, if there are any, and a matrix of them by their terms."""
    finder = space.finder
    if profiles is not None:
        named = named_sets(profiles, finder)
    elif profile is not None:
        named = {"profile": checked_names(profile, finder)}
    else:
        return [], None
    return membership(named, finder, len(space.ontology), space.taxonomy.in_aspect(aspect))


def ranked_for_profiles(
    comparison: MeasuredComparison,
    sets: TermSets,
    terms: Measure,
    names: Names | None,
    top: int | None,
) -> Links:
    """Rank all genes, or the named ones, for each profile, and say which of its terms matched."""
    profiles, items = np.arange(sets.gene_count, sets.terms.shape[0]), comparison.items
    if names is not None:
        items = np.intersect1d(items, comparison.find(names)[0])

    def neighbours(queries: Ints, count: int) -> Scored:
        return TopN(comparison.measure, count).top(queries, items)

    things = comparison.things
    narrowed = replace(comparison, items=items, neighbours=neighbours)
    links = narrowed.top(profiles, things, top, things.ids[profiles].tolist())
    if (alone := np.setdiff1d(profiles, links.subject_index)).size:
        warn(f"no gene or disease is at all like {some(map(repr, things.ids[alone]))}")
    blocks = (links.take(rows) for rows in row_blocks(len(links), _LINKS_AT_ONCE))
    matches = [text for some in blocks for text in _matches(some, sets, terms)]
    return replace(links, details={"matches": strings(matches)})


def profile_matrix(comparison: MeasuredComparison, sets: TermSets, names: Names | None) -> Matrix:
    """Score each profile with all genes, or with the named ones."""
    profiles = np.arange(sets.gene_count, sets.terms.shape[0])
    genes, things = (
        (comparison.items, comparison.things) if names is None else comparison.find(names)
    )
    return comparison.labelled(things, profiles, genes)


def _matches(links: Links, sets: TermSets, measure: Measure) -> list[str]:
    """Describe, for each link, the gene's best match for each of the profile's terms."""
    asked, offered = sets.terms[links.subject_index], sets.terms[links.object_index]
    link_of = entry_rows(asked)
    entry, at = row_entries(offered, link_of)
    own, other = asked.indices[entry], offered.indices[at]
    scores = np.nan_to_num(score_pairs(measure, own, other))
    # Under Resnik's measure a term ties with its descendants, but is its own best match.
    best = best_per_row(entry, np.where(own == other, np.inf, scores), 1)
    best = best[(scores[best] >= _WEAKEST_MATCH) | (own[best] == other[best])]
    best = best[np.lexsort((-scores[best], own[best] != other[best]))]
    labels: Strings = sets.space.ontology.labels
    found: list[list[str]] = [[] for _ in range(len(links))]
    for link, term, match, score in zip(
        link_of[entry[best]], own[best], other[best], scores[best], strict=True
    ):
        near = f" ~ {labels[match]} ({score:.2f})" if term != match else ""
        found[link].append(labels[term] + near)
    return ["; ".join(texts) for texts in found]
