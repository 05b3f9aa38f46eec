"""Each source's distances between concepts, and the ranker's features that are made of them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontorank.adapters.errors import InputError
from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.evidence.ontologies import OntologyDocuments
from ontorank.adapters.numeric.arrays import Bools, Floats, Ints
from ontorank.adapters.numeric.sparse import paired_dots, present, row_sums, values_at
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.relatedness.text.backoff import PAIRS_PER_BLOCK, HitCounts, NameWords, mean_nearest
from ontorank.relatedness.text.textual_kl import LOWEST_SIMILARITY, ContextModels, ContextSource

JOB = "relate"
WORDNET, ONTOLOGY = "wordnet", "ontology"
CORPUS_FEATURES = ("corpus_ngd", "corpus_kl")
FEATURES = ("wordnet_ngd", "wordnet_kl", *CORPUS_FEATURES, "embeddings")

HALF_TRUSTED_HITS = 10
"""A concept with this many hits is half-way to being fully known to a source."""
MOST_UNKNOWN = 0.5
"""If a source lacks more than this share of a name by IDF, one known word cannot stand for it."""
ONTOLOGY_KL, ONTOLOGY_NGD = 2.2, 0.6
"""The weights that put the ontologies' two features on the scale of the shipped ranker."""
ONTOLOGY_DIRECT = 0.35
"""What is added if one concept occurs in the very entity that the other names."""
SYNONYM_KL = 0.5
"""From this normalised KL up, two entries of WordNet are taken for near synonyms."""
ONTOLOGY_SHARE, MENTIONED_SHARE = 0.65, 0.25
"""The ontologies' share of a score, and how much of it a concept that names no entity can earn."""


class TextSource(NamedTuple):
    """A named source of hit counts and, if it has running text, of contexts."""

    name: str
    hits: HitSource
    contexts: ContextSource | None  # a live service gives counts alone
    silence: str = ""  # the warning to give if it knows none of the concepts


class SourceMeasures(NamedTuple):
    """One source's evidence on some pairs. It is NaN where the source cannot say."""

    parts: dict[str, NDArray[Any]]  # the counts and distances that `--explain` shows
    ngd: Floats  # the feature 1 − NGD
    kl: Floats  # the feature made from the normalised KL
    discounts: Floats  # the factor by which phrases that share a word had these two lowered
    # Both in [0, 1], and of the less known side:
    coverage: Floats  # how much of its name the source has
    trust: Floats  # the same, and how often


class SourceEvidence:
    """What one source knows of some concepts, ready for any pairs of them."""

    def __init__(self, source: TextSource, name_words: NameWords) -> None:
        self.source = source
        every_word = source.contexts is not None and source.contexts.mixes_words
        self.counts = counts = HitCounts(source.hits, name_words, every_word)
        self.coverage = self._of_concepts(np.sign(counts.hits))
        self.trust = self._of_concepts(counts.hits / (counts.hits + HALF_TRUSTED_HITS))

    @cached_property
    def models(self) -> ContextModels | None:
        contexts = self.source.contexts
        return None if contexts is None else ContextModels(contexts, self.counts)

    def measure(self, first: Ints, second: Ints, with_kl: bool = True) -> SourceMeasures:
        """Return the source's evidence on the pairs of concepts with the given numbers."""
        counts = self.counts
        both, distance = counts.of_pairs(first, second)
        is_thin = self._is_thin(first, second)
        distance[is_thin] = np.nan
        parts: dict[str, NDArray[Any]] = {
            "hits_subject": counts.hits[first],
            "hits_object": counts.hits[second],
            "hits_both": both,
            "documents": np.full(len(both), counts.documents),
            "ngd": distance,
        }
        kl, discounts = np.full(len(first), np.nan), np.ones(len(first))
        if with_kl and self.models:
            raw, similarity = self.models.compare(first, second)
            kl, apart = _rooted(similarity), np.where(both > 0, distance, 1)
            for rows in row_blocks(len(kl), PAIRS_PER_BLOCK):
                discounts[rows] = self._discounts(first[rows], second[rows], kl[rows], apart[rows])
            raw[is_thin] = similarity[is_thin] = kl[is_thin] = np.nan
            parts |= {"kl": raw, "kl_normalised": np.maximum(similarity, 0)}
        ngd = (1 - distance) * np.where(both > 0, 1, discounts)
        coverage = np.minimum(self.coverage[first], self.coverage[second])
        trust = np.minimum(self.trust[first], self.trust[second])
        return SourceMeasures(parts, ngd, kl * discounts, discounts, coverage, trust)

    def _of_concepts(self, of_units: Floats) -> Floats:
        """Return each concept's own value in [0, 1], topped up by the mean of its words' values."""
        whole = of_units[: len(self.counts.is_whole)]
        return whole + (1 - whole) * (self.counts.words @ of_units)

    def _is_thin(self, first: Ints, second: Ints) -> Bools:
        """Return whether one known word would stand for a name that is mostly unknown.

        An unknown word that both names have is a match, and does not count as unknown.
        """
        counts = self.counts
        is_unknown = (counts.hits == 0).astype(np.float32)
        has_one_word = present(counts.words) @ (1 - is_unknown) == 1
        is_doubtful = has_one_word & (self.coverage < 1 - MOST_UNKNOWN)
        is_thin = np.zeros(len(first), dtype=bool)
        for side, other in (first, second), (second, first):
            rows = np.flatnonzero(is_doubtful[side])
            own_words, _ = counts.unshared_words(side[rows], other[rows])
            is_thin[rows] |= own_words @ is_unknown > MOST_UNKNOWN
        return is_thin

    def _discounts(self, first: Ints, second: Ints, kl: Floats, apart: Floats) -> Floats:
        """Return a factor for each pair that takes back what a shared word alone has earned.

        "Rain cloud" and "point cloud" share half their contexts, whatever the first words mean. So
        the feature `kl` is moved geometrically towards that of the words that differ, by the root
        of their weight in the names. Phrases that occur together as wholes have a reason to be
        close, so the move is scaled by `apart`, their NGD as wholes.
        """
        words, models = self.counts.words, self.models
        assert models
        rows = np.flatnonzero((paired_dots(words, first, words, second) > 0) & (kl > 0))
        left, right = self.counts.unshared_words(first[rows], second[rows])
        differ = (np.diff(left.indptr) > 0) & (np.diff(right.indptr) > 0)
        rows, left, right = rows[differ], left[differ], right[differ]

        def distance(ones: Ints, others: Ints) -> Floats:
            return 1 - _rooted(np.fmax(models.compare(ones, others)[1], 0))

        rest = 1 - mean_nearest(left, right, distance)
        pull = np.sqrt((row_sums(left) + row_sums(right)) / 2) * apart[rows]
        factors = np.ones(len(kl))
        factors[rows] = np.minimum(rest / kl[rows], 1) ** pull
        return factors


def _rooted(similarity: Floats) -> Floats:
    """Ratings rise steeply with the first shared contexts, and slowly after that, as this does."""
    return np.sqrt(similarity - LOWEST_SIMILARITY)


def text_features(measured: Mapping[str, SourceMeasures]) -> dict[str, Floats]:
    """Return features that rise with relatedness. Sources but WordNet are averaged by trust."""
    features = {"wordnet_ngd": measured[WORDNET].ngd, "wordnet_kl": measured[WORDNET].kl}
    if others := [measures for name, measures in measured.items() if name != WORDNET]:
        values = np.array([(measures.ngd, measures.kl) for measures in others])
        weights = np.array([[measures.trust] for measures in others]) * ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            means = np.nansum(weights * values, axis=0) / weights.sum(axis=0)
        features |= zip(CORPUS_FEATURES, means, strict=True)
    return features


def hedged_scores(
    model: Model, measured: Mapping[str, SourceMeasures], further: Mapping[str, Floats]
) -> Floats:
    """Return the ranker's scores from all sources but the ontologies, and `further` features.

    The weights suit whole words in a large corpus. So a score is moved towards what it would be
    without WordNet's KL if WordNet lacks part of a name, and without a corpus that has few hits.
    """
    measured = {name: measures for name, measures in measured.items() if name != ONTOLOGY}
    reliances: list[tuple[Sequence[str], Floats]] = [(["wordnet_kl"], measured[WORDNET].coverage)]
    if doubts := [1 - measures.trust for name, measures in measured.items() if name != WORDNET]:
        reliances.append((CORPUS_FEATURES, 1 - np.prod(doubts, axis=0)))

    def hedged(features: Mapping[str, Floats], step: int) -> Floats:
        if step == len(reliances):
            return model.score(model.select(features))
        names, share = reliances[step]
        missing = dict.fromkeys(names, np.full(len(share), np.nan))
        return blend(
            hedged(features, step + 1), hedged({**features, **missing}, step + 1), 1 - share
        )

    # Vectors of phrases are close for a shared word too.
    discounted = {name: column * measured[WORDNET].discounts for name, column in further.items()}
    return hedged(text_features(measured) | discounted, 0)


class OntologyBlend:
    """Blends the ontologies' evidence on some concepts into the shipped ranker's scores."""

    def __init__(
        self, source: OntologyDocuments, concepts: Sequence[Concept], trust: Floats
    ) -> None:
        named, mentioned = source.find(concepts)
        self._familiarity = np.where(np.diff(named.indptr) > 0, 1, MENTIONED_SHARE * trust)
        occurs_in = source.documents(named, mentioned) @ named.T
        self._direct = present(csr_array(occurs_in + occurs_in.T))

    def __call__(
        self, scores: Floats, first: Ints, second: Ints, measured: Mapping[str, SourceMeasures]
    ) -> Floats:
        found, is_direct = measured[ONTOLOGY], values_at(self._direct, first, second)
        own = ONTOLOGY_KL * found.kl + ONTOLOGY_NGD * found.ngd + ONTOLOGY_DIRECT * is_direct
        share = ONTOLOGY_SHARE * np.sqrt(self._familiarity[first] * self._familiarity[second])
        # That no axiom joins "car" and "automobile" is no evidence against the dictionary.
        listed = measured[WORDNET].parts
        are_listed = (listed["hits_subject"] > 0) & (listed["hits_object"] > 0)
        synonymy = np.fmin(listed["kl_normalised"] / SYNONYM_KL, 1) ** 2
        return blend(scores, own, share * np.where(are_listed & (own < scores), 1 - synonymy, 1))


def blend(first: Floats, second: Floats, share: Floats | float) -> Floats:
    """Return the mean in which `second` has the given share, or the one that is not NaN."""
    mean = (1 - share) * first + share * second
    return np.where(np.isnan(mean), np.fmax(first, second), mean)


def rated_examples(features: Mapping[str, Floats], ratings: Floats, source: str) -> Examples:
    """Return the pairs that have both a rating and evidence, with the ratings scaled to [0, 1]."""
    names = [name for name, column in features.items() if not np.isnan(column).all()]
    usable = np.isfinite(ratings) & np.isfinite(list(features.values())).any(axis=0)
    ratings = ratings[usable]
    if len(np.unique(ratings)) < 2:
        raise InputError(source, "needs pairs that some source knows, and not all rated alike")
    ratings = ratings - min(ratings.min(), 0)
    table = np.column_stack([features[name] for name in names])[usable]
    labels = ratings / ratings.max()
    return Examples(JOB, names, table, labels, trained_on=source, nonnegative=names, impute=True)
