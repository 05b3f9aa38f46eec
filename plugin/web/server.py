"""A web server for this machine's user, which the sites in their browser cannot use."""

import ipaddress
import json
import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any, Self, TypeAlias
from urllib.parse import urlsplit

from werkzeug import Request, Response, exceptions
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler
from werkzeug.utils import redirect

from ontorank.adapters.errors import OntorankError, ServiceError

Routes: TypeAlias = Mapping[tuple[str, str], Callable[[Request], Response]]
"""What answers each method and path. It refuses with an OntorankError or an HTTPException."""
Fields: TypeAlias = Mapping[str, str]
PageHandler: TypeAlias = Callable[[Fields], Any]
"""Takes the fields of a request, and returns a response or else a value to send as JSON."""

LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 0.05


class _QuietHandler(WSGIRequestHandler):
    timeout = 60  # seconds for which a silent client may hold a thread

    def log_request(self, *_: Any) -> None:
        pass


class Server:
    """Serves routes within a `with` block, a thread per request. Port 0 takes a free one.

    The `url` of a `private` server ends in a secret, which keeps the machine's other users out.
    """

    def __init__(
        self,
        routes: Routes,
        *,
        max_bytes: int,
        host: str = LOOPBACK,
        port: int = 0,
        private: bool = False,
    ):
        self._routes = routes
        # In the path and not in a cookie, which a browser would send to any port of this host.
        self._secret = f"/{secrets.token_hex(24)}" if private else ""
        self._max_bytes = max_bytes
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            # Bound here because Werkzeug would print and exit on a port in use.
            listener = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ServiceError(f"cannot listen on {host}, port {port}: {cause}") from None
        with listener:
            address, port = listener.getsockname()[:2]
            self._server = ThreadedWSGIServer(
                address, port, self._application, _QuietHandler, fd=listener.fileno()
            )
        self.is_local = _is_loopback(address)
        self.url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        self.url += self._secret
        self._thread = threading.Thread(target=self._server.serve_forever, args=[_POLL_SECONDS])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._thread.join()

    def wait(self) -> None:
        """Block until Ctrl-C, or a signal that the command line turns into it."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                threading.Event().wait(_POLL_SECONDS)

    def _application(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        with Request(environ) as request:
            try:
                self._check_sender(request)
                response = self._answer(request)
            except exceptions.RequestEntityTooLarge:
                response = Response(f"past the limit of {self._max_bytes:,} bytes\n", 413)
            except exceptions.HTTPException as error:
                response = Response(f"{error.description}\n", error.code)
                response.allow.update(getattr(error, "valid_methods", ()))
            except OntorankError as error:
                response = Response(f"{error}\n", 400)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["X-Frame-Options"] = "DENY"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response(environ, start_response)

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("Host", "")
        # A site can point its own name at this machine, but the Host header then shows that name.
        if self.is_local and not _is_loopback(host):
            raise exceptions.Forbidden("this server answers only to localhost")
        origin = request.headers.get("Origin")
        site = request.headers.get("Sec-Fetch-Site", "none")
        if self._secret and request.method == "GET":
            site = "none"  # Who has the secret may follow a link, as from the launching page.
        if origin not in (None, f"http://{host}") or site not in ("none", "same-origin"):
            raise exceptions.Forbidden(
                "this server does not answer the pages of other sites; paste its address instead"
            )

    def _answer(self, request: Request) -> Response:
        secret, path = request.path[: len(self._secret)], request.path[len(self._secret) :]
        if not secrets.compare_digest(secret.encode(errors="replace"), self._secret.encode()):
            raise exceptions.Forbidden("open the whole address that the command printed last")
        if not path:  # The page's own requests are relative to a folder.
            return redirect(f"{secret}/")
        methods = [method for method, known in self._routes if known == path]
        if not methods:
            raise exceptions.NotFound("no such path")
        if request.method not in methods:
            raise exceptions.MethodNotAllowed(methods, f"use {' or '.join(methods)}")
        # Werkzeug cuts a chunked body at its limit in silence, so let it read one byte too many.
        request.max_content_length = request.max_form_memory_size = self._max_bytes + 1
        is_upload = request.mimetype == "multipart/form-data"  # streamed to temporary files
        if not is_upload and len(request.get_data()) > self._max_bytes:
            raise exceptions.RequestEntityTooLarge
        return self._routes[request.method, path](request)


def page_routes(handlers: Mapping[tuple[str, str], PageHandler]) -> Routes:
    """Return the routes of a page whose handlers share a state, and so must run one at a time."""
    lock = threading.Lock()

    def respond(handler: PageHandler, request: Request) -> Response:
        with lock:
            reply = handler(request.values)
        return reply if isinstance(reply, Response) else json_response(reply)

    return {route: partial(respond, handler) for route, handler in handlers.items()}


def html_response(text: str) -> Response:
    return Response(text.encode(errors="replace"), mimetype="text/html")


def json_response(content: object) -> Response:
    return Response(json.dumps(content, default=asdict), mimetype="application/json")


def _is_loopback(host: str) -> bool:
    """Return whether an address, or a Host header with its port, names this machine."""
    with suppress(ValueError):
        name = host if host == "::1" else urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    return False
