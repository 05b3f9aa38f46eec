"""Hit counts from the articles of a Wikipedia, through MediaWiki's search API."""

from collections.abc import Sequence
from itertools import product

from requests import Response

from ontorank.adapters.errors import warn
from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.services.live import (
    LiveSource,
    count_at,
    field,
    json_reply,
    setting,
)
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

URL = "https://{language}.wikipedia.org/w/api.php"

_PER_MINUTE, _PER_MINUTE_UNIDENTIFIED = 200, 10
_LAG_SECONDS = 5
_CAP = 10_000  # a search that stops counting does so at a multiple of this
_TEMPORARY = (
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
)
_COMMON = {"action": "query", "format": "json", "formatversion": 2, "maxlag": _LAG_SECONDS}
_STATISTICS = {"meta": "siteinfo", "siprop": "statistics"}
_SEARCH = {"list": "search", "srnamespace": 0, "srlimit": 1, "srprop": "", "srinfo": "totalhits"}


class Wikipedia(LiveSource):
    max_names = 3  # a pair takes a request for each name of one with each name of the other
    max_query_characters = 300

    def __init__(self, language: str = "en") -> None:
        self._url = URL.format(language=language)
        contact = setting("ONTORANK_CONTACT")
        if not contact:
            warn(
                f"Wikipedia allows {_PER_MINUTE_UNIDENTIFIED} requests a minute; set "
                f"ONTORANK_CONTACT to your e-mail address or web page, and it allows {_PER_MINUTE}"
            )
        rate = _PER_MINUTE if contact else _PER_MINUTE_UNIDENTIFIED
        client = Client("Wikipedia", contact=contact, per_minute=rate, first_wait=_LAG_SECONDS)
        super().__init__(client, self._url)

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
        parameters = _COMMON | ({**_SEARCH, "srsearch": query} if query else _STATISTICS)
        return self.client.request("GET", self._url, lambda r: _read(r, path), params=parameters)


def _read(reply: Response, path: tuple[str, str]) -> int:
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
