import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ontorank.alignment.candidates.search import find_candidates
from ontorank.alignment.features.shared_words import distinctiveness
from ontorank.alignment.task import Task
from tests.sketch import sketch

NAME = st.frozensets(st.sampled_from(["Red", "Iron", "Gate", "Wall", "Pump"]), min_size=1)
NAMES = st.lists(NAME, min_size=1, max_size=8, unique=True)


@given(NAMES, NAMES)
def test_against_counting_the_holders_of_the_shared_words(source, target):
    sides = [{"".join(sorted(words)): words for words in names} for names in (source, target)]
    task = Task(*(sketch(name, " ".join(side)) for name, side in zip("ab", sides, strict=True)))
    candidates = find_candidates(task, top=8)
    expected = []
    for iris in task.iris[candidates.pairs]:
        one, other = (side[iri.partition("#")[2]] for side, iri in zip(sides, iris, strict=True))
        holders = max(sum(one & other <= words for words in side.values()) for side in sides)
        expected.append(2 / (1 + holders) if one & other else 0)
    found = distinctiveness(candidates.analysis.vocabulary, candidates.pairs, candidates.names)
    assert np.allclose(found, expected)
