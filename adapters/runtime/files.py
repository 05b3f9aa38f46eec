"""Files are read here however they are compressed or encoded, and written whole or not at all."""

import codecs
import io
import lzma
import os
import re
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from ontorank.adapters.errors import InputError, OutputError

PathLike: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 8 << 30
"""The most that a file read whole may hold, once decompressed."""
MAX_EXPANSION = 500
"""How many times its own size a compressed file may hold. GO's RDF/XML as xz holds 20."""
_ALWAYS_ALLOWED_BYTES = 64 << 20  # however well they compress
_CHUNK_BYTES = 4 << 20
_SYNCED_BYTES = 1 << 20  # smaller chunks are not worth a sync of their own
_PATIENCE = (0.05, 0.2, 1.0)  # seconds between tries, for a virus scanner or another run
_LOCK_SECONDS = 600  # ample for another run to save the largest ontologies
# This is how UTF-8's accents, Greek, punctuation or other scripts look when read as Windows-1252.
_GARBLED = rb"[\xc2\xc3\xce\xcf][\x80-\xbf]|\xe2[\x80-\xbf]{2}|(?:[\xc4-\xef][\x80-\xbf]{1,2}){3}"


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
    """Yield a file piece by piece, decompressed, within the limits of size and expansion.

    A file that is `streamed`, and so never held whole, may be of any size.
    """
    size = 0
    with _stored_and_plain(path) as (stored, plain):
        while chunk := plain.read(_CHUNK_BYTES):
            size += len(chunk)
            if not streamed:
                check_size(max(size, os.fstat(stored.fileno()).st_size), path)
            # What has been read so far decides, so the refusal is quick. A pipe has no position.
            check_expansion(size, stored.tell() if stored.seekable() else size, path)
            yield chunk


def check_size(size: int, source: object) -> None:
    if size > MAX_BYTES:
        raise InputError(source, f"larger than the limit of {MAX_BYTES >> 30} GB")


def check_expansion(size: int, compressed_size: int, source: object) -> None:
    if size > max(compressed_size * MAX_EXPANSION, _ALWAYS_ALLOWED_BYTES):
        raise InputError(source, f"expands past the limit of {MAX_EXPANSION} times its size")


def read_bytes(path: PathLike) -> bytes:
    whole = io.BytesIO()  # unlike a join, it never holds the file twice
    whole.writelines(read_chunks(path))
    return whole.getvalue()


def as_utf8(data: bytes, source: object) -> bytes:
    """Convert text to UTF-8 from marked UTF-16, the encoding that XML declares, or Windows-1252."""
    # UTF-8 skips the library, which takes 75 ms to import, and 0.45 s to pass over GO's RDF/XML.
    if not _is_utf8(data):
        from bs4.dammit import EncodingDetector, UnicodeDammit

        encodings = [EncodingDetector.find_declared_encoding(data) or "utf-8", "windows-1252"]
        is_wide = b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if encodings[0] == "utf-8" and not is_wide and re.search(_GARBLED, data):
            raise InputError(source, "mixes UTF-8 with another encoding; save it as UTF-8")
        data = (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "").encode()
    if b"\0" in data:
        raise InputError(source, "not text in UTF-8, UTF-16 or Windows-1252")
    return data.removeprefix(codecs.BOM_UTF8)


def _is_utf8(data: bytes) -> bool:
    """The bytes are decoded in pieces, since a whole string may take four times their memory."""
    with suppress(UnicodeDecodeError):
        return all(codecs.iterdecode(iter(partial(io.BytesIO(data).read, 1 << 18), b""), "utf-8"))
    return False


def decode(data: bytes, source: object) -> str:
    return as_utf8(data, source).decode()


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path), path)


def file_iri(path: PathLike) -> str:
    """Return the base of a file's relative IRIs, which is the same from any working folder."""
    return Path(os.path.normpath(Path(path).absolute())).as_uri()


@contextmanager
def atomic_write(path: PathLike, copy_of: Path | None = None) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends without an error.

    It has the permissions of the file that it replaces. A new file that is a `copy_of` another is
    open to nobody to whom that one is closed.
    """
    final = Path(path).resolve()
    if final.exists() and not final.is_file():
        raise OutputError(f"{path}: not a regular file")
    draft = final.with_name(f".ontorank-{os.urandom(6).hex()}.part")
    try:
        original = next((file.stat() for file in (final, copy_of) if file and file.exists()), None)
        mode = original.st_mode & 0o666 | 0o600 if original else 0o666
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
            if final.exists():
                shutil.copymode(final, draft)
            if original and original.st_gid != draft.stat().st_gid:
                _give_to_group(draft, original.st_gid)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(final, draft)
    except OSError as error:
        raise OutputError(f"{path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_to_disk(stream: BinaryIO, chunks: Iterable[bytes]) -> None:
    """Write chunks, and wait until they are stored. The disk works while later ones are made."""
    with ThreadPoolExecutor(1) as disk:
        syncs: list[Future[None]] = []
        for chunk in chunks:
            stream.write(chunk)
            if len(chunk) > _SYNCED_BYTES and all(sync.done() for sync in syncs[-1:]):
                syncs.append(disk.submit(os.fsync, stream.fileno()))
        for sync in syncs:
            sync.result()  # an error is reported only once
    stream.flush()
    os.fsync(stream.fileno())  # some file systems report a full disk no sooner


def _replace(final: Path, draft: Path) -> None:
    """Put a draft in a file's place. Windows refuses while another program is reading the file."""
    for seconds in _PATIENCE:
        with suppress(PermissionError):
            draft.replace(final)
            return
        time.sleep(seconds)
    draft.replace(final)


def _give_to_group(path: Path, group: int) -> None:
    """Change a file's group, or else leave its group no more rights than everyone has."""
    try:
        os.chown(path, -1, group)  # never reached on Windows, where every file has group 0
    except OSError:
        mode = path.stat().st_mode
        path.chmod(mode & ~0o070 | mode & (mode & 0o007) << 3)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes that take this lock from changing a file until the block ends."""
    from filelock import FileLock, Timeout

    # The file itself cannot hold the lock, since each change replaces it.
    real = path.resolve()
    marker = real.with_name(f".ontorank-{zlib.crc32(os.fsencode(real.name.casefold())):08x}.lock")
    try:
        held = FileLock(marker).acquire(_LOCK_SECONDS)
    except Timeout:
        raise OutputError(f"{path}: another run is still writing to it") from None
    except OSError as error:
        raise OutputError(f"{path}: {error.strerror or error}") from None
    with held:
        try:
            yield
        finally:
            # A process that waits on the removed file notices. Windows removes it on release.
            with suppress(OSError):
                marker.unlink()
