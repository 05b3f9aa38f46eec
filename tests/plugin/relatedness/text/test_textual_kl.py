from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ontorank.adapters.evidence.wordnet.database import Glosses
from ontorank.adapters.numeric.sparse import heaviest
from ontorank.relatedness.distances import normalised_kl, symmetric_kl
from ontorank.relatedness.text.backoff import HitCounts, NameWords
from ontorank.relatedness.text.textual_kl import ContextModels, CorpusContexts, gloss_contexts
from tests.adapters.evidence.corpus.in_memory import index_texts

FIRST, SECOND = np.triu_indices(4)


def models_of(hits, contexts, names):
    counts = HitCounts(hits, NameWords.of([(name,) for name in names]), every_word=True)
    return ContextModels(contexts, counts)


def assert_formula_4(models, contexts, background, strength):
    p = strength * contexts + (1 - strength) * background
    assert p.sum(axis=1) == pytest.approx(1, abs=1e-5)
    between, to_whole = symmetric_kl(p[FIRST], p[SECOND]), symmetric_kl(p, background)
    raw, similarity = models.compare(FIRST, SECOND)
    assert raw == pytest.approx(between, rel=1e-3)
    expected = normalised_kl(between, to_whole[FIRST], to_whole[SECOND])
    assert np.maximum(similarity, 0) == pytest.approx(expected, abs=1e-3)


def test_a_corpus_gives_the_kl_of_plainly_counted_windows():
    random, vocabulary = np.random.default_rng(0), [f"w{n}" for n in range(30)]
    texts = [random.choice(vocabulary[n % 20 :][:11], random.integers(1, 50)) for n in range(60)]
    names = ["w5", "w6", "w14", "w25"]
    index = index_texts(map(" ".join, texts), "test")
    source = CorpusContexts(index)

    def shares(words):
        counts = Counter(words)
        return np.array([counts[word] for word in vocabulary]) / counts.total()

    contexts = [
        shares(
            word
            for text in texts
            for at in np.flatnonzero(text == name)
            for word in [*text[max(at - 15, 0) : at], *text[at + 1 : at + 16]]
        )
        for name in names
    ]
    background = shares(np.concatenate(texts))
    assert_formula_4(models_of(index, source, names), np.array(contexts), background, 0.01)


def test_wordnets_sparse_sums_equal_the_dense_formula():
    source = gloss_contexts()
    models = models_of(Glosses(), source, ["coast", "shore", "hot dog", "left knee motor"])
    contexts, background = models._models.toarray().real, source.background
    assert_formula_4(models, contexts.astype(float), background.astype(float), source.strength)


def test_a_word_without_company_has_no_kl():
    index = index_texts(["alone", "two words"], "test")
    models = models_of(index, CorpusContexts(index), ["alone", "two", "absent"])
    assert np.isnan(models.compare(np.array([0, 1]), np.array([1, 2]))).all()


@given(st.lists(st.lists(st.integers(0, 4), min_size=6, max_size=6), min_size=1), st.integers(1, 6))
def test_heaviest_keeps_each_rows_largest(rows, count):
    kept = heaviest(csr_array(np.array(rows, np.float32)), count).toarray()
    assert ((kept == rows) | (kept == 0)).all()
    assert (np.sort(kept)[:, -count:] == np.sort(rows)[:, -count:]).all()
    assert (np.count_nonzero(kept, axis=1) <= count).all()
