"""The page of `similar` and `genes`."""

import re

import numpy as np
import pytest

import ontorank
from tests.browser import NARROW, WIDE
from tests.similarity_oracle import curie, write_obo
from tests.small_task import HOSTILE

LONG = "regulation of " * 8 + "x" * 70


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tree of 120 terms, and 300 genes that are annotated in three of its branches."""
    folder = tmp_path_factory.mktemp("similarity")
    path = write_obo(folder / "x.obo", [(n, (n - 1) // 3, "is_a") for n in range(1, 121)], size=121)
    path.write_text(
        path.read_text().replace("term 13\n", f"{LONG}\n").replace("term 14\n", "<img src=x>\n")
    )
    random = np.random.default_rng(0)
    rows = [
        f"G{n}\t{curie(40 + 27 * (n % 3) + t)}" for n in range(300) for t in random.choice(9, 3)
    ]
    (folder / "genes.tsv").write_text("gene\tterm\n" + "\n".join(rows))
    (folder / "list.txt").write_text("\n".join([*(f"G{n}" for n in range(300)), "G1000", "<img>"]))
    return folder


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_three_hundred_genes_can_be_read_and_pointed_at(visit, cli, folder, size):
    words = "genes", folder / "x.obo", folder / "genes.tsv", "--list", folder / "list.txt"
    assert cli(*words, "--clusters", 3, "-o", folder / "g.html", "-o", folder / "g.tsv").status == 0
    table = [line.split("\t") for line in (folder / "g.tsv").read_text().splitlines()[1:]]
    with visit((folder / "g.html").as_uri(), size) as tab:
        tab.wait("body[aria-busy=false]")
        assert tab.fits() and not tab.texts("img")
        assert tab.run("return document.querySelector('#rows bdi').offsetHeight") >= 12
        left_out, *listed = tab.texts("details:not(:has(table)) p, details:first-of-type table")[:4]
        assert "G1000" in left_out and "<img>" in left_out
        for number, names in enumerate(listed, 1):
            assert names.split(" · ") == [row[0] for row in table if row[-1] == str(number)]
        assert "best 2,000 of 44,850 pairs" in tab.text("#cut")

        tab.click("#overview")
        assert tab.get("#map", "scrollTop") > 2000
        x, y = tab.middle("#map")
        tab.run("return new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
        tab.point_at(x + 40, y)
        tab.wait("#tip:not([hidden])")
        pair = tab.texts("#tip bdi")
        expected = ontorank.genes(folder / "x.obo", folder / "genes.tsv", pairs=[pair]).scores[0]
        assert float(tab.text("#tip strong")) == pytest.approx(expected, abs=0.001)


def test_the_best_pairs_are_explained_and_long_labels_keep_within_their_boxes(visit, cli, folder):
    terms = map(curie, (100, 7, 60, 20, 90, 14, 13, 40, 41))
    assert cli("similar", folder / "x.obo", *terms, "-o", folder / "t.html").status == 0
    with visit((folder / "t.html").as_uri(), NARROW) as tab:
        tab.wait("#numbers")
        scores = list(map(float, tab.texts("#scores td.number")))
        assert scores == sorted(scores, reverse=True) and len(scores) == 36
        titles = [text for text in tab.texts("summary") if not text.startswith("Cluster")]
        assert [float(title.rpartition(" ")[2]) for title in titles] == scores[:10]
        tab.run("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert LONG in tab.texts(".term.common bdi") and "<img src=x>" in tab.texts(".term bdi")
        assert "↑ is_a" in tab.texts(".edge")
        overrun = """return [...document.querySelectorAll(".term")]
            .some((box) => box.scrollWidth > box.clientWidth)"""
        assert tab.fits() and not tab.run(overrun) and not tab.texts("img")


@pytest.mark.filterwarnings("ignore::ontorank.adapters.errors.OntorankWarning")
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"terms": ["DNA repair", "nucleus"]}, "no common ancestor"),
        ({"terms": ["DNA repair", "DNA repair"], "measure": "cosine"}, "1 pair."),
        ({"pairs": [("no such", HOSTILE)]}, "Left out: 2 terms"),
        ({"top": 1}, "The map has the first 300 terms"),
        ({"terms": "DNA repair", "method": "paper"}, "The learned function"),
        ({"terms": "DNA repair", "method": "paper", "dimensions": 4}, "4 learned functions"),
        ({"terms": ["DNA repair"], "against": ["nucleus", "mismatch repair"]}, "2 pairs"),
        ({"sets": {"a": ["DNA repair", "nucleus"], "b": ["mismatch repair"]}}, "mean best match"),
    ],
)
def test_every_kind_of_question_has_a_page(tmp_path, question, expected):
    ontorank.similar("go-excerpt", **question).write(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert expected in page
    assert "<img" not in page and not re.search(r'(?:src|href)="(?!data:)', page)
