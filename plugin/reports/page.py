"""The shell of a self-contained page: it loads nothing, and runs no script but its own."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from urllib.parse import urlsplit
from zlib import compress

import orjson

from ontorank.adapters.ontology import Ontology
from ontorank.adapters.version import VERSION


def page(title: str, body: str, *assets: str) -> str:
    """Return a whole page, with the styles and scripts of this folder that `assets` names.

    `title` is text, and `body` is HTML in which the caller has escaped what users wrote. A script
    may call the server that the page came from.
    """
    style, script = (
        asset(*(f"{name}.{end}" for name in ("page", *assets))) for end in ("css", "js")
    )
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    if script:
        digest = b64encode(sha256(script.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'; connect-src 'self'"
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{escape(title)}</h1>
{body}
</main>
<footer>ontorank {VERSION}</footer>
{f"<script>{script}</script>" if script else ""}
</body>
</html>
"""


def asset(*names: str) -> str:
    """Return the joined text of those of the named files that this folder has."""
    paths = map(Path(__file__).with_name, names)
    return "".join(path.read_text(encoding="utf-8") for path in paths if path.exists())


def short_name(source: Ontology | str) -> str:
    """Return the file name or host of an ontology or its address, with no folder or credential."""
    origin = source if isinstance(source, str) else source.source or source.iri
    url = urlsplit(origin) if "://" in origin else None
    return Path(url.path if url else origin).name or (url and url.hostname) or "ontology"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 pair" and "2,000 pairs"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def embedded(data: object) -> str:
    """Return an element that holds JSON data, compressed, for the script's `embeddedData`."""
    packed = compress(orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY), 3)
    return f'<script id="data" type="text/plain">{b64encode(packed).decode()}</script>'
