"""What a notebook passes in, and does with the results."""

import pickle

import numpy as np
import pytest

import ontorank
from tests.needs import need_module

pandas = need_module("pandas")
REPAIR, BREAKS, NUCLEUS = "GO:0006281", "GO:0006302", "GO:0005634"
ANNOTATIONS = {7157: [REPAIR, NUCLEUS], 672: [BREAKS], 25: [NUCLEUS, "cell cycle"]}


def test_frames_and_dicts_give_what_lists_give(go):
    rows = [(gene, term) for gene, terms in ANNOTATIONS.items() for term in terms]
    frame = pandas.DataFrame(rows, columns=["gene", "term"])
    expected = list(ontorank.genes(go, ANNOTATIONS, ["7157", "672"]))
    names = pandas.DataFrame({"fold_change": [2.5, 0.1], "gene": [7157, 672]})
    assert list(ontorank.genes(go, frame, names)) == expected
    assert list(ontorank.genes(go, frame, names["gene"])) == expected
    assert list(ontorank.genes(go, frame, pairs=pandas.DataFrame([(7157, 672)]))) == expected
    by_frame = ontorank.similar(go, [REPAIR, BREAKS], annotations=frame)
    assert list(by_frame) == list(ontorank.similar(go, [REPAIR, BREAKS], annotations=ANNOTATIONS))


def test_entities_of_owlready2_are_terms():
    owlready2 = need_module("owlready2")
    ontology = owlready2.World().get_ontology("http://example.org/pets#")
    pet = type(owlready2.Thing)("Pet", (owlready2.Thing,), {"namespace": ontology})
    cat, dog = (type(pet)(name, (pet,), {}) for name in ("Cat", "Dog"))
    pair = [(cat.iri, dog.iri)]
    assert ontorank.similar(ontology, [cat, dog]).pairs() == pair
    assert ontorank.similar(ontology, pairs=[(cat, dog)]).pairs() == pair
    assert ontorank.similar(ontology, pairs=pandas.DataFrame([(cat, dog)])).pairs() == pair
    assert ontorank.similar(ontology, cat, top=1).pairs() == [(cat.iri, pet.iri)]
    assert ontorank.relate([(cat, dog)], ontology=ontology).pairs() == pair
    assert ontorank.TermSpace(ontology).score([cat], [cat]).tolist() == [1]


def test_links_are_sliced_and_filtered(go):
    links = ontorank.similar(go, REPAIR)
    rows, frame = list(links), links.to_pandas()
    assert (links[0], links[-1], list(links[2:4]), list(links[[3, 1]])) == (
        rows[0],
        rows[-1],
        rows[2:4],
        [rows[3], rows[1]],
    )
    best = [row for row in rows if row.score > rows[3].score]
    assert (
        list(links[links.scores > rows[3].score])
        == list(links[frame.score > rows[3].score])
        == best
    )
    assert len(links[[]]) == 0
    with pytest.raises(IndexError):
        links[10]


def test_a_frame_of_links_joins_on_curies(go):
    frame = ontorank.similar(go, [REPAIR, BREAKS]).to_pandas()
    own = pandas.DataFrame({"ID": [BREAKS], "p": [0.01]})
    assert frame.merge(own, left_on="object_curie", right_on="ID").subject_curie.tolist() == [
        REPAIR
    ]
    robots = ontorank.similar("humanoid-a", ["camera", "battery"]).to_pandas()
    assert robots.subject_curie.tolist() == ["ha:Camera"]
    assert ontorank.relate([("car", "road")]).to_pandas().subject_curie.tolist() == ["car"]


def test_a_matrix_is_an_array_and_a_frame(go):
    matrix = ontorank.term_matrix(go, [REPAIR, NUCLEUS], against=[BREAKS, NUCLEUS, REPAIR])
    assert np.asarray(matrix) is matrix.scores
    assert np.array(matrix, dtype=np.float32).shape == (2, 3)
    frame = matrix.to_pandas()
    assert (list(frame.index), list(frame.columns)) == (
        [REPAIR, NUCLEUS],
        [BREAKS, NUCLEUS, REPAIR],
    )
    assert matrix.to_pandas(labels=True).loc["DNA repair", "DNA repair"] == 1


def test_a_space_answers_alike_again_and_in_another_process():
    space = ontorank.TermSpace("go-excerpt", {"A": ["DNA repair", "nucleus"], "B": "DNA repair"})
    first = list(ontorank.genes(space, genes=["A", "B"]))
    assert ontorank.genes(space, genes=["A", "B"], measure="max").scores[0] == 1 > first[0].score
    for again in space, pickle.loads(pickle.dumps(space)):
        assert list(ontorank.genes(again, genes=["A", "B"])) == first
