import subprocess
import sys

import numpy as np
import pytest

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.vectors import embeddings
from ontorank.adapters.vectors.embeddings import embed
from tests.needs import need_module

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTORANK_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def encoder():
    need_module("sentence_transformers")
    return embeddings._load(MODEL, MODEL)


def test_rows_are_the_models_own_in_the_order_given(encoder, capfd):
    texts = ["bmw", "a tree in a forest", "car", "", "bmw", "forêt " * 2000]
    capfd.readouterr()
    embed(["car"], MODEL)
    rows = embed(texts, MODEL)
    assert capfd.readouterr() == ("", "")
    assert rows.dtype == np.float32
    np.testing.assert_allclose(rows, encoder.encode(texts, normalize_embeddings=True), atol=1e-5)
    assert rows[0] @ rows[2] > 0.6 > 0.3 > rows[0] @ rows[1]
    assert embed([], MODEL).shape == (0, 384)


def test_a_cached_run_imports_no_torch(encoder):
    rows = embed(["coast", "forest"], MODEL)
    code = (
        "import sys; from ontorank.adapters.vectors.embeddings import embed\n"
        f"print(embed(['forest'], {MODEL!r}).tobytes().hex(), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == [rows[1].tobytes().hex(), "False"]


def test_vectors_of_a_model_that_changed_are_not_mixed_in(encoder, monkeypatch):
    embed(["coast"], MODEL)
    monkeypatch.setattr(encoder, "truncate_dim", 100)
    assert embed(["coast", "forest"], MODEL).shape == (2, 100)


def test_a_folder_is_read_again_when_its_files_change(encoder, tmp_path):
    folder = tmp_path / "model"
    encoder.save(str(folder), create_model_card=False)
    before = embed(["coast"], folder)
    np.testing.assert_allclose(before, encoder.encode(["coast"]), atol=1e-5)
    (folder / "model.safetensors").unlink()
    with pytest.raises(OntorankError, match=r"^[^\n]*model: not a sentence-transformers[^\n]*$"):
        embed(["coast"], folder)


def test_a_missing_model_is_one_line(encoder, tmp_path):
    with pytest.raises(OntorankError, match=r"^[^\n]*absent: not a sentence-transformers[^\n]*$"):
        embed(["coast"], tmp_path / "absent")


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(OntorankError, match=r"extra \[embeddings]"):
        embed(["coast"], "any-model")
