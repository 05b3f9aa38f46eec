import pickle

import pytest

import ontorank
from ontorank.adapters.errors import OntorankWarning, UnknownTermError
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder, TermFinder

STANZAS = [
    'id: GO:0000001\nname: DNA repair\nalt_id: GO:0000009\nsynonym: "mending" EXACT []\n'
    'synonym: "upkeep" BROAD []',
    'id: GO:0000002\nname: cell\nsynonym: "DNA repair" EXACT []',
    "id: GO:0000003\nname: Cell",
    "id: GO:0000004\nname: old\nis_obsolete: true\nreplaced_by: GO:0000005",
    "id: GO:0000005\nname: older\nis_obsolete: true\nreplaced_by: GO:0000001",
    "id: GO:0000006\nname: split\nis_obsolete: true\nreplaced_by: GO:0000001\n"
    "replaced_by: GO:0000002",
    "id: GO:0000007\nname: cell\nis_obsolete: true\nreplaced_by: GO:0000007",
]


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "go.obo"
    path.write_text("format-version: 1.2\n" + "".join(f"\n[Term]\n{s}\n" for s in STANZAS))
    return ontorank.load(path)


@pytest.mark.parametrize(
    "text",
    [
        "http://purl.obolibrary.org/obo/GO_0000001",
        "<http://purl.obolibrary.org/obo/GO_0000001>",
        "GO:0000001",
        " go:0000001 ",
        "GO_0000001",
        "GO:0000009",
        "GO:0000004",
        "DNA repair",
        "dna  REPAIR",
        "mending",
        "old",
    ],
)
def test_every_way_to_name_a_term(ontology, text):
    finder = TermFinder(ontology)
    assert finder.curie(finder.find(text)) == "GO:0000001"


def test_case_decides_only_between_names_that_differ_in_nothing_else(ontology):
    finder = TermFinder(ontology)
    assert [finder.curie(finder.find(t)) for t in ("cell", "Cell")] == ["GO:0000002", "GO:0000003"]
    with pytest.raises(UnknownTermError, match=r"could be GO:0000002 \(cell\), GO:0000003"):
        finder.find("CELL")


@pytest.mark.parametrize("text", ["DNA repiar", "upkeep", "GO:000001"])
def test_an_unknown_term_comes_with_near_matches(ontology, text):
    with pytest.raises(UnknownTermError, match=r"near matches: GO:0000001 \(DNA repair\)"):
        TermFinder(ontology).find(text)


def test_an_obsolete_term_without_one_replacement(ontology):
    assert TermFinder(ontology).get("GO:0000007") != UNKNOWN
    with pytest.raises(UnknownTermError, match=r"obsolete; choose among GO:0000001 .*GO:0000002"):
        CurrentTermFinder(ontology).find("split")


def test_a_long_list_gets_one_warning(ontology):
    finder = pickle.loads(pickle.dumps(TermFinder(ontology)))
    with pytest.warns(OntorankWarning, match="no score for 2 terms") as caught:
        numbers = finder.find_all(["x", "DNA repair", "y", "x"])
    assert len(caught) == 1
    assert (numbers == UNKNOWN).tolist() == [True, False, True, True]


@pytest.mark.parametrize("identifier", ["EX:left_arm", "EX:arm", "APOLLO_SV:0000001", "EX:1.2"])
def test_any_obo_identifier_is_found_and_shown_as_it_was_written(tmp_path, identifier):
    (tmp_path / "x.obo").write_text(f"[Term]\nid: {identifier}\nname: x\n\n[Term]\nid: EX:0\n")
    finder = TermFinder(ontorank.load(tmp_path / "x.obo"))
    assert finder.describe(finder.find(identifier)) == f"{identifier} (x)"
    assert finder.get(identifier.lower()) == finder.get(identifier)
