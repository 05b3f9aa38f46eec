import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.wu_palmer import wu_palmer
from ontorank.relatedness.distances import google_distance, normalised_kl, symmetric_kl

COUNTS = st.integers(0, 1000)


def ngd(first, second, both, documents):
    return google_distance(*np.array([[first], [second], [both]]), documents).item()


def test_horse_and_rider_as_cilibrasi_and_vitanyi_count_them():
    assert ngd(46_700_000, 12_200_000, 2_630_000, 8_058_044_651) == pytest.approx(0.443, abs=5e-4)


def test_the_ends_of_google_distance():
    assert ngd(5, 5, 5, 100) == ngd(100, 100, 100, 100) == 0
    assert ngd(5, 7, 0, 100) == 1
    assert math.isnan(ngd(0, 7, 0, 100))


@given(COUNTS, COUNTS, COUNTS, COUNTS)
def test_even_counts_that_disagree_give_a_distance(first, second, both, documents):
    distance = ngd(first + 1, second + 1, both, documents)
    assert 0 <= distance <= 1
    assert distance == ngd(second + 1, first + 1, both, documents)


def test_formula_4_by_hand():
    expected = 0.5 * math.log10(0.5 / 0.9) + 0.5 * math.log10(0.5 / 0.1)
    expected += 0.9 * math.log10(0.9 / 0.5) + 0.1 * math.log10(0.1 / 0.5)
    assert symmetric_kl(np.array([0.5, 0.5]), np.array([0.9, 0.1])) == pytest.approx(expected)
    likeness = normalised_kl(np.array([0.0, 1, 9]), np.array([0.0, 1, 1]), np.array([0.0, 3, 3]))
    assert likeness.tolist() == [1, 0.75, 0]


@pytest.mark.parametrize(
    ("first", "second", "stated"),
    [("bird", "woodland", 0.4706), ("coast", "forest", 0.6154), ("mountain", "shore", 0.7692)],
)
def test_wu_palmer_gives_the_papers_table_2(first, second, stated):
    assert wu_palmer(first, second) == pytest.approx(stated, abs=5e-5)
