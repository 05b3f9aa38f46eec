import math
import shutil
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.stats import entropy

from benchmarks.pictures import fold_accuracies
from ontorank.adapters.errors import InputError, OntorankWarning
from ontorank.adapters.evidence.pictures.visual_counts import BACKGROUND, read_counts
from ontorank.relatedness.visual import models as visual
from ontorank.relatedness.visual.katz import conditional_probabilities, trigram_probabilities
from ontorank.relatedness.visual.models import count_cube, pooled, visual_models
from ontorank.relatedness.visual.words import trigrams, visual_words

CONCEPTS = [("fence",), ("railing",), ("venetian blind",), ("unicorn",)]
FIRST, SECOND = np.array([[0, 1, 0, 0, 0], [1, 0, 2, 0, 3]])


def stripes(period, seed):
    noise = np.random.default_rng(seed).normal(0, 12, (120, 120))
    return np.clip(128 + 80 * np.sin(np.arange(120) * math.tau / period) + noise, 0, 255)


@pytest.fixture
def photos(tmp_path):
    for folder, period, turns in (("Fences", 12, 0), ("railing", 14, 0), ("venetian_blind", 12, 1)):
        (tmp_path / "photos" / folder).mkdir(parents=True)
        for seed in range(3):
            grey = np.rot90(stripes(period, seed), turns).astype(np.uint8)
            Image.fromarray(grey).save(tmp_path / "photos" / folder / f"{seed}.png")
    return tmp_path / "photos"


def scores(*sources):
    return np.array(visual_models(sources, CONCEPTS).compare(CONCEPTS, FIRST, SECOND))


def test_a_word_tells_direction_edges_and_brightness():
    grey = np.zeros((16, 48), np.float32)
    grey[:, :16] = 100 + 10 * np.arange(16)
    grey[:, 16:32] = 10 * np.arange(16)[:, None]
    words = visual_words(grey, np.ones(grey.shape, bool))
    bright_ramp, downward_ramp, step, black = words[1, [1, 5, 4, 10]]
    assert [bright_ramp, downward_ramp, step, black] == [0b101011, 0b001110, 0b011001, 0]


def test_trigrams_take_the_upper_and_left_neighbours_inside_the_region():
    words = np.array([[9, 1, -1], [2, 3, 4]])
    assert trigrams(words).tolist() == [np.ravel_multi_index((1, 2, 3), (64,) * 3)]


@given(st.integers(0, 999), st.sampled_from([2, 5, 24]), st.sampled_from([0.01, 0.3, 3, 300]))
def test_every_distribution_is_positive_and_sums_to_one(seed, words, density):
    random = np.random.default_rng(seed)
    counts = random.poisson(density * random.lognormal(-2, 2, (words,) * 3))
    for probabilities in (conditional_probabilities(counts), trigram_probabilities(counts)):
        assert probabilities.min() > 0
        np.testing.assert_allclose(probabilities.sum(axis=-1), 1)


def test_a_worked_example_of_absolute_discounting():
    # One count of 1 and one of 2 give the discount 2/5. Words alone have (4, 2, 3, 1) / 10.
    counts = np.array([[3, 1, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
    expected = [[0.65, 0.15, 0.15, 0.05], [0.8 / 7, 0.4 / 7, 0.8, 0.2 / 7], [0.4, 0.2, 0.3, 0.1]]
    np.testing.assert_allclose(conditional_probabilities(counts)[:3], expected)


def test_good_turing_follows_katz_where_it_is_valid():
    n = {1: 120, 2: 40, 3: 20, 4: 12, 5: 8, 6: 6}
    counts = np.zeros((3, 400), int)
    counts[0, :206] = np.repeat(list(n), list(n.values()))
    counts[1, 0] = 50
    probabilities = conditional_probabilities(counts)
    assert probabilities[1].min() > 0
    for r, probability in dict(zip(counts[0, :206], probabilities[0], strict=False)).items():
        large = 6 * n[6] / n[1]
        kept = 1 if r > 5 else ((r + 1) * n[r + 1] / n[r] / r - large) / (1 - large)
        assert probability == pytest.approx(kept * r / counts[0].sum())


def test_formula_3_is_plain_counting_when_nothing_is_unseen():
    words = np.random.default_rng(0).integers(0, 3, (40, 40))
    cells = product(range(1, 40), repeat=2)
    seen = Counter((words[i - 1, j], words[i, j - 1], words[i, j]) for i, j in cells)
    cube = np.bincount(trigrams(words), minlength=64**3).reshape(64, 64, 64)[:3, :3, :3]
    for (upper, left, word), count in seen.items():
        total = sum(seen[upper, left, other] for other in range(3))
        assert conditional_probabilities(cube)[upper, left, word] == pytest.approx(count / total)


def test_distances_follow_formula_4_and_the_pictures(photos):
    counts = visual_models([photos]).counts
    p, q, b = (
        trigram_probabilities(count_cube(tables))
        for tables in ([counts["fences"]], [counts["railing"]], read_counts(BACKGROUND).values())
    )
    pq, pb, qb = (
        entropy(x, y, base=10) + entropy(y, x, base=10) for x, y in ((p, q), (p, b), (q, b))
    )
    raw, likeness = scores(photos)
    assert (raw[0], likeness[0]) == pytest.approx((pq, 1 - pq / (pb + qb)), rel=1e-4)
    assert raw[2] > raw[1] == raw[0] > raw[3] == 0
    assert 0 <= likeness[2] < likeness[1] == likeness[0] < likeness[3] == 1
    assert np.isnan([raw[4], likeness[4]]).all()


def test_a_score_depends_on_no_other_folder_pair_or_block(photos, monkeypatch):
    together = scores(photos)
    monkeypatch.setattr(visual, "_PICTURES_PER_BLOCK", 1)
    monkeypatch.setattr(visual, "_TABLES_PER_MERGE", 2)
    monkeypatch.setattr(visual, "_MODELS_IN_MEMORY", 1)
    np.testing.assert_array_equal(scores(photos), together)
    shutil.rmtree(photos / "venetian_blind")
    alone = visual_models([photos]).compare(CONCEPTS[1::-1], np.array([0]), np.array([1]))
    np.testing.assert_array_equal(np.ravel(alone), together[:, 0])


def test_a_concept_has_the_pictures_of_each_of_its_names_once(photos):
    concepts = [("VenetianBlinds",), ("fence", "Fences", "railing"), ("rail",), ("",)]
    assert visual_models([photos]).picture_counts(concepts).tolist() == [3, 6, 0, 0]


def test_concepts_without_pictures_get_no_score(photos):
    concepts = [("unicorn",), ("dragon",)]
    with pytest.warns(OntorankWarning, match="such as fences, railing"):
        models = visual_models([photos], concepts)
    assert np.isnan(models.compare(concepts, np.array([0]), np.array([1]))).all()


def test_a_broken_picture_is_named_and_changes_nothing(photos):
    expected = scores(photos)
    (photos / "railing/broken.jpg").write_text("<html>")
    Image.new("L", (1, 1)).save(photos / "railing/dot.gif")
    (photos / "unasked").mkdir()
    (photos / "unasked/broken.jpg").touch()
    with pytest.warns(OntorankWarning) as caught:
        np.testing.assert_array_equal(scores(photos), expected)
    assert [str(w.message).split("railing/")[1][:7] for w in caught] == ["broken.", "dot.gif"]
    with pytest.warns(OntorankWarning), pytest.raises(InputError, match="no picture could be used"):
        visual_models([photos / "unasked"])


def test_saved_models_give_the_same_scores_alone_or_with_more_pictures(photos, tmp_path):
    visual_models([photos]).save(tmp_path / "all")
    visual_models([photos / "Fences"]).save(tmp_path / "fences.npz")
    expected = scores(photos)
    np.testing.assert_array_equal(scores(tmp_path / "all"), expected)
    shutil.rmtree(photos / "Fences")
    np.testing.assert_array_equal(scores(tmp_path / "fences.npz", photos), expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer ontorank"),
        ({"format": "something else"}, "not a folder of pictures"),
        ({"trigrams": [64**3]}, "not a folder of pictures"),
        ({"counts": [1, 2]}, "not a folder of pictures"),
        ({"concepts": np.array(["cat"], object)}, "not a folder of pictures"),
        ({"counts": np.zeros(10**6, int)}, "expands past the limit"),
    ],
)
def test_version_1_opens_and_any_other_file_is_refused(tmp_path, change, cause):
    path = tmp_path / "models.npz"
    arrays = {"format": "ontorank visual models", "version": 1, "concepts": ["cat"]}
    arrays |= {"pictures": [7], "lengths": [1], "trigrams": [5], "counts": [9]}
    np.savez_compressed(path, **arrays)
    assert visual_models([path]).picture_counts([("Cat",)]).tolist() == [7]
    np.savez_compressed(path, **arrays | change)
    with pytest.raises(InputError, match=cause):
        visual_models([path])
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="whole, saved"):
        visual_models([path])


def test_the_background_counts_the_words_that_pictures_get_today(shared):
    fresh = pooled(list(visual_models([shared / "data/relatedness/images"]).counts.values()))
    (shipped,) = read_counts(BACKGROUND).values()
    # Another JPEG library may round a few pixels differently.
    assert np.abs(count_cube([fresh]) - count_cube([shipped])).sum() < 0.02 * shipped.counts.sum()


def test_held_out_pictures_are_named_better_than_by_unigrams(shared):
    accuracies = fold_accuracies()
    assert accuracies["trigrams"].mean() >= 0.35
    assert (accuracies["trigrams"] > accuracies["unigrams"]).all()
