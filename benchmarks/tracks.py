"""The alignment tasks with a reference, by field, and models that have never seen a given field."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.aligner_recipe import trained_aligner, with_features
from benchmarks.harness import CACHE, DATA, SHARED
from ontorank.adapters.links import Links, Verdict
from ontorank.adapters.lookup import UNKNOWN, find_mapped
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.readers.load import load
from ontorank.alignment.candidates.candidates import Candidates
from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.ranking import Ranking
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.task import INDIVIDUALS, NO_PAIRS, Task
from ontorank.alignment.training.examples import (
    JudgedTask,
    judged_completely,
    judged_partly,
    ranking_examples,
    self_judged,
)
from ontorank.alignment.training.self_alignment import SIZES
from ontorank.evaluation.mappings import MappingCounts, score_mappings
from ontorank.learning.model import Model
from ontorank.learning.training import train

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SUBSUMPTION_TASK = "mse/mireduced-matonto"
LIFE = DATA / "life-sciences"
ANATOMIES = tuple(
    f"life/{name}"
    for name in "zfa_uberon ehdaa2_uberon mba_uberon wbbt_uberon zfa_ehdaa2 zfa_cl".split()
)
CHEBI = "life/chebi-2013_chebi-2026"


def tasks_of(name: str) -> tuple[str, ...]:
    folders = sorted((DATA / "alignment" / name).glob("*"))
    return tuple(t for folder in folders if (t := f"{name}/{folder.name}") != SUBSUMPTION_TASK)


# Each field has its tasks with a reference, and the ontologies that are aligned with themselves.
# Tasks that share an ontology are in one field: Brick holds QUDT, and YAGO holds schema.org.
FIELDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "anatomy": (
        (*tasks_of("anatomy"), *tasks_of("largebio"), *ANATOMIES),
        ("life/uberon", "life/cl", "life/zfa", "anatomy/mouse-human/target"),
    ),
    "chemistry": ((CHEBI,), ("life/chebi-2013",)),
    "disease": ((), ("life/mondo", "life/hp", "life/efo")),
    "genes": (("go/2019-2026", "fields/rice-to"), ("go/2019-2026/source", "fields/rice-to/target")),
    "conference": (tasks_of("conference"), ()),
    "engineering": (
        (
            *tasks_of("mse"),
            "fields/thinkhome-brick",
            "fields/qudt-om",
            "fields/gsq-cgi-commodities",
        ),
        ("fields/qudt-om/source", "fields/thinkhome-brick/source"),
    ),
    "culture": ((*tasks_of("dh"), "fields/iaml-diabolo", "fields/iaml-rameau"), ()),
    "general": (
        ("fields/dbpedia-schema", "fields/yago-wikidata", "fields/restaurants"),
        ("fields/yago-wikidata/target", "fields/dbpedia-schema/source"),
    ),
}
# Ontologies that have nothing in common but, in the last three pairs, many of their words.
_UNRELATED = (
    ("conference/cmt-confof/source", "anatomy/mouse-human/target"),
    ("conference/cmt-confof/source", "mse/mi-emmo/target"),
    ("conference/cmt-confof/source", "dh/defc-pactols/target"),
    ("anatomy/mouse-human/source", "mse/mi-emmo/target"),
    ("anatomy/mouse-human/source", "dh/defc-pactols/target"),
    ("mse/mi-emmo/source", "dh/defc-pactols/target"),
    ("life/hp", "anatomy/mouse-human/source"),
    ("fields/rice-to/target", "life/zfa"),
    ("life/cl", "life/uberon"),
)
_EMBEDDED = (
    *tasks_of("conference"),
    *tasks_of("mse"),
    *tasks_of("dh"),
    "fields/rice-to",
    "life/zfa_ehdaa2",
)
_UNRELATED_WEIGHT = 0.4
_CONFERENCE_WEIGHT = 0.25  # Its 21 tasks are made of only seven ontologies.

load_once = cache(load)


@cache
def folder_of(name: str) -> Path:
    if not name.startswith("go/"):
        return DATA / name if name.startswith("fields/") else DATA / "alignment" / name
    if not (CACHE / "go" / "reference.rdf").exists():
        command = [sys.executable, SHARED / "tools" / "go_pair.py", CACHE / "go"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return CACHE / "go"


def path_of(ontology: str) -> Path:
    """Return the file for "life/NAME", or for a task's name followed by "/source" or "/target"."""
    task, _, name = ontology.rpartition("/")
    if task == "life":
        return LIFE / "ontologies" / f"{name}.obo.xz"
    return next(folder_of(task).glob(f"{name}.owl*"))


def field_of(name: str) -> str:
    """Return the field of a task or of an ontology."""
    name = name.removesuffix("/source").removesuffix("/target")
    fields = (field for field, (tasks, ontologies) in FIELDS.items() if name in tasks + ontologies)
    # MultiFarm translates the Conference track.
    return next(fields, "conference" if name.startswith("multifarm") else "engineering")


@dataclass(frozen=True)
class Case:
    name: str  # track/task
    embeddings: str | None = None

    @property
    def track(self) -> str:
        return self.name.partition("/")[0]

    @property
    def is_partial(self) -> bool:
        """Whether the reference says nothing of a pair unless it knows one of its entities."""
        return self.track in ("life", "fields")

    @property
    def files(self) -> list[Path]:
        if self.track == "life":
            return [path_of(f"life/{side}") for side in self.name.partition("/")[2].split("_")]
        return [path_of(f"{self.name}/{side}") for side in ("source", "target")]

    @cached_property
    def task(self) -> Task:
        return Task(*map(load_once, self.files))

    @cached_property
    def reference(self) -> Links:
        if self.track == "life":
            return read_mappings(LIFE / "references" / f"{self.name.partition('/')[2]}.tsv")
        return read_mappings(folder_of(self.name) / "reference.rdf")

    @cached_property
    def right(self) -> np.ndarray:
        return np.unique(self.numbers(self.reference.equivalences()), axis=0)

    @cached_property
    def doubted(self) -> np.ndarray:
        return self.numbers(self.reference.take(self.reference.judged(Verdict.UNSURE)))

    @cached_property
    def expected(self) -> int:
        """The size of the reference, with the mappings of entities that the files lack."""
        return score_mappings(self.reference, self.reference).expected

    @cached_property
    def candidates(self) -> Candidates:
        return find_candidates(self.task, embeddings=self.embeddings)

    @cached_property
    def judged(self) -> JudgedTask:
        if self.is_partial:
            return judged_partly(self.candidates, self.right)
        judged = judged_completely(self.candidates, self.right, self.doubted)
        return judged._replace(weight=_CONFERENCE_WEIGHT if self.track == "conference" else 1.0)

    def found(self, model: Model) -> tuple[np.ndarray, np.ndarray]:
        """Return the pairs that the model maps by default, and their confidence."""
        ranking = Ranking(self.candidates, model, Decisions())
        return self.candidates.pairs[ranking.chosen], ranking.confidence[ranking.chosen]

    def verdicts(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return which pairs count, by the rules of the track, and which are right."""
        is_right, is_doubted = (
            np.isin(pairs @ [1 << 32, 1], p @ [1 << 32, 1]) for p in (self.right, self.doubted)
        )
        counts = is_right | ~is_doubted
        if self.is_partial:
            counts &= np.isin(pairs, self.right).any(axis=1)
        if self.track == "conference":  # OAEI leaves out its individuals
            counts &= self.task.family[pairs[:, 0]] != INDIVIDUALS
        return counts, is_right

    def counts(self, pairs: np.ndarray) -> MappingCounts:
        counts, is_right = self.verdicts(pairs)
        return MappingCounts(int(is_right.sum()), int(counts.sum()), self.expected)

    def numbers(self, links: Links) -> np.ndarray:
        """Return the links as rows of (source, target), numbered as in the task."""
        pairs, _ = find_mapped(links, self.task.source, self.task.target)
        return pairs[(pairs != UNKNOWN).all(axis=1)] + [0, self.task.first_target]


case = cache(Case)


def cases(track: str, embeddings: str | None = None) -> list[Case]:
    names = {"go": ["go/2019-2026"]}.get(track) or tasks_of(track)
    return [case(name, embeddings) for name in names]


def track_f1(track: str, counts: Sequence[MappingCounts]) -> float:
    """OAEI sums the counts of the Conference track's tasks. Elsewhere F1 is averaged."""
    if track in ("conference", "multifarm"):
        return MappingCounts.total(counts).f1
    return fmean(one.f1 for one in counts)


def training_tasks(fields: Sequence[str]) -> Iterator[JudgedTask]:
    for field in fields:
        tasks, ontologies = FIELDS[field]
        yield from (case(name, None).judged for name in tasks)
        for ontology in ontologies:
            yield from _self_judged(ontology)
    for one, other in _UNRELATED:
        if field_of(one) in fields and field_of(other) in fields:
            yield _unrelated(one, other)


@cache
def model_without(*left_out: str, dropped: frozenset[str] = frozenset()) -> Model:
    """Train the default model on all the other fields, and without the `dropped` features."""
    fields = [field for field in FIELDS if field not in left_out]
    origin = f"reference alignments and self-alignments in {', '.join(fields)}"
    return replace(trained_aligner(list(training_tasks(fields)), dropped), trained_on=origin)


@cache
def embedding_model_without(*left_out: str) -> Model:
    """Learn the weights of the embeddings on top of the default model, from the smaller tasks.

    Trained all at once, the model spends itself on the many far-fetched candidates that
    embeddings retrieve.
    """
    base = model_without(*left_out)
    names = [name for name in _EMBEDDED if field_of(name) not in left_out]
    tasks = [case(name, ENGLISH).judged for name in names]
    added, width = ["embedding", "embedding_ahead"], len(base.feature_names)
    examples = ranking_examples(tasks, [*base.feature_names, *added])
    stacked = np.column_stack(
        [base.score(examples.features[:, :width]), examples.features[:, width:]]
    )
    columns = ["default", *added]
    top = train(
        replace(
            examples,
            feature_names=columns,
            features=stacked,
            nonnegative=columns,
            calibration_rows=None,
        )
    )
    # The default model's calibration holds if its score keeps its weight.
    model = with_features(base, added, top.weights[1:] / top.weights[0], top.scales[1:])
    return replace(model, trained_on=f"{base.trained_on}; the embeddings' weights with {ENGLISH}")


@cache
def _self_judged(ontology: str) -> list[JudgedTask]:
    return list(self_judged(load_once(path_of(ontology)), SIZES * 2))


@cache
def _unrelated(one: str, other: str) -> JudgedTask:
    candidates = find_candidates(Task(load_once(path_of(one)), load_once(path_of(other))))
    # Any two ontologies may have a few general classes in common.
    judged = judged_completely(candidates, NO_PAIRS, candidates.pairs[candidates.are_equal])
    return judged._replace(weight=_UNRELATED_WEIGHT)
