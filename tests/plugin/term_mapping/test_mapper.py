import pickle
from random import Random

import numpy as np
import pandas as pd
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank import OntorankError, TermMapper, map_terms
from ontorank.alignment.features.names import NameComparison
from ontorank.alignment.features.phrases import in_words
from ontorank.alignment.names.one_side import OntologyAnalysis, TextAnalysis
from ontorank.term_mapping.phrases import PHRASES
from ontorank.term_mapping.ranking import shipped_model
from tests.cell_types import write_cells


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    return write_cells(tmp_path_factory.mktemp("cells") / "cells.obo")


@pytest.fixture(scope="module")
def mapper(cells):
    return TermMapper(cells)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "Erythrocyte": 2,
        "red blood cells": 2,
        "nuetrophils": 3,
        "macrophge": 4,
        "CD4+ thymocytes": 5,
        "PBMC": 6,
        "scavenger corpuscle": 4,
        "CC:3": 3,
        "cc_3": 3,
        "CC:102": 2,
        "CC:7": 4,
        "http://purl.obolibrary.org/obo/CC_3": 3,
        "left kidney, frozen": 12,
        "frozen left kidney": 12,
        "kidney 20 mg": 11,
        "artery, renal": 13,
        "oesophagus": 14,
        "windpipe": 15,
    }.items(),
)
def test_typed_text_gets_its_term(mapper, text, number):
    assert mapper.map(text).term_id == f"CC:{number}"


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "N/A", "n.a.", "-", "?", "unknown", "Not applicable", "#N/A", "GO:0008150"),
        *("CD4- thymocyte", "CD4-negative thymocyte", "mortgage rate", "violin", "kidney bean"),
    ],
)
def test_text_without_a_term_gets_nothing(mapper, text):
    assert mapper.map(text) == (text.strip(), *[None] * 5, ())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("mN", "MN"),
        ("type 3 valve", "type 4 valve"),
        ("metal", "non-metal"),
        ("no diabetes", "diabetes"),
        ("2 ml vial", "9 ml vial"),
    ],
)
def test_a_name_that_conflicts_is_at_best_doubtful(tmp_path, text, label):
    (tmp_path / "one.obo").write_text(f"format-version: 1.2\n\n[Term]\nid: X:1\nname: {label}\n")
    assert [m.term_id for m in map_terms([text, label], tmp_path / "one.obo")] == [None, "X:1"]


def test_an_opposite_sign_is_never_offered(cells):
    match = TermMapper(cells, min_confidence=0).map("CD4- thymocyte", top=20)
    assert "CC:5" not in [match.term_id, *(other.term_id for other in match.alternatives)]


def terms_file(folder, *terms):
    stanzas = (f"[Term]\nid: X:{number}\nname: {term}\n" for number, term in enumerate(terms, 1))
    (folder / "terms.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    return folder / "terms.obo"


def test_a_sign_belongs_to_its_marker(tmp_path):
    labels = (
        "CD27-positive, CD38-positive, CD20-negative B cell",
        "CD20-positive, CD5-negative cell",
    )
    mapper = TermMapper(terms_file(tmp_path, *labels), min_confidence=0)
    assert "signs contradict" in str(mapper.explain("CD20+ B cell", "X:1"))
    assert "signs contradict" not in str(mapper.explain("CD20+ B cell", "X:2"))


def test_inner_capitals_need_not_be_typed(tmp_path):
    mapper = TermMapper(terms_file(tmp_path, "raised IgE level", "raised IgM level", "acetyl-CoA"))
    found = map_terms(["raised ige levels", "RAISED IGM LEVELS", "acetyl coa, frozen"], mapper)
    assert [match.term_id for match in found] == ["X:1", "X:2", "X:3"]


def test_a_definition_decides_between_names_that_fit_alike(tmp_path):
    terms = [
        f'{word} pump\ndef: "A pump for {use}." []'
        for word, use in (("red", "oil"), ("tan", "air"))
    ]
    mapper = TermMapper(terms_file(tmp_path, *terms, "oil can", "air hose"), min_confidence=0)
    assert [mapper.map(text).term_id for text in ("oil pump", "air pump")] == ["X:1", "X:2"]


def test_a_symbol_gets_its_unit_in_its_own_case():
    symbols = {"mW": "milliwatt", "MW": "megawatt", "%": "percent", "μg/m³": "density"}
    symbols |= {"N·m": "newton metre", "N/A": "newton per ampere"}
    units = "".join(
        f'u:u{n} a u:Unit; rdfs:label "{label}"; u:symbol "{symbol}" .'
        for n, (symbol, label) in enumerate([*symbols.items(), ("t", "tonne"), ("t", "teaspoon")])
    )
    head = (
        f"@prefix u: <http://example.org/> . @prefix rdfs: <{rdflib.RDFS}> . u:Unit a rdfs:Class ."
    )
    texts = ["mW", "MW", "%", "µg/m3", "N m", "N/A", "t"]
    found = map_terms(texts, rdflib.Graph().parse(data=head + units), min_confidence=0.6)
    assert [match.term_label for match in found] == [*list(symbols.values())[:5], None, None]


@given(st.text(max_size=30) | st.text("ab1+-,( )/%", max_size=12))
def test_any_text_gets_falling_probabilities_that_sum_to_at_most_one(text):
    match = GO.map(text, top=5)
    scores = [m.score for m in (match, *match.alternatives) if m.term_id]
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) <= 1.003


GO = TermMapper("go-excerpt", min_confidence=0)


def test_no_text_changes_the_score_of_another():
    random, labels = Random(0), ontorank.load("go-excerpt").labels.tolist()
    endings = "s", "ing", ", frozen", " mending", "x"
    texts = [random.choice(labels) + random.choice(endings) for _ in range(25)]
    for text, together in zip(texts, map_terms(texts, GO), strict=True):
        assert GO.map(text).score == pytest.approx(together.score, abs=0.002)


def test_a_text_is_compared_as_the_aligner_compares_a_name():
    whole = OntologyAnalysis(ontorank.load("go-excerpt"))
    first, second = np.arange(300), np.arange(300) + 1
    texts = whole.lexicon.text[first].tolist()
    local = TextAnalysis(whole, texts, whole.name_vectors(first), second)
    expected = NameComparison(whole, first, second).features()
    found = NameComparison(local, first, first + len(first)).features()
    # These rest on the two names alone, and not on what is known of the first one's entity.
    for name in "replaced_words names_encoded extra_function_word other_head".split():
        assert np.ptp(expected[name])
        np.testing.assert_allclose(found[name], expected[name], atol=1e-5, err_msg=name)


def test_several_ontologies_and_branches(cells, tmp_path):
    parts = [write_cells(tmp_path / f"{n[1]}.obo", n) for n in ([1, 3, 10], [10, 11, 12])]
    texts = ["neutrophils", "left kidneys", "organ", "CC:3"]
    assert [m.term_id for m in map_terms(texts, parts)] == ["CC:3", "CC:12", "CC:10", "CC:3"]
    organs = map_terms(texts, parts, under="organ")
    assert [m.term_id for m in organs] == [None, "CC:12", "CC:10", None]
    with pytest.raises(OntorankError, match="unknown term 'orgn'; near matches: CC:10"):
        TermMapper(cells, under=["cell", "orgn"])


def test_a_frame_keeps_its_rows_and_index(mapper):
    frame = pd.DataFrame(
        {"n": ["007", "8", "9"], "Cell type": ["kidneys", None, "violin"]}, [5, 5, 1]
    )
    mapped = map_terms(frame, mapper, column="cell type")
    assert mapped[frame.columns].equals(frame)
    assert mapped["term_id"].fillna("").tolist() == ["CC:11", "", ""]
    assert mapped["score"].dtype == float
    assert map_terms(frame["Cell type"], mapper)["term_id"].equals(mapped["term_id"])
    assert "Cell type_term_id" in map_terms(mapped, mapper, column=2)
    with pytest.raises(OntorankError, match="its headings are 'n', 'Cell type'"):
        map_terms(frame, mapper)


def test_examples_are_reused_also_for_variants(cells):
    examples = pd.DataFrame({"text": ["blue gobblers", "kidneys"], "term_id": ["CC:4", "none"]})
    found = map_terms(["Blue  Gobblers", "blue gobbler", "kidneys"], cells, examples=examples)
    assert [m.term_id for m in found] == ["CC:4", "CC:4", None]
    assert found[0].score == 1 > found[1].score


def test_the_ranker_adapts_to_examples():
    labels = [label for label in ontorank.load("go-excerpt").labels if len(label) > 12][:61]
    texts = [f"{label} (mimic)" for label in labels]
    examples = pd.DataFrame({"text": texts[1:], "term_id": "none"})
    taught = TermMapper("go-excerpt", examples=examples, min_confidence=0)
    assert GO.map(texts[0]).score > 0.5 > taught.map(texts[0]).score
    assert taught.map(labels[0] + "s").score > 0.5


def test_an_explanation_agrees_with_the_result(mapper):
    why = mapper.explain("left kidney, frozen")
    assert (why.is_mapped, why.match) == (True, mapper.map("left kidney, frozen"))
    assert "another term is likelier" in str(mapper.explain("left kidney, frozen", "trachea"))
    assert "signs contradict" in str(mapper.explain("CD4- thymocyte", "CC:5"))
    unworded = [n for n in shipped_model().feature_names if in_words(n) == n.replace("_", " ")]
    assert set(unworded) <= PHRASES.keys()


def test_a_mapper_travels_without_its_prepared_names(mapper):
    expected = mapper.map("nuetrophils")
    assert len(sent := pickle.dumps(mapper)) < 200_000
    assert pickle.loads(sent).map("nuetrophils") == expected


def test_sparql_maps_literals(cells):
    query = """
        SELECT ?text ?term ?organ {
            VALUES ?text { "nuetrophils" "kidneys"@en "N/A" }
            BIND(<urn:ontorank:mapTerm>(?text) AS ?term)
            BIND(<urn:ontorank:mapTerm>(?text, "organ") AS ?organ)
        }"""
    rows = rdflib.Graph().parse(cells, format="obo").query(query)
    found = {
        str(text): [term and term.rpartition("_")[2] for term in terms] for text, *terms in rows
    }
    assert found == {"nuetrophils": ["3", None], "kidneys": ["11", "11"], "N/A": [None, None]}
