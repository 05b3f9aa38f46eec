"""What ontorank raises and warns of. Each message is one line that a user can act on."""

import warnings


class OntorankError(Exception):
    """A problem with what the user gave or asked for, never a fault of the program."""


class InputError(OntorankError, ValueError):
    """An input that cannot be read."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(source, cause)

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


class UnknownTermError(OntorankError, LookupError):
    """A term, word or gene that is unknown, or that could mean several things."""


class OutputError(OntorankError):
    """A result that cannot be written, or not without loss."""


class ServiceError(OntorankError):
    """A server that is unreachable, or that did not give a whole answer."""


class OntorankWarning(UserWarning):
    """Something was left out or assumed, and the work went on."""


def warn(message: str) -> None:
    warnings.warn(message, OntorankWarning, stacklevel=3)
