import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.text.notation import tokenize_names
from ontorank.adapters.text.spelling import (
    normal_spellings,
    singulars,
    split_compounds,
    uninflected,
)


@pytest.mark.parametrize(
    ("plural", "singular"),
    [("taxes", "tax"), ("treaties", "treaty"), ("indices", "index"), ("geese", "goose")],
)
def test_a_plural_becomes_its_singular_only_if_that_is_in_use(plural, singular):
    assert singulars([plural, singular]) == [singular, singular]
    assert singulars([plural]) == [plural]


@pytest.mark.parametrize("words", [["news", "new"], ["boss", "bos"], ["planes", "plan"]])
def test_what_only_looks_like_a_plural_stays(words):
    assert singulars(words) == words


def test_other_languages_have_their_own_plurals():
    words = ["vertrag", "vertrages", "rechnung", "rechnungen", "recht"]
    assert uninflected(words, "de") == {"vertrages": "vertrag", "rechnungen": "rechnung"}
    assert uninflected(words, "xx") == {}


@pytest.mark.parametrize(
    "words",
    ["harbour harbor", "litre liter", "catalogue catalog", "defence defense", "twelve 12 xii"],
)
def test_variants_get_one_spelling(words):
    first, *others = normal_spellings(words.split())
    assert others == [first] * len(others)


@pytest.mark.parametrize("words", ["poet pet", "four for", "timbre timber", "x 10", "via 6"])
def test_different_words_stay_apart(words):
    one, other = normal_spellings(words.split())
    assert one[0] != other[0]


def test_roman_numerals_against_subtraction():
    for number in sorted(set(range(2, 40)) - {5, 10}):
        numeral, rest = "", number
        for value, letters in (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"):
            count, rest = divmod(rest, value)
            numeral += letters * count
        assert normal_spellings([numeral]) == [[str(number)]]


WORDS = st.lists(st.sampled_from(["sun", "flower", "seed", "oil"]), min_size=1, max_size=3)


@given(st.lists(st.lists(WORDS.map("".join), min_size=1, max_size=4), min_size=1, max_size=8))
def test_compounds_are_split_as_a_search_of_all_runs_finds(names):
    runs = {
        "".join(name[start : start + length])
        for name in names
        for length in (2, 3)
        for start in range(len(name) - length + 1)
    }
    tokens = split_compounds(tokenize_names([" ".join(name) for name in names]))
    words = [tokens.vocabulary[number] for number in tokens.ids]
    assert runs.isdisjoint(words)
    for name, start, end in zip(names, tokens.starts, tokens.starts[1:], strict=False):
        assert "".join(words[start:end]) == "".join(name)
        assert set(name) - runs <= set(words[start:end])
