"""`ontorank.relate`: how related concepts are."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError, UnknownTermError, warn
from ontorank.adapters.evidence.hits import HitSource
from ontorank.adapters.links import Links, Predicate, Provenance, Terms
from ontorank.adapters.lookup import Finder, TermFinder, some
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.comparison.base import Comparison, ScoredPairs, check_question, once_each
from ontorank.comparison.names import NamePairs, Names, listed_names, paired_names
from ontorank.learning.model import Model
from ontorank.relatedness.concepts import ENGLISH, in_language
from ontorank.relatedness.entities import EntityComparison, most_related_within, topics
from ontorank.relatedness.features import JOB
from ontorank.relatedness.scorer import (
    VISUAL_WEIGHT,
    ConceptComparison,
    Corpus,
    Judgement,
    Paths,
    Scorer,
    ScorerOptions,
)
from ontorank.relatedness.text.textual_kl import gloss_contexts

if TYPE_CHECKING:
    from ontorank.adapters.readers.load import Imports, OntologySource


def relate(
    pairs: NamePairs | None = None,
    *,
    ontology: OntologySource | None = None,
    terms: Names | None = None,
    top: int | None = None,
    explain: bool = False,
    strict: bool = False,
    language: str = ENGLISH,
    corpus: Corpus = None,
    field: str | None = None,
    hits: str | HitSource | None = None,
    images: Paths = None,
    visual_weight: float = VISUAL_WEIGHT,
    embeddings: str | None = None,
    model: PathLike | Model | None = None,
    method: str = "default",
) -> Links:
    """Score how related pairs of concepts are, or list each concept's most related concepts.

    Parameters
    ----------
    pairs : iterable of pairs, data frame or path, optional
        Pairs of words or phrases, or a table whose first two columns hold them.
    ontology : Ontology or any source that `load` takes, optional
        The ontology that the names are terms of. Its text and its axioms are evidence too.
    terms : str or iterable of str, optional
        Without `pairs`, the terms whose most related concepts are listed. By default, all.
    top : int, default 10
        The number of concepts that are listed for each term.
    explain : bool
        Whether to put each count and distance in the result's `details`.
    strict : bool
        Whether a pair without evidence is an error. Otherwise it scores NaN, with a warning.
    language : str, default "en"
        The language tag of the ontology's names that are compared and shown.
    corpus : path, data frame, Ontology or a list of them, optional
        Files or folders of text, JSON Lines, CSV or ontologies, or an index from `ontorank index`.
    field : str, optional
        The field or column of the corpus that holds the text.
    hits : str or HitSource, optional
        "wikipedia", "pubmed", "europepmc", or the URL of an Elasticsearch index.
    images : path or list of paths, optional
        Folders of pictures, LabelMe files or saved visual models.
    visual_weight : float
        The pictures' share of a score, from 0 to 1.
    embeddings : str, optional
        The name or folder of a sentence-transformers model, or "builtin" for the name encoder.
    model : path or Model, optional
        A model from `ontorank train relate`, in place of the shipped one.
    method : {"default", "paper"}
        With "paper", only the Google distance and the visual KL count, and nothing is learned.

    Returns
    -------
    Links
        A row for each pair, with a score from 0 to 1.

    Examples
    --------
    >>> import ontorank
    >>> road, banana = ontorank.relate([("car", "road"), ("car", "banana")]).scores
    >>> bool(road > banana)
    True
    """
    check_question(terms, pairs, top)
    loaded = None
    if ontology is not None:
        loaded = load_beside_wordnet(ontology)
    elif pairs is None:
        raise InputError("relate", "give pairs to score, or an ontology to search")
    finder = None if loaded is None else TermFinder(loaded)
    names = None if pairs is None else paired_names(pairs, finder)
    options = ScorerOptions(
        corpus, field, hits, images, embeddings, model, method, visual_weight, language=language
    )
    words = [] if names is None else names.values
    related = Relatedness.of(options, loaded, words, lambda j: j.parts if explain else {}, strict)
    if names is not None:
        return related.listed(names, strict)
    if terms is None:
        return related.top(related.everyone, related.things, top, ())
    numbers, things = related.look_up(listed_names(terms, related.finder), strict=True)
    return related.top(once_each(numbers), things, top, things.ids[numbers].tolist())


def load_beside_wordnet(source: OntologySource, imports: Imports = "local") -> Ontology:
    """Load an ontology, while another core unpacks WordNet."""
    from ontorank.adapters.readers.load import load

    with ThreadPoolExecutor(1) as meanwhile:
        # Looking up an inflected word unpacks the tables that every later look-up needs.
        meanwhile.submit(lambda: gloss_contexts().source.hits([("words",)]))
        return load(source, imports=imports)


Details = Callable[[Judgement], Mapping[str, NDArray[Any]]]


@dataclass(frozen=True)
class Relatedness(Comparison):
    """Compares the terms of an ontology, or else words and phrases, by a scorer's evidence."""

    scorer: Scorer
    ontology: Ontology | None
    details: Details  # picks the further columns of the links
    strict: bool

    predicate: ClassVar = Predicate.RELATED

    @classmethod
    def of(
        cls,
        options: ScorerOptions,
        ontology: Ontology | None,
        words: Sequence[str],
        details: Details,
        strict: bool = False,
    ) -> Relatedness:
        """Prepare to compare the ontology's terms or, without one, the distinct words."""
        finder: Finder
        items: Ints
        everyone: Ints
        if ontology is None:
            if options.language != ENGLISH:
                raise InputError("language", "chooses among an ontology's names, but none is given")
            finder = _WordFinder(words)
            things, items, iri = Terms.plain(words), np.arange(len(words)), ""
            everyone = items
        else:
            finder = TermFinder(ontology)  # a term is found by its name in any language
            ontology = in_language(ontology, options.language)
            things, iri = Terms.of(ontology), ontology.iri
            items = topics(ontology)
            own = items[~ontology.imported[items]]
            everyone = own if len(own) else items  # a file may do nothing but import others
        scorer = Scorer([] if ontology is None else [ontology], options)
        provenance = Provenance(JOB, "ranksvm", iri, iri)
        return cls(things, finder, everyone, items, provenance, scorer, ontology, details, strict)

    def score(self, first: Ints, second: Ints) -> ScoredPairs:
        if self.ontology is None:
            concepts, concept_of = self.scorer.concepts(self.things.ids.tolist())
            comparison = ConceptComparison(self.scorer, concepts)
        else:
            entities = EntityComparison(self.ontology, first, self.ontology, second, self.scorer)
            comparison, concept_of = entities.comparison, entities.subject_concepts
        sides = concept_of[first], concept_of[second]
        judgement = comparison.judge(*sides)
        _report_gaps(comparison, sides, judgement, self.strict)
        return ScoredPairs(
            first, second, judgement.scores, self.details(judgement), self._method(judgement)
        )

    def nearest(self, queries: Ints, count: int) -> ScoredPairs:
        ontology = self.ontology
        assert ontology is not None
        if not len(self.everyone):
            raise InputError(ontology.source, "has no classes, concepts or individuals to relate")
        subjects, objects, judgement = most_related_within(
            ontology, queries, self.items, self.scorer, count
        )
        order = np.argsort(queries)
        places = order[np.searchsorted(queries, subjects, sorter=order)]
        rows = np.argsort(places, kind="stable")
        best = judgement.take(rows)
        return ScoredPairs(
            places[rows], objects[rows], best.scores, self.details(best), self._method(best)
        )

    def identify(self, things: Terms, first: Ints, second: Ints) -> tuple[str, ...]:
        return tuple(things.ids[first] + "\t" + things.ids[second])

    def _method(self, judgement: Judgement) -> str:
        """Name the parts of the method that went into any of the scores."""
        weight = self.scorer.options.visual_weight
        seen = ~np.isnan(judgement.parts.get("visual_kl", np.full(len(judgement.scores), np.nan)))
        read = ~np.isnan(list(judgement.features.values())).all(axis=0) & ~(seen & (weight == 1))
        text, both = (
            ("google", "google-kl") if self.scorer.is_paper else ("ranksvm", "ranksvm-visual-kl")
        )
        if not (weight and seen.any()):
            return text
        return both if read.any() else "visual-kl"


class _WordFinder(Finder):
    """Numbers words exactly as they are written. No word is unknown to it."""

    def __init__(self, words: Sequence[str]) -> None:
        self._number = {word: number for number, word in enumerate(words)}

    def get_all(self, texts: Collection[str]) -> Ints:
        return np.fromiter(map(self._number.__getitem__, texts), np.int32, len(texts))


def _report_gaps(
    comparison: ConceptComparison, sides: Sequence[Ints], judgement: Judgement, strict: bool
) -> None:
    """Warn of pairs without a score, and of evidence that turned out to be of no use."""

    def names(concepts: Iterable[int]) -> str:
        return some(repr(comparison.concepts[concept][0]) for concept in concepts)

    unknown = np.flatnonzero(~comparison.is_known())
    unscored = np.isnan(judgement.scores)
    if unscored.any():
        row = unscored.argmax()
        causes = [f"no source knows {names(unknown)}"] if len(unknown) else []
        if words := comparison.unknown_words(np.concatenate([side[unscored] for side in sides])):
            causes.append(f"too much rests on unknown words ({some(map(repr, words))})")
        ends = names(side[row] for side in sides)
        cause = ", and ".join(causes) or f"no one source knows both of {ends}"
        count = (
            f"{unscored.sum():,} of {len(unscored):,} pairs" if len(unscored) > 1 else "the pair"
        )
        message = f"no score for {count}: {cause}; try a corpus or a hit service"
        if strict:
            raise UnknownTermError(message)
        warn(message)
    elif comparison.vectors is not None and len(unknown):
        warn(f"no source of text knows {names(unknown)}; the embedding model alone scores them")

    if comparison.pictures and np.isnan(judgement.parts["visual_kl"]).all():
        pictured = comparison.pictures.picture_counts(comparison.concepts) > 0
        if pictured.any():  # otherwise the search for pictures has said so
            warn(f"no pair has pictures on both sides: {names(np.flatnonzero(~pictured))} had none")
