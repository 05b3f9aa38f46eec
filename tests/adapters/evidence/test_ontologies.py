import numpy as np
import pytest

import ontorank
from ontorank.adapters.evidence import ontologies
from ontorank.adapters.evidence.ontologies import OntologyDocuments
from ontorank.adapters.text.index_keys import word_keys


def words(text):
    return tuple(word_keys(text.replace("\n", " "))[0].tolist())


def scanned(sources, concept):
    """The entities in which a concept occurs, found one by one."""
    phrases, found = {words(name) for name in concept}, set()
    for number, ontology in enumerate(sources):
        names, named = ontology.names, set()
        for entity in range(len(ontology)):
            exact = names.text[(names.owner == entity) & (names.scope <= 1)]
            if phrases & set(map(words, exact)):
                named.add(entity)
            parts = (names, ontology.definitions, ontology.comments)
            for text in (words(text) for part in parts for text in part.of(entity)):
                if any(text[at : at + len(p)] == p for p in phrases for at in range(len(text))):
                    found.add((number, entity))
        axioms = [rows for relation, rows in ontology.edges.items() if relation != "disjoint"]
        axioms += [ontology.existentials, ontology.universals, ontology.assertions]
        found |= {(number, row[0]) for rows in axioms for row in rows if named & set(row[1:])}
    return found


@pytest.mark.parametrize("segment_characters", [4_000_000, 5000])
def test_counts_are_those_of_a_scan(monkeypatch, segment_characters):
    monkeypatch.setattr(ontologies, "MAX_CHARACTERS", segment_characters)
    sources = [ontorank.load("humanoid-a"), ontorank.load("go-excerpt")]
    concepts = [("knee joint",), ("dna repair", "sensor"), ("cell cycle",), ("part of",), ("zorb",)]
    truth = [scanned(sources, concept) for concept in concepts]
    source, (first, second) = OntologyDocuments(sources), np.indices((5, 5)).reshape(2, -1)
    assert source.document_count() == sum(map(len, sources))
    assert source.hits(concepts).tolist() == list(map(len, truth))
    assert all(truth[:4])
    both = [len(truth[a] & truth[b]) for a, b in zip(first, second, strict=True)]
    assert source.joint_hits(concepts, first, second).tolist() == both
