"""The errors and warnings of ontorank. Each message is one line that a user can act on."""

import warnings


class OntorankError(Exception):
    """The base of every error that an input, a request or a server causes.

    Examples
    --------
    >>> import ontorank
    >>> try:
    ...     ontorank.load("missing.owl")
    ... except ontorank.OntorankError as error:
    ...     print(error)
    missing.owl: No such file or directory
    """


class InputError(OntorankError, ValueError):
    """An input cannot be read. The message names the source and then the cause."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(source, cause)

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


class UnknownTermError(OntorankError, LookupError):
    """A term, word or gene is unknown, or could mean several things."""


class OutputError(OntorankError):
    """A result cannot be written, or writing it would lose something."""


class ServiceError(OntorankError):
    """A server cannot be reached, or did not give a whole answer."""


class OntorankWarning(UserWarning):
    """Something was left out or assumed, and the work went on.

    Examples
    --------
    To stop at such a warning, make it an error:

    >>> import warnings, ontorank
    >>> with warnings.catch_warnings(action="error", category=ontorank.OntorankWarning):
    ...     robot = ontorank.load("humanoid-a")
    """


def warn(message: str) -> None:
    warnings.warn(message, OntorankWarning, stacklevel=3)
