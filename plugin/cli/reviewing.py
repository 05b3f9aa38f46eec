"""What the reviews of an alignment and of a column share: the page's server, and file names."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING

from ontorank.cli.inputs import adder

if TYPE_CHECKING:
    from ontorank.web.server import Routes

SUFFIX = ".decisions.sssom.tsv"


def add_page_options(parser: ArgumentParser) -> None:
    add = adder(parser)
    add("--port PORT", "on 127.0.0.1 (default: a free one)", type=int, default=0)
    add("--no-browser", "only print the page's address")


def serve(routes: Routes, max_bytes: int, arguments: Namespace, decisions: str) -> None:
    """Show a review's page until Ctrl-C."""
    from ontorank.web.server import Server

    with (
        Server(routes, max_bytes=max_bytes, port=arguments.port, private=True) as server,
        TemporaryDirectory(prefix="ontorank-") as private_folder,
    ):
        print(f"Review at {server.url}/ until Ctrl-C", file=sys.stderr)
        print(f"Decisions go to {decisions}", file=sys.stderr, flush=True)
        if not arguments.no_browser:
            _open_browser(f"{server.url}/", Path(private_folder))
        server.wait()


def shell_line(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shell_word(value: object) -> str:
    """Spell an argument so that it holds in any folder, and shows no password."""
    text = re.sub(r"(?<=://)[^/]*@", "", str(value))
    return str(Path(text).absolute()) if os.path.lexists(text) else text


def file_stem(name: str) -> str:
    """Return a name without its suffixes, and fit to be part of another file's name."""
    return re.sub(r"[^\w.-]", "_", re.sub(r"(?<=.)\.\w+(\.gz|\.xz|\.bz2)?$", "", name))[:80]


def _open_browser(url: str, folder: Path) -> None:
    """Open the page by way of a private file, since all users can read a browser's arguments."""
    launcher = folder / "review.html"
    launcher.write_text(
        f'<meta http-equiv="refresh" content="0;url={url}"><a href="{url}">Review</a>'
    )
    # A browser in the terminal would not return until it is closed.
    Thread(target=webbrowser.open, args=[launcher.as_uri()], daemon=True).start()
