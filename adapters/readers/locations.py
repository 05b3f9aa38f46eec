"""An ontology argument names either a file on this machine or something on the web."""

import os
import re
from pathlib import Path

from ontorank.ontologies import BUNDLED


def is_web_url(source: object) -> bool:
    return isinstance(source, str) and bool(re.match(r"(?i)(sparql\+)?https?://", source))


def local_path(source: object) -> Path | None:
    """Return the file that a path, a `file:` URL or a bundled name stands for, or else None."""
    if not isinstance(source, str | os.PathLike) or is_web_url(source):
        return None
    name = str(os.fspath(source))
    if "\0" in name:
        return None
    if url := re.match(r"(?i)file:(?://(?:localhost)?(?=/)|(?!//))([^#]*)", name):
        from urllib.request import url2pathname

        return Path(url2pathname(url[1]))
    if isinstance(source, str) and name in BUNDLED and not Path(name).is_file():
        return BUNDLED[name]
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on an unknown user)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's own raises on a name that is too long)
