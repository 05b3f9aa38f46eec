import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.text.notation import BREAK, MINUS, Role, role_of, tokenize_names


def split(*names):
    tokens = tokenize_names(names)
    words = [tokens.vocabulary[number] for number in tokens.ids]
    return [words[start:end] for start, end in zip(tokens.starts, tokens.starts[1:], strict=False)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("AA- rating", ["aa", MINUS, "rating"]),
        ("T-shirt", ["t", "shirt"]),
        ("-40 to 85", [MINUS, "40", "to", "85"]),
        ("40-85", ["40", "85"]),
        ("C++", ["c", "+", "+"]),
        ("Python 3.10", ["python", "3.10"]),
        (".22 rifle", ["0.22", "rifle"]),
        ("age ≥ 65", ["age", ">=", "65"]),
        ("10³", ["10", "^", "3"]),
        ("cheese, blue", ["cheese", BREAK, "blue"]),
        ("hasUnit_price", ["has", "unit", "price"]),
    ],
)
def test_worked_examples(name, expected):
    assert split(name) == [expected]


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [("F♯ minor", "F# minor"), ("3′ end", "3' end"), ("−5 V", "-5 V"), ("Velcro®", "Velcro")],
)
def test_a_mark_is_the_same_however_it_is_typed(typeset, typed):
    assert split(typeset) == split(typed)


def test_roles():
    examples = {
        Role.WORD: ["bond", "水"],
        Role.FUNCTION: ["per", "and", "/"],
        Role.NEGATION: ["non", "without"],
        Role.LETTER: ["b", "beta"],
        Role.NUMBER: ["7", "0.5"],
        Role.SIGN: ["+", MINUS, "%"],
    }
    for role, tokens in examples.items():
        assert set(map(role_of, tokens)) == {role}


PIECES = st.sampled_from(["tax", "rate", "b", "7", "2.5", "+", "%", "<=", "/", "#"])


@given(st.lists(PIECES, max_size=8))
def test_order_repeats_and_signs_are_kept(pieces):
    assert split(" ".join(pieces)) == [pieces]


@given(st.lists(st.text(max_size=12) | st.text("aB1-+(), .'_\n", max_size=12), max_size=6))
def test_a_name_is_split_alike_in_any_company_and_each_token_has_a_role(names):
    together = split(*names)
    assert together == [split(name)[0] for name in names]
    assert all(role_of(token) in Role for name in together for token in name)
