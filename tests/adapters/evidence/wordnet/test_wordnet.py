import re
from pathlib import Path

import numpy as np
import pytest

from benchmarks.rebuild_wordnet import read_synsets
from ontorank.adapters.evidence.wordnet.database import ARRAYS, NOUN, Glosses, wordnet
from tests.needs import need

DEBIAN = Path("/usr/share/wordnet")


def spelt(numbers):
    return [wordnet().words[number] if number >= 0 else None for number in numbers]


@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("vertebrae", "vertebra"),
        ("Lymph_Nodes", "lymph node"),
        ("bones", "bone"),
        ("ran", "run"),
        ("Café", "cafe"),
        ("building", "building"),
        ("news", "news"),
        ("species", "species"),
        ("zzyzzx", None),
        ("", None),
    ],
)
def test_lemmas(form, lemma):
    assert spelt(wordnet().lemmas([form])) == [lemma]


def test_links_between_words_run_both_ways():
    lexicon = wordnet()
    which, derived = lexicon.derivations.of(lexicon.find(["zzyzzx", "renal", "kidney"]))
    assert {(1, "kidney"), (2, "renal")} <= set(zip(which.tolist(), spelt(derived), strict=True))
    assert 0 not in which
    assert "right" in spelt(lexicon.antonyms.of(lexicon.find(["left"]))[1])


def test_senses_come_nouns_first_and_commonest_first():
    lexicon = wordnet()
    car, automobile, vehicle = (
        lexicon.senses.of(lexicon.find([word]))[1]
        for word in ("car", "automobile", "motor vehicle")
    )
    assert len(car) == 5
    assert car[0] == automobile[0]
    assert lexicon.parts_of_speech[automobile[0]] == NOUN != lexicon.parts_of_speech[automobile[1]]
    assert lexicon.hypernyms.of(car[:1])[1].tolist() == vehicle.tolist()


def test_the_arrays_are_small_and_carry_the_notice():
    assert ARRAYS.stat().st_size < 10_000_000
    assert "Copyright 2006 by Princeton" in ARRAYS.with_name("wordnet-notice.txt").read_text()


def test_counts_agree_with_debians_files():
    need(DEBIAN.is_dir(), "Debian's wordnet-base")
    synsets = read_synsets(DEBIAN).values()
    holders = []
    for word in ("volcano", "lava"):
        pattern = re.compile(rf"\b{word}(?:e?s)?\b", re.IGNORECASE)
        texts = enumerate((s.words, s.definition + s.examples) for s in synsets)
        holders.append({n for n, (words, text) in texts if word in words or pattern.search(text)})
    concepts = [("volcano",), ("lava",), ("volcanoes", "lava")]
    assert Glosses().document_count() == len(synsets)
    assert Glosses().hits(concepts).tolist() == [*map(len, holders), len(set.union(*holders))]
    both = Glosses().joint_hits(concepts, np.array([0]), np.array([1]))
    assert both.tolist() == [len(set.intersection(*holders))] != [0]
