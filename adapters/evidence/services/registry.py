"""The live sources of hit counts, by name."""

import re
from collections.abc import Callable

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.evidence.hits import HitSource
from ontorank.adapters.evidence.services.elasticsearch import FORM, Elasticsearch
from ontorank.adapters.evidence.services.europepmc import EuropePmc
from ontorank.adapters.evidence.services.pubmed import PubMed
from ontorank.adapters.evidence.services.wikipedia import Wikipedia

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
