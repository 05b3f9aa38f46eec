"""Where a SPARQL endpoint is, and how its address is told from that of a file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ontorank.adapters.errors import InputError

if TYPE_CHECKING:
    from SPARQLWrapper import SPARQLWrapper

_MARK = "sparql+"  # before a URL's scheme, it says that the URL is an endpoint
_ENDPOINT_PATH = re.compile(
    r"/(sparql(-auth|-graph-crud(-auth)?)?|query|update|store|repositories/[^/.]+(/statements)?)/?$",
    re.IGNORECASE,
)
_GRAPH_PARAMETERS = ("default-graph-uri", "graph")
_FORMAT_PARAMETERS = ("format", "output", "results")  # would override the format that we ask for


@dataclass(frozen=True)
class Endpoint:
    """The address of a SPARQL endpoint, with the graphs to use and what it takes to reach them."""

    url: str  # without credentials and parameters, so that messages may show it
    graphs: tuple[str, ...] = ()
    update_url: str = ""
    parameters: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    timeout: float | None = None

    def __str__(self) -> str:
        return self.url + "#graph=" + "&graph=".join(self.graphs) if self.graphs else self.url

    @classmethod
    def of(cls, source: Endpoint | str | SPARQLWrapper) -> Endpoint:
        """Make an endpoint from a URL, or from a SPARQLWrapper with all its settings."""
        if isinstance(source, Endpoint):
            return source
        if isinstance(source, str):
            return _from_url(source)
        endpoint = _from_url(source.endpoint)
        has_own_update = source.updateEndpoint != source.endpoint
        given = [(name, value) for name, values in source.parameters.items() for value in values]
        passed_on = (
            pair for pair in given if pair[0] not in _GRAPH_PARAMETERS + _FORMAT_PARAMETERS
        )
        return replace(
            endpoint,
            graphs=(*endpoint.graphs, *source.parameters.get("default-graph-uri", ())),
            update_url=_from_url(source.updateEndpoint).url if has_own_update else "",
            parameters=(*endpoint.parameters, *passed_on),
            login=(source.user, source.passwd or "") if source.user else endpoint.login,
            headers=tuple(source.customHttpHeaders.items()),
            timeout=source.timeout,
        )


def as_endpoint(source: Any) -> Endpoint | None:
    """Return the endpoint that an ontology argument names, or None if it names something else."""
    if isinstance(source, Endpoint) or hasattr(type(source), "queryAndConvert"):
        return Endpoint.of(source)
    if not isinstance(source, str) or not re.match(r"(sparql\+)?https?://", source, re.IGNORECASE):
        return None
    endpoint = _from_url(source)
    if source.lower().startswith(_MARK):
        return endpoint
    if "query" in dict(endpoint.parameters):  # a link to one query's result
        return None
    return endpoint if endpoint.graphs or _ENDPOINT_PATH.search(endpoint.url) else None


def _from_url(text: str) -> Endpoint:
    try:
        parts = urlsplit(text.strip())
        _ = parts.port  # fails on a password with "/", "?" or "#", which messages would then show
    except ValueError:
        cause = "its host or port is not valid, or a password in it is not percent-encoded"
        raise InputError("the URL", cause) from None
    scheme = parts.scheme.removeprefix(_MARK)
    parameters = parse_qsl(parts.query)
    # IRIs stand here as they are, so that nobody has to escape their "#", "&" and "%".
    _, *cells = re.split(r"(?:^|&)(graph|update)=", parts.fragment)
    settings = list(zip(cells[::2], cells[1::2], strict=True))
    graphs = [iri for name, iri in parameters + settings if name in _GRAPH_PARAMETERS]
    update = dict(settings).get("update")
    return Endpoint(
        url=f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}",
        graphs=tuple(dict.fromkeys(iri.strip("<> ") for iri in graphs)),
        update_url=_from_url(update).url if update else "",
        parameters=tuple(pair for pair in parameters if pair[0] not in _GRAPH_PARAMETERS),
        login=(unquote(parts.username), unquote(parts.password or "")) if parts.username else None,
    )
