import math

import numpy as np
import pytest

from ontorank.relatedness.text.backoff import HitCounts, NameWords
from tests.adapters.evidence.corpus.in_memory import index_texts

TEXTS = ["red fox den", "red hen", "fox and hen", "den of a fox", "red", "hen", "x 7", *["pad"] * 9]


class Recorded:
    """A source that notes what it is asked, as a live service would be."""

    def __init__(self):
        self.index, self.asked = index_texts(TEXTS, "test"), []
        self.document_count = self.index.document_count

    def hits(self, concepts):
        self.asked += concepts
        return self.index.hits(concepts)

    def joint_hits(self, concepts, first, second):
        self.asked += [(concepts[a], concepts[b]) for a, b in zip(first, second, strict=True)]
        return self.index.joint_hits(concepts, first, second)


def counts(one, other, source=None):
    counts = HitCounts(source or Recorded(), NameWords.of([one, other]), every_word=False)
    both, distance = counts.of_pairs(np.array([0]), np.array([1]))
    return [*counts.hits[:2].tolist(), both.item(), distance.item()]


def ngd(first, second, both):
    return min(1, math.log(max(first, second) / both) / math.log(len(TEXTS) / min(first, second)))


def test_a_phrase_with_hits_is_counted_whole_and_its_words_are_not_asked_for():
    source = Recorded()
    assert counts(("red fox",), ("den",), source) == [1, 2, 1, pytest.approx(ngd(1, 2, 1))]
    assert source.asked == [("red fox",), ("den",), (("red fox",), ("den",))]


def test_a_concept_is_any_of_its_names():
    assert counts(("vixen", "fox", "hen"), ("red",))[:3] == [5, 3, 2]


def test_a_phrase_without_hits_falls_back_on_its_words():
    to_den, to_fox = ngd(2, 3, 1), ngd(3, 3, 1)
    den, fox = math.log1p(16 / 2), math.log1p(16 / 3)
    mean = (den * to_den + fox * to_fox) / (den + fox)
    expected = (mean + min(to_den, to_fox)) / 2
    assert counts(("den of the fox",), ("red",)) == [0, 3, 0, pytest.approx(expected)]


def test_the_best_known_name_stands_in():
    assert counts(("qq zz", "den of the fox"), ("red",)) == counts(("den of the fox",), ("red",))


def test_an_unknown_word_matches_only_itself():
    assert counts(("qq fox",), ("fox qq",))[3] == 0
    assert counts(("qq fox",), ("zz fox",))[3] > 0.5


@pytest.mark.parametrize("name", ["qq", "qq of zz", "qq 7", "qq x", "", "?"])
def test_a_name_without_a_known_word_has_no_distance(name):
    assert math.isnan(counts((name,), ("fox",))[3])
