import csv
import io
from concurrent.futures import ThreadPoolExecutor
from math import nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.adapters.mappings.read import read_mappings
from tests.sssom_package import sssom_module

A, B = "http://example.org/a#", "http://example.org/b#"
CURATED = """\
# # A note from the curator
# mapping_set_id: https://example.org/set
# license: https://example.org/licence
# curie_map:
#     left: http://example.org/a#
#     b: http://example.org/not-b#
#     orcid: https://orcid.org/
Object_ID\tsubject_id\tpredicate_id\tmapping_justification\tauthor_id\tMy notes
b:1\tleft:1\tskos:exactMatch\tsemapv:ManualMappingCuration\torcid:0\ta 5" bolt
b:2\tleft:2\trdfs:seeAlso\tsemapv:ManualMappingCuration\t\t"two
lines"

b:3\tleft:3\tskos:broadMatch\tsemapv:LexicalMatching
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*other predicates")


def decision(number, verdict=Verdict.REJECTED, label="arm"):
    link = Link(f"{A}{number}", Predicate.EXACT_MATCH, f"{B}{number}", nan, label, "limb", verdict)
    return Links.from_rows([link], Provenance("review", "manual"))


def verdicts(path):
    return [(link.subject, link.object, link.verdict) for link in read_mappings(path)]


def as_spreadsheet(text, separator):
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(row + [""] * (6 - len(row)) for row in rows)
    return saved.getvalue()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "decisions.sssom.tsv"


def test_a_new_file_is_sssom_that_the_reference_library_reads(path):
    parsers = sssom_module("parsers")
    file = DecisionFile(path)
    assert len(file.read()) == 0
    assert not path.exists()
    file.add(decision(1, Verdict.ACCEPTED))
    file.add(decision(2))
    frame = parsers.parse_sssom_table(path).df.fillna("")
    assert frame[["subject_id", "predicate_modifier"]].values.tolist() == [
        ["a:1", ""],
        ["a:2", "Not"],
    ]


def test_others_rows_columns_and_comments_stay_as_they_were(path):
    path.write_text(CURATED)
    DecisionFile(path).add(decision(9))
    lines = iter(path.read_text().splitlines())
    for old in CURATED.splitlines():
        assert any(line.startswith(old) for line in lines), old
    assert next(lines).startswith("b2:9\tleft:9\tskos:exactMatch\t")


@pytest.mark.parametrize(
    "content",
    [
        CURATED.encode(),
        CURATED.rstrip().encode(),
        CURATED.replace("\n", "\r\n").encode("utf-8-sig"),
        CURATED.encode("utf-16"),
        as_spreadsheet(CURATED, ";").encode(),
        as_spreadsheet(CURATED.replace("http://example.org/a#", f'"{A}"'), "\t").encode(),
        CURATED.replace("Object_ID", "Our mappings\n\nObject_ID").encode(),
        CURATED.replace("bolt", "bolt\tan unnamed column").encode(),
        b"subject_id\tpredicate_id\tobject_id\nurn:a:1\tskos:exactMatch\turn:b:1\n",
        b"#curie_map: {x: 'http://x.org/'}\nsubject_id,predicate_id,object_id\nx:1,owl:sameAs,x:2\n",
    ],
)
def test_a_row_is_added_and_removed_however_the_file_was_saved(path, content):
    path.write_bytes(content)
    file, before = DecisionFile(path), verdicts(path)
    rows = file.add(decision(9))
    assert verdicts(path) == [*before, (f"{A}9", f"{B}9", Verdict.REJECTED)]
    assert file.remove(rows)
    assert verdicts(path) == before


@pytest.mark.parametrize(
    "content", ["first\tsecond\narm\tlimb\n", "Dear diary", CURATED + 'b:4\tleft:4\tx\t\t\t"open\n']
)
def test_a_file_that_cannot_take_a_row_is_left_alone(path, content):
    path.write_text(content)
    with pytest.raises(InputError):
        DecisionFile(path).add(decision(9))
    assert path.read_text() == content


def test_another_format_is_refused(tmp_path):
    with pytest.raises(OutputError, match=r"must end in \.tsv"):
        DecisionFile(tmp_path / "decisions.rdf")


def test_a_review_can_go_on_from_a_result_and_accepts_none_of_it(path):
    result = ontorank.align("humanoid-a", "humanoid-b")
    result.write(path)
    DecisionFile(path).add(decision(9))
    assert [row[2] for row in verdicts(path)] == [Verdict.NONE] * len(result) + [Verdict.REJECTED]


def test_the_metadata_may_lie_beside_the_file(path):
    path.with_suffix(".yml").write_text(f"curie_map:\n  left: {A}\n")
    path.write_text("subject_id\tpredicate_id\tobject_id\n")
    DecisionFile(path).add(decision(9))
    assert "left:9" in path.read_text()
    assert verdicts(path) == [(f"{A}9", f"{B}9", Verdict.REJECTED)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_still_knows_the_encoding(path, encoding):
    path.write_text(CURATED.replace("bolt", "boulon fileté"), encoding)
    DecisionFile(path).add(decision(9))
    saved = path.read_text("utf-8")
    assert "fileté" in saved
    assert saved.startswith("\ufeff") == (encoding != "utf-8")


def test_removing_spares_an_equal_row_and_an_annotated_one(path):
    file = DecisionFile(path)
    file.add(decision(1))
    assert file.remove(file.add(decision(1)))
    assert len(file.read()) == 1
    rows = file.add(decision(2))
    path.write_text(path.read_text().rstrip("\n") + "\tchecked twice\n")
    assert not file.remove(rows)
    assert "checked twice" in path.read_text()


def test_several_writers_at_once_lose_nothing(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: DecisionFile(path).add(decision(number)), range(24)))
    assert {row[0] for row in verdicts(path)} == {f"{A}{number}" for number in range(24)}


@given(st.text("=+'\" \t\r\n#,;aé", min_size=1, max_size=8))
def test_any_label_stays_in_its_cell(tmp_path_factory, label):
    file = DecisionFile(tmp_path_factory.mktemp("labels") / "decisions.tsv")
    file.add(decision(1))
    before = file.path.read_bytes()
    rows = file.add(decision(2, label=label))
    assert [link.subject_label for link in file.read()] == ["arm", label]
    assert file.remove(rows)
    assert file.path.read_bytes() == before
