"""The file of trained visual models: each concept's trigram counts, as NumPy arrays in a zip."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.files import MAX_BYTES, MAX_EXPANSION, PathLike, atomic_write

WORDS = 64
TRIGRAMS = WORDS**3
BACKGROUND = Path(__file__).with_name("visual-background.npz")

_FORMAT = "ontorank visual models"
_VERSION = 1
"""The version also covers how visual words are made, since only like words can be compared."""


class TrigramCounts(NamedTuple):
    """How often each trigram of visual words occurs in a concept's pictures."""

    pictures: int
    trigrams: Ints
    """The trigrams that occur, sorted, each as (upper · WORDS + left) · WORDS + word."""
    counts: Ints


def write_counts(path: PathLike, concepts: Mapping[str, TrigramCounts]) -> None:
    """Write the counts of some concepts to a file, atomically."""
    with atomic_write(path) as stream:
        np.savez_compressed(
            stream,
            format=_FORMAT,
            version=_VERSION,
            concepts=np.array(list(concepts), dtype=str),
            pictures=[table.pictures for table in concepts.values()],
            lengths=[len(table.trigrams) for table in concepts.values()],
            trigrams=np.concatenate([table.trigrams for table in concepts.values()], dtype="<i4"),
            counts=np.concatenate([table.counts for table in concepts.values()], dtype="<i8"),
        )


def is_models(path: PathLike) -> bool:
    """Return whether the path is a readable file of visual models."""
    try:
        return bool(read_counts(path))
    except InputError:
        return False


def read_counts(path: PathLike) -> dict[str, TrigramCounts]:
    """Return each concept's counts from a file, or raise InputError."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            expanded = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            if expanded > min(MAX_BYTES, MAX_EXPANSION * Path(path).stat().st_size):
                raise InputError(path, "expands past the limit for a file of visual models")
            if str(stored["format"]) != _FORMAT:
                raise KeyError
            if stored["version"] > _VERSION:
                raise InputError(path, "made by a newer ontorank; upgrade to use it")
            return _split(stored)
    except InputError:
        raise
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError):
        raise InputError(
            path, "not a folder of pictures, a LabelMe annotation or whole, saved visual models"
        ) from None


def _split(stored: Mapping[str, Ints]) -> dict[str, TrigramCounts]:
    pictures, lengths, trigrams, counts = (
        stored[name].astype(np.int64, casting="safe", copy=False)
        for name in ("pictures", "lengths", "trigrams", "counts")
    )
    if not (
        trigrams.shape == counts.shape == (lengths.sum(),)
        and 0 <= trigrams.min() <= trigrams.max() < TRIGRAMS
        and min(pictures.min(), lengths.min(), counts.min()) > 0
    ):
        raise ValueError
    cuts = np.cumsum(lengths)[:-1]
    tables = zip(pictures.tolist(), np.split(trigrams, cuts), np.split(counts, cuts), strict=True)
    names = map(str, stored["concepts"])
    return {name: TrigramCounts(*table) for name, table in zip(names, tables, strict=True)}
