"""Progress of long work: a bar on a terminal, and nothing in a pipe."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    if sys.stderr is None or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, delay=_QUIET_SECONDS, leave=False, unit="")
