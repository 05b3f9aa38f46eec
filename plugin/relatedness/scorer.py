"""One score for a pair of concepts, from whichever evidence it has."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import compress
from os import PathLike as OsPath
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.evidence.corpus.index import open_corpus
from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.evidence.ontologies import OntologyDocuments
from ontorank.adapters.lookup import some
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.text.folding import plain_words, split_camel_case
from ontorank.adapters.vectors.embeddings import label_vectors
from ontorank.learning.model import Model, load_model
from ontorank.relatedness.concepts import ENGLISH, plain
from ontorank.relatedness.features import (
    FEATURES,
    JOB,
    ONTOLOGY,
    WORDNET,
    OntologyBlend,
    SourceEvidence,
    TextSource,
    blend,
    hedged_scores,
    text_features,
)
from ontorank.relatedness.text.backoff import NameWords
from ontorank.relatedness.text.entity_contexts import EntityContexts
from ontorank.relatedness.text.textual_kl import CorpusContexts, gloss_contexts
from ontorank.relatedness.text.variants import known_variants

if TYPE_CHECKING:
    from ontorank.adapters.tables.table import TableSource

SHIPPED_MODEL = Path(__file__).with_name("model.json")
VISUAL_WEIGHT = 0.25
HEDGED = "hedged"
"""The setting of a model that was trained on everyday words, as the shipped one was.

Thin evidence then counts for less, and ontologies are weighed apart from the corpus.
"""
_PAIRS_PER_BLOCK = 20_000
_INDEXED: dict[tuple[int, ...], EntityContexts] = {}
_NOT_IN_CORPUS = "none of the terms occurs in the corpus"

Paths: TypeAlias = PathLike | Sequence[PathLike] | None
Corpus: TypeAlias = "TableSource | Ontology | Sequence[TableSource | Ontology] | None"


@dataclass(frozen=True)
class ScorerOptions:
    """The further evidence to use, and how to combine it. `ontorank.relate` describes each."""

    corpus: Corpus = None
    field: str | None = None
    hits: str | HitSource | None = None
    images: Paths = None
    embeddings: str | None = None
    model: PathLike | Model | None = None
    method: str = "default"
    visual_weight: float = VISUAL_WEIGHT
    language: str = ENGLISH

    def __post_init__(self) -> None:
        if self.method not in ("default", "paper"):
            raise InputError("method", f"{self.method!r} is neither 'default' nor 'paper'")
        if self.method == "paper" and (self.model or self.embeddings):
            raise InputError("method", "the paper's takes no model and no embeddings")
        if not 0 <= self.visual_weight <= 1:
            raise InputError("visual weight", f"{self.visual_weight} is not between 0 and 1")
        if self.field and not _listed(self.corpus):
            raise InputError("field", "names a part of a corpus, but no corpus is given")


class Scorer:
    """The sources of evidence, opened once, and the model that combines them."""

    def __init__(
        self, ontologies: Sequence[Ontology] = (), options: ScorerOptions | None = None
    ) -> None:
        self.options = options = options or ScorerOptions()
        self.is_paper, hits = options.method == "paper", options.hits
        model = SHIPPED_MODEL if options.model is None else options.model
        self.model = load_model(model, JOB, FEATURES)

        self.sources: list[TextSource] = []  # most specific first
        if isinstance(hits, str):
            from ontorank.adapters.evidence.services.public import open_service

            hits = open_service(hits)
        if hits is not None:
            silence = getattr(hits, "no_hits_warning", "the source of hits has none of the terms")
            self.sources.append(TextSource("service", hits, None, silence))
        texts, self._corpus_ontologies = _split_corpus(options.corpus)
        ontologies = [*ontologies, *self._corpus_ontologies]
        if options.field and not texts:
            raise InputError("field", "names a part of a corpus, but ontologies have no fields")
        if texts:
            index = open_corpus(texts, options.field)
            self.sources.append(TextSource("corpus", index, CorpusContexts(index), _NOT_IN_CORPUS))
        self.ontologies = None
        if any(map(len, ontologies)):
            contexts = _contexts_in(ontologies)
            self.ontologies = contexts.source
            silence = _NOT_IN_CORPUS if self._corpus_ontologies and not texts else ""
            self.sources.append(TextSource(ONTOLOGY, self.ontologies, contexts, silence))
        self.sources.append(TextSource(WORDNET, gloss_contexts().source, gloss_contexts()))

    def sole_contexts(self) -> EntityContexts | None:
        """Return the ontologies' contexts, if the shipped model has only them and WordNet."""
        options, contexts = self.options, self.sources[0].contexts
        further = (
            options.model,
            options.embeddings,
            _listed(options.images),
            self._corpus_ontologies,
        )
        is_plain = not any(further) and not self.is_paper
        return contexts if is_plain and isinstance(contexts, EntityContexts) else None

    def concepts(self, texts: Sequence[str]) -> tuple[list[Concept], Ints]:
        """Return the distinct concepts among some texts, and each text's number among them."""
        distinct, numbers = numbered(texts)
        # CoffeeTable is two words, but only because no source has it as one; YouTube may be one.
        split = {text: apart for text in distinct if (apart := split_camel_case(text)) != text}
        for source in self.sources:
            if split:
                hits = source.hits.hits([(plain(text),) for text in split])
                split = dict(compress(split.items(), hits == 0))
        names, folded = numbered([plain(split.get(text, text)) for text in distinct])
        names, respelt = numbered(self._respelt(names) if self._corpus_ontologies else names)
        return [(name,) for name in names], respelt[folded][numbers]

    def _respelt(self, names: list[str]) -> list[str]:
        """Replace words that no source knows by their variants in the corpus's ontologies."""
        unknown = sorted({word for name in names for word in plain_words(name)})
        for source in reversed(self.sources):  # a service is asked last, and so least
            hits = source.hits.hits([(word,) for word in unknown])
            unknown = list(compress(unknown, hits == 0))
        if variants := known_variants(unknown, self._corpus_ontologies):
            changes = some(f"{word!r} as {variant!r}" for word, variant in variants.items())
            warn(f"read {changes}, since no source has the words as they are written")
        return [
            " ".join(variants.get(word, word) for word in words)
            if variants.keys() & words
            else name
            for name, words in zip(names, map(plain_words, names), strict=True)
        ]


@dataclass(frozen=True)
class Judgement:
    """The scores of some pairs, the ranker's features, and the columns that `--explain` shows."""

    scores: Floats
    features: dict[str, Floats]
    parts: dict[str, NDArray[Any]]

    def take(self, rows: Ints) -> Judgement:
        """Return the given rows."""
        features = {name: column[rows] for name, column in self.features.items()}
        parts = {name: column[rows] for name, column in self.parts.items()}
        return Judgement(self.scores[rows], features, parts)

    def followed_by(self, other: Judgement) -> Judgement:
        """Append the rows of another judgement by the same scorer."""
        features, parts = (
            {name: np.concatenate([column, theirs[name]]) for name, column in own.items()}
            for own, theirs in ((self.features, other.features), (self.parts, other.parts))
        )
        return Judgement(np.concatenate([self.scores, other.scores]), features, parts)


class ConceptComparison:
    """Everything that a scorer's sources know of some concepts, ready for any pairs of them."""

    def __init__(self, scorer: Scorer, concepts: Sequence[Concept]) -> None:
        self.scorer, self.concepts = scorer, concepts
        self.pictures = None
        if images := _listed(scorer.options.images):
            from ontorank.relatedness.visual.models import visual_models

            self.pictures = visual_models(images, concepts)
        embeddings = scorer.options.embeddings
        self.vectors = label_vectors([c[0] for c in concepts], embeddings) if embeddings else None
        self._words = words = NameWords.of(concepts)
        self.evidence = {source.name: SourceEvidence(source, words) for source in scorer.sources}
        for evidence in self.evidence.values():
            if concepts and evidence.source.silence and not evidence.counts.is_known.any():
                warn(evidence.source.silence)

    def is_known(self) -> Bools:
        """Return, for each concept, whether any text or picture shows it."""
        known = [source.counts.is_known for source in self.evidence.values()]
        if self.pictures:
            known.append(self.pictures.picture_counts(self.concepts) > 0)
        return np.any(known, axis=0)

    def unknown_words(self, concepts: Ints) -> list[str]:
        """Return the words that no source has, among the names of partly known concepts."""
        counts = [evidence.counts for evidence in self.evidence.values()]
        are_whole = np.any([count.is_whole for count in counts], axis=0)
        concepts = concepts[self.is_known()[concepts] & ~are_whole[concepts]]
        used = np.unique(self._words.names[np.isin(self._words.owners, concepts)].indices)
        hits = np.sum([count.hits[len(self.concepts) + used] for count in counts], axis=0)
        return [self._words.words[word] for word in used[hits == 0]]

    def judge(self, first: Ints, second: Ints) -> Judgement:
        """Score the pairs of concepts with the given numbers."""
        scorer, model = self.scorer, self.scorer.model
        measured = {}
        parts: dict[str, NDArray[Any]] = {}
        for name, evidence in self.evidence.items():
            measured[name] = evidence.measure(first, second, with_kl=not scorer.is_paper)
            parts |= {f"{name}_{part}": column for part, column in measured[name].parts.items()}
        further = {}
        if self.vectors is not None:
            further["embeddings"] = cosines = np.zeros(len(first))
            for rows in row_blocks(len(first), _PAIRS_PER_BLOCK):
                cosines[rows] = np.vecdot(self.vectors[first[rows]], self.vectors[second[rows]])
        features = text_features(measured) | further
        parts |= further
        if scorer.is_paper:
            scores = 1 - reduce(
                partial(blend, share=0), (m.parts["ngd"] for m in measured.values())
            )
        elif model.settings.get(HEDGED):
            scores = hedged_scores(model, measured, further)
            if ONTOLOGY in measured:
                scores = self._ontology_blend(scores, first, second, measured)
            scores = model.calibration(scores)
        else:
            if unused := ", ".join(sorted(features.keys() - set(model.feature_names))):
                warn(f"the model was trained without {unused}, and does not use them")
            scores = model.predict(model.select(features))
        if self.pictures:
            raw, similarity = self.pictures.compare(self.concepts, first, second)
            parts |= {"visual_kl": raw, "visual_kl_normalised": similarity}
            if weight := scorer.options.visual_weight:
                # As with text, the square root brings the similarity near the scale of ratings.
                seen = similarity if scorer.is_paper else np.sqrt(similarity)
                scores = blend(scores, seen, weight)
        scores = np.where((first == second) & ~np.isnan(scores), 1.0, np.clip(scores, 0, 1))
        return Judgement(scores.round(6), features, parts)

    @cached_property
    def _ontology_blend(self) -> OntologyBlend:
        assert self.scorer.ontologies
        return OntologyBlend(self.scorer.ontologies, self.concepts, self.evidence[ONTOLOGY].trust)


def _contexts_in(ontologies: Sequence[Ontology]) -> EntityContexts:
    """Index ontologies. The index is kept for later questions for as long as they all live."""
    if (key := tuple(map(id, ontologies))) not in _INDEXED:
        _INDEXED[key] = EntityContexts(OntologyDocuments(ontologies))
        for ontology in ontologies:
            weakref.finalize(ontology, _INDEXED.pop, key, None)
    return _INDEXED[key]


def _split_corpus(corpus: Corpus) -> tuple[list[TableSource], list[Ontology]]:
    """Return a corpus's files and data frames of text, and its ontologies."""
    parts = _listed(corpus)
    ontologies = [part for part in parts if isinstance(part, Ontology)]
    paths = [part for part in parts if isinstance(part, str | OsPath)]
    texts = [part for part in parts if not isinstance(part, str | OsPath | Ontology)]
    if not all(hasattr(part, "columns") for part in texts):
        raise InputError("corpus", "takes paths, loaded ontologies and data frames")
    if paths:
        from ontorank.adapters.evidence.corpus.paragraphs import corpus_files, is_ontology

        files: list[Path] = []
        for file in corpus_files(paths):
            (files if is_ontology(file) else texts).append(file)
        if files:
            from ontorank.adapters.readers.load import load_all

            ontologies += load_all(files)
    return texts, ontologies


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    is_one = isinstance(given, str) or hasattr(given, "columns") or not isinstance(given, Iterable)
    return [given] if is_one else list(given)
