"""Hit counts from the user's own Elasticsearch or OpenSearch index, through its Count API."""

import base64
import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from requests import PreparedRequest, Response

from ontorank.adapters.errors import OntorankError, ServiceError
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.services.live import (
    DAY,
    LiveSource,
    count_at,
    field,
    json_reply,
    setting,
)
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

FORM = "https://HOST:9200/INDEX?field=FIELD"

_KEY, _USER, _PASSWORD = (f"ONTORANK_SEARCH_{name}" for name in ("API_KEY", "USER", "PASSWORD"))
_CREDENTIALS = f"credentials come from {_KEY}, or {_USER} and {_PASSWORD}"


class Elasticsearch(LiveSource):
    """An index at an address of the form FORM. Its counts are cached for a day."""

    max_age = DAY

    def __init__(self, address: str) -> None:
        index, self._fields = _parse(address)
        self.url = f"{index}/_count"
        scheme, token = _authorization()
        self.client = Client(index, secrets=[token, os.environ.get(_PASSWORD, "")])

        def authorize(request: PreparedRequest) -> PreparedRequest:
            request.headers["Authorization"] = f"{scheme} {token}"
            return request

        self.client.session.auth = authorize if token else None
        # A misspelt field would give 0 for every name.
        for name in self._fields:
            if not self.ask(json.dumps({"exists": {"field": name}})):
                raise ServiceError(f"{index}: no document has the field {name!r}; use {FORM}")
        # Counts of the index as it was are no use once it has grown or shrunk.
        self._documents = self.ask(self.queries([])[0])
        super().__init__(self.client, f"{index} {self._documents}")
        self.no_hits_warning = (
            f"{index}: every term has 0 hits in {' and '.join(map(repr, self._fields))}, so the "
            "index adds nothing; name a field of type text, since a keyword field matches only "
            "its whole value"
        )

    def document_count(self) -> int:
        return self._documents

    def phrase(self, name: str) -> str:
        """Return the name as it is: it travels as JSON, and the index's analyser splits it."""
        return name.strip()

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        clauses = [
            _any([{"match_phrase": {where: name}} for name in names for where in self._fields])
            for names in concepts
        ]
        everything = _any([{"exists": {"field": where}} for where in self._fields])
        return [json.dumps({"bool": {"filter": clauses}} if clauses else everything)]

    def ask(self, query: str) -> int:
        return self.client.request("POST", self.url, _read, json={"query": json.loads(query)})


def _parse(address: str) -> tuple[str, list[str]]:
    """Return the index's URL and the fields. No error repeats the address: it may hold a secret."""
    if "@" in address:
        raise OntorankError(f"a search index's address must hold no password: {_CREDENTIALS}")
    try:
        parts = urlsplit(address)
    except ValueError:
        raise OntorankError(f"a search index's address has the form {FORM}") from None
    path = parts.path.rstrip("/").removesuffix("/_count").removesuffix("/_search")
    options = parse_qsl(parts.query, keep_blank_values=True)
    if not (parts.hostname and path) or any(key != "field" or not names for key, names in options):
        raise OntorankError(f"a search index's address has the form {FORM}")
    fields = {name.strip() for _, names in options for name in names.split(",")}
    return f"{parts.scheme}://{parts.netloc}{path}", sorted(fields) or ["text"]


def _authorization() -> tuple[str, str]:
    if key := setting(_KEY):
        return "ApiKey", key
    if user := os.environ.get(_USER):
        login = os.fsencode(f"{user}:{os.environ.get(_PASSWORD, '')}")
        return "Basic", base64.b64encode(login).decode()
    return "", ""


def _any(clauses: list[dict[str, Any]]) -> dict[str, Any]:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def _read(reply: Response) -> int:
    if reply.status_code in (401, 403):
        raise RefusalError(f"HTTP {reply.status_code}, not allowed to read it; {_CREDENTIALS}")
    body = json_reply(reply)
    if "error" in body:
        raise RefusalError(str(field(body, "error", "reason") or body["error"]))
    count = count_at(reply, body, "count")
    # A shard that is not allocated counts as neither successful nor failed.
    answered, shards = (field(body, "_shards", name) for name in ("successful", "total"))
    if field(body, "_shards", "failed") or answered != shards or body.get("terminated_early"):
        raise BusyError("only a part of the index was counted")
    return count
