"""Vectors of texts from a sentence-transformers model, computed once and kept on disk."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.blocks import row_blocks
from ontorank.adapters.runtime.cache import Cache
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.vectors.encoder import encode

BUILT_IN = "builtin"

_STORED = np.dtype("<f4")
_TEXTS_PER_BLOCK = 1024
_TEXTS_PER_BATCH = 64
# A model can change behind its name. This text's vector shows when it has.
_PROBE = "The same model gives the same vector."


def embed(texts: Sequence[str], model: PathLike) -> Floats:
    """Return a unit row of float32 for each text. `model` is a folder or a Hugging Face name.

    The model, and torch with it, is loaded only if the cache lacks a text.
    """
    name = os.fspath(model)
    origin = _origin(name)
    cache = Cache("embeddings", origin)
    # Texts of like length share a batch, which saves padding.
    distinct = sorted({_PROBE, *texts}, key=lambda text: (len(text), text))
    vectors = cache.read(distinct)
    if len(vectors) < len(distinct):
        encoder = _load(name, origin)
        probe = _encode(encoder, [_PROBE])
        if _PROBE in vectors and not _alike(vectors[_PROBE], probe[_PROBE]):
            cache.clear()
            vectors = {}
        cache.write(probe)
        vectors |= probe
        missing = [text for text in distinct if text not in vectors]
        for block in progress(row_blocks(len(missing), _TEXTS_PER_BLOCK), "embedding"):
            fresh = _encode(encoder, missing[block])
            cache.write(fresh)
            vectors |= fresh
    width = len(vectors[_PROBE]) // _STORED.itemsize
    rows = bytearray().join(vectors[text] for text in texts)
    return np.frombuffer(rows, _STORED).reshape(len(texts), width)


def _origin(name: str) -> str:
    """Return the model's key in the cache: its name, or the state of its folder's files."""
    if not name.strip():
        raise OntorankError("the embedding model's name is empty")
    if not Path(name).is_dir():
        return name
    files = sorted(path for path in Path(name).resolve().rglob("*") if path.is_file())
    return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


@lru_cache(maxsize=1)
def _load(name: str, origin: str) -> Any:
    """Load the model. `origin` is only there so that a changed folder is loaded again."""
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    except ImportError:
        raise OntorankError(
            "embeddings need sentence-transformers: install ontorank with its extra [embeddings]"
        ) from None

    had_bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()  # they are drawn even in a pipe
    try:
        try:
            return SentenceTransformer(name, local_files_only=True)
        except OSError:
            return SentenceTransformer(name)
    except Exception as error:  # each library and file format underneath has errors of its own
        cause = str(error).strip().partition("\n")[0]
        raise InputError(name, f"not a sentence-transformers model that loads: {cause}") from None
    finally:
        if had_bars:
            logging.enable_progress_bar()


def _encode(encoder: Any, texts: list[str]) -> dict[str, bytes]:
    rows = encoder.encode(
        texts, batch_size=_TEXTS_PER_BATCH, normalize_embeddings=True, show_progress_bar=False
    )
    return {text: row.astype(_STORED).tobytes() for text, row in zip(texts, rows, strict=True)}


def _alike(first: bytes, second: bytes) -> bool:
    return len(first) == len(second) and np.allclose(
        np.frombuffer(first, _STORED), np.frombuffer(second, _STORED), atol=1e-4
    )


# A bare word is embedded much by its spelling; in a sentence, by its meaning.
_TEMPLATES = ("a photo of {}", "an article about {}")
# The mean of these is a model's origin. Without it, unrelated words have a cosine of 0.3 in one
# model and 0.8 in another.
_UNRELATED_WORDS = """
    anchor ankle biscuit budget canal chaos copper cousin debate desert diet doubt engine enzyme
    fever fiction gravel harvest history hymn ink jacket justice kettle ladder lizard market
    membrane novel orbit patience prize procedure quarrel radar ritual salary signal soldier
    thunder traffic tulip university velocity village violin weekend wrestling
"""


def label_vectors(labels: Sequence[str], model: PathLike) -> Floats:
    """Return a centred unit vector for each word or short phrase.

    `model` is one that `embed` takes, or BUILT_IN for the name encoder that ships with ontorank.
    """
    if model == BUILT_IN:
        return encode(labels)
    unrelated = _UNRELATED_WORDS.split()
    texts = [form.format(label) for form in _TEMPLATES for label in [*unrelated, *labels]]
    vectors = np.sum(np.split(embed(texts, model), len(_TEMPLATES)), axis=0)
    centred = vectors[len(unrelated) :] - vectors[: len(unrelated)].mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
