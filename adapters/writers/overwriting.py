"""The rule for which files a command may create or replace."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ontorank.adapters.errors import OutputError
from ontorank.adapters.readers.locations import local_path


def check_output(
    path: Path,
    inputs: Iterable[object] = (),
    is_replaceable: Callable[[Path], bool] | None = None,
    refusal: str = "",
) -> None:
    """Raise OutputError if `path` cannot be written, or if writing it would lose something.

    None of the `inputs` may be replaced. Where `is_replaceable` is given, a file that has content
    must pass it too, and `refusal` says why one that does not is left alone.
    """
    if any(is_same_file(path, given) for given in inputs):
        raise OutputError(f"{path}: this is an input, and would be overwritten")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise OutputError(f"{path}: its folder does not exist")
    if path.exists() and not path.is_file():
        raise OutputError(f"{path}: not a regular file")
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise OutputError(f"{path}: no permission to write")
    if path.exists():
        try:
            path.open("r+b").close()
        except OSError:  # Windows refuses to replace a file that a spreadsheet has open
            raise OutputError(
                f"{path}: cannot be changed; close any program that has it open"
            ) from None
    if is_replaceable and has_content(path) and not is_replaceable(path):
        raise OutputError(f"{path}: {refusal}")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def is_same_file(path: Path, argument: object) -> bool:
    """Tell whether an argument, which may also be a URL or an object, names the file at `path`."""
    with suppress(OSError, ValueError):
        return (other := local_path(argument)) is not None and path.samefile(other)
    return False
