import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.links import Verdict
from ontorank.adapters.mappings.decision_file import DecisionFile
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.mappings.set_options import SetOptions
from ontorank.alignment.aligner import rank
from ontorank.alignment.review.session import Review
from ontorank.curation.update import SetFile
from tests.plugin.curation.conftest import HEAD, TARGET

EXACT = "skos:exactMatch"


def test_a_missing_file_is_created_with_proposals(folder):
    assert "New proposals: 6" in folder.update("--license", "https://example.org/free")
    assert folder.pairs() == [f"AA:{n}=BB:{n}" for n in "124567"]
    assert read_mappings(folder.set).verdicts is None
    assert "#license: https://example.org/free\n" in folder.set.read_text()


def test_curated_rows_keep_their_cells_and_order_whatever_the_predicate(folder):
    folder.curate(
        "AA:5 oio:hasDbXref BB:5 from the old file",
        "AA:1 skos:exactMatch CC:9 another ontology",
        'AA:2 skos:broadMatch BB:2 a 5" valve',
        "AA:7 skos:exactMatch sssom:NoTermFound",
        "AA:4 skos:exactMatch BB:4 Not",
    )
    before = folder.set.read_text().splitlines()
    folder.update()
    after = iter(folder.set.read_text().splitlines())
    assert all(any(line.startswith(old) for line in after) for old in before)
    assert folder.pairs()[5:] == ["AA:1=BB:1", "AA:6=BB:6"]


def test_merged_and_replaced_terms_are_followed_and_lost_ones_reported(folder):
    folder.curate(*(f"AA:{n} {EXACT} BB:{n} ticket {n}" for n in "2367"))
    folder.release()
    summary = folder.update()
    assert folder.pairs()[:4] == ["AA:2=BB:20", "AA:3=BB:30", "AA:6=BB:6", "AA:7=BB:7"]
    assert [row["comment"] for row in folder.rows()[:3]] == [
        "ticket 2; ontorank: BB:2 was replaced by BB:20",
        "ticket 3; ontorank: BB:3 was merged into BB:30",
        "ticket 6",
    ]
    lines = folder.set.read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if text.startswith("AA:6"))
    assert f":{line}: error (obsolete): AA:6" in summary and "the target has no BB:7" in summary


def test_a_chain_of_replacements_is_followed_but_not_a_choice_or_a_dead_end(folder):
    gone = "{} x;is_obsolete: true;replaced_by: BB:{}"
    terms = [gone.format(1, 10), gone.format(10, 11), "11 pump", gone.format(4, 40), "41 a", "42 b"]
    terms += ["40 y;is_obsolete: true", gone.format(5, "41;replaced_by: BB:42")]
    folder.release("BB", "|".join([*terms, gone.format(6, 6).replace("BB:", "CC:")]))
    folder.curate(*(f"AA:{n} {EXACT} BB:{n}" for n in "1456"))
    assert "see BB:41 (a), BB:42 (b)" in folder.update()
    assert folder.pairs() == ["AA:1=BB:11", "AA:4=BB:4", "AA:5=BB:5", "AA:6=BB:6"]


def test_rejections_and_doubts_hold_for_the_successor(folder):
    folder.curate(f"AA:2 {EXACT} BB:2 Not", f"AA:3 {EXACT} BB:3 unsure")
    folder.release()
    folder.update()
    assert folder.pairs().count("AA:2=BB:20") == 1
    assert [link.verdict.name for link in read_mappings(folder.set)[:2]] == ["REJECTED", "UNSURE"]


def test_an_old_rejection_does_not_overrule_a_verdict_on_the_successor(folder):
    folder.curate(f"AA:3 {EXACT} BB:30", f"AA:3 {EXACT} BB:3 Not")
    folder.release()
    assert "contradiction" in folder.update()
    assert folder.pairs()[:2] == ["AA:3=BB:30", "AA:3=BB:3"]


def test_a_row_moved_to_a_broader_term_does_not_displace_its_partner(folder):
    folder.curate(f"AA:3 {EXACT} BB:3")
    folder.release("BB", "1 pump;alt_id: BB:3|8 blower")
    assert "several partners" in folder.update()
    assert folder.pairs() == ["AA:3=BB:1", "AA:1=BB:1"]


def test_new_rows_take_the_sets_direction_and_cross_species_predicate(folder):
    folder.curate("BB:3 semapv:crossSpeciesExactMatch AA:1")
    folder.update()
    assert folder.pairs() == ["BB:3=AA:1", *(f"BB:{n}=AA:{n}" for n in "24567")]
    assert {row["predicate_id"] for row in folder.rows()} == {"semapv:crossSpeciesExactMatch"}


def test_other_rows_keep_the_tool_that_the_set_names(folder):
    folder.curate(f"AA:1 {EXACT} BB:1", head=HEAD + "#mapping_tool: LogMap\n#comment: of all\n")
    folder.update()
    assert [row["mapping_tool"] for row in folder.rows()[:2]] == ["LogMap", "ontorank"]


def test_proposals_are_renewed_unless_someone_has_written_in_them(folder):
    folder.update()
    checksum = folder.rows()[3]["other"]
    folder.edit(f"{checksum}\t\n", f"{checksum}\task Kim\n")
    folder.release("BB", "1 pumps|20 valve;alt_id: BB:2|4 zebra|5 giraffe|7 flue")
    summary = folder.update()
    assert folder.pairs() == ["AA:1=BB:1", "AA:2=BB:20", "AA:5=BB:5", "AA:6=BB:6", "AA:7=BB:7"]
    assert folder.rows()[0]["object_label"] == "pumps"
    assert "Proposals withdrawn: 1\n  AA:4" in summary and "(outdated): AA:5" in summary


def test_a_proposal_that_was_corrected_in_place_stays(folder):
    folder.update()
    folder.edit("BB:1\tpump", "BB:3\tfan")
    folder.edit(f"duct\t{EXACT}", "duct\tskos:broadMatch")
    folder.update("--subsumptions")
    assert "AA:1=BB:3" in folder.pairs()
    assert [r["predicate_id"] for r in folder.rows() if r["subject_id"] == "AA:4"] == [
        "skos:broadMatch"
    ]


@pytest.mark.parametrize("option", ["--update", "-o"])
def test_a_correction_outlives_the_proposal_that_it_was_made_in(folder, cli, option):
    cli("align", folder.source, folder.target, option, folder.set)
    folder.edit("BB:1\tpump", "BB:3\tfan")
    folder.release("BB", TARGET.replace("1 pump", "1 zebra"))
    assert "(outdated): AA:1" in folder.update()
    assert "AA:1=BB:3" in folder.pairs()


def test_a_confidence_that_someone_has_lowered_stays(folder):
    folder.update()
    folder.edit(f"\t{folder.rows()[0]['confidence']}\t", "\t0.2\t")
    assert folder.update().endswith("unchanged\n")


def test_proposals_of_an_unedited_result_are_withdrawn(folder, cli):
    cli("align", folder.source, folder.target, "-o", folder.set)
    assert folder.update().endswith("unchanged\n")
    for number, label in ("1", "pump"), ("4", "duct"):
        folder.release("BB", TARGET.replace("pump", "zebra").replace(label, "giraffe"))
        assert f"Proposals withdrawn: 1\n  AA:{number}" in folder.update()


def test_a_reviews_verdict_takes_the_place_of_the_proposal(folder):
    folder.update()
    review = Review(rank(folder.source, folder.target), DecisionFile(folder.set))
    review.decide({(0, 7): Verdict.ACCEPTED, (1, 8): Verdict.REJECTED})
    assert folder.check().status == 0
    folder.update()
    assert folder.pairs() == [f"AA:{n}=BB:{n}" for n in "456712"]


def test_a_limited_run_leaves_the_proposals_outside_it(folder):
    folder.update()
    assert folder.update("--under", "pump").endswith("unchanged\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_a_spreadsheet_keeps_its_text_and_line_ends(folder, encoding):
    folder.curate(f"AA:2 {EXACT} BB:2 für Zoë")
    text = folder.set.read_text() + "\t\t\t\t\t\n# a remark\n"
    folder.set.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    folder.release()
    folder.update()
    data = folder.set.read_bytes()
    assert data.count(b"\n") == data.count(b"\r\n") and b"# a remark" in data
    assert folder.rows()[0]["comment"].startswith("für Zoë; ")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("BB:1", "CC:1", "maps other ontologies"),
        ("AA:1", "<<<<<<< HEAD\n=======\n>>>>>>> theirs\nAA:1", "line 8 has a merge-conflict"),
        ("#license", "<<<<<<< HEAD\n#license", "line 6 has a merge-conflict"),
        ("predicate_id", "how", "not SSSOM"),
        ("AA:1", '"AA:1', "quotation mark"),
    ],
)
def test_a_bad_set_is_refused_and_stays_whole(folder, old, new, words):
    folder.curate(f"AA:1 {EXACT} BB:1")
    folder.edit(old, new)
    before, done = folder.set.read_bytes(), folder.try_update()
    assert done.status == 1 and words in done.err and folder.set.read_bytes() == before


@pytest.mark.parametrize("exists", [True, False])
def test_a_set_that_changes_during_the_run_is_left_alone(folder, exists):
    if exists:
        folder.curate(f"AA:1 {EXACT} BB:1")

    def slowly(source, target, examples):
        folder.curate(f"AA:2 {EXACT} BB:2")
        return ontorank.align(source, target, examples=examples)

    sides = map(ontorank.load, (folder.source, folder.target))
    with pytest.raises(ontorank.OntorankError, match="has changed during this run"):
        SetFile(folder.set).update(*sides, slowly, SetOptions())
    assert folder.pairs() == ["AA:2=BB:2"]


def test_other_outputs_follow_from_the_updated_set(folder, tmp_path):
    folder.curate(f"AA:3 {EXACT} BB:3")
    folder.release()
    assert folder.try_update("--accepted-only", "-o", tmp_path / "out.tsv").status == 0
    assert [link.object[-5:] for link in read_mappings(tmp_path / "out.tsv")] == ["BB_30"]
    assert "takes no --top" in folder.try_update("--top", "3").err


ROWS = st.tuples(
    st.sampled_from([f"AA:{n}" for n in "12369"]),
    st.sampled_from([EXACT, EXACT, "skos:broadMatch", "oio:hasDbXref"]),
    st.sampled_from([*(f"BB:{n}" for n in (1, 2, 3, 6, 20, 30)), "CC:1", "sssom:NoTermFound"]),
    st.sampled_from(["", "", "Not"]),
)


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(ROWS, max_size=6))
def test_no_curated_row_is_ever_lost_and_a_second_run_changes_nothing(folder, rows):
    rows = [("AA:4", EXACT, "BB:4", ""), *rows]
    folder.curate(*(f"{' '.join(row)} row {n}" for n, row in enumerate(rows)))
    folder.release("BB", TARGET)
    folder.update()
    folder.release()
    folder.update()
    kept = [(r["subject_id"], r["predicate_id"], r["comment"].split(";")[0]) for r in folder.rows()]
    assert kept[: len(rows)] == [(*row[:2], f"row {n}") for n, row in enumerate(rows)]


@pytest.mark.parametrize("first", ["--update", "-o"])
def test_a_result_replaces_an_updated_set_only_while_nobody_has_edited_it(folder, cli, first):
    command = "align", folder.source, folder.target
    cli(*command, first, folder.set)
    folder.release()
    assert "Terms followed" in folder.try_update().out
    folder.edit("BB:1\tpump", "BB:5\tpump")
    assert "an edit for AA:1 and BB:5" in cli(*command, "-o", folder.set).err
    folder.edit("BB:5\tpump", "BB:1\tpump")
    assert cli(*command, "-o", folder.set).status == 0


def test_a_moved_row_names_the_release_that_has_its_new_term(folder):
    head = HEAD + "#object_source_version: first\n"
    folder.curate(f"AA:1 {EXACT} BB:1", f"AA:3 {EXACT} BB:3", head=head)
    folder.release()
    folder.target.write_text("data-version: second\n" + folder.target.read_text())
    folder.update()
    first, second = (row["object_source_version"] for row in folder.rows()[:2])
    assert first == "first" and "/second/" in second


def test_writing_back_what_was_accepted_does_not_warn_of_the_proposals(folder, cli):
    folder.curate(f"AA:3 {EXACT} BB:3")
    folder.update()
    command = "align", folder.source, folder.target, "--examples", folder.set
    assert "nobody has judged" in cli(*command).err
    assert cli(*command, "--accepted-only").err == ""
