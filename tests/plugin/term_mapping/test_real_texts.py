"""Floors for the shipped model. It has seen these texts, and the benchmark's models have not."""

import pytest

from benchmarks.texts import TextTask, mapped_name_pairs
from ontorank.term_mapping.ranker import TermRanker
from ontorank.term_mapping.ranking import shipped_model

pytestmark = pytest.mark.usefixtures("shared")


@pytest.mark.parametrize(
    ("name", "floor"), {"atlas_cl": 0.815, "atlas_uberon": 0.88, "atlas_efo": 0.935}.items()
)
def test_the_first_term_is_mostly_the_curators(name, floor):
    task = TextTask(name)
    assert task.judged(TermRanker(task.terms, shipped_model()).answers(task.texts)).mean() > floor


def test_a_text_gets_no_subtype_that_it_does_not_name():
    ranker = TermRanker(TextTask("atlas_cl").terms, shipped_model())
    found = ranker.answers(["CD8+ T-cells", "CD4+ T cells"], 1, 0).matches()
    assert [match.term_id for match in found] == ["CL:0000625", "CL:0000624"]


def test_few_near_misses_are_mapped():
    """No model was trained on these pairs."""
    mapped = [pair["same"] for pair, is_mapped in mapped_name_pairs(shipped_model()) if is_mapped]
    assert (mapped.count("no") <= 5, mapped.count("yes") >= 37) == (True, True)
