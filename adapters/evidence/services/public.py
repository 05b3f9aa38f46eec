"""The public search services that give hit counts, and the opening of any service by name."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from requests import Response

from ontorank.adapters.errors import OntorankError, warn
from ontorank.adapters.evidence.hits import Concept, HitSource
from ontorank.adapters.evidence.services.elasticsearch import FORM, Elasticsearch
from ontorank.adapters.evidence.services.live import (
    LiveSource,
    all_of_any,
    count_at,
    field,
    json_reply,
    setting,
)
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

_LAG_SECONDS = 5
_IDENTIFIED, _ANONYMOUS = 200, 10  # Wikipedia's requests a minute
_CAP = 10_000  # a search that stops counting does so at a multiple of this
_TEMPORARY = (
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
)
_ACTION = {"action": "query", "format": "json", "formatversion": 2, "maxlag": _LAG_SECONDS}
_STATISTICS = {"meta": "siteinfo", "siprop": "statistics"}
_SEARCH = {"list": "search", "srnamespace": 0, "srlimit": 1, "srprop": "", "srinfo": "totalhits"}


class Wikipedia(LiveSource):
    """The articles of a Wikipedia, through MediaWiki's search API."""

    url = "https://{language}.wikipedia.org/w/api.php"
    max_names = 3  # a pair takes a request for each name of one with each name of the other
    max_query_characters = 300

    def __init__(self, language: str = "en") -> None:
        self.url = self.url.format(language=language)
        contact = setting("ONTORANK_CONTACT")
        if not contact:
            warn(
                f"Wikipedia allows {_ANONYMOUS} requests a minute; set "
                f"ONTORANK_CONTACT to your e-mail address or web page, and it allows {_IDENTIFIED}"
            )
        rate = _IDENTIFIED if contact else _ANONYMOUS
        client = Client("Wikipedia", contact=contact, per_minute=rate, first_wait=_LAG_SECONDS)
        super().__init__(client, self.url)

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        # Its search has no brackets and no true OR, so "a or b" is counted as "a", then "b, not a".
        parts = (
            [
                " ".join([f'"{name}"', *(f'-"{earlier}"' for earlier in names[:place])])
                for place, name in enumerate(names)
            ]
            for names in concepts
        )
        return [" ".join(choice) for choice in product(*parts)]

    def ask(self, query: str) -> int:
        path = ("searchinfo", "totalhits") if query else ("statistics", "articles")
        parameters = _ACTION | ({**_SEARCH, "srsearch": query} if query else _STATISTICS)
        return self.client.request("GET", self.url, partial(_wiki_count, path), params=parameters)


def _wiki_count(path: tuple[str, str], reply: Response) -> int:
    body = json_reply(reply)
    if "error" in body:
        code = field(body, "error", "code")
        problem = BusyError if code in _TEMPORARY else RefusalError
        raise problem(f"{code}: {field(body, 'error', 'info')}")
    if "partial results" in str(field(body, "warnings", "search")):
        raise BusyError("the search timed out")
    count = count_at(reply, body, "query", *path)
    # The mark is also seen on counts such as 22. A search that stops counting reports its cap.
    if field(body, "query", "searchinfo", "approximate_totalhits") and count and count % _CAP == 0:
        raise RefusalError(f"it stopped counting at {count:,}")
    return count


_PHRASE_LEFT_OUT = (
    ("errorlist", "phrasesnotfound"),
    ("warninglist", "quotedphrasesnotfound"),
    ("warninglist", "phrasesignored"),
)


class PubMed(LiveSource):
    """PubMed's titles and abstracts, through NCBI's ESearch."""

    url = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/esearch.fcgi"

    def __init__(self) -> None:
        key, contact = setting("NCBI_API_KEY"), setting("ONTORANK_CONTACT")
        # Not rettype=count, which drops the warnings.
        self._form = {"db": "pubmed", "retmax": "0", "retmode": "json", "tool": "ontorank"}
        if key:
            self._form["api_key"] = key
        if "@" in contact:
            self._form["email"] = contact
        rate = 60 * (10 if key else 3)  # NCBI's limits are by the second
        super().__init__(Client("PubMed", secrets=[key], per_minute=rate, first_wait=1), self.url)

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        return [all_of_any(concepts, _pubmed_term) or "all[sb]"]

    def ask(self, query: str) -> int:
        # By POST, the key is in no URL, and so in no log.
        form = self._form | {"term": query}
        return self.client.request("POST", self.url, partial(_pubmed_count, query), data=form)


def _pubmed_term(phrase: str) -> str:
    # A phrase outside PubMed's phrase index would be split up. Proximity needs no such index.
    return f'"{phrase}"[tiab:~0]' if " " in phrase else f'"{phrase}"[tiab]'


def _pubmed_count(query: str, reply: Response) -> int:
    body = json_reply(reply)
    if message := body.get("error") or field(body, "esearchresult", "ERROR"):
        is_temporary = reply.ok and ("error" in body or "backend failed" in str(message).lower())
        raise (BusyError if is_temporary else RefusalError)(str(message))
    if field(body, "esearchresult", "errorlist", "fieldsnotfound"):
        raise RefusalError("it no longer knows the field of titles and abstracts")
    count = count_at(reply, body, "esearchresult", "count")
    if count and any(field(body, "esearchresult", *path) for path in _PHRASE_LEFT_OUT):
        # The count is of another query, which PubMed made up for want of the phrase.
        if query.count("[tiab") != 1:
            raise RefusalError(f"it left out a part of {query}")
        return 0
    return count


class EuropePmc(LiveSource):
    """The titles and abstracts of Europe PMC."""

    url = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"
    max_query_characters = 1499

    def __init__(self) -> None:
        super().__init__(Client("Europe PMC", per_minute=500, first_wait=1), self.url)

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        # Only some records have a full text, where nearly any two words meet.
        return [all_of_any(concepts, 'TITLE_ABS:"{}"'.format) or "*"]

    def ask(self, query: str) -> int:
        form = {"format": "json", "resultType": "idlist", "pageSize": "1", "synonym": "false"}
        return self.client.request("GET", self.url, _pmc_count, params=form | {"query": query})


def _pmc_count(reply: Response) -> int:
    body = json_reply(reply)
    if "errCode" in body:
        problem = BusyError if str(body["errCode"]).startswith("5") else RefusalError
        raise problem(f"error {body['errCode']}: {body.get('errMsg')}")
    return count_at(reply, body, "hitCount")


SERVICES: dict[str, Callable[[], HitSource]] = {
    "wikipedia": Wikipedia,
    "pubmed": PubMed,
    "europepmc": EuropePmc,
}


def open_service(service: str) -> HitSource:
    """Open one of SERVICES, `wikipedia:LANGUAGE`, or an Elasticsearch or OpenSearch index's URL."""
    spelling = service.strip().lower()
    if spelling.startswith(("http://", "https://")):
        return Elasticsearch(service.strip())
    if edition := re.fullmatch(r"wikipedia:([a-z]+(?:-[a-z]+)*)", spelling):
        return Wikipedia(edition[1])
    name = re.sub(r"[ _-]", "", spelling)
    if name in SERVICES:
        return SERVICES[name]()
    cause = "Google has closed its search API" if name == "google" else "unknown hit service"
    raise OntorankError(f"{cause}; choose {', '.join(SERVICES)}, or a search index as {FORM}")
