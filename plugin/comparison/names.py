"""The forms in which users give names and pairs of names."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.lookup import Finder
from ontorank.adapters.runtime.files import PathLike

Names: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""One name, several names, or the `Path` of a file that lists them."""
NamePairs: TypeAlias = PathLike | Iterable[Sequence[str]]


def listed_names(names: Names, finder: Finder) -> list[str]:
    """Return the names as a list, which is never empty."""
    if isinstance(names, os.PathLike):
        from ontorank.adapters.tables.name_lists import read_names

        return read_names(names, finder.meanings)
    if texts := [names] if isinstance(names, str) else list(map(str, names)):
        return texts
    raise InputError(f"the list of {finder.noun}s", "is empty")


def paired_names(pairs: NamePairs, is_known: Callable[[str], bool] | None = None) -> list[str]:
    """Return the pairs' names end to end. `is_known` helps to tell a file's header from a pair."""
    if isinstance(pairs, str | os.PathLike):
        from ontorank.adapters.tables.pairs import read_pairs

        return list(chain.from_iterable(zip(*read_pairs(pairs, is_known), strict=True)))
    rows: Any = np.asarray(pairs)[:, :2].tolist() if hasattr(pairs, "columns") else list(pairs)
    kinds = set(map(type, rows))
    if all(issubclass(kind, Collection) and not issubclass(kind, str) for kind in kinds):
        names = list(chain.from_iterable(rows))
        # A known name may be a number, such as an Entrez identifier. A word may not.
        if set(map(len, rows)) <= {2} and (is_known or all(isinstance(n, str) for n in names)):
            return names
    raise InputError("pairs", "one is not a pair of strings, as in [('coast', 'forest'), …]")


def choose(name: str, choices: Collection[str], what: str) -> str:
    """Return the choice of that name, which may be in any letter case and have `_` for `-`."""
    if (key := name.strip().casefold().replace("_", "-")) not in choices:
        raise OntorankError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
    return key
