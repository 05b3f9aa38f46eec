"""The `sssom` package, the tests' oracle for SSSOM."""

from tests.needs import need_module


def sssom_module(name):
    """Import one of its modules. It then knows only the prefixes that SSSOM builds in.

    That is the stricter test, and checking its thousands of default prefixes takes half a minute.
    """
    need_module("sssom.context").EXTENDED_PREFIX_MAP = []
    return need_module(f"sssom.{name}")
