"""The shell of a self-contained page: it loads nothing, and runs no script but its own."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

from ontorank.adapters.version import VERSION


def page(title: str, body: str, *, style: str = "", script: str = "") -> str:
    """`title` is text; `body` is HTML, in which the caller has escaped what users wrote.

    A script may call the server that the page came from.
    """
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    if script:
        digest = b64encode(sha256(script.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'; connect-src 'self'"
    shared_style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{shared_style}{style}</style>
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
