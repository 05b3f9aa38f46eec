"""Formats that the layers above the adapters provide, by file suffix.

The HTML report knows about rankings and measures, which the adapters may not import. The
`ontorank` package therefore registers it here, and the writers look it up.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontorank.adapters.links import Links

RENDERERS: dict[str, Callable[["Links"], str]] = {}
