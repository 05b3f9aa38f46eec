"""Hit counts from the titles and abstracts of Europe PMC."""

from collections.abc import Sequence

from requests import Response

from ontorank.adapters.evidence.hits import Concept
from ontorank.adapters.evidence.services.live import LiveSource, all_of_any, count_at, json_reply
from ontorank.adapters.runtime.http import BusyError, Client, RefusalError

URL = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"

_PER_MINUTE = 500
_COMMON = {"format": "json", "resultType": "idlist", "pageSize": "1", "synonym": "false"}


class EuropePmc(LiveSource):
    max_query_characters = 1499

    def __init__(self) -> None:
        super().__init__(Client("Europe PMC", per_minute=_PER_MINUTE, first_wait=1), URL)

    def queries(self, concepts: Sequence[Concept]) -> list[str]:
        # Only some records have a full text, where nearly any two words meet.
        return [all_of_any(concepts, 'TITLE_ABS:"{}"'.format) or "*"]

    def ask(self, query: str) -> int:
        return self.client.request("GET", URL, _read, params=_COMMON | {"query": query})


def _read(reply: Response) -> int:
    body = json_reply(reply)
    if "errCode" in body:
        problem = BusyError if str(body["errCode"]).startswith("5") else RefusalError
        raise problem(f"error {body['errCode']}: {body.get('errMsg')}")
    return count_at(reply, body, "hitCount")
