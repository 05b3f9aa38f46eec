import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import ontorank
from benchmarks.rated_pairs import score, scorer_with
from ontorank import OntorankError, OntorankWarning
from ontorank.relatedness.scorer import SHIPPED_MODEL
from tests.needs import need_module

PAIRS = [("car", "automobile"), ("car", "road"), ("car", "banana")]
NAMES = ["coast", "Forests", "knee joint", "rhombomere formation", "zorb", "zorb arm", "qqq", ""]
CORPUS = ["the zorb grips a flim", "a zorb and a flim", "flim factory", "one quux", "coast road"]


def scores(pairs, **options):
    return ontorank.relate(pairs, **options).scores


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("\n".join(CORPUS + ["filler words"] * 15))
    return path


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("images"), np.random.default_rng(0)
    stripes = np.tile(np.arange(96) // 6 % 2 * 200, (96, 1))
    for name, pattern in {"car": stripes, "road": stripes, "wug": stripes.T}.items():
        (folder / name).mkdir()
        noisy = pattern + random.integers(0, 50, pattern.shape)
        Image.fromarray(noisy.astype(np.uint8)).save(folder / name / "one.png")
    return folder


def test_scores_follow_common_sense():
    synonyms, associates, strangers = scores(PAIRS)
    assert 1 > synonyms > 0.85 > associates > 0.5 > 0.3 > strangers > 0


def test_case_plurals_and_order_make_no_difference():
    assert len(set(scores([("coast", "forest"), ("FOREST", "Coast"), (" coasts", "forest")]))) == 1
    assert scores([("Coast", "coast")]).tolist() == [1]


def test_camel_case_is_split_only_if_no_source_has_the_word(tmp_path):
    assert len(set(scores([("CoffeeTable", "sofa"), ("coffee table", "sofa")]))) == 1
    (tmp_path / "a.txt").write_text("a video on youtube\nthe rest")
    pairs = [("YouTube", "video"), ("youtube", "video")]
    assert len(set(scores(pairs, corpus=tmp_path / "a.txt"))) == 1


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), min_size=1, max_size=6))
def test_a_score_does_not_depend_on_the_other_pairs(corpus, pairs):
    scorer = scorer_with(corpus=corpus)
    together = score(scorer, *zip(*pairs, strict=True))
    np.testing.assert_array_equal(together[:1], score(scorer, [pairs[0][1]], [pairs[0][0]]))
    assert not ((together < 0) | (together > 1)).any()


def test_an_unknown_word_has_no_score_and_is_named():
    with pytest.warns(OntorankWarning, match="no score for 2 of 3 pairs: no source knows 'zorb'"):
        found = scores([("zorb", "car"), ("car", "road"), ("zorb", "zorb")])
    assert np.isnan(found).tolist() == [True, False, True]


def test_a_word_with_vowel_signs_does_not_fall_apart(tmp_path):
    (tmp_path / "a.txt").write_text("राम घर गया\nन व क\nसीता", encoding="utf-8")
    found = score(scorer_with(corpus=tmp_path / "a.txt"), ["नीवा", "नया राम"], ["क", "गया"])
    assert np.isnan(found).tolist() == [True, False]


def test_a_data_frame_is_read_by_its_rows():
    frame = need_module("pandas").DataFrame([(*pair, 1) for pair in PAIRS])
    assert scores(frame).tolist() == scores(PAIRS).tolist()


@pytest.mark.parametrize("field", [None, "Abstract"])
def test_a_data_frame_is_a_corpus_too(corpus, field):
    texts = corpus.read_text().replace(" grips", ",; grips").split("\n")
    frame = need_module("pandas").DataFrame({"id": "quux", field or "text": texts})
    pairs = [("zorb", "flim"), ("zorb", "quux")]
    assert (
        scores(pairs, corpus=frame, field=field).tolist() == scores(pairs, corpus=corpus).tolist()
    )


def test_words_that_no_one_source_has_together_have_no_score(corpus):
    with pytest.warns(OntorankWarning, match="no one source knows both of 'zorb', 'banana'"):
        assert np.isnan(scores([("zorb", "banana")], corpus=corpus)).all()


def test_a_corpus_scores_what_wordnet_lacks(corpus):
    together, apart = scores([("zorb", "flim"), ("zorb", "quux")], corpus=corpus)
    assert together > 0.6 > 0.3 > apart


def test_a_corpus_that_barely_knows_a_pair_barely_moves_it(tmp_path):
    (tmp_path / "a.txt").write_text("a red car\nan old automobile\nthe rest")
    moved = scores(PAIRS[:1], corpus=tmp_path / "a.txt") - scores(PAIRS[:1])
    assert -0.02 < moved[0] < 0


def test_one_known_word_does_not_stand_for_a_phrase():
    pairs = [("zorb syndrome", "quux syndrome"), ("zorb filter", "sieve")]
    with pytest.warns(OntorankWarning, match=r"2 of 3 pairs: .* unknown words \('quux', 'zorb'\)"):
        found = scores([*pairs, ("zorb filter", "extended zorb filter")])
    assert np.isnan(found[:2]).all()
    assert found[2] > 0.7


@pytest.mark.parametrize("embeddings", [None, "builtin"])
@pytest.mark.parametrize(
    ("phrase", "kin", "look_alike"),
    [
        ("desert island", "tropical island", "kitchen island"),
        ("wine glass", "beer glass", "magnifying glass"),
        ("horse race", "dog race", "arms race"),
    ],
)
def test_a_shared_word_counts_only_if_the_rest_is_related(phrase, kin, look_alike, embeddings):
    near, far = scores([(phrase, kin), (phrase, look_alike)], embeddings=embeddings)
    assert near > far
    assert far < 0.65


def test_phrases_that_a_corpus_uses_together_stay_close(tmp_path):
    lines = [f"a point cloud of the rain cloud {n}" for n in range(30)] + ["filler words"] * 300
    (tmp_path / "a.txt").write_text("\n".join(lines))
    pair = [("point cloud", "rain cloud")]
    assert scores(pair, corpus=tmp_path / "a.txt") > 0.65 > 0.55 > scores(pair)


def test_the_name_encoder_scores_misspellings():
    with pytest.warns(OntorankWarning, match="embedding model alone"):
        near, far = scores([("pnuemonia", "lung"), ("pnuemonia", "tax")], embeddings="builtin")
    assert near > far + 0.15


def test_the_shipped_model_scores_the_same_when_it_is_named(corpus):
    pairs = [*PAIRS, ("zorb", "flim"), ("coast road", "flim factory")]
    named = scores(pairs, corpus=corpus, model=SHIPPED_MODEL)
    assert named.tolist() == scores(pairs, corpus=corpus).tolist()


def test_the_papers_method_is_its_documented_formula(corpus, images):
    pairs = [("zorb", "flim"), ("car", "road"), ("car", "wug")]
    links = ontorank.relate(pairs, corpus=corpus, images=images, method="paper", explain=True)
    parts = links.details
    counts = ("hits_subject", "hits_object", "hits_both", "documents")
    assert [parts[f"corpus_{name}"][0] for name in counts] == [2, 3, 2, 20]
    seen = parts["visual_kl_normalised"]
    expected = [
        1 - math.log(3 / 2) / math.log(20 / 2),
        0.75 * (1 - parts["wordnet_ngd"][1]) + 0.25 * seen[1],
        seen[2],
    ]
    assert links.scores == pytest.approx(expected, abs=1e-6)


def test_pictures_weigh_a_quarter_unless_told_otherwise(images):
    text, usual, seen = (
        scores(PAIRS, images=images, **weight)
        for weight in ({"visual_weight": 0}, {}, {"visual_weight": 1})
    )
    assert text.tolist() == scores(PAIRS).tolist()
    assert usual == pytest.approx(0.75 * text + 0.25 * seen, abs=2e-6)
    assert (usual != text).tolist() == [False, True, False]


def test_pictures_that_count_for_no_pair_are_pointed_out(images):
    with pytest.warns(OntorankWarning, match="pictures on both sides: 'banana' had none"):
        scores([("car", "banana")], images=images)


def test_any_source_of_hits_can_be_plugged_in(corpus):
    source = scorer_with(corpus=corpus).sources[0].hits
    links = ontorank.relate([("zorb", "flim"), ("zorb", "quux")], hits=source, explain=True)
    assert links.details["service_hits_both"].tolist() == [2, 0]
    assert links.scores[0] > links.scores[1]


def test_no_pairs_give_no_links():
    assert len(ontorank.relate([])) == len(ontorank.relate([], ontology="humanoid-a")) == 0


@pytest.mark.parametrize(
    ("pairs", "options", "cause"),
    [
        (("coast", "forest"), {}, "not a pair of strings"),
        ([("coast", None)], {}, "not a pair of strings"),
        ([1], {}, "not a pair of strings"),
        (None, {}, "give pairs"),
        (PAIRS, {"top": 3}, "do not apply"),
        (None, {"ontology": "humanoid-a", "top": 0}, "not a positive number"),
        (PAIRS, {"visual_weight": math.nan}, "not between 0 and 1"),
        (PAIRS, {"method": "best"}, "neither"),
        (PAIRS, {"method": "paper", "embeddings": "any"}, "takes no model"),
        (PAIRS, {"field": "text"}, "no corpus"),
        (PAIRS, {"corpus": 3}, "takes paths"),
        (PAIRS, {"language": "de"}, "none is given"),
    ],
)
def test_misuse_is_named(pairs, options, cause):
    with pytest.raises(OntorankError, match=cause):
        ontorank.relate(pairs, **options)


@pytest.mark.parametrize(
    ("pair", "options", "method"),
    [
        ("car road", {"method": "paper", "images": None}, "google"),
        ("car banana", {"method": "paper"}, "google"),
        ("car road", {"method": "paper", "visual_weight": 0}, "google"),
        ("car road", {"method": "paper"}, "google-kl"),
        ("car road", {"method": "paper", "visual_weight": 1}, "visual-kl"),
        ("car wug", {}, "visual-kl"),
        ("car road", {}, "ranksvm-visual-kl"),
        ("car road", {"images": None}, "ranksvm"),
    ],
)
@pytest.mark.filterwarnings("ignore:no pair has pictures")
def test_provenance_names_what_went_into_the_scores(images, pair, options, method):
    assert (
        ontorank.relate([pair.split()], **{"images": images} | options).provenance.method == method
    )


def test_terms_are_ranked_in_the_order_given():
    links = ontorank.relate(ontology="humanoid-a", terms=["camera", "battery", "camera"], top=2)
    assert [link.subject_label for link in links] == ["camera"] * 2 + ["battery"] * 2
