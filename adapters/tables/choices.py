"""What the user said about tables that can be read in several ways: `--column` and `--sheet`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from mmap import mmap

from ontorank.adapters.errors import warn

# The choices, each a role and a name ("sheet" is a role too), and a byte for each that says
# whether it was used. The bytes are shared memory, since a forked process may read the table.
_CHOICES: ContextVar[tuple[list[tuple[str, str]], mmap]] = ContextVar("choices")


@contextmanager
def choosing(given: Sequence[tuple[str, str]]) -> Iterator[None]:
    """Apply choices, each a role and a heading, to every table that is read within the block."""
    choices = list(dict.fromkeys(given))
    used = mmap(-1, len(choices) + 1)
    token = _CHOICES.set((choices, used))
    try:
        yield
    finally:
        _CHOICES.reset(token)
    for role, name in (choice for n, choice in enumerate(choices) if not used[n]):
        option = f"--sheet {name}" if role == "sheet" else f"--column {role}={name}"
        warn(f"{option} fits none of the tables that were read, and had no effect")


def chosen(role: str) -> list[str]:
    """Return what the user chose for a role. A command that reads two tables may have two."""
    choices, _ = _CHOICES.get(([], None))
    return [name for other, name in choices if other == role]


def mark_used(role: str, name: str) -> None:
    choices, used = _CHOICES.get()
    used[choices.index((role, name))] = 1
