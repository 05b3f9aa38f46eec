"""An ontology is fetched here from a URL that the user gave, or asked to have followed."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from requests import Response

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.syntaxes.documents import Document, as_document
from ontorank.adapters.runtime.files import check_expansion, check_size, read_bytes
from ontorank.adapters.runtime.http import Client, RefusalError

_ACCEPT = (
    "application/rdf+xml, text/turtle, application/owl+xml;q=0.9, application/n-triples;q=0.9, "
    "application/ld+json;q=0.8, */*;q=0.1"
)
_CHUNK_BYTES = 1 << 20


def download(url: str) -> Document:
    name = _without_secrets(url)
    client = Client(name, follow_redirects=True)
    client.session.stream = True
    with TemporaryDirectory(prefix="ontorank-") as folder, client.session:
        path = Path(folder, "download")

        def save(reply: Response) -> str:
            if reply.status_code != 200:
                raise RefusalError(f"HTTP {reply.status_code} {reply.reason}")
            with path.open("wb") as file:
                for chunk in reply.iter_content(_CHUNK_BYTES):
                    file.write(chunk)
                    check_size(file.tell(), name)
                    # The number of bytes sent is not known for a chunked reply.
                    check_expansion(file.tell(), reply.raw.tell() or file.tell(), name)
            return reply.url

        final = client.request("GET", url, save, headers={"Accept": _ACCEPT})
        try:
            data = read_bytes(path)
        except InputError as error:
            raise InputError(name, error.args[1]) from None
    return as_document(data, name, _without_secrets(final))


def _without_secrets(url: str) -> str:
    """Return a URL without its password and its query, which may hold a key."""
    try:
        parts = urlsplit(url)
        _ = parts.port  # a password with "/", "?" or "#" in it looks like a bad port
    except ValueError:
        raise InputError("the URL", "its host is not valid; percent-encode any password") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
