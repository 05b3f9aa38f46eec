"""The forms in which users give names, pairs of names, and sets of names."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, filterfalse
from typing import Any, TypeAlias

from ontorank.adapters.errors import InputError, OntorankError
from ontorank.adapters.lookup import Finder, name_of
from ontorank.adapters.numeric.arrays import numbered
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.cells import is_frame
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.pairs import PairTable

Names: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""One name, several names, a data frame, or the `Path` of a file that lists them."""
NamePairs: TypeAlias = PathLike | Iterable[Sequence[Any]]
Sets: TypeAlias = PathLike | Mapping[Any, Any]
"""A dict from each set's name to its members, or a file or data frame of them."""

SHORT_LIST = 20
"""Among this many names or fewer, an unknown one is an error rather than a warning."""


def listed_names(names: Names, finder: Finder) -> list[str]:
    """Return the names as a list, which is never empty."""
    if isinstance(names, os.PathLike) or is_frame(names):
        from ontorank.adapters.tables.name_lists import read_names

        return read_names(names, finder.meanings)
    if texts := _as_list(names):
        return texts
    raise InputError(f"the list of {finder.noun}s", "is empty")


def checked_names(names: Names, finder: Finder) -> list[str]:
    """Like `listed_names`, but among a few names that were typed, an unknown one is an error."""
    texts = listed_names(names, finder)
    if len(texts) <= SHORT_LIST and not isinstance(names, os.PathLike) and not is_frame(names):
        # An ambiguous name is no slip of the hand, so it stops nothing that can go on without it.
        for text in texts if len(texts) <= 2 else filterfalse(finder.knows, texts):
            finder.find(text)
    return texts


def opened(pairs: NamePairs | PairTable) -> Iterable[Sequence[Any]] | PairTable:
    """Read pairs that are in a file or a data frame, and leave others as they are."""
    return (
        PairTable.read(pairs) if isinstance(pairs, str | os.PathLike) or is_frame(pairs) else pairs
    )


def paired_names(pairs: NamePairs | PairTable, finder: Finder | None) -> Coded:
    """Return the pairs' names end to end. Without a finder, they are words."""
    if isinstance(pairs := opened(pairs), PairTable):
        return pairs.names(finder.knows if finder else None)
    rows = list(pairs) if isinstance(pairs, Iterable) else [pairs]
    kinds = set(map(type, rows))
    if all(issubclass(kind, Collection) and not issubclass(kind, str) for kind in kinds):
        with suppress(TypeError):  # a list in place of a name
            names = Coded(*numbered(chain.from_iterable(rows)))
            # A finder also takes an entity of owlready2, or a number such as an Entrez identifier.
            are_names = finder or all(isinstance(name, str) for name in names.values)
            if set(map(len, rows)) <= {2} and are_names:
                return names
    raise InputError("pairs", "one is not a pair of strings, as in [('coast', 'forest'), …]")


def named_sets(sets: Sets, finder: Finder) -> dict[str, list[str]]:
    """Return the members of each set, under its name."""
    if isinstance(sets, Mapping):
        named = {str(name): _as_list(members) for name, members in sets.items()}
    elif isinstance(sets, str | os.PathLike) or is_frame(sets):
        from ontorank.adapters.tables.named_sets import read_sets

        named = read_sets(sets, finder.meanings)
    else:
        raise InputError("sets", "give a dict of each set's members, a data frame or a path")
    if not named:
        raise InputError("sets", "there are none")
    return named


def choose(name: str, choices: Collection[str], what: str) -> str:
    """Return the choice of that name, which may be in any letter case and have `_` for `-`."""
    if (key := name.strip().casefold().replace("_", "-")) not in choices:
        raise OntorankError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
    return key


def _as_list(names: object) -> list[str]:
    is_several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(map(name_of, names if is_several else [names]))  # type: ignore[call-overload]
