import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.alignment.names.lexicon import Lexicon
from ontorank.alignment.names.order import Moves, moves
from ontorank.alignment.names.sequences import NameSequences
from ontorank.alignment.task import Task
from tests.sketch import sketch


def flags_of(pairs):
    """The names of the flags that are set for each pair of names."""
    texts = sorted({name for pair in pairs for name in pair})
    turtle = "".join(f':C{n} a owl:Class ; rdfs:label "{text}" .' for n, text in enumerate(texts))
    lexicon = Lexicon(Task(sketch("a", "", turtle), sketch("b", "Other")))
    rows = np.array([[lexicon.text.tolist().index(name) for name in pair] for pair in pairs])
    found = np.transpose(moves(NameSequences(lexicon), *rows.T))
    return [
        {name for name, is_set in zip(Moves._fields, row, strict=True) if is_set} for row in found
    ]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("red wine", "dry red wine", set()),
        ("rate of exchange", "exchange rate", {"turned"}),
        ("cheese, blue", "blue cheese", {"turned"}),
        ("milk chocolate", "chocolate milk", {"words", "rotated"}),
        ("miles per gallon", "gallon per miles", {"words", "exchanged"}),
        ("3/4 time", "4/3 time", {"marks", "exchanged"}),
        ("class b share", "b class share", {"shifted_marks"}),
    ],
)
def test_worked_examples(one, other, expected):
    assert flags_of([(one, other), (other, one)]) == [expected, expected]


def by_lists(one, other):
    """The flags for two names without "of" or commas."""
    one, other = (
        [token for token in own if one.count(token) == other.count(token)] for own in (one, other)
    )
    if one == other:
        return set()
    words, marks = (
        [t for t in one if t.isalpha() == is_word] != [t for t in other if t.isalpha() == is_word]
        for is_word in (True, False)
    )
    moved = [place for place in range(len(one)) if one[place] != other[place]]
    flags = {
        "words": words,
        "marks": marks,
        "shifted_marks": not words and not marks,
        "exchanged": moved[-1] - moved[0] >= len(moved),
        "rotated": any(one[cut:] + one[:cut] == other for cut in range(len(one))),
    }
    return {name for name, is_set in flags.items() if is_set}


NAME = st.lists(st.sampled_from("oak wine cask cork 7 12 +".split()), min_size=1, max_size=5)
SHUFFLED = NAME.flatmap(lambda name: st.tuples(st.just(name), st.permutations(name)))


@given(st.lists(st.tuples(NAME, NAME) | SHUFFLED, min_size=1, max_size=12))
def test_hashes_agree_with_comparing_lists(pairs):
    found = flags_of([tuple(map(" ".join, pair)) for pair in pairs])
    for (one, other), flags in zip(pairs, found, strict=True):
        # With repeats, two orders can have the same neighbours without being rotations.
        unsure = {"rotated"} if len(set(one)) < len(one) else set()
        assert flags - unsure == by_lists(one, other) - unsure
