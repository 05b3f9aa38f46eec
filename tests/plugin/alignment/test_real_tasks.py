"""Floors under the benchmark's figures, with models that never saw the field."""

import numpy as np
import pytest

import ontorank
from benchmarks import robots
from benchmarks.alignment import ROWS, equal_names, f1
from benchmarks.near_misses import NAME_PAIRS, confidences, wrong_partners
from benchmarks.tracks import FIELDS, case, field_of, model_without
from ontorank.alignment.ranking import Ranking, shipped_model
from ontorank.alignment.review.decisions import Decisions

pytestmark = [
    pytest.mark.usefixtures("shared"),
    pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning"),
]

# Two models serve all fields, which is quicker than the benchmark's eight.
FOLDS = [
    ("anatomy", "conference", "engineering"),
    ("chemistry", "culture", "general", "disease", "genes"),
]


def unseen(name):
    return model_without(*next(fold for fold in FOLDS if field_of(name) in fold))


def test_the_folds_cover_every_field():
    assert sorted(field for fold in FOLDS for field in fold) == sorted(FIELDS)


@pytest.mark.parametrize(
    ("title", "floor"),
    {
        "Anatomy": 0.91,
        "FMA-NCI small": 0.912,
        "Six anatomies, mean": 0.845,
        "ChEBI 2013 to 2026": 0.978,
        "GO 2019 to 2026": 0.99,
        "Eight other fields, mean": 0.86,
        "Restaurants": 0.96,
        "Conference": 0.645,
    }.items(),
)
def test_f1_is_above_its_floor_and_above_equal_names(title, floor):
    found = f1(ROWS[title], lambda task: task.found(unseen(task.name))[0])
    assert found >= max(floor, f1(ROWS[title], equal_names))


@pytest.mark.parametrize("name", ["life/cl", "life/hp", "life/efo"])
def test_a_term_whose_partner_is_missing_seldom_gets_another(name):
    assert wrong_partners(name, unseen(name))[1] <= 12


def test_names_that_differ_in_one_mark_are_told_from_variants():
    different, same = confidences(NAME_PAIRS["names.tsv"], shipped_model())
    assert (different > 0).sum() <= 5
    assert different.max() < 0.9
    assert (same == 0).sum() <= 3


def test_they_are_seldom_mapped_between_independent_ontologies_either():
    different, same = confidences(NAME_PAIRS["names.tsv"], shipped_model(), independent=True)
    assert (different > 0).sum() <= 8
    assert (same == 0).sum() <= 3


def test_the_shipped_model_is_what_the_rebuild_gives():
    rebuilt, shipped = model_without(), shipped_model()
    assert list(rebuilt.feature_names) == list(shipped.feature_names)
    features = shipped.select(case("anatomy/mouse-human", None).candidates.plain_features)
    assert np.abs(rebuilt.predict(features) - shipped.predict(features)).mean() < 0.02


@pytest.mark.parametrize("name", robots.TASKS)
def test_robots_moving_parts(name):
    assert robots.counts(name).f1 >= 0.9


@pytest.mark.parametrize("side", ["source.owl", "target.owl"])
def test_unrelated_ontologies_give_next_to_nothing(shared, side):
    anatomy = shared / "data/alignment/anatomy/mouse-human" / side
    assert len(ontorank.align(shared / "data/protege/pizza-rdfxml.owl", anatomy)) <= 2


def test_cells_are_seldom_taken_for_their_organs(shared):
    cl, uberon = (shared / f"data/life-sciences/ontologies/{n}.obo.xz" for n in ("cl", "uberon"))
    scores = ontorank.align(cl, uberon).scores
    assert len(scores) < 30
    assert (scores >= 0.9).sum() < 5


def test_rejecting_every_wrong_mapping_keeps_the_right_ones():
    task = case("largebio/fma-nci-small", None)
    before = Ranking(task.candidates, unseen(task.name), Decisions())
    chosen = task.candidates.pairs[before.chosen]
    counts, is_right = task.verdicts(chosen)
    after = before.given(Decisions(rejected=set(map(tuple, chosen[counts & ~is_right].tolist()))))
    assert task.counts(task.candidates.pairs[after.chosen]).f1 > task.counts(chosen).f1
