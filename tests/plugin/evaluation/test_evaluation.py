import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import ndcg_score

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.numeric.correlation import pearson, spearman
from ontorank.evaluation.evaluate import evaluate
from ontorank.evaluation.mappings import MappingCounts, score_mappings
from ontorank.evaluation.rankings import score_rankings
from ontorank.evaluation.ratings import compat
from tests.sample_links import SOURCE, A, B, link, links_of, mappings

OBO = "http://purl.obolibrary.org/obo/"


def test_the_rules_of_the_oaei():
    synonym = "http://www.geneontology.org/formats/oboInOwl#Synonym"
    reference = links_of(
        *(link(A + name, B + name) for name in "1234"),
        link(A + "5", B + "5", verdict=Verdict.UNSURE),
        link(A + "6", B + "6", predicate=Predicate.BROAD_MATCH),
    )
    result = links_of(
        *(link(A + name, B + name) for name in "11256"),
        link(A + "3", B + "3", predicate=Predicate.NARROW_MATCH),
        link(synonym, synonym),
    )
    counts = score_mappings(result, reference)
    assert counts == (2, 3, 4)
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert MappingCounts.total([counts, MappingCounts(0, 0, 1)]) == (2, 3, 5)


def test_a_reference_in_the_other_direction_is_turned_round():
    with pytest.warns(OntorankWarning, match="turned round"):
        assert evaluate(mappings("x"), links_of(link(B + "x", A + "x")))["f1"] == 1


def test_a_ranking_is_scored_against_a_reference_in_the_other_direction():
    candidates = links_of(link(A + "x", B + "x", predicate=Predicate.SIMILAR))
    with pytest.warns(OntorankWarning, match="turned round"):
        assert evaluate(candidates, links_of(link(B + "x", A + "x")))["mrr"] == 1


def test_an_editor_may_have_turned_some_equivalences_round():
    saved = links_of(link(A + "x", B + "x"), link(B + "y", A + "y"), link(B + "x", A + "x"))
    assert score_mappings(saved, mappings("x", "y")) == (2, 2, 2)


def test_the_reference_of_another_task_is_said():
    with pytest.warns(OntorankWarning, match="none of the result's subjects"):
        assert evaluate(mappings("x"), links_of(link(OBO + "1", OBO + "2")))["f1"] == 0


def test_individuals_are_dropped_on_request(cli, tmp_path):
    ontology, result, reference = (tmp_path / name for name in ("a.ttl", "found.rdf", "true.rdf"))
    ontology.write_text(SOURCE + ":left a owl:NamedIndividual, :Arm .")
    mappings("Arm", "left").write(result)
    mappings("Arm").write(reference)
    for options, found in ((), 2), (("--drop-individuals", ontology, "humanoid-b"), 1):
        done = cli("evaluate", result, reference, "--json", *options)
        assert json.loads(done.out)["found"] == found


def test_either_side_may_be_a_table_of_curies(tmp_path):
    iris = links_of(link(OBO + "MA_1", "http://cmt#Paper"), link(OBO + "MA_2", "http://cmt#Bid"))
    (tmp_path / "curies.tsv").write_text("MA:1\tcmt:Paper\nMA:2\tekaw:Bid\n")
    for sides in (iris, tmp_path / "curies.tsv"), (tmp_path / "curies.tsv", iris):
        assert evaluate(*sides)["correct"] == 1


@pytest.mark.parametrize("option", [{"task": "f1"}, {"cutoffs": (0, 1)}])
def test_a_wrong_option_is_said(option):
    with pytest.raises(OntorankError, match="must be"):
        evaluate(mappings("x"), mappings("x"), **option)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2))
@pytest.mark.filterwarnings("ignore")
def test_correlations_equal_scipys(rows):
    x, y = np.array(rows, dtype=float).T
    assert pearson(x, y) == pytest.approx(stats.pearsonr(x, y)[0], nan_ok=True)
    assert spearman(x, y) == pytest.approx(stats.spearmanr(x, y)[0], nan_ok=True)


def test_compat():
    assert compat(np.array([0.6835]), np.array([0.7230])) == pytest.approx(1 - 0.0395 / 0.7230)
    assert compat(np.array([0.25, 0.9]), np.array([0.5, 0])) == 0.5
    assert math.isnan(compat(np.array([7.2]), np.array([0.5])))


@given(st.lists(st.integers(0, 3), min_size=2).filter(any), st.integers(1, 10))
def test_ndcg_equals_scikit_learns(gains, cutoff):
    expected = {item: gain for item, gain in enumerate(gains) if gain}
    result = scored_for_one_query({n: -n for n in range(len(gains))})
    ours = score_rankings(result, scored_for_one_query(expected), [cutoff], graded=True)[
        f"ndcg@{cutoff}"
    ]
    assert ours == pytest.approx(ndcg_score([gains], [-np.arange(len(gains))], k=cutoff))


@pytest.mark.parametrize("suffix", [".tsv", ".sssom.tsv", ".rdf", ".ttl"])
def test_candidates_are_scored_as_a_ranking(cli, tmp_path, suffix):
    rows = [("1", "9", 0.2), ("1", "1", 0.9), ("2", "9", 0.9), ("2", "2", 0.5)]
    candidates = links_of(*(link(A + a, B + b, s, Predicate.SIMILAR) for a, b, s in rows))
    candidates.write(tmp_path / f"top{suffix}")
    mappings("1", "2", "3").write(tmp_path / "reference.rdf")
    done = cli(
        "evaluate", tmp_path / f"top{suffix}", tmp_path / "reference.rdf", "--at=1,2", "--json"
    )
    assert json.loads(done.out) == pytest.approx(
        {
            "queries": 3,
            "p@1": 1 / 3,
            "p@2": 1 / 3,
            "hits@1": 1 / 3,
            "hits@2": 2 / 3,
            "mrr": 1 / 2,
            "ndcg@1": 1 / 3,
            "ndcg@2": (1 + 1 / math.log2(3)) / 3,
        }
    )


def test_expected_neighbours_may_be_curies_or_labels(tmp_path):
    rows = [
        Link(OBO + "GO_1", Predicate.SIMILAR, f"{OBO}GO_{n}", 1 / n, "repair", f"Term {n}")
        for n in (2, 3, 4)
    ]
    (tmp_path / "expected.csv").write_text("Repair;go:2\nGO:1;term 4\n")
    measures = evaluate(links_of(*rows), tmp_path / "expected.csv")
    assert (measures["queries"], measures["p@3"]) == (1, pytest.approx(2 / 3))


def test_rated_pairs_in_any_order_and_case(cli, tmp_path):
    rows = [("cup", "mug", 0.9), ("cup", "sea", 0.1), ("car", "bus", 0.4), ("qq", "zz", math.nan)]
    result, reference = tmp_path / "result.tsv", tmp_path / "rated.csv"
    links_of(*(link(*row, Predicate.RELATED) for row in rows), command="relate").write(result)
    reference.write_text("Ratings\nMug;Cup;3,6\ncup;sea;0,8\nBUS;car;3,2\nqq;zz;1\n")
    measures = json.loads(cli("evaluate", result, reference, "--json").out)
    assert measures == pytest.approx(
        {
            "pairs": 4,
            "scored": 3,
            "coverage": 0.75,
            "pearson": stats.pearsonr([0.9, 0.1, 0.4], [3.6, 0.8, 3.2])[0],
            "spearman": 1,
            "compat": 2 / 3,
            "scale": 4,
        }
    )
    assert "ratings up to 3.6" in cli("evaluate", result, reference, "--scale", 2).err


def test_an_empty_result_is_said_and_an_empty_reference_refused(cli, tmp_path):
    mappings().write(tmp_path / "none.ttl")
    mappings("x").write(tmp_path / "one.rdf")
    done = cli("evaluate", tmp_path / "none.ttl", tmp_path / "one.rdf")
    assert done.status == 0
    assert "holds no links" in done.err
    assert dict(map(str.split, done.out.splitlines()))["f1"] == "0.0000"
    done = cli("evaluate", tmp_path / "one.rdf", tmp_path / "none.ttl")
    assert (done.status, done.out) == (1, "")
    assert "none.ttl: holds no mappings" in done.err


def scored_for_one_query(scores):
    rows = (Link("q", Predicate.SIMILAR, str(n), score, "", "") for n, score in scores.items())
    return Links.from_rows(rows, Provenance("similar", ""))


def test_a_partial_reference_judges_only_what_it_speaks_of(cli, tmp_path):
    def table(name, *rows):
        lines = ["subject_id\tobject_id\tverdict", *(row.replace(" ", "\t") for row in rows)]
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    pairs = "a1 b1", "a2 b9", "a3 b3", "a4 b4", "a5 b5", "a6 b6"
    result = table("result.tsv", *(f"{pair} yes" for pair in pairs))
    known = "a1 b1 yes", "a2 b2 yes", "a3 b3 no", "a4 b8 no", "a5 sssom:NoTermFound yes"
    reference = table("reference.tsv", *known)
    assert evaluate(result, reference)["found"] == 6
    assert evaluate(result, reference, partial=True)["precision"] == 1 / 4
    listed = cli("evaluate", result, reference, "--differences", "--partial").out.splitlines()
    assert [" ".join(line.split("\t")[:3]) for line in listed[1:]] == [
        "a2 b2 reference",
        "a2 b9 result",
        "a3 b3 result",
        "a5 b5 result",
    ]
    whole = json.loads(cli("evaluate", result, reference, "--differences", "--json").out)
    assert len(whole["differences"]) == 6
