"""One score for a pair of concepts, from whichever evidence it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress
from os import PathLike as OsPath
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.evidence.corpus.index import index_texts, open_corpus
from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.evidence.wordnet.glosses import glosses
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.text.folding import split_camel_case
from ontorank.learning.model import Model, load_model
from ontorank.relatedness.concepts import entity_texts, plain
from ontorank.relatedness.features import (
    FEATURES,
    WORDNET,
    Reliance,
    hedged_scores,
    reliances,
    shown_parts,
    text_features,
)
from ontorank.relatedness.text.backoff import NameWords
from ontorank.relatedness.text.contexts import CorpusContexts, gloss_contexts
from ontorank.relatedness.text.label_vectors import LabelVectors
from ontorank.relatedness.text.sources import SourceEvidence, TextSource

JOB = "relate"
SHIPPED_MODEL = Path(__file__).with_name("model.json")
VISUAL_WEIGHT = 0.25

Paths: TypeAlias = PathLike | Sequence[PathLike] | None


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED_MODEL, JOB, FEATURES)


@dataclass(frozen=True)
class ScorerOptions:
    """The further evidence to use, and how to combine it. `ontorank.relate` describes each."""

    corpus: Paths = None
    field: str | None = None
    hits: str | HitSource | None = None
    images: Paths = None
    embeddings: str | None = None
    model: PathLike | Model | None = None
    method: str = "default"
    visual_weight: float = VISUAL_WEIGHT

    def __post_init__(self) -> None:
        if self.method not in ("default", "paper"):
            raise InputError("method", f"{self.method!r} is neither 'default' nor 'paper'")
        if self.method == "paper" and (self.model or self.embeddings):
            raise InputError("method", "the paper's takes no model and no embeddings")
        if not 0 <= self.visual_weight <= 1:
            raise InputError("visual weight", f"{self.visual_weight} is not between 0 and 1")
        if self.field and not self.corpus:
            raise InputError("field", "names a part of a corpus, but no corpus is given")


class Scorer:
    """The sources of evidence, opened once, and the model that combines them."""

    def __init__(
        self, ontologies: Sequence[Ontology] = (), options: ScorerOptions | None = None
    ) -> None:
        self.options = options = options or ScorerOptions()
        self.is_paper, hits = options.method == "paper", options.hits
        self.model = None if options.model is None else load_model(options.model, JOB, FEATURES)

        self.sources: list[TextSource] = []  # most specific first
        if isinstance(hits, str):
            from ontorank.adapters.evidence.services.registry import open_service

            hits = open_service(hits)
        if hits is not None:
            self.sources.append(TextSource("service", hits, None))
        if options.corpus:
            index = open_corpus(_listed(options.corpus), options.field)
            self.sources.append(TextSource("corpus", index, CorpusContexts(index)))
        if ontologies:
            index = index_texts(chain(*map(entity_texts, ontologies)), ontologies[0].source)
            self.sources.append(TextSource("ontology", index, CorpusContexts(index)))
        self.sources.append(TextSource(WORDNET, glosses(), gloss_contexts()))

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
        return [(name,) for name in names], folded[numbers]


class Measures(NamedTuple):
    features: dict[str, Floats]
    parts: dict[str, NDArray[Any]]
    doubtful: list[Reliance]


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


class ConceptComparison:
    """Everything that a scorer's sources know of some concepts, ready for any pairs of them."""

    def __init__(self, scorer: Scorer, concepts: Sequence[Concept]) -> None:
        self.scorer, self.concepts = scorer, concepts
        self.pictures = None
        if images := _listed(scorer.options.images):
            from ontorank.relatedness.visual.models import visual_models

            self.pictures = visual_models(images, concepts)
        embeddings = scorer.options.embeddings
        self.vectors = LabelVectors(embeddings, concepts) if embeddings else None
        words = NameWords.of(concepts)
        self.evidence = {source.name: SourceEvidence(source, words) for source in scorer.sources}

    def is_known(self) -> Bools:
        """Return, for each concept, whether any text or picture shows it."""
        known = [source.counts.is_known for source in self.evidence.values()]
        if self.pictures:
            known.append(self.pictures.picture_counts(self.concepts) > 0)
        return np.any(known, axis=0)

    def measure(self, first: Ints, second: Ints) -> Measures:
        """Gather all the evidence on some pairs, except the pictures'."""
        measured = {}
        parts: dict[str, NDArray[Any]] = {}
        for name, evidence in self.evidence.items():
            with_kl = not self.scorer.is_paper and evidence.source.contexts is not None
            measured[name] = evidence.measure(first, second, with_kl)
            parts |= shown_parts(name, measured[name], with_kl)
        features = text_features(measured)
        if self.vectors:
            features["embeddings"] = parts["embeddings"] = self.vectors.cosines(first, second)
        return Measures(features, parts, reliances(measured))

    def judge(self, first: Ints, second: Ints) -> Judgement:
        """Score the pairs of concepts with the given numbers."""
        scorer = self.scorer
        features, parts, doubtful = self.measure(first, second)
        if scorer.is_paper:
            scores = 1 - _first_known([parts[f"{name}_ngd"] for name in self.evidence])
        elif scorer.model:
            scores = _own_scores(scorer.model, features)
        else:
            model = shipped_model()
            scores = model.calibration(hedged_scores(model, features, doubtful))
        if self.pictures:
            raw, similarity = self.pictures.compare(self.concepts, first, second)
            parts |= {"visual_kl": raw, "visual_kl_normalised": similarity}
            if weight := scorer.options.visual_weight:
                # As with text, the square root brings the similarity near the scale of ratings.
                seen = similarity if scorer.is_paper else np.sqrt(similarity)
                scores = _first_known([(1 - weight) * scores + weight * seen, scores, seen])
        scores = np.where((first == second) & ~np.isnan(scores), 1.0, np.clip(scores, 0, 1))
        return Judgement(scores.round(6), features, parts)


def _own_scores(model: Model, features: dict[str, Floats]) -> Floats:
    if unused := features.keys() - set(model.feature_names):
        warn(f"the model was trained without {', '.join(sorted(unused))}, and does not use them")
    return model.predict(model.select(features))


def _first_known(choices: Sequence[Floats]) -> Floats:
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = np.where(np.isnan(chosen), choice, chosen)
    return chosen


def _listed(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | OsPath) else list(paths or ())
