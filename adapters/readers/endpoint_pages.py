"""Sets of triples from an endpoint, in pages that are each checked against a count."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pyoxigraph import Quad

from ontorank.adapters.errors import ServiceError
from ontorank.adapters.sparql import Connection

PAGE_TRIPLES = 100_000
_KEY_DIGITS = 6
_ALL_KEYS = range(16**_KEY_DIGITS)
_PAGE_FILL = 0.8  # hashes spread unevenly
_MAX_PIECES = 64


class Pattern(NamedTuple):
    """Each match of `where` gives one `triple`. Those with the same `key` come in one reply."""

    where: str
    key: str
    triple: str = "?s ?p ?o"


class Part(NamedTuple):
    patterns: list[Pattern]  # whose triples share no variable
    size: int | None = None  # if known: no fewer triples than it has


def named_part(where: str, triple: str = "?s ?p ?o", size: int | None = None) -> Part:
    """Triples without blank nodes, which pages may part anywhere."""
    return Part([Pattern(where, "CONCAT(STR(?s), STR(?o))", triple)], size)


def read_pages(connection: Connection, dataset: str, part: Part) -> Iterator[list[Quad]]:
    """A page is a range of the keys' hashes, so it needs no order and no OFFSET of the server."""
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

    def read(keys: range, size: int, limit: int) -> Iterator[list[Quad]]:
        query = select(keys)
        if size <= limit or len(keys) == 1:
            page = connection.construct(f"CONSTRUCT {{ {template} }} {dataset} WHERE {{ {query} }}")
            if len(page) < size and keys == _ALL_KEYS:  # `part.size` counts repeated triples
                size = connection.count(query, dataset)
            if len(page) >= size:
                yield page
                return
            if not page or len(keys) == 1:
                raise incomplete(len(page), size)
            limit = len(page)
        pieces = _divide(keys, min(math.ceil(size / limit / _PAGE_FILL), _MAX_PIECES))
        sizes = [connection.count(select(piece), dataset) for piece in pieces]
        if sum(sizes) < size and sum(sizes) < (size := connection.count(query, dataset)):
            raise incomplete(sum(sizes), size)
        for piece, piece_size in zip(pieces, sizes, strict=True):
            if piece_size:
                yield from read(piece, piece_size, limit)

    size = connection.count(select(_ALL_KEYS), dataset) if part.size is None else part.size
    return read(_ALL_KEYS, size, PAGE_TRIPLES) if size else iter(())


def _filter(key: str, keys: range) -> str:
    if keys == _ALL_KEYS:
        return ""
    digits = f"SUBSTR(MD5({key}), 1, {_KEY_DIGITS})"
    low, high = (f'"{bound:0{_KEY_DIGITS}x}"' for bound in (keys[0], keys[-1]))
    return f"FILTER({digits} >= {low} && {digits} <= {high})"


def _divide(keys: range, count: int) -> list[range]:
    bounds = sorted({keys.start + len(keys) * n // count for n in range(count + 1)})
    return [range(start, stop) for start, stop in pairwise(bounds)]
