"""Floors under the benchmark's figures, with models that never saw the track."""

import numpy as np
import pytest

import ontorank
from benchmarks import robots
from benchmarks.alignment import equal_names, f1
from benchmarks.tracks import cases, model_without
from ontorank.adapters.links import Verdict
from ontorank.alignment.ranking import Ranking, shipped_model
from ontorank.alignment.results import mappings
from ontorank.alignment.review.decisions import Decisions

pytestmark = [
    pytest.mark.usefixtures("shared"),
    pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning"),
]


@pytest.mark.parametrize(
    ("track", "floor"),
    [
        ("anatomy", 0.905),
        ("conference", 0.66),
        ("largebio", 0.9),
        ("mse", 0.7),
        ("dh", 0.55),
        ("go", 0.985),
    ],
)
def test_f1_is_above_its_floor_and_above_equal_names(track, floor):
    model = model_without(track)
    assert f1(track, "", lambda case: case.mappings(model)) >= max(
        floor, f1(track, "", equal_names)
    )


def test_the_shipped_model_is_what_the_rebuild_gives():
    rebuilt, shipped = model_without(), shipped_model()
    assert list(rebuilt.feature_names) == list(shipped.feature_names)
    features = shipped.select(cases("anatomy", None)[0].candidates.plain_features)
    assert np.abs(rebuilt.predict(features) - shipped.predict(features)).mean() < 0.005


@pytest.mark.parametrize("name", robots.TASKS)
def test_robots_moving_parts(name):
    assert robots.counts(name).f1 >= 0.9


@pytest.mark.parametrize("side", ["source.owl", "target.owl"])
def test_unrelated_ontologies_give_next_to_nothing(shared, side):
    anatomy = shared / "data/alignment/anatomy/mouse-human" / side
    assert len(ontorank.align(shared / "data/protege/pizza-rdfxml.owl", anatomy)) <= 2


def test_rejecting_every_wrong_mapping_keeps_the_right_ones():
    case = cases("largebio", None)[0]
    before = Ranking(case.candidates, model_without("largebio"), Decisions())
    listed = set(case.reference.take(~case.reference.judged(Verdict.REJECTED)).pairs())
    chosen = case.candidates.pairs[before.chosen].tolist()
    wrong = frozenset(tuple(pair) for pair in chosen if tuple(case.task.iris[pair]) not in listed)
    after = before.given(Decisions(rejected=wrong))
    assert case.counts(mappings(after)).f1 > case.counts(mappings(before)).f1
