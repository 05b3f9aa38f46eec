import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import ontorank
from ontorank import OntorankError, OntorankWarning, align, relate, similar
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.writers.targets import SUFFIXES
from tests.sample_links import SOURCE, A, B, link, links_of, mappings

THESAURUS = f'<{A}c> <http://www.w3.org/2004/02/skos/core#prefLabel> "c" .\n'
DATA = [suffix for suffix in SUFFIXES if suffix != ".html"]


def check_is_kept(path, cause):
    before = path.read_bytes()
    with pytest.raises(OntorankError, match=f"{cause}.*--force"):
        mappings("Wrist").write(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
    mappings("Wrist").write(path, force=True)
    assert path.read_bytes() != before


@pytest.fixture(scope="module")
def results():
    sides = "humanoid-a", "humanoid-b"
    return [
        align(*sides, subsumptions=True),
        align(*sides, top=2),
        mappings(),
        similar("go-excerpt", "DNA repair", measure="resnik"),
        relate([("DNA repair", "nucleus")], ontology="go-excerpt", explain=True),
        relate([("car", "road")]),
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_one_result_replaces_another(tmp_path, results, suffix):
    path = tmp_path / f"out{suffix}"
    path.touch()
    for links in *results, results[0], results[0]:
        links.write(path, logical=links is results[0])
    results[0].write(tmp_path / f"fresh{suffix}", logical=True)
    assert path.stat().st_size == (tmp_path / f"fresh{suffix}").stat().st_size


@pytest.mark.parametrize("suffix", [".ttl", ".owl", ".jsonld"])
def test_a_result_that_imports_its_source_is_replaced(tmp_path, suffix):
    for target in B, B + "other/":
        links = mappings("Arm", target=target)
        links.write(tmp_path / f"out{suffix}", source="humanoid-a", import_source=True)
    assert "other/" in (tmp_path / f"out{suffix}").read_text()


@pytest.mark.parametrize("suffix", [".tsv", ".sssom.tsv", ".rdf", ".ttl", ".html"])
def test_windows_line_ends_are_no_edit(tmp_path, suffix):
    mappings("Arm").write(path := tmp_path / f"out{suffix}")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    mappings("Wrist").write(path)
    assert "Wrist" in path.read_text()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("text", [THESAURUS, "id\tlabel\na\tb\n", "subject_id\tobject_id\na\tb\n"])
def test_a_file_that_is_no_result_is_kept(tmp_path, suffix, text):
    (path := tmp_path / f"theirs{suffix}").write_text(text)
    check_is_kept(path, "not a result")


def test_a_reference_alignment_is_kept(tmp_path):
    cell = f'<Cell><entity1 rdf:resource="{A}x"/><entity2 rdf:resource="{B}x"/></Cell>'
    (tmp_path / "reference.rdf").write_text(f"<rdf:RDF><Alignment>{cell}</Alignment></rdf:RDF>")
    check_is_kept(tmp_path / "reference.rdf", "not a result")


def test_a_reviews_decisions_are_kept(tmp_path):
    links_of(link(A + "x", B + "x"), command="review").write(tmp_path / "decisions.sssom.tsv")
    check_is_kept(tmp_path / "decisions.sssom.tsv", "not a result")


@pytest.mark.parametrize("suffix", DATA)
def test_verdicts_are_kept_unless_the_new_result_has_them_too(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    for score in 0.5, 0.25:
        accepted = link(A + "x", B + "x", 1, Predicate.EXACT_MATCH, Verdict.ACCEPTED)
        links_of(accepted, link(A + "y", B + "y", score)).write(path)
    check_is_kept(path, "someone's work")


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        (".tsv", "predicate\n", "predicate\tnote\n"),
        (".tsv", "exact_match\n", "exact_match\tlooks wrong\n"),
        (".tsv", "exact_match\n", "exact_match\nhand\tManus\n"),
        (".tsv", "exact_match\n", "exact_match\nhand\tManus\t\t\t\texact_match\n"),
        (".tsv", "exact_match", "close_match"),
        (".sssom.tsv", "CompositeMatching", "ManualMappingCuration"),
        (".sssom.tsv", "license/unspecified", "license/mine"),
        (".sssom.tsv", "#mapping_tool:", "#creator_label: me\n#mapping_tool:"),
        (".rdf", "<relation>=", "<relation>?"),
        (".rdf", "<Cell>", "<Cell><!-- checked -->"),
        (".ttl", '"0.75"', '"0.9"'),
        (".ttl", "\n\n", "\n\n# checked\n"),
        (".nt", "ontorank\n", "ontorank\n" + THESAURUS),
        (".owl", "</rdf:RDF>", f'<owl:Class rdf:about="{A}New"/></rdf:RDF>'),
        (".jsonld", "\n]", ", cut short"),
    ],
)
def test_an_edited_result_is_kept(tmp_path, suffix, old, new):
    mappings("Arm").write(path := tmp_path / f"out{suffix}")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    check_is_kept(path, "someone's work")


@pytest.mark.parametrize("suffix", [".ttl", ".owl", ".nt"])
@pytest.mark.parametrize("names", [(), ("Arm",)])
def test_triples_of_the_first_release_are_replaced_without_their_checksum(tmp_path, suffix, names):
    mappings(*names).write(path := tmp_path / f"out{suffix}")
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if ", checksum " not in line))
    mappings("Wrist").write(path)
    assert "Wrist" in path.read_text()


def test_a_jobs_own_columns_are_no_edit(tmp_path):
    for hits in 3, 4:
        replace(mappings("Arm"), details={"hits": np.array([hits])}).write(tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text().endswith("\t4\n")


def test_a_file_that_windows_has_open_is_refused_or_waited_for(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    def refuse_once(*_):
        monkeypatch.undo()
        refuse()

    mappings("Arm").write(path := tmp_path / "out.tsv")
    monkeypatch.setattr(Path, "open", refuse)  # a spreadsheet holds it
    with pytest.raises(OntorankError, match="close any program"):
        mappings("Wrist").write(path)
    monkeypatch.undo()
    monkeypatch.setattr(Path, "replace", refuse_once)  # a virus scanner reads it
    mappings("Wrist").write(path)
    assert "Wrist" in path.read_text()


def test_a_workbook_that_was_saved_again_is_kept(tmp_path):
    mappings("Arm").write(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["A2"].font = openpyxl.styles.Font(strike=True)
    book.save(path)
    check_is_kept(path, "saved since")


def test_a_column_added_to_a_csv_file_is_kept(tmp_path):
    mappings("Arm").write(path := tmp_path / "out.csv")
    header, row = path.read_text().splitlines()
    path.write_text(f'{header},note\n{row},"no, too wide"\n')
    check_is_kept(path, "the column note")


@pytest.fixture
def sides(tmp_path):
    (tmp_path / "a.ttl").write_text(SOURCE)
    (tmp_path / "b.ttl").write_text(SOURCE.replace("example.org/a", "example.org/b"))
    return tmp_path / "a.ttl", tmp_path / "b.ttl"


@pytest.mark.filterwarnings("ignore::ontorank.OntorankWarning")
@pytest.mark.parametrize("top", [None, 2])
def test_the_examples_are_never_replaced(tmp_path, sides, top):
    mappings("Arm").write(path := tmp_path / "pruned.tsv")
    with pytest.raises(OntorankError, match="is an input"):
        align(*sides, examples=path, top=top).write(path, force=True)


def test_force_does_not_replace_either_ontology(sides):
    links = align(*sides)
    for side in sides:
        with pytest.raises(OntorankError, match="is an input"):
            links.write(side, force=True)
    with pytest.raises(OntorankError, match="is an input"):
        ontorank.similar(ontorank.load(sides[0])).write(sides[0], force=True)


def test_rejecting_a_mapping_that_was_accepted_says_that_it_stays(tmp_path, sides):
    def write(verdict):
        examples = links_of(link(A + "Elbow", B + "Wrist", verdict=verdict))
        return align(*sides, examples=examples).write(sides[0], source=sides[0])

    write(Verdict.ACCEPTED)
    with pytest.warns(OntorankWarning, match="rejects 1 mappings that an ontology states"):
        assert write(Verdict.REJECTED).kept == 1


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".sssom.tsv", ".rdf"])
@pytest.mark.parametrize(
    "changes",
    [
        {"KneeJoint": "ElbowJoint"},
        {"exact_match": "broad_match", "exactMatch": "broadMatch", ">=<": ">&lt;<"},
    ],
)
def test_a_row_that_was_corrected_in_place_is_kept(tmp_path, results, suffix, changes):
    path = tmp_path / f"out{suffix}"
    results[0].write(path)
    text = path.read_text("utf-8")
    for before, after in changes.items():
        text = text.replace(before, after, 1)
    path.write_text(text, "utf-8")
    # A sheet whose identifier and CURIE disagree is refused before its rows are compared.
    sign = {".tsv": "the corrected row", ".csv": "the corrected row|an edit"}.get(suffix, "changed")
    with pytest.raises(OntorankError, match=sign):
        results[0].write(path)
    assert path.read_text("utf-8") == text


def graded(*numbers, predicate=Predicate.EXACT_MATCH):
    return [link(f"{A}x{n}", f"{B}x{n}", n / 10, predicate) for n in numbers]


@pytest.mark.parametrize("suffix", [suffix for suffix in DATA if suffix != ".xlsx"])
def test_a_deleted_mapping_does_not_come_back(tmp_path, suffix):
    links = links_of(*graded(9, 7, 5))
    links.write(path := tmp_path / f"out{suffix}")
    record = r"(?s)  <map>(?:(?!</map>).)*x7.*?</map>\n" if suffix == ".rdf" else r".*x7.*\n"
    path.write_text(pruned := re.sub(record, "", path.read_text()))
    with pytest.raises(OntorankError, match="someone's work"):
        links.write(path)
    assert path.read_text() == pruned


@pytest.mark.parametrize("suffix", DATA)
def test_a_lower_threshold_or_another_predicate_is_no_deletion(tmp_path, suffix):
    links_of(*graded(9, 7)).write(path := tmp_path / f"out{suffix}")
    links_of(*graded(9, 7, 5), *graded(8, predicate=Predicate.BROAD_MATCH)).write(path)
    assert len(read_mappings(path)) == 4


@pytest.mark.parametrize(("old", "new"), [("0.5\n", "0.5\ttoo high\n"), ("0.5\n", "0.5\nask Kim")])
def test_a_remark_in_a_table_of_similarities_is_kept(tmp_path, old, new):
    links = links_of(link("a", "b", 0.5, Predicate.SIMILAR), command="similar")
    links.write(path := tmp_path / "out.tsv")
    path.write_text(path.read_text().replace(old, new))
    check_is_kept(path, "the row")
