"""Mapping sets and sheets as curators get them. The `sssom` package is the oracle."""

import csv

import openpyxl
import pytest

import ontorank
from ontorank import OntorankError
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.cli.main import main
from tests.sssom_package import sssom_module

pytestmark = pytest.mark.filterwarnings("ignore")

SIGNS = """format-version: 1.2
data-version: releases/2026-01-01
ontology: hp

[Term]
id: HP:3
name: Rash
def: "=Red skin." []
is_a: HP:1

[Term]
id: HP:2
name: cough
is_a: HP:1

[Term]
id: HP:1
name: wrong
"""
FINDINGS = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix efo: <http://www.ebi.ac.uk/efo/> .
efo:efo.owl a owl:Ontology ; owl:versionInfo "3.1" .
efo:EFO_1 a owl:Class ; rdfs:label "rash" ; rdfs:comment "Ausschlag"@de, "A rash."@en .
efo:EFO_2 a owl:Class ; rdfs:label "tussis" ;
    <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "cough" .
"""
LICENCE = "https://creativecommons.org/licenses/by/4.0/"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "hp.obo").write_text(SIGNS)
    (tmp_path / "efo.ttl").write_text(FINDINGS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def aligned(**options):
    return ontorank.align("hp.obo", "efo.ttl", **options)


def test_the_reference_library_finds_a_valid_set_that_says_what_matched(folder):
    parsers, validators = sssom_module("parsers"), sssom_module("validators")
    (folder / "mine.yml").write_text("curie_map:\n  sign: http://purl.obolibrary.org/obo/HP_\n")
    options = [
        "--license",
        LICENCE,
        "--set-id",
        "https://x.example/set",
        "--prefix-map",
        "mine.yml",
    ]
    options += ["--creator", "0000-0002-1825-0097", "--creator", "Anatomy group: north"]
    for _ in range(2):
        assert not main(["align", "hp.obo", "efo.ttl", "-o", "set.sssom.tsv", *options])
    found = parsers.parse_sssom_table("set.sssom.tsv")
    validators.validate(found, fail_on_error=True)
    found.propagate()
    names = ["subject_id", "object_id", "subject_match_field", "object_match_field", "match_string"]
    assert found.df[names].values.tolist() == [
        ["sign:2", "EFO:2", "rdfs:label", "oboInOwl:hasExactSynonym", "cough"],
        ["sign:3", "EFO:1", "rdfs:label", "rdfs:label", "Rash"],
    ]
    row = found.df.iloc[0]
    assert (row.subject_source, row.object_source) == ("obo:hp.owl", "efo2:efo.owl")
    assert row.subject_source_version.endswith("/obo/hp/releases/2026-01-01/hp.owl")
    assert (row.object_source_version, row.confidence) == ("3.1", round(row.confidence, 2))
    assert found.metadata["license"] == LICENCE
    assert found.metadata["mapping_set_id"] == "https://x.example/set"
    assert found.metadata["creator_id"] == ["orcid:0000-0002-1825-0097"]
    assert found.metadata["creator_label"] == ["Anatomy group: north"]


@pytest.mark.parametrize("given", [{"license": LICENCE}, {"set_id": "urn:x:1"}, {"creator": "Us"}])
def test_what_the_user_said_of_a_set_is_not_lost_to_a_run_that_omits_it(folder, given):
    links = aligned()
    links.write("set.sssom.tsv")
    links.write("set.sssom.tsv", **given)
    with pytest.raises(OntorankError, match="holds someone's work"):
        links.write("set.sssom.tsv")


def test_a_new_release_replaces_an_unedited_set_and_changes_few_lines(folder):
    aligned().write("set.sssom.tsv")
    before = (folder / "set.sssom.tsv").read_text().splitlines()
    (folder / "efo.ttl").write_text(FINDINGS.replace("EFO_1", "EFO_7").replace("3.1", "3.2"))
    aligned().write("set.sssom.tsv")
    after = (folder / "set.sssom.tsv").read_text().splitlines()
    changed = [new.split()[0] for old, new in zip(before, after, strict=True) if old != new]
    assert changed == ["#object_source_version:", "#other:", "HP:3"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"license": "CC BY"}, "must be an IRI"),
        ({"prefix_map": {"a b": "http://x.example/"}}, "not a prefix"),
        ({"prefix_map": {"skos": "http://x.example/"}}, "reserved"),
        ({"prefix_map": "hp.obo"}, "hp.obo"),
        ({"accepted_only": True}, "nobody has accepted"),
    ],
)
def test_bad_options_write_nothing(folder, options, cause):
    with pytest.raises(OntorankError, match=cause):
        aligned().write("set.sssom.tsv", **options)
    assert not (folder / "set.sssom.tsv").exists()


def edit_sheet(path, edit):
    """Change the rows, by their subjects' CURIEs, as a person would in a spreadsheet."""
    if path.suffix == ".csv":
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    else:
        header, *rows = openpyxl.load_workbook(path).active.values
    records = [dict(zip(header, row, strict=True)) for row in rows]
    edit({record["subject_curie"]: record for record in records})
    rows = [header, *(list(record.values()) for record in records)]
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_has_context_comes_back_and_is_then_protected(folder, name):
    def judge(rows):
        rash = rows["HP:3"]
        assert list(rash)[:3] == ["subject_id", "object_id", "score"] and not rash["verdict"]
        assert (rash["object_curie"], rash["object_definition"]) == ("EFO:1", "A rash.")
        assert rash["subject_definition"].lstrip("'") == "=Red skin."
        assert rash["subject_parents"] == "wrong"  # which is no verdict
        rash["verdict"], rows["HP:2"]["verdict"] = "accepted", "rejected"

    links = aligned()
    links.write(name)
    links.write(name)
    assert read_mappings(name).verdicts is None
    edit_sheet(folder / name, judge)
    assert [(x.subject_label, x.verdict) for x in aligned(examples=name)] == [
        ("Rash", Verdict.ACCEPTED)
    ]
    with pytest.raises(OntorankError, match="--force"):
        links.write(name)


def test_a_term_that_is_changed_in_one_column_alone_is_refused(folder):
    aligned().write("sheet.csv")
    edit_sheet(folder / "sheet.csv", lambda rows: rows["HP:3"].update(object_curie="EFO:2"))
    with pytest.raises(OntorankError, match="EFO:2 in object_curie is not"):
        aligned(examples="sheet.csv")


def test_a_set_from_which_a_row_was_deleted_is_kept(folder):
    links, path = aligned(), folder / "set.sssom.tsv"
    links.write(path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as git may check it out
    links.write(path)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(OntorankError, match="a changed or deleted link"):
        links.write(path)


def test_a_sheet_places_a_term_without_parents_by_its_relations(tmp_path):
    for side in "AB":
        (tmp_path / f"{side}.obo").write_text(
            f"[Term]\nid: {side}:1\nname: pons\nrelationship: part_of {side}:2\n\n"
            f"[Term]\nid: {side}:2\nname: brain\n\n[Typedef]\nid: part_of\nname: part of\n"
        )
    ontorank.align(tmp_path / "A.obo", tmp_path / "B.obo").write(tmp_path / "sheet.csv")
    assert "part of brain,part of brain" in (tmp_path / "sheet.csv").read_text("utf-8-sig")
