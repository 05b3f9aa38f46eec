import pytest

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.read import parse_mappings, read_mappings

SSSOM = """# curie_map:
#   A: http://a/
#   B: http://b/
subject_id\tpredicate_id\tobject_id\tmapping_justification\tconfidence\tpredicate_modifier
A:1\tskos:exactMatch\tB:1\tsemapv:ManualMappingCuration\t0.5\t
A:2\towl:equivalentClass\tB:2\tsemapv:LexicalMatching\t1\tNot
A:3\tskos:broadMatch\tB:3\tsemapv:LexicalMatching\t0.25\t
"""
EXPECTED = [
    ("http://a/1", Predicate.EXACT_MATCH, "http://b/1", 0.5, "", "", Verdict.ACCEPTED),
    ("http://a/2", Predicate.EXACT_MATCH, "http://b/2", 1, "", "", Verdict.REJECTED),
    ("http://a/3", Predicate.BROAD_MATCH, "http://b/3", 0.25, "", "", Verdict.NONE),
]


def read(text):
    return parse_mappings(text.encode(), "test", "file:///test")


def alignment(cells, prolog=""):
    root = "<rdf:RDF xmlns:rdf='urn:rdf' xmlns='urn:any'>"
    return f"{prolog}{root}<Alignment>{cells}</Alignment></rdf:RDF>"


def cell(relation="=", measure="1", first="http://a/1"):
    return (
        f"<map><Cell><entity1 rdf:resource='{first}'/><entity2 rdf:resource='http://b/1'/>"
        f"<measure>{measure}</measure><relation>{relation}</relation></Cell></map>"
    )


@pytest.mark.parametrize(
    "text",
    [
        SSSOM,
        SSSOM.replace("\n", "\r\n"),
        SSSOM.replace("\t", ","),
        SSSOM.replace("\t", ";").replace("0.", "0,"),
        SSSOM.replace("/\n", "/\t\t\t\n").replace("#   B: http://b/", '"#   B: ""http://b/"""'),
        SSSOM.replace("subject_id", "Subject ID").replace("Not", "NOT"),
        SSSOM.replace("A:2", "http://a/2"),
        "Reviewed in May\n\n" + SSSOM,
    ],
)
def test_sssom_as_people_save_it(text):
    assert list(read(text)) == EXPECTED


def test_other_predicates_are_counted():
    with pytest.warns(OntorankWarning, match="left out 1 rows"):
        assert list(read(SSSOM + "A:4\toboInOwl:hasDbXref\tB:4\n")) == EXPECTED


def test_the_relations_of_the_alignment_format():
    links = read(alignment(cell(measure="0.9") + cell("?") + cell("&lt;") + cell("&gt;")))
    assert links.predicates.tolist() == [0, 0, Predicate.BROAD_MATCH, Predicate.NARROW_MATCH]
    assert links.verdicts.tolist() == [0, Verdict.UNSURE, 0, 0]


def test_an_alignment_may_use_entities():
    text = alignment(cell(first="&a;1"), "<!DOCTYPE rdf:RDF [<!ENTITY a 'http://a/'>]>")
    assert read(text).pairs() == [("http://a/1", "http://b/1")]


def test_any_graph_of_matches():
    text = "PREFIX s: <http://www.w3.org/2004/02/skos/core#>\n"
    text += "<http://a/1> s:exactMatch <http://b/1>, [], 'x' ."
    assert read(text).pairs() == [("http://a/1", "http://b/1")]


def test_a_cell_of_biology_is_no_alignment():
    text = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://a/">
        <Cell rdf:about="http://a/1"><exactMatch xmlns="http://www.w3.org/2004/02/skos/core#"
        rdf:resource="http://b/1"/></Cell></rdf:RDF>"""
    assert read(text).pairs() == [("http://a/1", "http://b/1")]


def test_words_that_begin_like_a_graph():
    assert read("base (chemistry),acid\n").pairs() == [("base (chemistry)", "acid")]


def test_iris_in_a_plain_table():
    assert read("<http://a/1>\t<http://b/1>\n").pairs() == [("http://a/1", "http://b/1")]
    assert read(
        "http://a/1|http://b/1|=|0.5|CLS\nhttp://a/2|http://b/2|<|1|CLS\n"
    ).equivalences().scores.tolist() == [0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SSSOM.replace("B:3", "C:3"), "prefix for 'C:3'"),
        (SSSOM.replace("0.25", "high"), "not a number"),
        (SSSOM.replace("Not", "no"), "predicate_modifier"),
        (SSSOM.replace("http://a/", "[x"), "not YAML"),
        (SSSOM.replace("http://a/", "[" * 5000), "not YAML"),
        (SSSOM.replace("http://a/", "[x]"), "does not map prefixes"),
        (alignment(cell())[:-20], "cut short"),
        (alignment(cell(measure="high")), "not a number"),
        (alignment("<x>&a;</x>", "<!DOCTYPE x [<!ENTITY a SYSTEM 'secret.txt'>]>"), "never read"),
        ("<!DOCTYPE html><html><body>Not found</body></html>", "test: "),
        ("prefix" + " " * 100_000, "not a table"),
        ("<urn:a> <urn:ontorank:job> <urn:ontorank:v2:job:1> .", "newer"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_one_line(text, cause):
    with pytest.raises(OntorankError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("task", "count"), [("anatomy/mouse-human", 1516), ("largebio/fma-nci-small", 2686)]
)
def test_the_oaei_references(shared, task, count):
    links = read_mappings(shared / "data" / "alignment" / task / "reference.rdf")
    assert len(links.equivalences()) == count


@pytest.mark.parametrize(
    "text",
    [
        "subject,predicate,object\na,skos:exactMatch,b\nc,skos:broadMatch,d\n",
        "Source;Target;Score;Relation\na;b;0,9;=\nc;d;0,8;<\n",
        "a|b|0.9|=\nc|d|0.8|<\n",
        "source,target,predicate,verdict\na,b,owl:sameAs,\nc,d,Broad match,accepted\n",
    ],
)
def test_a_table_says_its_relations_in_any_column_and_spelling(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    rows = [link[:3] for link in read_mappings(tmp_path / "table.csv")]
    assert rows == [("a", Predicate.EXACT_MATCH, "b"), ("c", Predicate.BROAD_MATCH, "d")]


def test_a_question_mark_in_a_table_is_a_doubt(tmp_path):
    (tmp_path / "table.txt").write_text("a|b|=|1.0\nc|d|?|1.0\n")
    assert read_mappings(tmp_path / "table.txt").equivalences().pairs() == [("a", "b")]


def test_an_sssom_comment_is_no_tick(tmp_path):
    text = SSSOM.replace("predicate_modifier", "comment").replace("Not", "unsure")
    (tmp_path / "m.tsv").write_text(text)
    assert len(read_mappings(tmp_path / "m.tsv").equivalences()) == 2


def test_a_pair_labelled_0_among_1s_is_no_mapping(tmp_path):
    (tmp_path / "m.csv").write_text("source,target,label\np,q,1\nr,s,0\n")
    assert read_mappings(tmp_path / "m.csv").equivalences().pairs() == [("p", "q")]


def test_sssom_without_its_metadata_keeps_its_curies(tmp_path):
    (tmp_path / "m.tsv").write_text(SSSOM[SSSOM.index("subject_id") :])
    assert read_mappings(tmp_path / "m.tsv").equivalences().pairs()[0] == ("A:1", "B:1")
