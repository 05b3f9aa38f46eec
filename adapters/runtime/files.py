"""Reading files however they are compressed or encoded, and writing them whole or not at all."""

import io
import lzma
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from ontorank.adapters.errors import InputError, OutputError

PathLike: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 8 << 30
"""The most that a file read whole may hold, once decompressed."""
MAX_EXPANSION = 500
"""How many times its own size a compressed file may hold. GO's RDF/XML as xz holds 20."""
_ALWAYS_ALLOWED_BYTES = 64 << 20
_CHUNK_BYTES = 4 << 20


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Stream a file, decompressed if its content is gzip, xz or bzip2."""
    with _stored_and_plain(path) as (_, plain):
        yield plain


@contextmanager
def _stored_and_plain(path: PathLike) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    from isal.igzip_lib import IsalError  # xopen's gzip engine
    from xopen import xopen

    try:
        # Opened by descriptor, the file has no suffix for xopen to trust over the content.
        with (
            os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb") as stored,
            xopen(stored, "rb", threads=0) as plain,
        ):
            yield stored, plain
    except EOFError:
        raise InputError(path, "the compressed file is cut short") from None
    except (OSError, lzma.LZMAError, zlib.error, IsalError) as error:  # type: ignore[misc]
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from None


def read_chunks(path: PathLike, *, streamed: bool = False) -> Iterator[bytes]:
    """A file piece by piece, decompressed, within the limits of size and expansion.

    One that is `streamed`, and so never held whole, may be of any size.
    """
    size = 0
    with _stored_and_plain(path) as (stored, plain):
        while chunk := plain.read(_CHUNK_BYTES):
            size += len(chunk)
            if not streamed and max(size, os.fstat(stored.fileno()).st_size) > MAX_BYTES:
                raise InputError(path, f"larger than the limit of {MAX_BYTES >> 30} GB")
            # Judged by what has been read so far, so the refusal is quick. A pipe does not say.
            consumed = stored.tell() if stored.seekable() else size
            if size > max(consumed * MAX_EXPANSION, _ALWAYS_ALLOWED_BYTES):
                raise InputError(path, f"expands past the limit of {MAX_EXPANSION} times its size")
            yield chunk


def read_bytes(path: PathLike) -> bytes:
    whole = io.BytesIO()  # unlike a join, it never holds the file twice
    whole.writelines(read_chunks(path))
    return whole.getvalue()


def decode(data: bytes, source: object) -> str:
    """Text as editors and spreadsheets save it: UTF-8, marked UTF-16, or Windows-1252."""
    if data.isascii() and b"\0" not in data:  # spares the import, which takes 50 ms
        return data.decode()
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # a failure is ours to word
    # It tries these in order. Statistical detectors misread valid UTF-8 now and then.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or "\0" in text:
        raise InputError(source, "not text in UTF-8, UTF-16 or Windows-1252")
    if decoded.original_encoding == "windows-1252" and re.search("Ã[\xa0-¿]|â€", text):
        raise InputError(source, "mixes UTF-8 with another encoding; save it as UTF-8")
    return text


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path), path)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    final = Path(path).resolve()
    if final.exists() and not final.is_file():
        raise OutputError(f"{path}: not a regular file")
    draft = final.with_name(f".ontorank-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(final)
    except OSError as error:
        raise OutputError(f"{path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)
