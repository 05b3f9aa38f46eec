"""Formats that the layers above the adapters provide.

The HTML report knows about rankings and measures, which the adapters may not import. The
`ontorank` package therefore registers it here, and the writers look it up.
"""

from collections.abc import Callable
from typing import Any

RENDERERS: dict[str, Callable[[Any], str]] = {}
"""The page of any result under ".html", and the SVG of a result of `reduce` under "figures"."""

SVG_HEAD = '<svg xmlns="http://www.w3.org/2000/svg" class="ontorank"'
"""How every SVG file that ontorank writes begins."""
