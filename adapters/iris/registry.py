"""The prefixes that the community uses, from a copy of the Bioregistry, read on first use."""

import re
from functools import cache, lru_cache
from pathlib import Path

REGISTRY = Path(__file__).with_name("registry.tsv")
"""Each line has a namespace without its scheme, and a prefix. See `registry-notice.txt`."""


@lru_cache(1 << 12)
def registered_prefix(namespace: str) -> str | None:
    """Return a namespace's usual prefix, if it has one."""
    return _prefixes().get(without_scheme(namespace))


def without_scheme(namespace: str) -> str:
    """Drop "http://" or "https://", since many vocabularies are in use with both."""
    return re.sub("^https?://", "", namespace)


@cache
def _prefixes() -> dict[str, str]:
    cells = REGISTRY.read_text("utf-8").split()
    return dict(zip(cells[::2], cells[1::2], strict=True))
