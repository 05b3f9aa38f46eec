"""The login or token for a SPARQL endpoint, and when it may be sent."""

import base64
import os
import re
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.auth import HTTPDigestAuth

from ontorank.adapters.endpoints.address import Endpoint
from ontorank.adapters.errors import InputError


class Credentials:
    """A login or token from the URL or the environment.

    It goes only to a server that asks for it, since a command may name a public endpoint too.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        user, password, token, host = (
            os.environ.get(f"ONTORANK_SPARQL_{name}", "")
            for name in ("USER", "PASSWORD", "TOKEN", "HOST")
        )
        addresses = map(urlsplit, filter(None, (endpoint.url, endpoint.update_url)))
        host = host.strip().lower().split("://")[-1].partition("/")[0]
        is_right_host = all(host in ("", each.hostname, each.netloc.lower()) for each in addresses)
        self._login = endpoint.login or ((user, password) if user and is_right_host else None)
        self._token = token.strip() if is_right_host and not endpoint.login else ""
        if not re.fullmatch(r"[ -~]*", self._token):
            raise InputError("ONTORANK_SPARQL_TOKEN", "holds characters that no token has")
        self._basic = base64.b64encode(":".join(self._login or ()).encode()).decode()
        self._chosen: dict[str, Any] = {}
        # Some servers never ask, and show less to an anonymous client. A named host gets its token.
        self._unasked = self._header_auth() if host and self._token else None
        # Any of these may be a key, but to hide each "1" or "true" would garble the messages.
        hidden = [value for _, value in endpoint.parameters + endpoint.headers if len(value) > 5]
        self.secrets = [self._login[1] if self._login else "", self._basic, self._token, *hidden]

    def for_url(self, url: str) -> Any:
        """Return the `auth` for a request to `url`, or None while it is to be anonymous."""
        return self._chosen.get(url, self._unasked)

    def answer(self, url: str, challenge: requests.Response) -> bool:
        """Choose credentials that suit a server's challenge, and tell whether there are any."""
        schemes = challenge.headers.get("WWW-Authenticate", "").lower()
        if self._login and "digest" in schemes:
            self._chosen[url] = HTTPDigestAuth(*self._login)
        elif self._token or self._login:
            self._chosen[url] = self._header_auth(prefer_login="basic" in schemes)
        return url in self._chosen

    def advice(self, url: str) -> str:
        """Say what the user can do about being refused at `url`."""
        if self.for_url(url):
            return "the credentials were not accepted"
        return "set ONTORANK_SPARQL_USER and ONTORANK_SPARQL_PASSWORD, or ONTORANK_SPARQL_TOKEN"

    def _header_auth(self, prefer_login: bool = False) -> Any:
        is_basic = self._login and (prefer_login or not self._token)
        value = f"Basic {self._basic}" if is_basic else f"Bearer {self._token}"

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = value
            return request

        return sign
