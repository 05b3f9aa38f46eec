"""Fetching triples from an endpoint in pages, which are checked against counts."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pyoxigraph import Quad

from ontorank.adapters.endpoints.protocol import Connection
from ontorank.adapters.errors import ServiceError

PAGE_TRIPLES = 100_000
_KEY_DIGITS = 6  # the leading hex digits of a key's MD5 hash, which decide its page
_ALL_KEYS = range(16**_KEY_DIGITS)
_PAGE_FILL = 0.8  # pages aim below their limit, since hashes spread unevenly
_MAX_PIECES = 64  # per division, so that a tiny row cap fails after few requests


class Pattern(NamedTuple):
    """A graph pattern, each match of which gives one `triple`.

    Matches for which the expression `key` has the same value always come in the same reply.
    """

    where: str
    key: str
    triple: str = "?s ?p ?o"


class Part(NamedTuple):
    """Some of a graph's triples, which are fetched together."""

    patterns: list[Pattern]  # their triples must share no variable
    size: int | None = None  # an upper bound on the number of triples, if one is known


def named_part(where: str, triple: str = "?s ?p ?o", size: int | None = None) -> Part:
    """Make a part of triples without blank nodes, which can be split into pages anywhere."""
    return Part([Pattern(where, "CONCAT(STR(?s), STR(?o))", triple)], size)


def read_pages(connection: Connection, dataset: str, part: Part) -> Iterator[list[Quad]]:
    """Fetch all the triples of a part, a page at a time, or raise ServiceError.

    A page is a range of the keys' hashes, so the server needs neither ORDER BY nor OFFSET.
    """
    template = " . ".join(pattern.triple for pattern in part.patterns)
    variables = " ".join(word for word in template.split() if word.startswith("?"))

    def select(keys: range) -> str:
        groups = (f"{{ {where} {_filter(key, keys)} }}" for where, key, _ in part.patterns)
        return f"SELECT DISTINCT {variables} WHERE {{ {' UNION '.join(groups)} }}"

    def incomplete(got: int, size: int) -> ServiceError:
        return ServiceError(
            f"{connection.endpoint}: gave {got:,} of {size:,} triples, even in the smallest "
            "pages; it cuts its replies, or its data is changing"
        )

    def count(keys: range) -> int:
        return connection.count(select(keys), dataset)

    def fetch(keys: range) -> list[Quad]:
        query = f"CONSTRUCT {{ {template} }} {dataset} WHERE {{ {select(keys)} }}"
        return connection.construct(query)

    def divided(keys: range, size: int, limit: int) -> Iterator[list[Quad]]:
        """Fetch the `size` triples of the keys, in pages meant to hold fewer than `limit`."""
        pieces = _divide(keys, min(math.ceil(size / limit / _PAGE_FILL), _MAX_PIECES))
        pages = [fetch(piece) for piece in pieces]
        sizes = [len(page) for page in pages]
        if sum(sizes) != size or max(sizes) >= limit:
            sizes = [count(piece) for piece in pieces]
        if sum(sizes) < size and sum(sizes) < (size := count(keys)):
            raise incomplete(sum(sizes), size)
        for piece, page, piece_size in zip(pieces, pages, sizes, strict=True):
            yield from completed(piece, page, piece_size)

    def completed(keys: range, page: list[Quad], size: int) -> Iterator[list[Quad]]:
        """Return the page if it has all `size` triples, or else smaller pages in its place."""
        if len(page) >= size:
            return iter([page])
        if not page or len(keys) == 1:
            raise incomplete(len(page), size)
        return divided(keys, size, limit=len(page))

    size = count(_ALL_KEYS) if part.size is None else part.size
    if size > PAGE_TRIPLES:
        return divided(_ALL_KEYS, size, PAGE_TRIPLES)
    page = fetch(_ALL_KEYS) if size else []
    # `part.size` counts a triple once for each graph that has it.
    return completed(_ALL_KEYS, page, size if len(page) >= size else count(_ALL_KEYS))


def _filter(key: str, keys: range) -> str:
    if keys == _ALL_KEYS:
        return ""
    first, last = (f"{bound:0{_KEY_DIGITS}x}" for bound in (keys[0], keys[-1]))
    return f'FILTER(MD5({key}) >= "{first}" && MD5({key}) < "{last}g")'  # g follows all hex digits


def _divide(keys: range, count: int) -> list[range]:
    bounds = sorted({keys.start + len(keys) * n // count for n in range(count + 1)})
    return [range(start, stop) for start, stop in pairwise(bounds)]
