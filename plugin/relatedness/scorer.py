"""One score for a pair of concepts, from whichever evidence it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, compress
from os import PathLike as OsPath
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.evidence.corpus.index import index_texts, open_corpus
from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints, numbered
from ontorank.adapters.ontology import Ontology
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.text.folding import split_camel_case
from ontorank.adapters.vectors.embeddings import label_vectors
from ontorank.learning.model import Model, load_model
from ontorank.relatedness.concepts import entity_texts, plain
from ontorank.relatedness.features import (
    FEATURES,
    JOB,
    WORDNET,
    SourceEvidence,
    TextSource,
    hedged_scores,
    reliances,
    text_features,
)
from ontorank.relatedness.text.backoff import NameWords
from ontorank.relatedness.text.textual_kl import CorpusContexts, gloss_contexts

SHIPPED_MODEL = Path(__file__).with_name("model.json")
VISUAL_WEIGHT = 0.25
_PAIRS_PER_BLOCK = 20_000

Paths: TypeAlias = PathLike | Sequence[PathLike] | None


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
        model = SHIPPED_MODEL if options.model is None else options.model
        self.model = load_model(model, JOB, FEATURES)

        self.sources: list[TextSource] = []  # most specific first
        if isinstance(hits, str):
            from ontorank.adapters.evidence.services.public import open_service

            hits = open_service(hits)
        if hits is not None:
            self.sources.append(TextSource("service", hits, None))
        if options.corpus:
            index = open_corpus(_listed(options.corpus), options.field)
            self.sources.append(TextSource("corpus", index, CorpusContexts(index)))
        if ontologies:
            index = index_texts(chain(*map(entity_texts, ontologies)), ontologies[0].source)
            self.sources.append(TextSource("ontology", index, CorpusContexts(index)))
        self.sources.append(TextSource(WORDNET, gloss_contexts().source, gloss_contexts()))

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
        self.vectors = label_vectors([c[0] for c in concepts], embeddings) if embeddings else None
        words = NameWords.of(concepts)
        self.evidence = {source.name: SourceEvidence(source, words) for source in scorer.sources}

    def is_known(self) -> Bools:
        """Return, for each concept, whether any text or picture shows it."""
        known = [source.counts.is_known for source in self.evidence.values()]
        if self.pictures:
            known.append(self.pictures.picture_counts(self.concepts) > 0)
        return np.any(known, axis=0)

    def judge(self, first: Ints, second: Ints) -> Judgement:
        """Score the pairs of concepts with the given numbers."""
        scorer, model = self.scorer, self.scorer.model
        measured, parts = {}, {}
        for name, evidence in self.evidence.items():
            measured[name] = evidence.measure(first, second, with_kl=not scorer.is_paper)
            parts |= {f"{name}_{part}": column for part, column in measured[name].parts.items()}
        features = text_features(measured)
        if self.vectors is not None:
            cosines = np.zeros(len(first))
            for rows in row_blocks(len(first), _PAIRS_PER_BLOCK):
                cosines[rows] = np.vecdot(self.vectors[first[rows]], self.vectors[second[rows]])
            features["embeddings"] = parts["embeddings"] = cosines
        if scorer.is_paper:
            scores = 1 - _first_known([parts[f"{name}_ngd"] for name in self.evidence])
        elif scorer.options.model is None:
            scores = model.calibration(hedged_scores(model, features, reliances(measured)))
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
                scores = _first_known([(1 - weight) * scores + weight * seen, scores, seen])
        scores = np.where((first == second) & ~np.isnan(scores), 1.0, np.clip(scores, 0, 1))
        return Judgement(scores.round(6), features, parts)


def _first_known(choices: Sequence[Floats]) -> Floats:
    return reduce(lambda chosen, other: np.where(np.isnan(chosen), other, chosen), choices)


def _listed(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | OsPath) else list(paths or ())
