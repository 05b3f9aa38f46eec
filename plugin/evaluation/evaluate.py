"""Score a result against a reference, by the measures that suit the two."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.iris.link_vocabulary import looks_like_iri
from ontorank.adapters.iris.local_files import LOCAL_FILE
from ontorank.adapters.links import Links, Predicate
from ontorank.adapters.lookup import UNKNOWN, ListFinder, find_in_either
from ontorank.adapters.mappings.plain_table import PLAIN_TABLE
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Kind
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.tables.table import TableSource, source_name
from ontorank.evaluation.mappings import score_mappings, unshared_mappings
from ontorank.evaluation.rankings import CUTOFFS, score_rankings
from ontorank.evaluation.ratings import score_ratings

if TYPE_CHECKING:
    from ontorank.adapters.readers.load import OntologySource

Task: TypeAlias = Literal["mappings", "rankings", "ratings"]


@working("evaluating")
def evaluate(
    result: Links | TableSource,
    reference: Links | TableSource,
    *,
    task: Task | None = None,
    cutoffs: tuple[int, ...] = CUTOFFS,
    scale: float | None = None,
    drop_individuals: Sequence["OntologySource"] = (),
    partial: bool = False,
) -> dict[str, float]:
    """Score a result against a reference.

    Parameters
    ----------
    result, reference : Links, path or data frame
        Links, or files of SSSOM, the Alignment format, triples or a table of pairs.
    task : {"mappings", "rankings", "ratings"}, optional
        The measures to compute. By default the content of the two decides.
    cutoffs : tuple of int
        The ranks at which rankings are scored.
    scale : float, optional
        The highest possible rating, for Compat. By default it is the nearest usual one.
    drop_individuals : sequence of ontologies
        Links of these ontologies' individuals are left out of both sides.
    partial : bool, default False
        Whether the reference lacks right mappings. A mapping then counts only if the reference
        lists it, or says which partner one of its entities has.

    Returns
    -------
    dict of str to float
        Each measure by its name, or NaN where it is undefined.

    Examples
    --------
    >>> import ontorank
    >>> links = ontorank.align("humanoid-a", "humanoid-b")
    >>> ontorank.evaluate(links, links)["f1"]
    1.0
    """
    if task not in (None, *get_args(Task)):
        raise InputError("task", f"must be one of {', '.join(get_args(Task))}")
    if min(cutoffs, default=1) < 1:
        raise InputError("cutoffs", "must be 1 or more")
    found, expected, name = _comparable(result, reference, drop_individuals)
    tasks = [task] if task else _tasks(found, expected)
    if len(found) and "ratings" not in tasks:
        expected = _in_the_results_direction(found, expected)
    measures: dict[str, float] = {}
    if "mappings" in tasks:
        if not (counts := score_mappings(found, expected, partial)).expected:
            raise InputError(name, "holds no equivalences to score mappings against")
        measures |= {n: getattr(counts, n) for n in ("precision", "recall", "f1", *counts._fields)}
    if "ratings" in tasks:
        measures |= _of_ratings(found, expected, name, scale)
    if "rankings" in tasks:
        graded = expected.provenance == PLAIN_TABLE and _is_rated(expected)
        measures |= score_rankings(found, expected, cutoffs, graded)
    return measures


def differences(
    result: Links | TableSource,
    reference: Links | TableSource,
    drop_individuals: Sequence["OntologySource"] = (),
    is_partial: bool = False,
) -> tuple[Links, Links]:
    """Return the mappings that lower the precision, and those that lower the recall."""
    found, expected, name = _comparable(result, reference, drop_individuals)
    if not len(expected.equivalences()):
        raise InputError(name, "holds no equivalences to compare mappings with")
    if len(found):
        expected = _in_the_results_direction(found, expected)
    return unshared_mappings(found, expected, is_partial)


def _comparable(
    result: Links | TableSource,
    reference: Links | TableSource,
    drop_individuals: Sequence["OntologySource"],
) -> tuple[Links, Links, str]:
    """Read both sides with the same identifiers, and return them with the reference's name."""
    name = "the reference" if isinstance(reference, Links) else source_name(reference)
    found, expected = (x if isinstance(x, Links) else read_mappings(x) for x in (result, reference))
    if not len(expected):
        raise InputError(name, "holds no mappings or pairs")
    if not len(found):
        warn("the result holds no links")
    expected = _respelled(expected, like=found)
    found = _respelled(found, like=expected)
    if drop_individuals:
        found, expected = _without_individuals(drop_individuals, found, expected)
    return found, expected, name


def _respelled(links: Links, like: Links) -> Links:
    """Return the links with the identifiers of `like` in place of CURIEs, labels or capitals."""
    ids = *links.subjects.ids, *links.objects.ids
    if all(looks_like_iri(id_) and not id_.startswith(LOCAL_FILE) for id_ in ids):
        return links
    finders, sides = [ListFinder(like.subjects), ListFinder(like.objects)], []
    for terms, order in (links.subjects, finders), (links.objects, finders[::-1]):
        numbers, respelled = find_in_either(order, terms.ids), terms.ids.copy()
        known = np.concatenate([finder.terms.ids for finder in order])
        respelled[numbers != UNKNOWN] = known[numbers[numbers != UNKNOWN]]
        sides.append(replace(terms, ids=respelled))
    return replace(links, subjects=sides[0], objects=sides[1])


def _without_individuals(sources: Sequence["OntologySource"], *sides: Links) -> list[Links]:
    from ontorank.adapters.readers.load import load_all

    individuals = {iri for o in load_all(sources) for iri in o.iris[o.kinds == Kind.INDIVIDUAL]}
    return [
        links.take(np.array([individuals.isdisjoint(pair) for pair in links.pairs()], dtype=bool))
        for links in sides
    ]


def _in_the_results_direction(result: Links, reference: Links) -> Links:
    """Turn the reference round if its objects, and not its subjects, are the result's subjects."""
    subjects = set(result.subjects.ids)
    if not subjects.isdisjoint(reference.subjects.ids):
        return reference
    if subjects.isdisjoint(reference.objects.ids):
        warn("none of the result's subjects is in the reference")
        return reference
    warn("the reference maps the target to the source, so it was turned round")
    return replace(
        reference,
        subjects=reference.objects,
        objects=reference.subjects,
        subject_index=reference.object_index,
        object_index=reference.subject_index,
    )


def _tasks(result: Links, reference: Links) -> list[Task]:
    if _is_rated(reference) and not (_are_mappings(result) or _are_mappings(reference)):
        # An earlier result serves as a reference for both its scores and its neighbours.
        return ["ratings"] if reference.provenance == PLAIN_TABLE else ["ratings", "rankings"]
    is_ranked = np.isin(result.predicates, (Predicate.SIMILAR, Predicate.RELATED))
    if not is_ranked.any() and len(reference.equivalences()):
        return ["mappings"]
    return ["mappings", "rankings"] if _are_mappings(result) else ["rankings"]


def _are_mappings(links: Links) -> bool:
    return links.provenance != PLAIN_TABLE and len(links.equivalences()) > 0


def _is_rated(links: Links) -> bool:
    return len(np.unique(links.scores[np.isfinite(links.scores)])) > 1


def _of_ratings(
    result: Links, reference: Links, name: object, scale: float | None
) -> dict[str, float]:
    rated = reference.take(np.isfinite(reference.scores))
    if not len(rated):
        raise InputError(name, "has no column of ratings")
    if len(rated) < len(reference):
        warn(f"{name}: left out {len(reference) - len(rated):,} pairs that have no rating")
    if scale is not None and not scale >= rated.scores.max() > 0:
        raise InputError(name, f"has ratings up to {rated.scores.max():g}, on a scale of {scale:g}")
    scored = result.take(np.isfinite(result.scores))
    score_of = dict(zip(scored.pairs(), scored.scores.tolist(), strict=True))
    scores = [score_of.get(pair, score_of.get(pair[::-1], np.nan)) for pair in rated.pairs()]
    if np.isnan(scores).all():
        warn("the result scores none of the reference's pairs")
    return score_ratings(np.array(scores), rated.scores, scale)
