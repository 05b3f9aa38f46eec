"""SQLite's FTS5 on the same jobs, as lean as phrase search allows: no stored text, no journal.

python -m benchmarks.fts5_peer CORPUS.jsonl[.xz] DATABASE
"""

import json
import lzma
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path


def index(corpus: Path, database: Path) -> None:
    database.unlink(missing_ok=True)
    opener = lzma.open if corpus.suffix == ".xz" else open
    with closing(sqlite3.connect(database)) as db, opener(corpus, "rb") as lines:
        db.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            "CREATE VIRTUAL TABLE paragraphs USING fts5(text, content='', columnsize=0)"
        )
        texts = (text for line in lines for text in json.loads(line)["text"].split("\n"))
        db.executemany("INSERT INTO paragraphs(rowid, text) VALUES (?, ?)", enumerate(texts))
        db.commit()


def counts(database: Path, first: Sequence[str], second: Sequence[str]) -> list[int]:
    queries = [f'"{word}"' for word in {*first, *second}]
    queries += [f'"{a}" AND "{b}"' for a, b in zip(first, second, strict=True)]
    with closing(sqlite3.connect(database)) as db:
        ask = "SELECT count(*) FROM paragraphs WHERE paragraphs MATCH ?"
        return [db.execute(ask, [query]).fetchone()[0] for query in queries]


if __name__ == "__main__":
    index(*map(Path, sys.argv[1:]))
