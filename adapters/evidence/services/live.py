"""The base of the search services, which plans their queries and never sends one twice."""

import json
import os
import re
import struct
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from requests import Response

from ontorank.adapters.errors import OntorankError, ServiceError
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.runtime.cache import Cache
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.text.folding import search_words

DAY = 24 * 60 * 60
_ENTRY = struct.Struct("<qd")  # a count, and when it was fetched
_PHRASE_CHARACTERS = 135  # two quoted phrases fit Wikipedia's 300 characters, the lowest limit


class LiveSource(ABC):
    """A `HitSource` that asks a search service. Each count is on disk as soon as it arrives."""

    url: str
    max_age = 30 * DAY
    max_names = 20
    max_query_characters = 4000

    def __init__(self, client: Client, origin: str) -> None:
        self.client = client
        self.no_hits_warning = f"{client.name} has none of the terms, so it adds nothing"
        self._cache = Cache("hits", origin)
        self._known: dict[str, int] = {}

    @abstractmethod
    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        """Return queries whose counts add up to the documents that hold all the concepts.

        There are one or two concepts, or none to count every document. Their names are phrases.
        """

    @abstractmethod
    def ask(self, query: str) -> int:
        """Return the service's count for a query, or raise ServiceError."""

    def phrase(self, name: str) -> str:
        """Return a name as a phrase that is safe and short enough to quote in a query."""
        words = " ".join(search_words(name))
        if len(words) > _PHRASE_CHARACTERS:
            return words[: _PHRASE_CHARACTERS + 1].rsplit(" ", 1)[0]
        return words

    def document_count(self) -> int:
        return self._counts([()])[0]

    def hits(self, concepts: Sequence[Concept]) -> Ints:
        return np.array(self._counts([(names,) for names in self._found(concepts)]), np.int64)

    def joint_hits(self, concepts: Sequence[Concept], first: Ints, second: Ints) -> Ints:
        used = np.union1d(first, second).tolist()
        found = dict(zip(used, self._found([concepts[i] for i in used]), strict=True))
        pairs = [sorted({found[a], found[b]}) for a, b in zip(first, second, strict=True)]
        return np.array(self._counts(pairs), np.int64)

    def _found(self, concepts: Sequence[Concept]) -> list[Concept]:
        """Return each concept's phrases that have hits, commonest first, as many as a query holds.

        The others are left out because a service may drop an unknown phrase and count the rest.
        """
        phrases = [sorted({*map(self.phrase, concept)} - {""}) for concept in concepts]
        distinct = list(dict.fromkeys(chain.from_iterable(phrases)))
        hits = dict(zip(distinct, self._counts([((p,),) for p in distinct]), strict=True))
        found = []
        for names in phrases:
            kept = tuple(sorted(filter(hits.get, names), key=lambda p: -hits[p])[: self.max_names])
            while kept[1:] and len(self.queries([kept, kept])[-1]) > self.max_query_characters:
                kept = kept[:-1]
            found.append(kept)
        return found

    def _counts(self, groups: Sequence[Sequence[Concept]]) -> list[int]:
        """Return, for each group of concepts, how many documents hold them all."""
        plans = [self.queries(group) if all(group) else [] for group in groups]
        new = [q for q in dict.fromkeys(chain.from_iterable(plans)) if q not in self._known]
        for query, entry in self._cache.read(new).items():
            count, fetched = _ENTRY.unpack(entry)
            if time.time() - fetched < self.max_age:
                self._known[query] = count
        everything = self.queries([])
        for query in progress([q for q in new if q not in self._known], self.client.name):
            count = self.ask(query)
            if count == 0 and query in everything:
                raise ServiceError(f"{self.client.name}: says that it holds no documents")
            self._known[query] = count
            self._cache.write({query: _ENTRY.pack(count, time.time())})
        return [sum(self._known[query] for query in plan) for plan in plans]


def all_of_any(concepts: Sequence[Concept], term: Callable[[str], str]) -> str:
    """Return a Boolean query of the form (a OR b) AND (c OR d), with a group for each concept."""
    return " AND ".join(f"({' OR '.join(map(term, names))})" for names in concepts)


def json_reply(reply: Response) -> dict[str, Any]:
    """Return the JSON object in a reply, or raise RefusalError."""
    try:
        # Not strict: PubMed puts raw line breaks in its error messages.
        body = json.loads(reply.content, strict=False)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise RefusalError(f"HTTP {reply.status_code} {reply.reason}, and not the JSON expected")
    return body


def field(body: Any, *path: str) -> Any:
    """Return the value at a path of keys, or None."""
    for key in path:
        body = body.get(key) if isinstance(body, dict) else None
    return body


def count_at(reply: Response, body: dict[str, Any], *path: str) -> int:
    """Return the count at a path of keys in a reply's body, or raise an error if it has none."""
    if not reply.ok:
        raise RefusalError(f"HTTP {reply.status_code} {reply.reason}")
    count = str(field(body, *path))
    if not re.fullmatch(r"[0-9]{1,15}", count):
        raise BusyError("the reply holds no count")
    return int(count)


def setting(variable: str) -> str:
    """Return an environment variable's value, if it can go in a header. No error shows it."""
    value = os.environ.get(variable, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise OntorankError(f"{variable} must be one line of ASCII text")
    return value
