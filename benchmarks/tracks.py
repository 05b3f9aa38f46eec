"""The alignment tasks with a reference, and models that have never seen a given track."""

import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, compress
from pathlib import Path
from statistics import fmean
from zlib import crc32

import numpy as np

from benchmarks.harness import CACHE, DATA, SHARED
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.readers.load import load
from ontorank.alignment.candidates.candidates import Candidates, find_candidates
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.results import mappings
from ontorank.alignment.review.decisions import Decisions, reference_examples
from ontorank.alignment.task import INDIVIDUALS, NO_PAIRS, Task
from ontorank.evaluation.mappings import MappingCounts, score_mappings
from ontorank.learning.calibration import Logistic
from ontorank.learning.examples import Examples
from ontorank.learning.model import Model
from ontorank.learning.training import train

TRAINING_TRACKS = ("anatomy", "conference", "dh", "go", "largebio", "mse")
SUBSUMPTION_TASK = "mse/mireduced-matonto"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# One task per domain: the source of one and the target of another have nothing in common.
_DOMAINS = ("conference/cmt-confof", "anatomy/mouse-human", "mse/mi-emmo", "dh/defc-pactols")
_UNRELATED_MAPPINGS = 100  # they weigh as a track of this size
_LEVELLING = 0.7  # a track of ten times the mappings weighs twice as much
_MOST_ENTITIES = 8000  # per task, so that the largest do not set the time

_load = cache(load)


@cache
def folder_of(name: str) -> Path:
    if not name.startswith("go/"):
        return DATA / "alignment" / name
    if not (CACHE / "go" / "reference.rdf").exists():
        command = [sys.executable, SHARED / "tools" / "go_pair.py", CACHE / "go"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return CACHE / "go"


@dataclass(frozen=True)
class Case:
    name: str  # track/task
    embeddings: str | None = None

    @property
    def track(self) -> str:
        return self.name.partition("/")[0]

    @cached_property
    def task(self) -> Task:
        folder = folder_of(self.name)
        return Task(_load(folder / "source.owl"), _load(folder / "target.owl"))

    @cached_property
    def reference(self) -> Links:
        return read_mappings(folder_of(self.name) / "reference.rdf")

    @cached_property
    def candidates(self) -> Candidates:
        return find_candidates(self.task, embeddings=self.embeddings)

    @cached_property
    def examples(self) -> Examples:
        doubted = self.reference.take(self.reference.judged(Verdict.UNSURE))
        examples = reference_examples(
            self.candidates, self._numbers(self.reference.equivalences()), self._numbers(doubted)
        )
        return examples.take(examples.groups % -(-self.task.size // _MOST_ENTITIES) == 0)

    def mappings(self, model: Model) -> Links:
        return mappings(Ranking(self.candidates, model, Decisions()))

    def judged(self, model: Model) -> tuple[np.ndarray, np.ndarray]:
        """The scores of all that a low cut-off selects, and which of those pairs are right."""
        ranking = Ranking(self.candidates, model, Decisions(), min_confidence=0.1)
        is_right = self.candidates.are_among(self._numbers(self.reference.equivalences()))
        is_listed = self.candidates.are_among(self._numbers(self.reference))
        rows = ranking.chosen[(is_right | ~is_listed)[ranking.chosen]]
        return model.score(ranking.features[rows]), is_right[rows]

    def counts(self, result: Links) -> MappingCounts:
        if self.track == "conference":  # OAEI leaves out its individuals
            individuals = set(self.task.iris[self.task.family == INDIVIDUALS])
            result = result.take(np.array([s not in individuals for s, _ in result.pairs()], bool))
        return score_mappings(result, self.reference)

    def is_set_aside(self, source_iri: str) -> bool:
        """Whether a mapping is among those whose errors were never read when choosing features."""
        if self.track == "conference":
            return "edas" in self.name or "ekaw" in self.name
        return self.track in ("anatomy", "largebio") and crc32(source_iri.encode()) % 2 == 1

    def _numbers(self, links: Links) -> np.ndarray:
        sources, targets = self.task.source.index, self.task.target.index
        pairs = [
            (sources[source], targets[target] + self.task.first_target)
            for source, target in links.pairs()
            if source in sources and target in targets
        ]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2)


@cache
def cases(track: str, embeddings: str | None = None) -> list[Case]:
    if track == "go":
        return [Case("go/2019-2026", embeddings)]
    names = sorted(f"{track}/{folder.name}" for folder in (DATA / "alignment" / track).iterdir())
    return [Case(name, embeddings) for name in names if name != SUBSUMPTION_TASK]


@cache
def model_without(*left_out: str, dropped: tuple[str, ...] = ()) -> Model:
    """The default model, trained on all the other tracks."""
    tracks = [track for track in TRAINING_TRACKS if track not in left_out]
    examples = _examples(tracks, None)
    kept = [name not in dropped for name in examples.feature_names]
    names = list(compress(examples.feature_names, kept))
    model = train(replace(examples, feature_names=names, features=examples.features[:, kept]))
    return _calibrated(model, tracks, None)


@cache
def embedding_model_without(*left_out: str) -> Model:
    """The embeddings' weights, learned on top of the default model.

    Trained all at once, the model spends itself on the many far-fetched candidates that
    embeddings retrieve. GO's 200,000 names are too many to embed on a CPU.
    """
    base = model_without(*left_out)
    tracks = [track for track in TRAINING_TRACKS if track not in (*left_out, "go")]
    examples = _examples(tracks, ENGLISH)
    columns = dict(zip(examples.feature_names, examples.features.T, strict=True))
    added = [name for name in columns if name not in base.feature_names]
    stacked = np.column_stack([base.score(base.select(columns)), *map(columns.get, added)])
    names = ["default", *added]
    top = train(replace(examples, feature_names=names, features=stacked, nonnegative=names))
    model = replace(
        top,
        feature_names=(*base.feature_names, *added),
        weights=np.concatenate([top.weights[0] * base.weights, top.weights[1:]]),
        scales=np.concatenate([base.scales, top.scales[1:]]),
        trained_on=f"{base.trained_on}; the embeddings' weights with {ENGLISH}, without go",
    )
    return _calibrated(model, tracks, ENGLISH)


def _calibrated(model: Model, tracks: Sequence[str], embeddings: str | None) -> Model:
    """On the pairs that selection lets through, which are right more often than their rivals."""
    scores, labels, weights = [], [], []
    for track in tracks:
        judged = [case.judged(model) for case in cases(track, embeddings)]
        score, is_right = map(np.concatenate, zip(*judged, strict=True))
        scores.append(score)
        labels.append(is_right)
        weights.append(np.full(len(score), is_right.sum() ** -_LEVELLING))
    fitted = Logistic.fit(*map(np.concatenate, (scores, labels, weights)))
    return replace(model, calibration=fitted)


def _examples(tracks: Sequence[str], embeddings: str | None) -> Examples:
    parts = []
    for track in tracks:
        examples = [case.examples for case in cases(track, embeddings)]
        size = sum(e.labels[e.is_candidate].sum() for e in examples) / 2
        parts += [(e, size) for e in examples]
    for one, other in combinations(_DOMAINS, 2):
        if {one.partition("/")[0], other.partition("/")[0]} <= set(tracks):
            parts += [(e, _UNRELATED_MAPPINGS) for e in _unrelated(one, other, embeddings)]
    origin = f"the tracks {', '.join(tracks)}, and pairs of their unrelated ontologies"
    return replace(_joined(parts), trained_on=origin)


def track_f1(track: str, counts: Sequence[MappingCounts]) -> float:
    """OAEI averages F1 over some tracks' tasks, and sums the counts of others."""
    if track in ("dh", "mse"):
        return fmean(one.f1 for one in counts)
    return MappingCounts.total(counts).f1


@cache
def _unrelated(one: str, other: str, embeddings: str | None) -> list[Examples]:
    task = Task(_load(folder_of(one) / "source.owl"), _load(folder_of(other) / "target.owl"))
    candidates = find_candidates(task, embeddings=embeddings)
    return [reference_examples(candidates, NO_PAIRS)] if len(candidates) else []


def _joined(parts: Iterable[tuple[Examples, float]]) -> Examples:
    each, sizes = zip(*parts, strict=True)
    weights = [
        np.full(len(e.labels), size**-_LEVELLING) for e, size in zip(each, sizes, strict=True)
    ]
    return replace(
        each[0],
        features=np.vstack([e.features for e in each]),
        labels=np.concatenate([e.labels for e in each]),
        groups=np.concatenate([e.groups + (number << 32) for number, e in enumerate(each)]),
        weights=np.concatenate(weights),
    )
