"""Requests to a server are paced here, and retried as it asks. No message shows a credential."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote_plus

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ontorank.adapters.errors import ServiceError
from ontorank.adapters.version import VERSION

Answer = TypeVar("Answer")

ATTEMPTS = 5
MAX_WAIT_SECONDS = 300
_CONNECT_SECONDS = 10
_TRANSIENT_STATUSES = {429, 500, 502, 503, 504}
_SHOWN_CHARACTERS = 300
_RATE_MARGIN = 1.1  # requests arrive less evenly than they are sent


class RefusalError(Exception):
    """A reply is not an answer, and repeating the request will not help."""


class BusyError(RefusalError):
    """A reply is not an answer, but repeating the request later may help."""


class Client:
    """A connection to one server. Its errors begin with `name`, and hide each of `secrets`."""

    def __init__(
        self,
        name: str,
        *,
        secrets: Iterable[str] = (),
        contact: str = "",
        per_minute: float = math.inf,
        first_wait: float = 0.5,
        timeout: float = 60.0,
        follow_redirects: bool = False,
    ) -> None:
        self.name = name
        self.session = requests.Session()
        agent = f"ontorank/{VERSION} ({contact})" if contact else f"ontorank/{VERSION}"
        self.session.headers["User-Agent"] = f"{agent} {requests.utils.default_user_agent()}"
        self._secrets = {form for s in secrets if s for form in (s, quote_plus(s))}
        self._seconds_apart = _RATE_MARGIN * 60 / per_minute
        self._first_wait = first_wait
        self._send = partial(
            self.session.request,
            timeout=(_CONNECT_SECONDS, timeout),
            allow_redirects=follow_redirects,
        )
        self._last_sent = -math.inf

    def request(
        self,
        method: str,
        url: str,
        read: Callable[[requests.Response], Answer],
        *,
        params: Any = None,
        data: Any = None,
        json: Any = None,
        headers: Any = None,
        auth: Any = None,
    ) -> Answer:
        """Send a request that is safe to repeat, and return `read(reply)`.

        The keywords are those of `requests`. `read` sees every reply except redirects and transient
        failures, and may raise RefusalError or BusyError.
        """
        wait = 0.0
        for attempt in range(ATTEMPTS):
            time.sleep(max(wait, self._last_sent + self._seconds_apart - time.monotonic()))
            self._last_sent = time.monotonic()
            wait = self._first_wait * 2**attempt
            try:
                with self._send(method, url, params, data, headers, auth=auth, json=json) as reply:
                    wait = max(wait, _retry_after(reply))
                    _check_status(reply)
                    return read(reply)
            except RefusalError as error:
                cause, is_transient = str(error), isinstance(error, BusyError)
            except requests.RequestException as error:
                cause, is_transient = _explain(error)
            if not is_transient:
                raise self._error(cause)
            if wait > MAX_WAIT_SECONDS:
                raise self._error(f"{cause}; it asks to wait {wait:.0f} s")
        raise self._error(f"{cause}, after {ATTEMPTS} attempts")

    def _error(self, cause: str) -> ServiceError:
        for secret in sorted(self._secrets, key=len, reverse=True):
            cause = cause.replace(secret, "***")
        printable = "".join(c if c.isprintable() else " " for c in cause[:_SHOWN_CHARACTERS])
        return ServiceError(f"{self.name}: {printable}")


def _retry_after(reply: requests.Response) -> float:
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    return 0.0


def _check_status(reply: requests.Response) -> None:
    if reply.status_code in _TRANSIENT_STATUSES:
        raise BusyError(f"HTTP {reply.status_code} {reply.reason}")
    if reply.is_redirect:
        target = reply.headers["Location"].partition("?")[0]
        raise RefusalError(f"redirects to {target}, which is not followed")


def _explain(error: requests.RequestException) -> tuple[str, bool]:
    """Return the cause, and whether it is transient. The error's own text would quote the URL."""
    if isinstance(error, requests.exceptions.SSLError):
        return "no trusted TLS connection (REQUESTS_CA_BUNDLE names your own authority)", False
    if isinstance(error, requests.Timeout):
        return "no answer in time", True
    if isinstance(error, requests.ConnectionError):
        return "cannot be reached", True
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the reply was cut short", True
    return f"the request failed ({type(error).__name__})", False
