"""`ontorank.align`: from two ontologies to the mappings between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from ontorank.adapters.errors import OntorankError, warn
from ontorank.adapters.evidence.wordnet.database import wordnet
from ontorank.adapters.links import Links
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.readers.load import OntologySource, load_all
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import working
from ontorank.adapters.vectors.encoder import shipped_table
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.limits import Limits, Words
from ontorank.alignment.ranking import MIN_CONFIDENCE, Ranking, shipped_model
from ontorank.alignment.results import best_candidates, mappings
from ontorank.alignment.review.decisions import read_decisions
from ontorank.alignment.task import NO_PAIRS, Task
from ontorank.learning.model import Model, load_model

_REMOVALS_SHOWN = 3


def align(
    source: OntologySource,
    target: OntologySource,
    *,
    top: int | None = None,
    examples: PathLike | Links | None = None,
    background: OntologySource | Sequence[OntologySource] = (),
    embeddings: str | None = None,
    model: PathLike | Model | None = None,
    min_confidence: float | None = None,
    repair: bool = True,
    subsumptions: bool = False,
    match_imports: bool = False,
    under: Words = (),
    namespace: Words = (),
    kind: Words = (),
    measure: str = "learned",
    method: str = "default",
    dimensions: int = 1,
) -> Links:
    """Find the mappings between two ontologies.

    Parameters
    ----------
    source, target : path, URL, graph, bundled name or Ontology
        The two ontologies.
    top : int, optional
        List up to this many candidates for each source entity, instead of mappings.
    examples : path, table or Links, optional
        Accepted and rejected mappings, which are kept and learned from.
    background : ontology or list of ontologies, optional
        Third ontologies whose synonyms and cross-references bridge the two.
    embeddings : str, optional
        A sentence-transformers model, by name or folder, which helps across languages.
    model : path or Model, optional
        A model from `ontorank train align`, in place of the shipped one.
    min_confidence : float, optional
        The least probability of a mapping. The default is 0.4.
    repair : bool
        Whether to drop the mappings that would make a class unsatisfiable.
    subsumptions : bool
        Whether to add broader and narrower matches for classes that have no equivalent.
    match_imports : bool
        Whether entities that come from imported ontologies are matched too.
    under : str or list of str, optional
        Map only these terms and what lies below them, on each side that has one of them.
    namespace : str or list of str, optional
        Map only entities with these prefixes, IRI beginnings or OBO namespaces, on each side that
        has one of them.
    kind : str or list of str, optional
        Map only a "class", "property", "object-property", "data-property" or "individual".
    measure : {"learned", "google-kl"}
        "google-kl" maps by relatedness alone.
    method : {"default", "paper"}
        "paper" ranks candidates by one learned number for each vertex.
    dimensions : int, default 1
        How many numbers per vertex the paper's method learns. More than one is our addition.

    Returns
    -------
    Links
        The mappings, each scored by the probability that it is right.

    Examples
    --------
    >>> import ontorank
    >>> links = ontorank.align("humanoid-a", "humanoid-b")
    >>> {link.subject_label: link.object_label for link in links}["gyroscope"]
    'gyro'
    """
    if top is not None and top < 1:
        raise OntorankError("top must be at least 1")
    if top:
        _refuse("top", {"subsumptions": subsumptions, "cut-off": min_confidence is not None})
    limits = Limits(under, namespace, kind)
    unused = {"background": background, "embeddings": embeddings, "subsumptions": subsumptions}
    if (method, measure) == ("paper", "learned"):
        from ontorank.paper.method import paper_links

        _refuse(
            "the paper's method",
            unused
            | {
                "cut-off": min_confidence is not None,
                "imports": match_imports,
                "limits": any(limits),
            },
        )
        links = paper_links(
            *load_all([source, target]),
            top=top or 5,
            examples=examples,
            model=model,
            dimensions=dimensions,
        )
        return replace(links, inputs=(examples,))
    if dimensions != 1:
        raise OntorankError("dimensions are for the paper's method")
    if (method, measure) == ("default", "google-kl"):
        from ontorank.alignment.by_relatedness import MIN_RELATEDNESS, align_by_relatedness

        _refuse("google-kl", unused | {"examples": examples, "model": model})
        source, target = load_all([source, target])
        task = Task(source, target, match_imports, limits=limits)
        return align_by_relatedness(task, top, _cut_off(min_confidence, MIN_RELATEDNESS))
    if (method, measure) != ("default", "learned"):
        raise OntorankError("choose the method 'paper', the measure 'google-kl', or neither")

    ranking = rank(
        source,
        target,
        top=top,
        examples=examples,
        background=background,
        embeddings=embeddings,
        model=model,
        min_confidence=min_confidence,
        repair=repair,
        match_imports=match_imports,
        under=under,
        namespace=namespace,
        kind=kind,
    )
    if top:
        return replace(best_candidates(ranking, top), inputs=(examples,))
    with working("selecting"):
        links = mappings(ranking, subsumptions)
    _warn_of_removals(ranking)
    return replace(links, inputs=(examples,))


def rank(
    source: OntologySource,
    target: OntologySource,
    *,
    top: int | None = None,
    examples: PathLike | Links | None = None,
    background: OntologySource | Sequence[OntologySource] = (),
    embeddings: str | None = None,
    model: PathLike | Model | None = None,
    min_confidence: float | None = None,
    repair: bool = True,
    match_imports: bool = False,
    under: Words = (),
    namespace: Words = (),
    kind: Words = (),
    wanted: Ints = NO_PAIRS,
) -> Ranking:
    """Return the ranking behind `align`'s answer, with the `wanted` pairs however unlikely."""
    least = _cut_off(min_confidence, MIN_CONFIDENCE)
    ranker = shipped_model(bool(embeddings)) if model is None else load_model(model, "align")
    backgrounds = background if isinstance(background, list | tuple) else [background]
    source, target, *backgrounds = load_all([source, target, *backgrounds])
    task = Task(source, target, match_imports, limits=Limits(under, namespace, kind))
    for side in () if match_imports else (source, target):
        if len(side) and side.imported.all():
            warn(f"{side.source}: all its entities come from imports, which need --match-imports")
    decisions = read_decisions(task, examples)
    wanted = np.concatenate([wanted, decisions.pairs])
    candidates = find_candidates(
        task, top=top, backgrounds=backgrounds, embeddings=embeddings, wanted=wanted
    )
    with working("ranking"):
        return Ranking(candidates, ranker, decisions, least, repair)


def preload() -> None:
    """Open what every alignment needs, as a command can while its files are being read."""
    import_module("sparse_dot_topn")
    shipped_model(False)
    shipped_table()
    wordnet().lemmas(["bones"])  # opens the words, their senses and how often those are used
    for part in ("derivations", "antonyms", "hypernyms"):
        getattr(wordnet(), part)


def _cut_off(given: float | None, usual: float) -> float:
    if given is not None and not 0 <= given <= 1:
        raise OntorankError("the least confidence must be between 0 and 1")
    return usual if given is None else given


def _refuse(way: str, options: dict[str, Any]) -> None:
    if given := [name for name, value in options.items() if value]:
        raise OntorankError(f"{way} takes no {' and no '.join(given)}")


def _warn_of_removals(ranking: Ranking) -> None:
    labels, pairs = ranking.candidates.task.labels, ranking.candidates.pairs
    for row, conflict in list(ranking.removed.items())[:_REMOVALS_SHOWN]:
        warn("repair dropped “{}” = “{}”: {}".format(*labels[pairs[row]], conflict))
    if (more := len(ranking.removed) - _REMOVALS_SHOWN) > 0:
        warn(f"repair dropped {more:,} more mappings; the HTML report lists them all")
