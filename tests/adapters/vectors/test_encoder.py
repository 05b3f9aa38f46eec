"""The shipped name encoder, and its arithmetic against a plain version."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank import OntorankError
from ontorank.adapters.text.tokens import split_words
from ontorank.adapters.vectors import encoder
from ontorank.adapters.vectors.encoder import EncoderTable, SpellingIndex, encode, word_vectors


@pytest.mark.parametrize(
    ("name", "same", "other"),
    [
        ("renal failure", "kidney failure", "liver failure"),
        ("hepatic vein", "vein of liver", "renal vein"),
        ("car", "automobile", "cart"),
        ("buyer", "purchaser", "seller"),
        ("nuetrophils", "neutrophil", "neurotrophin"),
        ("adress", "address", "dress"),
        ("increased heart rate", "elevated heart rate", "decreased heart rate"),
    ],
)
def test_a_paraphrase_is_nearer_than_a_near_miss(name, same, other):
    name, same, other = encode([name, same, other])
    assert name @ same > max(name @ other, 0.6)


def plain_rows(word):
    marked = f"<{word}>"
    rows = Counter()
    for n in (3, 4, 5):
        for start in range(len(marked) - n + 1):
            value = 0
            for letter in marked[start : start + n]:
                value = (value + ord(letter)) * 0x9E3779B1 % 2**32
            rows[value * encoder.NGRAM_ROWS >> 32] += 1
    return {row: count / rows.total() ** 0.5 for row, count in rows.items()}


@given(st.lists(st.text("abé漢1<", max_size=7), max_size=5))
def test_the_rows_are_those_of_each_word_alone(words):
    weights = encoder.row_weights(words, encoder.word_keys(["ab"])).toarray()
    for word, row in zip(words, weights, strict=True):
        expected = plain_rows(word) | ({encoder.NGRAM_ROWS: 1} if word == "ab" else {})
        assert {n: row[n] for n in np.flatnonzero(row)} == pytest.approx(expected)


@given(st.lists(st.sampled_from(["Kidney", "of", "kidny", "3'", "Größe", "腎臓", "?"]), max_size=5))
def test_a_name_is_the_sum_of_its_words(words):
    name = " ".join(words)
    total = word_vectors(split_words(name)).sum(axis=0)
    vectors = encode([name, "another name"])
    assert vectors.dtype == np.float32
    assert vectors[0] == pytest.approx(total / (np.linalg.norm(total) or 1), abs=1e-5)


def test_function_words_weigh_little():
    the, kidney = np.linalg.norm(word_vectors(["the", "kidney"]), axis=1)
    assert the < kidney / 3


def test_one_typing_error_leads_to_the_most_frequent_word():
    index = SpellingIndex.of(["kidney", "kidnap", "liver"])
    typed = ["kidny", "kiddney", "kindey", "kidnay", "lidney", "livr", "kidney2", "spleen"]
    places, corrections = index.corrections(typed)
    assert (places.tolist(), corrections) == ([0, 1, 2, 3], ["kidney"] * 4)


def test_the_table_is_small_and_versioned(tmp_path):
    assert encoder.TABLE.stat().st_size <= 12e6
    assert encode([]).shape == (0, encoder.DIMENSIONS)
    np.savez(tmp_path / "later.npz", version=encoder.FORMAT_VERSION + 1)
    with pytest.raises(OntorankError, match="format version 1"):
        EncoderTable.read(tmp_path / "later.npz")
