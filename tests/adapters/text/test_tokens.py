import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.text.tokens import split_words, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("LShoulderPitch", "l shoulder pitch"),
        ("has_first-name", "has first name"),
        ("RNAPolymerase2", "rna polymerase 2"),
        ("Bowman's 3rd Bézier", "bowman 3 bezier"),
        ("CD4+ RNAs", "cd 4 + rnas"),
        ("Über Каменный", "uber каменный"),
        ("दिन दान パン", "दिन दान パン"),
        ("C# 1.05 < 2.", "c # 1.05 < 2"),
    ],
)
def test_split_words(text, words):
    assert split_words(text) == words.split()


@given(st.lists(st.text("aB sS3rd'_.-(é\0\n腕", max_size=12)))
def test_tokenizing_many_texts_equals_splitting_each(texts):
    tokens = tokenize(texts)
    words = [tokens.vocabulary[number] for number in tokens.ids]
    found = [words[tokens.starts[n] : tokens.starts[n + 1]] for n in range(len(tokens))]
    assert found == [split_words(text) for text in texts]
