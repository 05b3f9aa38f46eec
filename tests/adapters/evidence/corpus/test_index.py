from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.evidence.corpus import index as index_module
from ontorank.adapters.evidence.corpus.index import MARK, open_corpus, save_index
from ontorank.adapters.text.index_keys import word_keys
from tests.adapters.evidence.corpus.in_memory import index_texts

WORDS = st.sampled_from(["ab", "cd", "ef", "gh", "counterclockwork", "counterclockword"])
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
CONCEPTS = st.lists(st.lists(PHRASES, min_size=1, max_size=3).map(tuple), min_size=1, max_size=5)
PARAGRAPHS = st.lists(st.lists(WORDS, max_size=12).map(" ".join), max_size=150)
TEXT = "The Zorb grips a flim.\nZorbs need a café\n\nA flim, a quux\n"


def keys(text):
    return word_keys(text)[0].tolist()


@given(PARAGRAPHS, CONCEPTS, st.sampled_from([3, 16_000]))
def test_counts_equal_a_plain_search(paragraphs, concepts, lines_per_segment):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index_module, "MAX_LINES", lines_per_segment)
        index = index_texts(["\n".join(paragraphs)], "test")
    holders = [
        {
            n
            for n, text in enumerate(paragraphs)
            if any(f" {name} " in f" {text} " for name in names)
        }
        for names in concepts
    ]
    first, second = np.indices((len(concepts),) * 2).reshape(2, -1)
    assert index.document_count() == sum(map(bool, paragraphs))
    assert index.hits(concepts).tolist() == list(map(len, holders))
    assert index.joint_hits(concepts, first, second).tolist() == [
        len(holders[one] & holders[other]) for one, other in zip(first, second, strict=True)
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("cats boxes berries movies beaches aches", "cat box berry movie beach ache"),
        ("glasses horses", "glass horse"),
        ("CAFÉ Straße ﬁn", "cafe strasse fin"),
        ("cafe\u0301", "café"),
        ("knee-joint_axis “left”—arm", "knee joint axis left arm"),
        ("МОСКВА", "москва"),
        ("东京塔", "东 京 塔"),
    ],
)
def test_spellings_that_count_as_one(one, other):
    assert keys(one) == keys(other)


def test_words_that_stay_apart():
    words = "is i gas ga virus viru axis axi loss los plane plan a1 a2"
    assert len(set(keys(words))) == len(words.split())


@given(st.text())
def test_any_text_is_found_in_itself(text):
    line = text.replace("\n", " ")
    assert index_texts([line], "test").hits([(line,)]).tolist() == [bool(keys(line))]


def test_an_endless_line_is_cut_into_documents(monkeypatch):
    monkeypatch.setattr(index_module, "MAX_CHARACTERS", 9000)
    index = index_texts(["first " + "word " * 5000 + "last"], "test")
    assert index.hits([("first word",), ("word last",)]).tolist() == [1, 1]
    assert index.joint_hits([("first",), ("last",)], np.array([0]), np.array([1])).tolist() == [0]


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "corpus.txt").write_text(TEXT)
    save_index([tmp_path / "corpus.txt"], tmp_path / "index")
    return tmp_path / "index"


def test_an_index_of_version_1_still_opens(saved):
    for path in (saved, Path(__file__).with_name("index-version-1.bin")):
        index = open_corpus([path])
        concepts = [("zorb",), ("a flim",), ("cafe", "quux"), ("flim zorb",)]
        assert (index.document_count(), index.hits(concepts).tolist()) == (3, [2, 2, 2, 0])


def test_a_newer_index_is_refused_in_words(saved):
    saved.write_bytes(saved.read_bytes().replace(MARK + b"\1", MARK + b"\2"))
    with pytest.raises(InputError, match="version 2, from a newer ontorank"):
        open_corpus([saved])


def test_an_index_cut_anywhere_is_refused(saved):
    whole = saved.read_bytes()
    for length in range(len(MARK), len(whole), 7):
        saved.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged or cut short"):
            open_corpus([saved])


def test_a_changed_byte_never_gives_other_counts(saved):
    whole, concepts = saved.read_bytes(), [("zorb",), ("a flim",), ("quux",)]
    for place in range(len(MARK), len(whole)):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        with suppress(InputError):  # padding may change unnoticed
            assert open_corpus([saved]).hits(concepts).tolist() == [2, 2, 1]


def test_a_failed_run_keeps_the_old_index(saved, tmp_path):
    before = saved.read_bytes()
    (tmp_path / "empty.txt").write_text(" \n…\n")
    with pytest.raises(InputError, match="holds no text"):
        save_index([tmp_path / "empty.txt"], saved)
    assert saved.read_bytes() == before


def test_a_scratch_folder_that_fails_is_named(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("a zorb")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(OntorankError, match=r"cannot index the corpus in .*gone"):
        open_corpus([tmp_path / "a.txt"])
