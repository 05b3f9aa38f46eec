"""What `align` makes of examples, and of the statements of the ontologies themselves."""

from argparse import ArgumentParser

import pytest

import ontorank
from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.iris.link_vocabulary import SEMAPV
from ontorank.adapters.links import Predicate, Verdict
from ontorank.adapters.mappings.read import read_mappings
from ontorank.alignment.review.decisions import Decisions
from ontorank.alignment.task import Task
from ontorank.cli.align import add_training_arguments, training_examples
from tests.adapters.mappings.test_mappings import alignment, cell
from tests.needs import need_module
from tests.sample_links import link, links_of

NAMES = "hand", "foot", "head", "knee"
ALL = {(name, name) for name in NAMES}
PREFIXES = """@prefix a: <http://a/> . @prefix b: <http://b/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


@pytest.fixture
def sides(tmp_path):
    def write(a="", b="", kind="owl:Class"):
        for side, own, more in ("a", "car", a), ("b", "wagon", b):
            entities = (f'{side}:{n} a {kind} ; rdfs:label "{n}" .\n' for n in (*NAMES, own))
            head = f"{PREFIXES}<http://{side}/{side}.owl> a owl:Ontology .\n"
            (tmp_path / f"{side}.ttl").write_text(head + "".join(entities) + more)
        return tmp_path / "a.ttl", tmp_path / "b.ttl"

    return write


@pytest.fixture
def examples(tmp_path):
    def write(headings, *rows):
        head = "#curie_map:\n#  a: http://a/\n#  b: http://b/\n#  c: http://c/\n"
        lines = [f"subject_id predicate_id object_id {headings}", *rows]
        (tmp_path / "examples.tsv").write_text(head + "\n".join(lines).replace(" ", "\t"))
        return tmp_path / "examples.tsv"

    return write


def exact(links):
    return {(link.subject_label, link.object_label) for link in links.equivalences()}


def written(links, tmp_path):
    """Each subject's justification and confidence, as the SSSOM file has them."""
    links.write(tmp_path / "out.sssom.tsv")
    lines = (tmp_path / "out.sssom.tsv").read_text().splitlines()
    header, *rows = (line.split("\t") for line in lines if line[0] != "#")
    records = (dict(zip(header, row, strict=True)) for row in rows)
    return {r["subject_label"]: (r["mapping_justification"][7:], r["confidence"]) for r in records}


@pytest.mark.parametrize("suffix", [".sssom.tsv", ".tsv", ".rdf", ".ttl"])
def test_a_result_that_is_read_back_is_decided_afresh(sides, tmp_path, suffix):
    first = ontorank.align(*sides())
    first.write(tmp_path / f"first{suffix}")
    with pytest.warns(OntorankWarning, match="nobody has judged 4 of its mappings"):
        assert list(ontorank.align(*sides(), examples=tmp_path / f"first{suffix}")) == list(first)


@pytest.mark.filterwarnings("ignore:.*nobody has judged")
def test_an_empty_verdict_is_undecided(sides, tmp_path):
    (tmp_path / "x.csv").write_text("source,target,verdict\nhand,hand,accepted\ncar,wagon,\n")
    links = ontorank.align(*sides(), examples=tmp_path / "x.csv")
    assert exact(links) == ALL
    assert [link.subject_label for link in links if link.verdict] == ["hand"]


@pytest.mark.filterwarnings("ignore:.*nobody has judged")
def test_a_row_keeps_its_justification_and_confidence(sides, examples, tmp_path):
    given = examples(
        "mapping_justification confidence reviewer_label",
        "a:hand skos:exactMatch b:hand semapv:ManualMappingCuration 0.8 ",
        "b:foot skos:exactMatch a:foot semapv:LexicalMatching 0.7 Anna",
        "a:head skos:exactMatch b:head semapv:LexicalMatching 0.6 ",
        "a:car skos:exactMatch b:wagon semapv:MappingChaining  ",
    )
    links = ontorank.align(*sides(), examples=given)
    rows = written(links, tmp_path)
    assert rows.pop("knee")[0] == "CompositeMatching"
    assert rows == {
        "hand": ("ManualMappingCuration", "0.8"),
        "foot": ("LexicalMatching", "0.7"),
        "head": ("LexicalMatching", "0.6"),
        "car": ("MappingChaining", ""),
    }
    back = read_mappings(tmp_path / "out.sssom.tsv")
    assert [link.subject_label for link in back if link.verdict] == ["foot", "hand"]


@pytest.mark.filterwarnings("ignore:.*nobody has judged")
def test_another_tools_proposal_overrules_nothing(sides, examples):
    rows = "a:hand skos:exactMatch b:foot 0.9", "a:car skos:exactMatch b:wagon 0.1"
    with pytest.warns(OntorankWarning, match="left out 2 proposals"):
        assert exact(ontorank.align(*sides(), examples=examples("confidence", *rows))) == ALL


def test_a_score_on_another_scale_is_no_confidence(sides, examples, tmp_path):
    given = examples(
        "verdict confidence similarity_score",
        "a:hand skos:exactMatch b:hand accepted 87 ",
        "a:foot skos:exactMatch b:foot accepted  0.3",
    )
    rows = written(ontorank.align(*sides(), examples=given), tmp_path)
    assert rows["hand"] == rows["foot"] == ("ManualMappingCuration", "1.0")


@pytest.mark.parametrize(
    "row",
    [
        "a:hand skos:exactMatch sssom:NoTermFound",
        "b:hand skos:exactMatch sssom:NoTermFound",
        "sssom:NoTermFound skos:exactMatch b:hand",
        "a:hand owl:differentFrom b:hand",
        "a:hand skos:exactMatch b:hand -1",
    ],
)
@pytest.mark.parametrize("top", [None, 1])
def test_every_no_counts(sides, examples, row, top):
    links = ontorank.align(*sides(), examples=examples("reviewer_agreement", row), top=top)
    pairs = {(link.subject_label, link.object_label) for link in links}
    assert pairs & ALL == ALL - {("hand", "hand")}


def test_no_term_found_in_a_third_ontology_says_nothing_of_this_one(sides, examples):
    given = examples(
        "object_source",
        "a:hand skos:exactMatch sssom:NoTermFound c:c.owl",
        "a:foot skos:exactMatch sssom:NoTermFound b:b.owl",
    )
    assert exact(ontorank.align(*sides(), examples=given)) == ALL - {("foot", "foot")}


def test_a_rejected_subsumption_is_not_proposed_again(sides, examples):
    files = sides("a:car rdfs:subClassOf a:hand .")
    assert Predicate.BROAD_MATCH in ontorank.align(*files, subsumptions=True).predicates
    given = examples("predicate_modifier", "a:car skos:broadMatch b:hand Not")
    links = ontorank.align(*files, subsumptions=True, examples=given)
    assert Predicate.BROAD_MATCH not in links.predicates


def test_a_plain_list_in_python_is_accepted(sides):
    frame = need_module("pandas").DataFrame({"source": ["hand"], "target": ["foot"]})
    for given in frame, links_of(link("hand", "foot", score=float("nan"))):
        assert ("hand", "foot") in exact(ontorank.align(*sides(), examples=given))


def test_examples_that_are_no_mappings_are_refused(sides):
    with pytest.raises(OntorankError, match="holds no mappings, only similarities"):
        ontorank.align(*sides(), examples=ontorank.align(*sides(), top=2))


@pytest.mark.parametrize(
    "statement",
    [
        "a:hand skos:broadMatch b:hand .",
        "b:hand skos:narrowMatch a:hand .",
        "a:hand skos:closeMatch b:hand .",
        "a:hand skos:relatedMatch b:hand .",
        "a:hand rdfs:subClassOf b:hand .",
        "b:hand rdfs:subClassOf a:hand .",
        "a:hand owl:disjointWith b:hand .",
    ],
)
@pytest.mark.parametrize("side", "ab")
def test_no_exact_match_beside_a_stated_other_relation(sides, statement, side):
    links = ontorank.align(*sides(**{side: statement}), repair=False)
    assert exact(links) == ALL - {("hand", "hand")}
    assert len(links) == 3


@pytest.mark.parametrize(
    "statement",
    [
        "a:hand owl:differentFrom b:hand .",
        "b:hand owl:differentFrom a:hand .",
        "[] a owl:AllDifferent ; owl:distinctMembers ( a:foot a:hand b:hand ) .",
    ],
)
def test_no_same_as_against_different_from(sides, statement):
    links = ontorank.align(*sides(statement, kind="owl:NamedIndividual"))
    assert exact(links) == ALL - {("hand", "hand")}


@pytest.mark.parametrize("predicate", ["skos:exactMatch", "owl:equivalentClass"])
@pytest.mark.parametrize("measure", ["learned", "google-kl"])
def test_no_rival_beside_a_stated_exact_match(sides, tmp_path, predicate, measure):
    links = ontorank.align(*sides(f"a:hand {predicate} b:wagon ."), measure=measure)
    assert ("hand", "hand") not in exact(links)
    assert ("foot", "foot") in exact(links)
    assert links.verdicts is None
    if measure == "learned":
        assert written(links, tmp_path)["hand"] == ("UnspecifiedMatching", "1.0")


def test_an_explanation_says_who_decided(sides, examples):
    files = sides("a:hand skos:broadMatch b:hand .")
    given = examples("", "a:foot skos:exactMatch sssom:NoTermFound")
    assert "ontologies states it" in ontorank.explain(*files, "a:hand", "b:hand").reason
    assert "has no partner" in ontorank.explain(*files, "a:foot", "b:foot", examples=given).reason


def test_a_mapping_of_an_obsolete_term_moves_with_a_warning(sides, examples):
    replaced = "<http://purl.obolibrary.org/obo/IAO_0100001>"
    files = sides(f"a:cart a owl:Class ; owl:deprecated true ; {replaced} a:car .")
    with pytest.warns(OntorankWarning, match="1 obsolete terms, such as http://a/cart"):
        links = ontorank.align(*files, examples=examples("", "a:cart skos:exactMatch b:wagon"))
    assert exact(links) == ALL | {("car", "wagon")}


def test_a_person_overrules_a_statement(sides, examples):
    files = sides("a:hand skos:exactMatch b:wagon . a:foot skos:broadMatch b:foot .")
    rows = "a:hand skos:exactMatch b:wagon rejected", "a:foot skos:exactMatch b:foot accepted"
    assert exact(ontorank.align(*files, examples=examples("verdict", *rows))) == ALL


@pytest.mark.parametrize("justification", ["ManualMappingCuration", "LexicalMatching"])
@pytest.mark.parametrize("logical", [False, True])
def test_of_our_links_in_a_source_only_the_accepted_count(sides, examples, justification, logical):
    source, target = sides()
    row = f"a:hand skos:exactMatch b:wagon {SEMAPV}{justification} accepted"
    links = ontorank.align(source, target, examples=examples("mapping_justification verdict", row))
    links.write(source, source=source, logical=logical)
    assert len(Decisions.stated_in(Task(*map(ontorank.load, (source, target))))) == 1
    assert exact(ontorank.align(source, target)) == exact(links)


def test_an_accepted_mapping_that_empties_a_class_is_kept_with_a_warning(sides, examples):
    files = sides("a:hand owl:disjointWith a:foot .", "b:hand rdfs:subClassOf b:foot .")
    given = examples("", "a:hand skos:exactMatch b:hand", "a:foot skos:exactMatch b:foot")
    with pytest.warns(OntorankWarning, match="is kept, but makes a class unsatisfiable.*disjoint"):
        links = ontorank.align(*files, examples=given)
    assert links.judged(Verdict.ACCEPTED).sum() == 2


def test_a_complete_reference_teaches_nothing_of_its_doubtful_pairs(sides, tmp_path):
    def rows(relation):
        cells = (cell(relation if n == "knee" else "=", "0.9", f"http://a/{n}") for n in NAMES)
        text = "".join(c.replace("b/1", f"b/{n}") for c, n in zip(cells, NAMES, strict=True))
        (tmp_path / "reference.rdf").write_text(alignment(text))
        add_training_arguments(parser := ArgumentParser())
        given = [*map(str, sides()), str(tmp_path / "reference.rdf"), "--complete"]
        return len(training_examples(parser.parse_args(given)).labels)

    assert rows("?") < rows("%") == rows("=")
