"""The lists of texts whose terms are known, and models that have seen none for a given ontology."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean

import numpy as np

from benchmarks.made_up_texts import MadeUpText, made_up_texts
from benchmarks.tracks import LIFE, case, load_once, path_of
from ontorank.adapters.lookup import UNKNOWN, group
from ontorank.adapters.ontology import Ontology
from ontorank.learning.examples import Examples, Rankings
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.model import Model
from ontorank.learning.training import train
from ontorank.term_mapping.features import TermFeatures, two_sided
from ontorank.term_mapping.ranking import JOB, calibrated
from ontorank.term_mapping.search import TermIndex
from ontorank.term_mapping.terms import OfferedTerms

CURATED = tuple(
    "atlas_chebi-2026 atlas_cl atlas_efo atlas_uberon eva-clinvar_hp eva-clinvar_mondo".split()
)
# The source's labels serve as texts, and the reference gives their terms.
_ALIGNED = (
    *("anatomy/mouse-human", "life/mba_uberon", "life/ehdaa2_uberon", "life/zfa_ehdaa2"),
    *("fields/rice-to", "fields/qudt-om", "fields/thinkhome-brick", "fields/dbpedia-schema"),
)
_LIFE = tuple(f"life/{name}" for name in "cl uberon efo hp mondo chebi-2013 zfa wbbt".split())
_OTHERS = tuple(
    f"fields/{name}"
    for name in (
        *("rice-to/target", "qudt-om/source", "thinkhome-brick/target", "dbpedia-schema/source"),
        *("yago-wikidata/target", "iaml-rameau/target", "gsq-cgi-commodities/target"),
    )
)
_NAMES: list[str] = []
_MOST_TEXTS = 1000
_WEIGHTS = {"curated": 1.0, "aligned": 0.4, "made up": 0.4}


def curated_texts(task: str) -> list[tuple[str, list[str]]]:
    """Return each text of a task, with the identifiers of which any is right."""
    lines = (LIFE / "texts" / f"{task}.tsv").read_text("utf-8").splitlines()[1:]
    return [(text, terms.split("|")) for text, terms in (line.split("\t") for line in lines)]


def ontology_of(task: str) -> str:
    return f"life/{task.partition('_')[2]}"


def judged(ontology: Ontology, texts: Sequence[MadeUpText], weight: float) -> Rankings:
    """Find and judge the candidates of those texts that no label settles."""
    terms = OfferedTerms([ontology])
    texts = [text for text in texts if terms.labelled(text.text.strip()) == UNKNOWN]
    index, typed = TermIndex(terms), [text.text for text in texts]
    found = index.candidates(typed)
    features, _ = TermFeatures(index).of(found)
    pairs = list(zip(found.text.tolist(), found.term.tolist(), strict=True))
    is_right = np.array([term in texts[text].right for text, term in pairs])
    kept = np.array([term not in texts[text].unjudged for text, term in pairs])
    _NAMES[:] = features
    rows = np.column_stack(list(features.values()))
    return Rankings(rows[kept], is_right[kept], found.text[kept], weight)


@cache
def curated(task: str) -> Rankings:
    ontology = load_once(path_of(ontology_of(task)))
    terms = OfferedTerms([ontology])
    texts = [MadeUpText(t, set(map(terms.identified, ids)), "") for t, ids in curated_texts(task)]
    found = judged(ontology, texts, _WEIGHTS["curated"])
    return found._replace(weight=found.weight * min(_MOST_TEXTS / (found.groups.max() + 1), 1))


@cache
def aligned(name: str) -> Rankings:
    task, (source, target) = case(name).task, case(name).right.T
    right = group(task.labels[source].tolist(), (target - task.first_target).tolist())
    texts = [MadeUpText(text, set(terms), "") for text, terms in right.items()]
    return judged(task.target, Random(0).sample(texts, min(len(texts), 1500)), _WEIGHTS["aligned"])


@cache
def made_up(name: str, is_small: bool) -> Rankings:
    random = Random(0)
    # These cover the same ground, so that a name from one may well have a term in another.
    kin = {"life/cl", "life/uberon", "life/zfa", "life/wbbt"}, {"life/hp", "life/mondo"}
    near = next((names for names in kin if name in names), {name}) | {"life/efo"}
    others = [n for n in (*_LIFE, *_OTHERS) if n not in near and (name in _LIFE or n in _LIFE)]
    foreign = [t for n in others for t in random.choices(load_once(path_of(n)).labels, k=600)]
    return judged(*made_up_texts(load_once(path_of(name)), foreign, is_small), _WEIGHTS["made up"])


@cache
def label_precision(task: str) -> float:
    """Return how often a text that is a term's label was mapped to that term."""
    terms = OfferedTerms([load_once(path_of(ontology_of(task)))])
    found = [(terms.labelled(text), ids) for text, ids in curated_texts(task)]
    return fmean(term in map(terms.identified, ids) for term, ids in found if term != UNKNOWN)


def target_of(task: str) -> str:
    """Return the ontology that a task's texts are mapped to, whatever its release."""
    return task.replace("_", "/").rpartition("/")[2].partition("-")[0]


def _without(left_out: str, tasks: Sequence[str]) -> list[str]:
    return [task for task in tasks if target_of(task) != left_out]


def training_texts(left_out: str) -> Iterator[Rankings]:
    yield from map(curated, _without(left_out, CURATED))
    yield from map(aligned, _without(left_out, _ALIGNED))
    for name in _without(left_out, (*_LIFE, *_OTHERS)):
        yield from (made_up(name, is_small) for is_small in (False, True))


@cache
def model_without(left_out: str = "") -> Model:
    """Train the model for `map` on no text that is mapped to an ontology, such as "chebi"."""
    tasks = list(training_texts(left_out))
    nonnegative = set(_NAMES) - two_sided(_NAMES)
    examples = Examples.with_no_match(JOB, _NAMES, tasks, nonnegative=nonnegative)
    real = examples.take(examples.is_candidate)
    feature_map = FeatureMap.fit(real.features, real.labels, real.weights, real.nonnegative_mask)
    origin = "curated texts, reference alignments, and texts made from ontologies' own names"
    settings = {"label_probability": fmean(map(label_precision, _without(left_out, CURATED)))}
    examples = replace(examples, feature_map=feature_map, trained_on=origin, settings=settings)
    return calibrated(train(examples), examples)
