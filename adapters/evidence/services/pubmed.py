"""Hit counts from PubMed's titles and abstracts, through NCBI's ESearch."""

from collections.abc import Sequence

from requests import Response

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.services.live import (
    LiveSource,
    all_of_any,
    count_at,
    field,
    json_reply,
    setting,
)
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/esearch.fcgi"

_PER_MINUTE, _PER_MINUTE_WITH_KEY = 3 * 60, 10 * 60
_EVERYTHING = "all[sb]"
_LEFT_OUT = (
    ("errorlist", "phrasesnotfound"),
    ("warninglist", "quotedphrasesnotfound"),
    ("warninglist", "phrasesignored"),
)


class PubMed(LiveSource):
    def __init__(self) -> None:
        key, contact = setting("NCBI_API_KEY"), setting("ONTORANK_CONTACT")
        # Not rettype=count, which drops the warnings.
        self._form = {"db": "pubmed", "retmax": "0", "retmode": "json", "tool": "ontorank"}
        if key:
            self._form["api_key"] = key
        if "@" in contact:
            self._form["email"] = contact
        rate = _PER_MINUTE_WITH_KEY if key else _PER_MINUTE
        super().__init__(Client("PubMed", secrets=[key], per_minute=rate, first_wait=1), URL)

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        return [all_of_any(concepts, _term) or _EVERYTHING]

    def ask(self, query: str) -> int:
        # By POST, the key is in no URL, and so in no log.
        form = self._form | {"term": query}
        return self.client.request("POST", URL, lambda reply: _read(reply, query), data=form)


def _term(phrase: str) -> str:
    # A phrase outside PubMed's phrase index would be split up. Proximity needs no such index.
    return f'"{phrase}"[tiab:~0]' if " " in phrase else f'"{phrase}"[tiab]'


def _read(reply: Response, query: str) -> int:
    body = json_reply(reply)
    if message := body.get("error") or field(body, "esearchresult", "ERROR"):
        is_temporary = reply.ok and ("error" in body or "backend failed" in str(message).lower())
        raise (BusyError if is_temporary else RefusalError)(str(message))
    if field(body, "esearchresult", "errorlist", "fieldsnotfound"):
        raise RefusalError("it no longer knows the field of titles and abstracts")
    count = count_at(reply, body, "esearchresult", "count")
    if count and any(field(body, "esearchresult", *path) for path in _LEFT_OUT):
        # The count is of another query, which PubMed made up for want of the phrase.
        if query.count("[tiab") != 1:
            raise RefusalError(f"it left out a part of {query}")
        return 0
    return count
