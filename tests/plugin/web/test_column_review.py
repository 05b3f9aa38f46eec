import pytest

from ontorank import OntorankError, load, map_terms
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.term_mapping.ranker import TermRanker
from ontorank.term_mapping.ranking import shipped_model
from ontorank.term_mapping.review import ColumnReview
from ontorank.term_mapping.terms import OfferedTerms
from ontorank.web.column_review import MAX_REQUEST_BYTES, column_review_routes
from ontorank.web.server import Server
from tests.cell_types import write_cells

COUNTS = {"kidney": 9, "N/A": 50, "<i>violin</i>": 7, "blood cell": 2, "Blood Cell": 2, "": 3}
# The second half of a double click. An answer would clear the message at once.
SECOND_CLICK = """const message = document.getElementById("message");
    message.textContent = "no answer was sent";
    document.getElementById("none").dispatchEvent(new MouseEvent("click", { detail: 2 }));
    return message.textContent"""


@pytest.fixture
def start(tmp_path):
    terms = OfferedTerms([load(write_cells(tmp_path / "cells.obo"))])
    file = DecisionFile(tmp_path / "d.sssom.tsv")
    return lambda: ColumnReview(TermRanker(terms, shipped_model()), COUNTS, file)


def test_each_text_is_asked_once_and_the_answers_last(start, tmp_path):
    review, other = start(), start()
    assert review.queue() == ["blood cell", "<i>violin</i>", "kidney"]
    assert review.rows["blood cell"] == 4
    review.decide("blood cell", "CC:2")
    review.decide("kidney", None)
    with pytest.raises(OntorankError, match="answered meanwhile"):
        other.decide("kidney", "CC:11")
    assert start().queue() == ["<i>violin</i>"]
    found = map_terms(["Blood Cell", "kidney"], tmp_path / "cells.obo", examples=review.file.path)
    assert [match.term_id for match in found] == ["CC:2", None]
    assert review.undo() == "kidney"
    assert start().queue() == ["<i>violin</i>", "kidney"]


def test_the_page_answers_by_key(start, visit):
    review = start()
    routes = column_review_routes(review, "Review", "ontorank map")
    with Server(routes, max_bytes=MAX_REQUEST_BYTES) as server, visit(f"{server.url}/") as tab:
        tab.wait("#text", "blood cell")
        tab.press("/", *"trachea", "Enter")
        tab.wait("#options button:first-child", "trachea")
        tab.press("1")
        tab.wait("#text", "<i>violin</i>")
        assert tab.run(SECOND_CLICK) == "no answer was sent"
        tab.click("#none")
        tab.wait("#text", "kidney")
        assert tab.run("return document.activeElement.id") != "none"  # a space would answer again
        tab.press("u")
        tab.wait("#text", "<i>violin</i>")
        tab.press("n")
        tab.wait("#text", "kidney")
        tab.press("u")
        tab.wait("#text", "<i>violin</i>")
    assert [(link.subject_label, link.object_label) for link in review.file.read()] == [
        ("blood cell", "trachea")
    ]
