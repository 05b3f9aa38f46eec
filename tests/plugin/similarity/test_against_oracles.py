import gzip
import lzma
import warnings
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.numeric.measure import Measure
from ontorank.adapters.vectors.vertex import vertex_vectors
from ontorank.similarity.genes.compare import gene_matrix
from ontorank.similarity.genes.term_sets import TermSets
from ontorank.similarity.measures import ties
from ontorank.similarity.measures.registry import HIERARCHICAL
from ontorank.similarity.similar import term_matrix
from ontorank.similarity.terms import TermSpace
from tests.needs import need_module
from tests.similarity_oracle import (
    SIZE,
    Oracle,
    annotation_lists,
    curie,
    graphs,
    number,
    write_annotations,
    write_obo,
)

EVERY_PAIR = list(product(range(SIZE), repeat=2))


@pytest.fixture(scope="module")
def space_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")

    def build(edges, rows=None, size=SIZE):
        annotations = rows and write_annotations(folder / "genes.tsv", rows)
        return TermSpace(write_obo(folder / "x.obo", edges, size), annotations)

    return build


def ranked(links):
    found = {}
    for link in links:
        found.setdefault(number(link.subject), []).append(number(link.object))
    return found


@given(graphs, st.none() | annotation_lists, st.integers(1, 5))
def test_terms_on_random_graphs(space_of, edges, rows, top):
    space, oracle = space_of(edges, rows), Oracle(edges, rows)
    pairs = [(curie(a), curie(b)) for a, b in EVERY_PAIR]
    vectors = vertex_vectors(space.ontology)[:SIZE]
    cosines = (vectors @ vectors.T).toarray().tolist()
    for measure in HIERARCHICAL:
        expected = pytest.approx([oracle.score(measure, *pair) for pair in EVERY_PAIR], abs=1e-9)
        assert ontorank.similar(space, pairs=pairs, measure=measure).scores == expected
        assert term_matrix(space, measure=measure).scores.ravel() == expected
        best = {a: oracle.neighbours(measure, a, top, cosines[a]) for a in range(SIZE)}
        found = ranked(ontorank.similar(space, top=top, measure=measure))
        assert found == {a: listed for a, listed in best.items() if listed}, measure
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ties, "MOST_CELLS", 0)  # as in a large ontology
            found = ranked(ontorank.similar(space, top=top, measure=measure))
        best = {a: oracle.neighbours(measure, a, top) for a in range(SIZE)}
        assert found == {a: listed for a, listed in best.items() if listed}, measure


@given(graphs, annotation_lists)
def test_genes_on_random_graphs(space_of, edges, rows):
    space, oracle = space_of(edges, rows), Oracle(edges, rows)
    pairs = list(product(sorted(oracle.documents), repeat=2))
    first, second = np.indices((len(oracle.documents),) * 2).reshape(2, -1)
    ways = [*product(["bma", "max"], ["lin", "resnik", "wang"]), ("simgic", None)]
    for measure, term_measure in ways:
        expected = [oracle.gene_score(measure, term_measure, *pair) for pair in pairs]
        matrix = gene_matrix(space, measure=measure, term_measure=term_measure)
        assert matrix.scores.ravel() == pytest.approx(expected, abs=1e-5), measure
        listed = TermSets(space).measure(measure, term_measure).pairs(first, second)
        assert listed == pytest.approx(expected, abs=1e-9), measure


@pytest.mark.parametrize("measure", ["wang", "jaccard"])
def test_ties_and_tiles_change_nothing(space_of, monkeypatch, measure):
    """Two hundred children of term 1 tie, and their grandparent's other child is further off."""
    edges = [(1, 0, "is_a"), (2, 0, "is_a"), *((child, 1, "is_a") for child in range(3, 203))]
    space = space_of(edges, size=203)
    whole = ranked(ontorank.similar(space, top=3, measure=measure))
    assert whole[100] == [1, 3, 4]
    monkeypatch.setattr(Measure, "tile", (70, 16))
    assert ranked(ontorank.similar(space, top=3, measure=measure)) == whole


def test_wang_where_shares_have_faded_and_a_shortcut_remains(space_of):
    edges = [(term + 1, term, "is_a") for term in range(299)] + [(299, 0, "is_a")]
    space = space_of(edges, size=300)
    low = [0.8 ** (299 - t) if t else 0.8 for t in range(300)]
    high = [0.8 ** (50 - t) for t in range(51)]
    expected = (sum(low[:51]) + sum(high)) / (sum(low) + sum(high))
    pair = curie(299), curie(50)
    assert space.score(pair[:1], pair[1:], "wang").item() == pytest.approx(expected, abs=1e-10)
    assert term_matrix(space, pair, measure="wang").scores[0, 1] == pytest.approx(
        expected, abs=1e-10
    )


def test_goatools_agrees_on_go_with_is_a_alone(shared, tmp_path):
    dag_module, semantic = need_module("goatools.obo_parser"), need_module("goatools.semantic")
    wang_module = need_module("goatools.semsim.termwise.wang")
    obo = tmp_path / "go.obo"
    obo.write_bytes(lzma.decompress((shared / "data/go/go-basic-2019-10-07.obo.xz").read_bytes()))
    gaf = shared / "data/go/goa_yeast.gaf.gz"
    with warnings.catch_warnings(action="ignore"):
        space = TermSpace(obo, gaf, relations=["is_a"], labels_only=True)

    dag, annotated = dag_module.GODag(str(obo), prt=None), {}
    with gzip.open(gaf, "rt") as lines:
        for cells in (line.split("\t") for line in lines if line[0] != "!"):
            if "NOT" not in cells[3] and cells[6] != "ND" and cells[4] in dag:
                annotated.setdefault(cells[1], set()).add(dag[cells[4]].id)
    counts = semantic.TermCounts(dag, annotated)
    used = sorted(set().union(*annotated.values()))
    drawn = np.random.default_rng(0).choice(used, (3000, 2)).tolist()
    pairs = [(a, b) for a, b in drawn if dag[a].namespace == dag[b].namespace]
    wang = wang_module.SsWang({term for pair in pairs for term in pair}, dag)
    peers = {
        "resnik": lambda a, b: semantic.resnik_sim(a, b, dag, counts),
        "lin": lambda a, b: semantic.lin_sim(a, b, dag, counts),
        "wang": wang.get_sim,
    }

    # goatools takes the deepest common ancestor, which is not always the most informative.
    def same_ancestor(a, b):
        common = semantic.common_parent_go_ids([a, b], dag)
        return peers["resnik"](a, b) == max(semantic.get_info_content(t, counts) for t in common)

    agreed = [pair for pair in pairs if same_ancestor(*pair)]
    assert len(agreed) > 0.9 * len(pairs) > 900
    for measure, peer in peers.items():
        listed = pairs if measure == "wang" else agreed
        scores = ontorank.similar(space, pairs=listed, measure=measure).scores
        assert scores == pytest.approx([peer(*pair) for pair in listed], abs=1e-9), measure
