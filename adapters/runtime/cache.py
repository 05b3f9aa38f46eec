"""Answers that were slow to get are kept on disk between runs."""

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

from ontorank.adapters.errors import warn

_VERSION = 1
_LOCK_SECONDS = 60.0
_TABLE = "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB NOT NULL)"


class Cache:
    """A store of bytes by key, with one SQLite file for each `kind` and `origin` of answers.

    Several runs may use it at once. It holds digests of origins and keys, never their text. The
    file's name has the format's version, so that no release meets a layout that it cannot read.
    """

    def __init__(self, kind: str, origin: str) -> None:
        from platformdirs import user_cache_path

        folder = os.environ.get("ONTORANK_CACHE") or user_cache_path("ontorank", appauthor=False)
        self.path = Path(folder, f"{kind}-v{_VERSION}-{_digest(origin).hex()}.sqlite")
        self._usable = True

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Return the values of those keys that have one."""
        query = "SELECT value FROM answers WHERE key = ?"
        rows = self._run(query, ([_digest(key)] for key in keys))
        return {key: row[0] for key, row in zip(keys, rows, strict=False) if row}

    def write(self, values: Mapping[str, bytes]) -> None:
        rows = ([_digest(key), value] for key, value in values.items())
        self._run("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)

    def clear(self) -> None:
        self._run("DELETE FROM answers", [[]])

    def _run(self, statement: str, arguments: Iterable[list[bytes]]) -> list[tuple[bytes] | None]:
        """Run a statement for each of the arguments in one transaction, and return first rows."""
        if not self._usable:
            return []
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS)) as database, database:
                database.execute(_TABLE)
                database.execute("BEGIN")
                return [database.execute(statement, row).fetchone() for row in arguments]
        except (OSError, sqlite3.Error) as error:
            self._usable = False
            cause = getattr(error, "strerror", None) or error
            warn(f"{self.path}: {cause}; going on without it (ONTORANK_CACHE moves the cache)")
            return []


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
