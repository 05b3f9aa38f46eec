"""Lists against lists, sets, and profiles."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.numeric.measure import Measure
from tests.needs import need_module
from tests.similarity_oracle import Oracle, annotation_lists, curie, graphs, terms, write_obo

REPAIR, BREAKS, NUCLEUS, BINDING = "GO:0006281", "GO:0006302", "GO:0005634", "GO:0003677"
term_lists = st.lists(terms, min_size=1, max_size=4, unique=True)


@pytest.fixture(scope="module")
def obo(tmp_path_factory):
    return tmp_path_factory.mktemp("graphs") / "x.obo"


def best_match_average(scores):
    return (np.max(scores, axis=0).mean() + np.max(scores, axis=1).mean()) / 2


def as_dict(rows):
    return {gene: [curie(term) for other, term in rows if other == gene] for gene, _ in rows}


@given(graphs, term_lists, term_lists)
def test_two_lists_of_terms_on_random_graphs(obo, edges, first, second):
    space, oracle = ontorank.TermSpace(write_obo(obo, edges)), Oracle(edges)
    expected = np.array([[oracle.score("lin", a, b) for b in second] for a in first])
    one, other = list(map(curie, first)), list(map(curie, second))
    assert np.asarray(ontorank.term_matrix(space, one, against=other)) == pytest.approx(expected)
    assert ontorank.similar(space, one, against=other).scores == pytest.approx(expected.ravel())
    for combine, score in ("bma", best_match_average(expected)), ("max", expected.max()):
        links = ontorank.similar(space, one, against=other, combine=combine)
        assert links.scores == pytest.approx([score], abs=1e-6)
        assert links.provenance.method == f"{combine}-lin"


@pytest.mark.filterwarnings("ignore:no gene or disease")
@given(graphs, annotation_lists, term_lists)
def test_a_profile_scores_as_a_gene_would_but_counts_for_nothing(obo, edges, rows, profile):
    space, oracle = ontorank.TermSpace(write_obo(obo, edges), as_dict(rows)), Oracle(edges, rows)
    genes = sorted(oracle.documents)
    blocks = (
        [[oracle.score("lin", a, b) for b in oracle.documents[g]] for a in profile] for g in genes
    )
    expected = np.array([best_match_average(block) for block in blocks])
    asked = list(map(curie, profile))
    matrix = ontorank.gene_matrix(space, profile=asked)
    assert (matrix.ids, matrix.column_ids) == (["profile"], genes)
    assert matrix.scores[0] == pytest.approx(expected, abs=1e-6)
    best = np.sort(expected[expected > 1e-9])[::-1][:3]
    assert ontorank.genes(space, profile=asked, top=3).scores == pytest.approx(best, abs=1e-6)


def test_a_rectangle_is_the_same_in_small_tiles(space, monkeypatch):
    names = space.ontology.iris[space.taxonomy.is_term][:60].tolist()
    whole = ontorank.term_matrix(space, names).scores
    monkeypatch.setattr(Measure, "tile", (7, 5))
    assert ontorank.term_matrix(space, names[:20], against=names[10:]).scores == pytest.approx(
        whole[:20, 10:]
    )


def test_a_term_in_both_lists_is_its_own_best_match(space):
    with pytest.warns(OntorankWarning, match=r"nothing in the second list is like GO:0003677"):
        links = ontorank.similar(space, [BREAKS, BINDING], against=[NUCLEUS, REPAIR, BREAKS], top=2)
    assert [link.object_label for link in links] == ["double-strand break repair", "DNA repair"]


def test_unknown_names_of_both_lists_keep_their_places(space, tmp_path):
    (tmp_path / "a").write_text(f"{REPAIR}\nGO:1\n")
    (tmp_path / "b").write_text(f"{BREAKS}\nGO:2\n{REPAIR}\n")
    with pytest.warns(OntorankWarning):
        matrix = ontorank.term_matrix(space, tmp_path / "a", against=tmp_path / "b")
    assert (matrix.ids[1], matrix.column_ids[1]) == ("GO:1", "GO:2")
    assert np.isnan(matrix.scores).tolist() == [[False, True, False], [True] * 3]


def test_every_pair_of_gene_sets_in_a_gmt_file(space, tmp_path):
    sets = {"A": ["g1", "g2", "g30"], "B": ["g2", "g40"], "C": ["g50"]}
    rows = ["\t".join([name, "http://example.org", *genes]) for name, genes in sets.items()]
    (tmp_path / "x.gmt").write_text("\n".join([*rows, "D\tna\tnobody\n"]))
    with pytest.warns(OntorankWarning) as warned:
        links = ontorank.genes(space, sets=tmp_path / "x.gmt")
    assert ["'nobody'" in str(warned[0].message), "'D'" in str(warned[1].message)] == [True, True]
    assert links.pairs() == list(combinations(sets, 2))
    blocks = (ontorank.gene_matrix(space, None, sets[a], against=sets[b]) for a, b in links.pairs())
    assert links.scores == pytest.approx([best_match_average(b.scores) for b in blocks], abs=1e-6)
    assert ontorank.genes(space, None, "A", sets=sets, top=1).pairs() == [("A", "B")]
    assert ontorank.genes(space, sets=sets, pairs=[("B", "A")]).scores == pytest.approx(
        links.scores[:1]
    )


def test_a_profile_shows_which_terms_matched():
    annotations = {"one": [BREAKS, NUCLEUS], "two": [BINDING], "three": ["cytoplasm", "cell cycle"]}
    links = ontorank.genes("go-excerpt", annotations, profile=["DNA repair", NUCLEUS, BINDING])
    assert links.pairs()[0] == ("profile", "one")
    assert links.details["matches"][0] == "nucleus; DNA repair ~ double-strand break repair (1.00)"
    among = ontorank.genes("go-excerpt", annotations, ["two"], profile=[BINDING, NUCLEUS])
    assert among.pairs() == [("profile", "two")]
    with pytest.warns(OntorankWarning, match="no gene or disease is at all like 'profile'"):
        assert not ontorank.genes("go-excerpt", annotations, "two", profile=NUCLEUS)


@pytest.mark.parametrize(
    "text",
    [
        f"patient\thpo_id\np1\t{REPAIR}\np1\t{NUCLEUS}\np2\t{BINDING}\n",
        f"p1,{REPAIR};{NUCLEUS}\np2,{BINDING}\n",
        f"p1\t{REPAIR}\t{NUCLEUS}\np2\t{BINDING}\n",
        f"who;findings;age\np1;{REPAIR}, {NUCLEUS};4\np2;{BINDING};7\n",
        f"id,term1,term2,sex\np1,DNA repair,nucleus,f\np2,{BINDING},,m\n",
        f"Cases\n\ncase,term,label\np1,{REPAIR},DNA repair\n,{NUCLEUS},nucleus\np2,{BINDING},\n",
        f"case,term,excluded\np1,{REPAIR} {NUCLEUS},no\np2,{NUCLEUS},yes\np2,{BINDING},\n",
    ],
)
@pytest.mark.filterwarnings("ignore:.*does not apply")
def test_tables_of_profiles_as_people_lay_them_out(space, tmp_path, text):
    (tmp_path / "p.csv").write_text(text)
    expected = ontorank.genes(space, profiles={"p1": [REPAIR, NUCLEUS], "p2": BINDING})
    assert list(ontorank.genes(space, profiles=tmp_path / "p.csv")) == list(expected)


def test_two_columns_of_terms_are_not_merged(space):
    frame = need_module("pandas").DataFrame({"id": ["p"], "seen": [REPAIR], "absent": [NUCLEUS]})
    with pytest.raises(OntorankError, match="seen, absent could each be read as `member`"):
        ontorank.genes(space, profiles=frame)


def test_an_aspect_is_a_letter_of_hpo_or_any_term(tmp_path):
    parents = {118: 1, 5: 1, 6: 5, 1250: 118, 12823: 1, 31797: 12823, 3674: 31797, 12824: 12823}
    stanzas = [f"[Term]\nid: HP:{n:07}\nname: t{n}\nis_a: HP:{p:07}\n" for n, p in parents.items()]
    (tmp_path / "hp.obo").write_text("\n".join(["format-version: 1.2\n", *stanzas]))
    space = ontorank.TermSpace(tmp_path / "hp.obo")
    expected = {
        "P": "t118 t1250",
        "i": "t5 t6",
        "C": "t3674 t31797",
        "M": "t12823 t12824",
        "t5": "t5 t6",
    }
    for aspect, labels in expected.items():
        assert ontorank.term_matrix(space, aspect=aspect).labels == labels.split()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"profile": ["nucleous"]}, "near matches"),
        ({"profile": NUCLEUS, "aspect": "MF"}, "no term that counts is left in 'profile'"),
        ({"profile": NUCLEUS, "measure": "learned"}, "choose bma, max or simgic"),
        ({"profile": NUCLEUS, "against": "g1"}, "without pairs, sets or a second list"),
        ({"genes": "g1", "combine": "bma"}, "give two lists"),
        ({"genes": "g1", "against": "g2", "combine": "sum"}, "choose from bma, max"),
        ({"sets": [["g1"]]}, "give a dict"),
        ({"genes": "b", "sets": {"aa": ["g1"], "bb": ["g2"]}}, "unknown set 'b'; near matches: bb"),
    ],
)
def test_misuse_is_named(space, options, cause):
    with pytest.raises(OntorankError, match=cause):
        ontorank.genes(space, **options)
