"""The lists of texts whose terms are known, and models that have seen none for a given ontology."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.made_up_texts import MadeUpText, made_up_texts
from benchmarks.tracks import LIFE, case, load_once, path_of
from ontorank.adapters.lookup import UNKNOWN, group
from ontorank.adapters.numeric.arrays import Bools, ranked
from ontorank.adapters.numeric.retrieval import best_per_row
from ontorank.adapters.ontology import Ontology
from ontorank.learning.examples import Examples, Rankings
from ontorank.learning.feature_map import FeatureMap
from ontorank.learning.model import Model
from ontorank.learning.training import train
from ontorank.term_mapping.features import TermFeatures
from ontorank.term_mapping.phrases import two_sided
from ontorank.term_mapping.ranking import JOB, calibrated
from ontorank.term_mapping.search import TermIndex
from ontorank.term_mapping.terms import OfferedTerms

CURATED = tuple(
    "atlas_chebi-2026 atlas_cl atlas_efo atlas_uberon eva-clinvar_hp eva-clinvar_mondo".split()
)
# The source's labels serve as texts, and the reference gives their terms.
_ALIGNED = (
    *("anatomy/mouse-human", "life/zfa_uberon", "life/ehdaa2_uberon", "life/zfa_ehdaa2"),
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
_MOST_TEXTS = 1000
_DROPOUT = 0.08
_WEIGHTS = {"curated": 1.0, "aligned": 0.4, "made up": 0.55}


def curated_texts(task: str) -> list[tuple[str, list[str]]]:
    """Return each text of a task, with the identifiers of which any is right."""
    lines = (LIFE / "texts" / f"{task}.tsv").read_text("utf-8").splitlines()[1:]
    return [(text, terms.split("|")) for text, terms in (line.split("\t") for line in lines)]


def ontology_of(task: str) -> str:
    return f"life/{task.partition('_')[2]}"


class JudgedTexts(NamedTuple):
    """The candidates of some texts, with what is known of them."""

    feature_names: list[str]
    rankings: Rankings  # of all the candidates, of which those that are right are marked
    is_next_best: Bools
    is_trusted: Bools

    def only(self, rows: Bools, is_right: Bools) -> Rankings:
        features, _, text, weight = self.rankings
        return Rankings(features[rows], is_right[rows], text[rows], weight)

    def against_no_term(self, only_trusted: bool) -> Rankings:
        rows = ~self.is_next_best & (self.is_trusted | (not only_trusted))
        return self.only(rows, self.rankings.is_right)

    def against_each_other(self) -> Rankings:
        text = self.rankings.groups
        return self.only(np.isin(text, text[self.is_next_best]), self.is_next_best)


def judged(ontology: Ontology, texts: Sequence[MadeUpText], weight: float) -> JudgedTexts:
    """Find and judge the candidates of those texts that no label settles."""
    terms = OfferedTerms([ontology])
    texts = [text for text in texts if terms.labelled(text.text.strip()) == UNKNOWN]
    index = TermIndex(terms)
    found = index.candidates([text.text for text in texts])
    features, _ = TermFeatures(index).of(found)
    pairs = list(zip(found.text.tolist(), found.term.tolist(), strict=True))
    is_right = np.array([term in texts[text].right for text, term in pairs])
    is_next_best = np.array([term in texts[text].next_best for text, term in pairs])
    # Where a curator passed over a term with the text's very name, that term is mostly newer.
    is_named = (features["same_spelling"] > 0) & (features["share_unread"] == 0)
    is_outdated = np.array([bool(text.right) for text in texts])[found.text]
    is_outdated &= np.isin(found.text, found.text[is_named])
    is_outdated &= ~np.isin(found.text, found.text[is_named & is_right])
    rows = np.column_stack(list(features.values())).astype(np.float32)
    rankings = Rankings(rows, is_right, found.text, weight * min(_MOST_TEXTS / len(texts), 1))
    return JudgedTexts(list(features), rankings, is_next_best, ~is_outdated)


@cache
def curated(task: str) -> JudgedTexts:
    ontology = load_once(path_of(ontology_of(task)))
    terms = OfferedTerms([ontology])
    texts = [MadeUpText(t, set(map(terms.identified, ids)), "") for t, ids in curated_texts(task)]
    return judged(ontology, texts, _WEIGHTS["curated"])


@cache
def aligned(name: str) -> JudgedTexts:
    task, (source, target) = case(name).task, case(name).right.T
    right = group(task.labels[source].tolist(), (target - task.first_target).tolist())
    texts = [MadeUpText(text, set(terms), "") for text, terms in right.items()]
    return judged(task.target, Random(0).sample(texts, min(len(texts), 1500)), _WEIGHTS["aligned"])


@cache
def made_up(name: str, is_small: bool) -> JudgedTexts:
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


def training_texts(left_out: str) -> Iterator[JudgedTexts]:
    yield from map(curated, _without(left_out, CURATED))
    yield from map(aligned, _without(left_out, _ALIGNED))
    for name in _without(left_out, (*_LIFE, *_OTHERS)):
        yield from (made_up(name, is_small) for is_small in (False, True))


@cache
def model_without(left_out: str = "") -> Model:
    """Train the model for `map` on no text that is mapped to an ontology, such as "chebi"."""
    tasks = list(training_texts(left_out))
    names = tasks[0].feature_names
    joined = partial(Examples.with_no_match, JOB, names, nonnegative=set(names) - two_sided(names))
    trusted = [task.against_no_term(only_trusted=True) for task in tasks]
    examples = joined([*trusted, *(task.against_each_other() for task in tasks)])
    is_open = examples.groups >> 32 >= len(tasks)  # It is left open if these have a term.
    real = examples.take(examples.is_candidate & ~is_open)
    feature_map = FeatureMap.fit(
        real.features, real.labels, real.weights, real.nonnegative_mask, _DROPOUT
    )
    examples = examples.take(examples.is_candidate | ~is_open)
    origin = "curated texts, reference alignments, and texts made from ontologies' own names"
    settings = {"label_probability": fmean(map(label_precision, _without(left_out, CURATED)))}
    examples = replace(examples, feature_map=feature_map, trained_on=origin, settings=settings)
    everything = joined(task.against_no_term(only_trusted=False) for task in tasks)
    model = calibrated(train(examples), everything)
    # Every curated text has a term and no near miss has, so the truth lies between the two.
    is_curated = everything.groups >> 32 < len(_without(left_out, CURATED))
    parts = everything.take(is_curated), everything.take(~is_curated)
    settings["conflict_probability"] = fmean(_conflict_precision(model, part) for part in parts)
    return replace(model, settings=settings)


def _conflict_precision(model: Model, examples: Examples) -> float:
    """Return how often a text's first term is right, where its name conflicts with the text."""
    real = examples.take(examples.is_candidate)
    text, scores = ranked(np.asarray(real.groups))[1], model.score(real.features)
    first = real.take(best_per_row(text, scores, 1))
    conflicts = first.features[:, model.feature_names.index("conflict")] < 0
    return float(np.average(first.labels, weights=first.row_weights * conflicts))
