"""Who has said what of a row, in every format that can say it."""

import pytest

import ontorank
from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.iris.link_vocabulary import JUSTIFICATION, NO_TERM_FOUND, SEMAPV
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.read import read_mappings
from tests.adapters.mappings.test_mappings import alignment, cell, read
from tests.sketch import sketch

NONE, ACCEPTED, REJECTED, UNSURE = Verdict
HEAD = "#curie_map: {A: 'http://a/', B: 'http://b/'}\n"


def verdicts(text):
    return [link.verdict for link in read(text)]


def justifications(text):
    return [iri.removeprefix(SEMAPV) for iri in read(text).details[JUSTIFICATION]]


def table(heading, *cells):
    rows = (f"p{n},q{n},{cell}\n" for n, cell in enumerate(cells))
    return (f"source,target,{heading}\n" if heading else "") + "".join(rows)


def sssom(headings, *cells, head=HEAD):
    rows = (f"A:{n},skos:exactMatch,B:{n},{cell}\n" for n, cell in enumerate(cells))
    return f"{head}subject_id,predicate_id,object_id,{headings}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [
        ("verdict", "accepted", "rejected"),
        ("Status", "Approved", "DECLINED"),
        ("Curator decision", "accept", "reject"),
        ("correct?", "yes", "no"),
        ("OK", "1", "0"),
        ("OK", "1.0", "0.0"),
        ("keep", "TRUE", "FALSE"),
        ("Anna", "correct", "wrong"),
        ("", "accepted", "rejected"),
        ("", "y", "n"),
    ],
)
def test_a_column_of_verdicts_in_the_usual_words(heading, yes, no):
    assert verdicts(table(heading, yes, no, "")) == [ACCEPTED, REJECTED, NONE]
    if heading:
        rows = (f"semapv:LexicalMatching,{word}" for word in (yes, no, ""))
        text = sssom(f"mapping_justification,{heading}", *rows)
        assert verdicts(text) == [ACCEPTED, REJECTED, NONE]


def test_a_column_that_nobody_has_filled_in_decides_nothing():
    assert verdicts(table("verdict", "", "pending")) == [NONE, NONE]
    assert verdicts(sssom("reviewer_label,verdict", "Anna,")) == [NONE]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("verdict", "accepted", "later"), "the verdict 'later' is unknown"),
        (table("status", "x", ""), "the verdict 'x' is unknown"),
        (table("wrong", "x", ""), "'wrong' seems to judge"),
        (table("checked", "yes", "no"), "'checked' seems to judge"),
        (table("notes", "wrong", "ask Anna"), "'notes' seems to judge"),
        (table("verdict,status", "accepted,declined"), "verdict, status could each be read"),
        (sssom("seen", "yes", "no"), "'seen' seems to judge"),
    ],
)
def test_an_unclear_verdict_is_an_error(text, cause):
    with pytest.raises(OntorankError, match=cause):
        read(text)


def test_a_label_is_no_verdict():
    assert verdicts(table("source_label", "reject", "accept")) == [ACCEPTED] * 2


def test_an_extension_slot_has_a_meaning_of_its_own():
    head = HEAD + "#extension_definitions: [{slot_name: lexical}, {slot_name: status}, 7]\n"
    text = sssom("lexical,status,ext_new", "true,draft,yes", "false,final,no", head=head)
    assert verdicts(text) == [ACCEPTED, ACCEPTED]
    assert verdicts(sssom("status", "declined", "approved", head=head)) == [REJECTED, ACCEPTED]


@pytest.mark.parametrize(
    ("text", "verdict", "justification"),
    [
        ("p,q\nr,s\n", ACCEPTED, "ManualMappingCuration"),
        (table("score", "1.0", "1"), ACCEPTED, "UnspecifiedMatching"),
        (table("score", "1.0", "0.7"), NONE, "UnspecifiedMatching"),
        (alignment(cell() * 2), ACCEPTED, "UnspecifiedMatching"),
        (alignment(cell() + cell(measure="0.7")), NONE, "UnspecifiedMatching"),
        (sssom("mapping_justification", *["semapv:LexicalMatching"] * 2), NONE, "LexicalMatching"),
        (sssom("match_type", *["HumanCurated"] * 2), ACCEPTED, "ManualMappingCuration"),
        (sssom("match_type", *["Lexical"] * 2), NONE, "LexicalMatching"),
    ],
)
def test_a_plain_list_is_accepted_and_a_matchers_result_is_not(text, verdict, justification):
    assert verdicts(text) == [verdict] * 2
    assert justifications(text) == [justification] * 2


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ("LexicalMatching,,,", NONE),
        ("LexicalMatching,Anna,,", ACCEPTED),
        ("LexicalMatching,Anna,0.2,", ACCEPTED),
        ("LexicalMatching,Anna,0,", UNSURE),
        ("LexicalMatching,Anna,-0.2,", REJECTED),
        ("ManualMappingCuration,Anna,-1,", REJECTED),
        ("ManualMappingCuration,Anna,1,Not", REJECTED),
        ("ManualMappingCuration,Anna,-1,Not", UNSURE),
        ("MappingReview,,,", ACCEPTED),
        ("UnspecifiedMatching,,,", NONE),
    ],
)
def test_sssoms_reviewers(cells, verdict):
    slots = "mapping_justification,reviewer_label,reviewer_agreement,predicate_modifier"
    assert verdicts(sssom(slots, f"semapv:{cells}")) == [verdict]


@pytest.mark.parametrize(
    "text",
    [
        alignment(cell("%")),
        alignment(cell("fr.inrialpes.exmo.align.impl.rel.IncompatRelation")),
        "http://a/1|http://b/1|%|1.0\n",
        "source,relation,target\nhttp://a/1,owl:differentFrom,http://b/1\n",
        HEAD + "subject_id,predicate_id,object_id\nA:1,owl:disjointWith,B:1\n",
        "<http://a/1> <http://www.w3.org/2002/07/owl#differentFrom> <http://b/1> .",
    ],
)
def test_a_relation_that_says_no(text):
    [link] = read(text)
    assert (link.subject, link.object, link.verdict) == ("http://a/1", "http://b/1", REJECTED)


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "subject_id,predicate_id,object_id\nA:1,skos:exactMatch,sssom:NoTermFound\n",
        "http://a/1,sssom:NoTermFound\n",
    ],
)
def test_no_term_found_is_kept_and_is_no_equivalence(text):
    assert read(text).pairs() == [("http://a/1", NO_TERM_FOUND)]
    assert not len(read(text).equivalences())


@pytest.mark.parametrize(
    "column",
    [
        ("label", "no", "yes"),
        ("checked", "✗", "✓"),
        ("Anna", "nein", "ja"),
        ("evaluation", "FP", "TP"),
        ("match", "no", "no"),
    ],
)
def test_an_objection_under_any_heading_is_never_taken_for_yes(column):
    with pytest.raises(OntorankError, match="seems to judge the rows"):
        read(table(*column))


def test_check_marks_are_verdicts():
    assert verdicts(table("correct", "✓", "✗", "")) == [ACCEPTED, REJECTED, NONE]


def test_a_plain_list_names_the_column_that_it_passes_over():
    with pytest.warns(OntorankWarning, match="whatever 'comment' says"):
        assert verdicts(table("comment", "ask Anna", "")) == [ACCEPTED, ACCEPTED]


@pytest.mark.parametrize("cells", [("broad", "exact"), ("skos:broadMatch", "skos:exactMatch")])
@pytest.mark.parametrize("heading", ["mapping type", ""])
def test_relations_count_under_any_heading(heading, cells):
    found = [link.predicate for link in read(table(heading, *cells))]
    assert found == [Predicate.BROAD_MATCH, Predicate.EXACT_MATCH]


def test_a_named_tools_mappings_are_no_plain_list():
    head = HEAD + "#mapping_tool: LogMap\n"
    assert verdicts(sssom("mapping_justification", "semapv:UnspecifiedMatching", head=head)) == [
        NONE
    ]


@pytest.mark.filterwarnings("ignore::ontorank.OntorankWarning")
def test_rows_that_are_passed_on_keep_their_tool_people_and_predicate(tmp_path):
    sides = sketch("a", "Pump Valve Duct"), sketch("b", "Pump Valve Duct")
    rows = [
        "subject_id predicate_id object_id mapping_justification confidence reviewer_id",
        "a:Pump skos:exactMatch b:Pump semapv:LexicalMatching 0.8 ",
        "b:Valve semapv:crossSpeciesBroadMatch a:Valve semapv:LexicalMatching 0.7 who:1|who:2",
    ]
    head = "#curie_map:\n" + "".join(
        f"#  {p}: http://example.org/{p}#\n" for p in ("a", "b", "who")
    )
    head += "#mapping_tool: LogMap\n#mapping_tool_version: '4'\n"
    path = tmp_path / "theirs.sssom.tsv"
    path.write_text(head + "\n".join(rows).replace(" ", "\t"))
    for name in "first.sssom.tsv", "second.sssom.tsv", "third.tsv":
        ontorank.align(*sides, examples=path).write(path := tmp_path / name)
    lines = (tmp_path / "second.sssom.tsv").read_text().splitlines()
    header, *cells = (line.split("\t") for line in lines if line[0] != "#")
    duct, pump, valve = (dict(zip(header, row, strict=True)) for row in cells)
    assert [row["mapping_tool"] for row in (duct, pump, valve)] == ["ontorank", "LogMap", "LogMap"]
    assert (pump["mapping_tool_version"], valve["reviewer_id"]) == ("4", "who:1|who:2")
    assert valve["predicate_id"] == "semapv:crossSpeciesNarrowMatch"
    assert sorted(read_mappings(path).details["mapping_tool"]) == ["", "LogMap", "LogMap"]


def test_a_plain_table_takes_the_predicates_of_sssom_and_names_a_missing_one():
    links = read(
        table("predicate", "semapv:crossSpeciesBroadMatch", SEMAPV + "crossSpeciesExactMatch")
    )
    assert links.predicates.tolist() == [Predicate.BROAD_MATCH, Predicate.EXACT_MATCH]
    with pytest.raises(OntorankError, match="a row has no predicate"):
        read(table("predicate", "exact", ""))
